package exectest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/runtime"
)

// Random returns seeded functions of up to size operations on some types, with
// shared values and comparisons, memory, atomics, calls, and more live values than registers.
// The types must include the pointer's.
func (m *Machine) Random(count, size int, types ...runtime.MVT) []*Function {
	functions := make([]*Function, count)
	for i := range functions {
		args := []runtime.MVT{m.Pointer, m.Pointer, types[i%len(types)], types[i/len(types)%len(types)]}
		functions[i] = &Function{Name: fmt.Sprint("random function ", i), Args: args, Address: 1, Inputs: 30, Build: func(b *Builder, args values) values {
			g := &generator{Builder: b, Rand: rand.New(rand.NewPCG(uint64(i), 0)), types: types, address: args[0], pool: slices.Clone(args[1:])}
			g.load(m.Pointer, 0)
			for range 1 + g.IntN(size) {
				g.step()
			}
			return g.results()
		}}
	}
	return functions
}

type generator struct {
	*Builder
	*rand.Rand
	types      []runtime.MVT
	address    runtime.SDValue
	pool       values
	conditions values
	loads      values // the chains of those since the last store
}

func choose[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// value returns a value of type t: mostly a recent one, converted if need be.
func (g *generator) value(t runtime.MVT) runtime.SDValue {
	v := g.pool[len(g.pool)-1-min(g.IntN(len(g.pool)), g.IntN(len(g.pool)), g.IntN(8))]
	switch from := v.Type; {
	case from == t:
		return v
	case isFloat(t) && isFloat(from) && t > from:
		return g.Node(runtime.FPExtend, t, v)
	case isFloat(t) && isFloat(from):
		return g.Node(runtime.FPRound, t, v)
	case isFloat(t):
		return g.Node(choose(g, runtime.SIntToFP, runtime.UIntToFP), t, v)
	case isFloat(from):
		return g.Saturate(choose(g, runtime.FPToSIntSat, runtime.FPToUIntSat), t, v)
	case t > from:
		return g.Node(choose(g, runtime.SignExtend, runtime.ZeroExtend), t, v)
	}
	return g.Node(runtime.Truncate, t, v)
}

func (g *generator) operand(t runtime.MVT) runtime.SDValue {
	switch g.IntN(6) {
	case 0:
		return constant(g.Builder, choose(g, boundary.Values(t)...))
	case 1:
		if !isFloat(t) {
			return g.Constant(t, int64(g.IntN(20)-3))
		}
	}
	return g.value(t)
}

func (g *generator) condition() runtime.SDValue {
	if len(g.conditions) > 0 && g.IntN(3) == 0 {
		return choose(g, g.conditions...)
	}
	t, cc := choose(g, g.types...), runtime.CondCode(g.IntN(int(runtime.SetUGE)+1))
	if isFloat(t) {
		cc = runtime.SetULT + runtime.CondCode(g.IntN(int(runtime.SetUO-runtime.SetULT)+1))
	}
	g.conditions = append(g.conditions, g.SetCC(runtime.I1, g.value(t), g.operand(t), cc))
	return g.conditions[len(g.conditions)-1]
}

func (g *generator) at(offset int) runtime.SDValue {
	return g.BinaryImm(runtime.Add, g.address, int64(offset))
}

func (g *generator) load(t runtime.MVT, offset int) {
	v := g.Load(g.Chain, t, g.at(offset))
	g.pool, g.loads = append(g.pool, v), append(g.loads, v.Chain())
	if offset == 0 {
		g.settle() // The harness aims the first access.
	}
}

func (g *generator) settle() { g.Chain, g.loads = g.TokenFactor(append(g.loads, g.Chain)...), nil }

func (g *generator) step() {
	t := choose(g, g.types...)
	offset := g.IntN(16) &^ (t.Bits()/8 - 1)
	switch kind := g.IntN(13); {
	case kind == 12:
		g.barrier(t, offset)
	case kind == 0:
		g.load(t, offset)
	case kind == 1:
		if g.IntN(2) == 0 && !isFloat(t) {
			g.load(t, offset)
			g.pool = append(g.pool, g.Binary(choose(g, runtime.Add, runtime.Sub, runtime.Xor), g.pool[len(g.pool)-1], g.operand(t)))
		}
		value := g.operand(t)
		g.settle()
		g.Chain = g.Store(g.Chain, value, g.at(offset))
	case kind <= 3:
		g.pool = append(g.pool, g.Select(g.condition(), g.operand(t), g.operand(t)))
	case isFloat(t) && kind <= 6:
		g.pool = append(g.pool, g.Unary(choose(g, runtime.FNeg, runtime.FAbs, runtime.FSqrt, runtime.FFloor, runtime.FRoundEven), g.value(t)))
	case isFloat(t):
		op := choose(g, runtime.FAdd, runtime.FSub, runtime.FMul, runtime.FDiv, runtime.FMinimum, runtime.FMaximum)
		g.pool = append(g.pool, g.Binary(op, g.value(t), g.operand(t)))
	default:
		g.pool = append(g.pool, g.integer(t))
	}
}

// barrier adds a call or an atomic operation, which values and flags have to cross.
func (g *generator) barrier(t runtime.MVT, offset int) {
	g.settle()
	var v runtime.SDValue
	switch kind := g.IntN(3); {
	case kind == 0 || isFloat(t):
		pass := func(i int) runtime.Arg { return runtime.Arg{Reg: g.Arg(g.Pointer, i), Value: g.operand(g.Pointer)} }
		v = g.CallResult(g.Call(g.Chain, g.symbol(calleeSymbol, 0), pass(0), pass(1)), g.Pointer, g.Result(g.Pointer, 0))
	case kind == 1:
		expected := g.operand(t)
		v = g.AtomicCmpSwap(g.Chain, g.at(offset), expected, g.operand(t), runtime.SequentiallyConsistent)
		g.conditions = append(g.conditions, g.SetCC(runtime.I1, v, expected, runtime.SetEQ))
	default:
		op := choose(g, runtime.AtomicSwap, runtime.AtomicLoadAdd, runtime.AtomicLoadSub, runtime.AtomicLoadOr, runtime.AtomicLoadUMax)
		v = g.Atomic(op, g.Chain, g.at(offset), g.operand(t), runtime.SequentiallyConsistent)
	}
	g.Chain, g.pool = v.Chain(), append(g.pool, v)
}

func (g *generator) integer(t runtime.MVT) runtime.SDValue {
	x := g.value(t)
	switch g.IntN(12) {
	case 0:
		return g.Unary(choose(g, runtime.Abs, runtime.Ctlz, runtime.Cttz, runtime.Ctpop), x)
	case 1, 2:
		count := g.BinaryImm(runtime.And, g.operand(t), int64(t.Bits()-1))
		return g.Binary(choose(g, runtime.Shl, runtime.Srl, runtime.Sra, runtime.Rotl, runtime.Rotr), x, count)
	case 3:
		// Positive, so that it cannot trap.
		divisor := g.BinaryImm(runtime.Or, g.BinaryImm(runtime.Srl, g.operand(t), 1), int64(1+g.IntN(2)))
		return g.Binary(choose(g, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, divisor)
	case 4:
		op := choose(g, runtime.SAddO, runtime.UAddO, runtime.SSubO, runtime.USubO, runtime.SMulO, runtime.UMulO)
		result, overflow := g.Checked(op, runtime.I1, x, g.operand(t))
		g.conditions = append(g.conditions, overflow)
		return result
	case 5:
		return g.Binary(choose(g, runtime.Add, runtime.Sub, runtime.And), x, g.Node(choose(g, runtime.SignExtend, runtime.ZeroExtend), t, g.condition()))
	case 6:
		return g.Binary(choose(g, runtime.MulHS, runtime.MulHU, runtime.SMin, runtime.SMax, runtime.UMin, runtime.UMax), x, g.operand(t))
	}
	return g.Binary(choose(g, runtime.Add, runtime.Add, runtime.Sub, runtime.Mul, runtime.And, runtime.Or, runtime.Xor), x, g.operand(t))
}

// results returns the last value, and a sum of some of the others, which keeps them live.
func (g *generator) results() values {
	g.settle()
	pool := g.pool
	sum, every := pool[0], 1+g.IntN(4)
	for i, v := range slices.Backward(pool) {
		if i%every == 0 {
			g.pool = values{v}
			sum = g.Binary(choose(g, runtime.Add, runtime.Xor), sum, g.value(g.Pointer))
		}
	}
	return values{pool[len(pool)-1], sum}
}
