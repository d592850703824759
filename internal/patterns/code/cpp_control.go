package code

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

// maxRounds bounds the rounds of all the loops of a block, which are written out.
const maxRounds = 256

// loop writes out a for statement whose counter is constant in each round.
func (c *cppChecker) loop(s *cpp.For) (body []Stmt) {
	c.scopes = append(c.scopes, map[string]*variable{})
	defer func() { c.scopes = c.scopes[:len(c.scopes)-1] }()
	for _, d := range s.Init {
		constant := *d
		constant.Type.Const = true
		body = append(body, c.stmt(&constant)...)
	}
	// The condition and the step come to constants, so no part of them is left to run.
	defer func(outer *Expr) { c.noResult = outer }(c.noResult)
	var counter *variable
	if name, ok := s.Step.X.(*cpp.Name); ok {
		counter = c.scopes[len(c.scopes)-1][name.Text]
	}
	for counter != nil && counter.value.class == classValue {
		goesOn := c.as(Bool, s.Cond)
		if goesOn == nil || goesOn.Op != OpConst || goesOn.Value != 0 && c.rounds == maxRounds {
			break
		}
		if goesOn.Value == 0 {
			return body
		}
		c.rounds++
		body = extend(body, c.block(s.Body)...)
		next := c.as(counter.value.expr.Type, assigned(s.Step))
		if next == nil || next.Op != OpConst {
			break
		}
		counter.value = valueOf(next)
	}
	c.cannot(s, "a loop that does not count between constants, in at most %d rounds", maxRounds)
	c.mayLeave = true
	return nil
}

// cases turns a switch into a ladder of ifs.
func (c *cppChecker) cases(s *cpp.Switch) []Stmt {
	x := c.number(c.expr(s.X), s.X)
	if x == nil {
		x = readLocal(&Local{Type: Int64})
	}
	x = convert(promoted(x.Type), x)
	var ladder []Stmt
	tests, bodies := make([]*Expr, len(s.Cases)), make([][]Stmt, len(s.Cases))
	for i, arm := range s.Cases {
		tests[i], bodies[i] = truth(false), c.block(arm.Body)
		for _, label := range arm.Labels {
			if v := c.as(x.Type, label); v != nil {
				tests[i] = binary(OpLogicalOr, tests[i], binary(OpEq, x, v))
			}
		}
		if !arm.Breaks && !returns(bodies[i]) && i < len(s.Cases)-1 {
			c.cannot(s, "a case that falls through")
			c.mayLeave = true
		}
		if arm.IsDefault {
			ladder = bodies[i]
		}
	}
	for i, arm := range slices.Backward(s.Cases) {
		if !arm.IsDefault {
			ladder = branch(tests[i], bodies[i], ladder)
		}
	}
	return ladder
}
