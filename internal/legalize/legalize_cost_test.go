package legalize

import (
	"fmt"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"

	rt "github.com/tdgo/tdgo/runtime"
)

func buildLongChain(d *rt.DAG, length int) {
	d.Reset()
	x, y := d.Input(rt.I16, rt.Virtual(1)), d.Input(rt.I16, rt.Virtual(2))
	chain, address := d.Entry(), d.Input(rt.I64, rt.Virtual(3))
	for range length / 4 {
		x = d.Select(d.SetCC(rt.I1, x, y, rt.SetGE), d.Binary(rt.Sub, x, y), y)
		chain = d.Store(chain, x, address)
	}
	d.SetRoot(chain)
}

func TestLegalizeDeepChain(t *testing.T) {
	m := hooked()
	d := rt.NewDAG(&m.desc)
	buildLongChain(d, 100_000)
	if err := m.legalize(d); err != nil || m.illegalNode(d) != nil {
		t.Fatal(err)
	}
}

func TestWarmLegalizerDoesNotAllocate(t *testing.T) {
	eachTinyTarget(t, func(t *testing.T, m *tinyTarget) {
		if m.name == "bare32" {
			return
		}
		d := rt.NewDAG(&m.desc)
		run := func() {
			buildLongChain(d, 100)
			if err := m.legalize(d); err != nil {
				t.Fatal(err)
			}
		}
		run()
		if allocations := testenv.AllocsPerRun(t, 5, run); allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

// BenchmarkLegalize reports its time as a multiple of that of building the DAG.
func BenchmarkLegalize(b *testing.B) {
	for _, length := range []int{100, 100_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			m := rich64()
			d := rt.NewDAG(&m.desc)
			var building, start float64
			for b.Loop() {
				start = b.Elapsed().Seconds()
				buildLongChain(d, length)
				building += b.Elapsed().Seconds() - start
				if err := m.legalize(d); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()/building-1, "x-building")
		})
	}
}
