package regalloc

import (
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
)

type (
	blockID int32 // a block's place in the walk
	loopID  int32 // 0 is no loop

	// A weight guesses how often something runs, for each time that the function does.
	weight float32
)

type block struct {
	source      runtime.Block
	loop        loopID // the innermost
	first, tail position
	weight      weight
	edges       mir.Span // of graph.edges
	preds       mir.Span // of graph.preds
	params      valueID  // the first value that it defines
	numParams   int32    // none if it has one predecessor: the arguments stand for them
	entry, exit mir.Span // of walk.residents
}

type edge struct {
	from, to blockID
	weight   weight
	isAside  bool      // see isSideEntry
	args     operandID // the first
	moves    mir.Span  // of plan.moves
}

// A loop is the blocks from the target of a back edge up to its source. Loops nest, even
// where the graph is irreducible, because one that overlaps another is made to hold it.
type loop struct {
	header, last blockID
	parent       loopID
	height       int32  // how deep loops nest within it
	demands      locSet // that its instructions insist on
	promised     locSet // in use at its header
	hasHotCall   bool   // most iterations call

	attempt attempt
}

// A graph is the reachable blocks, in the order of the walk.
type graph struct {
	blocks []block
	edges  []edge
	preds  []int32 // indices of edges; those that lead forwards come first
	loops  []loop
	nodes  []node // by runtime.Block
	path   []runtime.Block
}

// A node is a block of the function while the order is worked out.
type node struct {
	id        blockID
	nextEdge  int32
	waiting   int32 // for so many forward edges
	nextReady runtime.Block
	finished  int32 // its number in postorder, from 1
	isSeen    bool
	isHeader  bool
}

const maxDepth = 63

func (a *Allocator) depthOf(b runtime.Block) int32 { return min(max(a.f.Blocks[b].Depth, 0), maxDepth) }

// searchBlocks finds the back edges, depth first.
func (a *Allocator) searchBlocks() {
	a.nodes = flat.Zeroed(a.nodes, len(a.f.Blocks))
	a.nodes[0].isSeen = true
	a.path = append(a.path[:0], 0)
	for finished := int32(0); len(a.path) > 0; {
		b := a.path[len(a.path)-1]
		n, edges := &a.nodes[b], a.f.Edges(b)
		if int(n.nextEdge) == len(edges) {
			finished++
			n.finished, a.path = finished, a.path[:len(a.path)-1]
			continue
		}
		to := edges[n.nextEdge].To
		if to == 0 || uint(to) >= uint(len(a.nodes)) || len(a.f.Args(edges[n.nextEdge])) != len(a.f.Params(to)) {
			a.fail("block %d has a malformed edge to block %d", b, to)
			return
		}
		n.nextEdge++
		switch next := &a.nodes[to]; {
		case !next.isSeen:
			next.isSeen, next.waiting, a.path = true, 1, append(a.path, to)
		case next.finished == 0:
			next.isHeader = true
		default:
			next.waiting++
		}
	}
}

// orderBlocks sorts the blocks along their forward edges. It takes the deepest
// that is ready, which finishes a loop before it starts on anything else.
func (a *Allocator) orderBlocks() {
	if len(a.f.Blocks) == 0 {
		a.fail("the function has no blocks")
		return
	}
	if a.searchBlocks(); a.err != nil {
		return
	}
	var ready [maxDepth + 1]runtime.Block // by depth, stacks that end in 0
	var depths uint64                     // those whose stack is not empty
	a.blocks = slices.Grow(a.blocks[:0], len(a.nodes))
	for b := runtime.Block(0); ; {
		a.nodes[b].id = blockID(len(a.blocks))
		a.blocks = append(a.blocks, block{source: b})
		for _, e := range a.f.Edges(b) {
			to := &a.nodes[e.To]
			if to.finished >= a.nodes[b].finished {
				continue
			}
			if to.waiting--; to.waiting == 0 {
				depth := a.depthOf(e.To)
				if to.isHeader && depth > 0 {
					depth--
				}
				to.nextReady, ready[depth] = ready[depth], e.To
				depths |= 1 << depth
			}
		}
		if depths == 0 {
			break
		}
		depth := bits.Len64(depths) - 1
		b = ready[depth]
		if ready[depth] = a.nodes[b].nextReady; ready[depth] == 0 {
			depths &^= 1 << depth
		}
	}
	a.linkBlocks()
}

func (a *Allocator) linkBlocks() {
	a.edges = a.edges[:0]
	for i := range a.blocks {
		b := &a.blocks[i]
		b.edges.Start = int32(len(a.edges))
		for _, e := range a.f.Edges(b.source) {
			to := a.nodes[e.To].id
			a.edges = append(a.edges, edge{from: blockID(i), to: to})
			a.blocks[to].preds.End++
		}
		b.edges.End = int32(len(a.edges))
	}
	start := int32(0)
	for i := range a.blocks {
		preds := &a.blocks[i].preds
		*preds, start = mir.Span{Start: start, End: start}, start+preds.End
	}
	a.preds = flat.Zeroed(a.preds, len(a.edges))
	for i := range a.edges {
		preds := &a.blocks[a.edges[i].to].preds
		a.preds[preds.End] = int32(i)
		preds.End++
	}
}

func (g *graph) predsOf(b *block) []int32 { return g.preds[b.preds.Start:b.preds.End] }
func (g *graph) edgesOf(b *block) []edge  { return g.edges[b.edges.Start:b.edges.End] }

func (g *graph) isHeader(id blockID) bool { return id > 0 && g.loops[g.blocks[id].loop].header == id }

func (a *Allocator) findLoops() {
	a.loops = append(a.loops[:0], loop{})
	open := loopID(0)
	for i := range a.blocks {
		id, b := blockID(i), &a.blocks[i]
		if b.preds.Len() > 1 {
			if last := a.edges[a.preds[b.preds.End-1]].from; last >= id {
				a.loops = append(a.loops, loop{header: id, last: last, parent: open})
				open = loopID(len(a.loops) - 1)
			}
		}
		b.loop = open
		for open != 0 && a.loops[open].last <= id {
			l := &a.loops[open]
			l.last, open = id, l.parent
			a.loops[open].height = max(a.loops[open].height, l.height+1)
		}
	}
}

func (a *Allocator) endsInTable(id blockID) bool {
	return a.f.Blocks[a.blocks[id].source].Next == mir.NoBlock
}

// isSideEntry reports whether e is a jump table's way into the middle of other code, as
// when a coroutine resumes. Its moves are kept out of that code's way.
func (a *Allocator) isSideEntry(e *edge) bool {
	if !a.endsInTable(e.from) || e.to <= e.from {
		return false
	}
	// A block with many predecessors is rather the end of a switch.
	const few = 4
	preds := a.predsOf(&a.blocks[e.to])
	return len(preds) <= few && slices.ContainsFunc(preds, func(i int32) bool {
		from := a.edges[i].from
		return e.from < from && from < e.to && !a.endsInTable(from)
	})
}

// weighBlocks guesses that a loop runs 8 times and that other branches are even.
// No number of branches makes a block as rare as one that is known to be cold.
func (a *Allocator) weighBlocks() {
	const iterations, rarest, cold = 8, 1.0 / 16, 1.0 / 64
	a.blocks[0].weight = 1
	for i := range a.blocks {
		b := &a.blocks[i]
		depth := a.depthOf(b.source)
		full := weight(int32(1) << (3 * min(depth, 6)))
		if a.isHeader(blockID(i)) {
			b.weight *= iterations
		}
		if b.weight = min(max(b.weight, full*rarest), full); a.f.Blocks[b.source].Cold {
			b.weight = full * cold
		}
		edges, likely := a.edgesOf(b), weight(0)
		for j := range edges {
			edges[j].isAside = a.isSideEntry(&edges[j])
			switch to := a.blocks[edges[j].to].source; {
			case a.f.Blocks[to].Cold, edges[j].isAside:
				edges[j].weight = b.weight * cold
			case a.depthOf(to) < depth && len(edges) > 1:
				edges[j].weight = b.weight / iterations
			default:
				likely++
			}
		}
		for j := range edges {
			e := &edges[j]
			if e.weight == 0 {
				e.weight = b.weight / likely
			}
			if e.to > e.from {
				a.blocks[e.to].weight += e.weight
			}
		}
	}
}
