package vet

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// checkUnmatchable reports the patterns that were left out because they have a
// constant where no DAG has one.
func (v *vetter) checkUnmatchable() {
	for _, p := range v.target.Unmatchable {
		v.add(unmatchable, p.Def, func() tdfront.Diagnostic { return describeUnmatchable(p) })
	}
}

func describeUnmatchable(p *model.Pattern) tdfront.Diagnostic {
	for n := range p.Source.All() {
		if n.Kind != model.SDNodeOp || !n.Properties().Has(model.SDNPCommutative) {
			continue
		}
		operands := n.Children
		if n.Intrinsic != nil {
			operands = operands[1:]
		}
		if i := slices.IndexFunc(operands, goesRight); i >= 0 && i < len(operands)-1 {
			return tdfront.Warningf(place(p, operands[i]),
				"%s never matches: %s is commutative, so a constant is always on its right; move %s there",
				title("this", p), n.Spelling, spell(operands[i]))
		}
	}
	return tdfront.Warningf(p.Pos, "%s never matches: it has a constant on the left of a commutative node", title("this", p))
}

func goesRight(n *model.Node) bool {
	return isConstant(n) || n.Kind == model.AllOnesLeaf || n.Kind == model.AllZerosLeaf ||
		n.Kind == model.SDNodeOp && n.SDNode.Opcode == "ISD::ConstantFP"
}
