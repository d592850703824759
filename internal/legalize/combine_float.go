package legalize

import (
	"math"

	"github.com/tdgo/tdgo/runtime"
)

// floatBits returns the constant float with the given bits. Legalizing may move those to the pool, so none is made after.
func (c *Combiner) floatBits(t runtime.MVT, pattern uint64) term {
	if c.phase != BeforeLegalizing || !c.allows(Form{Op: runtime.ConstantFP, Type: t}) {
		return term{}
	}
	return term(c.dag.ConstantFPBits(t, pattern))
}

// float returns the nearest constant to f, unless that is a NaN, whose bits are the hardware's to choose.
func (c *Combiner) float(t runtime.MVT, f float64) term {
	switch {
	case math.IsNaN(f):
		return term{}
	case t == runtime.F32:
		return c.floatBits(t, uint64(math.Float32bits(float32(f))))
	}
	return c.floatBits(t, math.Float64bits(f))
}

func (c *Combiner) foldFloat(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	if !isLiteral(x) || y.exists() && !isLiteral(y) {
		return term{}
	}
	switch pattern := x.Node.Uint(); {
	case op == runtime.Bitcast && n.isInteger():
		return c.constant(n.Type, pattern)
	case op == runtime.Bitcast:
		return c.floatBits(n.Type, pattern)
	case op == runtime.FNeg:
		return c.floatBits(n.Type, pattern^n.signBit())
	case op == runtime.FAbs:
		return c.floatBits(n.Type, pattern&^n.signBit())
	case op == runtime.SIntToFP || op == runtime.UIntToFP && x.Node.Imm >= 0:
		// Only a value that a float64 holds exactly is not rounded twice.
		if f := float64(x.Node.Imm); math.Abs(f) < 1<<53 {
			return c.float(n.Type, f)
		}
	case x.isInteger():
	case op == runtime.FPToSInt || op == runtime.FPToUInt:
		if f := x.Node.Float(); math.Abs(f) < 1<<63 {
			return c.constant(n.Type, uint64(int64(f)))
		}
	case !n.isInteger():
		return c.float(n.Type, foldFloats(n))
	}
	return term{}
}

// foldFloats returns the result of an operation on constant floats, or NaN to decline.
func foldFloats(n term) float64 {
	x, y := n.x().Node.Float(), n.operand(len(n.Node.Operands)-1).Node.Float()
	switch n.op() {
	case runtime.FAdd:
		return x + y
	case runtime.FSub:
		return x - y
	case runtime.FMul:
		return x * y
	case runtime.FDiv:
		return x / y
	case runtime.FSqrt:
		return math.Sqrt(x)
	case runtime.FPExtend, runtime.FPRound:
		return x
	}
	return math.NaN()
}

// floatSign drops changes of sign that make no difference, or that another operation can take in.
func (c *Combiner) floatSign(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	setsSign := x.op() == runtime.FNeg || x.op() == runtime.FAbs || x.op() == runtime.FCopySign
	switch {
	case op == runtime.FAbs && setsSign:
		return c.unary(op, x.x())
	case op == runtime.FCopySign && setsSign:
		return c.binary(op, x.x(), y)
	case op == runtime.FCopySign && isLiteral(y) && y.Node.Uint()&y.signBit() == 0:
		return c.unary(runtime.FAbs, x)
	case op == runtime.FCopySign && isLiteral(y):
		return c.unary(runtime.FNeg, c.unary(runtime.FAbs, x))
	case (op == runtime.FAdd || op == runtime.FSub) && y.op() == runtime.FNeg:
		return c.binary(runtime.FAdd+runtime.FSub-op, x, y.x())
	case op == runtime.FAdd && x.op() == runtime.FNeg:
		return c.binary(runtime.FSub, y, x.x())
	case (op == runtime.FMul || op == runtime.FDiv) && x.op() == runtime.FNeg && (y.op() == runtime.FNeg || isLiteral(y)):
		return c.binary(op, x.x(), c.unary(runtime.FNeg, y))
	}
	return term{}
}

// signByMask recognizes a float's sign being cleared or flipped by way of an integer.
func (c *Combiner) signByMask(n term) term {
	pattern, k, ok := n.x().with(n.x().op())
	if !ok || n.op() != runtime.Bitcast || pattern.op() != runtime.Bitcast || pattern.x().Type != n.Type || n.isInteger() {
		return term{}
	}
	switch op := n.x().op(); {
	case op == runtime.And && k == n.ones()>>1:
		return c.unary(runtime.FAbs, pattern.x())
	case op == runtime.Xor && k == n.signBit():
		return c.unary(runtime.FNeg, pattern.x())
	}
	return term{}
}

// floatScale doubles by adding, and divides by a power of two by multiplying.
func (c *Combiner) floatScale(n term) term {
	x, y := n.x(), n.y()
	if y.op() != runtime.ConstantFP {
		return term{}
	}
	const normalInF32 = 126
	switch fraction, exponent := math.Frexp(y.Node.Float()); {
	case n.op() == runtime.FMul && y.Node.Float() == 2:
		return c.binary(runtime.FAdd, x, x)
	case n.op() == runtime.FDiv && math.Abs(fraction) == 0.5 && max(exponent, -exponent) < normalInF32:
		return c.binary(runtime.FMul, x, c.float(n.Type, 1/y.Node.Float()))
	}
	return term{}
}

// toFloat picks the conversion from an integer that the target does best.
func (c *Combiner) toFloat(n term) term {
	op, x := n.op(), n.x()
	if op != runtime.SIntToFP && op != runtime.UIntToFP {
		return term{}
	}
	support := func(op runtime.Opcode, from term) Support {
		return c.target.Support(Form{Op: op, Type: n.Type, From: from.Type})
	}
	switch {
	case x.op() == runtime.ZeroExtend && support(runtime.UIntToFP, x.x()) == Native:
		return c.node(runtime.UIntToFP, n.Type, x.x())
	case x.op() == runtime.SignExtend && op == runtime.SIntToFP && support(op, x.x()) == Native:
		return c.node(op, n.Type, x.x())
	case op == runtime.UIntToFP && c.about(x).isNatural() && support(runtime.SIntToFP, x) > support(op, x):
		return c.node(runtime.SIntToFP, n.Type, x)
	}
	return term{}
}
