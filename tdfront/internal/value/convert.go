package value

import (
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// Convert returns v as a value of type t, or None if that cannot be done now.
func (s *Store) Convert(v Value, t Type) Value {
	from := s.TypeOf(v)
	if v == Unset || s.IsA(from, t) {
		return v
	}
	width, toBits := s.Width(t)
	switch kind := s.Kind(v); {
	case from == BitType && toBits && width == 1:
		return s.Bits([]Value{v})
	case kind == KindList && s.Elem(t) != NoType:
		return s.convertList(v, s.Elem(t))
	case kind == KindBits && t == BitType:
		if bits, _ := s.AsBits(v); len(bits) == 1 {
			return bits[0]
		}
		return None
	}
	n, ok := s.AsInt(v)
	switch {
	case ok && t == IntType:
		return s.Int(n)
	case !ok || from != IntType:
		return None
	case t == BitType && uint64(n) <= 1:
		return BitOf(n == 1)
	case toBits && (width >= 64 || n>>width == 0 || width > 0 && n>>(width-1) == -1):
		return s.spread(v, width)
	}
	return None
}

func (s *Store) convertList(list Value, elem Type) Value {
	elements, _ := s.AsList(list)
	s.Charge(len(elements))
	converted := make([]Value, len(elements))
	for i, element := range elements {
		if converted[i] = s.Convert(element, elem); converted[i] == None {
			return None
		}
	}
	if slices.Equal(converted, elements) {
		return list
	}
	return s.List(elem, converted)
}

// Cast is like Convert, but where only the types allow the conversion, it
// returns a !cast that waits for v.
func (s *Store) Cast(v Value, t Type) Value {
	if converted := s.Convert(v, t); converted != None || !s.Convertible(s.TypeOf(v), t) {
		return converted
	}
	return s.make(Operation(syntax.Cast, t, syntax.NoPos), []Value{v})
}

// Fit is like Cast, for a field: one of type bits holds its bits one by one.
func (s *Store) Fit(v Value, t Type) Value {
	width, toBits := s.Width(t)
	if s.TypeOf(v) != t {
		v = s.Cast(v, t)
	}
	if toBits && v != None && s.Kind(v) != KindBits {
		return s.spread(v, width)
	}
	return v
}

func (s *Store) spread(v Value, width int) Value {
	var buffer [64]Value
	bits := buffer[:0]
	for i := range width {
		bits = append(bits, s.Bit(v, i))
	}
	return s.Bits(bits)
}

// Bit returns bit i of v.
func (s *Store) Bit(v Value, i int) Value {
	switch s.Kind(v) {
	case KindUnset, KindBit, KindBitOf:
		return v
	case KindInt:
		n, _ := s.AsInt(v)
		return BitOf(uint64(n)>>i&1 == 1)
	case KindBits:
		if bits := s.Operands(s.Node(v)); i < len(bits) {
			return bits[i]
		}
	case KindVar, KindFieldOf, KindOp:
		if n := s.Node(v); n.Type == BitType && !isBitSelected(n) {
			return v
		}
	}
	return s.make(Node{Kind: KindBitOf, Type: BitType, aux: uint32(i)}, []Value{v})
}

// isBitSelected reports whether n, as an element of bits, is spelt n{0} even
// if its type is bit.
func isBitSelected(n *Node) bool {
	return n.Kind == KindOp && (n.Op() == syntax.Cond || n.Op() == syntax.Foldl)
}
