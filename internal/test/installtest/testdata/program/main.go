// This program compiles a function with two generated back ends, and runs it if the JIT can.
package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"

	"example.com/user/riscv"
	"example.com/user/x86"
)

const text = `func @product(%x i64, %y i64) (i64) {
	%r = mul i64 %x, %y
	return %r
}`

func main() {
	functions := must(codegen.Parse("product.fn", []byte(text)))
	targets := map[string]codegen.Target{
		"riscv64": &riscv.Selector{Subtarget: must(riscv.ParseSubtarget("rv64gc"))},
		"amd64":   new(x86.Selector),
	}
	for _, arch := range []string{"riscv64", "amd64"} {
		compiler := must(codegen.NewCompiler(targets[arch], codegen.Options{}))
		fmt.Printf("%s", must(compiler.AppendAsm(nil, functions...)))
	}
	if target := targets[runtime.GOARCH]; target != nil {
		if module, err := jit.Compile(target, jit.Imports{}, functions...); !errors.Is(err, jit.ErrUnsupported) {
			fmt.Println(must(must(must(module, err).Func("product")).Call(context.Background(), 6, 7)))
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
