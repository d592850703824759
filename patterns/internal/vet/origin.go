package vet

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// origin is the node of a source that a name in the result stands for.
type origin struct {
	*model.Node
	parent *model.Node
	// vouched says that code we cannot see may limit what the node matches.
	vouched bool
}

func (im *immediates) originOf(source *model.Node, name string) origin {
	var found origin
	var walk func(n, parent *model.Node, vouched bool)
	walk = func(n, parent *model.Node, vouched bool) {
		if n.Name == name {
			found = origin{n, parent, vouched || found.Node != nil}
		}
		vouched = vouched || n.Kind == model.ComplexOp || im.hasUncheckedCode(n)
		for _, child := range n.Children {
			walk(child, n, vouched)
		}
	}
	if name != "" {
		walk(source, nil, false)
	}
	return found
}

func (v *vetter) hasUncheckedCode(n *model.Node) bool {
	return slices.ContainsFunc(n.Predicates, func(p model.PredicateCall) bool {
		return p.Code != nil && v.blocks.read[p.Code].Body == nil
	})
}

// mayBeVariable reports whether o surely matches values that are not constants.
func (o origin) mayBeVariable() bool {
	if o.Node == nil || o.vouched || !o.IsWildcard() || len(o.Predicates) > 0 {
		return false
	}
	return o.Kind == model.ClassLeaf || o.parent != nil && isGeneric(o.parent) && !takesConstants(o.parent.SDNode)
}

// takesConstants reports whether some operand of a generic node is always a constant.
func takesConstants(n *model.SDNode) bool {
	return strings.Contains(n.Opcode, "FIX") || slices.Contains([]string{
		"ISD::STEP_VECTOR", "ISD::VSCALE", "ISD::IS_FPCLASS", "ISD::PREFETCH", "ISD::ATOMIC_FENCE",
		"ISD::EXTRACT_SUBVECTOR", "ISD::INSERT_SUBVECTOR", "ISD::VECTOR_SPLICE", "ISD::UBSANTRAP",
	}, n.Opcode)
}

// isChosen reports whether o is a bare constant that the target's own code
// made: a target constant, or an operand of a node of the target's.
func (o origin) isChosen() bool {
	if !isImm(o.Node) || len(o.Predicates) > 0 {
		return false
	}
	return o.SDNode.Opcode == "ISD::TargetConstant" || o.parent != nil && !isGeneric(o.parent) && o.parent.Intrinsic == nil
}

// isUndefinedFor reports whether o's parent may give anything when o is v.
func (o origin) isUndefinedFor(v int64) bool {
	if o.parent.Kind != model.SDNodeOp || o.Node != o.parent.Children[len(o.parent.Children)-1] {
		return false
	}
	operand := typeOf(o.parent.Children[0])
	switch o.parent.SDNode.Opcode {
	case "ISD::SHL", "ISD::SRL", "ISD::SRA":
		return operand.Bits > 0 && uint64(v) >= uint64(operand.Scalar().Bits)
	case "ISD::EXTRACT_VECTOR_ELT", "ISD::INSERT_VECTOR_ELT":
		return v < 0 || !operand.Scalable && v >= int64(operand.Lanes)
	}
	return false
}
