// Package model describes a target and its typed selection patterns as plain
// data.
//
// [github.com/tdgo/tdgo/patterns.Load] builds a [Target] from records. Each
// record has one value here, so values compare by pointer. All of it is shared
// and must not be changed.
package model

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/tdfront"
)

// A Def names the record from which a value was read.
type Def struct {
	Name   string
	Pos    tdfront.Pos
	Record *tdfront.Record

	MixIns []*tdfront.Record // the MixInto records that name it
}

// As returns the record that holds d's fields of a mix-in class, or nil.
func (d *Def) As(class string) *tdfront.Record {
	for _, mixIn := range d.MixIns {
		if mixIn.IsA(class) {
			return mixIn
		}
	}
	if d.Record.IsA(class) {
		return d.Record
	}
	return nil
}

// Is reports whether d has a mix-in class, of its own or by a MixInto.
func (d *Def) Is(class string) bool { return d.As(class) != nil }

func (d *Def) String() string { return d.Name }

// Title names d in a message at its place. The name of an anonymous record means nothing to its author.
func (d *Def) Title() string {
	if d.Record != nil && d.Record.IsAnonymous() {
		if classes := d.Record.DirectSuperclasses(); len(classes) > 0 {
			return "this " + classes[0].Name()
		}
	}
	return d.Name
}

// A Target is a whole description. Unless a field says otherwise, its lists
// are in order of definition.
type Target struct {
	Def

	Types      []*ValueType
	Modes      []*Mode // the default mode, then the others by name
	Features   []*Feature
	Predicates []*Predicate

	Registers       []*Register
	RegisterClasses []*RegisterClass
	SubRegIndices   []*SubRegIndex
	OperandKinds    []*OperandKind
	Instructions    []*Instruction

	SDNodes         []*SDNode
	CondCodes       []*CondCode
	Intrinsics      []*Intrinsic // by ID
	ComplexPatterns []*ComplexPattern
	Transforms      []*Transform
	NodePredicates  []*NodePredicate
	SelectHooks     []*SelectHook

	Patterns []*Pattern // best first

	// Unmatchable holds the written patterns that are left out of Patterns for
	// having a constant on the left of a commutative node.
	Unmatchable []*Pattern
}

// Instruction returns the instruction with a name, or nil.
func (t *Target) Instruction(name string) *Instruction {
	for _, instr := range t.Instructions {
		if instr.Name == name {
			return instr
		}
	}
	return nil
}

// HasGoBlock reports whether any of the description's code is Go.
func (t *Target) HasGoBlock() bool {
	return slices.ContainsFunc(t.Predicates, func(p *Predicate) bool { return p.Cond.IsGo() }) ||
		slices.ContainsFunc(t.Transforms, func(t *Transform) bool { return t.Code.IsGo() }) ||
		slices.ContainsFunc(t.NodePredicates, func(p *NodePredicate) bool { return p.Code.IsGo() || p.Immediate.IsGo() })
}

// A Block is a piece of code in a description.
type Block struct {
	Text     string
	Pos      tdfront.Pos    // of the literal, or of a piece of it if the text was computed
	Literal  tdfront.String // Literal.PosAt(i) is where Text[i] was written
	Language code.Language
}

// IsGo reports whether b is written in Go. It is false for a nil b.
func (b *Block) IsGo() bool { return b != nil && b.Language == code.Go }

// A Feature is a SubtargetFeature record.
type Feature struct {
	Def
	Flag      string // the record's Name field, as in "+m"
	FieldName string
	Value     string
	Desc      string
	Implies   []*Feature
}

// A Predicate is a condition on the subtarget.
type Predicate struct {
	Def
	Cond *Block // nil if CondString is empty, which always holds
}

// A Mode is a hardware mode. It holds when all its predicates do. The default
// mode has none, and stands for each mode that is not named.
type Mode struct {
	Def
	Index      int // in Target.Modes; 0 for the default mode
	Predicates []*Predicate
	Features   string // what older descriptions have in place of Predicates, as in "+64bit"
}

// IsDefault reports whether m is the default mode.
func (m *Mode) IsDefault() bool { return m.Index == 0 }

// A ByMode is a value that may differ between hardware modes, sorted by mode.
// One that does not differ has a single entry, for the default mode.
type ByMode[T any] []InMode[T]

// An InMode is the value of a [ByMode] in one mode.
type InMode[T any] struct {
	Mode  *Mode
	Value T
}

// In returns the value for mode m, or else that for the default mode, or else
// the zero value. A nil m means the default mode.
func (b ByMode[T]) In(m *Mode) T {
	var value T
	for _, entry := range b {
		if entry.Mode == m || entry.Mode.IsDefault() {
			value = entry.Value
		}
	}
	return value
}

// A TypeKind says what a type holds, or what its lanes do.
type TypeKind uint8

// The kinds of type.
const (
	OtherType TypeKind = iota // Other, Glue, Untyped, tuples and opaque types
	IntType
	FloatType
	PointerType    // iPTR: the target's integer for pointers
	OverloadedType // iAny and its kin; never the type of a pattern's node
)

// A ValueType is a machine value type. It is known by its Name, which is
// spelt as LLVM 22 prints it: "i32", "v4f32", "iPTR", "Other", "Glue", "Untyped".
type ValueType struct {
	Def
	Index       int // in Target.Types
	Kind        TypeKind
	Bits        int        // of the whole value; the least, if it is scalable
	Lanes       int        // 0 unless it is a vector
	Element     *ValueType // nil unless it is a vector
	Scalable    bool
	Capability  bool // a CHERI capability
	TupleFields int  // 0 unless it is a tuple of vector registers
}

// IsVector reports whether t is a fixed or scalable vector.
func (t *ValueType) IsVector() bool { return t.Element != nil }

// Scalar returns the type of a vector's lanes, or else t.
func (t *ValueType) Scalar() *ValueType {
	if t.IsVector() {
		return t.Element
	}
	return t
}
