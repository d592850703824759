package infer

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/rank"
)

// inEachMode returns a pattern for each mode that the trees tell apart and in
// which all their nodes have a type.
func (w *worker) inEachMode(common model.Pattern, source, result *node) []*model.Pattern {
	modes := modesOf(result, modesOf(source, nil))
	slices.SortFunc(modes, func(a, b *model.Mode) int { return a.Index - b.Index })
	var patterns []*model.Pattern
	add := func(mode *model.Mode, not []*model.Mode) {
		if !possibleIn(source, mode) || !possibleIn(result, mode) {
			return
		}
		w.count(source.size)
		w.checkRanges(source, mode)
		w.checkRanges(result, mode)
		p := &w.freezer.patterns.take(1)[0]
		*p = common
		if modes != nil {
			p.Mode, p.NotModes = mode, not
		}
		p.Source, p.Result = w.freezer.freeze(source, mode, inSource), w.freezer.resultIn(mode)
		if source.find(func(n *node) bool { return n.arguments != nil }) != nil {
			w.findArguments(p.Source)
		}
		rank.Measure(p)
		patterns = append(patterns, p)
	}
	for _, mode := range modes {
		add(mode, nil)
	}
	add(w.Target.Modes[0], modes)
	return patterns
}

// modesOf adds the modes other than the default that the types in a tree mention.
func modesOf(n *node, modes []*model.Mode) []*model.Mode {
	for _, types := range n.types {
		for _, m := range types.Modes() {
			if !m.Mode.IsDefault() && !slices.Contains(modes, m.Mode) {
				modes = append(modes, m.Mode)
			}
		}
	}
	for _, child := range n.children {
		modes = modesOf(child, modes)
	}
	return modes
}

func possibleIn(n *node, mode *model.Mode) bool {
	for _, types := range n.types {
		if len(types.Modes().In(mode)) == 0 {
			return false
		}
	}
	for _, child := range n.children {
		if !possibleIn(child, mode) {
			return false
		}
	}
	return true
}

// findArguments fills in the operands of the predicates that use them.
func (w *worker) findArguments(source *model.Node) {
	for n := range source.All() {
		n.Predicates = slices.Clone(n.Predicates)
		for i, call := range n.Predicates {
			if call.Scope == 0 {
				continue
			}
			for _, name := range w.Operators[call.Record].Fragment.Operands {
				operand := findArgument(n, model.Argument{Scope: call.Scope, Name: name})
				if operand == nil {
					w.failf(n.Pos, "the predicate of %s uses its operand $%s, which one of its alternatives lacks", call.Name, name)
				}
				n.Predicates[i].Operands = append(n.Predicates[i].Operands, operand)
			}
		}
	}
}

// findArgument looks below n, but not into other uses of the same scope, which
// a fragment brings along each time that it is used.
func findArgument(n *model.Node, arg model.Argument) *model.Node {
	for _, child := range n.Children {
		if child.Notes != nil && slices.Contains(child.Notes.Arguments, arg) {
			return child
		}
		if slices.ContainsFunc(child.Predicates, func(c model.PredicateCall) bool { return c.Scope == arg.Scope }) {
			continue
		}
		if found := findArgument(child, arg); found != nil {
			return found
		}
	}
	if n.Notes != nil && slices.Contains(n.Notes.Arguments, arg) {
		return n
	}
	return nil
}

// A freezer copies trees into the model.
type freezer struct {
	patterns slab[model.Pattern]
	nodes    slab[model.Node]
	links    slab[*model.Node]

	result  *node
	results model.ByMode[*model.Node]

	// Most nodes are leaves that a multiclass repeats, so recent ones are reused.
	tree   int // counts the trees frozen
	leaves [1 << 12]struct {
		node *model.Node
		tree int // the last that has it
	}
}

func (f *freezer) setResult(result *node) { f.result, f.results = result, f.results[:0] }

// resultIn returns the record's result in a mode, which all its sources share.
func (f *freezer) resultIn(mode *model.Mode) *model.Node {
	for _, r := range f.results {
		if r.Mode == mode {
			return r.Value
		}
	}
	frozen := f.freeze(f.result, mode, inResult)
	f.results = append(f.results, model.InMode[*model.Node]{Mode: mode, Value: frozen})
	return frozen
}

func (f *freezer) freeze(tree *node, mode *model.Mode, s side) *model.Node {
	f.tree++
	return f.copy(tree, mode, s)
}

func (f *freezer) copy(n *node, mode *model.Mode, s side) *model.Node {
	frozen := model.Node{Op: &n.op.Op, Name: n.name, Pos: n.pos, Predicates: n.calls}
	if n.op.Kind == model.IntLeaf {
		frozen.Int = n.value
	}
	if n.transform != nil || n.arguments != nil {
		frozen.Notes = &model.Notes{Transform: n.transform, Arguments: n.arguments}
	}
	frozen.Children = f.links.take(len(n.children))
	for i, child := range n.children {
		frozen.Children[i] = f.copy(child, mode, s)
	}
	f.setTypes(&frozen, n, mode)

	if len(n.children) > 0 || frozen.Notes != nil || len(frozen.Types) != 1 {
		return f.keep(frozen)
	}
	hash := uint(n.pos.Offset())*31 + uint(frozen.Types[0].Index)*1021 + uint(n.op.ID)*131 + uint(frozen.Int)
	slot := &f.leaves[hash%uint(len(f.leaves))]
	if old := slot.node; old == nil || s == inSource && slot.tree == f.tree || !sameLeaf(old, &frozen) {
		slot.node = f.keep(frozen)
	}
	slot.tree = f.tree
	return slot.node
}

func (f *freezer) keep(n model.Node) *model.Node {
	kept := &f.nodes.take(1)[0]
	*kept = n
	return kept
}

func sameLeaf(a, b *model.Node) bool {
	return a.Op == b.Op && a.Pos == b.Pos && a.Int == b.Int && a.Name == b.Name && a.Types[0] == b.Types[0] &&
		slices.EqualFunc(a.Predicates, b.Predicates, sameCall)
}

func (f *freezer) setTypes(frozen *model.Node, n *node, mode *model.Mode) {
	for i, set := range n.types {
		types := set.Modes().In(mode)
		if len(types) > 1 {
			// Only a lifted transform can still have a choice.
			frozen.Notes = &model.Notes{Candidates: types}
			if own := frozen.Children[0].Types; slices.Contains(types, own[0]) {
				types = own
			}
		}
		if i == 0 {
			frozen.Types = types[:1:1]
		} else {
			frozen.Types = append(frozen.Types, types[0])
		}
	}
}
