package eval

import (
	"cmp"
	"math"
	"math/bits"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

func (e *Evaluator) foldArithmetic(n *value.Node, x []value.Value) value.Value {
	a, ok := e.Store.AsInt(x[0])
	if !ok {
		return value.None
	}
	b, ok := e.Store.AsInt(x[len(x)-1])
	if !ok {
		return value.None
	}
	switch n.Op() {
	case syntax.Not:
		return truth(a == 0)
	case syntax.LogTwo:
		if a <= 0 {
			e.fail(n.Pos, "!logtwo needs a positive number, not %d", a)
		}
		a = int64(bits.Len64(uint64(a)) - 1)
	case syntax.Add:
		a += b
	case syntax.Sub:
		a -= b
	case syntax.Mul:
		a *= b
	case syntax.Div:
		if b == 0 {
			e.fail(n.Pos, "division by zero")
		}
		if a == math.MinInt64 && b == -1 {
			e.fail(n.Pos, "%d divided by -1 does not fit in 64 bits", a)
		}
		a /= b
	case syntax.And:
		a &= b
	case syntax.Or:
		a |= b
	case syntax.Xor:
		a ^= b
	default:
		return e.shift(n.Op(), a, uint64(b))
	}
	return e.Store.Int(a)
}

func (e *Evaluator) shift(op syntax.Op, a int64, count uint64) value.Value {
	switch {
	case count >= 64:
		return value.None // see Store.Fault
	case op == syntax.Shl:
		return e.Store.Int(a << count)
	case op == syntax.Sra:
		return e.Store.Int(a >> count)
	}
	return e.Store.Int(int64(uint64(a) >> count))
}

func (e *Evaluator) compare(op syntax.Op, a, b value.Value) value.Value {
	order, ok := e.order(a, b)
	if !ok && (op == syntax.Eq || op == syntax.Ne) && a.IsDef() && b.IsDef() {
		order, ok = cmp.Compare(a, b), true
	}
	switch {
	case !ok:
		return value.None
	case order < 0:
		return value.BitOf(op == syntax.Ne || op == syntax.Lt || op == syntax.Le)
	case order > 0:
		return value.BitOf(op == syntax.Ne || op == syntax.Gt || op == syntax.Ge)
	}
	return value.BitOf(op == syntax.Eq || op == syntax.Le || op == syntax.Ge)
}

// order compares two numbers or two strings.
func (e *Evaluator) order(a, b value.Value) (int, bool) {
	if x, ok := e.Store.AsString(a); ok {
		y, ok := e.Store.AsString(b)
		e.Store.Charge(min(len(x), len(y)) / 256)
		return strings.Compare(x, y), ok
	}
	x, ok := e.Store.AsInt(a)
	y, alsoOK := e.Store.AsInt(b)
	return cmp.Compare(x, y), ok && alsoOK
}
