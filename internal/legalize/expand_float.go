package legalize

import (
	"math"

	rt "github.com/tdgo/tdgo/runtime"
)

// float adds the ways to do an operation that takes or gives a float.
func (c *cookbook) float() {
	switch c.Op {
	case rt.ConstantFP:
		address := &formula{Form: Form{Op: rt.ConstantPool, Type: c.types.pointer}}
		c.give("load from the pool", &formula{Form: Form{Op: rt.Load, Type: c.Type, From: c.Type}, args: []*formula{address}, pooled: true})
		pattern := &formula{Form: Form{Op: rt.Constant, Type: bitsType(c.Type)}, imm: math.MinInt64, copied: true}
		c.give("move from an integer", pattern.to(rt.Bitcast, c.Type))
	case rt.Select:
		c.give("select the bits", c.x.then(c.y.bits(), c.z.bits()).to(rt.Bitcast, c.Type))
	case rt.SetCC:
		c.floatComparison()
	case rt.FNeg, rt.FAbs, rt.FCopySign:
		c.sign()
	case rt.FMinimum, rt.FMaximum:
		c.extremum()
	case rt.FCeil, rt.FFloor, rt.FTrunc, rt.FRoundEven:
		c.rounding()
	case rt.UIntToFP:
		c.fromUnsigned()
	case rt.FPToUInt:
		x, sign := c.x, leastInteger(c.Type)
		half := x.float(-float64(sign))
		large := x.with(rt.FSub, half).to(rt.FPToSInt, c.Type).withInt(rt.Xor, sign)
		c.give("bring into the signed range", x.is(rt.SetOLT, half).then(x.to(rt.FPToSInt, c.Type), large))
	case rt.FPToSIntSat, rt.FPToUIntSat:
		c.saturation()
	}
}

func (c *cookbook) floatComparison() {
	x, y, cc := c.x, c.y, c.Cond
	if cc <= rt.SetGE {
		// NaN does not matter, so either answer to it will do.
		c.give("compare as ordered", x.is(orderedCondition(cc), y))
		c.give("compare as unordered", x.is(orderedCondition(cc.Inverse(rt.Float)).Inverse(rt.Float), y))
		return
	}
	if cc.Swapped() != cc {
		c.give("swap the operands", y.is(cc.Swapped(), x))
	}
	c.give("invert the opposite", x.is(cc.Inverse(rt.Float), y).not())
	join := func(a rt.CondCode, op rt.Opcode, b rt.CondCode) {
		c.give("join two comparisons", x.is(a, y).with(op, x.is(b, y)))
	}
	switch cc {
	case rt.SetO:
		c.give("compare each with itself", x.is(rt.SetOEQ, x).with(rt.And, y.is(rt.SetOEQ, y)))
	case rt.SetONE:
		join(rt.SetOLT, rt.Or, rt.SetOGT)
	case rt.SetOEQ:
		join(rt.SetUEQ, rt.And, rt.SetO)
		join(rt.SetOLE, rt.And, rt.SetOGE)
	case rt.SetUNE:
		join(rt.SetONE, rt.Or, rt.SetUO)
	case rt.SetOLE:
		join(rt.SetOLT, rt.Or, rt.SetOEQ)
	case rt.SetOLT:
		join(rt.SetOLE, rt.And, rt.SetUNE)
	}
}

// orderedCondition returns the form of one of SetEQ to SetGE that is false for NaN.
func orderedCondition(cc rt.CondCode) rt.CondCode { return cc + (rt.SetOEQ - rt.SetEQ) }

func (c *cookbook) sign() {
	x, t := c.x, c.Type
	sign := leastInteger(bitsType(t))
	magnitude := x.bits().withInt(rt.And, ^sign)
	switch {
	case c.Op == rt.FNeg:
		c.give("flip the bit", x.bits().withInt(rt.Xor, sign).to(rt.Bitcast, t))
	case c.Op == rt.FAbs:
		c.give("copy the sign of 0", x.with(rt.FCopySign, x.float(0)))
		c.give("clear the bit", magnitude.to(rt.Bitcast, t))
	case c.From == rt.NoType:
		c.give("merge the bits", magnitude.with(rt.Or, c.y.bits().withInt(rt.And, sign)).to(rt.Bitcast, t))
	default:
		convert, moved := rt.FPExtend, c.y.bits().to(rt.AnyExtend, rt.I64).shifted(rt.Shl, 32)
		if t == rt.F32 {
			convert, moved = rt.FPRound, c.y.bits().shifted(rt.Srl, 32).to(rt.Truncate, rt.I32)
		}
		c.give("move the sign", x.with(rt.FCopySign, moved.to(rt.Bitcast, t)))
		// Converting a NaN may lose its sign, but converting 1 does not.
		c.give("convert a signed 1", x.with(rt.FCopySign, c.y.float(1).with(rt.FCopySign, c.y).to(convert, t)))
	}
}

// extremum treats equal operands apart, since they may be zeros of both signs.
func (c *cookbook) extremum() {
	x, y := c.x, c.y
	sum := x.with(rt.FAdd, y)
	wins, merge, signed := x.is(rt.SetOGT, y), rt.And, sum
	if c.Op == rt.FMinimum {
		wins, merge, signed = x.is(rt.SetOLT, y), rt.Or, x.with(rt.FNeg).with(rt.FSub, y).with(rt.FNeg)
	}
	unless := func(tie *formula) *formula {
		return x.is(rt.SetO, y).then(x.is(rt.SetOEQ, y).then(tie, wins.then(x, y)), sum)
	}
	c.give("merge the bits of equals", unless(x.bits().with(merge, y.bits()).to(rt.Bitcast, c.Type)))
	c.give("add equals for their sign", unless(x.with(rt.FCopySign, signed)))
}

func (c *cookbook) rounding() {
	x, t := c.x, c.Type
	// From this magnitude on, every float is a whole number.
	whole := x.float(1 << 52)
	if t == rt.F32 {
		whole = x.float(1 << 23)
	}
	magnitude, zero := x.with(rt.FAbs), x.float(0)
	isSmall := magnitude.is(rt.SetOLT, whole)
	oneIf := func(condition *formula) *formula { return condition.to(rt.UIntToFP, t) }

	switch c.Op {
	case rt.FRoundEven:
		bias := isSmall.then(whole, zero)
		c.give("add and take away", magnitude.with(rt.FAdd, bias).with(rt.FSub, bias).with(rt.FCopySign, x))
	case rt.FTrunc:
		// The sum makes a NaN quiet.
		converted := x.to(rt.FPToSInt, bitsType(t)).to(rt.SIntToFP, t)
		c.give("convert and back", isSmall.then(converted.with(rt.FCopySign, x), x.with(rt.FAdd, zero)))
		c.give("round the magnitude down", magnitude.with(rt.FFloor).with(rt.FCopySign, x))
	default:
		for _, op := range [...]rt.Opcode{rt.FRoundEven, rt.FTrunc} {
			near := x.with(op)
			if c.Op == rt.FFloor {
				c.give("step down", near.with(rt.FSub, oneIf(near.is(rt.SetOGT, x))))
			} else {
				// Adding 0 would lose the sign of -0, but taking it away does not.
				step := near.is(rt.SetOLT, x).to(rt.SIntToFP, t)
				up := near.with(rt.FSub, step)
				if op == rt.FRoundEven {
					up = up.with(rt.FCopySign, x)
				}
				c.give("step up", up)
			}
		}
	}
}

func (c *cookbook) fromUnsigned() {
	x, t := c.x, c.Type
	sign := leastInteger(c.From)
	switch {
	case c.From < rt.I32:
	case c.From == rt.I32 && t == rt.F64:
		biased := x.withInt(rt.Xor, sign).to(rt.SIntToFP, t)
		c.give("remove a bias", biased.with(rt.FAdd, biased.float(-float64(sign))))
	default:
		// The bit that halving drops is kept in the lowest, where it still decides a tie.
		large := x.shifted(rt.Srl, c.From.Bits()-1)
		halved := x.with(rt.Srl, large).with(rt.Or, x.with(rt.And, large)).to(rt.SIntToFP, t)
		c.give("halve if large", halved.with(rt.FMul, large.withInt(rt.Add, 1).to(rt.SIntToFP, t)))
	}
}

func (c *cookbook) saturation() {
	x, t := c.x, c.Type
	number := func(value int64) *formula { return integerFormula(t, value) }
	if c.Op == rt.FPToUIntSat {
		limited := x.is(rt.SetOGE, x.float(math.Ldexp(1, t.Bits()))).then(number(-1), x.to(rt.FPToUInt, t))
		c.give("select the limits", x.is(rt.SetOGE, x.float(0)).then(limited, number(0)))
		return
	}
	least := leastInteger(t)
	limited := x.is(rt.SetOGE, x.float(float64(least))).then(x.to(rt.FPToSInt, t), number(least))
	limited = x.is(rt.SetOGE, x.float(-float64(least))).then(number(^least), limited)
	c.give("select the limits", x.is(rt.SetO, x).then(limited, number(0)))
	c.give("select the limits", x.is(rt.SetOEQ, x).then(limited, number(0)))
}
