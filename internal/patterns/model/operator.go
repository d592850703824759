package model

import "strings"

// Properties is a set of SDNodeProperty records.
type Properties uint16

// Each property is the record of the same name.
const (
	SDNPCommutative Properties = 1 << iota
	SDNPAssociative
	SDNPHasChain
	SDNPOutGlue
	SDNPInGlue
	SDNPOptInGlue
	SDNPMayStore
	SDNPMayLoad
	SDNPSideEffect
	SDNPMemOperand
	SDNPVariadic
	SDNPWantRoot   // also a ComplexPattern's WantsRoot field
	SDNPWantParent // also a ComplexPattern's WantsParent field
)

const propertyRecords = "SDNPCommutative SDNPAssociative SDNPHasChain SDNPOutGlue SDNPInGlue " +
	"SDNPOptInGlue SDNPMayStore SDNPMayLoad SDNPSideEffect SDNPMemOperand SDNPVariadic " +
	"SDNPWantRoot SDNPWantParent"

// PropertyNamed returns the property of the record with the given name.
func PropertyNamed(name string) (Properties, bool) {
	p := SDNPCommutative
	for record := range strings.FieldsSeq(propertyRecords) {
		if record == name {
			return p, true
		}
		p <<= 1
	}
	return 0, false
}

// Has reports whether p holds any of the properties in q.
func (p Properties) Has(q Properties) bool { return p&q != 0 }

// String returns the records' names, as in "SDNPHasChain|SDNPMayLoad".
func (p Properties) String() string { return bitNames(uint32(p), propertyRecords) }

// An SDNode is a kind of node in a selection DAG. Several records may have
// the same Opcode.
type SDNode struct {
	Def
	Opcode      string // as in "ISD::ADD"
	SDClass     string // as in "ConstantSDNode"
	NumResults  int    // without chain and glue
	NumOperands int    // without chain and glue; negative for any number
	Properties  Properties
}

// A CondCode is a condition of setcc, known by its name, as in "SETLT".
type CondCode struct{ Def }

// An Intrinsic is an Intrinsic record.
type Intrinsic struct {
	Def
	LLVMName string // as in "llvm.riscv.orc.b"
	ID       int    // from 1, numbered as LLVM numbers them

	// Properties holds the record's own, and SDNPCommutative, SDNPMayLoad,
	// SDNPMayStore and SDNPSideEffect as its IntrProperties imply them.
	Properties Properties
}

// A ComplexPattern matches a value with a hook, which yields NumOperands values.
type ComplexPattern struct {
	Def
	SelectFunc  string
	Type        ByMode[*ValueType]
	NumOperands int
	RootNodes   []*SDNode // the nodes on which it is tried at the root of a pattern
	Properties  Properties
	Complexity  int
}

// A Transform is an SDNodeXForm: code that makes one node from another.
type Transform struct {
	Def
	Node *SDNode // the kind of node that it takes
	Code *Block  // nil if it is empty
}

// A SelectHook selects a kind of node with a method, before any pattern is tried.
type SelectHook struct {
	Def
	Node       *SDNode
	Method     string
	Predicates []*Predicate
}

// A NodePredicate is what a fragment demands of the node at its root: all the
// built-in checks that are set, and then its code. LLVM calls it
// "Predicate_" + Name.
type NodePredicate struct {
	Def

	Code         *Block // PredicateCode, about the node N; or nil
	UsesOperands bool   // Code also sees PredicateCall.Operands

	Immediate *Block // ImmediateCode, about the constant Imm; or nil
	IsAPInt   bool
	IsAPFloat bool

	Uses   UseCount      // of the node's first result
	Memory *MemoryAccess // nil unless it is a load, store or atomic predicate
}

// A UseCount is a demand on how many uses a value has.
type UseCount uint8

// The demands on uses.
const (
	AnyUses UseCount = iota
	NoUse
	OneUse
)

// A MemoryAccess holds the built-in checks on a memory node. The zero value of
// a field checks nothing.
type MemoryAccess struct {
	IsLoad, IsStore, IsAtomic bool

	Unindexed     bool
	Extension     Extension
	Truncation    Truncation
	Type          *ValueType // MemoryVT
	ScalarType    *ValueType // ScalarMemoryVT
	AddressSpaces []int
	MinAlignment  int       // in bytes
	Orderings     Orderings // those allowed
}

// An Extension is a demand on how a load widens its value.
type Extension uint8

// The demands on a load.
const (
	EveryExtension Extension = iota // no demand
	NonExtLoad
	AnyExtLoad // the upper bits are undefined
	SignExtLoad
	ZeroExtLoad
)

// A Truncation is a demand on whether a store narrows its value.
type Truncation uint8

// The demands on a store.
const (
	EveryTruncation Truncation = iota // no demand
	NonTruncStore
	TruncStore
)

// Orderings is a set of atomic orderings.
type Orderings uint8

// The orderings.
const (
	NotAtomic Orderings = 1 << iota
	Unordered
	Monotonic
	Acquire
	Release
	AcquireRelease
	SequentiallyConsistent
)
