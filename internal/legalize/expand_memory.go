package legalize

import rt "github.com/tdgo/tdgo/runtime"

// access adds the ways to do a memory access. Each makes exactly one, of the same bytes.
func (c *cookbook) access() {
	switch shape := c.shape(); {
	case isFloatType(c.Type):
		c.floatAccess()
	case shape == shapeLoad:
		c.load()
	case shape == shapeStore && c.From == rt.I1:
		bit := c.x.to(rt.Truncate, rt.I1)
		c.give("store a byte", c.accessing(rt.I8, rt.I8, rt.NoExt, bit.to(rt.ZeroExtend, rt.I8), c.y))
	case c.From == rt.I1:
	default:
		c.update()
	}
}

// accessing returns the source's operation on other types.
func (c *cookbook) accessing(t, inMemory rt.MVT, ext rt.Extension, args ...*formula) *formula {
	if t == inMemory {
		ext = rt.NoExt
	}
	return &formula{Form: Form{Op: c.Op, Type: t, From: inMemory, Ext: ext}, args: args}
}

// otherHolders returns the legal integers, apart from the source's, that can hold its type in memory.
func (c *cookbook) otherHolders() (holders []rt.MVT) {
	for _, t := range append(c.types.wider(c.From), c.From) {
		if t != c.Type && c.types.isLegal(t) {
			holders = append(holders, t)
		}
	}
	return holders
}

func (c *cookbook) load() {
	t, address := c.Type, c.x
	ext, extend := max(c.Ext, rt.AnyExt), rt.AnyExtend
	if c.Ext > rt.AnyExt {
		extend = extensionFor(c.Ext == rt.SignExt)
	}
	if c.From == rt.I1 {
		c.give("load a byte", c.accessing(rt.I8, rt.I8, rt.NoExt, address).to(rt.Truncate, rt.I1).to(extend, t))
		return
	}
	switch loose := c.accessing(t, c.From, rt.AnyExt, address); c.Ext {
	case rt.AnyExt:
		c.give("extend with zeros", c.accessing(t, c.From, rt.ZeroExt, address))
		c.give("extend with the sign", c.accessing(t, c.From, rt.SignExt, address))
	case rt.SignExt:
		c.give("extend afterwards", loose.signExtendedFrom(c.From))
	case rt.ZeroExt:
		c.give("extend afterwards", loose.zeroExtendedFrom(c.From))
	}
	for _, other := range c.otherHolders() {
		core := c.accessing(other, c.From, ext, address)
		if e := c.give("load another type", core.resized(extend, t)); other > t {
			e.promotes = core
		}
	}
}

// update adds the ways to do a store or an atomic change of an integer.
func (c *cookbook) update() {
	if c.Op == rt.AtomicLoadSub {
		sum := c.accessing(c.Type, c.From, rt.NoExt, c.x, c.y.neg())
		sum.Op = rt.AtomicLoadAdd
		c.give("add the negation", sum)
	}
	for _, other := range c.otherHolders() {
		held := func(v *formula) *formula { return v.resized(rt.AnyExtend, other) }
		var core, result *formula
		switch c.shape() {
		case shapeStore:
			core = c.accessing(other, c.From, rt.NoExt, held(c.x), c.y)
		case shapeModify:
			core = c.accessing(other, c.From, rt.NoExt, c.x, held(c.y))
		default:
			core = c.accessing(other, c.From, rt.NoExt, c.x, held(c.y), held(c.z))
		}
		if result = core; c.shape() != shapeStore {
			result = core.resized(rt.AnyExtend, c.Type)
		}
		c.give("use another type", result).promotes = core
	}
}

func (c *cookbook) floatAccess() {
	t, inMemory, bits := c.Type, c.From, bitsType(c.Type)
	switch isLoad := c.shape() == shapeLoad; {
	case isLoad && t != inMemory:
		c.give("extend afterwards", c.accessing(inMemory, inMemory, rt.NoExt, c.x).to(rt.FPExtend, t))
	case isLoad:
		c.give("load the bits", c.accessing(bits, bits, rt.NoExt, c.x).to(rt.Bitcast, t))
	case t != inMemory:
		c.give("round first", c.accessing(inMemory, inMemory, rt.NoExt, c.x.to(rt.FPRound, inMemory), c.y))
	default:
		c.give("store the bits", c.accessing(bits, bits, rt.NoExt, c.x.bits(), c.y))
	}
}
