package infer

import "github.com/tdgo/tdgo/internal/patterns/model"

// liftTransforms makes the transform of each fragment in a result a node of
// its own, and reports whether there was any.
func (w *worker) liftTransforms(trees []*node) bool {
	lifted := false
	for i, n := range trees {
		if w.liftTransforms(n.children) {
			lifted = true
		}
		if n.transform != nil {
			trees[i], lifted = w.transformed(n), true
		}
	}
	return lifted
}

func (w *worker) transformed(n *node) *node {
	t := w.newNode(w.Operators[n.transform.Record], n.pos, 1, 1)
	t.children[0], t.fragment = w.withChildren(n, n.children), n.fragment
	t.children[0].transform = nil
	return t
}

// finishResult returns the inferred result, with its transforms lifted.
func (w *worker) finishResult() *node {
	trees := w.result.trees
	if w.liftTransforms(trees) {
		w.result.load(w, trees, nil)
		w.result.solve(w)
		typeTransforms(trees[0])
	}
	return trees[0]
}

// typeTransforms gives each transform that no constraint has reached the type
// of its operand.
func typeTransforms(n *node) {
	for _, child := range n.children {
		typeTransforms(child)
	}
	if n.op.Kind == model.TransformOp && n.types[0] == nil {
		n.types[0] = n.children[0].types[0]
	}
}
