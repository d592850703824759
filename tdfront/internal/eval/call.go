package eval

import (
	"fmt"
	"math"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// many is the most operands of an operator that takes any number.
const many = math.MaxInt

// operandCounts returns how many operands op takes.
func operandCounts(op syntax.Op) (least, most int) {
	switch op {
	case syntax.Instances:
		return 0, 1
	case syntax.Cast, syntax.Empty, syntax.Exists, syntax.GetDagOp, syntax.GetDagOpName, syntax.Head, syntax.Initialized,
		syntax.IsA, syntax.ListFlatten, syntax.LogTwo, syntax.Not, syntax.Repr, syntax.Size, syntax.Tail, syntax.ToLower, syntax.ToUpper:
		return 1, 1
	case syntax.Range:
		return 1, 3
	case syntax.Add, syntax.And, syntax.Con, syntax.Cond, syntax.ListConcat, syntax.Mul, syntax.Or, syntax.StrConcat, syntax.Xor:
		return 2, many
	case syntax.Find, syntax.Substr:
		return 2, 3
	case syntax.Dag, syntax.Filter, syntax.Foreach, syntax.If, syntax.SetDagArg, syntax.SetDagName, syntax.Subst:
		return 3, 3
	case syntax.Foldl:
		return 5, 5
	}
	return 2, 2
}

// A call is a use of an operator that is being checked.
type call struct {
	*syntax.Call
	e    *Evaluator
	want value.Type
}

func (c call) checkCount() {
	least, most := operandCounts(c.Op)
	if least <= len(c.Args) && len(c.Args) <= most {
		return
	}
	count := fmt.Sprint(least)
	if most == many {
		count += " or more"
	} else if most > least {
		count += fmt.Sprint(" to ", most)
	}
	c.e.fail(c.Pos(), "the number of operands of %s must be %s, not %d", c.Op, count, len(c.Args))
}

func (c call) typeArgument() value.Type {
	ofRecords := c.Op == syntax.Exists || c.Op == syntax.Instances || c.Op == syntax.GetDagOp
	takesOne := ofRecords || c.Op == syntax.Cast || c.Op == syntax.IsA || c.Op == syntax.GetDagArg
	switch {
	case c.Type == nil && (!takesOne || c.Op == syntax.GetDagOp):
		return value.AnyRecordType
	case c.Type == nil:
		c.e.fail(c.Pos(), "%s needs a type, as in %[1]s<T>(...)", c.Op)
	case !takesOne:
		c.e.fail(c.Type.Pos(), "%s takes no type", c.Op)
	}
	t := c.e.typ(c.Type)
	if ofRecords && !c.e.Store.IsRecordType(t) {
		c.e.fail(c.Type.Pos(), "%s needs a class, not the type %s", c.Op, c.e.Store.TypeName(t))
	}
	return t
}

func (c call) apply(t value.Type, operands ...value.Value) value.Value {
	return c.e.apply(c.Op, t, c.Pos(), operands...)
}

// gives returns t, the type of the result, once it is seen to suit the context.
func (c call) gives(t value.Type) value.Type {
	if s := c.e.Store; c.want != value.NoType && !s.Convertible(t, c.want) {
		c.e.fail(c.Pos(), "expected a value of type %s, but %s gives %s", s.TypeName(c.want), c.Op, s.TypeName(t))
	}
	return t
}

// refuse reports that operand i, which is v, is not what the operator needs.
func (c call) refuse(i int, v value.Value, needed string) {
	d := syntax.Errorf(syntax.Start(c.Args[i]), "%s needs %s here, not %s", c.Op, needed, c.e.typed(v))
	if !c.e.Files.SameLine(d.Pos, c.Pos()) {
		d = d.WithNote(c.Pos(), "the operator is here")
	}
	c.e.failWith(d)
}

func (c call) any(i int) value.Value { return c.e.operand(c.Args[i], value.NoType) }

func (c call) typeOf(i int, v value.Value) value.Type {
	if v == value.Unset {
		c.refuse(i, v, "a value")
	}
	return c.e.Store.TypeOf(v)
}

// joined evaluates operand i, and returns a type that covers both it and t.
func (c call) joined(i int, t value.Type) (value.Value, value.Type) {
	v := c.e.operand(c.Args[i], t)
	has := c.typeOf(i, v)
	if t != value.NoType {
		if has = c.e.Store.Join(t, has); has == value.NoType {
			c.refuse(i, v, c.noun(t))
		}
	}
	return v, has
}

func (c call) noun(t value.Type) string {
	if t == value.AnyRecordType {
		return "a record"
	}
	return "a value of type " + c.e.Store.TypeName(t)
}

// like evaluates an operand whose type must go with t.
func (c call) like(i int, t value.Type) value.Value {
	v, _ := c.joined(i, t)
	return v
}

// exactly evaluates an operand that must be ? or have the type t.
func (c call) exactly(i int, t value.Type) value.Value {
	v := c.any(i)
	if v != value.Unset && c.e.Store.TypeOf(v) != t {
		c.refuse(i, v, c.noun(t))
	}
	return v
}

func (c call) optional(i int, otherwise value.Value) value.Value {
	if i >= len(c.Args) {
		return otherwise
	}
	return c.exactly(i, c.e.Store.TypeOf(otherwise))
}

// list evaluates an operand that must be a list, and returns the type of its elements.
func (c call) list(i int) (value.Value, value.Type) {
	v := c.any(i)
	elem := c.e.Store.Elem(c.e.Store.TypeOf(v))
	if elem == value.NoType {
		c.refuse(i, v, "a list")
	}
	return v, elem
}
