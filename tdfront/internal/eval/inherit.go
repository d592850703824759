package eval

import (
	"slices"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// arguments are template arguments as they were given.
type arguments struct {
	binders []value.Value // each a Small value.Binder
	values  []value.Value
}

// A mismatch deals with an argument whose type is not that of its parameter.
// It is given the error to report, and the two types.
type mismatch func(d syntax.Diagnostic, has, needs value.Type)

// arguments evaluates the arguments of ref and converts them to the types of a
// template. If tolerate is not nil, they keep their own types, right or wrong.
func (e *Evaluator) arguments(ref *syntax.Instance, template *value.Template, tolerate mismatch) arguments {
	params, count := template.Params, len(ref.Args)
	if count > len(params) {
		e.fail(syntax.Start(ref.Args[len(params)].Value), "%s takes at most %d template arguments, but has %d", ref.Class, len(params), count)
	}
	both := make([]value.Value, 2*count)
	args := arguments{both[:count], both[count:]}
	given := make([]bool, len(params))
	e.Store.Charge(len(params))
	ok := true
	for i, arg := range ref.Args {
		index := e.paramIndex(ref, i, template)
		if given[index] {
			e.fail(arg.Name.Pos(), "template argument %s is given twice", params[index].Short)
		}
		given[index], args.binders[i] = true, value.Small(value.NewBinder(index, arg.Name != nil))
		ok = e.try(func() { args.values[i] = e.value(arg.Value, params[index].Type) }) && ok
	}
	for i, arg := range ref.Args {
		param, v := &params[value.Binder(args.binders[i].Small()).Param()], args.values[i]
		if v == value.None {
			continue
		}
		if v == value.Unset && arg.Name != nil {
			e.fail(syntax.Start(arg.Value), "a template argument that is given by name cannot be ?")
		}
		converted := e.Store.Cast(v, param.Type)
		if tolerate == nil {
			args.values[i] = converted
		}
		if converted != value.None {
			continue
		}
		d := syntax.Errorf(syntax.Start(arg.Value), "template argument %s of %s has type %s, but is given %s",
			param.Short, ref.Class, e.Store.TypeName(param.Type), e.typed(v)).WithNote(param.Pos, "%s is declared here", param.Short)
		if tolerate != nil {
			tolerate(d, e.Store.TypeOf(v), param.Type)
		} else {
			ok = false
			e.report(d)
		}
	}
	if !ok {
		panic(abandon{})
	}
	for i := range params {
		if param := &params[i]; !given[i] && !e.Store.IsComplete(param.Default) {
			e.failWith(syntax.Errorf(ref.Pos(), "%s needs a value for its template argument %s", ref.Class, param.Short).
				WithNote(param.Pos, "%s is declared here", param.Short))
		}
	}
	return args
}

// paramIndex returns which template argument the i-th argument of ref is for.
func (e *Evaluator) paramIndex(ref *syntax.Instance, i int, template *value.Template) int {
	name := ref.Args[i].Name
	if name == nil {
		if i > 0 && ref.Args[i-1].Name != nil {
			e.fail(syntax.Start(ref.Args[i].Value), "a template argument without a name cannot follow one with a name")
		}
		return i
	}
	index := e.findParam(template, name.Name)
	if index < 0 {
		e.fail(name.Pos(), "%s has no template argument %s%s", ref.Class, name.Name, suggest.Hint(name.Name, paramNames(template)))
	}
	return index
}

// bindArguments appends a binding for each argument of a template.
func (e *Evaluator) bindArguments(bindings []binding, template *value.Template, args arguments) []binding {
	e.Store.Charge(len(template.Params) / 4)
	base := len(bindings)
	for i := range template.Params {
		bindings = append(bindings, binding{name: template.Params[i].Name, value: template.Params[i].Default})
	}
	for i, binder := range args.binders {
		bindings[base+value.Binder(binder.Small()).Param()].value = args.values[i]
	}
	return bindings
}

// parent evaluates a reference to a class.
func (e *Evaluator) parent(ref *syntax.Instance) (*value.Record, arguments) {
	class := e.lookupClass(ref.Class, ref.Pos())
	if class.Partial {
		panic(abandon{})
	}
	args := e.arguments(ref, &class.Class.Template, nil)
	if class.Broken {
		panic(abandon{})
	}
	return class, args
}

// inherit makes class a parent of r.
func (e *Evaluator) inherit(r, class *value.Record, args arguments, pos syntax.Pos) {
	switch e.at = pos; {
	case r == class || r.Class != nil && class.IsA(r):
		e.fail(pos, "%s cannot inherit from itself", e.describe(r))
	case r.IsA(class):
		e.fail(pos, "%s already inherits from %s", e.describe(r), e.Store.Name(class))
	}
	e.takeFields(r, class, pos)
	r.Checks = append(r.Checks, class.Checks...)
	e.Store.Allocate(12 * len(class.Checks))
	self := r.Name
	if r.Class != nil {
		self = e.Store.Var(r.Class.Self, value.StringType)
	}
	if !r.Broken {
		e.enter(inParent, pos, class)
		res := e.newResolver(r)
		res.bindings = append(e.bindArguments(res.bindings, &class.Class.Template, args), binding{name: class.Class.Self, value: self})
		res.bound().resolveRecord()
		res.release()
		e.leave()
	}
	e.Store.AddParent(r, class)
}

func (e *Evaluator) takeFields(r, class *value.Record, pos syntax.Pos) {
	e.Store.Charge(4 + len(class.Values)/8 + len(r.Lineage.Ancestors)/16)
	e.Store.Allocate(4 * len(class.Values))
	if len(r.Values) == 0 {
		r.Layout, r.Values = class.Layout, slices.Clone(class.Values)
	} else {
		merge, had := e.Store.Merge(r.Layout, class.Layout), len(r.Values)
		values := make([]value.Value, len(merge.Layout.Fields()))
		for i, slot := range merge.Slots {
			if int(slot) < had {
				e.redeclare(r, int(slot), class.Layout.Fields()[i], class.Values[i], pos)
			} else {
				values[slot] = class.Values[i]
			}
		}
		copy(values, r.Values)
		r.Layout, r.Values = merge.Layout, values
	}
	e.Store.NoteParent(r, class)
}

// inheritDespiteError gives r the fields of a parent that it failed to inherit
// from, if that is known, so that the rest of r can still be checked.
func (e *Evaluator) inheritDespiteError(r, class *value.Record) {
	r.Broken = true
	if class == nil || class.Partial || class == r || r.Class != nil && class.IsA(r) ||
		!e.try(func() { e.takeFields(r, class, syntax.NoPos) }) {
		r.Partial = true
		return
	}
	e.Store.AddParent(r, class)
}
