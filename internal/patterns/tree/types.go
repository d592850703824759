package tree

import "github.com/tdgo/tdgo/internal/patterns/model"

// collectTypes finds the types that a DAG for the target can usefully hold.
// LLVM defines hundreds, and each would be a name in the user's package.
func (b *builder) collectTypes() {
	target := b.tree.Target
	used := map[*model.ValueType]bool{}
	add := func(t *model.ValueType) {
		if t != nil {
			used[t], used[t.Scalar()] = true, true
		}
	}
	addAll := func(types model.ByMode[*model.ValueType]) {
		for _, entry := range types {
			add(entry.Value)
		}
	}
	addTree := func(root *model.Node) {
		for n := range root.All() {
			addAll(n.Type)
			for _, t := range n.Types {
				add(t)
			}
			for _, call := range n.Predicates {
				if call.Memory != nil {
					add(call.Memory.Type)
					add(call.Memory.ScalarType)
				}
			}
		}
	}
	for _, class := range target.RegisterClasses {
		for _, types := range class.Types {
			addAll(types)
		}
	}
	for _, kind := range target.OperandKinds {
		for _, n := range kind.Default {
			addTree(n)
		}
	}
	for _, p := range target.Patterns {
		addTree(p.Source)
		addTree(p.Result)
	}
	for _, t := range target.Types {
		if used[t] {
			b.tree.Types = append(b.tree.Types, t)
		}
	}
}
