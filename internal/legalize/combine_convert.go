package legalize

import "github.com/tdgo/tdgo/runtime"

func (c *Combiner) extendTwice(n term) term {
	op, x := n.op(), n.x()
	if x.isExtension() && (op == x.op() || op == runtime.AnyExtend || x.op() == runtime.ZeroExtend) {
		return c.node(x.op(), n.Type, x.x())
	}
	return term{}
}

// extendTruncated drops an extension that puts back what was cut off.
func (c *Combiner) extendTruncated(n term) term {
	op, x := n.op(), n.x()
	if masked, k, ok := x.with(runtime.And); ok && masked.op() == runtime.Truncate && masked.x().Type == n.Type &&
		op == runtime.ZeroExtend && isShort(k, 64) && c.sole(x) {
		return c.binaryBy(runtime.And, masked.x(), k)
	}
	if x.op() != runtime.Truncate {
		return term{}
	}
	whole := x.x()
	switch f := c.about(whole); {
	case op == runtime.AnyExtend, op == runtime.ZeroExtend && f.length() <= x.width(), op == runtime.SignExtend && f.fitsSigned(x.width()):
		return c.resize(op, n.Type, whole)
	case op == runtime.SignExtend:
		return c.resize(op, n.Type, c.signedTop(whole, x.width()))
	}
	return term{}
}

// signedTop returns, if t is the highest bits of some value shifted down, those bits with their sign.
func (c *Combiner) signedTop(t term, count int) term {
	if from, by, ok := t.shifted(runtime.Srl); ok && by+count == t.width() && c.sole(t) {
		return c.shift(runtime.Sra, from, by)
	}
	return term{}
}

func (c *Combiner) weakenExtension(n term) term {
	switch x := n.x(); {
	case n.op() != runtime.AnyExtend && c.use.bits&n.ones()&^x.ones() == 0 && c.phase == BeforeLegalizing:
		return c.node(runtime.AnyExtend, n.Type, x)
	case n.op() == runtime.SignExtend && c.about(x).isNatural() && c.isNative(runtime.Add, x.Type):
		return c.node(runtime.ZeroExtend, n.Type, x)
	}
	return term{}
}

func (c *Combiner) truncate(n term) term {
	if x := n.x(); x.isExtension() || x.op() == runtime.Truncate {
		return c.resize(x.op(), n.Type, x.x())
	}
	return term{}
}

// narrow does arithmetic in the type that its operands came from and its result goes to.
func (c *Combiner) narrow(n term) term {
	wide := n.x()
	op, x, y := wide.op(), wide.x(), wide.y()
	isNarrow := func(t term) bool {
		return t.isExtension() && t.x().width() <= n.width() || t.op() == runtime.Load && t.Node.Mem.Type == n.Type
	}
	switch op {
	case runtime.Add, runtime.Sub, runtime.Mul, runtime.And, runtime.Or, runtime.Xor:
		if c.sole(wide) && c.isNative(op, n.Type) && (isNarrow(x) || isNarrow(y) || isLiteral(y)) {
			return c.binary(op, c.node(runtime.Truncate, n.Type, x), c.node(runtime.Truncate, n.Type, y))
		}
	}
	return term{}
}

func (c *Combiner) extendInRegister(n term) term {
	x, from := n.x(), n.named()
	switch {
	case c.about(x).fitsSigned(from.Bits()), c.use.bits&n.ones()>>from.Bits() == 0:
		return x
	case x.isExtension() && x.x().Type == from:
		return c.node(runtime.SignExtend, n.Type, x.x())
	case runtime.And <= x.op() && x.op() <= runtime.Xor && isLiteral(x.y()) && c.sole(x) && c.sole(x.x()) &&
		runtime.Add <= x.x().op() && x.x().op() <= runtime.Mul:
		// Arithmetic can often extend its own result.
		return c.binary(x.op(), c.binary(n.op(), x.x(), n.y()), c.binary(n.op(), x.y(), n.y()))
	}
	return c.signedTop(x, from.Bits())
}
