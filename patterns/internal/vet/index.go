package vet

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// symbol is what a source node tests, apart from its predicates and children.
type symbol struct {
	form  form
	arity int32
	name  string
	value int64
	typ   *model.ValueType
}

type form uint8

const (
	formWildcard form = iota
	formImm
	formLiteral
	formOther // the node's kind is added to it
)

func symbolOf(n *model.Node, mode *model.Mode) symbol {
	s := symbol{form: formOther + form(n.Kind), arity: int32(len(n.Children)), name: n.Spelling, typ: typeOf(n)}
	switch {
	case n.IsWildcard():
		s.form, s.name = formWildcard, ""
	case n.Kind == model.IntLeaf:
		s.form, s.name, s.value = formLiteral, "", n.Int
	case isImm(n):
		s.form, s.name = formImm, ""
	case n.Kind == model.SDNodeOp:
		s.name = n.SDNode.Opcode
		if n.Intrinsic != nil {
			s.value = int64(n.Intrinsic.ID)
		}
	case n.Kind == model.TypeLeaf && n.Type.In(mode) != nil:
		s.name = n.Type.In(mode).Name
	}
	return s
}

// index is a trie of sources, each spelt as its symbols in preorder. It finds
// the few patterns that might match the same nodes as a given one.
type index struct {
	symbols []symbol
	ids     map[symbol]symbolID
	states  []state
	edges   map[edge]stateID
	query   query
}

type (
	symbolID int32
	stateID  int32 // 0 is the root, and so also "none"
)

type edge struct {
	from stateID
	by   symbolID
}

type state struct {
	by             symbolID
	child, sibling stateID
	rules          []*rule // those that end here, best first
}

// step is one node of a flattened source.
type step struct {
	symbol symbolID
	skip   int32 // the index of the step after the node's subtree
}

func newIndex() *index {
	return &index{ids: map[symbol]symbolID{}, states: make([]state, 1), edges: map[edge]stateID{}}
}

func (x *index) id(s symbol) symbolID {
	id, ok := x.ids[s]
	if !ok {
		id = symbolID(len(x.symbols))
		x.ids[s] = id
		x.symbols = append(x.symbols, s)
	}
	return id
}

func (x *index) flatten(steps []step, n *model.Node, mode *model.Mode) []step {
	at := len(steps)
	steps = append(steps, step{symbol: x.id(symbolOf(n, mode))})
	for _, child := range n.Children {
		steps = x.flatten(steps, child, mode)
	}
	steps[at].skip = int32(len(steps))
	return steps
}

// add must be called in order of rank. It returns the rules before r, as
// [index.before] does.
func (x *index) add(r *rule) []*rule {
	earlier, _ := x.before(r.rank, r.Source, r.Mode)
	var at stateID
	for _, s := range x.query.steps {
		next := x.follow(at, s.symbol)
		if next == 0 {
			next = stateID(len(x.states))
			x.states = append(x.states, state{by: s.symbol, sibling: x.states[at].child})
			if x.states[at].child != 0 {
				x.edges[edge{at, x.states[x.states[at].child].by}] = x.states[at].child
			}
			x.states[at].child = next
		}
		at = next
	}
	x.states[at].rules = append(x.states[at].rules, r)
	return earlier
}

// follow returns a state's child. Most states have only one, so the newest is
// kept out of the map.
func (x *index) follow(from stateID, by symbolID) stateID {
	child := x.states[from].child
	switch {
	case child == 0 || x.states[child].by == by:
		return child
	case x.states[child].sibling == 0:
		return 0
	}
	return x.edges[edge{from, by}]
}

// The work for one query is bounded, so that the whole is linear.
const (
	maxQuerySteps = 4096
	maxCandidates = 256
)

type query struct {
	steps  []step
	before int
	budget int
	found  []*rule
}

// before returns, best first, the rules of lower rank whose shapes fit the
// source's. If there are too many to list, complete is false.
func (x *index) before(rank int, source *model.Node, mode *model.Mode) (rules []*rule, complete bool) {
	x.query = query{steps: x.flatten(x.query.steps[:0], source, mode), before: rank, budget: maxQuerySteps}
	x.visit(0, 0)
	slices.SortFunc(x.query.found, func(a, b *rule) int { return cmp.Compare(a.rank, b.rank) })
	return x.query.found, x.query.budget > 0
}

// visit matches the query from step i on against what follows a state.
func (x *index) visit(at stateID, i int32) {
	q := &x.query
	if int(i) == len(q.steps) {
		for _, r := range x.states[at].rules {
			if len(q.found) == maxCandidates {
				q.budget = 0
			}
			if r.rank >= q.before || q.budget <= 0 {
				break
			}
			q.found = append(q.found, r)
		}
		return
	}
	if q.budget--; q.budget <= 0 {
		return
	}
	step := q.steps[i]
	same := x.follow(at, step.symbol)
	if same != 0 {
		x.visit(same, i+1)
	}
	if first := x.states[at].child; first == same && x.states[first].sibling == 0 {
		return
	}
	wanted := x.symbols[step.symbol]
	if wanted.form == formWildcard || wanted.form == formImm {
		for next := x.states[at].child; next != 0 && q.budget > 0; next = x.states[next].sibling {
			q.budget--
			s := &x.symbols[x.states[next].by]
			if next != same && s.typ == wanted.typ && (wanted.form == formWildcard || s.form <= formLiteral) {
				x.pass(next, s.arity, i+1)
			}
		}
		return
	}
	if next := x.follow(at, x.id(symbol{form: formWildcard, typ: wanted.typ})); next != 0 {
		x.visit(next, step.skip)
	}
	if wanted.form == formLiteral {
		if next := x.follow(at, x.id(symbol{form: formImm, typ: wanted.typ})); next != 0 {
			x.visit(next, step.skip)
		}
	}
}

// pass goes past any so many subtrees, and then visits step i.
func (x *index) pass(at stateID, subtrees, i int32) {
	if subtrees == 0 {
		x.visit(at, i)
		return
	}
	for next := x.states[at].child; next != 0 && x.query.budget > 0; next = x.states[next].sibling {
		x.query.budget--
		x.pass(next, subtrees-1+x.symbols[x.states[next].by].arity, i)
	}
}
