// Package rank puts patterns in LLVM's order of priority.
package rank

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// What each part of a source adds to its complexity.
const (
	nodeWeight      = 3
	constantWeight  = 2 // for the value, on top of the node
	predicateWeight = 1
)

// inserterCost is what an instruction with a custom inserter costs on top.
const inserterCost = 10

// Measure sets the Complexity, Cost and CodeSize of a pattern.
func Measure(p *model.Pattern) {
	p.Complexity = complexity(p.Source) + p.AddedComplexity
	addCost(p, p.Result)
}

func addCost(p *model.Pattern, n *model.Node) {
	if in := n.Instruction; in != nil {
		p.Cost++
		if in.Declared.Has(model.UsesCustomInserter) {
			p.Cost += inserterCost
		}
		p.CodeSize += in.CodeSize
	}
	for _, child := range n.Children {
		addCost(p, child)
	}
}

// complexity measures how much of a DAG the tree at n covers.
func complexity(n *model.Node) int {
	if n.Complex != nil {
		return nodeWeight + n.Complex.Complexity
	}
	total := nodeWeight
	if n.Kind == model.IntLeaf {
		total += constantWeight
	}
	if len(n.Predicates) > 0 {
		total += predicateWeight
	}
	for _, child := range n.Children {
		total += operandComplexity(child)
	}
	return total
}

func operandComplexity(n *model.Node) int {
	switch {
	case !n.Kind.IsLeaf():
		if n.Types[0].Name == "Other" {
			return 0
		}
		return complexity(n)
	case n.Kind == model.ComplexLeaf:
		return complexity(n)
	case n.Kind == model.IntLeaf:
		return nodeWeight + constantWeight
	case n.Kind == model.AllOnesLeaf || n.Kind == model.AllZerosLeaf:
		return nodeWeight + predicateWeight
	case len(n.Predicates) > 0:
		return predicateWeight
	}
	return 0
}

// Sorted returns the patterns, best first. Those that tie keep their order.
func Sorted(patterns []*model.Pattern) []*model.Pattern {
	type entry struct{ group, complexity, cost, size, order, index int }
	entries := make([]entry, len(patterns))
	for i, p := range patterns {
		entries[i] = entry{group(p.Source), p.Complexity, p.Cost, p.CodeSize, p.Order, i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.group != b.group:
			return cmp.Compare(a.group, b.group)
		case a.complexity != b.complexity:
			return cmp.Compare(b.complexity, a.complexity)
		case a.cost != b.cost:
			return cmp.Compare(a.cost, b.cost)
		case a.size != b.size:
			return cmp.Compare(a.size, b.size)
		case a.order != b.order:
			return cmp.Compare(a.order, b.order)
		}
		return cmp.Compare(a.index, b.index)
	})
	sorted := make([]*model.Pattern, len(entries))
	for i, e := range entries {
		sorted[i] = patterns[e.index]
	}
	return sorted
}

// group puts scalars before vectors, and in each, floats last. No node matches
// patterns of two groups.
func group(source *model.Node) int {
	g := 0
	if len(source.Types) > 0 && source.Types[0].IsVector() {
		g += 2
	}
	if len(source.Types) > 0 && source.Types[0].Kind == model.FloatType {
		g++
	}
	return g
}
