package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// divideNaturals drops the signs from a division by a constant, where there are none.
func (c *Combiner) divideNaturals(n term) term {
	x, y := n.x(), n.y()
	switch {
	case !isLiteral(y) || y.is(0) || !c.about(x).isNatural() || !c.about(y).isNatural():
	case n.op() == runtime.SDiv:
		return c.binary(runtime.UDiv, x, y)
	case n.op() == runtime.SRem:
		return c.binary(runtime.URem, x, y)
	}
	return term{}
}

// divisibility replaces a remainder that is only compared with 0 by something cheaper that is 0 just as often.
func (c *Combiner) divisibility(n term) term {
	user := c.onlyUser()
	x, k, ok := n.with(n.op())
	if !ok || k == 0 || user.op() != runtime.SetCC || !isEquality(user.condition()) || !user.y().is(0) {
		return term{}
	}
	twos := bits.TrailingZeros64(k)
	odd := k >> twos
	switch {
	case n.op() == runtime.SRem && odd == 1:
		return c.binaryBy(runtime.And, x, k-1)
	case n.op() != runtime.URem || odd == 1:
		return term{}
	}
	// The inverse takes each multiple to its quotient, and so all else beyond the greatest one.
	inverse := odd
	for inverse*odd != 1 {
		inverse *= 2 - inverse*odd
	}
	quotient := c.binaryBy(runtime.Mul, x, inverse)
	if twos > 0 && quotient.exists() {
		quotient = c.rotateLeft(quotient, n.width()-twos)
	}
	isBeyond := c.compare(c.target.SetCCType(n.Type), quotient, c.constant(n.Type, n.ones()/k), runtime.SetUGT)
	return c.resize(runtime.ZeroExtend, n.Type, isBeyond)
}

// divide does without a division by a constant or a power of two.
func (c *Combiner) divide(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	k, isConstant := y.constant()
	_, isPower := exponentOf(k)
	isShiftedOne := y.op() == runtime.Shl && y.x().is(1)
	var quotient term
	switch {
	case op == runtime.URem && (isPower || isShiftedOne):
		return c.binary(runtime.And, x, c.binaryBy(runtime.Add, y, y.ones()))
	case op == runtime.UDiv && isShiftedOne:
		return c.binary(runtime.Srl, x, y.y())
	case !isConstant || k == 0:
		return term{}
	case op == runtime.UDiv || op == runtime.URem:
		quotient = c.unsignedQuotient(x, k)
	default:
		quotient = c.signedQuotient(x, y.Node.Imm)
	}
	if op == runtime.SRem || op == runtime.URem {
		return c.binary(runtime.Sub, x, c.binary(runtime.Mul, quotient, y))
	}
	return quotient
}

// reciprocal returns the least shift, and a multiplier of at most width bits, that make
// x * multiplier >> (width + shift) the quotient by divisor of each x of length bits.
// The divisor is no power of two.
func reciprocal(divisor uint64, width, length int) (multiplier uint64, shift int, ok bool) {
	for shift := range bits.Len64(divisor) {
		high, low := bits.Mul64(1<<shift, 1<<(width-1))
		floor, remainder := bits.Div64(high<<1|low>>63, low<<1, divisor)
		// Rounding up adds an error that must stay below 1/divisor for every x.
		if bits.Len64(divisor-remainder-1) <= width+shift-length {
			return floor + 1, shift, true
		}
	}
	return 0, 0, false
}

func (c *Combiner) unsignedQuotient(x term, divisor uint64) term {
	if !x.exists() {
		return term{}
	}
	if count, ok := exponentOf(divisor); ok {
		return c.shift(runtime.Srl, x, count)
	}
	f := c.about(x)
	if divisor > f.most()/2 {
		fits := c.compare(c.target.SetCCType(x.Type), x, c.constant(x.Type, divisor), runtime.SetUGE)
		return c.resize(runtime.ZeroExtend, x.Type, fits)
	}
	if multiplier, shift, ok := reciprocal(divisor, f.width, f.length()); ok {
		return c.highProduct(x, multiplier, shift, false)
	}
	if twos := bits.TrailingZeros64(divisor); twos > 0 {
		return c.unsignedQuotient(c.shift(runtime.Srl, x, twos), divisor>>twos)
	}
	// The multiplier needs one bit more than x has. That bit adds x, by halves so that nothing is lost.
	length := bits.Len64(divisor)
	fraction, _ := bits.Div64(1<<length-divisor, 0, divisor)
	product := c.highProduct(x, fraction>>(64-f.width)+1, 0, false)
	half := c.shift(runtime.Srl, c.binary(runtime.Sub, x, product), 1)
	return c.shift(runtime.Srl, c.binary(runtime.Add, half, product), length-1)
}

func (c *Combiner) signedQuotient(x term, divisor int64) term {
	width, magnitude := x.width(), uint64(max(divisor, -divisor))
	sign := c.shift(runtime.Sra, x, width-1)
	var quotient term
	if count, ok := exponentOf(magnitude); !ok {
		multiplier, shift, _ := reciprocal(magnitude, width, width-1)
		quotient = c.binary(runtime.Sub, c.highProduct(x, multiplier, shift, true), sign)
	} else if quotient = x; count > 0 {
		bias := c.shift(runtime.Srl, sign, width-count)
		quotient = c.shift(runtime.Sra, c.binary(runtime.Add, x, bias), count)
	}
	if divisor < 0 {
		return c.negate(quotient)
	}
	return quotient
}

// highProduct returns x * multiplier >> (width + shift), where the multiplier has no sign.
func (c *Combiner) highProduct(x term, multiplier uint64, shift int, isSigned bool) term {
	high, extension, right := runtime.MulHU, runtime.ZeroExtend, runtime.Srl
	if isSigned {
		high, extension, right = runtime.MulHS, runtime.SignExtend, runtime.Sra
	}
	for wide := runtime.I32; wide <= runtime.I64; wide++ {
		if wide.Bits() >= 2*x.width() && c.isNative(runtime.Mul, wide) {
			product := c.binaryBy(runtime.Mul, c.resize(extension, wide, x), multiplier)
			return c.resize(extension, x.Type, c.shift(right, product, x.width()+shift))
		}
	}
	if !c.isCheap(Form{Op: high, Type: x.Type}) {
		return term{}
	}
	product := c.binaryBy(high, x, multiplier)
	if isSigned && multiplier&x.signBit() != 0 {
		product = c.binary(runtime.Add, product, x)
	}
	return c.shift(right, product, shift)
}
