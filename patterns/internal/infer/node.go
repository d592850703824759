package infer

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// A node is a node of a tree whose types are still sets. The alternatives of a
// pattern share the subtrees that they have in common.
type node struct {
	op       *read.Operator
	name     string
	value    int64
	pos      tdfront.Pos
	children []*node
	types    []*typeset.Set
	size     int // of the tree, once it is expanded

	// What fragments left. The slices are never changed in place.
	fragment  *read.Fragment // the one that the record names, if the node came from it
	calls     []model.PredicateCall
	transform *model.Transform
	arguments []model.Argument
}

// each calls visit on n and the nodes below it, parents first.
func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

// find returns the first node at or below n that is wanted, or nil.
func (n *node) find(wanted func(*node) bool) *node {
	if wanted(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.find(wanted); found != nil {
			return found
		}
	}
	return nil
}

func (w *worker) newNode(op *read.Operator, pos tdfront.Pos, results, children int) *node {
	w.count(1 + results/8)
	n := &w.nodes.take(1)[0]
	n.op, n.pos, n.size = op, pos, 1
	n.types, n.children = w.sets.take(results), w.links.take(children)
	return n
}

// withChildren returns a copy of n that has its own types and the given children.
func (w *worker) withChildren(n *node, children []*node) *node {
	w.count(1 + (len(n.types)+len(children))/8)
	c := &w.nodes.take(1)[0]
	*c = *n
	c.types, c.children, c.size = w.sets.take(len(n.types)), w.links.take(len(children)), 1
	copy(c.types, n.types)
	for i, child := range children {
		c.children[i] = child
		c.size += child.size
	}
	return c
}

// clone returns a copy of a tree that shares no node with it.
func (w *worker) clone(n *node) *node {
	c := w.withChildren(n, n.children)
	for i, child := range c.children {
		c.children[i] = w.clone(child)
	}
	return c
}
