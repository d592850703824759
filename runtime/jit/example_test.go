//go:build linux && (amd64 || riscv64)

package jit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/host"
)

// A loop that calls back into Go.
func Example() {
	takesInt := codegen.Signature{Params: []runtime.MVT{runtime.I64}}
	b := codegen.NewBuilder("countdown", takesInt)
	n, loop, done := b.NewVariable(runtime.I64), b.NewBlock(), b.NewBlock()
	b.Set(n, b.Param(0))
	b.Jump(loop)
	b.SetBlock(loop)
	b.Call("print", takesInt, b.Get(n))
	b.Set(n, b.BinaryImm(runtime.Sub, b.Get(n), 1))
	b.Branch(b.SetCC(runtime.SetGT, b.Get(n), b.Constant(runtime.I64, 0)), loop, done)
	b.SetBlock(done)
	b.Return()
	function, err := b.Finish()
	if err != nil {
		log.Fatal(err)
	}

	target, err := host.Target()
	if err != nil {
		log.Fatal(err)
	}
	module, err := jit.Compile(target, jit.Imports{Funcs: map[string]codegen.HostFunc{
		"print": {Signature: takesInt, Call: func(_ context.Context, args, _ []uint64) error {
			_, err := fmt.Println(args[0])
			return err
		}},
	}}, function)
	if err != nil {
		log.Fatal(err)
	}
	defer module.Close()
	countdown, err := module.Func("countdown")
	if err == nil {
		_, err = countdown.Call(context.Background(), 3)
	}
	fmt.Println(err)
	// Output:
	// 3
	// 2
	// 1
	// <nil>
}
