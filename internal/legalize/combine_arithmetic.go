package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// shortBits is the width of a signed constant that instructions commonly hold.
const shortBits = 12

func isShort(k uint64, width int) bool { return signedOf(k, shortBits) == signedOf(k, width) }

// reassociate brings together the constants of a run of one associative operation.
func (c *Combiner) reassociate(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	if op != runtime.Add && op != runtime.Mul && (op < runtime.And || op > runtime.UMax) {
		return term{}
	}
	if inner, k, ok := x.with(op); ok {
		if l, ok := y.constant(); ok {
			joined, _ := foldInteger(op, n.width(), k, l)
			// A long offset that others share is better kept, and a short one added to it.
			if op == runtime.Add && !c.sole(x) && isShort(l, n.width()) && !isShort(joined, n.width()) {
				return term{}
			}
			return c.binaryBy(op, inner, joined)
		}
	}
	// Only an offset moves outwards, where an address can take it in.
	if op != runtime.Add || isLiteral(y) {
		return term{}
	}
	if inner, k, ok := x.with(op); ok && c.sole(x) {
		return c.binaryBy(op, c.binary(op, inner, y), k)
	}
	if inner, k, ok := y.with(op); ok && c.sole(y) {
		return c.binaryBy(op, c.binary(op, x, inner), k)
	}
	return term{}
}

// carried returns the bits of a sum's operands that matter.
func (c *Combiner) carried() uint64 { return lowOnes(bits.Len64(c.use.bits)) }

func (c *Combiner) add(n term) term {
	x, y := n.x(), n.y()
	k, isConstant := y.constant()
	switch {
	case c.about(y).most()&c.carried() == 0:
		return x
	case c.about(x).most()&c.carried() == 0:
		return y
	case y.negated().exists():
		return c.binary(runtime.Sub, x, y.negated())
	case x.negated().exists():
		return c.binary(runtime.Sub, y, x.negated())
	case x.op() == runtime.Sub && x.y() == y:
		return x.x()
	case y.op() == runtime.Sub && y.y() == x:
		return y.x()
	case x.op() == runtime.Sub && y.op() == runtime.Sub && x.y() == y.x():
		return c.binary(runtime.Sub, x.x(), y.y())
	case y.op() == runtime.SignExtend && y.x().Type == runtime.I1 && c.sole(y):
		return c.binary(runtime.Sub, x, c.node(runtime.ZeroExtend, n.Type, y.x()))
	case !isConstant:
		return term{}
	case x.op() == runtime.Sub && isLiteral(x.x()):
		return c.binary(runtime.Sub, c.binary(runtime.Add, x.x(), y), x.y())
	case x.inverted().exists() && (k == 1 || c.sole(x)):
		return c.binary(runtime.Sub, c.constant(n.Type, k-1), x.inverted())
	case x.op() == runtime.GlobalAddress && c.sole(x) && c.phase == BeforeLegalizing:
		// A far offset might take the address out of an instruction's reach.
		const near = 1 << 20
		symbol, _ := c.dag.Symbol(x.Node)
		if symbol.Offset += y.Node.Imm; -near < symbol.Offset && symbol.Offset < near {
			return term(c.dag.GlobalAddress(n.Type, symbol))
		}
	}
	return term{}
}

func (c *Combiner) sub(n term) term {
	x, y := n.x(), n.y()
	if k, ok := y.constant(); ok {
		return c.binaryBy(runtime.Add, x, -k)
	}
	switch {
	case x == y:
		return c.constant(n.Type, 0)
	case x.is(-1):
		return c.invert(y)
	case y.negated().exists():
		return c.binary(runtime.Add, x, y.negated())
	case x.other(runtime.Add, y).exists():
		return x.other(runtime.Add, y)
	case y.other(runtime.Add, x).exists():
		return c.negate(y.other(runtime.Add, x))
	case y.op() == runtime.Sub && y.x() == x:
		return y.y()
	case x.op() == runtime.Sub && x.x() == y:
		return c.negate(x.y())
	case x.op() == runtime.Sub && y.op() == runtime.Sub && x.x() == y.x():
		return c.binary(runtime.Sub, y.y(), x.y())
	case isSignOf(y, x.other(runtime.Xor, y)) && c.isCheap(Form{Op: runtime.Abs, Type: n.Type}):
		return c.unary(runtime.Abs, y.x())
	case y.inverted().exists() && (isLiteral(x) || c.sole(y)):
		return c.binaryBy(runtime.Add, c.binary(runtime.Add, x, y.inverted()), 1)
	}
	if inner, k, ok := y.with(runtime.Add); ok && c.sole(y) {
		return c.binaryBy(runtime.Add, c.binary(runtime.Sub, x, inner), -k)
	}
	if inner, k, ok := x.with(runtime.Add); ok && c.sole(x) {
		return c.binaryBy(runtime.Add, c.binary(runtime.Sub, inner, y), k)
	}
	return term{}
}

// isSignOf reports whether sign is the sign bit of x, copied to every bit.
func isSignOf(sign, x term) bool {
	from, count, ok := sign.shifted(runtime.Sra)
	return ok && from == x && count == x.width()-1
}

func (c *Combiner) negation(n term) term {
	x := n.negated()
	switch {
	case !x.exists():
		return term{}
	case c.use.bits == 1:
		return x
	case x.op() == runtime.Sub && c.sole(x):
		return c.binary(runtime.Sub, x.y(), x.x())
	case isSignOf(x, x.x()):
		return c.binary(runtime.Srl, x.x(), x.y())
	}
	if from, count, ok := x.shifted(runtime.Srl); ok && count == n.width()-1 {
		return c.shift(runtime.Sra, from, count)
	}
	if bit, k, ok := x.with(runtime.Xor); ok && k == 1 && c.about(bit).most() == 1 && c.sole(x) {
		return c.binaryBy(runtime.Add, bit, n.ones())
	}
	if from, k, ok := x.with(runtime.Mul); ok && c.sole(x) {
		return c.binaryBy(runtime.Mul, from, -k)
	}
	return term{}
}

// mul uses shifts where one of them and one addition will do.
func (c *Combiner) mul(n term) term {
	x, k, ok := n.with(runtime.Mul)
	if !ok {
		return term{}
	}
	if from, count, ok := x.shifted(runtime.Shl); ok && c.sole(x) {
		return c.binaryBy(runtime.Mul, from, k<<count)
	}
	if count, ok := exponentOf(k); ok {
		return c.shift(runtime.Shl, x, count)
	}
	if count, ok := exponentOf(-k & n.ones()); ok {
		return c.negate(c.shift(runtime.Shl, x, count))
	}
	if count, ok := exponentOf(k - 1); ok {
		c.noteOf(x.Node).users += 2
		return c.binary(runtime.Add, c.shift(runtime.Shl, x, count), x)
	}
	if count, ok := exponentOf(k + 1); ok {
		return c.binary(runtime.Sub, c.shift(runtime.Shl, x, count), x)
	}
	if count, ok := exponentOf((1 - k) & n.ones()); ok {
		return c.binary(runtime.Sub, x, c.shift(runtime.Shl, x, count))
	}
	// A sum or an address can often take in a small scale.
	const maxScale = 3
	scale := bits.TrailingZeros64(k)
	if odd := k >> scale; scale <= maxScale && (odd == 3 || odd == 5 || odd == 9) && c.onlyUser().op() == runtime.Add {
		return c.shift(runtime.Shl, c.binaryBy(runtime.Mul, x, odd), scale)
	}
	return term{}
}

// distribute moves an offset out of a product or left shift, towards an address.
func (c *Combiner) distribute(n term) term {
	inner, offset, isSum := n.x().with(runtime.Add)
	k, isConstant := n.y().constant()
	if op := n.op(); isSum && isConstant && c.sole(n.x()) && (op == runtime.Mul || op == runtime.Shl) {
		if scaled, ok := foldInteger(op, n.width(), offset, k); ok && isShort(scaled, n.width()) {
			return c.binaryBy(runtime.Add, c.binary(op, inner, n.y()), scaled)
		}
	}
	return term{}
}

// shortenConstant sets the bits of a constant operand that do not matter so that it is a short one.
func (c *Combiner) shortenConstant(n term) term {
	x, k, ok := n.with(n.op())
	matters := c.use.bits & n.ones()
	switch {
	case !ok:
		return term{}
	case n.op() == runtime.Add || n.op() == runtime.Mul:
		matters = c.carried() & n.ones()
	case n.op() == runtime.And:
		matters &= c.about(x).most()
		// These masks are extensions, which are cheaper than any.
		if k == lowOnes(8) || k == lowOnes(16) || k == lowOnes(32) {
			return term{}
		}
	}
	for _, width := range [...]int{shortBits, 32} {
		if signedOf(k, width) == signedOf(k, n.width()) {
			break
		}
		for _, short := range [...]uint64{k & lowOnes(width-1), k | ^lowOnes(width-1)} {
			if (short^k)&matters == 0 && width < n.width() {
				return c.binaryBy(n.op(), x, short)
			}
		}
	}
	return term{}
}

// extreme simplifies a minimum, maximum or magnitude whose outcome is known.
func (c *Combiner) extreme(n term) term {
	op, x, y := n.op(), n.x(), n.y()
	if op == runtime.Abs {
		if c.about(x).isNatural() || x.op() == runtime.Abs {
			return x
		}
		return c.unary(op, x.negated())
	}
	cc := runtime.SetLE
	if op == runtime.UMin || op == runtime.UMax {
		cc = runtime.SetULE
	}
	if op == runtime.SMax || op == runtime.UMax {
		cc = cc.Swapped()
	}
	switch {
	case c.always(x, y, cc):
		return x
	case c.always(y, x, cc):
		return y
	}
	return term{}
}

// checked rewrites an operation such as SAddO. It returns no terms to leave it as it is.
func (c *Combiner) checked(old *runtime.SDNode, x, y term) (result, overflow term) {
	op, flag := old.Opcode, old.Result(1)
	plain := [...]runtime.Opcode{runtime.Add, runtime.Sub, runtime.Mul}[(op-runtime.SAddO)/2]
	isSigned := op == runtime.SAddO || op == runtime.SSubO || op == runtime.SMulO
	switch {
	case flag.Uses() == 0 || cannotOverflow(plain, isSigned, c.about(x), c.about(y)):
		return c.binary(plain, x, y), c.constant(flag.Type, 0)
	case plain == runtime.Mul && y.is(2) && x.width() > 2:
		op, y = op-runtime.SMulO+runtime.SAddO, x
	case plain != runtime.Sub && isLiteral(x) && !isLiteral(y):
		x, y = y, x
	default:
		return term{}, term{}
	}
	if !c.allows(Form{Op: op, Type: x.Type}) {
		return term{}, term{}
	}
	first, second := c.dag.Checked(op, flag.Type, x.value(), y.value())
	return term(first), term(second)
}

func cannotOverflow(op runtime.Opcode, isSigned bool, x, y facts) bool {
	switch {
	case y.most() == 0:
		return true
	case isSigned && op == runtime.Mul:
		return x.signs+y.signs > x.width+1
	case isSigned:
		return x.signs > 1 && y.signs > 1
	case op == runtime.Mul:
		return x.most() <= x.ones()/y.most()
	case op == runtime.Add:
		return x.most() <= x.ones()-y.most()
	}
	return x.One >= y.most()
}
