package riscv_test

import (
	goruntime "runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/barewalk"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// A batch is a few DAGs, which stay in the cache as a compiler's newly built
// ones do. Selection uses them up, so they are built again and again.
type batch struct {
	dags     [16]*runtime.DAG
	number   func(*generator) int64
	selector riscv.Selector
}

// rounds is how many different fillings a batch has: too many for a branch predictor to learn.
const rounds = 256

// newWarmBatch returns a batch that has had each of its fillings selected.
func newWarmBatch(tb testing.TB, number func(*generator) int64) *batch {
	b := &batch{number: number, selector: riscv.Selector{Subtarget: rv64.subtarget}}
	for i := range b.dags {
		b.dags[i] = riscv.NewDAG()
	}
	for round := range rounds {
		b.fill(round)
		b.selectAll(tb)
	}
	return b
}

func (b *batch) fill(round int) {
	for i, dag := range b.dags {
		randomBlock(rv64, dag, round%rounds*len(b.dags)+i, b.number)
	}
}

func (b *batch) selectAll(tb testing.TB) {
	for _, dag := range b.dags {
		if err := b.selector.Select(dag); err != nil {
			tb.Fatal(err)
		}
	}
}

// allocations counts those of selecting every filling, and not those of building it.
func (b *batch) allocations(tb testing.TB) (total float64) {
	for round := range rounds {
		// The first call is not counted.
		filled := false
		total += testing.AllocsPerRun(1, func() {
			if filled {
				b.selectAll(tb)
			} else {
				b.fill(round)
				filled = true
			}
		})
	}
	return total
}

func TestSelectDoesNotAllocateOnceWarm(t *testing.T) {
	if got := newWarmBatch(t, (*generator).boundaryNumber).allocations(t); got != 0 {
		t.Errorf("%v allocations, want none", got)
	}
}

// BenchmarkSelect times Select, and a bare walk over the same nodes. Each has
// newly built DAGs, so that neither warms the cache for the other.
func BenchmarkSelect(b *testing.B) {
	b.Run("everyday constants", func(b *testing.B) { benchmarkSelect(b, (*generator).everydayNumber) })
	b.Run("boundary constants", func(b *testing.B) { benchmarkSelect(b, (*generator).boundaryNumber) })
}

func benchmarkSelect(b *testing.B, number func(*generator) int64) {
	mix := newWarmBatch(b, number)
	var w barewalk.Walker
	var walks, selections []float64 // nanoseconds a node, in each round
	// The random generator makes garbage, which must not be collected on either's time.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Stopping the benchmark's own timer takes longer than a batch does.
	for round := 0; b.Loop(); round++ {
		if round%rounds == 0 {
			goruntime.GC()
		}
		mix.fill(round)
		for _, dag := range mix.dags {
			w.Prepare(dag)
		}
		w.Nodes = 0
		start := time.Now()
		for _, dag := range mix.dags {
			w.Walk(dag)
		}
		walks = append(walks, float64(time.Since(start))/float64(w.Nodes))

		mix.fill(round)
		start = time.Now()
		mix.selectAll(b)
		selections = append(selections, float64(time.Since(start))/float64(w.Nodes))
	}
	b.ReportMetric(0, "ns/op") // Leaves it out, as it includes building.
	b.ReportMetric(barewalk.Median(selections), "select-ns/node")
	b.ReportMetric(barewalk.Median(walks), "walk-ns/node")
	b.ReportMetric(barewalk.Median(selections)/barewalk.Median(walks), "select/walk")
	b.ReportMetric(mix.allocations(b), "select-allocs")
}
