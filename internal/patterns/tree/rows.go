package tree

import (
	"cmp"
	"slices"
)

// A Row is a pattern or select hook by itself, before any test is shared.
type Row struct {
	Root    *NodeKind // nil if it is tried on every node
	Demands []Demand  // in an order in which they can be tested
	Step    Step      // a *Rule or a *Hook
}

func (b *builder) exportRow(r *row) Row {
	out := Row{Step: r.step}
	checks := slices.Clone(r.checks)
	slices.SortStableFunc(checks, func(x, y check) int { return cmp.Compare(x.stage, y.stage) })
	for _, c := range checks {
		if c.test.Kind == Opcode && c.test.Place == b.root && out.Root == nil {
			out.Root = c.outcome.Node
		} else {
			out.Demands = append(out.Demands, Demand{Test: c.test, Outcome: c.outcome})
		}
	}
	switch step := r.step.(type) {
	case *Hook:
		out.Demands = append(out.Demands, Demand{Hook: step.Func})
	case *Rule:
		if len(step.Folded) > 0 {
			out.Demands = append(out.Demands, Demand{Fold: b.firstToFold(step)})
		}
	}
	return out
}

// firstToFold returns the first rule that folds the same places as r, so that they make one demand.
func (b *builder) firstToFold(r *Rule) *Rule {
	i := slices.IndexFunc(b.folds, func(other *Rule) bool { return slices.Equal(other.Folded, r.Folded) })
	if i < 0 {
		i, b.folds = len(b.folds), append(b.folds, r)
	}
	return b.folds[i]
}

// Outputs returns the places of what a Complex test yields.
func (t *Tree) Outputs(test *Test) []*Place {
	places := make([]*Place, test.Func.Complex.NumOperands)
	for i := range places {
		places[i] = t.builder.places[Place{Parent: test.Place, Index: i, Hook: test.Func}]
	}
	return places
}
