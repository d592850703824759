package isel_test

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// This takes one block from a DAG to bytes. Its allocator is the least that
// will do: it gives each virtual register a temporary of its own.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	target := &riscv.Selector{Subtarget: riscv.Subtarget{IsRV64: true}}
	dag := riscv.NewDAG()
	product := dag.BinaryImm(runtime.Mul, dag.Input(runtime.I64, riscv.X10), 8)
	dag.SetRoot(dag.Return(dag.Entry(), runtime.Arg{Reg: riscv.X10, Value: product}))
	check(target.Legalize(dag))
	check(target.Select(dag))

	var list isel.List
	check(new(isel.Scheduler).Schedule(&list, target, dag, new(isel.VirtualRegs)))
	temporaries := []runtime.Reg{riscv.X5, riscv.X6, riscv.X7}
	for _, instr := range list.Instrs {
		for i, o := range instr.Operands {
			if o.Reg.IsVirtual() {
				instr.Operands[i].Reg = temporaries[o.Reg.Number()]
			}
		}
	}

	final, err := isel.ExpandAll(target, &list)
	check(err)
	text, err := isel.AppendAsm(nil, target, final)
	check(err)
	code, err := isel.Assemble(target, final, nil)
	check(err)
	fmt.Printf("% x\n%s", code.Bytes, text)
	// Output:
	// 93 02 05 00 13 93 32 00 13 05 03 00 67 80 00 00
	// 	addi t0, a0, 0
	// 	slli t1, t0, 3
	// 	addi a0, t1, 0
	// 	ret
}

func ExampleConvention_Place() {
	subtarget, err := riscv.ParseSubtarget("rv64gc")
	if err != nil {
		log.Fatal(err)
	}
	target := &riscv.Selector{Subtarget: subtarget}
	desc := target.Description()

	var placement isel.Placement
	if err := target.Convention().Place(&placement, desc, []runtime.MVT{runtime.I64, runtime.F64, runtime.I8}, nil); err != nil {
		log.Fatal(err)
	}
	for _, argument := range placement.Arguments {
		fmt.Println(argument.As, "in", desc.Register(argument.Reg).Asm)
	}
	// Output:
	// i64 in x10
	// f64 in f10
	// i64 in x11
}

func ExampleKnownBits() {
	dag := riscv.NewDAG()
	x := dag.Input(runtime.I8, runtime.Virtual(0))
	known := isel.KnownBits(dag.BinaryImm(runtime.Or, dag.BinaryImm(runtime.Shl, x, 4), 1))
	fmt.Printf("zero %08b, one %08b\n", known.Zero, known.One)
	// Output: zero 00001110, one 00000001
}
