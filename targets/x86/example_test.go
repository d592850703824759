package x86_test

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/x86"
)

// A scaled sum is one LEA.
func Example() {
	subtarget, err := x86.ParseSubtarget("x86-64-v2")
	if err != nil {
		log.Fatal(err)
	}
	dag := x86.NewDAG()
	base, index := dag.Input(runtime.I64, x86.RDI), dag.Input(runtime.I64, x86.RSI)
	dag.SetRoot(dag.Binary(runtime.Add, base, dag.BinaryImm(runtime.Mul, index, 8)))

	selector := x86.Selector{Subtarget: subtarget}
	if err := selector.Legalize(dag); err != nil {
		log.Fatal(err)
	}
	if err := selector.Select(dag); err != nil {
		log.Fatal(err)
	}
	op := dag.Root().Node.Opcode
	fmt.Println(selector.Description().OpcodeName(op), op == x86.LEA64r)
	// Output: LEA64r true
}
