package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// explainOpen lists the candidates of an open node, with a cast that would
// choose one. It prefers a named leaf that the record itself spells.
func (w *worker) explainOpen(tree *node, isOpen func(*node) bool) tdfront.Diagnostic {
	n := tree.find(func(n *node) bool { return isOpen(n) && n.name != "" && n.op.Kind.IsLeaf() && n.fragment == nil })
	if n == nil {
		n = tree.find(isOpen)
	}
	var casts []string
	open := value{n, slices.IndexFunc(n.types, func(s *typeset.Set) bool { return !s.Resolved() })}
	for _, types := range n.types {
		casts = append(casts, cmp.Or(w.typeByMode(types, tree), exampleType(types, tree)))
	}
	cast := casts[0]
	if len(casts) > 1 {
		cast = "[" + strings.Join(casts, ", ") + "]"
	}
	if n.fragment != nil && n.name == "" && len(n.calls) == 0 && n != tree {
		return errorf(n, "%s could be %s; write (%s %s) in the fragment %s", open, *open.types(), cast, sketch(n), n.fragment.Name)
	}
	return errorf(n, "%s could be %s; write (%s %s)", open, *open.types(), cast, sketch(n))
}

// typeByMode names a type that varies with the mode, that the tree already has
// and that types allows, or returns "". A plain type would suit only one mode.
func (w *worker) typeByMode(types *typeset.Set, tree *node) string {
	for _, record := range w.Records.DerivedFrom("ValueTypeByHwMode") {
		op := w.Operators[record]
		if types == nil || op == nil || op.Kind != model.TypeLeaf {
			continue
		}
		named := op.Results[0]
		isBarred := func(m model.InMode[typeset.Types]) bool {
			return len(m.Value) == 0 || !slices.Contains(types.Modes().In(m.Mode), m.Value[0])
		}
		isNamed := func(s *typeset.Set) bool { return s.Exact() && s.Key() == named.Key() }
		if !slices.ContainsFunc(named.Modes(), isBarred) && tree.find(func(n *node) bool { return slices.ContainsFunc(n.types, isNamed) }) != nil {
			return record.Name()
		}
	}
	return ""
}

// exampleType picks one of some types, if it can one that the tree already has.
func exampleType(types *typeset.Set, tree *node) string {
	var candidates typeset.Types
	if types != nil {
		for _, m := range types.Modes() {
			candidates = append(candidates, m.Value...)
		}
	}
	for _, t := range candidates {
		has := func(s *typeset.Set) bool { return s.Exact() && s.Modes()[0].Value[0] == t }
		if tree.find(func(n *node) bool { return slices.ContainsFunc(n.types, has) }) != nil {
			return t.Record.Name()
		}
	}
	if len(candidates) == 0 {
		return "i32"
	}
	return candidates[0].Record.Name()
}
