package riscv

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
)

const (
	i64, f32, f64 = runtime.I64, runtime.F32, runtime.F64
	mostNodes     = 16
)

// randomFunction returns a DAG of the legal types, and of the operations that LLVM selects by a pattern.
func randomFunction(seed int) *exectest.Function {
	types := []runtime.MVT{i64, f32, f64}
	return &exectest.Function{
		Name: fmt.Sprint("DAG ", seed), Address: 1, Inputs: 12,
		Args: []runtime.MVT{i64, i64, types[seed%3], types[seed/3%3]},
		Build: func(b *exectest.Builder, args []runtime.SDValue) []runtime.SDValue {
			g := &generator{Builder: b, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), pool: slices.Clone(args[1:]), address: args[0]}
			// The harness aims the first access at its memory, whatever the offset.
			g.offset = choose(g, 0, 0, 8, -16, 2040, -2048, 4096, g.Int64N(1<<13)-1<<12)
			g.keep(g.Load(g.Chain, i64, g.at(0)))
			for range 1 + g.IntN(mostNodes) {
				choose(g, g.integer, g.integer, g.idiom, g.idiom, g.float, g.memory, g.atomic)()
			}
			return g.results()
		},
	}
}

type generator struct {
	*exectest.Builder
	*rand.Rand
	pool    []runtime.SDValue
	address runtime.SDValue
	offset  int64
}

func choose[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) keep(v runtime.SDValue) {
	if g.pool = append(g.pool, v); v.Chain().IsValid() {
		g.Chain = v.Chain()
	}
}

// value returns a recent value of type t, converted if need be.
func (g *generator) value(t runtime.MVT) runtime.SDValue {
	return g.convert(g.pool[len(g.pool)-1-min(g.IntN(len(g.pool)), g.IntN(len(g.pool)))], t)
}

func (g *generator) convert(v runtime.SDValue, t runtime.MVT) runtime.SDValue {
	switch {
	case v.Type == t:
		return v
	case v.Type == i64 && t == f64 && g.IntN(4) == 0:
		return g.Node(runtime.Bitcast, t, v)
	case v.Type == i64:
		return g.Node(choose(g, runtime.SIntToFP, runtime.UIntToFP), t, g.narrowed(v))
	case t == f64:
		return g.Node(runtime.FPExtend, t, v)
	case t == f32:
		return g.Node(runtime.FPRound, t, v)
	}
	// A comparison is defined for every float, and the bits of a NaN are not.
	return g.SetCC(i64, v, g.earlier(v), choose(g, runtime.SetOEQ, runtime.SetOLT, runtime.SetOLE))
}

// earlier returns some value with the type of v.
func (g *generator) earlier(v runtime.SDValue) runtime.SDValue {
	alike := slices.DeleteFunc(slices.Clone(g.pool), func(other runtime.SDValue) bool { return other.Type != v.Type })
	return choose(g, append(alike, v)...)
}

// narrowed returns v, or its low word extended.
func (g *generator) narrowed(v runtime.SDValue) runtime.SDValue {
	switch g.IntN(4) {
	case 0:
		return g.SignExtendInReg(v, runtime.I32)
	case 1:
		return g.BinaryImm(runtime.And, v, math.MaxUint32)
	}
	return v
}

// constant favours the shapes that patterns and hooks look for.
func (g *generator) constant() int64 {
	bit := func() int64 { return 1 << g.IntN(64) }
	small := g.Int64N(1<<12) - 1<<11
	c := choose(g, g.Int64N(40), small, small<<g.IntN(4), small<<g.IntN(53), bit(), bit()|bit(), bit()|small&0x7ff, bit()-1, bit()-bit(),
		math.MaxUint32<<g.IntN(32), 0xffff, int64(g.Uint32()), int64(uint32(small)), int64(g.Uint64()), int64(choose(g, boundary.Values(i64)...).Bits))
	return choose(g, c, c, c, ^c, -c)
}

func (g *generator) operand() runtime.SDValue {
	if g.IntN(2) == 0 {
		return g.Constant(i64, g.constant())
	}
	return g.narrowed(g.value(i64))
}

// count returns a shift count that is in range.
func (g *generator) count() runtime.SDValue {
	switch g.IntN(5) {
	case 0:
		return g.BinaryImm(runtime.And, g.BinaryImm(runtime.Add, g.value(i64), 32*g.Int64N(5)), 63)
	case 1:
		return g.BinaryImm(runtime.And, g.value(i64), choose(g, 63, 63, 31, g.Int64N(64)))
	}
	return g.Constant(i64, choose(g, g.Int64N(4), 32, g.Int64N(64), g.Int64N(64)))
}

func (g *generator) integer() {
	x := g.narrowed(g.value(i64))
	switch g.IntN(9) {
	case 0:
		g.keep(g.Unary(choose(g, runtime.Ctlz, runtime.Cttz, runtime.Ctpop, runtime.BSwap), x))
	case 1, 2:
		g.keep(g.Binary(choose(g, runtime.Shl, runtime.Srl, runtime.Sra, runtime.Rotl, runtime.Rotr), x, g.count()))
	case 3:
		// Positive, so that it cannot trap.
		divisor := g.BinaryImm(runtime.Or, g.BinaryImm(runtime.Srl, g.value(i64), choose[int64](g, 1, 33, 50)), 1)
		g.keep(g.Binary(choose(g, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, divisor))
	case 4:
		y := choose(g, g.operand(), g.Constant(i64, -g.Int64N(2)))
		g.keep(g.SetCC(i64, x, y, choose(g, runtime.SetEQ, runtime.SetNE, runtime.SetLT, runtime.SetULT)))
	case 5:
		op := choose(g, runtime.Mul, runtime.MulHS, runtime.MulHU, runtime.SMin, runtime.SMax, runtime.UMin, runtime.UMax)
		g.keep(g.Binary(op, x, g.operand()))
	case 6:
		g.keep(g.SignExtendInReg(x, choose(g, runtime.I8, runtime.I16, runtime.I32)))
	default:
		g.keep(g.Binary(choose(g, runtime.Add, runtime.Sub, runtime.And, runtime.Or, runtime.Xor), x, g.operand()))
	}
}

// idiom adds several nodes that one instruction may cover, or nearly so.
func (g *generator) idiom() {
	x, y, logic := g.value(i64), g.value(i64), choose(g, runtime.And, runtime.Or, runtime.Xor)
	not := func(v runtime.SDValue) runtime.SDValue { return g.BinaryImm(runtime.Xor, v, -1) }
	scale, count := 1+g.Int64N(3), choose(g, 1+g.Int64N(3), 1+g.Int64N(62))
	switch g.IntN(9) {
	case 0:
		g.keep(g.Binary(logic, x, not(y)))
	case 1:
		bit := g.Binary(runtime.Shl, g.Constant(i64, 1), g.count())
		g.keep(g.Binary(logic, x, choose(g, bit, not(bit))))
	case 2:
		g.keep(g.BinaryImm(runtime.And, g.Binary(runtime.Srl, x, g.count()), 1))
	case 3:
		g.keep(g.Binary(choose(g, runtime.Add, runtime.Add, runtime.Or), g.BinaryImm(runtime.Shl, g.narrowed(x), scale), g.narrowed(y)))
	case 4, 5:
		mask := choose[int64](g, -1<<scale, (1<<(64-count)-1)&(-1<<scale), (1<<(32+scale)-1)&(-1<<count), math.MaxUint32<<scale)
		mask ^= choose(g, 0, 0, 0, int64(1)<<g.IntN(64))
		shifted := choose(g, x, g.BinaryImm(runtime.Shl, x, count), g.BinaryImm(runtime.Srl, x, count))
		g.keep(g.Binary(runtime.Add, g.BinaryImm(runtime.And, shifted, mask), y))
	case 6:
		mask := g.constant()
		disjoint := g.Binary(runtime.Or, g.BinaryImm(runtime.And, x, mask), choose(g, g.BinaryImm(runtime.And, y, ^mask), g.Constant(i64, ^mask&g.constant())))
		g.keep(choose(g, disjoint, not(disjoint)))
	case 7:
		g.keep(g.Binary(choose(g, runtime.Srl, runtime.Sra), g.BinaryImm(runtime.Shl, x, 32), g.count()))
	default:
		g.keep(g.SetCC(i64, g.BinaryImm(runtime.And, x, g.constant()), g.Constant(i64, 0), choose(g, runtime.SetEQ, runtime.SetNE)))
	}
}

func (g *generator) float() {
	t := choose(g, f32, f64)
	signed := func() runtime.SDValue {
		v := g.value(t)
		return choose(g, v, g.Unary(runtime.FNeg, v))
	}
	switch g.IntN(8) {
	case 0:
		g.keep(g.Unary(choose(g, runtime.FNeg, runtime.FAbs, runtime.FSqrt), g.value(t)))
	case 1, 2:
		g.keep(g.Node(runtime.FMA, t, signed(), g.value(t), signed()))
	case 3:
		// A square root is in range for either conversion.
		whole := g.Node(runtime.UIntToFP, t, g.value(i64))
		g.keep(g.Node(choose(g, runtime.FPToSInt, runtime.FPToUInt), i64, g.Unary(runtime.FSqrt, whole)))
	case 4:
		// The sign of a NaN is undefined, so it comes from a number.
		sign := g.Node(runtime.SIntToFP, t, g.value(i64))
		g.keep(g.Binary(runtime.FCopySign, g.value(t), choose(g, sign, g.Unary(runtime.FNeg, sign))))
	case 5:
		g.keep(g.Node(runtime.Bitcast, i64, g.Node(runtime.SIntToFP, f64, g.value(i64))))
	default:
		g.keep(g.Binary(choose(g, runtime.FAdd, runtime.FSub, runtime.FMul, runtime.FDiv), g.value(t), g.value(t)))
	}
	// The results see most floats only through a comparison, and memory sees each bit.
	if last := g.pool[len(g.pool)-1]; g.IntN(2) == 0 {
		g.Chain = g.Store(g.Chain, last, g.aligned(last.Type))
	}
}

func (g *generator) at(offset int64) runtime.SDValue {
	return g.BinaryImm(runtime.Add, g.address, g.offset+offset)
}

// aligned returns an address for a value of type t, in the function's memory.
func (g *generator) aligned(t runtime.MVT) runtime.SDValue {
	return g.at((g.Int64N(32) - 8) &^ int64(t.Bits()/8-1))
}

func (g *generator) memory() {
	t, narrow := choose(g, i64, f32, f64), choose(g, runtime.I8, runtime.I16, runtime.I32)
	switch g.IntN(5) {
	case 0:
		g.keep(g.Load(g.Chain, t, g.aligned(t)))
	case 1, 2:
		g.keep(g.ExtLoad(g.Chain, i64, g.aligned(narrow), narrow, choose(g, runtime.SignExt, runtime.ZeroExt)))
	case 3:
		g.Chain = g.Store(g.Chain, g.value(t), g.aligned(t))
	default:
		g.Chain = g.TruncStore(g.Chain, g.operand(), g.aligned(narrow), narrow)
	}
}

func (g *generator) atomic() {
	strong := choose(g, runtime.Acquire, runtime.Release, runtime.AcquireRelease, runtime.SequentiallyConsistent)
	switch g.IntN(12) {
	case 0:
		g.Chain = g.Fence(g.Chain, i64, strong)
	case 1:
		g.keep(g.AtomicLoad(g.Chain, i64, g.aligned(i64), runtime.Monotonic))
	case 2:
		g.Chain = g.AtomicStore(g.Chain, g.operand(), g.aligned(i64), runtime.Monotonic)
	default:
		op := choose(g, runtime.AtomicSwap, runtime.AtomicLoadAdd, runtime.AtomicLoadAnd, runtime.AtomicLoadOr, runtime.AtomicLoadXor,
			runtime.AtomicLoadMin, runtime.AtomicLoadMax, runtime.AtomicLoadUMin, runtime.AtomicLoadUMax)
		mem := runtime.MemOperand{Type: choose(g, runtime.I32, i64), Ordering: choose(g, runtime.Monotonic, strong, strong, strong)}
		old := g.MemNode(op, []runtime.MVT{i64, runtime.Chain}, mem, g.Chain, g.aligned(mem.Type), g.operand()).Value()
		if g.Chain = old.Chain(); mem.Type != i64 {
			old = g.SignExtendInReg(old, mem.Type) // Its upper half is undefined.
		}
		g.keep(old)
	}
}

// results returns the last value, and a sum of the other integers, so that a fault in any shows.
func (g *generator) results() []runtime.SDValue {
	last, sum := g.pool[len(g.pool)-1], g.pool[0]
	for _, v := range g.pool[1:] {
		sum = g.Binary(runtime.Add, sum, g.convert(v, i64))
	}
	return []runtime.SDValue{last, sum}
}
