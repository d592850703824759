package legalize

import rt "github.com/tdgo/tdgo/runtime"

// promote adds the ways to do an operation on integers in a wider type.
func (c *cookbook) promote() {
	narrow := c.registerTypes()[0]
	if c.shape() == shapeCount && c.From != rt.NoType {
		return
	}
	for _, wide := range c.types.wider(narrow) {
		for _, extend := range operandExtensions(c.Form) {
			c.promoteWith(extend, wide)
		}
		c.promoteSpecially(wide)
	}
}

// operandExtensions returns the extensions of its operands after which f gives
// the same low bits in a wider type.
func operandExtensions(f Form) []rt.Opcode {
	switch f.Op {
	case rt.Add, rt.Sub, rt.Mul, rt.And, rt.Or, rt.Xor, rt.Shl, rt.Select, rt.SignExtendInReg:
		return []rt.Opcode{rt.AnyExtend}
	case rt.Sra, rt.SDiv, rt.SRem, rt.SMin, rt.SMax, rt.Abs:
		return []rt.Opcode{rt.SignExtend}
	case rt.Srl, rt.UDiv, rt.URem, rt.Ctpop:
		return []rt.Opcode{rt.ZeroExtend}
	case rt.SetCC:
		if rt.SetLT <= f.Cond && f.Cond <= rt.SetGE {
			return []rt.Opcode{rt.SignExtend}
		}
		fallthrough
	case rt.UMin, rt.UMax: // Sign extension keeps the unsigned order too.
		return []rt.Opcode{rt.ZeroExtend, rt.SignExtend}
	}
	return nil
}

func (c *cookbook) promoteWith(extend rt.Opcode, wide rt.MVT) {
	var core *formula
	switch x := c.x; c.shape() {
	case shapeUnary, shapeCount:
		core = x.to(extend, wide).with(c.Op)
	case shapeShift:
		core = x.to(extend, wide).with(c.Op, c.y)
	case shapeInReg:
		core = x.to(extend, wide).signExtendedFrom(c.From)
	case shapeCompare:
		core = x.to(extend, wide).is(c.Cond, c.y.to(extend, wide))
	case shapeSelect:
		core = x.then(c.y.to(extend, wide), c.z.to(extend, wide))
	default:
		core = x.to(extend, wide).with(c.Op, c.y.to(extend, wide))
	}
	c.givePromoted(core, core)
}

// givePromoted adds an expansion that truncates result, in which core does the work.
func (c *cookbook) givePromoted(core, result *formula) {
	c.give("promote", result.to(rt.Truncate, c.Type)).promotes = core
}

// promoteSpecially adds the promotions that must correct their result.
func (c *cookbook) promoteSpecially(wide rt.MVT) {
	if c.x == nil {
		return
	}
	x, width := c.x, c.Type.Bits()
	spare := wide.Bits() - width
	atTop := func(v *formula) *formula { return v.to(rt.AnyExtend, wide).shifted(rt.Shl, spare) }
	switch c.Op {
	case rt.SignExtend, rt.ZeroExtend, rt.AnyExtend:
		core := x.to(c.Op, wide)
		c.givePromoted(core, core)
	case rt.Ctlz:
		core := x.to(rt.ZeroExtend, wide).with(rt.Ctlz)
		c.givePromoted(core, core.withInt(rt.Add, int64(-spare)))
		core = atTop(x).withInt(rt.Or, 1<<(spare-1)).with(rt.Ctlz)
		c.givePromoted(core, core)
	case rt.Cttz:
		core := x.to(rt.AnyExtend, wide).withInt(rt.Or, 1<<width).with(rt.Cttz)
		c.givePromoted(core, core)
	case rt.BSwap, rt.BitReverse:
		if width > 1 {
			core := x.to(rt.AnyExtend, wide).with(c.Op)
			c.givePromoted(core, core.shifted(rt.Srl, spare))
		}
	case rt.MulHS, rt.MulHU:
		extend := extensionFor(c.Op == rt.MulHS)
		core := x.to(extend, wide).with(rt.Mul, c.y.to(extend, wide))
		c.givePromoted(core, core.shifted(rt.Srl, width))
		if spare == width {
			core = atTop(x).with(c.Op, atTop(c.y))
			c.givePromoted(core, core.shifted(rt.Srl, width))
		}
	case rt.SAddO, rt.UAddO, rt.SSubO, rt.USubO, rt.SMulO, rt.UMulO:
		plain, signed := uncheckedOpcode(c.Op)
		extend := extensionFor(signed)
		exact := x.to(extend, wide).with(plain, c.y.to(extend, wide))
		result := exact.to(rt.Truncate, c.Type)
		c.give("compare with the exact result", result, result.to(extend, wide).is(rt.SetNE, exact))
		if !signed {
			c.give("test the upper bits", result, exact.shifted(rt.Srl, width).is(rt.SetNE, exact.integer(0)))
		}
	}
}

// promoteConversion adds the ways to convert to or from a float by way of a wider integer.
func (c *cookbook) promoteConversion() {
	x := c.x
	for _, wide := range c.types.wider(c.From) {
		switch c.Op {
		case rt.UIntToFP:
			// An unsigned conversion is often a sequence, even where a pattern has it.
			for _, op := range [...]rt.Opcode{rt.SIntToFP, rt.UIntToFP} {
				core := x.to(rt.ZeroExtend, wide).to(op, c.Type)
				c.givePromoted(core, core)
			}
		case rt.SIntToFP:
			core := x.to(rt.SignExtend, wide).to(c.Op, c.Type)
			c.givePromoted(core, core)
		}
	}
	for _, wide := range c.types.wider(c.Type) {
		switch c.Op {
		case rt.FPToUInt, rt.FPToSInt:
			core := x.to(rt.FPToSInt, wide)
			c.givePromoted(core, core)
			if c.Op == rt.FPToUInt {
				core = x.to(c.Op, wide)
				c.givePromoted(core, core)
			}
		case rt.FPToSIntSat:
			least := leastInteger(c.Type)
			c.give("clamp a wider integer", x.to(c.Op, wide).withInt(rt.SMin, ^least).withInt(rt.SMax, least).to(rt.Truncate, c.Type))
		case rt.FPToUIntSat:
			c.give("clamp a wider integer", x.to(c.Op, wide).withInt(rt.UMin, 1<<c.Type.Bits()-1).to(rt.Truncate, c.Type))
		}
	}
}

func extensionFor(signed bool) rt.Opcode {
	if signed {
		return rt.SignExtend
	}
	return rt.ZeroExtend
}

// uncheckedOpcode returns the operation that a checked one does.
func uncheckedOpcode(op rt.Opcode) (plain rt.Opcode, signed bool) {
	switch op {
	case rt.SAddO, rt.UAddO:
		return rt.Add, op == rt.SAddO
	case rt.SSubO, rt.USubO:
		return rt.Sub, op == rt.SSubO
	}
	return rt.Mul, op == rt.SMulO
}
