// Package value holds TableGen's types, values and records.
//
// A description has millions of values, so each is a 32-bit handle into a
// [Store], whose nodes hold no pointers for the collector to follow. Nodes are
// immutable and mostly shared, but only [Store.Equal] tells equal values.
//
// A value is closed when it is plain data, and open while it still waits for a
// variable. The handle itself tells which, so a pass over a record's fields
// touches only those that can change.
package value

import "github.com/tdgo/tdgo/tdfront/internal/syntax"

// A Value is a handle. Its two low bits say what the others number.
type Value uint32

const (
	tagClosed Value = iota
	tagOpen
	tagDef
	tagInt // the number itself

	tagBits = 2
	tagMask = 1<<tagBits - 1
)

// The values that every store has.
const (
	None Value = iota << tagBits // the lack of a value
	Unset
	Zero
	One
)

// IsOpen reports whether v holds an expression that is not evaluated yet.
func (v Value) IsOpen() bool { return v&tagMask == tagOpen }

// IsDef reports whether v is a def.
func (v Value) IsDef() bool { return v&tagMask == tagDef }

func (v Value) hasNode() bool { return v&tagMask <= tagOpen }

// Small returns a value that carries a number of at most 30 bits.
func Small[T ~int | ~int64 | ~uint32](n T) Value { return Value(n)<<tagBits | tagInt }

// Small returns the number that was given to [Small].
func (v Value) Small() int { return int(int32(v) >> tagBits) }

// BitOf returns One or Zero.
func BitOf(b bool) Value {
	if b {
		return One
	}
	return Zero
}

// A Kind is a form of value.
type Kind uint8

// The kinds, with their operands.
const (
	KindNone Kind = iota
	KindUnset
	KindBit
	KindInt
	KindString
	KindDef
	KindBits      // the bits, lowest first
	KindList      // the elements
	KindDag       // labels, operator, arguments
	KindLabels    // for each part of a dag, its name or None, and its Small position
	KindVar       // none
	KindAnonymous // none: the name of an anonymous record, which may yet be renumbered
	KindBitOf     // the bits
	KindFieldOf   // the record
	KindInstance  // a list of Small [Binder]s, and an argument for each
	KindOp        // as written, then a Small symbol for each bound variable or a Small type argument
)

type flags uint8

const (
	incomplete flags = 1 << iota // ? is the value or an element
	hasBinder                    // it holds a !foreach, !filter or !foldl
	unnamed                      // it holds a KindAnonymous
	faulty                       // see Store.Fault
)

// A Node is the content of a value that its handle cannot hold.
type Node struct {
	Kind  Kind
	flags flags
	depth uint16
	Type  Type
	Pos   syntax.Pos
	aux   uint32 // what the accessors below return
	start uint32 // of the operands or the text
	count uint32
	hash  uint32 // of all but positions
	size  uint32 // roughly the length in print, where sharing is undone
}

// Op returns the operator of a KindOp.
func (n *Node) Op() syntax.Op { return syntax.Op(n.aux) }

// Symbol returns the name in a KindVar or KindFieldOf.
func (n *Node) Symbol() Symbol { return Symbol(n.aux) }

// Index returns which bit a KindBitOf selects.
func (n *Node) Index() int { return int(n.aux) }

// IsCode reports whether a KindString is a code block.
func (n *Node) IsCode() bool { return n.aux != 0 }

// A Mask says what an open value waits for. Variables share bits, so it can
// only rule them out.
type Mask uint64

// The bits of a mask that stand for no variable.
const (
	// Final is the last resolution of a def, which looks up names for good.
	Final Mask = 1 << 63
	// Always is any resolution at all.
	Always Mask = 1 << 62

	variables = ^(Final | Always)
)

// An OpenNode is the node of an open value.
type OpenNode struct {
	Node
	Mask Mask
	// Memo is what the value came to in the resolution that Stamp numbers.
	Stamp uint32
	Memo  Value
}

// Open returns the node of an open value.
func (s *Store) Open(v Value) *OpenNode { return s.open.at(uint32(v >> tagBits)) }

// Node returns the node of a value that is not a def or an int.
func (s *Store) Node(v Value) *Node {
	if v.IsOpen() {
		return &s.Open(v).Node
	}
	return s.closed.at(uint32(v >> tagBits))
}

// Kind returns the form of v.
func (s *Store) Kind(v Value) Kind {
	switch v & tagMask {
	case tagDef:
		return KindDef
	case tagInt:
		return KindInt
	}
	return s.Node(v).Kind
}

// IsOp reports whether v is an unevaluated use of op.
func (s *Store) IsOp(v Value, op syntax.Op) bool {
	return v.IsOpen() && s.Open(v).Kind == KindOp && s.Open(v).Op() == op
}

// TypeOf returns the type of v. That of Unset is NoType.
func (s *Store) TypeOf(v Value) Type {
	switch v & tagMask {
	case tagDef:
		return s.Record(v).Lineage.Type
	case tagInt:
		return IntType
	}
	return s.Node(v).Type
}

// Operands returns the parts of n, which the caller must not change.
func (s *Store) Operands(n *Node) []Value { return s.operands.slice(n.start, n.count) }

func (s *Store) operandsOf(v Value, kind Kind) ([]Value, bool) {
	if !v.hasNode() {
		return nil, false
	}
	n := s.Node(v)
	if n.Kind != kind {
		return nil, false
	}
	return s.Operands(n), true
}

// AsList returns the elements of v, if it is a list.
func (s *Store) AsList(v Value) ([]Value, bool) { return s.operandsOf(v, KindList) }

// AsBits returns the bits of v, lowest first, if it is bits.
func (s *Store) AsBits(v Value) ([]Value, bool) { return s.operandsOf(v, KindBits) }

// AsString returns the text of v, if it is a string.
func (s *Store) AsString(v Value) (string, bool) {
	if v&tagMask != tagClosed {
		return "", false
	}
	n := s.closed.at(uint32(v >> tagBits))
	if n.Kind != KindString {
		return "", false
	}
	return s.texts.slice(n.start, n.count), true
}

// IsCode reports whether v is a code block.
func (s *Store) IsCode(v Value) bool { return s.Kind(v) == KindString && s.Node(v).IsCode() }

// AsInt returns the number that an int, a bit or known bits stand for.
func (s *Store) AsInt(v Value) (int64, bool) {
	if v&tagMask == tagInt {
		return int64(v.Small()), true
	}
	if v&tagMask != tagClosed {
		return 0, false
	}
	switch n := s.Node(v); n.Kind {
	case KindBit:
		return int64(n.aux), true
	case KindInt:
		return s.wideInts[n.aux], true
	case KindBits:
		var number int64
		for i, bit := range s.Operands(n) {
			if bit == One && i < 64 {
				number |= 1 << i
			} else if bit != Zero {
				return 0, false
			}
		}
		return number, true
	}
	return 0, false
}

// A Dag is a view of a dag value. Part 0 is the operator.
type Dag struct {
	Parts  []Value
	Labels []Value // as the operands of KindLabels
}

// AsDag returns the parts of v, if it is a dag.
func (s *Store) AsDag(v Value) (Dag, bool) {
	operands, ok := s.operandsOf(v, KindDag)
	if !ok {
		return Dag{}, false
	}
	return Dag{operands[1:], s.Operands(s.Node(operands[0]))}, true
}

// Name returns the name of part i as a string, or None.
func (d Dag) Name(i int) Value { return d.Labels[2*i] }

// Pos returns where part i was written.
func (d Dag) Pos(i int) syntax.Pos { return syntax.Pos(d.Labels[2*i+1].Small()) }

// A Binder says which template argument a value is for, and how it was given.
type Binder int

// NewBinder returns the binder of the template argument with the given index.
func NewBinder(param int, named bool) Binder {
	if named {
		return Binder(^param)
	}
	return Binder(param)
}

// Named reports whether the argument was given by name.
func (b Binder) Named() bool { return b < 0 }

// Param returns the index of the template argument.
func (b Binder) Param() int { return int(max(b, ^b)) }

// Class returns the class of a KindInstance.
func (s *Store) Class(n *Node) *Record { return s.Record(Value(n.aux)) }
