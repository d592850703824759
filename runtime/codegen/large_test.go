package codegen_test

import (
	"flag"
	goruntime "runtime"
	"testing"
	"time"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

var fullSize = flag.Bool("full-size", false, "compile large functions at 100,000 nodes and 50,000 blocks, not a fiftieth of that")

// A shape makes the body of a function from two I64s to one, in any size.
type shape struct {
	name string
	size int
	body func(b *codegen.Builder, n int)
}

func shapes() []shape {
	return []shape{
		{"block", 100_000, oneBlock},
		{"live", 100_000, allLive},
		{"chain", 100_000, deepChain},
		{"diamonds", 50_000, diamonds},
		{"loops", 50_000, loopsInARow},
		{"switch", 50_000, wideSwitch},
	}
}

func (s shape) build(tb testing.TB, n int) *codegen.Function {
	return build(tb, s.name, binary64(), func(b *codegen.Builder) { s.body(b, n) })
}

// oneBlock mixes arithmetic, memory and traps, with more values live than there are registers.
func oneBlock(b *codegen.Builder, n int) {
	memory := b.FrameIndex(b.NewSlot(256, 8))
	var live [32]codegen.Value
	for i := range live {
		live[i] = b.BinaryImm(runtime.Add, b.Param(0), int64(i))
		b.Store(b.Param(1), memory, int64(8*i))
	}
	for i := range n / 8 {
		x := b.Binary(runtime.Add, live[i%32], b.Load(runtime.I64, memory, int64(i*7%32*8)))
		x = b.Binary(runtime.Xor, b.Binary(runtime.Mul, x, live[(i+5)%32]), b.Param(1))
		b.TrapIf(b.SetCC(runtime.SetEQ, x, live[(i+9)%32]), codegen.FirstUserTrap)
		b.Store(x, memory, int64(i%32*8))
		live[i%32] = b.Binary(runtime.Sub, x, live[(i+1)%32])
	}
	b.Return(fold(b, live[:]))
}

// allLive has every value live at once.
func allLive(b *codegen.Builder, n int) {
	values := []codegen.Value{b.Param(0)}
	for i := range n / 4 {
		values = append(values, b.Binary(runtime.Add, b.Binary(runtime.Mul, values[i], b.Param(0)), b.Param(1)))
	}
	b.Return(fold(b, values))
}

// fold mixes values into one, from the last to the first.
func fold(b *codegen.Builder, values []codegen.Value) codegen.Value {
	sum := values[len(values)-1]
	for i := len(values) - 2; i >= 0; i-- {
		sum = b.Binary(runtime.Xor, b.BinaryImm(runtime.Rotl, sum, 5), values[i])
	}
	return sum
}

func deepChain(b *codegen.Builder, n int) {
	x := b.Param(0)
	for i := range n {
		x = b.Binary([]runtime.Opcode{runtime.Mul, runtime.Add, runtime.Xor}[i%3], x, b.Param(i%2))
	}
	b.Return(x)
}

func diamonds(b *codegen.Builder, n int) {
	x, y := variable(b, b.Param(0)), variable(b, b.Param(1))
	for i := range n / 3 {
		then, otherwise, join := b.NewBlock(), b.NewBlock(), b.NewBlock()
		b.Branch(b.SetCC(runtime.SetULT, b.Get(x), b.Get(y)), then, otherwise)
		b.SetBlock(then)
		b.Set(x, b.BinaryImm(runtime.Mul, b.Binary(runtime.Add, b.Get(x), b.Param(1)), 77))
		b.Jump(join)
		b.SetBlock(otherwise)
		b.Set(y, b.BinaryImm(runtime.Add, b.Binary(runtime.Xor, b.Get(x), b.Get(y)), int64(i)))
		b.Jump(join)
		b.SetBlock(join)
	}
	b.Return(b.Binary(runtime.Sub, b.Get(x), b.Get(y)))
}

func loopsInARow(b *codegen.Builder, n int) {
	x := variable(b, b.Param(0))
	for i := range n / 2 {
		repeat(b, b.Constant(runtime.I64, 3), func(codegen.Value) {
			b.Set(x, b.Binary(runtime.Add, b.BinaryImm(runtime.Mul, b.Get(x), int64(100_003+2*i)), b.Param(1)))
		})
	}
	b.Return(b.Get(x))
}

// wideSwitch is an interpreter's loop.
func wideSwitch(b *codegen.Builder, n int) {
	x := variable(b, b.Param(0))
	repeat(b, b.Constant(runtime.I64, 100), func(codegen.Value) {
		cases, join := make([]codegen.Block, n), b.NewBlock()
		for i := range cases {
			cases[i] = b.NewBlock()
		}
		b.Switch(b.BinaryImm(runtime.URem, b.Get(x), int64(n+1)), cases, join)
		for i, block := range cases {
			b.SetBlock(block)
			b.Set(x, b.BinaryImm(runtime.Add, b.Binary(runtime.Mul, b.Get(x), b.Param(1)), int64(i)))
			b.Jump(join)
		}
		b.SetBlock(join)
	})
	b.Return(b.Get(x))
}

func TestLargeFunctions(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			n := s.size / 50
			if *fullSize {
				n = s.size
			}
			newProgram(t, s.build(t, n)).agree(s.name, 0x9e3779b97f4a7c15, 12345)
		})
	}
}

// BenchmarkTenTimes builds and compiles each shape at its full size and at a
// tenth, each time with a new compiler. It reports the ratios of the least CPU times and of the bytes allocated.
func BenchmarkTenTimes(b *testing.B) {
	for _, target := range bundledTargets(b) {
		for _, s := range shapes() {
			b.Run(target.Description().Name+"/"+s.name, func(b *testing.B) {
				var best [2]time.Duration
				var bytes [2]uint64
				for b.Loop() {
					for i, n := range []int{s.size / 10, s.size} {
						var before, after goruntime.MemStats
						goruntime.GC()
						goruntime.ReadMemStats(&before)
						start := cpuTime(b)
						compile(b, newCompiler(b, target, codegen.Options{}), s.build(b, n))
						if took := cpuTime(b) - start; best[i] == 0 || took < best[i] {
							best[i] = took
						}
						goruntime.ReadMemStats(&after)
						bytes[i] = after.TotalAlloc - before.TotalAlloc
					}
				}
				b.ReportMetric(float64(best[1].Nanoseconds()), "ns/op")
				b.ReportMetric(float64(best[1])/float64(best[0]), "x-time")
				b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "x-memory")
			})
		}
	}
}
