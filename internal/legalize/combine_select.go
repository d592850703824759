package legalize

import "github.com/tdgo/tdgo/runtime"

func (c *Combiner) choose(n term) term {
	condition, x, y := n.x(), n.y(), n.z()
	if opposite, k, ok := condition.with(runtime.Xor); ok && k == 1 {
		return c.node(runtime.Select, n.Type, opposite, y, x)
	}
	switch {
	case condition.is(1), x == y, y.op() == runtime.Undef:
		return x
	case condition.is(0), x.op() == runtime.Undef:
		return y
	case x.op() == runtime.Select && x.x() == condition:
		return c.node(runtime.Select, n.Type, condition, x.y(), y)
	case y.op() == runtime.Select && y.x() == condition:
		return c.node(runtime.Select, n.Type, condition, x, y.z())
	case condition.op() != runtime.SetCC || !condition.x().isInteger() || !isEquality(condition.condition()):
		return term{}
	case condition.condition() == runtime.SetNE:
		x, y = y, x
	}
	// x is chosen where a equals b. If y has the same value there, y always serves.
	a, b := condition.x(), condition.y()
	isCount := y.op() == runtime.Ctlz || y.op() == runtime.Cttz
	if y == a && b.is(0) && x.is(1) && c.isCheap(Form{Op: runtime.UMax, Type: n.Type}) {
		return c.binary(runtime.UMax, y, x)
	}
	if x == a && y == b || x == b && y == a || isCount && y.x() == a && b.is(0) && x.is(int64(a.width())) {
		return y
	}
	return term{}
}

// chooseExtreme recognizes a minimum, maximum or magnitude.
func (c *Combiner) chooseExtreme(n term) term {
	condition, x, y := n.x(), n.y(), n.z()
	if condition.op() != runtime.SetCC || !n.isInteger() || isEquality(condition.condition()) {
		return term{}
	}
	a, b, cc := condition.x(), condition.y(), condition.condition()
	if y == a {
		x, y, cc = y, x, cc.Inverse(runtime.Integer)
	}
	if x != a {
		return term{}
	}
	// Now it is "a if a cc b, else y". A constant b may be one off, since the two agree where a is y.
	var op runtime.Opcode
	var slack int64
	switch cc {
	case runtime.SetLT, runtime.SetULT:
		op, slack = runtime.SMin, -1
	case runtime.SetLE, runtime.SetULE:
		op, slack = runtime.SMin, 1
	case runtime.SetGT, runtime.SetUGT:
		op, slack = runtime.SMax, 1
	default:
		op, slack = runtime.SMax, -1
	}
	if cc.IsUnsigned() {
		op += runtime.UMin - runtime.SMin
	}
	// The ends of the range have no neighbour, but there the outcome is known.
	isOpen := !c.always(a, b, cc) && !c.always(a, b, cc.Inverse(runtime.Integer))
	meets := func(k int64) bool { return isOpen && (b.is(k) || b.is(k-slack)) }
	switch {
	case (y == b || isLiteral(y) && meets(y.Node.Imm)) && c.isCheap(Form{Op: op, Type: n.Type}):
		return c.binary(op, a, y)
	case y.negated() != a || !meets(0) || cc.IsUnsigned() || !c.isCheap(Form{Op: runtime.Abs, Type: n.Type}):
		return term{}
	case op == runtime.SMax:
		return c.unary(runtime.Abs, a)
	}
	return c.negate(c.unary(runtime.Abs, a))
}

// chooseReduced recognizes a subtraction that is done only where it does not wrap around: just there, it gives less.
func (c *Combiner) chooseReduced(n term) term {
	condition, reduced, x := n.x(), n.y(), n.z()
	if condition.op() != runtime.SetCC || !n.isInteger() {
		return term{}
	}
	a, b, cc := condition.x(), condition.y(), condition.condition()
	if x.x() == reduced {
		reduced, x, cc = x, reduced, cc.Inverse(runtime.Integer)
	}
	if b == x {
		a, b, cc = b, a, cc.Swapped()
	}
	_, k, isOffset := reduced.with(runtime.Add)
	fits := cc == runtime.SetUGE && (reduced.op() == runtime.Sub && reduced.y() == b || isOffset && b.is(int64(-k))) ||
		cc == runtime.SetUGT && isOffset && b.is(int64(^k))
	if fits && a == x && reduced.x() == x && c.isCheap(Form{Op: runtime.UMin, Type: n.Type}) {
		return c.binary(runtime.UMin, reduced, x)
	}
	return term{}
}

// chooseClamped recognizes the second bound of a clamp that tests the value from before the first.
func (c *Combiner) chooseClamped(n term) term {
	condition, limit, inner := n.x(), n.y(), n.z()
	op := inner.op()
	if condition.op() != runtime.SetCC || op != runtime.SMin && op != runtime.SMax || condition.x() != inner.x() || condition.y() != limit {
		return term{}
	}
	cc, outer := runtime.SetGT, runtime.SMin+runtime.SMax-op
	if op == runtime.SMin {
		cc = cc.Swapped()
	}
	if condition.condition() == cc && c.always(limit, inner.y(), cc) && c.isCheap(Form{Op: outer, Type: n.Type}) {
		return c.binary(outer, inner, limit)
	}
	return term{}
}

// chooseByBit makes a mask of a bit that chooses between a value and all zeros or all ones.
func (c *Combiner) chooseByBit(n term) term {
	condition, x, y := n.x(), n.y(), n.z()
	if condition.op() != runtime.SetCC || !c.sole(condition) || !y.is(0) && !x.is(-1) && !x.is(0) && !y.is(-1) {
		return term{}
	}
	if condition.condition() == runtime.SetGT && condition.y().is(-1) {
		condition, x, y = c.opposite(condition), y, x
	}
	if _, _, isMasked := condition.x().with(runtime.And); isMasked && !condition.x().y().is(1) {
		return term{}
	}
	switch mask := c.negate(c.resize(runtime.ZeroExtend, n.Type, c.testedBit(condition))); {
	case !mask.exists():
	case y.is(0) && !isLiteral(x), y.is(0) && x.is(-1):
		return c.binary(runtime.And, mask, x)
	case x.is(-1):
		return c.binary(runtime.Or, mask, y)
	case x.is(0):
		return c.binary(runtime.And, c.invert(mask), y)
	}
	return term{}
}

// intoChoice does an operation with a constant on each of two constants that are chosen between.
func (c *Combiner) intoChoice(n term) term {
	choice, op := n.x(), n.op()
	if choice.op() != runtime.Select || op > runtime.Rotr || !c.sole(choice) {
		return term{}
	}
	k, isConstant := n.y().constant()
	fold := func(arm term) term {
		x, isKnown := arm.constant()
		if result, ok := foldInteger(op, n.width(), x, k); ok && isKnown && isConstant {
			return c.constant(n.Type, result)
		}
		return term{}
	}
	return c.node(runtime.Select, n.Type, choice.x(), fold(choice.y()), fold(choice.z()))
}

// number returns a condition as a 0 or 1 of the type t.
func (c *Combiner) number(t runtime.MVT, condition term) term {
	if bit := c.testedBit(condition); bit.exists() {
		condition = bit
	}
	return c.resize(runtime.ZeroExtend, t, condition)
}

// chooseConstants computes a choice between constants that differ by a power of two.
func (c *Combiner) chooseConstants(n term) term {
	condition := n.x()
	x, xIsConstant := n.y().constant()
	y, yIsConstant := n.z().constant()
	if !xIsConstant || !yIsConstant {
		return term{}
	}
	isReversible := condition.op() == runtime.SetCC && c.sole(condition) && condition.x().isInteger()
	isSignTest := isReversible && condition.condition() == runtime.SetGT && condition.y().is(-1)
	up, isUp := exponentOf((x - y) & n.ones())
	down, isDown := exponentOf((y - x) & n.ones())
	switch {
	case isSignTest && !isUp, isDown && !isUp && (isReversible || x == 0) && y != 0:
		opposite := c.binaryBy(runtime.Xor, condition, 1)
		if opposite.op() == runtime.SetCC {
			return c.node(runtime.Select, n.Type, opposite, n.z(), n.y())
		}
		if isDown {
			return c.binaryBy(runtime.Add, c.shift(runtime.Shl, c.number(n.Type, opposite), down), x)
		}
	case isUp:
		return c.binaryBy(runtime.Add, c.shift(runtime.Shl, c.number(n.Type, condition), up), y)
	case isDown && down == 0:
		return c.binary(runtime.Sub, n.z(), c.number(n.Type, condition))
	case x == n.ones():
		return c.binary(runtime.Or, c.negate(c.number(n.Type, condition)), n.z())
	case condition.op() == runtime.SetCC && condition.condition() == runtime.SetLT && condition.y().is(0):
		return c.binaryBy(runtime.Add, c.binaryBy(runtime.And, c.negate(c.number(n.Type, condition)), x-y), y)
	}
	return term{}
}

// chooseOperand computes a difference that stops at 0, a choice between truth values, or one between neighbours.
func (c *Combiner) chooseOperand(n term) term {
	condition, x, y := n.x(), n.y(), n.z()
	switch {
	case !n.isInteger():
	case x.is(0) && condition.op() == runtime.SetCC && condition.condition() == runtime.SetULT && y.op() == runtime.Sub &&
		y.x() == condition.x() && y.y() == condition.y() && c.sole(y) && c.isCheap(Form{Op: runtime.UMax, Type: n.Type}):
		return c.binary(runtime.Sub, c.binary(runtime.UMax, y.x(), y.y()), y.y())
	case y.is(0) && c.about(x).most() == 1:
		return c.binary(runtime.And, c.number(n.Type, condition), x)
	case x.is(1) && c.about(y).most() == 1:
		return c.binary(runtime.Or, c.number(n.Type, condition), y)
	case x.other(runtime.Add, y).is(1) && c.sole(x):
		return c.binary(runtime.Add, y, c.number(n.Type, condition))
	case x.other(runtime.Add, y).is(-1) && c.sole(x):
		return c.binary(runtime.Sub, y, c.number(n.Type, condition))
	}
	return term{}
}
