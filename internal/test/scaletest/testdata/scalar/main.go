// Scalar selects the same random blocks for RV64IM with LLVM's description and
// with the bundled one, and prints the median nanoseconds a node of each.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/scale/upstream"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

const rounds, operations = 5000, 100

func main() {
	theirs, err := upstream.ParseSubtarget("64bit,i,m")
	if err != nil {
		log.Fatal(err)
	}
	theirs.Is64Bit = true
	ours, err := riscv.ParseSubtarget("rv64im")
	if err != nil {
		log.Fatal(err)
	}
	sides := []struct {
		dag    *runtime.DAG
		choose func(*runtime.DAG) error
		times  []float64
	}{
		{dag: upstream.NewDAG(), choose: (&upstream.Selector{Subtarget: theirs}).Select},
		{dag: riscv.NewDAG(), choose: (&riscv.Selector{Subtarget: ours}).Select},
	}
	for round := range uint64(rounds) {
		for i := range sides {
			side := &sides[i]
			fill(side.dag, rand.New(rand.NewPCG(round, 0)))
			nodes, start := side.dag.Len(), time.Now()
			if err := side.choose(side.dag); err != nil {
				log.Fatal(err)
			}
			side.times = append(side.times, float64(time.Since(start))/float64(nodes))
		}
	}
	for _, side := range sides {
		slices.Sort(side.times)
		fmt.Println(side.times[rounds/2])
	}
}

// fill makes a block of arithmetic, loads and stores, all of it live.
func fill(dag *runtime.DAG, r *rand.Rand) {
	ops := []runtime.Opcode{
		runtime.Add, runtime.And, runtime.Or, runtime.Xor, runtime.Shl, runtime.Srl, runtime.Sra,
		runtime.Add, runtime.Sub, runtime.Mul, // The last two take no constant.
	}
	dag.Reset()
	chain, last := dag.Entry(), dag.Input(runtime.I64, runtime.Virtual(0))
	values := []runtime.SDValue{dag.Input(runtime.I64, runtime.Virtual(1))}
	for range operations {
		other, op := values[r.IntN(len(values))], ops[r.IntN(len(ops))]
		values = append(values, last)
		switch kind := r.IntN(10); {
		case kind < 2:
			loaded := dag.Load(chain, runtime.I64, dag.BinaryImm(runtime.Add, other, 8*r.Int64N(100)))
			chain, last = loaded.Chain(), dag.Binary(op, last, loaded)
		case kind < 3:
			chain = dag.Store(chain, last, dag.BinaryImm(runtime.Add, other, 8*r.Int64N(100)))
		case kind < 6 && op != runtime.Sub && op != runtime.Mul:
			last = dag.BinaryImm(op, last, 1+r.Int64N(63))
		default:
			last = dag.Binary(op, last, other)
		}
	}
	dag.SetRoot(dag.Store(chain, last, values[0]))
}
