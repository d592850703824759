package eval

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/tdgo/tdgo/tdfront/internal/value"
)

func (e *Evaluator) foldField(n *value.Node, def value.Value, m manner) value.Value {
	if !def.IsDef() {
		return value.None
	}
	r, name := e.Store.Record(def), n.Symbol()
	v := r.Get(name)
	switch {
	case r == m.record:
		e.fail(n.Pos, "%s cannot read its own field %s through its name; write just %[2]s", e.describe(r), e.Store.SymbolName(name))
	case v == value.None:
		e.fail(n.Pos, "%s has no field %s", e.describe(r), e.Store.SymbolName(name))
	case v.IsOpen():
		return value.None
	}
	return v
}

func (e *Evaluator) foldCast(n *value.Node, v value.Value, m manner) value.Value {
	s := e.Store
	if n.Type == value.StringType {
		if v.IsDef() {
			return s.String(s.Name(s.Record(v)), false, n.Pos)
		}
		if number, ok := s.AsInt(v); ok {
			return s.String(strconv.FormatInt(number, 10), false, n.Pos)
		}
	}
	name, ok := s.AsString(v)
	if !ok || !s.IsRecordType(n.Type) {
		return s.Convert(v, n.Type)
	}
	def := e.defNamed(name, m)
	switch {
	case def == nil && m.final:
		e.failUnknown(n.Pos, unknownDef, name, e.defNames)
	case def == nil:
		return value.None
	case !s.IsA(def.Lineage.Type, n.Type):
		e.fail(n.Pos, "%s cannot be cast to %s, which it does not inherit from", name, s.TypeName(n.Type))
	}
	return def.Ref
}

// defNamed returns the def with the given name, which at the last moment may
// be the one that is being defined.
func (e *Evaluator) defNamed(name string, m manner) *value.Record {
	e.Store.Charge(1 + len(name)/64)
	def := e.Store.Def(name)
	if def == nil && m.final && m.record != nil && e.Store.Name(m.record) == name {
		return m.record
	}
	return def
}

func (e *Evaluator) foldIsA(v value.Value, t value.Type) value.Value {
	has := e.Store.TypeOf(v)
	switch {
	case v == value.Unset:
		return value.None
	case e.Store.Convertible(has, t):
		return truth(true)
	case e.Store.IsRecordType(t) && !v.IsDef() && (v.IsOpen() || e.Store.Convertible(t, has)):
		return value.None // it may turn out to be of a subclass
	}
	return truth(false)
}

func (e *Evaluator) foldExists(v value.Value, t value.Type, m manner) value.Value {
	name, ok := e.Store.AsString(v)
	if !ok {
		return value.None
	}
	def := e.defNamed(name, m)
	switch {
	case def != nil:
		return truth(e.Store.IsA(def.Lineage.Type, t))
	case !m.final:
		return value.None
	case e.isLost(name):
		panic(abandon{})
	}
	return truth(false)
}

func (e *Evaluator) foldInstances(n *value.Node, v value.Value, t value.Type, m manner) value.Value {
	s := e.Store
	source, ok := s.AsString(v)
	if !ok || m.record != nil && !m.final {
		return value.None
	}
	pattern := e.pattern(source, n.Pos)
	var defs []value.Value
	for has, group := range e.defsByType {
		if s.Charge(1); len(group) > 0 && s.IsA(value.Type(has), t) {
			for _, def := range group {
				if e.matches(pattern, s.Name(s.Record(def))) {
					defs = append(defs, def)
				}
			}
		}
	}
	s.Charge(len(defs) * bits.Len(uint(len(defs))))
	slices.SortFunc(defs, func(a, b value.Value) int { return value.CompareNames(s.Name(s.Record(a)), s.Name(s.Record(b))) })
	return s.List(t, defs)
}
