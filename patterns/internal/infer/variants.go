package infer

import (
	"encoding/binary"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
)

func isReorderable(n *node) bool {
	return n.op.Kind == model.SDNodeOp && n.op.Properties().Has(model.SDNPCommutative|model.SDNPAssociative)
}

// commutes returns the first of two operands of n that may swap, or -1.
func commutes(n *node) int {
	first := 0
	if n.op.Intrinsic != nil {
		first = 1
	}
	if n.op.Kind != model.SDNodeOp || !n.op.Properties().Has(model.SDNPCommutative) || len(n.children) < first+2 {
		return -1
	}
	return first
}

func isConstant(n *node) bool {
	kind := n.op.Kind
	return kind == model.IntLeaf || kind == model.AllOnesLeaf || kind == model.AllZerosLeaf ||
		kind == model.SDNodeOp && n.op.Spelling == "imm"
}

// hasConstantFirst reports whether n is commutative and has a constant before a
// last operand that is none. A DAG puts its constants last.
func hasConstantFirst(n *node) bool {
	first := commutes(n)
	return first >= 0 && !isConstant(n.children[len(n.children)-1]) && slices.ContainsFunc(n.children[first:], isConstant)
}

func canMatch(tree *node) bool { return tree.find(hasConstantFirst) == nil }

// tiedNames returns the names that several leaves have.
func tiedNames(tree *node) []string {
	var names, tied []string
	tree.each(func(n *node) {
		if n.name != "" && len(n.children) == 0 {
			names = append(names, n.name)
		}
	})
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			tied = append(tied, names[i])
		}
	}
	return tied
}

func isTied(n *node, tied []string) bool {
	_, found := slices.BinarySearch(tied, n.name)
	return found && len(n.children) == 0
}

// variants returns the different trees that match what n does, n's own form
// among them, when commutative operands swap and associative ones regroup.
func (w *worker) variants(n *node, tied []string) []*node {
	if n.op.Kind != model.SDNodeOp || n.find(isReorderable) == nil {
		return append(w.links.take(1)[:0], n)
	}
	// extend adds to found the copies of n that take a child from each list.
	extend := func(found []*node, lists ...[]*node) []*node {
		product(lists, func(children []*node) {
			v := w.withChildren(n, children)
			w.count(v.size + len(found)/8)
			if !hasConstantFirst(v) && !slices.ContainsFunc(found, func(other *node) bool { return isomorphic(v, other, tied) }) {
				found = append(found, v)
			}
		})
		return found
	}

	operands, regroups := n.children, false
	if n.op.Properties().Has(model.SDNPAssociative) {
		if terms := terms(n, n, nil); len(terms) == 3 {
			operands, regroups = terms, true
		}
	}
	lists := make([][]*node, len(operands))
	for i, operand := range operands {
		lists[i] = w.variants(operand, tied)
	}
	if regroups {
		return regroup(lists, commutes(n) >= 0, extend)
	}
	found := extend(nil, lists...)
	if i := commutes(n); i >= 0 && n.children[i].op.Register == nil && n.children[i+1].op.Register == nil {
		lists[i], lists[i+1] = lists[i+1], lists[i]
		found = extend(found, lists...)
	}
	return found
}

// terms appends the operands of a nest of root's operator. A node that anything
// refers to must stay as it is.
func terms(n, root *node, found []*node) []*node {
	if n.op != root.op || len(n.children) != 2 || n.name != "" || n.calls != nil || n.transform != nil || n.arguments != nil {
		return append(found, n)
	}
	return terms(n.children[1], root, terms(n.children[0], root, found))
}

// regroup combines three terms in both groupings. Only a commutative operator
// may also change their order. More terms would give too many variants.
func regroup(terms [][]*node, commutative bool, extend func([]*node, ...[]*node) []*node) []*node {
	var found []*node
	pair := func(i, j int) []*node { return extend(nil, terms[i], terms[j]) }
	if !commutative {
		return extend(extend(nil, pair(0, 1), terms[2]), terms[0], pair(1, 2))
	}
	orders := [...][3]int{{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 0, 1}, {1, 2, 0}, {2, 1, 0}}
	var pairs [len(orders)][]*node
	for k, o := range orders {
		pairs[k] = pair(o[0], o[1])
		found = extend(found, pairs[k], terms[o[2]])
	}
	for k, o := range orders {
		found = extend(found, terms[o[2]], pairs[k])
	}
	return found
}

// isomorphic reports whether a and b differ only in names that tie nothing.
func isomorphic(a, b *node, tied []string) bool {
	if a == b {
		return true
	}
	return a.op == b.op && a.value == b.value && a.transform == b.transform &&
		(a.name == b.name || !isTied(a, tied)) &&
		slices.EqualFunc(a.types, b.types, func(x, y *typeset.Set) bool { return x.Key() == y.Key() }) &&
		slices.EqualFunc(a.calls, b.calls, sameCall) &&
		slices.EqualFunc(a.children, b.children, func(x, y *node) bool { return isomorphic(x, y, tied) })
}

// A shape is what is kept of a source to find isomorphic ones in other records.
type shape struct {
	key   string   // the predicates, and all of the tree but its names
	names []string // of each childless node; empty unless the name ties
}

func (w *worker) shapeOf(tree *node, predicates []*model.Predicate, tied []string) shape {
	var s shape
	put := func(n int) { w.key = binary.AppendVarint(w.key, int64(n)) }
	w.key = w.key[:0]
	put(len(predicates))
	for _, p := range predicates {
		put(p.Record.ID())
	}
	tree.each(func(n *node) {
		put(n.op.ID)
		put(len(n.children))
		w.key = binary.AppendVarint(w.key, n.value)
		for _, types := range n.types {
			put(int(types.Key()))
		}
		put(len(n.calls))
		for _, call := range n.calls {
			put(call.Record.ID())
			put(call.Scope)
		}
		if n.transform != nil {
			put(n.transform.Record.ID())
		}
		put(-1)
		if tied != nil && len(n.children) == 0 {
			name := ""
			if isTied(n, tied) {
				name = n.name
			}
			s.names = append(s.names, name)
		}
	})
	s.key = string(w.key)
	return s
}

// tiesHoldIn reports whether a shape with the same key has the tied names of s.
func (s *shape) tiesHoldIn(other *shape) bool {
	for i, name := range s.names {
		if name != "" && (other.names == nil || other.names[i] != name) {
			return false
		}
	}
	return true
}
