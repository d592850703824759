package value

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

// A Type is a handle. Equal types have equal handles.
type Type uint32

// The types that every store has.
const (
	NoType Type = iota
	BitType
	IntType
	StringType
	DagType
	AnyRecordType // a record of no class in particular
)

type typeKind uint8

const (
	bitKind typeKind = iota + 1
	bitsKind
	intKind
	stringKind
	dagKind
	listKind
	recordKind
)

type typeInfo struct {
	kind    typeKind
	width   int       // of bits
	elem    Type      // of a list
	list    Type      // the list of this type, once it is made
	classes []*Record // that a record inherits from, by name
}

func (s *Store) newType(info typeInfo) Type {
	s.Allocate(128 + 16*len(info.classes))
	s.types = append(s.types, info)
	return Type(len(s.types) - 1)
}

// BitsType returns bits<width>.
func (s *Store) BitsType(width int) Type {
	t, ok := s.bitsTypes[width]
	if !ok {
		CheckBitsWidth(int64(width))
		t = s.newType(typeInfo{kind: bitsKind, width: width})
		s.bitsTypes[width] = t
	}
	return t
}

// ListType returns list<elem>.
func (s *Store) ListType(elem Type) Type {
	if s.types[elem].list == NoType {
		t := s.newType(typeInfo{kind: listKind, elem: elem})
		s.types[elem].list = t
	}
	return s.types[elem].list
}

// recordType returns the type of the records that inherit from all the classes.
func (s *Store) recordType(classes []*Record) Type {
	classes = slices.SortedFunc(slices.Values(classes), func(a, b *Record) int { return strings.Compare(s.Name(a), s.Name(b)) })
	var key []byte
	for _, class := range classes {
		key = binary.LittleEndian.AppendUint32(key, uint32(class.Ref))
	}
	t, ok := s.recordTypes[string(key)]
	if !ok {
		t = s.newType(typeInfo{kind: recordKind, classes: classes})
		s.recordTypes[string(key)] = t
	}
	return t
}

// Width returns the width of t, if it is a bits type.
func (s *Store) Width(t Type) (int, bool) { return s.types[t].width, s.types[t].kind == bitsKind }

// Elem returns the type of t's elements, or NoType if it is no list.
func (s *Store) Elem(t Type) Type { return s.types[t].elem }

// IsRecordType reports whether t is a type of records.
func (s *Store) IsRecordType(t Type) bool { return s.types[t].kind == recordKind }

// Classes returns the classes that make up a record type.
func (s *Store) Classes(t Type) []*Record { return s.types[t].classes }

// TypeName spells a type.
func (s *Store) TypeName(t Type) string { return string(s.appendType(nil, t)) }

// appendType appends the spelling of a type.
func (s *Store) appendType(out []byte, t Type) []byte {
	switch info := &s.types[t]; info.kind {
	case bitsKind:
		return append(strconv.AppendInt(append(out, "bits<"...), int64(info.width), 10), '>')
	case listKind:
		return append(s.appendType(append(out, "list<"...), info.elem), '>')
	case recordKind:
		if len(info.classes) == 1 {
			return append(out, s.Name(info.classes[0])...)
		}
		out = append(out, '{')
		for i, class := range info.classes {
			out = append(appendComma(out, i), s.Name(class)...)
		}
		return append(out, '}')
	}
	return append(out, [...]string{NoType: "?", BitType: "bit", IntType: "int", StringType: "string", DagType: "dag"}[t]...)
}

// IsA reports whether a value of type t serves as one of type u unchanged.
func (s *Store) IsA(t, u Type) bool {
	if t == u {
		return true
	}
	from, to := &s.types[t], &s.types[u]
	switch {
	case from.kind != to.kind:
		return false
	case from.kind == listKind:
		return s.IsA(from.elem, to.elem)
	}
	for _, class := range to.classes {
		if !s.includes(from.classes, class) {
			return false
		}
	}
	return from.kind == recordKind
}

// includes reports whether one of classes is or inherits from class.
func (s *Store) includes(classes []*Record, class *Record) bool {
	for _, c := range classes {
		s.Charge(len(c.Lineage.Ancestors) / 16)
		if c == class || c.IsA(class) {
			return true
		}
	}
	return false
}

// Convertible reports whether some values of type t convert to type u.
func (s *Store) Convertible(t, u Type) bool {
	if t == u {
		return true
	}
	from, to := &s.types[t], &s.types[u]
	switch from.kind {
	case bitKind:
		return to.kind == intKind || to.kind == bitsKind && to.width == 1
	case bitsKind:
		return to.kind == intKind || to.kind == bitKind && from.width == 1
	case intKind:
		return to.kind == bitKind || to.kind == bitsKind
	case listKind:
		return to.kind == listKind && s.Convertible(from.elem, to.elem)
	}
	return s.IsA(t, u)
}

// Join returns a type that both t and u convert to, or NoType.
func (s *Store) Join(t, u Type) Type {
	switch {
	case t == u:
		return t
	case s.IsRecordType(t) && s.IsRecordType(u):
		return s.recordType(s.commonClasses(nil, s.Classes(t), s.Classes(u)))
	case s.Convertible(t, u):
		return u
	case s.Convertible(u, t):
		return t
	case s.Elem(t) != NoType && s.Elem(u) != NoType:
		if elem := s.Join(s.Elem(t), s.Elem(u)); elem != NoType {
			return s.ListType(elem)
		}
	}
	return NoType
}

// commonClasses appends the nearest of classes and their ancestors that others include.
func (s *Store) commonClasses(common, classes, others []*Record) []*Record {
	for _, class := range classes {
		s.Charge(1 + len(common)/16)
		if !s.includes(others, class) {
			common = s.commonClasses(common, class.Lineage.Parents, others)
		} else if !slices.Contains(common, class) {
			common = append(common, class)
		}
	}
	return common
}
