package impl

import (
	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

// Expect makes it a mistake in dag that it was made for a description other than desc.
func Expect(dag *runtime.DAG, desc *runtime.Description) {
	if dag.Err() == nil {
		opaque.Open(dag).Expect(desc)
	}
}

// Focus says that n is being selected, as [runtime.DAG.SelectWith] does before
// each of its calls. It reports whether dag is fit to select from.
func Focus(dag *runtime.DAG, n *runtime.SDNode) bool {
	return dag.Err() == nil && opaque.Open(dag).Focus(n)
}

// ReplaceNode puts what a select hook has returned in the place of n. It
// returns the node that now gives n's results.
func ReplaceNode(dag *runtime.DAG, n, with *runtime.SDNode) *runtime.SDNode {
	return opaque.Open(dag).ReplaceNode(n, with)
}
