package eval

import (
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// foldList folds the operators whose first operand is the list to work on.
func (e *Evaluator) foldList(n *value.Node, x []value.Value) value.Value {
	s := e.Store
	list, ok := s.AsList(x[0])
	if !ok {
		return value.None
	}
	elem := s.Elem(s.TypeOf(x[0]))
	switch op := n.Op(); op {
	case syntax.Head, syntax.Tail:
		if len(list) == 0 {
			e.fail(n.Pos, "%s needs a list that is not empty", op)
		}
		if op == syntax.Head {
			return list[0]
		}
		return s.List(elem, list[1:])
	case syntax.ListElem:
		return e.element(list, x[1])
	case syntax.ListFlatten:
		return e.flatten(x[0], list, s.Elem(elem))
	}
	other, ok := s.AsList(x[1])
	if !ok {
		return value.None
	}
	base := len(e.stack)
	switch n.Op() {
	case syntax.ListConcat:
		e.stack = append(append(e.stack, list...), other...)
	case syntax.ListRemove:
		s.Charge(len(list) * len(other) / 2)
		for _, v := range list {
			if !slices.ContainsFunc(other, func(w value.Value) bool { return e.compare(syntax.Eq, v, w) == value.One }) {
				e.stack = append(e.stack, v)
			}
		}
	case syntax.ListSlice:
		for _, index := range other {
			e.stack = append(e.stack, e.element(list, index))
		}
	}
	return e.popList(elem, base)
}

// popList pops the values above base as a list, or gives None if one is None.
func (e *Evaluator) popList(elem value.Type, base int) value.Value {
	elements := e.stack[base:]
	e.stack = e.stack[:base]
	e.Store.Charge(len(elements) / 4)
	if slices.Contains(elements, value.None) {
		return value.None
	}
	return e.Store.List(elem, elements)
}

// element returns None for an index that is out of range. That is an error only
// if a def is left holding it, and descriptions rely on this.
func (e *Evaluator) element(list []value.Value, index value.Value) value.Value {
	if i, ok := e.Store.AsInt(index); ok && uint64(i) < uint64(len(list)) {
		return list[i]
	}
	return value.None
}

func (e *Evaluator) flatten(v value.Value, lists []value.Value, elem value.Type) value.Value {
	if elem == value.NoType {
		return v
	}
	base := len(e.stack)
	e.Store.Charge(len(lists))
	for _, list := range lists {
		elements, ok := e.Store.AsList(list)
		if !ok {
			elements = []value.Value{value.None}
		}
		e.stack = append(e.stack, elements...)
		value.CheckListLength(int64(len(e.stack) - base))
	}
	return e.popList(elem, base)
}

func (e *Evaluator) foldSplat(n *value.Node, v, times value.Value) value.Value {
	count, ok := e.Store.AsInt(times)
	if !ok || v == value.Unset {
		return value.None
	}
	if count < 0 {
		e.fail(n.Pos, "!listsplat cannot repeat a value %d times", count)
	}
	value.CheckListLength(count)
	return e.Store.List(e.Store.TypeOf(v), slices.Repeat([]value.Value{v}, int(count)))
}

func (e *Evaluator) foldRange(n *value.Node, x []value.Value) value.Value {
	var numbers [3]int64
	for i, v := range x {
		number, ok := e.Store.AsInt(v)
		if !ok {
			return value.None
		}
		numbers[i] = number
	}
	start, end, step := numbers[0], numbers[1], numbers[2]
	count, direction := through(start, end)
	switch {
	case n.Op() == syntax.Through:
		step = direction
	case step == 0:
		e.fail(n.Pos, "the step of !range cannot be 0")
	case start == end || (step < 0) != (direction < 0):
		count = 0
	default:
		count = int64(min((uint64((end-start)*direction)-1)/uint64(step*direction), 1<<62)) + 1
	}
	value.CheckListLength(count)
	base := len(e.stack)
	for i := range count {
		e.stack = append(e.stack, e.Store.Int(start+i*step))
	}
	return e.popList(value.IntType, base)
}

// foldIteration folds !foreach, !filter and !foldl.
func (e *Evaluator) foldIteration(n *value.Node, x []value.Value, m manner) value.Value {
	s := e.Store
	at := value.BodyOf(n)
	source, body := x[at-1], iterationBody{x[at], x[at+1:], m}
	list, ok := s.AsList(source)
	switch {
	case n.Op() == syntax.Foreach && s.Kind(source) == value.KindDag:
		return e.mapDag(source, body)
	case !ok:
		return value.None
	case n.Op() == syntax.Foldl:
		result := x[0]
		for _, element := range list {
			result = e.iterate(body, result, element)
		}
		return result
	}
	base := len(e.stack)
	for _, element := range list {
		result := e.iterate(body, element)
		if n.Op() == syntax.Filter {
			keep, known := s.AsInt(result)
			if !known {
				e.stack = e.stack[:base]
				return value.None
			}
			if result = element; keep == 0 {
				continue
			}
		}
		e.stack = append(e.stack, result)
	}
	return e.popList(s.Elem(n.Type), base)
}

type iterationBody struct {
	value     value.Value
	variables []value.Value // Small symbols
	manner    manner
}

// iterate returns the body with its variables set to values.
func (e *Evaluator) iterate(body iterationBody, values ...value.Value) value.Value {
	r := e.newResolver(body.manner.record)
	r.postpone = body.manner.postpone
	for i, v := range values {
		r.bindings = append(r.bindings, binding{name: value.Symbol(body.variables[i].Small()), value: v})
	}
	result := r.bound().resolve(body.value)
	r.release()
	return result
}
