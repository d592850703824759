package model

import (
	"iter"
	"slices"

	"github.com/tdgo/tdgo/internal/preorder"
	"github.com/tdgo/tdgo/tdfront"
)

// A Pattern rewrites Source to Result. One record gives a Pattern for each
// alternative of its fragments, each hardware mode and each commuted variant.
type Pattern struct {
	*Def // a Pattern record, or an instruction with a Pattern field

	Source, Result *Node

	// The pattern applies when all of Predicates hold, Mode holds, and none of
	// NotModes does. Mode is nil if the types are the same in every mode. Only
	// the default mode has NotModes: the other modes that the pattern tells apart.
	Predicates []*Predicate
	Mode       *Mode
	NotModes   []*Mode

	// ImplicitDefs are the physical registers that an instruction's own pattern
	// sets. They hold the results of Source that follow the instruction's outs.
	ImplicitDefs []*Register

	// ResultOrder is nil unless a set lists its destinations out of order. Then
	// result i of Source is entry ResultOrder[i] of the outs followed by ImplicitDefs.
	ResultOrder []int

	Complexity      int // with AddedComplexity
	AddedComplexity int
	Cost            int // instructions in Result, and 10 more for each custom inserter
	CodeSize        int // the sum over Result

	// Order breaks ties as LLVM does: written patterns in order of definition,
	// then commuted variants, then all that have a Mode. The patterns of one
	// record may share a value.
	Order int

	// VariantOf is the written pattern of which this is a commuted or
	// reassociated form, or nil.
	VariantOf *Pattern
}

// A NodeKind says what a [Node] is, and so which field of its [Op] is set.
type NodeKind uint8

// Operators, which are written in parentheses.
const (
	// SDNodeOp is (add a, b) or (imm). An intrinsic is one of the intrinsic_*
	// nodes, with Intrinsic set too and its ID as the first child. In a result
	// it is a childless node such as (imm):$i, which names a source node.
	SDNodeOp NodeKind = iota
	// InstructionOp is found only in a result.
	InstructionOp
	// TransformOp has one child, and is found only in a result.
	TransformOp
	// ComplexOp is (addr base, offset): the children name what the hook yields,
	// each as many values as its Width.
	ComplexOp
)

// Leaves. In a result, a leaf with a name stands for the source node of that
// name, whatever its kind.
const (
	// ComplexLeaf is addr:$a. In a result it stands for all that the hook yields.
	ComplexLeaf NodeKind = ComplexOp + 1 + iota
	// IntLeaf is the constant Node.Int.
	IntLeaf
	// ClassLeaf is a register class or the like, given by Operand. In a source
	// it matches any value of its type. Unnamed in a result, it is the class itself.
	ClassLeaf
	// RegisterLeaf is a physical register. In a source it matches any value,
	// which must be copied to that register and is no operand of the result.
	RegisterLeaf
	// TypeLeaf is a value type. Named, it matches any value of that type.
	// Unnamed, it is a VALUETYPE node that holds the type Node.Type.
	TypeLeaf
	// CondCodeLeaf is a condition code.
	CondCodeLeaf
	// SubRegIndexLeaf is a sub-register index.
	SubRegIndexLeaf
	// OperandLeaf is an Operand record, given by Operand. It is found only in a
	// result and below a ComplexOp.
	OperandLeaf
	// AnyLeaf is node:$x or $x, and matches any value.
	AnyLeaf
	// SrcValueLeaf is srcvalue, and matches any value.
	SrcValueLeaf
	// ZeroRegLeaf is zero_reg: no register.
	ZeroRegLeaf
	// UndefTiedLeaf is undef_tied_input: an undefined value.
	UndefTiedLeaf
	// AllOnesLeaf is immAllOnesV: a vector with every bit set.
	AllOnesLeaf
	// AllZerosLeaf is immAllZerosV: a vector with no bit set.
	AllZerosLeaf
)

// IsLeaf reports whether nodes of kind k are written without parentheses.
func (k NodeKind) IsLeaf() bool { return k > ComplexOp }

// An Op is the operator or leaf record of a node, shared by all nodes that
// have it. An SDNode written as a leaf, as in imm:$i, is the operator (imm):$i.
type Op struct {
	Kind     NodeKind
	Spelling string // the record's name, or "?"; empty for an IntLeaf

	SDNode      *SDNode
	Intrinsic   *Intrinsic
	Instruction *Instruction
	Transform   *Transform
	Complex     *ComplexPattern
	Operand     *OperandKind
	Register    *Register
	Type        ByMode[*ValueType] // take Type.In(pattern.Mode)
	CondCode    *CondCode
	SubRegIndex *SubRegIndex
}

// A Node is a node of a pattern's source or result, with fragments inlined.
// Patterns may share subtrees, but no node occurs twice in one source.
type Node struct {
	*Op
	Name     string // without the $; source nodes of one name match one value
	Int      int64
	Pos      tdfront.Pos // in the pattern, or of the fragment's use that gave the node
	Children []*Node

	// Types has the type of each result, without chain and glue; iPTR may remain.
	// An instruction has one for each of its outs that has no default, and one
	// for the first of its Defs if that register has a single type.
	Types []*ValueType

	// Predicates must all hold of a source node, innermost fragment first. In a
	// result they only record how the node was spelt.
	Predicates []PredicateCall

	// Notes is nil for most nodes.
	Notes *Notes
}

// Notes holds what a node keeps of the fragments that it came from. None of it
// changes what a pattern matches or gives.
type Notes struct {
	// Transform is that of a source node's fragment. Where the result uses the
	// same fragment, it has a TransformOp.
	Transform *Transform

	// Arguments says which predicates take the node as an operand.
	Arguments []Argument

	// Candidates are the types left open for a TransformOp that a fragment
	// implies. Its code decides; Node.Types has the likeliest.
	Candidates []*ValueType
}

// An Argument is an operand of the [PredicateCall] that has the same Scope.
type Argument struct {
	Scope int
	Name  string
}

// A PredicateCall applies a fragment's predicate to a node.
type PredicateCall struct {
	*NodePredicate

	// If the predicate UsesOperands, these are the nodes of the same source that
	// were the fragment's operands, and a number for this use of the fragment.
	Operands []*Node
	Scope    int
}

// All yields n and the nodes below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { preorder.Walk(n, (*Node).children, yield) }
}

func (n *Node) children() []*Node { return n.Children }

// Find returns the first node with the given name at or below n, or nil.
func (n *Node) Find(name string) *Node {
	for m := range n.All() {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// RepeatsName reports whether a source needs two of its values to be the same.
func (n *Node) RepeatsName() bool {
	var names []string
	for m := range n.All() {
		if m.Name == "" {
			continue
		}
		if slices.Contains(names, m.Name) {
			return true
		}
		names = append(names, m.Name)
	}
	return false
}

// IsWildcard reports whether a node of a source matches any value of its type, but for its predicates.
func (n *Node) IsWildcard() bool {
	switch n.Kind {
	case ClassLeaf, RegisterLeaf, OperandLeaf, AnyLeaf, SrcValueLeaf:
		return true
	case TypeLeaf:
		return n.Name != ""
	}
	return false
}

// Properties returns those of an SDNode, intrinsic or ComplexPattern.
func (o *Op) Properties() Properties {
	switch {
	case o.Intrinsic != nil:
		return o.SDNode.Properties | o.Intrinsic.Properties
	case o.SDNode != nil:
		return o.SDNode.Properties
	case o.Complex != nil:
		return o.Complex.Properties
	}
	return 0
}

// Width returns how many machine operands a node of a result supplies.
func (o *Op) Width() int {
	switch {
	case o.Complex != nil:
		return o.Complex.NumOperands
	case o.Kind == OperandLeaf:
		return max(1, len(o.Operand.Sub))
	}
	return 1
}
