package eval

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// needConcrete refuses a def with a field that could not be evaluated.
func (e *Evaluator) needConcrete(r *value.Record) {
	var stuck []int
	for i, v := range r.Values {
		if v.IsOpen() && !r.Layout.Fields()[i].Marked && !e.isEncoding(r, v) {
			stuck = append(stuck, i)
		}
	}
	var causes []value.Value
	for _, i := range stuck {
		// Fields that use one bad value share its mistake.
		if cause := e.cause(r.Values[i]); !slices.ContainsFunc(causes, func(old value.Value) bool { return e.Store.Equal(old, cause) }) && len(causes) < MaxErrors {
			causes = append(causes, cause)
			name := r.Layout.Fields()[i].Name
			pos, what := r.History.LastSet(name), "field "+e.Store.SymbolName(name)
			if n := e.Store.Node(cause); n.Kind == value.KindVar && r.Get(n.Symbol()).IsOpen() {
				e.report(syntax.Errorf(pos, "%s cannot be evaluated: %s depends on itself; a field means its final value, not an earlier one",
					what, e.Store.SymbolName(n.Symbol())))
			} else {
				e.report(e.unresolved(pos, what, r.Values[i]))
			}
		}
	}
	if stuck != nil {
		panic(abandon{})
	}
}

// isEncoding reports whether v is bits that are known or are those of r's fields.
func (e *Evaluator) isEncoding(r *value.Record, v value.Value) bool {
	bits, ok := e.Store.AsBits(v)
	for _, bit := range bits {
		if !bit.IsOpen() {
			continue
		}
		n := e.Store.Node(bit)
		if n.Kind == value.KindBitOf {
			field := e.Store.Operands(n)[0]
			if e.Store.Kind(field) == value.KindVar && r.Layout.Find(e.Store.Node(field).Symbol()) >= 0 {
				continue
			}
		}
		if n.Kind != value.KindVar {
			return false
		}
	}
	return ok
}

func (e *Evaluator) failUnresolved(pos syntax.Pos, what string, v value.Value) {
	e.failWith(e.unresolved(pos, what, v))
}

// unresolved returns an error that says why v could not be evaluated.
func (e *Evaluator) unresolved(pos syntax.Pos, what string, v value.Value) syntax.Diagnostic {
	if !v.IsOpen() {
		return syntax.Errorf(pos, "%s cannot be %s", what, e.typed(v))
	}
	cause := e.cause(v)
	n := e.Store.Node(cause)
	operands := e.Store.Operands(n)
	reason := e.Store.Excerpt(cause) + " has no value"
	switch {
	case e.Store.Fault(cause) != nil:
		return e.faultError(n)
	case n.Kind == value.KindOp && n.Op() == syntax.Cast && n.Pos == syntax.NoPos:
		reason = fmt.Sprintf("%s does not fit in %s", e.Store.Excerpt(operands[0]), e.Store.TypeName(n.Type))
	case n.Kind == value.KindOp && (n.Op() == syntax.ListElem || n.Op() == syntax.ListSlice) && !slices.Contains(operands, value.Unset):
		list, _ := e.Store.AsList(operands[0])
		reason = fmt.Sprintf("index %s is out of range for a list of length %d", e.Store.Excerpt(operands[1]), len(list))
	case n.Kind == value.KindOp:
		reason = e.Store.Excerpt(cause) + " is not defined for these operands"
	}
	d := syntax.Errorf(pos, "%s cannot be evaluated: %s", what, reason)
	if n.Pos != syntax.NoPos && !e.Files.SameLine(pos, n.Pos) {
		d = d.WithNote(n.Pos, "the expression is here")
	}
	return d
}

// cause returns the innermost open value that keeps v open.
func (e *Evaluator) cause(v value.Value) value.Value {
	for {
		n := e.Store.Node(v)
		operands := e.Store.Operands(n)
		if body := value.BodyOf(n); body >= 0 && slices.ContainsFunc(operands[:body], value.Value.IsOpen) {
			operands = operands[:body]
		} else if body >= 0 {
			return v
		}
		i := slices.IndexFunc(operands, value.Value.IsOpen)
		if n.Kind == value.KindBits { // a reference to an unset field is no mistake there
			i = max(i, slices.IndexFunc(operands, func(bit value.Value) bool { return bit.IsOpen() && !e.isReference(bit) }))
		}
		if i < 0 {
			return v
		}
		v = operands[i]
	}
}

func (e *Evaluator) isReference(bit value.Value) bool {
	if n := e.Store.Node(bit); n.Kind == value.KindBitOf {
		bit = e.Store.Operands(n)[0]
	}
	return e.Store.Kind(bit) == value.KindVar
}

// needSound refuses a value that is sure to need a shift that is out of range.
func (e *Evaluator) needSound(v value.Value) {
	if n := e.Store.Fault(v); n != nil {
		e.failWith(e.faultError(n))
	}
}

func (e *Evaluator) faultError(shift *value.Node) syntax.Diagnostic {
	count, _ := e.Store.AsInt(e.Store.Operands(shift)[1])
	return syntax.Errorf(shift.Pos, "%s cannot shift by %d; the count must be from 0 to 63", shift.Op(), count)
}
