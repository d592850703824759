package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// always reports whether the integers x and y are known to compare as cc says.
func (c *Combiner) always(x, y term, cc runtime.CondCode) bool {
	f, g := c.about(x), c.about(y)
	_, most := f.signedRange()
	least, _ := g.signedRange()
	switch cc {
	case runtime.SetEQ:
		return x == y
	case runtime.SetNE:
		return f.One&g.Zero|f.Zero&g.One != 0
	case runtime.SetLT:
		return most < least
	case runtime.SetLE:
		return most <= least || x == y
	case runtime.SetULT:
		return f.most() < g.One
	case runtime.SetULE:
		return f.most() <= g.One || x == y
	}
	return c.always(y, x, cc.Swapped())
}

func (c *Combiner) decide(n term) term {
	switch x, y, cc := n.x(), n.y(), n.condition(); {
	case !x.isInteger():
	case c.always(x, y, cc):
		return c.constant(n.Type, 1)
	case c.always(x, y, cc.Inverse(runtime.Integer)):
		return c.constant(n.Type, 0)
	}
	return term{}
}

// opposite returns the comparison that holds where n does not.
func (c *Combiner) opposite(n term) term {
	if n.x().isInteger() {
		return c.compare(n.Type, n.x(), n.y(), n.condition().Inverse(runtime.Integer))
	}
	// With a NaN, each of these has a result of its own, which may be either.
	// Of a target's own types, it is not known here whether they have one.
	if n.condition() <= runtime.SetGE || !isFloatType(n.x().Type) {
		return term{}
	}
	return c.compare(n.Type, n.x(), n.y(), n.condition().Inverse(runtime.Float))
}

// orderComparison puts a constant on the right, and makes the comparison with it strict or an equality.
func (c *Combiner) orderComparison(n term) term {
	x, y, cc := n.x(), n.y(), n.condition()
	if isLiteral(x) && !isLiteral(y) {
		return c.compare(n.Type, y, x, cc.Swapped())
	}
	k, ok := y.constant()
	if !ok {
		return term{}
	}
	least := y.signBit()
	if cc.IsUnsigned() {
		least = 0
	}
	most := (least - 1) & y.ones()
	switch {
	case (cc == runtime.SetLE || cc == runtime.SetULE) && k != most:
		cc, k = cc-runtime.SetLE+runtime.SetLT, k+1
	case (cc == runtime.SetGE || cc == runtime.SetUGE) && k != least:
		cc, k = cc-runtime.SetGE+runtime.SetGT, k-1
	case cc == runtime.SetULT && k == 1:
		cc, k = runtime.SetEQ, 0
	case cc == runtime.SetUGT && k == 0:
		cc = runtime.SetNE
	case cc == runtime.SetULT && k == y.signBit():
		cc, k = runtime.SetGT, y.ones()
	case cc == runtime.SetUGT && k == y.signBit()-1:
		cc, k = runtime.SetLT, 0
	case cc == runtime.SetULT && k&(k-1) == 0 && k>>32 != 0:
		x, cc, k = c.shift(runtime.Srl, x, bits.TrailingZeros64(k)), runtime.SetEQ, 0
	case cc == runtime.SetUGT && k&(k+1) == 0 && k>>31 != 0 && k != most:
		x, cc, k = c.shift(runtime.Srl, x, bits.Len64(k)), runtime.SetNE, 0
	default:
		return term{}
	}
	return c.compare(n.Type, x, c.constant(y.Type, k), cc)
}

func isEquality(cc runtime.CondCode) bool { return cc == runtime.SetEQ || cc == runtime.SetNE }

// equality undoes, on the constant that x is compared with, what was done to x.
func (c *Combiner) equality(n term) term {
	x, y, cc := n.x(), n.y(), n.condition()
	k, ok := y.constant()
	if !ok || !isEquality(cc) {
		return term{}
	}
	possible := c.about(x).most()
	_, isOneBit := exponentOf(possible)
	switch op := x.op(); {
	case isOneBit && k == possible:
		return c.compare(n.Type, x, c.constant(y.Type, 0), cc.Inverse(runtime.Integer))
	case isBoolean(x) && k == 0 && cc == runtime.SetNE:
		return c.resize(runtime.ZeroExtend, n.Type, x)
	case isBoolean(x) && k == 0:
		return c.resize(runtime.ZeroExtend, n.Type, c.binaryBy(runtime.Xor, x, 1))
	case !c.sole(x):
	case (op == runtime.Xor || op == runtime.Sub) && k == 0:
		return c.compare(n.Type, x.x(), x.y(), cc)
	case op == runtime.Xor && isLiteral(x.y()):
		return c.compare(n.Type, x.x(), c.binary(op, y, x.y()), cc)
	case op == runtime.Add && isLiteral(x.y()):
		return c.compare(n.Type, x.x(), c.binary(runtime.Sub, y, x.y()), cc)
	}
	return term{}
}

// cancelInEquality drops what the two sides of an equality have in common.
func (c *Combiner) cancelInEquality(n term) term {
	x, y, cc := n.x(), n.y(), n.condition()
	if !x.isInteger() || !isEquality(cc) || isLiteral(y) {
		return term{}
	}
	isZero := func(t term) term { return c.compare(n.Type, t, c.constant(x.Type, 0), cc) }
	for range 2 {
		switch op := x.op(); {
		case (op == runtime.Add || op == runtime.Xor) && x.other(op, y).exists():
			return isZero(x.other(op, y))
		case op == runtime.Sub && x.x() == y:
			return isZero(x.y())
		case x.negated().exists() && c.sole(x):
			return isZero(c.binary(runtime.Add, x.negated(), y))
		case op != y.op() || x.y() != y.y() || !c.sole(x) || !c.sole(y):
		case op == runtime.SignExtendInReg:
			return isZero(c.binary(op, c.binary(runtime.Sub, x.x(), y.x()), x.y()))
		case op == runtime.And:
			return isZero(c.binary(op, c.binary(runtime.Xor, x.x(), y.x()), x.y()))
		}
		x, y = y, x
	}
	return term{}
}

// isBoolean reports whether t is a truth value by nature, not just a number that is 0 or 1.
func isBoolean(t term) bool {
	op := t.Node.Opcode
	return t.Type == runtime.I1 || op == runtime.SetCC || t.ResNo == 1 && runtime.SAddO <= op && op <= runtime.UMulO
}

// narrowComparison compares values as they were before they were extended.
func (c *Combiner) narrowComparison(n term) term {
	x, y, cc := n.x(), n.y(), n.condition()
	narrow, op := x.x(), x.op()
	if op != runtime.SignExtend && op != runtime.ZeroExtend {
		return term{}
	}
	fits := c.about(y).fitsSigned(narrow.width())
	if op == runtime.ZeroExtend {
		if fits = c.about(y).length() <= narrow.width(); !isEquality(cc) && !cc.IsUnsigned() {
			cc += runtime.SetULT - runtime.SetLT
		}
	}
	isOrdinary := isLiteral(y) || y.op() == op && y.x().Type == narrow.Type
	if fits && isOrdinary && (c.sole(x) || isBoolean(narrow)) {
		return c.compare(n.Type, narrow, c.node(runtime.Truncate, narrow.Type, y), cc)
	}
	return term{}
}

// testAsValue makes a number of a bit without comparing, where a number is what is wanted.
func (c *Combiner) testAsValue(n term) term {
	switch {
	case n.op() == runtime.SignExtend && n.x().Type == runtime.I1:
		return c.negate(c.resize(runtime.ZeroExtend, n.Type, c.testedBit(n.x())))
	case n.isExtension():
		return c.resize(runtime.ZeroExtend, n.Type, c.testedBit(n.x()))
	case c.use.isCondition || n.Type == runtime.I1:
		return term{}
	}
	return c.resize(runtime.ZeroExtend, n.Type, c.testedBit(n))
}

// testedBit returns, if t is a test that a sign or other single bit is set, or that a
// sign is clear, its outcome as made by shifting that bit down.
func (c *Combiner) testedBit(t term) term {
	x, y := t.x(), t.y()
	switch {
	case t.op() != runtime.SetCC:
		return term{}
	case t.condition() == runtime.SetLT && y.is(0):
		return c.shift(runtime.Srl, x, x.width()-1)
	case t.condition() == runtime.SetGT && y.is(-1):
		return c.binaryBy(runtime.Xor, c.shift(runtime.Srl, x, x.width()-1), 1)
	case t.condition() != runtime.SetNE || !y.is(0):
		return term{}
	case x.op() == runtime.And && x.y().op() == runtime.Shl && x.y().x().is(1) && c.sole(x) && c.sole(x.y()):
		// Zero has no bit set even where the count is too large, so the shift must stay defined.
		count := c.binaryBy(runtime.And, x.y().y(), uint64(x.width()-1))
		return c.binaryBy(runtime.And, c.binary(runtime.Srl, x.x(), count), 1)
	}
	position, isOneBit := exponentOf(c.about(x).most())
	if !isOneBit {
		return term{}
	}
	if from, k, ok := x.with(runtime.And); ok && k == 1<<position && c.sole(x) {
		return c.binaryBy(runtime.And, c.shift(runtime.Srl, from, position), 1)
	}
	return c.shift(runtime.Srl, x, position)
}
