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

// A slab hands out zeroed slices from large blocks.
type slab[T any] struct{ block []T }

func (s *slab[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	used := len(s.block)
	if used+n > cap(s.block) {
		s.block, used = make([]T, 0, max(n, 32, min(2*cap(s.block), 4096))), 0
	}
	s.block = s.block[:used+n]
	return s.block[used : used+n : used+n]
}

// reset makes the last block free again.
func (s *slab[T]) reset() {
	clear(s.block)
	s.block = s.block[:0]
}

// A worker converts one record at a time, and reuses its memory for the next.
type worker struct {
	*job
	narrower *typeset.Narrower
	freezer  freezer

	def      *model.Def // the record at hand
	scope    int        // the last scope opened
	made     int        // nodes, toward Limits.Nodes
	depth    int
	warnings tdfront.Diagnostics
	work     int // toward Limits.Steps

	nodes   slab[node]
	links   slab[*node]
	sets    slab[*typeset.Set]
	steps   slab[step]
	stack   []*node // the alternatives that expand has found
	history []narrowing

	source, result system
	uses           map[string]int
	key            []byte
}

func (j *job) newWorker() *worker {
	return &worker{
		job:      j,
		narrower: j.Universe.NewNarrower(),
		source:   system{named: map[string]*node{}},
		result:   system{named: map[string]*node{}},
		uses:     map[string]int{},
	}
}

// A failure unwinds the work on a record. It has no diagnostic if the fault is
// in a fragment and has been reported there.
type failure struct {
	diagnostic *tdfront.Diagnostic
	clash      bool // a set of types became empty
}

func (w *worker) fail(d tdfront.Diagnostic) {
	panic(&failure{diagnostic: &d})
}

// warn reports a fault that LLVM passes in silence, and that some of its own
// targets therefore have.
func (w *worker) warn(d tdfront.Diagnostic) {
	d.Severity = tdfront.Warning
	w.warnings = append(w.warnings, read.Within(w.def.Record, d))
}

func (w *worker) failf(pos tdfront.Pos, format string, args ...any) {
	w.fail(tdfront.Errorf(pos, format, args...))
}

// attempt does some work on a record, and returns why it failed, or nil.
func (w *worker) attempt(def *model.Def, work func()) (failed *failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			failed = r
		default:
			panic(r)
		}
	}()
	w.def, w.made, w.depth, w.work = def, 0, 0, 0
	w.stack, w.history = w.stack[:0], w.history[:0]
	w.warnings = nil
	w.steps.reset()
	work()
	return nil
}

// diagnostics returns what to report of a failure in def.
func (f *failure) diagnostics(def *model.Def) tdfront.Diagnostics {
	if f == nil || f.diagnostic == nil {
		return nil
	}
	return tdfront.Diagnostics{read.Within(def.Record, *f.diagnostic)}
}

// count adds to the nodes made for the record.
func (w *worker) count(nodes int) {
	if w.made += nodes; w.made > w.limits.Nodes {
		w.failf(w.def.Pos, "this pattern, with the alternatives of its fragments and its commuted variants, passes the limit of %d nodes", w.limits.Nodes)
	}
}

// descend goes one level down a tree. The caller decrements depth afterwards.
func (w *worker) descend() {
	if w.depth++; w.depth > w.limits.Depth {
		w.failf(w.def.Pos, "this pattern, with its fragments, passes the limit of %d levels of nesting", w.limits.Depth)
	}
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
