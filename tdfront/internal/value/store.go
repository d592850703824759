package value

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// A Store owns the types, values and records of one description. Methods that
// make nothing new are safe for concurrent use once it is frozen.
type Store struct {
	budget

	closed   nodeArena[Node]
	open     nodeArena[OpenNode]
	operands operandArena
	texts    textArena
	wideInts []int64
	seed     maphash.Seed

	symbols     map[string]Symbol
	symbolNames []string
	types       []typeInfo
	records     []*Record
	defs        Table // by name
	nameSize    int
	lastID      uint32

	*interner
}

// An interner finds what has been made before. It is dropped on freezing.
type interner struct {
	nodes       nodeCache
	wideIntOf   map[int64]Value
	bitsTypes   map[int]Type
	recordTypes map[string]Type
	extensions  map[extension]*Layout
	merges      map[[2]*Layout]*Merge
	descents    map[descent]*Lineage
	emptyLayout *Layout
	noLineage   *Lineage
	scratch     []byte
}

// NewStore returns an empty store, whose work ends when ctx does.
func NewStore(ctx context.Context, allowance Allowance) *Store {
	s := &Store{
		budget:   budget{ctx: ctx, allowance: allowance},
		seed:     maphash.MakeSeed(),
		nameSize: 8,
		symbols:  map[string]Symbol{},
		interner: &interner{
			wideIntOf:   map[int64]Value{},
			bitsTypes:   map[int]Type{},
			recordTypes: map[string]Type{"": AnyRecordType},
			extensions:  map[extension]*Layout{},
			merges:      map[[2]*Layout]*Merge{},
			descents:    map[descent]*Lineage{},
			emptyLayout: &Layout{table: &fieldTable{}},
			noLineage:   &Lineage{Type: AnyRecordType},
		},
		types: []typeInfo{
			NoType: {}, BitType: {kind: bitKind}, IntType: {kind: intKind}, StringType: {kind: stringKind},
			DagType: {kind: dagKind}, AnyRecordType: {kind: recordKind},
		},
	}
	s.operands.add(nil)
	s.closed.add(Node{Kind: KindNone})
	s.closed.add(Node{Kind: KindUnset, flags: incomplete, hash: 1, size: 1})
	s.closed.add(Node{Kind: KindBit, Type: BitType, hash: 2, size: 1})
	s.closed.add(Node{Kind: KindBit, Type: BitType, hash: 4, size: 1, aux: 1})
	return s
}

// Freeze ends the making of values, and frees what only that needs.
func (s *Store) Freeze() { s.interner, s.ctx = nil, nil }

// Int returns an integer.
func (s *Store) Int(n int64) Value {
	if v := Small(n); int64(v.Small()) == n {
		return v
	}
	v, ok := s.wideIntOf[n]
	if !ok {
		s.Allocate(48)
		v = s.make(Node{Kind: KindInt, Type: IntType, aux: uint32(len(s.wideInts))}, nil)
		s.wideInts = append(s.wideInts, n)
		s.wideIntOf[n] = v
	}
	return v
}

// String returns a string that was written or computed at pos.
func (s *Store) String(text string, isCode bool, pos syntax.Pos) Value {
	return s.Concat(text, "", isCode, pos)
}

// Concat returns the string a+b.
func (s *Store) Concat(a, b string, isCode bool, pos syntax.Pos) Value {
	CheckStringLength(len(a) + len(b))
	return s.stringOf(append(append(s.scratch[:0], a...), b...), isCode, pos)
}

// Settle returns a KindAnonymous as a string.
func (s *Store) Settle(name Value) Value {
	return s.stringOf(appendAnonymous(s.scratch[:0], s.Node(name)), false, syntax.NoPos)
}

// stringOf returns a string, and keeps text to build the next one in.
func (s *Store) stringOf(text []byte, isCode bool, pos syntax.Pos) Value {
	s.scratch = text
	s.Charge(2 + len(text)/32)
	n := Node{Kind: KindString, Type: StringType, Pos: pos, count: uint32(len(text)), size: uint32(len(text))}
	if isCode {
		n.aux = 1
	}
	n.hash = uint32(maphash.Bytes(s.seed, text))
	key := Hasher(n.hash).Add(uint32(pos)).Sum()
	if v := s.nodes.find(key); v != None {
		old := s.Node(v)
		if old.Kind == KindString && old.Pos == pos && old.aux == n.aux && s.texts.slice(old.start, old.count) == string(text) {
			return v
		}
	}
	s.Allocate(nodeCost + len(text))
	n.start = s.texts.add(text)
	return s.nodes.add(key, Value(s.closed.add(n))<<tagBits)
}

// Bits returns a value of the given bits, lowest first.
func (s *Store) Bits(bits []Value) Value {
	return s.make(Node{Kind: KindBits, Type: s.BitsType(len(bits))}, bits)
}

// List returns a list whose elements have the type elem.
func (s *Store) List(elem Type, elements []Value) Value {
	CheckListLength(int64(len(elements)))
	return s.make(Node{Kind: KindList, Type: s.ListType(elem)}, elements)
}

// Dag returns a dag.
func (s *Store) Dag(d Dag) Value {
	CheckListLength(int64(len(d.Parts) - 1))
	var buffer [16]Value
	operands := append(buffer[:0], s.make(Node{Kind: KindLabels}, d.Labels))
	return s.make(Node{Kind: KindDag, Type: DagType}, append(operands, d.Parts...))
}

// Var returns a variable.
func (s *Store) Var(name Symbol, t Type) Value {
	return s.make(Node{Kind: KindVar, Type: t, aux: uint32(name)}, nil)
}

// Anonymous returns the provisional name anonymous_number.
func (s *Store) Anonymous(number int) Value {
	return s.make(Node{Kind: KindAnonymous, Type: StringType, aux: uint32(number)}, nil)
}

// FieldOf returns the header of record.field, for [Store.Make].
func FieldOf(field Symbol, t Type, pos syntax.Pos) Node {
	return Node{Kind: KindFieldOf, Type: t, Pos: pos, aux: uint32(field)}
}

// InstanceOf returns the header of Class<...>, for [Store.Make].
func InstanceOf(class *Record, pos syntax.Pos) Node {
	return Node{Kind: KindInstance, Type: class.Class.Type, Pos: pos, aux: uint32(class.Ref)}
}

// Operation returns the header of a use of op, for [Store.Make].
func Operation(op syntax.Op, t Type, pos syntax.Pos) Node {
	return Node{Kind: KindOp, Type: t, Pos: pos, aux: uint32(op)}
}

// Make returns the value that is like n but has the given operands. It
// evaluates nothing.
func (s *Store) Make(n *Node, operands []Value) Value {
	return s.make(Node{Kind: n.Kind, Type: n.Type, Pos: n.Pos, aux: n.aux}, operands)
}

// Postpone is like Make, for a value that the next resolution must look at again.
func (s *Store) Postpone(n *Node, operands []Value) Value {
	v := s.Make(n, operands)
	s.Open(v).Mask |= Always
	return v
}

// nodeCost is the memory of a node.
const nodeCost = 48

func (s *Store) make(n Node, operands []Value) Value {
	s.Charge(2 + len(operands)/4)
	header := Hasher(n.Kind).Add(uint32(n.Type)).Add(n.aux)
	hasher := header.Add(uint32(n.Pos))
	for _, operand := range operands {
		hasher = hasher.Add(uint32(operand))
	}
	key := hasher.Sum()
	if v := s.nodes.find(key); v != None {
		old := s.Node(v)
		if old.Kind == n.Kind && old.Type == n.Type && old.aux == n.aux && old.Pos == n.Pos && slices.Equal(s.Operands(old), operands) {
			return v
		}
	}
	s.Allocate(nodeCost + 4*len(operands))
	mask, isOpen := s.summarize(&n, header, operands)
	n.start, n.count = s.operands.add(operands), uint32(len(operands))
	if isOpen {
		return s.nodes.add(key, Value(s.open.add(OpenNode{Node: n, Mask: mask}))<<tagBits|tagOpen)
	}
	return s.nodes.add(key, Value(s.closed.add(n))<<tagBits)
}

// summarize fills in what n knows about the whole tree below it.
func (s *Store) summarize(n *Node, hasher Hasher, operands []Value) (mask Mask, isOpen bool) {
	size := uint64(2 * (1 + len(operands)))
	if n.Kind >= KindVar {
		size += uint64(s.nameSize)
	}
	for i, operand := range operands {
		if !operand.hasNode() {
			if n.Kind != KindLabels {
				hasher = hasher.Add(uint32(operand))
			}
			if operand.IsDef() {
				size += uint64(s.nameSize)
			}
			continue
		}
		child := s.Node(operand)
		hasher = hasher.Add(child.hash)
		size += uint64(child.size)
		n.depth = max(n.depth, child.depth)
		inherited := child.flags
		if i > 0 && n.Kind == KindOp && (n.Op() == syntax.If || n.Op() == syntax.Cond) {
			inherited &^= faulty
		}
		n.flags |= inherited
		if operand.IsOpen() {
			mask, isOpen = mask|s.Open(operand).Mask, true
			if n.Kind == KindBits && isBitSelected(child) {
				mask |= Always
			}
		}
	}
	if n.depth++; n.depth > MaxValueDepth {
		exceed("a value is nested deeper than the limit of %d", MaxValueDepth)
	}
	if size > MaxValueSize {
		exceed("a value is larger than the limit of %d MB", MaxValueSize>>20)
	}
	n.hash, n.size = hasher.Sum(), uint32(size)
	if n.Kind != KindBits && n.Kind != KindList {
		n.flags &^= incomplete
	}
	return s.withOwnNeeds(mask, n, operands), isOpen || n.Kind >= KindVar
}

// withOwnNeeds returns what n waits for, given what its operands do, and sets
// its own flags.
func (s *Store) withOwnNeeds(mask Mask, n *Node, operands []Value) Mask {
	switch n.Kind {
	case KindVar:
		return n.Symbol().Mask()
	case KindAnonymous:
		n.flags |= unnamed
		return Final
	case KindOp:
		switch n.Op() {
		case syntax.Cast, syntax.Exists, syntax.Instances:
			return mask | Final
		case syntax.Foreach, syntax.Filter, syntax.Foldl:
			n.flags |= hasBinder
		case syntax.And, syntax.Or:
			if s.Decides(n.Op(), operands[0]) {
				return Always
			}
		case syntax.Shl, syntax.Sra, syntax.Srl:
			_, known := s.AsInt(operands[0])
			if count, ok := s.AsInt(operands[1]); ok && known && uint64(count) >= 64 {
				n.flags |= faulty
			}
		}
	}
	return mask
}

// Decides reports whether first settles an !and or an !or alone.
func (s *Store) Decides(op syntax.Op, first Value) bool {
	n, ok := s.AsInt(first)
	return ok && (op == syntax.And && n == 0 || op == syntax.Or && n == -1)
}
