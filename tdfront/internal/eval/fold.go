package eval

import (
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// apply returns the result of an operator where it is written.
func (e *Evaluator) apply(op syntax.Op, t value.Type, pos syntax.Pos, operands ...value.Value) value.Value {
	n := value.Operation(op, t, pos)
	return e.foldOrMake(&n, operands)
}

func (e *Evaluator) foldOrMake(n *value.Node, operands []value.Value) value.Value {
	if v := e.fold(n, operands, manner{record: e.record}); v != value.None {
		return v
	}
	return e.Store.Make(n, operands)
}

// fold returns what n comes to with the given operands, or None if they are
// not known well enough.
func (e *Evaluator) fold(n *value.Node, x []value.Value, m manner) value.Value {
	if n.Pos != syntax.NoPos {
		e.at = n.Pos
	}
	switch n.Kind {
	case value.KindBitOf:
		return e.Store.Bit(x[0], n.Index())
	case value.KindFieldOf:
		return e.foldField(n, x[0], m)
	case value.KindOp:
		return e.foldOperator(n, x, m)
	}
	return value.None
}

func (e *Evaluator) foldOperator(n *value.Node, x []value.Value, m manner) value.Value {
	switch n.Op() {
	case syntax.If:
		return e.choose(x[0], x[1], x[2])
	case syntax.Cond:
		return e.foldCond(n, x)
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.And, syntax.Or, syntax.Xor,
		syntax.Shl, syntax.Sra, syntax.Srl, syntax.Not, syntax.LogTwo:
		return e.foldArithmetic(n, x)
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return e.compare(n.Op(), x[0], x[1])
	case syntax.Cast:
		return e.foldCast(n, x[0], m)
	case syntax.IsA:
		return e.foldIsA(x[0], value.Type(x[1].Small()))
	case syntax.Exists:
		return e.foldExists(x[0], value.Type(x[1].Small()), m)
	case syntax.Instances:
		return e.foldInstances(n, x[0], value.Type(x[1].Small()), m)
	case syntax.Initialized:
		if x[0].IsOpen() {
			return value.None
		}
		return truth(x[0] != value.Unset)
	case syntax.Size, syntax.Empty:
		return e.foldSize(n.Op(), x[0])
	case syntax.Subst:
		return e.foldSubst(n, x[0], x[1], x[2])
	case syntax.StrConcat:
		return e.foldStrConcat(n, x[0], x[1])
	case syntax.Interleave:
		return e.foldInterleave(n, x[0], x[1])
	case syntax.Repr:
		return e.foldRepr(n, x[0])
	case syntax.Find, syntax.Match, syntax.Substr, syntax.ToLower, syntax.ToUpper:
		return e.foldString(n, x)
	case syntax.Foreach, syntax.Filter, syntax.Foldl:
		return e.foldIteration(n, x, m)
	case syntax.Range, syntax.Through:
		return e.foldRange(n, x)
	case syntax.ListSplat:
		return e.foldSplat(n, x[0], x[1])
	case syntax.Head, syntax.Tail, syntax.ListConcat, syntax.ListFlatten, syntax.ListRemove, syntax.ListElem, syntax.ListSlice:
		return e.foldList(n, x)
	case syntax.Dag:
		return e.foldMakeDag(n, x[0], x[1], x[2])
	}
	return e.foldDag(n, x)
}

// truth returns the int 1 or 0.
func truth(b bool) value.Value {
	if b {
		return value.Small(1)
	}
	return value.Small(0)
}

// choose returns the arm that cond takes, or None.
func (e *Evaluator) choose(cond, ifTrue, ifFalse value.Value) value.Value {
	switch n, ok := e.Store.AsInt(cond); {
	case !ok:
		return value.None
	case n != 0:
		return ifTrue
	}
	return ifFalse
}

func (e *Evaluator) foldCond(n *value.Node, x []value.Value) value.Value {
	for i := 0; i < len(x); i += 2 {
		holds, ok := e.Store.AsInt(x[i])
		if !ok {
			return value.None
		}
		if holds != 0 {
			return e.condResult(n, x[i+1])
		}
	}
	e.fail(n.Pos, "no condition of this !cond is true")
	return value.None
}

func (e *Evaluator) condResult(n *value.Node, v value.Value) value.Value {
	result := e.Store.Cast(v, n.Type)
	if result == value.None {
		e.fail(n.Pos, "this !cond has type %s, so it cannot be %s", e.Store.TypeName(n.Type), e.typed(v))
	}
	return result
}

func (e *Evaluator) foldSize(op syntax.Op, v value.Value) value.Value {
	var size int
	if list, ok := e.Store.AsList(v); ok {
		size = len(list)
	} else if dag, ok := e.Store.AsDag(v); ok {
		size = len(dag.Parts) - 1
	} else if text, ok := e.Store.AsString(v); ok {
		size = len(text)
	} else {
		return value.None
	}
	if op == syntax.Empty {
		return truth(size == 0)
	}
	return value.Small(size)
}
