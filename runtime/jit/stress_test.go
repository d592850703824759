package jit_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
)

var stressFor = flag.Duration("stress", 500*time.Millisecond, "how long TestStress runs; from 20s it also checks memory")

// crowd is more values of each kind than any target has registers.
const crowd = 40

// crowded returns f(rounds, seed), which keeps every register busy in a long loop,
// and calls the host now and then. expectCrowded is the same in Go.
func crowded() *codegen.Function {
	return define("crowded", words(2, 1), func(b *codegen.Builder) {
		var ints, floats [crowd]codegen.Variable
		for i := range crowd {
			ints[i], floats[i] = b.NewVariable(runtime.I64), b.NewVariable(runtime.F64)
			b.Set(ints[i], b.BinaryImm(runtime.Add, b.Param(1), int64(i)))
			b.Set(floats[i], b.ConstantFP(runtime.F64, float64(i)))
		}
		left := b.NewVariable(runtime.I64)
		b.Set(left, b.Param(0))
		loop, call, next, done := b.NewBlock(), b.NewBlock(), b.NewBlock(), b.NewBlock()
		b.Jump(loop)
		b.SetBlock(loop)
		for i := range crowd {
			b.Set(ints[i], b.Binary(runtime.Add, b.BinaryImm(runtime.Mul, b.Get(ints[i]), 3), b.Get(ints[(i+1)%crowd])))
			b.Set(floats[i], b.Binary(runtime.FSub, b.Get(floats[(i+1)%crowd]), b.ConstantFP(runtime.F64, 0.25)))
		}
		b.Branch(b.SetCC(runtime.SetEQ, b.BinaryImm(runtime.And, b.Get(left), 4095), b.Constant(runtime.I64, 0)), call, next)
		b.SetBlock(call)
		b.Set(ints[0], b.Call("host", words(1, 1), b.Get(ints[0]))[0])
		b.Jump(next)
		b.SetBlock(next)
		b.Set(left, b.BinaryImm(runtime.Sub, b.Get(left), 1))
		b.Branch(b.SetCC(runtime.SetNE, b.Get(left), b.Constant(runtime.I64, 0)), loop, done)
		b.SetBlock(done)
		sum := b.Constant(runtime.I64, 0)
		for i := range crowd {
			sum = b.Binary(runtime.Add, sum, b.Binary(runtime.Xor, b.Get(ints[i]), b.Convert(runtime.Bitcast, runtime.I64, b.Get(floats[i]))))
		}
		b.Return(sum)
	})
}

func expectCrowded(rounds, seed uint64) (sum uint64) {
	var ints [crowd]uint64
	var floats [crowd]float64
	for i := range crowd {
		ints[i], floats[i] = seed+uint64(i), float64(i)
	}
	for left := rounds; left != 0; left-- {
		for i := range crowd {
			ints[i], floats[i] = ints[i]*3+ints[(i+1)%crowd], floats[(i+1)%crowd]-0.25
		}
		if left&4095 == 0 {
			ints[0] = uint64(int64(ints[0]) / 3)
		}
	}
	for i := range crowd {
		sum += ints[i] ^ math.Float64bits(floats[i])
	}
	return sum
}

// stressOnce compiles, runs and closes a module.
func stressOnce(ctx context.Context, target codegen.Target, seed uint64) (err error) {
	const rounds = 50_000
	var m *jit.Module
	m, err = jit.Compile(target, importing("host", words(1, 1), func(ctx context.Context, args, results []uint64) error {
		garbage := slices.Repeat(args, 1000)
		quotient, err := must(m.Func("divide")).Call(ctx, garbage[999], 3)
		copy(results, quotient)
		return err
	}), crowded(), divide(), spin())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if got, err := must(m.Func("crowded")).Call(ctx, rounds, seed); err != nil || got[0] != expectCrowded(rounds, seed) {
		return fmt.Errorf("seed %d gives the wrong result %#x: %w", seed, got, err)
	}
	brief, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	if _, err := must(m.Func("spin")).Call(brief); !errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the endless loop ended otherwise: %w", err)
	}
	return nil
}

type footprint struct{ heapKiB, residentKiB, mappings int }

func measure() (f footprint) {
	debug.FreeOSMemory()
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	return footprint{int(stats.HeapAlloc >> 10), resident * os.Getpagesize() >> 10, strings.Count(string(must(os.ReadFile("/proc/self/maps"))), "\n")}
}

func TestStress(t *testing.T) {
	thisHost(t)
	var modules atomic.Uint64
	run := func(d time.Duration) footprint {
		if pprof.StartCPUProfile(io.Discard) == nil {
			defer pprof.StopCPUProfile()
		}
		var group sync.WaitGroup
		end := time.Now().Add(d)
		for range 8 {
			target := thisHost(t)
			group.Add(1)
			go func() {
				defer group.Done()
				for ok := true; ok; ok = time.Now().Before(end) && !t.Failed() {
					if err := stressOnce(t.Context(), target, modules.Add(1)); err != nil {
						t.Error(err)
					}
				}
			}()
		}
		for ; time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
			goruntime.GC()
		}
		group.Wait()
		return measure()
	}
	warm := run(*stressFor / 4)
	last := run(*stressFor * 3 / 4)
	t.Logf("%d modules; after a quarter %+v, at the end %+v", modules.Load(), warm, last)
	if *stressFor >= 20*time.Second && (last.heapKiB > warm.heapKiB+1024 || last.mappings > warm.mappings+50) {
		t.Error("memory grows")
	}
}

// stoppingTimes returns how long the collector has waited for goroutines to stop.
func stoppingTimes() *metrics.Float64Histogram {
	samples := []metrics.Sample{{Name: "/sched/pauses/stopping/gc:seconds"}}
	metrics.Read(samples)
	return samples[0].Value.Float64Histogram()
}

// BenchmarkWaitForSpinningLoop reports how long an endless loop holds up a
// collection, which stops the world twice, and its own cancellation. The peer is such a loop in Go.
func BenchmarkWaitForSpinningLoop(b *testing.B) {
	_, f := open(b, jit.Imports{}, spin())
	for _, loop := range []struct {
		name string
		run  func(context.Context)
	}{
		{"generated", func(ctx context.Context) { _, _ = f.Call(ctx) }},
		{"Go", func(ctx context.Context) {
			for ctx.Err() == nil {
				continue
			}
		}},
	} {
		b.Run(loop.name, func(b *testing.B) {
			var collections, cancellations []time.Duration
			before := stoppingTimes()
			for b.Loop() {
				ctx, cancel := context.WithCancel(b.Context())
				var group sync.WaitGroup
				group.Add(1)
				go func() {
					defer group.Done()
					loop.run(ctx)
				}()
				time.Sleep(time.Millisecond)
				start := time.Now()
				goruntime.GC()
				collected := time.Now()
				cancel()
				group.Wait()
				collections, cancellations = append(collections, collected.Sub(start)), append(cancellations, time.Since(collected))
			}
			after := stoppingTimes()
			for i, count := range after.Counts {
				if count > before.Counts[i] {
					b.ReportMetric(after.Buckets[i+1]*1e3, "ms/worst-wait-to-stop")
				}
			}
			for name, times := range map[string][]time.Duration{"collection": collections, "cancellation": cancellations} {
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1e3, "ms/median-"+name)
				b.ReportMetric(times[len(times)-1].Seconds()*1e3, "ms/worst-"+name)
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	m, _ := open(b, importing("host", words(2, 1), func(context.Context, []uint64, []uint64) error { return nil }), divide())
	for _, name := range []string{"divide", "host"} {
		b.Run(name, func(b *testing.B) {
			f, ctx := must(m.Func(name)), context.Background()
			for b.Loop() {
				must(f.Call(ctx, 6, 3))
			}
		})
	}
}
