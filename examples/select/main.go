// Select builds the DAG of one statement, and prints it before and after
// instruction selection for RV64IM.
package main

import (
	"fmt"
	"log"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

func main() {
	// p[0] = p[2] + b*5, with p and b in the virtual registers %0 and %1.
	dag := riscv.NewDAG()
	p := dag.Input(runtime.I64, runtime.Virtual(0))
	b := dag.Input(runtime.I64, runtime.Virtual(1))
	address := dag.Binary(runtime.Add, p, dag.Constant(runtime.I64, 16))
	a := dag.Load(dag.Entry(), runtime.I64, address)
	product := dag.Binary(runtime.Mul, b, dag.Constant(runtime.I64, 5))
	dag.SetRoot(dag.Store(a.Chain(), dag.Binary(runtime.Add, a, product), p))
	fmt.Print("Before:\n", dag)

	selector := riscv.Selector{Subtarget: riscv.Subtarget{IsRV64: true, HasStdExtM: true}}
	if err := selector.Select(dag); err != nil {
		log.Fatal(err)
	}
	fmt.Print("\nAfter:\n", dag)
}
