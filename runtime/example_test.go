package runtime_test

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// This builds *p += 8, and selects it for RISC-V.
func Example() {
	dag := riscv.NewDAG()
	p := dag.Input(runtime.I32, runtime.Virtual(0))
	old := dag.Load(dag.Entry(), runtime.I32, p)
	dag.SetRoot(dag.Store(old.Chain(), dag.BinaryImm(runtime.Add, old, 8), p))
	fmt.Println(dag)

	if err := new(riscv.Selector).Select(dag); err != nil {
		log.Fatal(err)
	}
	fmt.Print(dag)
	// Output:
	// t2: i32,ch = CopyFromReg entry, %0
	// t3: i32,ch = load<i32> entry, t2
	// t4: i32 = imm 8
	// t5: i32 = add t3, t4
	// t6: ch = store<i32> t3:1, t5, t2
	//
	// t2: i32,ch = CopyFromReg entry, %0
	// t3: i32,ch = LW<i32> t2, 0, entry
	// t5: i32 = ADDI t3, 8
	// t6: ch = SW<i32> t5, t2, 0, t3:1
}

// A DAG keeps its first mistake, so one check at the end is enough.
func ExampleDAG_Err() {
	dag := riscv.NewDAG()
	dag.SetTag(12) // such as a line number
	sum := dag.Binary(runtime.Add, dag.Constant(runtime.I32, 1), dag.ConstantFP(runtime.F64, 2))
	dag.SetRoot(dag.BinaryImm(runtime.Mul, sum, 3))
	fmt.Println(dag.Err())
	// Output:
	// i32 = add(i32, f64): value 1 must be i32 (tag 12)
}

// This does what Select does, and watches each choice.
func ExampleDAG_SelectWith() {
	dag := riscv.NewDAG()
	x := dag.Input(runtime.I32, runtime.Virtual(0))
	dag.SetRoot(dag.BinaryImm(runtime.Xor, dag.BinaryImm(runtime.Shl, x, 3), -1))

	var s riscv.Selector
	s.Reset(dag)
	err := dag.SelectWith(func(n *runtime.SDNode) *runtime.SDNode {
		was := n.Opcode
		selected := s.SelectCode(n)
		if selected != nil {
			fmt.Println(was, "became", dag.Description().OpcodeName(selected.Opcode))
		}
		return selected
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// xor became XORI
	// shl became SLLI
}
