package code

import (
	"unicode"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

func (c *cppChecker) expr(x cpp.Expr) operand {
	v := c.unboundedExpr(x)
	if v.expr != nil && v.expr.size > maxSize || v.width != nil && v.width.size > maxSize {
		return c.cannot(x, "an expression of more than %d operations", maxSize)
	}
	if v.width != nil {
		c.checkWidth(x, v.width)
	}
	return v
}

func (c *cppChecker) unboundedExpr(x cpp.Expr) operand {
	switch x := x.(type) {
	case *cpp.Name:
		return c.name(x)
	case *cpp.Number:
		return c.literal(x)
	case *cpp.Unary:
		return c.unary(x)
	case *cpp.Binary:
		return c.binary(x)
	case *cpp.Choice:
		return valueOf(c.choice(x))
	case *cpp.Cast:
		if t, ok := cppType(x.Type.Name.Text); ok && !x.Type.Pointer && !x.Type.Reference {
			return valueOf(c.as(t, x.X))
		}
		return c.cannot(x, "a cast to %s", x.Type.Name.Text)
	case *cpp.Call:
		return c.call(x)
	case *cpp.Member:
		return c.member(x, nil)
	case *cpp.Assign:
		return c.cannot(x, "an assignment within an expression")
	case *cpp.Index:
		return c.cannot(x, "an index")
	case *cpp.Quoted:
		if len(x.Text) == len("'c'") && x.Text[0] == '\'' && x.Text[1] <= unicode.MaxASCII {
			return valueOf(constant(Int8, uint64(x.Text[1])))
		}
	}
	return c.cannot(x, "a string or character")
}

func (c *cppChecker) unary(u *cpp.Unary) operand {
	if u.Op == "*" || u.Op == "&" {
		return c.cannot(u, "a pointer")
	}
	v := c.expr(u.X)
	switch {
	case v.class == classDouble && u.Op == "+":
		return v
	case v.class == classDouble && u.Op == "-":
		return operand{class: classDouble, expr: withConstant(OpXor, v.expr, 1<<63)}
	case v.class == classAPInt && u.Op == "-":
		return wrapped(unary(OpNeg, v.expr), v.width)
	case v.class == classAPInt && u.Op == "~":
		return complement(v)
	case u.Op == "!":
		if x := c.coerce(Bool, v, u.X); x != nil {
			return valueOf(unary(OpNot, x))
		}
		return operand{}
	}
	x := c.number(v, u.X)
	if x == nil {
		return operand{}
	}
	x = convert(promoted(x.Type), x)
	switch u.Op {
	case "-":
		x = unary(OpNeg, x)
	case "~":
		x = unary(OpComplement, x)
	}
	return valueOf(x)
}

func (c *cppChecker) binary(b *cpp.Binary) operand {
	op, _ := binaryOp(b.Op)
	if op == OpLogicalAnd || op == OpLogicalOr {
		return valueOf(c.logical(b, op))
	}
	left, right := c.expr(b.X), c.expr(b.Y)
	switch isSame := sameObject(left, right); {
	case isSame != nil && op == OpEq:
		return valueOf(isSame)
	case isSame != nil && op == OpNe:
		return valueOf(unary(OpNot, isSame))
	case left.class == classAPInt && apIntOperation(op, left, right).class == classAPInt:
		return apIntOperation(op, left, right)
	}
	return valueOf(c.arithmetic(b, op, left, right))
}

func (c *cppChecker) logical(b *cpp.Binary, op Op) *Expr {
	x := c.as(Bool, b.X)
	y := c.coerce(Bool, c.exprIf(x, op == OpLogicalAnd, b.Y), b.Y)
	if x == nil || y == nil {
		return nil
	}
	return binary(op, x, y)
}

func (c *cppChecker) arithmetic(b *cpp.Binary, op Op, left, right operand) *Expr {
	check := c.number
	if (op == OpEq || op == OpNe) && (left.is(MVT) || right.is(MVT)) {
		check = func(v operand, at cpp.Expr) *Expr { return c.coerce(MVT, v, at) }
	}
	x, y := check(left, b.X), check(right, b.Y)
	switch {
	case x == nil || y == nil:
		return nil
	case x.Type == MVT:
		return binary(op, x, y)
	case op == OpShl || op == OpShr:
		x = convert(promoted(x.Type), x)
		if y.Op == OpConst && y.Value >= uint64(x.Type.Bits()) {
			c.cannot(b, "a shift of a %d-bit number by %d, which C++ leaves undefined", x.Type.Bits(), int64(y.Value))
			return nil
		}
		return shift(op, x, y)
	case (op == OpDiv || op == OpRem) && y.Op == OpConst && y.Value == 0:
		c.mistake(b, "division by zero")
		return nil
	}
	t := commonType(x.Type, y.Type)
	if op == OpDiv || op == OpRem {
		c.giveUpIf(b, equals(convert(t, y), 0))
	}
	return binary(op, convert(t, x), convert(t, y))
}

// shift makes the count unsigned, because Go panics on a negative one.
func shift(op Op, x, count *Expr) *Expr {
	return binary(op, x, convert(promoted(count.Type).unsigned(), count))
}

func (c *cppChecker) choice(ch *cpp.Choice) *Expr {
	cond := c.as(Bool, ch.Cond)
	x, y := c.value(c.exprIf(cond, true, ch.X), ch.X), c.value(c.exprIf(cond, false, ch.Y), ch.Y)
	switch {
	case cond == nil || x == nil || y == nil:
		return nil
	case x.Type == y.Type:
		return choose(cond, x, y)
	case isArithmetic(x.Type) && isArithmetic(y.Type):
		t := commonType(x.Type, y.Type)
		return choose(cond, convert(t, x), convert(t, y))
	}
	c.cannot(ch, "a choice between %v and %v", x.Type, y.Type)
	return nil
}
