package legalize

import rt "github.com/tdgo/tdgo/runtime"

// integer adds the ways to do an operation on integers with others of the same type.
func (c *cookbook) integer() {
	switch shape := c.shape(); {
	case shape == shapeConvert || shape == shapeInReg:
		c.extension()
	case shape == shapeCount && c.From != rt.NoType:
		c.give("count in the operand's type", c.x.with(c.Op).resized(rt.ZeroExtend, c.Type))
	case shape == shapeCompare:
		if c.types.isLegal(c.From) {
			c.integerComparison()
		}
	case shape == shapeSelect:
		if c.types.isLegal(c.Type) {
			c.integerSelect()
		}
	case c.Type == rt.I8 && c.Op == rt.BSwap,
		c.Type == rt.I1 && (c.Op == rt.BSwap || c.Op == rt.BitReverse || c.Op == rt.Rotl || c.Op == rt.Rotr):
		c.give("do nothing", c.x)
	case c.Type == rt.I1:
	case shape == shapeChecked:
		c.checked()
	default:
		c.arithmetic()
		c.permutation()
		c.bitCount()
	}
}

// extension makes no shift by a variable and no select, whose operands may need an extension.
func (c *cookbook) extension() {
	x, t := c.x, c.Type
	spare := t.Bits() - c.From.Bits()
	switch c.Op {
	case rt.SignExtendInReg:
		if c.From == rt.I1 {
			c.give("negate the low bit", x.withInt(rt.And, 1).neg())
		}
		c.give("shift up and down", x.shifted(rt.Shl, spare).shifted(rt.Sra, spare))
		if c.types.isLegal(c.From) {
			c.give("truncate and extend", x.to(rt.Truncate, c.From).to(rt.SignExtend, t))
		}
	case rt.SignExtend:
		if c.From == rt.I1 {
			c.give("negate the bit", x.to(rt.ZeroExtend, t).neg())
		}
		c.give("extend in the register", x.to(rt.AnyExtend, t).signExtendedFrom(c.From))
	case rt.ZeroExtend:
		c.give("mask", x.to(rt.AnyExtend, t).zeroExtendedFrom(c.From))
	case rt.AnyExtend:
		c.give("extend with zeros", x.to(rt.ZeroExtend, t))
		c.give("extend with the sign", x.to(rt.SignExtend, t))
	}
	for middle := rt.I8; middle < rt.I64 && c.Op != rt.SignExtendInReg; middle++ {
		if min(t, c.From) < middle && middle < max(t, c.From) && c.types.isLegal(middle) {
			c.give("go in two steps", x.to(c.Op, middle).to(c.Op, t))
		}
	}
}

func (c *cookbook) integerComparison() {
	x, y, cc := c.x, c.y, c.Cond
	switch cc {
	case rt.SetEQ:
		c.give("test the difference", x.with(rt.Xor, y).is(rt.SetULT, x.integer(1)))
	case rt.SetNE:
		c.give("test the difference", x.integer(0).is(rt.SetULT, x.with(rt.Xor, y)))
	default:
		c.give("swap the operands", y.is(cc.Swapped(), x))
		other, sign := cc+(rt.SetULT-rt.SetLT), leastInteger(c.From)
		if cc.IsUnsigned() {
			other = cc - (rt.SetULT - rt.SetLT)
		}
		c.give("flip the signs", x.withInt(rt.Xor, sign).is(other, y.withInt(rt.Xor, sign)))
	}
	c.give("invert the opposite", x.is(cc.Inverse(rt.Integer), y).not())
}

func (c *cookbook) integerSelect() {
	bit, y, z := c.x.resized(rt.ZeroExtend, c.Type), c.y, c.z
	ifTrue, ifFalse := bit.neg(), bit.withInt(rt.Add, -1)
	differBy := func(delta int64) func(operandValues) bool {
		return func(v operandValues) bool {
			return v[1].Node.IsConstant() && v[2].Node.IsConstant() && v[1].Node.Imm-v[2].Node.Imm == delta
		}
	}
	operandIs := func(i int, value int64) func(operandValues) bool {
		return func(v operandValues) bool { return v[i].Node.IsConstant() && v[i].Node.Imm == value }
	}
	c.give("add the condition", bit.with(rt.Add, z)).only = differBy(1)
	c.give("subtract the condition", z.with(rt.Sub, bit)).only = differBy(-1)
	c.give("keep if true", ifTrue.with(rt.And, y)).only = operandIs(2, 0)
	c.give("keep if false", ifFalse.with(rt.And, z)).only = operandIs(1, 0)
	c.give("fill if true", ifTrue.with(rt.Or, z)).only = operandIs(1, -1)
	c.give("fill if false", ifFalse.with(rt.Or, y)).only = operandIs(2, -1)
	c.give("mask the difference", y.with(rt.Xor, z).with(rt.And, ifTrue).with(rt.Xor, z))
}

func (c *cookbook) checked() {
	x, y, zero := c.x, c.y, c.x.integer(0)
	plain, _ := uncheckedOpcode(c.Op)
	result := x.with(plain, y)
	var wrapped *formula
	switch c.Op {
	case rt.UAddO:
		wrapped = result.is(rt.SetULT, x)
	case rt.USubO:
		wrapped = x.is(rt.SetULT, y)
	case rt.SAddO:
		wrapped = result.is(rt.SetLT, x).with(rt.Xor, y.is(rt.SetLT, zero))
	case rt.SSubO:
		wrapped = result.is(rt.SetLT, x).with(rt.Xor, y.is(rt.SetGT, zero))
	case rt.UMulO:
		wrapped = x.with(rt.MulHU, y).is(rt.SetNE, zero)
	default:
		wrapped = x.with(rt.MulHS, y).is(rt.SetNE, result.signs())
	}
	c.give("compare", result, wrapped)
}

// signs returns -1 if x is negative, else 0.
func (x *formula) signs() *formula { return x.shifted(rt.Sra, x.Type.Bits()-1) }

func (c *cookbook) arithmetic() {
	x, y := c.x, c.y
	switch c.Op {
	case rt.SRem:
		c.give("multiply the quotient", x.with(rt.Sub, x.with(rt.SDiv, y).with(rt.Mul, y)))
	case rt.URem:
		c.give("multiply the quotient", x.with(rt.Sub, x.with(rt.UDiv, y).with(rt.Mul, y)))
	case rt.MulHS, rt.MulHU:
		excess := x.signs().with(rt.And, y).with(rt.Add, y.signs().with(rt.And, x))
		if c.Op == rt.MulHS {
			c.give("correct the unsigned product", x.with(rt.MulHU, y).with(rt.Sub, excess))
		} else {
			c.give("correct the signed product", x.with(rt.MulHS, y).with(rt.Add, excess))
			c.give("multiply the halves", highProduct(x, y))
		}
	case rt.Abs:
		signs := x.signs()
		c.give("take the greater", x.with(rt.SMax, x.neg()))
		c.give("flip by the sign", x.with(rt.Xor, signs).with(rt.Sub, signs))
	case rt.SMin, rt.SMax, rt.UMin, rt.UMax:
		less := x.is(rt.SetLT, y)
		if c.Op == rt.UMin || c.Op == rt.UMax {
			less = x.is(rt.SetULT, y)
		}
		if c.Op == rt.SMax || c.Op == rt.UMax {
			x, y = y, x
		}
		if c.types.isLegal(c.Type) {
			c.give("compare and select", less.then(x, y))
		}
	}
}

func highProduct(x, y *formula) *formula {
	half := x.Type.Bits() / 2
	low := func(v *formula) *formula { return v.withInt(rt.And, 1<<half-1) }
	high := func(v *formula) *formula { return v.shifted(rt.Srl, half) }
	x0, x1, y0, y1 := low(x), high(x), low(y), high(y)
	first := x1.with(rt.Mul, y0).with(rt.Add, high(x0.with(rt.Mul, y0)))
	second := x0.with(rt.Mul, y1).with(rt.Add, low(first))
	return x1.with(rt.Mul, y1).with(rt.Add, high(first)).with(rt.Add, high(second))
}

func (c *cookbook) permutation() {
	x, width := c.x, c.Type.Bits()
	switch c.Op {
	case rt.Rotl, rt.Rotr:
		left, right, opposite := c.y, c.y.neg(), rt.Rotr
		back := right
		if c.Op == rt.Rotr {
			left, right, opposite = right, left, rt.Rotl
		}
		c.give("rotate the other way", x.with(opposite, back))
		within := int64(width - 1)
		c.give("shift both ways", x.with(rt.Shl, left.withInt(rt.And, within)).with(rt.Or, x.with(rt.Srl, right.withInt(rt.And, within))))
	case rt.BSwap:
		for group := 8; group < width/2; group *= 2 {
			x = x.swapped(group)
		}
		c.give("swap bytes, then larger groups", x.shifted(rt.Rotl, width/2))
	case rt.BitReverse:
		c.give("swap bytes, then smaller groups", x.with(rt.BSwap).swapped(4).swapped(2).swapped(1))
	}
}

// swapped exchanges each pair of neighbouring groups of bits. It adds the halves,
// since many targets shift and add in one instruction.
func (x *formula) swapped(group int) *formula {
	mask := x.evenGroups(group)
	return x.shifted(rt.Srl, group).with(rt.And, mask).with(rt.Add, x.with(rt.And, mask).shifted(rt.Shl, group))
}

// evenGroups returns a constant such as 0x5555, 0x3333 or 0x0f0f.
func (x *formula) evenGroups(group int) *formula {
	return x.integer(int64(^uint64(0) / (1<<group + 1)))
}

func (c *cookbook) bitCount() {
	x, width := c.x, c.Type.Bits()
	switch c.Op {
	case rt.Ctpop:
		x = x.with(rt.Sub, x.shifted(rt.Srl, 1).with(rt.And, x.evenGroups(1)))
		pairs := x.evenGroups(2)
		x = x.with(rt.And, pairs).with(rt.Add, x.shifted(rt.Srl, 2).with(rt.And, pairs))
		x = x.with(rt.Add, x.shifted(rt.Srl, 4)).with(rt.And, x.evenGroups(4))
		if width == 8 {
			c.give("count in groups", x)
			return
		}
		c.give("sum the bytes with a product", x.withInt(rt.Mul, 0x0101010101010101).shifted(rt.Srl, width-8))
		for group := 8; group < width; group *= 2 {
			x = x.with(rt.Add, x.shifted(rt.Shl, group))
		}
		c.give("sum the bytes with shifts", x.shifted(rt.Srl, width-8))
	case rt.Ctlz:
		for group := 1; group < width; group *= 2 {
			x = x.with(rt.Or, x.shifted(rt.Srl, group))
		}
		c.give("smear and count", x.not().with(rt.Ctpop))
	case rt.Cttz:
		below := x.not().with(rt.And, x.withInt(rt.Add, -1))
		c.give("count the bits below", below.with(rt.Ctpop))
		c.give("count the bits above", x.integer(int64(width)).with(rt.Sub, below.with(rt.Ctlz)))
	}
}
