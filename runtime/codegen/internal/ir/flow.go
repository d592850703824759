package ir

import "github.com/tdgo/tdgo/internal/flat"

// groups sorts the numbers from 0 by a key, and keeps the order of those with the same.
type groups struct {
	start, items, keys []int32
}

// sort groups n items. One with a negative key is left out.
func (g *groups) sort(keys, n int, key func(i int) int32) {
	g.keys = reuse(g.keys, n)
	for i := range g.keys {
		g.keys[i] = key(i)
	}
	start := flat.Zeroed(g.start, keys+2)
	for _, k := range g.keys {
		if k >= 0 {
			start[k+2]++
		}
	}
	for k := range keys {
		start[k+2] += start[k+1]
	}
	items := reuse(g.items, int(start[keys+1]))
	for i, k := range g.keys {
		if k >= 0 {
			items[start[k+1]] = int32(i)
			start[k+1]++
		}
	}
	g.start, g.items = start, items
}

func (g *groups) of(key int32) []int32 { return g.items[g.start[key]:g.start[key+1]] }

// A flow is what is known of a control flow graph. Its slices are indexed by Block.
type flow struct {
	edges []Edge
	nodes []flowNode
	in    groups // the edges from blocks that can be reached

	preorder, postorder []Block // of a depth-first search
	order               []Block // see Function
	treeOrder           []Block // a preorder of the dominator tree
	stack               []Block
}

type flowNode struct {
	out  Span
	next int32 // how many edges the search has followed

	number int32 // 1 + its place in preorder; 0 if it cannot be reached
	parent Block

	// For Lengauer and Tarjan's algorithm.
	semi                                 int32
	ancestor, best, bucket, nextInBucket Block

	dominator Block
	level     int32 // in the dominator tree
	dominated Span

	loop, outerLoop, outermost Block
	loopDepth                  int32
	size                       int32 // of the loop that it heads, or else 1
	place, cursor              int32 // in order: its own, and the next free one in its loop
}

// analyze looks at a graph of n blocks.
func (g *flow) analyze(n int, edges []Edge, out func(Block) Span) {
	g.edges, g.nodes = edges, reuse(g.nodes, n)
	for b := range Block(n) {
		g.nodes[b] = flowNode{
			out: out(b), ancestor: NoBlock, best: b, bucket: NoBlock,
			dominator: NoBlock, loop: NoBlock, outerLoop: NoBlock, outermost: b, size: 1,
		}
	}
	g.search()
	g.in.sort(n, len(edges), func(e int) int32 {
		if !g.isReached(edges[e].From) {
			return -1
		}
		return int32(edges[e].To)
	})
	g.findDominators()
	g.numberDominators()
	g.findLoops()
	g.arrange()
}

func (g *flow) isReached(b Block) bool { return g.nodes[b].number != 0 }

func (g *flow) dominates(a, b Block) bool {
	return g.nodes[a].dominated.has(g.nodes[b].dominated.Start)
}

// search follows a block's last edge first, which puts its first edge first in reverse postorder.
func (g *flow) search() {
	g.preorder, g.postorder = append(g.preorder[:0], Entry), g.postorder[:0]
	g.nodes[Entry].number, g.nodes[Entry].semi, g.nodes[Entry].parent = 1, 1, NoBlock
	for b := Entry; b != NoBlock; {
		node := &g.nodes[b]
		if int(node.next) == node.out.Len() {
			g.postorder, b = append(g.postorder, b), node.parent
			continue
		}
		node.next++
		if to := g.edges[node.out.End-node.next].To; !g.isReached(to) {
			g.preorder = append(g.preorder, to)
			child := &g.nodes[to]
			child.number, child.semi, child.parent = int32(len(g.preorder)), int32(len(g.preorder)), b
			b = to
		}
	}
}

// findDominators is Lengauer and Tarjan's simple algorithm. The iterative ones are quadratic on a ladder.
func (g *flow) findDominators() {
	nodes := g.nodes
	for i := len(g.preorder) - 1; i > 0; i-- {
		b := g.preorder[i]
		node := &nodes[b]
		for _, e := range g.in.of(int32(b)) {
			node.semi = min(node.semi, nodes[g.leastSemi(g.edges[e].From)].semi)
		}
		semi := &nodes[g.preorder[node.semi-1]]
		node.nextInBucket, semi.bucket = semi.bucket, b
		node.ancestor = node.parent
		for v := nodes[node.parent].bucket; v != NoBlock; v = nodes[v].nextInBucket {
			nodes[v].dominator = node.parent
			if u := g.leastSemi(v); nodes[u].semi < nodes[v].semi {
				nodes[v].dominator = u
			}
		}
		nodes[node.parent].bucket = NoBlock
	}
	for _, b := range g.preorder[1:] {
		if node := &nodes[b]; node.dominator != g.preorder[node.semi-1] {
			node.dominator = nodes[node.dominator].dominator
		}
	}
}

// leastSemi returns the linked ancestor of b with the least semidominator, and shortens the path.
func (g *flow) leastSemi(b Block) Block {
	nodes, path := g.nodes, g.stack[:0]
	for v := b; nodes[v].ancestor != NoBlock && nodes[nodes[v].ancestor].ancestor != NoBlock; v = nodes[v].ancestor {
		path = append(path, v)
	}
	for i := len(path) - 1; i >= 0; i-- {
		node := &nodes[path[i]]
		above := &nodes[node.ancestor]
		if nodes[above.best].semi < nodes[node.best].semi {
			node.best = above.best
		}
		node.ancestor = above.ancestor
	}
	g.stack = path
	return nodes[b].best
}

// numberDominators gives each subtree of the dominator tree a span.
func (g *flow) numberDominators() {
	nodes := g.nodes
	for _, b := range g.postorder { // End is first the size of the subtree.
		if nodes[b].dominated.End++; b != Entry {
			nodes[nodes[b].dominator].dominated.End += nodes[b].dominated.End
		}
	}
	nodes[Entry].cursor, g.treeOrder = 1, flat.Zeroed(g.treeOrder, len(g.preorder))
	for _, b := range g.preorder[1:] {
		node := &nodes[b]
		above := &nodes[node.dominator]
		node.dominated = Span{above.cursor, above.cursor + node.dominated.End}
		node.level, node.cursor, above.cursor = above.level+1, above.cursor+1, node.dominated.End
		g.treeOrder[node.dominated.Start] = b
	}
}

// findLoops walks back from each back edge, inner loops first, and steps over the loops already found.
func (g *flow) findLoops() {
	nodes := g.nodes
	for _, header := range g.postorder {
		work := g.stack[:0]
		for _, e := range g.in.of(int32(header)) {
			if from := g.edges[e].From; g.dominates(header, from) {
				nodes[header].loop, work = header, append(work, from)
			}
		}
		for len(work) > 0 {
			b := g.outermost(work[len(work)-1])
			if work = work[:len(work)-1]; b == header {
				continue
			}
			if nodes[b].loop == b {
				nodes[b].outerLoop = header
			} else {
				nodes[b].loop = header
			}
			nodes[b].outermost = header
			nodes[header].size += nodes[b].size
			for _, e := range g.in.of(int32(b)) {
				work = append(work, g.edges[e].From)
			}
		}
		g.stack = work
	}
}

// outermost returns the header of the largest loop found so far around b, or else b.
func (g *flow) outermost(b Block) Block {
	for nodes := g.nodes; nodes[b].outermost != b; b = nodes[b].outermost {
		nodes[b].outermost = nodes[nodes[b].outermost].outermost
	}
	return b
}

// arrange puts the blocks in reverse postorder, but with each loop in one piece.
func (g *flow) arrange() {
	g.order = flat.Zeroed(g.order, len(g.postorder))
	var outside flowNode
	for i := len(g.postorder) - 1; i >= 0; i-- {
		b := g.postorder[i]
		node, around := &g.nodes[b], &outside
		loop := node.loop
		if loop == b {
			loop, node.loopDepth = node.outerLoop, 1
		}
		if loop != NoBlock {
			around = &g.nodes[loop]
		}
		node.loopDepth += around.loopDepth
		node.place, node.cursor = around.cursor, around.cursor+1
		around.cursor += node.size
		g.order[node.place] = b
	}
}
