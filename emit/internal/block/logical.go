package block

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/code"
)

// logical renders a run of && or of ||, so that go vet finds nothing redundant
// or suspect in it. C++ may well have such a run, and go test would refuse it.
func (r renderer) logical(e *code.Expr) *jen.Statement {
	s := new(jen.Statement)
	var earlier []*code.Expr
	for _, x := range terms(e.Op, e) {
		if slices.ContainsFunc(earlier, func(y *code.Expr) bool { return isSame(x, y) }) {
			continue
		}
		if earlier != nil {
			s.Op(e.Op.Operator())
		}
		if slices.ContainsFunc(earlier, func(y *code.Expr) bool { return isSuspect(e.Op, x, y) }) {
			s.Op("!!").Parens(r.expr(x))
		} else {
			s.Add(r.operand(x, precedence(e), false))
		}
		earlier = append(earlier, x)
	}
	return s
}

func terms(op code.Op, e *code.Expr) []*code.Expr {
	if e.Op != op {
		return []*code.Expr{e}
	}
	return append(terms(op, e.Args[0]), terms(op, e.Args[1])...)
}

func isSame(x, y *code.Expr) bool {
	return x == y || x.Op == y.Op && x.Type == y.Type && x.Value == y.Value && x.Local == y.Local &&
		x.Field == y.Field && x.Name == y.Name && slices.EqualFunc(x.Args, y.Args, isSame)
}

// isSuspect recognizes a == 1 && a == 2, and a != 1 || a != 2.
func isSuspect(op code.Op, x, y *code.Expr) bool {
	comparison := code.OpEq
	if op == code.OpLogicalOr {
		comparison = code.OpNe
	}
	a, b := comparedWithConstant(comparison, x), comparedWithConstant(comparison, y)
	return a != nil && b != nil && isSame(a, b)
}

func comparedWithConstant(comparison code.Op, e *code.Expr) *code.Expr {
	if i := slices.IndexFunc(e.Args, func(x *code.Expr) bool { return x.Op == code.OpConst }); e.Op == comparison && i >= 0 {
		return e.Args[1-i]
	}
	return nil
}
