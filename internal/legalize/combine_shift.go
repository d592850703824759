package legalize

import "github.com/tdgo/tdgo/runtime"

// shiftTwice joins two shifts in one direction.
func (c *Combiner) shiftTwice(n term) term {
	op := n.op()
	x, count, ok := n.shifted(op)
	if ok && count == 0 {
		return x
	}
	if from, earlier, isShift := x.shifted(op); ok && isShift && (op == runtime.Sra || count+earlier < n.width()) {
		return c.shift(op, from, min(count+earlier, n.width()-1))
	}
	return term{}
}

// shiftBack simplifies a shift that takes back all or part of an earlier one.
func (c *Combiner) shiftBack(n term) term {
	op, width := n.op(), n.width()
	x, count, ok := n.shifted(op)
	from, earlier, isShift := x.shifted(x.op())
	wasLeft, wasRight := x.op() == runtime.Shl, x.op() == runtime.Srl || x.op() == runtime.Sra
	if !ok || !isShift || op == runtime.Shl && !wasRight || op != runtime.Shl && !wasLeft {
		return term{}
	}
	// The two are one shift by the difference, apart from the bits that fall off on the way.
	net, by := op, count-earlier
	if by < 0 {
		net, by = x.op(), -by
	}
	f, kept := c.about(from), n.ones()>>count
	losesNothing := f.length() <= width-earlier
	switch op {
	case runtime.Shl:
		kept, losesNothing = n.ones()<<count&n.ones(), f.most()&lowOnes(earlier) == 0
	case runtime.Sra:
		losesNothing = f.signs > earlier
	}
	switch narrow := integerOf(width - count); {
	case losesNothing, c.use.bits&n.ones()&^kept == 0:
		return c.shift(net, from, by)
	case by != 0 || !c.sole(x):
	case op != runtime.Sra && (isShort(kept, width) || op == runtime.Srl && narrow != runtime.NoType):
		return c.binaryBy(runtime.And, from, kept)
	case op == runtime.Sra && narrow != runtime.NoType && c.isCheap(Form{Op: runtime.SignExtendInReg, Type: n.Type, From: narrow}):
		return c.node(runtime.SignExtendInReg, n.Type, from, term(c.dag.ValueType(narrow)))
	}
	return term{}
}

// shiftSign does without copies of the sign bit that are not needed.
func (c *Combiner) shiftSign(n term) term {
	x, count, isConstant := n.shifted(n.op())
	switch f := c.about(x); {
	case n.op() == runtime.Srl && isConstant && count == n.width()-1:
		if from, _, ok := x.shifted(runtime.Sra); ok {
			return c.binary(runtime.Srl, from, n.y())
		}
	case n.op() != runtime.Sra:
	case f.signs == f.width:
		return x
	case f.isNatural():
		return c.binary(runtime.Srl, x, n.y())
	// The shift of an extension in place is often one instruction.
	case isConstant && c.use.bits&n.ones()>>(n.width()-count) == 0 && x.op() != runtime.SignExtendInReg:
		return c.binary(runtime.Srl, x, n.y())
	}
	return term{}
}

// shiftMask masks after a right shift, where that makes the mask a short one.
func (c *Combiner) shiftMask(n term) term {
	x, count, isShift := n.shifted(runtime.Srl)
	from, k, isMask := x.with(runtime.And)
	if isShift && isMask && c.sole(x) && k != lowOnes(32) && !isShort(k, n.width()) && isShort(k>>count, n.width()) {
		return c.binaryBy(runtime.And, c.shift(runtime.Srl, from, count), k>>count)
	}
	return term{}
}

// shiftField moves a short field of bits to its new place with one shift.
func (c *Combiner) shiftField(n term) term {
	field, up, isLeft := n.shifted(runtime.Shl)
	lowered, k, isMask := field.with(runtime.And)
	from, down, isRight := lowered.shifted(runtime.Srl)
	if isLeft && isMask && isRight && up <= down && isShort(k<<up, n.width()) && c.sole(field) && c.sole(lowered) {
		return c.binaryBy(runtime.And, c.shift(runtime.Srl, from, down-up), k<<up)
	}
	return term{}
}

// shiftByComplement negates or inverts a count in place of subtracting it from a
// constant. The mask that this needs is one that a shift of a whole register has anyway.
func (c *Combiner) shiftByComplement(n term) term {
	count, low := n.y(), uint64(n.width()-1)
	if count.op() != runtime.Sub || !c.sole(count) || n.width() < 32 {
		return term{}
	}
	var complement term
	switch k, _ := count.x().constant(); k {
	case low:
		complement = c.invert(count.y())
	case low + 1:
		complement = c.negate(count.y())
	}
	return c.binary(n.op(), n.x(), c.binaryBy(runtime.And, complement, low))
}

// rotation recognizes two shifts of one value that together rotate it.
func (c *Combiner) rotation(n term) term {
	left, right, width := n.x(), n.y(), n.width()
	if left.op() == runtime.Srl {
		left, right = right, left
	}
	if n.op() == runtime.And || left.op() != runtime.Shl || right.op() != runtime.Srl || left.x() != right.x() {
		return term{}
	}
	_, up, upIsConstant := left.shifted(runtime.Shl)
	_, down, downIsConstant := right.shifted(runtime.Srl)
	switch {
	case upIsConstant && downIsConstant && up+down == width:
		return c.rotateLeft(left.x(), up)
	case n.op() != runtime.Or: // The halves overlap if both counts are 0.
	case areOpposite(left.y(), right.y(), width):
		return c.rotateBy(runtime.Rotl, left.x(), left.y(), right.y())
	case areOpposite(right.y(), left.y(), width):
		return c.rotateBy(runtime.Rotr, left.x(), right.y(), left.y())
	}
	return term{}
}

// areOpposite reports whether negative is made by negating count, modulo width.
// A type that wraps around before width does cannot do that.
func areOpposite(count, negative term, width int) bool {
	negative = modulo(negative, width)
	k, isConstant := negative.x().constant()
	return negative.op() == runtime.Sub && negative.ones() >= uint64(width-1) && isConstant && k%uint64(width) == 0 &&
		modulo(negative.y(), width) == modulo(count, width)
}

// modulo looks through a few of the operations that leave t as it is modulo width.
func modulo(t term, width int) term {
	low := uint64(width - 1)
	for range 3 {
		_, k, isMask := t.with(runtime.And)
		isResize := t.isExtension() || t.op() == runtime.Truncate
		if isMask && k&low == low || isResize && t.ones()&t.x().ones() >= low {
			t = t.x()
		}
	}
	return t
}

// rotateBy rotates x by count, or the other way by its opposite.
func (c *Combiner) rotateBy(op runtime.Opcode, x, count, opposite term) term {
	if !c.isCheap(Form{Op: op, Type: x.Type}) {
		op, count = runtime.Rotl+runtime.Rotr-op, opposite
	}
	if !c.isCheap(Form{Op: op, Type: x.Type}) {
		return term{}
	}
	return c.binary(op, x, count)
}

// rotateLeft rotates x by a constant, to the left unless the target prefers the right.
func (c *Combiner) rotateLeft(x term, count int) term {
	form := Form{Op: runtime.Rotl, Type: x.Type}
	if right := (Form{Op: runtime.Rotr, Type: x.Type}); c.target.Support(right) > c.target.Support(form) {
		form, count = right, x.width()-count
	}
	if !c.isCheap(form) {
		return term{}
	}
	by := c.constant(c.target.ShiftType(x.Type), uint64(count))
	if !by.exists() {
		return term{}
	}
	return term(c.dag.Binary(form.Op, x.value(), by.value()))
}

func (c *Combiner) rotate(n term) term {
	x, count, ok := leftRotation(n)
	if !ok {
		return c.binary(runtime.Rotl+runtime.Rotr-n.op(), n.x(), c.cheapOpposite(n))
	}
	if from, earlier, ok := leftRotation(x); ok {
		x, count = from, (count+earlier)%n.width()
	}
	if count == 0 {
		return x
	}
	return c.rotateLeft(x, count)
}

// cheapOpposite returns the y of a rotation by -y, if the target can rotate the other way.
func (c *Combiner) cheapOpposite(n term) term {
	count := n.y()
	if count.op() == runtime.Sub && areOpposite(count.y(), count, n.width()) &&
		c.isCheap(Form{Op: runtime.Rotl + runtime.Rotr - n.op(), Type: n.Type}) {
		return count.y()
	}
	return term{}
}

// leftRotation takes apart a rotation by a constant, either way.
func leftRotation(t term) (x term, count int, ok bool) {
	x, k, ok := t.with(runtime.Rotl)
	if t.op() == runtime.Rotr {
		x, k, ok = t.with(runtime.Rotr)
		k = -k
	}
	return x, int(k & uint64(t.width()-1)), ok
}
