package eval

import (
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A mode says what a name that is not local means.
type mode uint8

const (
	asValue mode = iota // a def or a global variable
	asName              // its own spelling
)

// value evaluates a whole expression. If want is not NoType, it is the type
// that the context expects, which gives [] its type.
func (e *Evaluator) value(x syntax.Expr, want value.Type) value.Value {
	v := e.expr(x, want, asValue)
	if e.arms == 0 {
		e.needSound(v)
	}
	return v
}

func (e *Evaluator) expr(x syntax.Expr, want value.Type, mode mode) value.Value {
	s := e.Store
	e.at = x.Pos()
	switch x := x.(type) {
	case *syntax.Ident:
		return e.lookup(x, mode)
	case *syntax.IntLit:
		if x.Width == 0 {
			return s.Int(x.Value)
		}
		return s.Fit(s.Int(x.Value), s.BitsType(x.Width))
	case *syntax.StringLit:
		return s.String(x.Text, x.IsCode, x.Pos())
	case *syntax.BitsLit:
		return e.bitsLiteral(x)
	case *syntax.ListLit:
		return e.listLiteral(x, want)
	case *syntax.DagLit:
		return e.dagLiteral(x)
	case *syntax.Instance:
		return e.instance(x)
	case *syntax.Call:
		return e.call(x, want)
	case *syntax.BitSelection:
		return e.selectBits(x, e.expr(x.X, want, mode))
	case *syntax.ListSelection:
		return e.selectElements(x, e.expr(x.X, want, mode))
	case *syntax.FieldSelection:
		return e.selectField(x, e.expr(x.X, want, mode))
	case *syntax.Paste:
		return e.paste(x, e.expr(x.X, want, mode), want)
	}
	return value.Unset
}

// operand evaluates a part of an expression.
func (e *Evaluator) operand(x syntax.Expr, want value.Type) value.Value {
	return e.expr(x, want, asValue)
}

func (e *Evaluator) bitsLiteral(x *syntax.BitsLit) value.Value {
	s := e.Store
	var bits []value.Value // highest first
	for _, element := range x.Elems {
		v := e.operand(element, value.NoType)
		if width, ok := s.Width(s.TypeOf(v)); ok && (s.Kind(v) == value.KindBits || s.Kind(v) == value.KindVar) {
			value.CheckBitsWidth(int64(len(bits) + width))
			for i := width - 1; i >= 0; i-- {
				bits = append(bits, s.Bit(v, i))
			}
			continue
		}
		bit := s.Cast(v, value.BitType)
		if bit == value.None {
			e.fail(syntax.Start(element), "expected a bit, or bits that are a literal, a slice or a name, not %s", e.typed(v))
		}
		bits = append(bits, bit)
	}
	slices.Reverse(bits)
	return s.Bits(bits)
}

func (e *Evaluator) listLiteral(x *syntax.ListLit, want value.Type) value.Value {
	s := e.Store
	wantElem := s.Elem(want)
	if want != value.NoType && wantElem == value.NoType {
		e.fail(x.Pos(), "expected a value of type %s, not a list", s.TypeName(want))
	}
	base, elem := len(e.stack), value.NoType
	e.tryEach(len(x.Elems), func(i int) {
		v := e.operand(x.Elems[i], wantElem)
		e.stack = append(e.stack, v)
		elem = e.join(elem, v, x.Elems[i], "the other elements")
	})
	if x.Elem != nil {
		given := e.typ(x.Elem)
		if elem != value.NoType && !s.Convertible(elem, given) {
			e.fail(x.Elem.Pos(), "the elements have type %s, not %s", s.TypeName(elem), s.TypeName(given))
		}
		elem = given
	}
	switch {
	case elem == value.NoType && want == value.NoType:
		e.fail(x.Pos(), "the type of this list is not known; write it after the list, as in []<int>")
	case elem == value.NoType:
		elem = wantElem
	case want != value.NoType && !s.Convertible(elem, wantElem):
		e.failElement(x, e.stack[base:], elem, wantElem)
	}
	e.at = x.Pos()
	return e.popList(elem, base)
}

// failElement reports a list of the wrong type, at the element to blame if there is one.
func (e *Evaluator) failElement(x *syntax.ListLit, elements []value.Value, elem, want value.Type) {
	for i, v := range elements {
		if v != value.Unset && !e.Store.Convertible(e.Store.TypeOf(v), want) {
			e.fail(syntax.Start(x.Elems[i]), "expected an element of type %s, not %s", e.Store.TypeName(want), e.typed(v))
		}
	}
	e.fail(x.Pos(), "expected a list<%s>, not a list<%s>", e.Store.TypeName(want), e.Store.TypeName(elem))
}

// join returns the type that covers both t, that of others, and v. Either may have none.
func (e *Evaluator) join(t value.Type, v value.Value, x syntax.Expr, others string) value.Type {
	has := e.Store.TypeOf(v)
	if t == value.NoType || has == value.NoType {
		return max(t, has)
	}
	joined := e.Store.Join(t, has)
	if joined == value.NoType {
		e.fail(syntax.Start(x), "%s does not go with %s, of type %s", e.typed(v), others, e.Store.TypeName(t))
	}
	return joined
}

func (e *Evaluator) dagLiteral(x *syntax.DagLit) value.Value {
	base := len(e.stack)
	e.tryEach(len(x.Parts), func(i int) {
		v := e.operand(x.Parts[i].Value, value.NoType)
		e.stack = append(e.stack, v)
	})
	middle := len(e.stack)
	for _, part := range x.Parts {
		name := value.None
		if part.Name != "" {
			name = e.Store.String(part.Name, false, syntax.NoPos)
		}
		e.stack = append(e.stack, name, value.Small(syntax.Start(part.Value)))
	}
	dag := value.Dag{Parts: e.stack[base:middle], Labels: e.stack[middle:]}
	e.stack = e.stack[:base]
	return e.Store.Dag(dag)
}

func (e *Evaluator) selectBits(x *syntax.BitSelection, v value.Value) value.Value {
	s := e.Store
	width, ok := s.Width(s.TypeOf(v))
	if s.Kind(v) == value.KindInt {
		width = 64
	} else if !ok {
		e.fail(x.Pos(), "bits can be selected from bits or a constant integer, not from %s", e.typed(v))
	}
	numbers := e.bitNumbers(x.Spans)
	bits := make([]value.Value, len(numbers))
	for i, number := range numbers {
		if number >= int64(width) {
			e.fail(x.Pos(), "%s has no bit %d", e.typed(v), number)
		}
		bits[i] = s.Bit(v, int(number))
	}
	return s.Bits(bits)
}

func (e *Evaluator) selectElements(x *syntax.ListSelection, list value.Value) value.Value {
	s := e.Store
	t, ints := s.TypeOf(list), s.ListType(value.IntType)
	if s.Elem(t) == value.NoType {
		e.fail(x.Pos(), "elements can be selected from a list, not from %s", e.typed(list))
	}
	indexes := value.None
	var singles []value.Value
	add := func(more value.Value) {
		if indexes != value.None {
			more = e.apply(syntax.ListConcat, ints, x.Pos(), indexes, more)
		}
		indexes = more
	}
	addSingles := func() {
		if singles != nil {
			add(s.List(value.IntType, singles))
		}
		singles = nil
	}
	for _, span := range x.Spans {
		v := e.operand(span.From, value.NoType)
		if span.To != nil {
			v = e.apply(syntax.Through, ints, x.Pos(), e.index(span.From, v), e.index(span.To, e.operand(span.To, value.NoType)))
		}
		if s.TypeOf(v) == ints {
			addSingles()
			add(v)
		} else {
			singles = append(singles, e.index(span.From, v))
		}
	}
	if x.Single && indexes == value.None {
		return e.apply(syntax.ListElem, s.Elem(t), x.Pos(), list, singles[0])
	}
	addSingles()
	return e.apply(syntax.ListSlice, t, x.Pos(), list, indexes)
}

func (e *Evaluator) index(x syntax.Expr, v value.Value) value.Value {
	if e.Store.TypeOf(v) != value.IntType {
		e.fail(syntax.Start(x), "an index must be an int, not %s", e.typed(v))
	}
	return v
}

func (e *Evaluator) selectField(x *syntax.FieldSelection, v value.Value) value.Value {
	s := e.Store
	if !s.IsRecordType(s.TypeOf(v)) {
		e.fail(x.Pos(), "%s is not a record, so it has no field %s", e.typed(v), x.Field)
	}
	holders := s.Classes(s.TypeOf(v))
	if v.IsDef() {
		holders = []*value.Record{s.Record(v)}
	}
	for _, holder := range holders {
		if i := e.findField(holder, x.Field); i >= 0 {
			field := holder.Layout.Fields()[i]
			n := value.FieldOf(field.Name, field.Type, x.Pos())
			return e.foldOrMake(&n, []value.Value{v})
		}
	}
	e.failUnknown(x.Pos(), unknownField, x.Field, e.fieldNames(holders...))
	return value.None
}

// paste evaluates left # x.Y, which joins lists or strings.
func (e *Evaluator) paste(x *syntax.Paste, left value.Value, want value.Type) value.Value {
	s := e.Store
	if t := s.TypeOf(left); s.Elem(t) != value.NoType {
		if x.Y == nil {
			return left
		}
		right := e.operand(x.Y, want)
		e.join(t, right, x.Y, "the list before #")
		return e.apply(syntax.ListConcat, t, x.Pos(), left, right)
	}
	left = e.pasted(x, left)
	right := s.String("", false, syntax.NoPos)
	if x.Y != nil {
		right = e.pasted(x, e.expr(x.Y, value.NoType, asName))
	}
	return e.apply(syntax.StrConcat, value.StringType, x.Pos(), left, right)
}

func (e *Evaluator) pasted(x *syntax.Paste, v value.Value) value.Value {
	switch e.Store.TypeOf(v) {
	case value.NoType:
		e.fail(x.Pos(), "? cannot be pasted")
	case value.StringType:
		return v
	}
	return e.apply(syntax.Cast, value.StringType, x.Pos(), v)
}
