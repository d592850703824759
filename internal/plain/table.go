// Package plain holds a description's patterns as plain trees, for the tests
// that are generated with a back end. The generator writes a [Table] as text
// that knows everything by name, and the tests read it back.
package plain

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/preorder"
	"github.com/tdgo/tdgo/runtime"
)

// A Table is what the generated tests know of a description.
type Table struct {
	Patterns     []*Pattern // best first
	SelectHooks  []*Hook
	LowerHooks   []*Hook
	Promotions   []Promotion
	Features     []Feature
	Classes      [][]HeldType   // from RegClass 1
	Instructions []*Instruction // from FirstInstruction
	Splats       []Opcode       // the nodes that make a vector from its lanes
	Examples     []Example

	// These are the names of hooks, or empty.
	Copy, Spill, Reload string

	// IsPartial says that patterns were left out, or were written for LLVM, so that they need not make a whole target.
	IsPartial bool
	// StatesMeanings says that the description has a Meaning record.
	StatesMeanings bool
}

// A Pattern is one form of a written pattern.
type Pattern struct {
	Source, Result *Node
	Needs          []*Need
	NeedsAt        string // the line that sets its predicates

	// Results says which result of the last instruction takes the place of each value of
	// Source, or holds -1 for one that must have no use.
	Results []int

	Record int      // is the same for the forms of one written pattern
	At     []string // its def and defms, then the other lines that its trees and fragments are written on
	Owner  Opcode   // the instruction whose Pattern field it is, if any
}

func (p *Pattern) String() string { return p.Source.String() + " => " + p.Result.String() }

// A Need holds if all its conditions do or, if IsNegated, unless they all do.
type Need struct {
	Conditions []*Method
	IsNegated  bool
}

// A Method is a block of the description or a hook, as a method of the selector.
type Method struct {
	Name   string
	Record string
	At     string
	IsHook bool
}

// A Hook is a method that is offered the nodes of one kind.
type Hook struct {
	Node   Opcode
	Method *Method
	Needs  []*Need
}

// A Promotion is a PromoteTo record.
type Promotion struct {
	Node Opcode
	At   []string
}

// An Example is an ExampleDAG record.
type Example struct{ At, Text string }

// A Feature is a field of the Subtarget, and all the fields that it implies.
type Feature struct {
	Field   string
	Implies []string
}

// A HeldType is a type that a register class holds on some subtargets.
type HeldType struct {
	Type  Type
	Needs []*Need
}

// An Instruction says what a selected instruction must satisfy.
type Instruction struct {
	At         string
	Needs      []*Need
	NeedsAt    string
	OnlyWith   []OnlyWith
	IsExpanded bool // by a hook
	Ins        []Operand
}

// An OnlyWith is what a processor needs to have an instruction, as said apart from its predicates.
type OnlyWith struct {
	Need *Need
	At   string
}

// An Operand is an input of an instruction.
type Operand struct {
	IsImmediate bool
	Accepts     *Method // its predicate on constants, if it has one
}

// A Kind says what a [Node] is, and which of its fields are set.
type Kind uint8

// The kinds of node. The first ones are found in a source.
const (
	Value     Kind = iota // any value of its type
	Operation             // Op, Children
	Complex               // Method, Int outputs, Roots; Children are matched with the outputs
	AllOnes               // a vector
	AllZeros              // a vector

	Integer   // Int
	Condition // Int is a runtime.CondCode
	ValueType // Named
	Register  // Int is a runtime.Reg; in a source, any value, which is copied there

	Bound     // part Int of what Name stands for in the source
	Build     // the instruction Op, with Children as its operands
	Transform // Method, of its one child
	Undefined
)

// A Node is a node of a pattern. Equal subtrees may be shared.
type Node struct {
	Kind     Kind
	Spelling string
	Types    []Type
	Name     string
	Children []*Node
	Op       Opcode
	Int      int64
	Checks   []*Check
	Method   *Method

	AsImmediate bool // a Bound constant or address is wanted in its form as an operand
	IsVariadic  bool // at the root, an Operation may have more operands than Children
	IsOrdered   bool // a Build takes a place in the pattern's chain
	HasChain    bool // a Complex folds the node that it matches
	WantsRoot   bool
	WantsParent bool

	Width int // how many outputs of a Complex this child names, if more than one
	Mark  int // if not 0, a Check has the node among its Operands by this number
	Named Type
	Roots []Opcode
}

// A Check is what one fragment demands of a node.
type Check struct {
	Name        string
	Code        *Method
	IsImmediate bool  // Code is about an integer constant
	Operands    []int // the marks of the nodes that Code also sees
	Uses        []int // if not empty, the one count of uses that is allowed
	Memory      *Memory
}

// Memory holds the demands on an access. An empty list or type demands nothing.
type Memory struct {
	Extensions    []runtime.Extension
	Truncates     []bool
	Type, Scalar  Type
	AddressSpaces []runtime.AddrSpace
	Alignment     int
	Orderings     []runtime.Ordering
}

// An Opcode is a node or instruction. Its name is stored, and its number is found by [Decode].
type Opcode struct {
	Name   string // of a generic node its enum, such as "ISD::ADD"; otherwise that of its record
	Number runtime.Opcode
}

// A Type is a value type. Its name is stored, and its number is found by [Decode].
type Type struct {
	Name   string
	Number runtime.MVT // NoType for iPTR, which depends on the subtarget
}

// IsPointer reports whether t is iPTR.
func (t Type) IsPointer() bool { return t.Name == "iPTR" }

// All yields n and the nodes below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { preorder.Walk(n, (*Node).children, yield) }
}

func (n *Node) children() []*Node { return n.Children }

// String spells n about as its author did.
func (n *Node) String() string {
	text := n.Spelling
	if text == "" && n.Kind == Integer {
		text = strconv.FormatInt(n.Int, 10)
	}
	if last := len(n.Checks) - 1; last >= 0 {
		text += "<" + n.Checks[last].Name + ">"
	}
	if len(n.Children) > 0 || n.Kind == Build {
		var children []string
		for _, child := range n.Children {
			if child.Kind != Bound || child.Int == 0 {
				children = append(children, " "+child.String())
			}
		}
		text = "(" + text + strings.Join(children, ",") + ")"
	}
	if n.Name != "" {
		text = strings.TrimLeft(text+":$"+n.Name, "?:")
	}
	return text
}
