package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// check evaluates the operands of an assert or a dump.
func (e *Evaluator) check(s syntax.Stmt) value.Check {
	if s, ok := s.(*syntax.AssertStmt); ok {
		return value.Check{Pos: syntax.Start(s.Cond), Cond: e.value(s.Cond, value.NoType), Message: e.value(s.Message, value.NoType)}
	}
	message := e.value(s.(*syntax.DumpStmt).Message, value.NoType)
	if message.IsDef() {
		message = e.apply(syntax.Repr, value.StringType, s.Pos(), message)
	}
	return value.Check{Pos: s.Pos(), Message: message}
}

func (e *Evaluator) runChecks(r *value.Record) {
	for _, asserts := range [...]bool{true, false} {
		for _, check := range r.Checks {
			if (check.Cond != value.None) == asserts {
				e.runCheck(check)
			}
		}
	}
	r.Checks = nil
}

func (e *Evaluator) runCheck(check value.Check) {
	message, isText := e.Store.AsString(check.Message)
	if check.Cond == value.None {
		if isText {
			e.add(syntax.Notef(check.Pos, "%s", message))
		} else {
			e.report(e.unresolved(check.Pos, "the text of a dump", check.Message))
		}
		return
	}
	switch holds, ok := e.Store.AsInt(check.Cond); {
	case !ok:
		e.report(e.unresolved(check.Pos, "the condition of an assert", check.Cond))
	case holds == 0 && isText:
		e.reportAssertion(syntax.Errorf(check.Pos, "assertion failed: %s", message))
	case holds == 0:
		e.reportAssertion(syntax.Errorf(check.Pos, "assertion failed: %s", e.Store.Excerpt(check.Message)))
	}
}
