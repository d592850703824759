// Package tree turns ordered patterns into one decision tree.
//
// [Build] works in three steps. Each pattern's source becomes a row of checks
// on places in the DAG (source.go), and its result a plan of instructions
// (result.go). Rows are factored, so that one test serves many, while the
// first row whose checks hold is still the one that wins (factor.go). Last,
// the tree is cut into functions that Go compiles quickly (split.go), and in a
// large tree those of one shape (shape.go) become one (share.go).
package tree

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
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

// A Place is a value in the DAG, found from the node being selected. Equal
// places are the same pointer.
type Place struct {
	Parent *Place // nil for the root's first result
	Index  int    // among the operands of Parent's node, its chain included

	// If Hook is set, the place is instead output Index of that ComplexPattern on Parent.
	Hook *Func
}

// A Test is a question with no effect on the DAG's live nodes. Equal tests are
// the same pointer.
type Test struct {
	Kind  TestKind
	Place *Place
	Other *Place         // of SameValue
	Func  *Func          // of Holds, Predicate, OutputPredicate and Complex
	Mode  *Mode          // of InMode
	Op    runtime.Opcode // of HasMask
	Arg   int64          // as the kind says

	// Detail holds what few tests have. A test with one equals no other.
	Detail *Detail
}

// Detail holds the lists of a Test.
type Detail struct {
	Operands      []*Place    // of a Predicate that uses its fragment's operands
	AddressSpaces []int       // of InAddressSpace
	Builders      []*NodeKind // of IsSplat
}

// A TestKind says what a test asks about its Place.
type TestKind uint8

// The tests with many outcomes, and the field of Outcome that each sets.
const (
	Opcode       TestKind = iota // Node
	Type                         // Type, of the value
	ResultType                   // Type, of result Arg of its node
	NumValues                    // Int: the operands, without chain and glue
	NumResults                   // Int: the results, likewise
	Integer                      // Int: the value of a constant
	CondCode                     // Int: a runtime.CondCode
	TypeOperand                  // Type: what a ValueType node names
	MemoryType                   // Type
	MemoryScalar                 // Type: that of a lane in memory
	Extension                    // Int: a runtime.Extension
)

// The tests whose outcome is True or False.
const (
	Holds           TestKind = Extension + 1 + iota // the condition Func
	InMode                                          // all the conditions of Mode hold
	IsPointer                                       // the value has the pointer type
	IsFirstResult                                   // of its node
	IsConstant                                      // a Constant or TargetConstant
	HasMask                                         // its node is an And or an Or with a constant that does the same as Arg, given known bits
	IsSplat                                         // every lane is Arg
	HasChain                                        // its node gives a chain
	HasValues                                       // its node has at least Arg operands, without chain and glue
	HasUses                                         // result 0 of its node has Arg uses
	ResultUnused                                    // result Arg of its node has no use
	SameValue                                       // as at Other
	Truncates                                       // the store narrows its value
	InAddressSpace                                  // one of Detail.AddressSpaces
	IsAligned                                       // to Arg bytes
	HasOrdering                                     // bit i of Arg allows runtime.Ordering i
	Predicate                                       // Func accepts its node
	OutputPredicate                                 // it is symbolic, or a constant that Func accepts
	Complex                                         // Func accepts the value, and gives the places below it
)

// IsBool reports whether t has only the outcomes True and False.
func (t *Test) IsBool() bool { return t.Kind >= Holds }

// An Outcome is an answer to a test.
type Outcome struct {
	Int  int64
	Type *model.ValueType
	Node *NodeKind
}

// Bool returns the outcome of a test that IsBool.
func (o Outcome) Bool() bool { return o.Int != 0 }

func outcomeOf(b bool) Outcome {
	if b {
		return Outcome{Int: 1}
	}
	return Outcome{}
}

// A NodeKind is what all SDNode records with one Opcode string have in common.
type NodeKind struct {
	Enum    string // the Opcode string
	Pos     tdfront.Pos
	Generic runtime.Opcode // NoOpcode if the runtime does not know it
	runtime.NodeInfo
}
