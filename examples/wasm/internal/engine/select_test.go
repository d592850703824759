package engine_test

import (
	"flag"
	"os"
	goruntime "runtime"
	"testing"
	"time"

	"github.com/tdgo/tdgo/examples/wasm/internal/engine"
	"github.com/tdgo/tdgo/internal/test/barewalk"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/host"
)

var modulePath = flag.String("module", "", "the `file` that BenchmarkSelectAgainstWalk compiles")

// A timedTarget walks each DAG and then selects it. Both find it in the cache, as it has just been legalized.
type timedTarget struct {
	codegen.Target
	walker barewalk.Walker

	walking, selecting time.Duration // without the cost of reading the clock
}

func (t *timedTarget) Select(dag *runtime.DAG) error {
	t.walker.Prepare(dag)
	start := time.Now()
	first, second := time.Since(start), time.Since(start)
	t.walker.Walk(dag)
	walked := time.Since(start)
	err := t.Target.Select(dag)
	selected, clock := time.Since(start), second-first
	t.walking += walked - second - clock
	t.selecting += selected - walked - clock
	return err
}

func BenchmarkSelectAgainstWalk(b *testing.B) {
	if *modulePath == "" {
		b.Skip("needs -module")
	}
	source, err := os.ReadFile(*modulePath)
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"riscv", "x86"} {
		b.Run(name, func(b *testing.B) {
			defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(1)) // So there is one worker.
			target, err := host.Named(name)
			if err != nil {
				b.Fatal(err)
			}
			var walks, selections []float64
			for b.Loop() {
				timed := &timedTarget{Target: target}
				if _, err := engine.Compile(source, engine.Options{NewTarget: func() (codegen.Target, error) { return timed, nil }}); err != nil {
					b.Fatal(err)
				}
				walks = append(walks, float64(timed.walking)/float64(timed.walker.Nodes))
				selections = append(selections, float64(timed.selecting)/float64(timed.walker.Nodes))
			}
			b.ReportMetric(barewalk.Median(selections), "select-ns/node")
			b.ReportMetric(barewalk.Median(walks), "walk-ns/node")
		})
	}
}
