package code

import "github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"

// Any value that stood for "no result" could be negated into a match. So a block
// tests beforehand that its expressions have results, and gives up if not.

// giveUp returns what a block gives where C++ has no result: a predicate
// declines, and a transform makes the DAG report an error.
func (c *cppChecker) giveUp() []Stmt {
	if c.kind == Transform {
		return []Stmt{&Return{Value: build(OpTargetConstant, SDValue, constant(MVT, 0), constant(Int64, 0))}}
	}
	return []Stmt{&Return{Value: truth(false)}}
}

// guarded returns body, made to give up first if noResult holds.
func (c *cppChecker) guarded(noResult *Expr, body []Stmt) []Stmt {
	return extend(branch(noResult, c.giveUp(), nil), body...)
}

// giveUpIf notes that the expression at has no result where noResult holds.
func (c *cppChecker) giveUpIf(at cpp.Expr, noResult *Expr) {
	switch {
	case noResult.Op == OpConst && noResult.Value == 0:
	case c.noResult.size+noResult.size > maxSize:
		c.cannot(at, "an expression of more than %d operations", maxSize)
	default:
		c.noResult = binary(OpLogicalOr, c.noResult, noResult)
	}
}

// apart returns where the expressions that check meets have no result, without noting it.
func (c *cppChecker) apart(check func()) *Expr {
	defer func(outer *Expr) { c.noResult = outer }(c.noResult)
	c.noResult = truth(false)
	check()
	return c.noResult
}

// exprIf checks an expression that C++ evaluates only if cond is wanted.
func (c *cppChecker) exprIf(cond *Expr, wanted bool, x cpp.Expr) (v operand) {
	noResult := c.apart(func() { v = c.expr(x) })
	if cond == nil || noResult.Op == OpConst && noResult.Value == 0 {
		return v
	}
	if !wanted {
		cond = unary(OpNot, cond)
	}
	c.giveUpIf(x, binary(OpLogicalAnd, cond, noResult))
	return v
}

func isTooWide(width *Expr) *Expr { return withConstant(OpGt, width, 64) }

// checkWidth gives up on an APInt or a KnownBits that a uint64 cannot hold.
func (c *cppChecker) checkWidth(at cpp.Expr, width *Expr) {
	switch {
	case width.Op == OpLocal: // It was checked before it was kept.
	case width.Op == OpConvert && width.Args[0].Op == OpTypeBits && width.Args[0].Args[0].Op == OpType:
		c.hasAPInt = true // N's width is checked once, for the whole block.
	default:
		c.giveUpIf(at, isTooWide(width))
	}
}
