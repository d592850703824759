package vet

import (
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

// isImm reports whether n is imm or timm.
func isImm(n *model.Node) bool {
	return n.Kind == model.SDNodeOp && (n.SDNode.Opcode == "ISD::Constant" || n.SDNode.Opcode == "ISD::TargetConstant")
}

func isConstant(n *model.Node) bool { return n.Kind == model.IntLeaf || isImm(n) }

func typeOf(n *model.Node) *model.ValueType {
	if len(n.Types) == 0 {
		return nil
	}
	return n.Types[0]
}

// valueType returns n's type as blocks know it.
func valueType(n *model.Node) code.ValueType {
	if t := typeOf(n); t != nil {
		return code.ValueTypeNamed(t.Name)
	}
	return 0
}

// isGeneric reports whether n is an operation that any program may hold, with
// any operands. The others are made by the target, which knows their limits.
func isGeneric(n *model.Node) bool {
	return n.Kind == model.SDNodeOp && n.Intrinsic == nil && strings.HasPrefix(n.SDNode.Opcode, "ISD::")
}

// pinned returns imm or timm, narrowed to one value.
func pinned(imm *model.Node, value int64) *model.Node {
	n := *imm
	n.Op, n.Int = &model.Op{Kind: model.IntLeaf, SDNode: imm.SDNode}, value
	return &n
}

// replaced returns a copy of a tree that has one node in place of another.
func replaced(tree, old, with *model.Node) *model.Node {
	if tree == old {
		return with
	}
	n := *tree
	n.Children = make([]*model.Node, len(tree.Children))
	for i, child := range tree.Children {
		n.Children[i] = replaced(child, old, with)
	}
	return &n
}
