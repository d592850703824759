// Ownalloc compiles one function for RISC-V and for x86-64 with a register
// allocator of its own, in ./alloc. tdgo legalizes, selects, schedules and encodes.
package main

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/examples/ownalloc/alloc"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

func main() {
	rv64, err := riscv.ParseSubtarget("rv64gc_zba_zbb")
	check(err)
	check(compile(&riscv.Selector{Subtarget: rv64}, riscv.X10, riscv.X11, riscv.X10))

	v3, err := x86.ParseSubtarget("x86-64-v3")
	check(err)
	check(compile(&x86.Selector{Subtarget: v3}, x86.RDI, x86.RSI, x86.RAX))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// compile prints the code of: func(table *[8]int32, i int64) int64 { return int64(table[i&7]) * 5 }
func compile(target isel.Target, table, index, result runtime.Reg) error {
	dag := runtime.NewDAG(target.Description())
	offset := dag.BinaryImm(runtime.Mul, dag.BinaryImm(runtime.And, dag.Input(runtime.I64, index), 7), 4)
	entry := dag.Load(dag.Entry(), runtime.I32, dag.Binary(runtime.Add, dag.Input(runtime.I64, table), offset))
	product := dag.BinaryImm(runtime.Mul, dag.Node(runtime.SignExtend, runtime.I64, entry), 5)
	dag.SetRoot(dag.Return(entry.Chain(), runtime.Arg{Reg: result, Value: product}))

	if err := target.Legalize(dag); err != nil {
		return err
	}
	if err := target.Select(dag); err != nil {
		return err
	}
	var (
		scheduler isel.Scheduler
		virtuals  isel.VirtualRegs
		scheduled isel.List
	)
	if err := scheduler.Schedule(&scheduled, target, dag, &virtuals); err != nil {
		return err
	}
	allocated, err := alloc.Block(target, &scheduled, &virtuals, alloc.Options{})
	if err != nil {
		return err
	}
	final, err := isel.ExpandAll(target, allocated)
	if err != nil {
		return err
	}
	text, err := isel.AppendAsm(nil, target, final)
	if err != nil {
		return err
	}
	code, err := isel.Assemble(target, final, nil)
	if err != nil {
		return err
	}
	fmt.Printf("%s: % x\n%s", target.Description().Name, code.Bytes, text)
	return nil
}
