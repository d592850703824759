package legalize

import "github.com/tdgo/tdgo/runtime"

// idleOperand drops an operand of and, or or xor that changes no bit that matters.
func (c *Combiner) idleOperand(n term) term {
	x, y := n.x(), n.y()
	for range 2 {
		kept, dropped := c.about(x), c.about(y)
		idle := dropped.Zero
		switch n.op() {
		case runtime.And:
			idle = dropped.One | kept.Zero
		case runtime.Or:
			idle |= kept.One
		}
		if c.use.bits&n.ones()&^idle == 0 {
			return x
		}
		x, y = y, x
	}
	return term{}
}

// absorb simplifies and, or and xor where one operand is made of the other.
func (c *Combiner) absorb(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	for range 2 {
		switch {
		case x == y && op == runtime.Xor, x == y.inverted() && op == runtime.And:
			return c.constant(n.Type, 0)
		case x == y:
			return x
		case x == y.inverted():
			return c.constant(n.Type, n.ones())
		case op == runtime.Xor:
			if rest := y.other(op, x); rest.exists() {
				return rest
			}
		case y.other(op, x).exists():
			return y
		case y.other(runtime.And+runtime.Or-op, x).exists():
			return x
		}
		x, y = y, x
	}
	return term{}
}

// mask turns the masking of an extension into a zero extension.
func (c *Combiner) mask(n term) term {
	x, k, ok := n.with(runtime.And)
	switch narrow := x.x(); {
	case !ok || !x.isExtension() || !c.sole(x) || k > narrow.ones():
	case k == narrow.ones():
		return c.node(runtime.ZeroExtend, n.Type, narrow)
	case narrow.Type == runtime.I32 && c.isNative(runtime.And, narrow.Type):
		return c.node(runtime.ZeroExtend, n.Type, c.binaryBy(runtime.And, narrow, k))
	}
	return term{}
}

func (c *Combiner) xor(n term) term {
	x, k, ok := n.with(runtime.Xor)
	switch {
	case !ok:
		return term{}
	case x.op() == runtime.SetCC && k == 1 && c.sole(x):
		return c.opposite(x)
	case x.op() == runtime.ZeroExtend && x.x().op() == runtime.SetCC && k == 1 && c.sole(x) && c.sole(x.x()):
		return c.node(runtime.ZeroExtend, n.Type, c.opposite(x.x()))
	case k != n.ones():
		if c.use.bits&n.ones()&^k == 0 && !isShort(k, n.width()) {
			return c.invert(x)
		}
	case x.negated().exists():
		return c.binaryBy(runtime.Add, x.negated(), k)
	case x.op() == runtime.Add && x.y().is(-1):
		return c.negate(x.x())
	case x.op() == runtime.Sub && isLiteral(x.x()):
		return c.binary(runtime.Add, x.y(), c.invert(x.x()))
	}
	return term{}
}

// hoist does after and, or or xor, once, what was done to both of its operands.
func (c *Combiner) hoist(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	if x.op() != y.op() || !c.sole(x) || !c.sole(y) || x.x().Type != y.x().Type {
		return term{}
	}
	switch inner := x.op(); inner {
	case runtime.SignExtend, runtime.ZeroExtend, runtime.AnyExtend, runtime.BSwap:
		return c.node(inner, n.Type, c.binary(op, x.x(), y.x()))
	case runtime.Shl, runtime.Srl, runtime.Sra, runtime.And, runtime.SignExtendInReg:
		if x.y() == y.y() {
			return c.binary(inner, c.binary(op, x.x(), y.x()), x.y())
		}
		if inner == runtime.And && x.x() == y.x() {
			return c.binary(inner, x.x(), c.binary(op, x.y(), y.y()))
		}
	case runtime.Xor:
		if a, b := x.inverted(), y.inverted(); a.exists() && b.exists() && op != runtime.Xor {
			return c.invert(c.binary(runtime.And+runtime.Or-op, a, b))
		}
	}
	return term{}
}

// undo drops two operations that cancel.
func (c *Combiner) undo(n term) term {
	if x := n.x(); x.op() == n.op() && x.x().Type == n.Type {
		return x.x()
	}
	if n.op() == runtime.Bitcast && n.x().Type == n.Type {
		return n.x()
	}
	return term{}
}
