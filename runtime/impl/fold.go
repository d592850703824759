package impl

import (
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Fold starts to rewrite root together with inner, which holds each node of
// the pattern that takes a chain or glue and each node between those and root.
// It changes nothing, and reports false, if that would repeat an effect, move
// one past another, or make a cycle.
func (r *Rewriter) Fold(dag *runtime.DAG, root *runtime.SDNode, inner ...*runtime.SDNode) bool {
	r.start(dag, root)
	var isFollowed, isFollowedByOthers, movesGlue bool
	for _, n := range inner {
		r.nodes = append(r.nodes, n)
		chain := n.Chain()
		if !diesWithUser(n) {
			return false
		}
		if glue := isel.GlueOperand(n); glue.IsValid() {
			if r.glue.IsValid() {
				return false
			}
			r.glue, movesGlue = glue, true
		}
		if !chain.IsValid() {
			continue
		}
		// The result would have the place of the access, and might bring a division there, before its guard.
		uses := chain.Uses()
		if opaque.Open(dag).MayGuardDivision() && (uses > 0 || !root.Chain().IsValid()) {
			return false
		}
		isFollowed = isFollowed || uses > 0
		isFollowedByOthers = isFollowedByOthers || uses > 1 || uses == 1 && root.Operands[0] != chain
		isVolatile := r.mem.Volatile || n.Mem.Volatile
		if r.mem.Type == runtime.NoType {
			r.mem = n.Mem
		}
		r.mem.Volatile = isVolatile
	}
	if r.glue.IsValid() && slices.Contains(r.nodes, r.glue.Node) {
		return false
	}
	for _, n := range r.nodes {
		r.addChains(n, isFollowedByOthers)
	}
	if !isFollowed && !movesGlue {
		return true
	}
	// Whatever followed a folded node, or its glue, could now fall between root and the user of its glue.
	if glue := root.Glue(); glue.IsValid() && glue.Uses() > 0 {
		return false
	}
	if !isFollowedByOthers && !movesGlue {
		return true
	}
	r.listInputs()
	return !r.wouldMakeCycle() && (!movesGlue || r.canTakeGlue())
}

// listInputs puts in r.values all that the result will depend on, with its glue last.
func (r *Rewriter) listInputs() {
	r.values = r.values[:0]
	for _, n := range r.nodes {
		for _, v := range n.Operands {
			// A leaf depends on nothing.
			if v = v.Resolve(); v.Type > runtime.Glue && len(v.Node.Operands) > 0 && !slices.Contains(r.nodes, v.Node) {
				r.values = append(r.values, v)
			}
		}
	}
	r.values = append(append(r.values, r.chains...), r.glue)
}

// wouldMakeCycle reports whether an input may come after a folded node.
func (r *Rewriter) wouldMakeCycle() bool {
	r.targets = r.targets[:0]
	for _, n := range r.nodes[1:] {
		if chain := n.Chain(); chain.IsValid() && chain.Uses() > 0 {
			r.targets = append(r.targets, n)
		}
	}
	return len(r.targets) > 0 && opaque.Open(r.dag).MayDependOn(r.values, r.targets)
}

// canTakeGlue reports whether the result can come straight after the run of
// nodes that is glued to a folded one: no other input may have to follow them.
func (r *Rewriter) canTakeGlue() bool {
	r.targets = r.targets[:0]
	for v := r.glue; v.IsValid(); v = isel.GlueOperand(v.Node) {
		r.targets = append(r.targets, v.Node)
	}
	r.values = slices.DeleteFunc(r.values, func(v runtime.SDValue) bool { return slices.Contains(r.targets, v.Node) })
	return !opaque.Open(r.dag).MayDependOn(r.values, r.targets)
}

// diesWithUser reports whether n has one use, apart from those of its chain.
func diesWithUser(n *runtime.SDNode) bool {
	uses := n.Value().Uses()
	if n.Type == runtime.Chain {
		uses = 0
	}
	for i := 1; i < n.NumResults(); i++ {
		if v := n.Result(i); v.Type != runtime.Chain {
			uses += v.Uses()
		}
	}
	return uses == 1
}

// tokenFactorBudget is how many chains addChain unpacks. Past it, a fold that
// needed one of them is declined.
const tokenFactorBudget = 64

// addChains notes the chain that n, a generic node, takes first.
func (r *Rewriter) addChains(n *runtime.SDNode, unpacks bool) {
	if len(n.Operands) == 0 || n.Operands[0].Type != runtime.Chain {
		return
	}
	budget := 0
	if unpacks {
		budget = tokenFactorBudget
	}
	r.addChain(n.Operand(0), budget)
}

// addChain notes a chain that the result must follow, unless it is that of a node
// in the pattern, directly or through token factors. It returns what is left of the budget.
func (r *Rewriter) addChain(v runtime.SDValue, budget int) int {
	switch n := v.Node; {
	case slices.Contains(r.nodes, n) || slices.Contains(r.chains, v):
	case n.Opcode == runtime.TokenFactor && 0 < len(n.Operands) && len(n.Operands) <= budget:
		budget -= len(n.Operands)
		for i := range n.Operands {
			budget = r.addChain(n.Operand(i), budget)
		}
	default:
		r.chains = append(r.chains, v)
	}
	return budget
}
