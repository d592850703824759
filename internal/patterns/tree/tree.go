// Package tree turns ordered patterns into one decision tree.
//
// [Build] works in three steps. Each pattern's source becomes a row of checks
// on places in the DAG (source.go), and its result a plan of instructions
// (result.go). Rows are factored, so that one test serves many, while the
// first row whose checks hold is still the one that wins (factor.go). Last,
// the tree is cut into functions that Go compiles quickly (split.go), and in a
// large tree those of one shape (shape.go) become one (share.go).
//
// A subtree of at least 8 branches and rules becomes a function if its shape occurs in
// several other shapes. A constant that is the same in all the functions of a shape stays
// in the code, and a caller that is itself shared finds the callee's row in its own. In
// such a tree a mask, whose test may compute known bits, is tested after the subtarget.
package tree

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// A Tree is all that is needed to write a target's matcher.
type Tree struct {
	Target *model.Target
	Steps  []Step      // the body of SelectCode
	Parts  []*Part     // the functions that it calls
	Nodes  []*NodeKind // those that the runtime does not know
	Funcs  []*Func     // in order of first need

	Rows []Row // what Steps are factored from, best first

	// Skipped lists the patterns that the tree leaves out.
	Skipped []Skipped

	Types []*model.ValueType // those that registers or patterns have, with their lanes' types
	Modes []*Mode            // those that are tested as a whole

	// NeedsPointerType says that some pattern has a type that is only known as
	// iPTR. Unless the user says otherwise, it is the first of Pointers that applies.
	NeedsPointerType bool
	Pointers         []Pointer

	builder *builder
}

// A Mode is a hardware mode, which holds when all its conditions do.
type Mode struct {
	*model.Mode
	Conditions []*Func
}

// A Pointer is the widest integer that a register holds in a mode, or in any other if Mode is nil.
type Pointer struct {
	Mode *Mode
	Type *model.ValueType // nil if there is none
}

// Skipped is a pattern that cannot be matched or built, and why.
type Skipped struct {
	Pattern *model.Pattern
	Missing []*Func // the hooks that it lacks; or else
	Reason  tdfront.Diagnostic
}

// A Step is a *Branch, *Rule, *Hook or *Part. The steps of a list are tried in
// order, until one selects the node.
type Step interface {
	// IsTotal reports whether the step always selects the node.
	IsTotal() bool
}

// A Branch makes a test, and tries the steps of the case with its outcome, if there is one.
type Branch struct {
	Test  *Test
	Cases []Case
}

// A Case is one outcome of a Branch.
type Case struct {
	Outcome Outcome
	Steps   []Step

	shape shape // of Steps
}

// A Hook offers the node to a select hook, which may decline.
type Hook struct{ Func *Func }

// A Part is a list of steps in a function of its own.
type Part struct {
	Root  *NodeKind // of every node that gets here, or nil
	Steps []Step

	Family *Family // nil if no other Part has its shape
	Row    int     // its own, in Family.Rows
}

// IsTotal implements Step.
func (b *Branch) IsTotal() bool {
	return b.Test.IsBool() && len(b.Cases) == 2 && IsTotal(b.Cases[0].Steps) && IsTotal(b.Cases[1].Steps)
}

// IsTotal implements Step.
func (*Hook) IsTotal() bool { return false }

// IsTotal implements Step.
func (p *Part) IsTotal() bool { return IsTotal(p.Steps) }

// Size returns how many branches and rules p holds.
func (p *Part) Size() int { return size(p.Steps...) }

// IsTotal reports whether steps always select the node. No step follows one that does.
func IsTotal(steps []Step) bool { return len(steps) > 0 && steps[len(steps)-1].IsTotal() }
