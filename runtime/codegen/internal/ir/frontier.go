package ir

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
)

// A frontier finds dominance frontiers without storing them, as together they can
// be quadratic in size. The frontier of b is the set of destinations, no deeper
// than b in the dominator tree, of the edges that leave b's subtree. Sorted by
// their sources those edges are a range, which a tree of minimums searches at a
// logarithmic cost for each edge found. It finds only the first edge to each destination:
// a function may have thousands to one exit, and as many variables that ask.
type frontier struct {
	flow   *flow
	joins  groups  // the edges that are not in the dominator tree, by the preorder of their sources
	levels []int32 // a binary heap, with a leaf for each of joins: the least level of a block for which it is such a first edge
	leaves int32
	taken  []takenLevel
	found  []Block

	ancestors []int32 // by level, their places in the preorder of the dominator tree
	latest    []int32 // by block, 1 + that place of the source of the last join to it
}

type takenLevel struct{ node, level int32 }

func (f *frontier) reset(g *flow) {
	f.flow, f.taken = g, f.taken[:0]
	f.joins.sort(len(g.order), len(g.edges), func(i int) int32 {
		if e := g.edges[i]; g.isReached(e.From) && g.nodes[e.To].dominator != e.From {
			return g.nodes[e.From].dominated.Start
		}
		return -1
	})
	f.leaves = 1 << bits.Len(uint(max(len(f.joins.items), 1)-1))
	f.levels = flat.Zeroed(f.levels, int(2*f.leaves))
	f.fillLeaves(f.levels[f.leaves:])
	for i := f.leaves - 1; i > 0; i-- {
		f.levels[i] = min(f.levels[2*i], f.levels[2*i+1])
	}
}

func (f *frontier) fillLeaves(leaves []int32) {
	g := f.flow
	f.ancestors, f.latest = f.ancestors[:0], flat.Zeroed(f.latest, len(g.nodes))
	for place, b := range g.treeOrder {
		f.ancestors = append(f.ancestors[:g.nodes[b].level], int32(place))
		for _, e := range f.joins.of(int32(place)) {
			// The ancestors that start no later than the last source have that edge in their subtrees too.
			to := g.edges[e].To
			shared, _ := slices.BinarySearch(f.ancestors, f.latest[to])
			leaves[0], f.latest[to] = max(g.nodes[to].level, int32(shared)), int32(place)+1
			leaves = leaves[1:]
		}
	}
	for i := range leaves {
		leaves[i] = math.MaxInt32
	}
}

// take returns the frontier of b, apart from what it has found
// through the same edges since the last restore.
func (f *frontier) take(b Block) []Block {
	node := &f.flow.nodes[b]
	f.found = f.found[:0]
	// The nodes above these keep minimums that are too low, which only costs a look.
	low, high := f.leaves+f.joins.start[node.dominated.Start], f.leaves+f.joins.start[node.dominated.End]
	for ; low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 && f.levels[low] <= node.level {
			f.takeUnder(low, node.level)
		}
		if high%2 == 1 && f.levels[high-1] <= node.level {
			f.takeUnder(high-1, node.level)
		}
	}
	return f.found
}

func (f *frontier) takeUnder(node, level int32) {
	f.taken = append(f.taken, takenLevel{node, f.levels[node]})
	if node >= f.leaves {
		f.found = append(f.found, f.flow.edges[f.joins.items[node-f.leaves]].To)
		f.levels[node] = math.MaxInt32
		return
	}
	for child := 2 * node; child <= 2*node+1; child++ {
		if f.levels[child] <= level {
			f.takeUnder(child, level)
		}
	}
	f.levels[node] = min(f.levels[2*node], f.levels[2*node+1])
}

// restore puts back the edges that were taken.
func (f *frontier) restore() {
	for i := len(f.taken) - 1; i >= 0; i-- {
		f.levels[f.taken[i].node] = f.taken[i].level
	}
	f.taken = f.taken[:0]
}
