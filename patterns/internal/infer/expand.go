package infer

import (
	"slices"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

// A frame is a use of a fragment, while its template is copied.
type frame struct {
	use   *node
	outer *frame // where the use, and so its operands, stand; nil in the record itself
	scope int

	// The use in the record itself that led here.
	pos      tdfront.Pos
	fragment *read.Fragment
}

// alternatives returns a tree without fragments for each choice among the
// alternatives of the fragments in n.
func (w *worker) alternatives(n *node) []*node {
	base := len(w.stack)
	w.expand(n, nil)
	trees := w.links.take(len(w.stack) - base)
	copy(trees, w.stack[base:])
	w.stack = w.stack[:base]
	if len(trees) > 1 {
		for _, tree := range trees {
			w.count(tree.size)
		}
	}
	return trees
}

// only expands a tree that must have one alternative.
func (w *worker) only(n *node) *node {
	trees := w.alternatives(n)
	if len(trees) != 1 {
		w.failf(n.pos, "the fragments here have %s, but a result must have exactly one", english.Count(len(trees), "alternative"))
	}
	return trees[0]
}

// expand pushes the alternatives of n onto the stack.
func (w *worker) expand(n *node, in *frame) {
	w.descend()
	switch {
	case n.op.Fragment != nil:
		w.inline(n, in)
	case in == nil && len(n.children) == 0:
		w.stack = append(w.stack, n)
	case n.op.Kind == model.AnyLeaf && n.value >= 0:
		w.substitute(n, in)
	default:
		w.combine(n, in)
	}
	w.depth--
}

// combine pushes a copy of n for each choice among its children's alternatives.
func (w *worker) combine(n *node, in *frame) {
	base, single := len(w.stack), true
	var few [16]int
	ends := few[:0]
	for i, child := range n.children {
		w.expand(child, in)
		ends = append(ends, len(w.stack))
		single = single && len(w.stack) == base+i+1
	}
	if single {
		w.stack = append(w.stack[:base], w.withChildren(n, w.stack[base:]))
	} else {
		choices := make([][]*node, len(ends))
		for i, start := 0, base; i < len(ends); i, start = i+1, ends[i] {
			choices[i] = slices.Clone(w.stack[start:ends[i]])
		}
		w.stack = w.stack[:base]
		product(choices, func(children []*node) { w.stack = append(w.stack, w.withChildren(n, children)) })
	}
	if in != nil {
		for _, c := range w.stack[base:] {
			c.pos, c.fragment = in.pos, in.fragment
		}
	}
}

// product calls visit with each way to pick one node from each list. The last
// list varies fastest.
func product(lists [][]*node, visit func([]*node)) {
	picked := make([]*node, 0, len(lists))
	var pick func()
	pick = func() {
		if len(picked) == len(lists) {
			visit(picked)
			return
		}
		for _, n := range lists[len(picked)] {
			picked = append(picked, n)
			pick()
			picked = picked[:len(picked)-1]
		}
	}
	if !slices.ContainsFunc(lists, func(list []*node) bool { return len(list) == 0 }) {
		pick()
	}
}

// substitute pushes the alternatives of the operand for which a leaf of a
// template stands. As in LLVM, a cast on that leaf reaches the nodes around it,
// when the template is inferred, but not the operand.
func (w *worker) substitute(leaf *node, in *frame) {
	base := len(w.stack)
	w.count(1)
	w.expand(in.use.children[leaf.value], in.outer)
	if in.scope == 0 && leaf.arguments == nil && leaf.calls == nil {
		return
	}
	for i, operand := range w.stack[base:] {
		operand = w.withChildren(operand, operand.children)
		if in.scope != 0 {
			operand.arguments = append(slices.Clip(operand.arguments), model.Argument{Scope: in.scope, Name: leaf.name})
		}
		operand.arguments = slices.Concat(operand.arguments, leaf.arguments)
		operand.addCalls(leaf.calls)
		w.stack[base+i] = operand
	}
}

// inline pushes the alternatives of a use of a fragment.
func (w *worker) inline(use *node, outer *frame) {
	f := use.op.Fragment
	t := &w.templates[f.Index]
	in := frame{use: use, outer: outer, pos: use.pos, fragment: f}
	if outer != nil {
		in.pos, in.fragment = outer.pos, outer.fragment
	}
	w.count(1)
	w.requireSound(f, t, in.pos)
	if len(use.children) != len(f.Operands) {
		w.failf(use.pos, "the fragment %s takes %s, but has %d here", f.Name, english.Count(len(f.Operands), "operand"), len(use.children))
	}
	call := t.call
	if call != nil && f.Predicate.UsesOperands {
		w.scope++
		in.scope, call = w.scope, []model.PredicateCall{{NodePredicate: f.Predicate, Scope: w.scope}}
	}
	for _, tree := range t.trees {
		base := len(w.stack)
		w.expand(tree, &in)
		for i, root := range w.stack[base:] {
			if tree.op.Kind == model.AnyLeaf || tree.op.Fragment != nil {
				// The root may be an operand, which other alternatives share.
				root = w.withChildren(root, root.children)
				w.stack[base+i] = root
			}
			w.adopt(root, tree, use, call)
		}
	}
}

// adopt makes root, a copy of a template's tree, stand in the place of a use.
func (w *worker) adopt(root, tree, use *node, call []model.PredicateCall) {
	root.addCalls(call)
	isOperand := tree.op.Kind == model.AnyLeaf || root.op.Kind == model.AnyLeaf
	switch {
	case !isOperand || root.name == "":
		root.name = use.name
	case use.name != "" && use.name != root.name:
		w.failf(use.pos, "$%s and $%s would name one node, since %s is just its operand", use.name, root.name, use.op.Spelling)
	}
	if tree.op.Kind == model.AnyLeaf && len(root.types) > 0 {
		w.cast(root, 0, tree.types[0])
	}
	for i, types := range use.types[:min(len(use.types), len(root.types))] {
		w.cast(root, i, types)
	}
}

func (n *node) addCalls(calls []model.PredicateCall) {
	if n.calls == nil {
		n.calls = calls
		return
	}
	for _, call := range calls {
		if !slices.ContainsFunc(n.calls, func(c model.PredicateCall) bool { return sameCall(c, call) }) {
			n.calls = append(slices.Clip(n.calls), call)
		}
	}
}

func sameCall(a, b model.PredicateCall) bool {
	return a.NodePredicate == b.NodePredicate && a.Scope == b.Scope
}
