package eval

import (
	"iter"
	"maps"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A scope holds names. The nil scope is the top level.
type scope struct {
	outer *scope
	// A name means the first of these that has it. A variable whose
	// definition failed is None.
	defvars  map[string]value.Value
	bound    []boundName
	record   *value.Record
	template *value.Template

	ofOperator bool // the bound names are those of !foreach, !filter or !foldl
}

type boundName struct {
	name  string
	value value.Value
}

func (e *Evaluator) push(s scope) {
	s.outer = e.scope
	e.scope = &s
}

func (e *Evaluator) pop() { e.scope = e.scope.outer }

func recordScope(r *value.Record) scope {
	if r != nil && r.Class != nil {
		return scope{record: r, template: &r.Class.Template}
	}
	return scope{record: r}
}

// findField returns the index of a field of r, or -1.
func (e *Evaluator) findField(r *value.Record, name string) int {
	if symbol, ok := e.Store.LookupSymbol(name); ok && r != nil {
		return r.Layout.Find(symbol)
	}
	return -1
}

// local returns what a name means in the enclosing scopes.
func (e *Evaluator) local(name string) (value.Value, bool) {
	for s := e.scope; s != nil; s = s.outer {
		e.Store.Charge(1)
		if v, ok := s.defvars[name]; ok {
			return v, true
		}
		for _, bound := range s.bound {
			if bound.name == name {
				return bound.value, true
			}
		}
		if s.record != nil {
			if i := e.findField(s.record, name); i >= 0 {
				field := s.record.Layout.Fields()[i]
				return e.Store.Var(field.Name, field.Type), true
			}
		}
		if s.template == nil {
			continue
		}
		if i := e.findParam(s.template, name); i >= 0 {
			param := &s.template.Params[i]
			param.Used = true
			return e.Store.Var(param.Name, param.Type), true
		}
		if name == "NAME" {
			return e.Store.Var(s.template.Self, value.StringType), true
		}
	}
	return value.None, false
}

func (e *Evaluator) findParam(template *value.Template, name string) int {
	e.Store.Charge(len(template.Params) / 8)
	for i := range template.Params {
		if template.Params[i].Short == name {
			return i
		}
	}
	return -1
}

func (e *Evaluator) global(name string) (value.Value, bool) {
	if def := e.Store.Def(name); def != nil {
		return def.Ref, true
	}
	v, ok := e.Globals[name]
	return v, ok
}

// lookup returns the value of a name. In the name of a record, one that is not
// local stands for its own spelling.
func (e *Evaluator) lookup(x *syntax.Ident, mode mode) value.Value {
	v, ok := e.local(x.Name)
	if !ok && mode == asName {
		return e.Store.String(x.Name, false, x.Pos())
	}
	if !ok {
		v, ok = e.global(x.Name)
	}
	if ok && v != value.None {
		return v
	}
	r := e.record
	if ok || r != nil && r.Partial {
		panic(abandon{})
	}
	if r != nil && r.Class == nil && e.multiclass == nil {
		if name, _ := e.Store.AsString(r.Name); name == x.Name { // a def may refer to itself
			cast := value.Operation(syntax.Cast, r.Lineage.Type, x.Pos())
			return e.Store.Make(&cast, []value.Value{r.Name})
		}
	}
	if e.Classes[x.Name] != nil && !e.isLost(x.Name) {
		e.fail(x.Pos(), "%s is a class, not a value; an instance of it is written %[1]s<...>", x.Name)
	}
	e.failUnknown(x.Pos(), unknownName, x.Name, e.visibleNames)
	return value.None
}

func (e *Evaluator) visibleNames(yield func(string) bool) {
	lists := []iter.Seq[string]{maps.Keys(e.Globals), e.defNames}
	for s := e.scope; s != nil; s = s.outer {
		lists = append(lists, maps.Keys(s.defvars), e.fieldNames(s.record), paramNames(s.template))
		for _, bound := range s.bound {
			if !yield(bound.name) {
				return
			}
		}
	}
	for _, list := range lists {
		for name := range list {
			if !yield(name) {
				return
			}
		}
	}
}

func (e *Evaluator) defNames(yield func(string) bool) {
	for _, r := range e.Store.Records() {
		e.Store.Charge(4)
		if r.Class == nil && !r.Anonymous && !r.Broken && !yield(e.Store.Name(r)) {
			return
		}
	}
}

func (e *Evaluator) fieldNames(records ...*value.Record) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, r := range records {
			if r == nil {
				continue
			}
			for _, field := range r.Layout.Fields() {
				if !yield(e.Store.SymbolName(field.Name)) {
					return
				}
			}
		}
	}
}

func paramNames(template *value.Template) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; template != nil && i < len(template.Params) && yield(template.Params[i].Short); {
			i++
		}
	}
}

// defvar defines a variable in the innermost scope.
func (e *Evaluator) defvar(s *syntax.DefvarStmt) bool {
	name, vars := s.Name.Name, e.Globals
	_, exists := e.global(name)
	if e.scope != nil {
		if e.scope.defvars == nil {
			e.scope.defvars = map[string]value.Value{}
		}
		vars = e.scope.defvars
		_, exists = vars[name]
	}
	if exists || e.findField(e.record, name) >= 0 {
		e.failDuplicate(syntax.Errorf(s.Name.Pos(), "%s is already defined", name))
	}
	v := value.None
	ok := e.try(func() { v = e.value(s.Value, value.NoType) })
	if vars[name] = v; e.scope == nil {
		e.Store.WeighValues(v)
	}
	return ok
}

func (e *Evaluator) lookupClass(name string, pos syntax.Pos) *value.Record {
	if class := e.Classes[name]; class != nil {
		return class
	}
	switch {
	case e.lostNames[name]:
	case e.multiclasses[name] != nil:
		e.fail(pos, "%s is a multiclass, not a class; it is used with defm", name)
	case e.Store.Def(name) != nil:
		e.fail(pos, "%s is a def, not a class", name)
	default:
		if include, ok := e.Host.Declarer(name); ok {
			e.report(syntax.Errorf(pos, "unknown class %s; it needs include %q before this", name, include))
			panic(halt{})
		}
	}
	e.failUnknown(pos, unknownClass, name, maps.Keys(e.Classes))
	return nil
}

func (e *Evaluator) lookupMulticlass(name string, pos syntax.Pos) *multiclass {
	m := e.multiclasses[name]
	if m == nil && e.Classes[name] != nil {
		e.fail(pos, "%s is a class, not a multiclass; it is used with def", name)
	}
	if m == nil {
		e.failUnknown(pos, unknownMulticlass, name, maps.Keys(e.multiclasses))
	}
	return m
}

// typ returns the type that t spells.
func (e *Evaluator) typ(t *syntax.Type) value.Type {
	switch t.Kind {
	case syntax.BitType:
		return value.BitType
	case syntax.IntType:
		return value.IntType
	case syntax.StringType, syntax.CodeType:
		return value.StringType
	case syntax.DagType:
		return value.DagType
	case syntax.ListType:
		return e.Store.ListType(e.typ(t.Elem))
	case syntax.BitsType:
		if e.at = t.Pos(); t.Width < 0 {
			e.fail(t.Pos(), "bits<%d> has a negative width", t.Width)
		}
		value.CheckBitsWidth(t.Width)
		return e.Store.BitsType(int(t.Width))
	}
	if alias, ok := e.aliases[t.Name]; ok {
		return alias
	}
	class := e.lookupClass(t.Name, t.Pos())
	if class.Partial {
		panic(abandon{})
	}
	return class.Class.Type
}
