package meaning

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// Inputs returns a source of values such as the oracle draws, which may be near constants or equal to earlier ones.
func (o *Oracle) Inputs(random *rand.Rand, constants ...int64) func(runtime.MVT) interp.Value {
	w := &world{Oracle: o, random: random, constants: constants}
	return func(t runtime.MVT) interp.Value { return w.draw(input{}, t, 0) }
}

// draw makes an input. If limit is not 0, its user needs it to be less than that.
func (w *world) draw(in input, t runtime.MVT, limit uint64) value {
	switch {
	case w.isDrawn:
		return interp.Bits(t, w.random.Uint64())
	case limit != 0:
		in.value = interp.Bits(t, w.below(limit))
	case isFloat(t):
		in.value = w.float(t)
	default:
		in.value = interp.Bits(t, w.integer(t))
	}
	w.inputs = append(w.inputs, in)
	return in.value
}

func (w *world) below(limit uint64) uint64 {
	if w.random.IntN(4) == 0 {
		return pick(w.random, []uint64{0, limit - 1, limit / 2})
	}
	return w.random.Uint64N(limit)
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (w *world) integer(t runtime.MVT) uint64 {
	r := w.random
	nudge := func() uint64 { return pick(r, []uint64{0, 0, 1, math.MaxUint64}) }
	switch n := r.IntN(20); {
	case n < 3 && len(w.inputs) > 0:
		return pick(r, w.inputs).value.Bits + nudge()
	case n < 6 && len(w.constants) > 0:
		c := uint64(pick(r, w.constants))
		return pick(r, []uint64{c, c, c, -c, ^c}) + nudge()
	case n < 7:
		return pick(r, []uint64{0, 0, 1, math.MaxUint64, 1 << (t.Bits() - 1), ones(t.Bits() - 1)})
	case n < 10:
		return pick(r, w.table.boundaries[t]).Bits
	case n < 12:
		return r.Uint64N(66)
	case n < 14: // Its low part is a boundary or another input.
		low := pick(r, []runtime.MVT{runtime.I8, runtime.I16, runtime.I32, runtime.I32})
		part := pick(r, w.table.boundaries[low]).Bits
		if len(w.constants) > 0 && r.IntN(2) == 0 {
			part = uint64(pick(r, w.constants))
		}
		return r.Uint64()<<low.Bits() | part&ones(low.Bits())
	case n < 16:
		return uint64(int64(r.Uint64()) >> r.IntN(64))
	}
	return r.Uint64()
}

func (w *world) float(t runtime.MVT) value {
	r := w.random
	switch n := r.IntN(10); {
	case w.hasZeros:
		return interp.Bits(t, (w.seed+uint64(len(w.inputs)))%2<<(t.Bits()-1))
	case n < 2 && len(w.inputs) > 0:
		if other := pick(r, w.inputs).value; other.Type == t {
			return interp.Bits(t, other.Bits^uint64(r.IntN(4)/3)<<(t.Bits()-1))
		}
	case n < 3:
		special := interp.Float(t, pick(r, []float64{0, math.NaN(), math.NaN(), math.Inf(1)}))
		return interp.Bits(t, special.Bits|uint64(r.IntN(2))<<(t.Bits()-1))
	case n < 6:
		return pick(r, w.table.boundaries[t])
	case n < 9:
		return interp.Float(t, float64(int64(r.Uint64())>>r.IntN(64))/4)
	}
	return interp.Bits(t, r.Uint64())
}

// limits returns, by node, what a value must be less than for its users to be defined; or 0.
func (g *graph) limits() []uint64 {
	limits := make([]uint64, len(g.nodes))
	for _, n := range slices.Backward(g.nodes) {
		limit := func(i int, to uint64) {
			if old := &limits[n.operands[i].index]; to != 0 && (*old == 0 || to < *old) {
				*old = to
			}
		}
		switch n.op {
		case runtime.Select, runtime.BrCond:
			limit(0, 2)
			if n.op == runtime.Select {
				limit(1, limits[n.index])
				limit(2, limits[n.index])
			}
		case runtime.BrTable:
			limit(0, uint64(len(n.operands)-1))
		case runtime.Shl, runtime.Srl, runtime.Sra:
			limit(1, uint64(n.types[0].Bits()))
		case runtime.ZeroExtend, runtime.SignExtend, runtime.Truncate, runtime.Or, runtime.Xor:
			for i := range n.operands {
				limit(i, limits[n.index])
			}
		default:
		}
	}
	return limits
}
