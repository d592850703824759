package infer

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
)

// A narrowing records that a step changed the types of a value.
type narrowing struct {
	step          *step
	value         value
	before, after *typeset.Set
}

// apply runs a step and reports whether it changed anything. It fails if a
// value is left with no type in any mode.
func (w *worker) apply(s *step) bool {
	a, b := *s.a.types(), s.fixed
	if s.b.node != nil {
		b = *s.b.types()
	}
	if s.ran && a == s.leftA && b == s.leftB {
		return false
	}
	newA, newB := w.narrower.Apply(s.rule, a, b)
	if s.b.node == nil {
		newB = b
	}
	if newA == a && newB == b {
		s.ran, s.leftA, s.leftB = true, a, b
		return false
	}
	if newA != a && !newA.Possible() || newB != b && !newB.Possible() {
		clash := w.explainClash(*s)
		panic(&failure{diagnostic: &clash, clash: true})
	}
	if newA != a {
		*s.a.types() = newA
		w.history = append(w.history, narrowing{s, s.a, a, newA})
	}
	if newB != b && s.b != s.a {
		*s.b.types() = newB
		w.history = append(w.history, narrowing{s, s.b, b, newB})
	}
	return true
}

// pass applies each step once and reports whether any changed anything.
func (w *worker) pass(steps []*step) bool {
	if w.work += len(steps); w.work > w.limits.Steps {
		w.failf(w.def.Pos, "inferring the types of this pattern passes the limit of %d steps", w.limits.Steps)
	}
	changed := false
	for _, s := range steps {
		if w.apply(s) {
			changed = true
		}
	}
	return changed
}

// solve applies the steps until none changes anything.
func (y *system) solve(w *worker) {
	for changed := true; changed; {
		changed = w.pass(y.steps)
		if y.hasCasts && w.dropBitconverts(y.trees) {
			w.count(len(y.steps) / 8)
			y.load(w, y.trees, y.source)
			changed = true
		}
	}
}

func isBitconvert(n *node) bool {
	return n.op.Kind == model.SDNodeOp && n.op.Spelling == "bitconvert" && len(n.types) == 1 && len(n.children) == 1
}

// dropBitconverts replaces each unnamed bitconvert between equal types by its
// operand, since a DAG never has one. It reports whether there was any.
func (w *worker) dropBitconverts(trees []*node) bool {
	dropped := false
	for i, n := range trees {
		for isBitconvert(n) && n.name == "" && n.types[0].Exact() && n.types[0].Key() == n.children[0].types[0].Key() {
			if len(n.calls) > 0 {
				w.failf(n.pos, "the predicate of %s is on a bitconvert from %s to the same type; a DAG has no such node, so it could never be checked",
					n.calls[0].Name, n.types[0])
			}
			operand := n.children[0]
			if n.arguments != nil {
				operand = w.withChildren(operand, operand.children)
				operand.arguments = slices.Concat(operand.arguments, n.arguments)
			}
			n, trees[i], dropped = operand, operand, true
		}
		if w.dropBitconverts(n.children) {
			dropped = true
		}
	}
	return dropped
}

// solvePattern infers the types of the alternatives of a source together with
// those of their result. Entry i of order, if any, is the result's value that
// replaces value i of a source.
func (w *worker) solvePattern(sources []*node, result *node, order []int) {
	w.source.load(w, sources, nil)
	w.result.load(w, append(w.links.take(1)[:0], result), &w.source)
	for {
		w.source.solve(w)
		w.result.solve(w)
		if w.joinRoots(order) {
			continue
		}
		if ambiguous(w.source.trees) != nil || ambiguous(w.result.trees) == nil || !w.decideInstruction(w.result.trees[0]) {
			break
		}
	}
	w.requireUnambiguous(w.source.trees)
	w.requireUnambiguous(w.result.trees)
}

func (w *worker) joinRoots(order []int) bool {
	changed, result := false, w.result.trees[0]
	for _, source := range w.source.trees {
		for i := range source.types {
			k := i
			if i < len(order) {
				k = order[i]
			}
			if k < len(result.types) && source.types[i] != result.types[k] &&
				w.apply(w.relate(byRoot, result, value{source, i}, typeset.Same, value{result, k})) {
				changed = true
			}
		}
	}
	return changed
}

// decideInstruction picks a type for the innermost instruction that has a
// choice. Between two instructions only the register class matters.
func (w *worker) decideInstruction(n *node) bool {
	if slices.ContainsFunc(n.children, w.decideInstruction) {
		return true
	}
	if n.op.Kind != model.InstructionOp {
		return false
	}
	for i, types := range n.types {
		if types != nil && !types.Resolved() {
			return w.apply(w.restrict(byNecessity, n, value{n, i}, typeset.Lowest, nil))
		}
	}
	return false
}

// isAmbiguous reports whether n has a choice of types.
func isAmbiguous(n *node) bool {
	return slices.ContainsFunc(n.types, func(s *typeset.Set) bool { return s != nil && !s.Resolved() })
}

// isUnknown reports whether no constraint has reached a result of n.
func isUnknown(n *node) bool { return slices.Contains(n.types, nil) }

// ambiguous returns the first tree that has a choice of types, or nil.
func ambiguous(trees []*node) *node {
	for _, tree := range trees {
		if tree.find(isAmbiguous) != nil {
			return tree
		}
	}
	return nil
}

func (w *worker) requireUnambiguous(trees []*node) {
	if tree := ambiguous(trees); tree != nil {
		w.fail(w.explainOpen(tree, isAmbiguous))
	}
}
