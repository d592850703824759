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

// WidestInteger returns the widest scalar integer of up to 64 bits that a register holds in mode m, or nil.
func (t *Target) WidestInteger(m *Mode) (widest *ValueType) {
	for _, class := range t.RegisterClasses {
		for _, types := range class.Types {
			vt := types.In(m)
			if vt != nil && vt.Kind == IntType && !vt.IsVector() && vt.Bits <= 64 && (widest == nil || vt.Bits > widest.Bits) {
				widest = vt
			}
		}
	}
	return widest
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

// AllImplied returns the features that f implies, directly or not, nearest first.
func (f *Feature) AllImplied() []*Feature {
	return reachable(f.Implies, func(f *Feature) []*Feature { return f.Implies })
}

// A Predicate is a condition on the subtarget.
type Predicate struct {
	Def
	Cond *Block // nil if CondString is empty, which always holds
}
