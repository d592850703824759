// Package sample holds a DAG as plain data, which can be edited, shrunk, saved and built again.
package sample

import (
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// A Sample is all that is needed to repeat a check.
type Sample struct {
	Features  backend.Features
	Legalizes bool   // the DAG is legalized before it is selected
	Seed      uint64 // of the inputs that it is run on
	Cost      int    // if not 0, the most instructions that it may take

	// Gone are the features that its text names and the target lacks.
	Gone []string

	// Nodes come after their operands. The first is the entry token, and the root is
	// the chain of the last or, if that has none, its value.
	Nodes []Node
}

// A Node is a node of a DAG.
type Node struct {
	Op       runtime.Opcode
	Types    []runtime.MVT
	Operands []Ref
	Mem      runtime.MemOperand

	Imm    int64  // what a leaf holds, or the offset from its symbol
	Symbol string // of a GlobalAddress or TargetGlobalAddress
}

// A Ref is a result of a node. The zero Ref is the entry token.
type Ref struct{ Node, Result int }

// New returns a sample that holds only the entry token.
func New(features backend.Features) *Sample {
	return &Sample{Features: features, Nodes: []Node{{Op: runtime.EntryToken, Types: []runtime.MVT{runtime.Chain}}}}
}

// Add appends a node, and returns its first result.
func (s *Sample) Add(n Node) Ref {
	s.Nodes = append(s.Nodes, n)
	return Ref{Node: len(s.Nodes) - 1}
}

// Type returns the type of r.
func (s *Sample) Type(r Ref) runtime.MVT { return s.Nodes[r.Node].Types[r.Result] }

// LeafOf returns a leaf of dag.
func LeafOf(dag *runtime.DAG, n *runtime.SDNode) Node {
	leaf := Node{Op: n.Opcode, Types: []runtime.MVT{n.Type}, Imm: n.Imm}
	if symbol, ok := dag.Symbol(n); ok {
		leaf.Symbol, leaf.Imm = symbol.Name, symbol.Offset
	}
	return leaf
}

// Build resets dag, and makes the sample in it. A node's tag is its index.
func (s *Sample) Build(dag *runtime.DAG) error {
	_, err := s.build(dag)
	return err
}

func (s *Sample) build(dag *runtime.DAG) ([]*runtime.SDNode, error) {
	dag.Reset()
	built := make([]*runtime.SDNode, len(s.Nodes))
	built[0] = dag.Entry().Node
	var operands []runtime.SDValue
	for i := 1; i < len(s.Nodes) && dag.Err() == nil; i++ {
		n := &s.Nodes[i]
		dag.SetTag(runtime.Tag(i))
		if n.Op.IsLeaf() {
			built[i] = n.buildLeaf(dag).Node
			continue
		}
		operands = operands[:0]
		for _, r := range n.Operands {
			operands = append(operands, built[r.Node].Result(r.Result))
		}
		built[i] = dag.MemNode(n.Op, n.Types, n.Mem, operands...)
	}
	if last := built[len(built)-1]; dag.Err() == nil && last.Chain().IsValid() {
		dag.SetRoot(last.Chain())
	} else if dag.Err() == nil {
		dag.SetRoot(last.Value())
	}
	return built, dag.Err()
}

func (n *Node) buildLeaf(dag *runtime.DAG) runtime.SDValue {
	switch t := n.Types[0]; n.Op {
	case runtime.Constant:
		return dag.Constant(t, n.Imm)
	case runtime.TargetConstant:
		return dag.TargetConstant(t, n.Imm)
	case runtime.ConstantFP:
		return dag.ConstantFPBits(t, uint64(n.Imm))
	case runtime.Register:
		return dag.Register(t, runtime.Reg(n.Imm))
	case runtime.GlobalAddress:
		return dag.GlobalAddress(t, runtime.Symbol{Name: n.Symbol, Offset: n.Imm})
	case runtime.TargetGlobalAddress:
		return dag.Immediate(dag.GlobalAddress(t, runtime.Symbol{Name: n.Symbol, Offset: n.Imm}))
	default:
		return opaque.Open(dag).Leaf(n.Op, t, n.Imm)
	}
}

// Compact returns a copy with only the nodes that the last depends on.
func (s *Sample) Compact() *Sample {
	index := make([]int, len(s.Nodes)) // at first, 1 for a live node
	index[0], index[len(index)-1] = 1, 1
	edges := 0
	for i, n := range slices.Backward(s.Nodes) {
		for _, r := range n.Operands {
			index[r.Node] |= index[i]
			edges++
		}
	}
	out := *s
	out.Nodes = make([]Node, 0, len(s.Nodes))
	operands := make([]Ref, 0, edges)
	for i, n := range s.Nodes {
		if index[i] == 0 {
			continue
		}
		start := len(operands)
		for _, r := range n.Operands {
			operands = append(operands, Ref{index[r.Node], r.Result})
		}
		n.Operands, index[i] = slices.Clip(operands[start:]), len(out.Nodes)
		out.Nodes = append(out.Nodes, n)
	}
	return &out
}
