package tree

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
)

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
