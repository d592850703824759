// Package barewalk is the yardstick of the benchmarks of Select: a walk that
// reaches each live node once from the root, and only counts it.
package barewalk

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// A Walker can be reused. The zero Walker is ready.
type Walker struct {
	Nodes int // visited so far

	marks []uint32 // by NodeID
	epoch uint32
}

// Prepare makes room for dag, which must be done before Walk, and off the clock.
func (w *Walker) Prepare(dag *runtime.DAG) {
	w.marks = append(w.marks, make([]uint32, max(0, dag.Len()-len(w.marks)))...)
}

// Walk visits the live nodes of dag.
func (w *Walker) Walk(dag *runtime.DAG) {
	w.epoch++
	w.visit(dag.Root().Node)
}

func (w *Walker) visit(n *runtime.SDNode) {
	w.marks[n.ID] = w.epoch
	w.Nodes++
	for _, operand := range n.Operands {
		if w.marks[operand.Node.ID] != w.epoch {
			w.visit(operand.Node)
		}
	}
}

// Median leaves out the rounds in which another process had the core.
func Median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
