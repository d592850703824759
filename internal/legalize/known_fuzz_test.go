package legalize_test

import (
	"errors"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/internal/fuzzflag"
	"github.com/tdgo/tdgo/internal/legalize"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A knownProgram makes an integer operation of each four bytes: which, its two operands, and a detail.
type knownProgram struct {
	*rt.DAG
	values []rt.SDValue
}

func (p *knownProgram) resized(v rt.SDValue, t rt.MVT, how byte) rt.SDValue {
	switch {
	case v.Type > t:
		return p.Node(rt.Truncate, t, v)
	case v.Type < t:
		return p.Node([]rt.Opcode{rt.ZeroExtend, rt.SignExtend, rt.AnyExtend}[how%3], t, v)
	}
	return v
}

func (p *knownProgram) step(which, left, right, detail byte) rt.SDValue {
	back := func(b byte) rt.SDValue { return p.values[len(p.values)-1-int(b)%len(p.values)] }
	x, other := back(left), rt.I1+rt.MVT(detail%5)
	t, y := x.Type, p.resized(back(right), x.Type, detail)
	if edges := boundary.Values(t); right >= 192 {
		y = p.Constant(t, edges[int(detail)%len(edges)].Int())
	} else if right >= 128 {
		y = p.Constant(t, int64(int(detail)%t.Bits()))
	}
	switch op := rt.Add + rt.Opcode(which)%(rt.UMulO+6-rt.Add); {
	case op <= rt.Rotr:
		return p.Binary(op, x, y)
	case op == rt.BSwap && t < rt.I16:
	case op <= rt.Ctpop:
		return p.Unary(op, x)
	case op <= rt.Truncate:
		return p.resized(x, other, right)
	case op == rt.SignExtendInReg && other < t:
		return p.SignExtendInReg(x, other)
	case rt.SAddO <= op && op <= rt.UMulO:
		return p.MultiNode(op, []rt.MVT{t, other}, x, y).Result(int(left / 128))
	case op == rt.UMulO+1:
		return p.SetCC(other, x, y, rt.CondCode(left/8)%(rt.SetUGE+1))
	case op == rt.UMulO+2 && rt.I1 < other && other < t:
		return p.ExtLoad(p.Entry(), t, p.Constant(rt.I64, 0), other, rt.AnyExt+rt.Extension(right%3))
	}
	return p.Select(p.resized(back(detail), rt.I1, 0), x, y)
}

// FuzzKnownBits checks that what KnownBits and SignBits say of a value holds of each run of the interpreter.
func FuzzKnownBits(f *testing.F) {
	fuzzflag.MinimizeBriefly(f)
	random := rand.New(rand.NewPCG(1, 0))
	for seed := range uint64(200) {
		data := make([]byte, 64)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		f.Add(data, seed)
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		p, random := &knownProgram{DAG: rt.NewDAG(nil)}, rand.New(rand.NewPCG(seed, 0))
		types := []rt.MVT{rt.I8, rt.I16, rt.I32, rt.I64}
		for i, typ := range types {
			p.values = append(p.values, p.Input(typ, rt.Virtual(uint32(i))))
		}
		for data = data[:min(len(data), 96)]; len(data) >= 4; data = data[4:] {
			v := p.step(data[0], data[1], data[2], data[3])
			if p.SetRoot(v); p.Err() != nil {
				t.Fatal(p.Err())
			}
			p.values = append(p.values, v)
			known, signs := legalize.KnownBits(v), legalize.SignBits(v)
			for range 4 {
				m := interp.Machine{Registers: map[rt.Reg]interp.Value{}, Fill: random.Uint64}
				m.Memory = interp.NewRegion(0, []byte{byte(random.Uint32()), byte(random.Uint32()), 0, byte(random.Uint32())})
				for i, typ := range types {
					edges := boundary.Values(typ)
					m.Registers[rt.Virtual(uint32(i))] = []interp.Value{edges[random.IntN(len(edges))], interp.Bits(typ, random.Uint64())}[random.IntN(2)]
				}
				outcome, err := m.Run(p.DAG)
				if errors.Is(err, interp.ErrUndefined) || outcome.Undefined != nil {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				got := outcome.Root
				equal := bits.LeadingZeros64(uint64(got.Int()^got.Int()>>63)) - (64 - v.Type.Bits())
				if got.Bits&known.Zero != 0 || known.One&^got.Bits != 0 || equal < signs {
					t.Fatalf("%v, with zeros %#x, ones %#x and %d sign bits, on %v from\n%s", got, known.Zero, known.One, signs, m.Registers, p.DAG)
				}
			}
		}
	})
}
