package eval

import (
	"math"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// call checks the operands of a bang operator and applies it.
func (e *Evaluator) call(x *syntax.Call, want value.Type) value.Value {
	c := call{x, e, want}
	c.checkCount()
	given := c.typeArgument()
	const bit, integer, text, dag = value.BitType, value.IntType, value.StringType, value.DagType
	switch x.Op {
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.And, syntax.Or, syntax.Xor, syntax.Shl, syntax.Sra, syntax.Srl:
		return c.chain(c.gives(integer))
	case syntax.StrConcat:
		return c.chain(c.gives(text))
	case syntax.Con:
		return c.chain(c.gives(dag))
	case syntax.ListConcat:
		return c.chain(want)
	case syntax.ListRemove:
		return c.chain(value.NoType)
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return c.comparison()
	case syntax.Not, syntax.LogTwo, syntax.Initialized:
		return c.apply(integer, c.any(0))
	case syntax.Repr, syntax.ToLower, syntax.ToUpper, syntax.GetDagOpName:
		return c.apply(text, c.any(0))
	case syntax.Cast, syntax.GetDagOp:
		return c.apply(given, c.any(0))
	case syntax.IsA:
		return c.apply(integer, c.any(0), value.Small(given))
	case syntax.Exists:
		return c.apply(integer, c.like(0, text), value.Small(given))
	case syntax.Instances:
		return c.apply(e.Store.ListType(given), c.optional(0, e.Store.String(".*", false, x.Pos())), value.Small(given))
	case syntax.Match:
		return c.apply(c.gives(bit), c.like(0, text), c.like(1, text))
	case syntax.Substr:
		return c.apply(c.gives(text), c.exactly(0, text), c.exactly(1, integer), c.optional(2, e.Store.Int(math.MaxInt64)))
	case syntax.Find:
		return c.apply(c.gives(integer), c.exactly(0, text), c.exactly(1, text), c.optional(2, e.Store.Int(0)))
	case syntax.GetDagArg:
		return c.apply(c.gives(given), c.like(0, dag), c.any(1))
	case syntax.GetDagName:
		return c.apply(c.gives(text), c.like(0, dag), c.like(1, integer))
	case syntax.SetDagOp:
		return c.apply(c.gives(dag), c.like(0, dag), c.like(1, value.AnyRecordType))
	case syntax.SetDagOpName:
		return c.apply(c.gives(dag), c.like(0, dag), c.like(1, text))
	case syntax.SetDagArg:
		return c.apply(dag, c.exactly(0, dag), c.any(1), c.any(2))
	case syntax.SetDagName:
		return c.apply(dag, c.exactly(0, dag), c.any(1), c.exactly(2, text))
	case syntax.Dag:
		return c.makeDag()
	case syntax.If, syntax.Cond:
		return c.conditional()
	case syntax.Subst:
		target, replacement, v := c.any(0), e.operand(x.Args[1], want), e.operand(x.Args[2], want)
		return c.apply(c.typeOf(2, v), target, replacement, v)
	case syntax.Foreach, syntax.Filter:
		return c.mapping()
	case syntax.Foldl:
		return c.foldl()
	case syntax.Range:
		return c.makeRange()
	}
	return c.listOperator()
}

// chain applies an operator to operands of the type t, grouping from the right.
// Lists widen t to cover them all.
func (c call) chain(t value.Type) value.Value {
	e := c.e
	ofLists := c.Op == syntax.ListConcat || c.Op == syntax.ListRemove
	base := len(e.stack)
	for i := range c.Args {
		v, joined := c.joined(i, t)
		e.stack = append(e.stack, v)
		if ofLists {
			if t = joined; e.Store.Elem(t) == value.NoType {
				c.refuse(i, v, "a list")
			}
		}
	}
	result := e.stack[len(e.stack)-1]
	for i := len(e.stack) - 2; i >= base; i-- {
		result = c.apply(t, e.stack[i], result)
	}
	e.stack = e.stack[:base]
	return result
}

func (c call) comparison() value.Value {
	s := c.e.Store
	result := c.gives(value.BitType)
	a, t := c.joined(0, value.NoType)
	switch {
	case t == value.StringType || s.Convertible(t, value.IntType):
	case c.Op != syntax.Eq && c.Op != syntax.Ne:
		c.refuse(0, a, "a number or a string")
	case !s.IsRecordType(t):
		c.refuse(0, a, "a number, a string or a record")
	}
	return c.apply(result, a, c.like(1, t))
}

// conditional checks !if and !cond, whose type covers all their arms.
func (c call) conditional() value.Value {
	e := c.e
	operands, t := make([]value.Value, len(c.Args)), value.NoType
	for i, x := range c.Args {
		if i == 0 {
			operands[i] = c.any(i)
			continue
		}
		e.arms++
		if c.Op == syntax.Cond && i%2 == 0 {
			operands[i] = c.any(i)
		} else {
			operands[i] = e.operand(x, c.want)
			t = e.join(t, operands[i], x, "the other arms")
		}
		e.arms--
	}
	if t == value.NoType {
		e.fail(c.Pos(), "the type of this %s is not known, because all its arms are ?", c.Op)
	}
	return c.apply(t, operands...)
}

func (c call) listOperator() value.Value {
	s := c.e.Store
	switch c.Op {
	case syntax.Size, syntax.Empty:
		v := c.any(0)
		if t := s.TypeOf(v); t != value.StringType && t != value.DagType && s.Elem(t) == value.NoType {
			c.refuse(0, v, "a list, a string or a dag")
		}
		return c.apply(value.IntType, v)
	case syntax.ListSplat:
		v := c.any(0)
		t := c.gives(s.ListType(c.typeOf(0, v)))
		count := c.any(1)
		if s.TypeOf(count) != value.IntType {
			c.refuse(1, count, c.noun(value.IntType))
		}
		return c.apply(t, v, count)
	}
	list, elem := c.list(0)
	switch {
	case c.Op == syntax.Interleave:
		if elem != value.StringType && !s.Convertible(elem, value.IntType) {
			c.refuse(0, list, "a list of strings or numbers")
		}
		return c.apply(c.gives(value.StringType), list, c.like(1, value.StringType))
	case c.Op == syntax.Head, c.Op == syntax.ListFlatten && s.Elem(elem) != value.NoType:
		return c.apply(elem, list)
	}
	return c.apply(s.TypeOf(list), list)
}

func (c call) makeRange() value.Value {
	s := c.e.Store
	operands := []value.Value{s.Int(0), value.None, s.Int(1)}
	for i := range c.Args {
		v := c.any(i)
		if len(c.Args) == 1 && s.Elem(s.TypeOf(v)) != value.NoType {
			v = c.e.apply(syntax.Size, value.IntType, c.Pos(), v)
		}
		if s.TypeOf(v) != value.IntType {
			c.refuse(i, v, c.noun(value.IntType))
		}
		if len(c.Args) == 1 {
			i = 1
		}
		operands[i] = v
	}
	return c.apply(s.ListType(value.IntType), operands...)
}

func (c call) makeDag() value.Value {
	s := c.e.Store
	op, args, names := c.any(0), c.any(1), c.exactly(2, s.ListType(value.StringType))
	if args == value.Unset && names == value.Unset || args != value.Unset && s.Elem(s.TypeOf(args)) == value.NoType {
		c.refuse(1, args, "a list")
	}
	return c.apply(value.DagType, op, args, names)
}

// mapping checks !foreach and !filter.
func (c call) mapping() value.Value {
	s := c.e.Store
	source := c.any(1)
	t := s.TypeOf(source)
	elem, wantBody := s.Elem(t), s.Elem(c.want)
	switch {
	case t == value.DagType && c.Op == syntax.Foreach:
		elem = c.gives(value.DagType)
	case elem == value.NoType:
		c.refuse(1, source, "a list")
	case c.want != value.NoType && wantBody == value.NoType:
		c.e.fail(c.Pos(), "expected a value of type %s, but %s gives a list", s.TypeName(c.want), c.Op)
	case c.want != value.NoType && c.Op == syntax.Filter:
		wantBody = value.IntType
	}
	body, variables := c.body(wantBody, c.Args[:1], elem)
	if c.Op == syntax.Foreach && t != value.DagType {
		t = s.ListType(c.typeOf(2, body))
	}
	return c.apply(t, source, body, variables[0])
}

func (c call) foldl() value.Value {
	start := c.any(0)
	t := c.typeOf(0, start)
	list, elem := c.list(1)
	body, variables := c.body(value.NoType, c.Args[2:4], t, elem)
	if c.e.Store.TypeOf(body) != t {
		c.refuse(4, body, c.noun(t)+", as its first operand is,")
	}
	return c.apply(t, start, list, body, variables[0], variables[1])
}

// body evaluates the last operand with new variables, which it returns as
// Small symbols.
func (c call) body(want value.Type, names []syntax.Expr, types ...value.Type) (body value.Value, variables []value.Value) {
	e, record := c.e, c.e.record
	inner := recordScope(record)
	inner.ofOperator = true
	e.push(inner)
	for i, x := range names {
		name, ok := x.(*syntax.Ident)
		if !ok {
			e.fail(syntax.Start(x), "%s needs the name of a new variable here", c.Op)
		}
		if e.findField(record, name.Name) >= 0 || e.isOperatorVariable(name.Name) {
			e.fail(x.Pos(), "%s is already defined, so it cannot be the variable of %s", name.Name, c.Op)
		}
		symbol := e.Store.Symbol(name.Name)
		e.scope.bound = append(e.scope.bound, boundName{name.Name, e.Store.Var(symbol, types[i])})
		variables = append(variables, value.Small(symbol))
	}
	body = e.operand(c.Args[len(c.Args)-1], want)
	e.pop()
	return body, variables
}

func (e *Evaluator) isOperatorVariable(name string) bool {
	for s := e.scope; s != nil && s.ofOperator; s = s.outer {
		for _, bound := range s.bound {
			if bound.name == name {
				return true
			}
		}
	}
	return false
}
