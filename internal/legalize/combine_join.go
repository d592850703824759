package legalize

import "github.com/tdgo/tdgo/runtime"

// A comparison is a SetCC of integers, taken apart.
type comparison struct {
	x, y term
	cc   runtime.CondCode
}

// conjunction takes apart the and of two comparisons. An or is the opposite of the and of their opposites.
func (c *Combiner) conjunction(n term) (first, second comparison, ok bool) {
	x, y := n.x(), n.y()
	if n.op() == runtime.Xor || x.op() != runtime.SetCC || y.op() != runtime.SetCC || !c.sole(x) || !c.sole(y) ||
		!x.x().isInteger() || x.x().Type != y.x().Type {
		return first, second, false
	}
	return comparison{x.x(), x.y(), conjoined(n, x.condition())}, comparison{y.x(), y.y(), conjoined(n, y.condition())}, true
}

// conjoined takes a condition into or out of the conjunction of n.
func conjoined(n term, cc runtime.CondCode) runtime.CondCode {
	if n.op() == runtime.Or {
		return cc.Inverse(runtime.Integer)
	}
	return cc
}

// joinComparisons makes one comparison of two.
func (c *Combiner) joinComparisons(n term) term {
	p, q, ok := c.conjunction(n)
	if !ok {
		return term{}
	}
	compare := func(x, y term, cc runtime.CondCode) term { return c.compare(n.Type, x, y, conjoined(n, cc)) }
	if p.cc == runtime.SetNE {
		p, q = q, p
	}
	zeros, ones := p.y.is(0), p.y.is(-1)
	switch isAlike := p.y == q.y && p.cc == q.cc; {
	case isAlike && (zeros && (p.cc == runtime.SetEQ || p.cc == runtime.SetGE) || ones && p.cc == runtime.SetGT):
		return compare(c.binary(runtime.Or, p.x, q.x), p.y, p.cc)
	case isAlike && (zeros && p.cc == runtime.SetLT || ones && (p.cc == runtime.SetEQ || p.cc == runtime.SetLE)):
		return compare(c.binary(runtime.And, p.x, q.x), p.y, p.cc)
	case p.cc == runtime.SetEQ && q.cc == runtime.SetEQ:
		differences := c.binary(runtime.Or, c.binary(runtime.Xor, p.x, p.y), c.binary(runtime.Xor, q.x, q.y))
		return compare(differences, c.constant(p.x.Type, 0), p.cc)
	case p.x != q.x || q.cc != runtime.SetNE:
	case p.y == q.y && (p.cc == runtime.SetLE || p.cc == runtime.SetGE || p.cc == runtime.SetULE || p.cc == runtime.SetUGE):
		return compare(p.x, p.y, p.cc-runtime.SetLE+runtime.SetLT)
	case p.cc == runtime.SetNE && isLiteral(p.y) && isLiteral(q.y):
		low, high := min(p.y.Node.Imm, q.y.Node.Imm), max(p.y.Node.Imm, q.y.Node.Imm)
		if _, ok := exponentOf(uint64(high - low)); ok {
			offset := c.binaryBy(runtime.Add, p.x, uint64(-low))
			return compare(c.binaryBy(runtime.And, offset, ^uint64(high-low)), c.constant(p.x.Type, 0), p.cc)
		}
	}
	return term{}
}

// joinBounds tests a range between two constants with one comparison.
func (c *Combiner) joinBounds(n term) term {
	p, q, ok := c.conjunction(n)
	if !ok || p.x != q.x || !isLiteral(p.y) || !isLiteral(q.y) || p.cc.IsUnsigned() != q.cc.IsUnsigned() {
		return term{}
	}
	low, isLow := p.bound(runtime.SetGT, 1)
	if !isLow {
		p, q = q, p
		low, isLow = p.bound(runtime.SetGT, 1)
	}
	high, isHigh := q.bound(runtime.SetLT, -1)
	if !isLow || !isHigh || low > high {
		return term{}
	}
	offset := c.binaryBy(runtime.Add, p.x, -low-p.bias())
	return c.compare(n.Type, offset, c.constant(p.x.Type, high-low), conjoined(n, runtime.SetULE))
}

// bias returns what is added to a value, so that unsigned order is the order of p.
func (p comparison) bias() uint64 { return bitOf(!p.cc.IsUnsigned()) * p.x.signBit() }

// bound returns the last value that passes p, with its bias, if p compares with a
// constant in the direction of strict. Step leads from the constant into the range.
func (p comparison) bound(strict runtime.CondCode, step int64) (uint64, bool) {
	if p.cc.IsUnsigned() {
		strict += runtime.SetULT - runtime.SetLT
	}
	k := p.y.Node.Uint() ^ p.bias()
	if p.cc != strict {
		return k, p.cc == strict-runtime.SetLT+runtime.SetLE
	}
	next := (k + uint64(step)) & p.x.ones()
	return next, next > k == (step > 0)
}
