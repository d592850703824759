package riscv_test

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// With Zba, a scaled sum is one instruction.
func Example() {
	subtarget, err := riscv.ParseSubtarget("rv64gc_zba")
	if err != nil {
		log.Fatal(err)
	}
	dag := riscv.NewDAG()
	base, index := dag.Input(runtime.I64, riscv.X10), dag.Input(runtime.I64, riscv.X11)
	dag.SetRoot(dag.Binary(runtime.Add, base, dag.BinaryImm(runtime.Mul, index, 8)))

	selector := riscv.Selector{Subtarget: subtarget}
	if err := selector.Legalize(dag); err != nil {
		log.Fatal(err)
	}
	if err := selector.Select(dag); err != nil {
		log.Fatal(err)
	}
	op := dag.Root().Node.Opcode
	fmt.Println(selector.Description().OpcodeName(op), op == riscv.SH3ADD)
	// Output: SH3ADD true
}
