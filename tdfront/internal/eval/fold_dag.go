package eval

import (
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// foldDag folds the operators whose first operand is the dag to work on.
func (e *Evaluator) foldDag(n *value.Node, x []value.Value) value.Value {
	s := e.Store
	dag, ok := s.AsDag(x[0])
	if !ok {
		return value.None
	}
	switch n.Op() {
	case syntax.Con:
		return e.foldCon(n, dag, x[1])
	case syntax.GetDagOp:
		op := dag.Parts[0]
		if op.IsOpen() && !s.IsA(s.TypeOf(op), n.Type) {
			return value.None
		}
		if !s.IsA(s.TypeOf(op), n.Type) {
			e.fail(n.Pos, "the operator of this dag is %s, which is no %s", e.typed(op), s.TypeName(n.Type))
		}
		return op
	case syntax.GetDagOpName:
		return nameOrUnset(dag, 0)
	case syntax.SetDagOp:
		if !x[1].IsDef() {
			return value.None
		}
		return s.Dag(withName(withPart(dag, 0, x[1]), 0, value.None))
	case syntax.SetDagOpName:
		if s.Kind(x[1]) != value.KindString {
			return value.None
		}
		return s.Dag(withName(dag, 0, x[1]))
	}
	i := e.dagIndex(n, dag, x[1])
	switch {
	case i < 0:
		return value.None
	case n.Op() == syntax.GetDagName:
		return nameOrUnset(dag, i)
	case n.Op() == syntax.SetDagName:
		if s.Kind(x[2]) == value.KindString {
			return s.Dag(withName(dag, i, x[2]))
		}
		if x[2] != value.Unset {
			e.warn(n.Pos, "the dag is known before the name %s is, so !setdagname leaves no name, as in LLVM", s.Excerpt(x[2]))
		}
		return s.Dag(withName(dag, i, value.None))
	case n.Op() == syntax.SetDagArg:
		return s.Dag(withPart(dag, i, x[2]))
	case s.Convertible(s.TypeOf(dag.Parts[i]), n.Type):
		return dag.Parts[i]
	}
	return value.Unset
}

func nameOrUnset(dag value.Dag, i int) value.Value {
	if name := dag.Name(i); name != value.None {
		return name
	}
	return value.Unset
}

func withPart(dag value.Dag, i int, v value.Value) value.Dag {
	dag.Parts = slices.Clone(dag.Parts)
	dag.Parts[i] = v
	return dag
}

func withName(dag value.Dag, i int, name value.Value) value.Dag {
	dag.Labels = slices.Clone(dag.Labels)
	dag.Labels[2*i] = name
	return dag
}

// dagIndex returns the part that an index or a name selects, or -1 if the key
// is not known yet.
func (e *Evaluator) dagIndex(n *value.Node, dag value.Dag, key value.Value) int {
	if i, ok := e.Store.AsInt(key); ok {
		if i < 0 || i >= int64(len(dag.Parts)-1) {
			e.fail(n.Pos, "index %d is out of range for a dag of %d arguments", i, len(dag.Parts)-1)
		}
		return int(i) + 1
	}
	name, ok := e.Store.AsString(key)
	if !ok {
		return -1
	}
	e.Store.Charge(len(dag.Parts) * (1 + len(name)/256))
	for i := 1; i < len(dag.Parts); i++ {
		if has, ok := e.Store.AsString(dag.Name(i)); ok && has == name {
			return i
		}
	}
	e.fail(n.Pos, "this dag has no argument $%s", name)
	return -1
}

func (e *Evaluator) foldCon(n *value.Node, a value.Dag, other value.Value) value.Value {
	b, ok := e.Store.AsDag(other)
	if !ok {
		return value.None
	}
	x, y := a.Parts[0], b.Parts[0]
	switch {
	case !x.IsDef() && x != value.Unset || !y.IsDef() && y != value.Unset:
		return value.None
	case x.IsDef() && y.IsDef() && x != y:
		e.fail(n.Pos, "!con needs dags with the same operator, not %s and %s", e.Store.Excerpt(x), e.Store.Excerpt(y))
	}
	base := len(e.stack)
	e.stack = append(append(e.stack, a.Parts...), b.Parts[1:]...)
	middle := len(e.stack)
	e.stack = append(append(e.stack, a.Labels...), b.Labels[2:]...)
	joined := value.Dag{Parts: e.stack[base:middle], Labels: e.stack[middle:]}
	e.stack = e.stack[:base]
	if x == value.Unset {
		joined.Parts[0] = y
	}
	if a.Name(0) == value.None {
		joined.Labels[0] = b.Name(0)
	}
	return e.Store.Dag(joined)
}

// foldMakeDag folds !dag, where ? may stand for either list.
func (e *Evaluator) foldMakeDag(n *value.Node, op, argList, nameList value.Value) value.Value {
	s := e.Store
	args, hasArgs := s.AsList(argList)
	names, hasNames := s.AsList(nameList)
	switch {
	case hasArgs && nameList == value.Unset:
		names = slices.Repeat([]value.Value{value.Unset}, len(args))
	case hasNames && argList == value.Unset:
		args = slices.Repeat([]value.Value{value.Unset}, len(names))
	case !hasArgs || !hasNames || len(args) != len(names):
		return value.None
	}
	s.Charge(len(args))
	pos := value.Small(n.Pos)
	dag := value.Dag{Parts: append([]value.Value{op}, args...), Labels: append(make([]value.Value, 0, 2*len(args)+2), value.None, pos)}
	for _, name := range names {
		if name == value.Unset {
			name = value.None
		} else if s.Kind(name) != value.KindString {
			return value.None
		}
		dag.Labels = append(dag.Labels, name, pos)
	}
	return s.Dag(dag)
}

// mapDag applies the body of a !foreach to the operator and the leaves of a dag.
func (e *Evaluator) mapDag(v value.Value, body iterationBody) value.Value {
	dag, _ := e.Store.AsDag(v)
	dag.Parts = slices.Clone(dag.Parts)
	e.depth++
	for i, part := range dag.Parts {
		if i > 0 && e.Store.Kind(part) == value.KindDag {
			dag.Parts[i] = e.mapDag(part, body)
		} else {
			dag.Parts[i] = e.iterate(body, part)
		}
	}
	e.depth--
	return e.Store.Dag(dag)
}
