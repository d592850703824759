package legalize_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A dagGrower makes a random DAG whose values are often shared.
type dagGrower struct {
	*rand.Rand
	bench  *combineBench
	dag    *runtime.DAG
	chain  runtime.SDValue
	values []runtime.SDValue
}

func (b *combineBench) randomDAG(dag *runtime.DAG, seed uint64) {
	dag.Reset()
	dag.SetTag(1)
	g := &dagGrower{rand.New(rand.NewPCG(seed, 0)), b, dag, dag.Entry(), nil}
	for i := range uint32(1 + g.IntN(2)) {
		v := g.value(g.integer(), 2+g.IntN(3))
		if g.IntN(4) == 0 {
			g.chain = dag.Store(g.chain, v, g.address())
			v = g.value(v.Type, 1)
		}
		g.chain = dag.CopyToReg(g.chain, runtime.Virtual(i), v)
	}
	dag.SetRoot(g.chain)
}

func (g *dagGrower) integer() runtime.MVT {
	return min(runtime.I1+runtime.MVT(g.IntN(6)), runtime.I64)
}

func (g *dagGrower) address() runtime.SDValue {
	return g.dag.Constant(runtime.I64, memoryBase+4*g.Int64N(2))
}

func (g *dagGrower) constant(t runtime.MVT) runtime.SDValue {
	k := g.bench.boundaries[t][g.IntN(len(g.bench.boundaries[t]))]
	if g.IntN(2) == 0 {
		k = interp.Int(t, g.Int64N(int64(t.Bits())+2)-1)
	}
	return g.dag.Constant(t, k.Int())
}

func (g *dagGrower) value(t runtime.MVT, depth int) runtime.SDValue {
	if len(g.values) > 0 && g.IntN(3) == 0 {
		if v := g.values[g.IntN(len(g.values))]; v.Type == t {
			return v
		}
	}
	var v runtime.SDValue
	switch {
	case depth > 0:
		v = g.operation(t, depth-1)
	case g.IntN(5) == 0:
		v = g.constant(t)
	default:
		v = g.dag.Input(t, inputRegister(byte('x'+g.IntN(2)), t))
	}
	g.values = append(g.values, v)
	return v
}

func (g *dagGrower) second(t runtime.MVT, depth int) runtime.SDValue {
	if g.IntN(2) == 0 {
		return g.constant(t)
	}
	return g.value(t, g.IntN(depth+1))
}

func (g *dagGrower) operation(t runtime.MVT, depth int) runtime.SDValue {
	dag, other := g.dag, g.integer()
	between := func(first, last runtime.Opcode) runtime.Opcode {
		return first + runtime.Opcode(g.IntN(int(last-first)+1))
	}
	switch kind := g.IntN(16); {
	case kind < 3 && other < t:
		return dag.Node(between(runtime.SignExtend, runtime.AnyExtend), t, g.value(other, depth))
	case kind < 3 && other > t:
		return dag.Node(runtime.Truncate, t, g.value(other, depth))
	case kind == 3 && other < t:
		return dag.SignExtendInReg(g.value(t, depth), other)
	case kind == 4:
		return dag.SetCC(t, g.value(other, depth), g.second(other, depth), runtime.CondCode(g.IntN(10)))
	case kind == 5 && g.IntN(3) == 0:
		return dag.Select(dag.BinaryImm(runtime.And, g.value(other, depth), 1), g.second(t, depth), g.second(t, depth))
	case kind == 5:
		return dag.Select(g.value(runtime.I1, depth), g.second(t, depth), g.second(t, depth))
	case kind == 6:
		mem := runtime.MemOperand{Type: min(t, max(other, runtime.I8)), Volatile: g.IntN(8) == 0}
		if mem.Type != t {
			mem.Ext = runtime.AnyExt + runtime.Extension(g.IntN(3))
		}
		n := dag.MemNode(runtime.Load, []runtime.MVT{t, runtime.Chain}, mem, g.chain, g.address())
		g.chain = n.Chain()
		return n.Value()
	case kind == 7 && g.IntN(3) == 0 && t > runtime.I1:
		return dag.Node(between(runtime.Ctlz, runtime.Ctpop), t, g.value(other, depth))
	case kind == 7:
		return dag.Unary(between(runtime.Abs, runtime.Ctpop), g.value(t, depth))
	case kind == 8 && g.IntN(3) == 0:
		_, overflow := dag.Checked(between(runtime.SAddO, runtime.UMulO), t, g.value(other, depth), g.second(other, depth))
		return overflow
	case kind == 8:
		result, overflow := dag.Checked(between(runtime.SAddO, runtime.UMulO), t, g.value(t, depth), g.second(t, depth))
		return []runtime.SDValue{result, overflow}[g.IntN(2)]
	case kind == 9 && g.IntN(2) == 0:
		return g.halves(g.value(t, depth), g.value(other, depth))
	case kind == 9:
		return dag.Binary(between(runtime.Shl, runtime.Rotr), g.second(t, depth), g.value(other, depth))
	case kind < 11:
		return dag.Binary(between(runtime.Shl, runtime.Rotr), g.value(t, depth), g.second(t, depth))
	case kind < 13:
		return dag.Binary(between(runtime.And, runtime.Xor), g.value(t, depth), g.second(t, depth))
	case kind == 13:
		return dag.Binary(between(runtime.Add, runtime.Sub), g.second(t, depth), g.value(t, depth))
	}
	return dag.Binary(between(runtime.Add, runtime.UMax), g.value(t, depth), g.second(t, depth))
}

// halves joins two shifts of x that rotate it, or nearly do, by a count of any type.
func (g *dagGrower) halves(x, count runtime.SDValue) runtime.SDValue {
	dag, width := g.dag, int64(x.Type.Bits())
	number := func(k int64) runtime.SDValue { return dag.Constant(count.Type, interp.Int(count.Type, k).Int()) }
	counts := [2]runtime.SDValue{count, dag.Binary(runtime.Sub, number(width*g.Int64N(2)), count)}
	for i := range counts {
		if g.IntN(2) == 0 {
			counts[i] = dag.Binary(runtime.And, counts[i], number(width-1))
		}
	}
	first := g.IntN(2)
	return dag.Binary(runtime.Or, dag.Binary(runtime.Shl, x, counts[first]), dag.Binary(runtime.Srl, x, counts[1-first]))
}

func TestCombineRandomDAGs(t *testing.T) {
	b := newCombineBench(t)
	for range 4000 * *combineEffort {
		seed := b.Uint64()
		b.checkAnywhere(func(dag *runtime.DAG) { b.randomDAG(dag, seed) })
	}
	if b.compared < 20000 {
		t.Errorf("only %d runs were compared", b.compared)
	}
}

func TestKnownBitsAndSignBitsHold(t *testing.T) {
	b := newCombineBench(t)
	informative := 0
	for range 1000 * *combineEffort {
		dag := b.before
		b.randomDAG(dag, b.Uint64())
		for _, n := range dag.Nodes() {
			known, signs := legalize.KnownBits(n.Value()), legalize.SignBits(n.Value())
			if n.Opcode.IsLeaf() || known == (legalize.Known{}) && signs == 1 {
				continue
			}
			dag.SetRoot(n.Value())
			for range 6 {
				_, m := b.machines(dag)
				outcome, err := m.Run(dag)
				if err != nil {
					continue
				}
				informative++
				v := outcome.Root
				if high := v.Int() >> (v.Type.Bits() - signs); v.Bits&known.Zero != 0 || ^v.Bits&known.One != 0 || high != 0 && high != -1 {
					t.Fatalf("%v contradicts %#x with %d sign bits\n%s%v", v, known, signs, dag, m.Registers)
				}
			}
		}
	}
	if informative < 10000 {
		t.Errorf("only %d values had known bits", informative)
	}
}
