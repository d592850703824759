package eval

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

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

func (e *Evaluator) foldArithmetic(n *value.Node, x []value.Value) value.Value {
	a, ok := e.Store.AsInt(x[0])
	if !ok {
		return value.None
	}
	b, ok := e.Store.AsInt(x[len(x)-1])
	if !ok {
		return value.None
	}
	switch n.Op() {
	case syntax.Not:
		return truth(a == 0)
	case syntax.LogTwo:
		if a <= 0 {
			e.fail(n.Pos, "!logtwo needs a positive number, not %d", a)
		}
		a = int64(bits.Len64(uint64(a)) - 1)
	case syntax.Add:
		a += b
	case syntax.Sub:
		a -= b
	case syntax.Mul:
		a *= b
	case syntax.Div:
		if b == 0 {
			e.fail(n.Pos, "division by zero")
		}
		if a == math.MinInt64 && b == -1 {
			e.fail(n.Pos, "%d divided by -1 does not fit in 64 bits", a)
		}
		a /= b
	case syntax.And:
		a &= b
	case syntax.Or:
		a |= b
	case syntax.Xor:
		a ^= b
	default:
		return e.shift(n.Op(), a, uint64(b))
	}
	return e.Store.Int(a)
}

func (e *Evaluator) shift(op syntax.Op, a int64, count uint64) value.Value {
	switch {
	case count >= 64:
		return value.None // see Store.Fault
	case op == syntax.Shl:
		return e.Store.Int(a << count)
	case op == syntax.Sra:
		return e.Store.Int(a >> count)
	}
	return e.Store.Int(int64(uint64(a) >> count))
}

func (e *Evaluator) compare(op syntax.Op, a, b value.Value) value.Value {
	order, ok := e.order(a, b)
	if !ok && (op == syntax.Eq || op == syntax.Ne) && a.IsDef() && b.IsDef() {
		order, ok = cmp.Compare(a, b), true
	}
	switch {
	case !ok:
		return value.None
	case order < 0:
		return value.BitOf(op == syntax.Ne || op == syntax.Lt || op == syntax.Le)
	case order > 0:
		return value.BitOf(op == syntax.Ne || op == syntax.Gt || op == syntax.Ge)
	}
	return value.BitOf(op == syntax.Eq || op == syntax.Le || op == syntax.Ge)
}

// order compares two numbers or two strings.
func (e *Evaluator) order(a, b value.Value) (int, bool) {
	if x, ok := e.Store.AsString(a); ok {
		y, ok := e.Store.AsString(b)
		e.Store.Charge(min(len(x), len(y)) / 256)
		return strings.Compare(x, y), ok
	}
	x, ok := e.Store.AsInt(a)
	y, alsoOK := e.Store.AsInt(b)
	return cmp.Compare(x, y), ok && alsoOK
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
