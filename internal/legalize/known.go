package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// Known tells which bits of an integer are always 0, and which are always 1.
// Neither mask has a bit beyond the integer's width.
type Known struct{ Zero, One uint64 }

// KnownBits returns what the nodes nearest to v prove about its bits. It knows
// nothing of vectors, floats, instructions or a target's own nodes.
func KnownBits(v runtime.SDValue) Known { return inquiry{}.of(term(v.Resolve())).Known }

// SignBits returns how many of the highest bits of v are known to be equal: at least 1.
func SignBits(v runtime.SDValue) int { return inquiry{}.of(term(v.Resolve())).signs }

// MatchesAndMask reports whether x & actual always equals x & wanted, so that a pattern for the one suits the other.
func MatchesAndMask(x runtime.SDValue, actual, wanted int64) bool {
	return actual == wanted || differWithin(x, actual^wanted, KnownBits(x).Zero)
}

// MatchesOrMask reports whether x | actual always equals x | wanted.
func MatchesOrMask(x runtime.SDValue, actual, wanted int64) bool {
	return actual == wanted || differWithin(x, actual^wanted, KnownBits(x).One)
}

func differWithin(x runtime.SDValue, difference int64, known uint64) bool {
	return term(x).isInteger() && uint64(difference)&term(x).ones()&^known == 0
}

// facts is what is known of an integer.
type facts struct {
	Known
	signs, width int
}

func exactly(k uint64, width int) facts {
	return facts{Known{^k, k}, 1, width}.settled()
}

// atMost returns the facts of an unsigned integer that does not exceed limit.
func atMost(limit uint64, width int) facts {
	return facts{Known{Zero: ^lowOnes(bits.Len64(limit))}, 1, width}
}

// settled clears the bits beyond the width, and lets the masks and the sign bits inform each other.
func (f facts) settled() facts {
	spare := 64 - f.width
	f.Zero, f.One = f.Zero&f.ones(), f.One&f.ones()
	f.signs = max(1, min(f.signs, f.width))
	signs := f.ones() &^ lowOnes(f.width-f.signs)
	if f.Zero&signs != 0 {
		f.Zero |= signs
	} else if f.One&signs != 0 {
		f.One |= signs
	}
	f.signs = max(f.signs, bits.LeadingZeros64(^(f.Zero << spare)), bits.LeadingZeros64(^(f.One << spare)))
	return f
}

func (f facts) ones() uint64 { return lowOnes(f.width) }

func (f facts) isExact() bool { return f.width != 0 && f.Zero|f.One == f.ones() }

func (f facts) isNatural() bool { return f.Zero>>(f.width-1) != 0 }

// most returns the greatest unsigned value, which is also the mask of the bits that may be 1.
func (f facts) most() uint64 { return f.ones() &^ f.Zero }

// length returns how many low bits hold the unsigned value.
func (f facts) length() int { return bits.Len64(f.most()) }

// fitsSigned reports whether the value is the sign extension of its low bits.
func (f facts) fitsSigned(width int) bool { return f.signs > f.width-width }

func (f facts) signedRange() (least, most int64) {
	sign, limit := uint64(1)<<(f.width-1), int64(lowOnes(f.width-f.signs))
	least = signedOf(f.One|sign&^f.Zero, f.width)
	most = signedOf(f.most()&^(sign&^f.One), f.width)
	return max(least, ^limit), min(most, limit)
}

// moved returns the facts of what move, which only moves and copies bits, makes of the value.
func (f facts) moved(width int, move func(uint64) uint64) facts {
	return facts{Known{^move(f.most()), move(f.One)}, 1, width}
}

// signExtended returns the facts of the low bits, as many as from, sign-extended to a width.
func (f facts) signExtended(from, width int) facts {
	g := f.moved(width, func(k uint64) uint64 { return uint64(signedOf(k, from)) })
	g.signs = width - from + max(1, f.signs-(f.width-from))
	return g
}

func (f facts) either(g facts) facts {
	return facts{Known{f.Zero & g.Zero, f.One & g.One}, min(f.signs, g.signs), f.width}
}

// plus returns the facts of f + g + carry.
func (f facts) plus(g facts, carry uint64) facts {
	least, most := f.One+g.One+carry, f.most()+g.most()+carry
	// A carry is known where the least and the greatest sum agree on it.
	carries := ^(least ^ f.One ^ g.One ^ most ^ f.most() ^ g.most())
	known := (f.Zero | f.One) & (g.Zero | g.One) & carries
	return facts{Known{known &^ least, known & least}, min(f.signs, g.signs) - 1, f.width}
}

func (f facts) inverted() facts { return facts{Known{f.One, f.Zero}, f.signs, f.width} }

func (f facts) times(g facts) facts {
	product := facts{width: f.width}
	if high, low := bits.Mul64(f.most(), g.most()); high == 0 {
		product = atMost(low, f.width)
	}
	product.Zero |= lowOnes(bits.TrailingZeros64(f.most()) + bits.TrailingZeros64(g.most()))
	product.signs = f.signs + g.signs - f.width - 1
	return product
}

// An inquiry finds the facts of a value from those of its operands.
type inquiry struct {
	depth int
	table []facts // by NodeID, of first results; if nil, operands are searched instead
}

const inquiryDepth = 6

func (q inquiry) of(t term) facts {
	switch k, isConstant := t.constant(); {
	case !t.isInteger():
		return facts{signs: 1}
	case t.ResNo == 0 && q.table != nil:
		return q.table[t.Node.ID]
	case isConstant:
		return exactly(k, t.width())
	case q.depth == inquiryDepth:
		return facts{signs: 1, width: t.width()}
	}
	q.depth++
	return q.derive(t)
}

// derive returns the facts of the integer t.
func (q inquiry) derive(t term) facts {
	op, width := t.Node.Opcode, t.width()
	f := facts{width: width}
	switch {
	case op == runtime.Constant:
		return exactly(t.Node.Uint(), width)
	case op == runtime.Load || op == runtime.AtomicLoad || op == runtime.CopyFromReg:
		if from := t.Node.Mem.Type.Bits(); from != 0 {
			f = extendedFrom(t.Node.Mem.Ext, from, width)
		}
	case op == runtime.FPToSIntSat:
		f = extendedFrom(runtime.SignExt, t.named().Bits(), width)
	case op == runtime.FPToUIntSat:
		f = extendedFrom(runtime.ZeroExt, t.named().Bits(), width)
	case op == runtime.SetCC || runtime.SAddO <= op && op <= runtime.UMulO && t.ResNo == 1:
		f = atMost(1, width)
	case op == runtime.Select:
		f = q.of(t.y()).either(q.of(t.z()))
	case runtime.Add <= op && op <= runtime.UMulO && t.x().isInteger():
		x, y := q.of(t.x()), q.of(t.y())
		if x.isExact() && (y.isExact() || !t.y().exists()) {
			if k, ok := foldInteger(op, x.width, x.One, y.One); ok {
				return exactly(k, width)
			}
		}
		f = operationFacts(t, x, y)
	}
	return f.settled()
}

func extendedFrom(ext runtime.Extension, from, width int) facts {
	switch ext {
	case runtime.SignExt:
		return facts{signs: width - from + 1, width: width}
	case runtime.ZeroExt:
		return atMost(lowOnes(from), width)
	}
	return facts{width: width}
}

// operationFacts returns the facts of an operation on the integers x and y.
func operationFacts(t term, x, y facts) facts {
	width, signs := t.width(), min(x.signs, y.signs)
	switch op := t.op(); op {
	case runtime.And:
		return facts{Known{x.Zero | y.Zero, x.One & y.One}, signs, width}
	case runtime.Or:
		return facts{Known{x.Zero & y.Zero, x.One | y.One}, signs, width}
	case runtime.Xor:
		return facts{Known{x.Zero&y.Zero | x.One&y.One, x.Zero&y.One | x.One&y.Zero}, signs, width}
	case runtime.Add, runtime.SAddO, runtime.UAddO:
		return x.plus(y, 0)
	case runtime.Sub, runtime.SSubO, runtime.USubO:
		f := x.plus(y.inverted(), 1)
		if x.isNatural() && y.isNatural() {
			f.signs = signs
		}
		return f
	case runtime.Mul, runtime.SMulO, runtime.UMulO:
		return x.times(y)
	case runtime.MulHU:
		return atMost(lowOnes(max(0, x.length()+y.length()-width)), width)
	case runtime.UDiv:
		return atMost(x.most()/max(y.One, 1), width)
	case runtime.URem:
		return atMost(min(x.most(), y.most()-1), width)
	case runtime.SDiv:
		return facts{signs: x.signs - 1 + int(bitOf(y.isNatural())), width: width}
	case runtime.SRem:
		return facts{signs: max(x.signs, y.signs), width: width}
	case runtime.SMin, runtime.SMax, runtime.UMin, runtime.UMax:
		f := x.either(y)
		if op == runtime.UMin {
			f.Zero |= atMost(min(x.most(), y.most()), width).Zero
		} else if op == runtime.SMax && (x.isNatural() || y.isNatural()) {
			f.Zero |= t.signBit()
		}
		return f
	case runtime.Abs:
		return facts{signs: x.signs - 1, width: width}
	case runtime.Shl, runtime.Srl, runtime.Sra:
		return shiftFacts(op, x, y)
	case runtime.Ctlz, runtime.Cttz, runtime.Ctpop:
		return atMost(uint64(x.width), width)
	case runtime.BSwap, runtime.BitReverse, runtime.ZeroExtend:
		return x.moved(width, func(k uint64) uint64 { k, _ = foldInteger(op, x.width, k, 0); return k })
	case runtime.SignExtend:
		return x.signExtended(x.width, width)
	case runtime.SignExtendInReg:
		return x.signExtended(t.named().Bits(), width)
	case runtime.AnyExtend:
		return facts{x.Known, 1, width}
	case runtime.Truncate:
		return facts{x.Known, x.signs - (x.width - width), width}
	}
	return facts{width: width}
}

func shiftFacts(op runtime.Opcode, x, count facts) facts {
	// A count of the width or more may give any bits.
	if count.width == 0 || count.most() >= uint64(x.width) {
		return facts{width: x.width}
	}
	least, most := int(count.One), int(count.most())
	f := facts{width: x.width}
	if count.isExact() {
		f = x.moved(x.width, func(k uint64) uint64 { k, _ = foldInteger(op, x.width, k, count.One); return k })
	}
	switch op {
	case runtime.Shl:
		f.Zero |= lowOnes(bits.TrailingZeros64(x.most())+least) | ^lowOnes(x.length()+most)
		f.signs = x.signs - most
	case runtime.Srl:
		f.Zero |= atMost(x.most()>>least, x.width).Zero
	default:
		f.Zero |= x.Zero &^ lowOnes(x.width-x.signs)
		f.signs = x.signs + least
	}
	return f
}
