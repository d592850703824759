package reference

import (
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
)

// folded returns the nodes that must vanish into the result: those below the root
// that take a chain or glue, and all that lie between them and the root.
func (a *attempt) folded() (nodes []*runtime.SDNode) {
	for i, m := range a.met {
		takes := m.Kind == plain.Operation && a.Desc.Properties(m.Op.Number).Has(runtime.HasChain|runtime.InGlue|runtime.OptInGlue)
		if !takes && !m.HasChain {
			continue
		}
		for ; i > 0; i = a.met[i].above {
			if n := a.met[i].value.Node; !slices.Contains(nodes, n) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// mayFold says whether making one node of the root and the folded ones repeats no effect and makes no cycle.
func (a *attempt) mayFold() freedom {
	folded := a.folded()
	if len(folded) == 0 {
		return always
	}
	isFollowed := false
	for _, n := range folded {
		uses := 0
		for i := range n.NumResults() {
			if v := n.Result(i); v.Type == runtime.Chain {
				isFollowed = isFollowed || v.Uses() > 0
			} else {
				uses += v.Uses()
			}
		}
		if uses != 1 {
			return never
		}
	}
	merged := append(slices.Clone(folded), a.root)
	seen := map[*runtime.SDNode]bool{}
	for _, n := range merged {
		if leadsBack(n, merged, folded, seen) {
			return never
		}
	}
	// Glue and a guarded division order nodes in ways that operands do not show.
	takesGlue := func(n *runtime.SDNode) bool {
		return slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool { return v.Type == runtime.Glue })
	}
	mayMoveDivision := opaque.Open(a.dag).MayGuardDivision() && (isFollowed || !a.root.Chain().IsValid())
	if slices.ContainsFunc(folded, takesGlue) || mayMoveDivision || isFollowed && slices.ContainsFunc(a.dag.Nodes(), takesGlue) {
		return optionally
	}
	return always
}

// leadsBack reports whether an operand of n that is outside merged depends on one of folded.
func leadsBack(n *runtime.SDNode, merged, folded []*runtime.SDNode, seen map[*runtime.SDNode]bool) bool {
	for i := range n.Operands {
		switch operand := n.Operand(i).Node; {
		case slices.Contains(merged, operand):
		case operand.Opcode == runtime.TokenFactor:
			if leadsBack(operand, merged, folded, seen) {
				return true
			}
		case dependsOn(operand, folded, seen):
			return true
		}
	}
	return false
}

func dependsOn(n *runtime.SDNode, targets []*runtime.SDNode, seen map[*runtime.SDNode]bool) bool {
	if n == nil || seen[n] {
		return false
	}
	seen[n] = true
	for i := range n.Operands {
		if dependsOn(n.Operand(i).Node, targets, seen) {
			return true
		}
	}
	return slices.Contains(targets, n)
}
