// Package layout orders the blocks of an allocated function, and says where it polls.
//
// Any order is correct, so it only has to be good: loops in one piece and ending
// with their test, and cold blocks last. The work is linear in blocks and edges.
//
// Empty blocks vanish. With no profile, three things count as cold: a trap, a detour that makes
// a call when a value is zero, and the moves of a jump table's way into the middle of other code.
// A trap stays near if it would else be beyond a short branch, and there is a jump to put it after.
package layout

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Plan is reused from one function to the next.
type Plan struct {
	Order  []runtime.Block // those that are needed, from the entry
	Blocks []Block         // by runtime.Block

	f         *mir.Function
	postorder []runtime.Block
	path      []visit
	ready     [maxDepth + 1][]runtime.Block
}

// A Block says what becomes of one.
type Block struct {
	Poll      int32 // the fuel that is taken at its start, or 0
	IsCold    bool
	IsLoopTop bool // the first in Order of an inner loop

	isHeader    bool          // an edge that closes a cycle leads to it
	isWarmed    bool          // a block that is not cold leads to it
	destination runtime.Block // where a jump to it may go instead
	number      int32         // in postorder, from 1
	waiting     int32         // how many forward edges are from blocks yet to be placed
	position    int32         // in Order
	work, run   int32         // see PlacePolls
}

// Arrange orders the blocks of f. The opcode move is that of COPY.
func (p *Plan) Arrange(f *mir.Function, move runtime.Opcode) {
	p.f = f
	p.Blocks = flat.Zeroed(p.Blocks, len(f.Blocks))
	p.thread(move)
	p.search()
	p.findCold()
	p.order()
	p.rotateLoops()
	p.findLoopTops()
}

// Destination returns the block or exit at which a jump to b first does anything.
func (p *Plan) Destination(b runtime.Block) runtime.Block {
	if mir.IsBlock(b) {
		return p.Blocks[b].destination
	}
	return b
}

// Heat ranks destinations by how likely a branch is to take them.
func (p *Plan) Heat(b runtime.Block) int32 {
	if !mir.IsBlock(b) || p.Blocks[b].IsCold {
		return -1
	}
	return p.f.Blocks[b].Depth
}

// thread finds the destination of each block. Of a cycle of empty blocks it keeps one.
func (p *Plan) thread(move runtime.Opcode) {
	const unknown = mir.NoBlock
	isIdle := func(instr *isel.Instr) bool {
		return instr.Opcode == move && instr.Operands[0].Reg == instr.Operands[1].Reg
	}
	for i := range p.Blocks {
		b := runtime.Block(i)
		instrs := p.f.Instrs(b)
		for len(instrs) > 0 && isIdle(&instrs[0]) {
			instrs = instrs[1:]
		}
		if b != 0 && len(instrs) == 0 && p.f.Blocks[b].Next != mir.NoBlock {
			b = unknown
		}
		p.Blocks[i].destination = b
	}
	for i := range p.Blocks {
		chain, b := p.postorder[:0], runtime.Block(i)
		for ; mir.IsBlock(b) && p.Blocks[b].destination == unknown; b = p.f.Blocks[b].Next {
			p.Blocks[b].destination, chain = b, append(chain, b)
		}
		b = p.Destination(b)
		for _, empty := range chain {
			p.Blocks[empty].destination = b
		}
		p.postorder = chain
	}
}

type visit struct {
	block runtime.Block
	edges int32 // how many are yet to be followed
}

// search numbers the blocks that can be reached, and finds the headers. Every cycle has one.
func (p *Plan) search() {
	const onPath = -1
	enter := func(b runtime.Block) {
		p.Blocks[b].number = onPath
		p.path = append(p.path, visit{b, int32(len(p.f.Edges(b)))})
	}
	p.postorder = p.postorder[:0]
	for enter(0); len(p.path) > 0; {
		top := &p.path[len(p.path)-1]
		if top.edges == 0 {
			p.postorder = append(p.postorder, top.block)
			p.Blocks[top.block].number = int32(len(p.postorder))
			p.path = p.path[:len(p.path)-1]
			continue
		}
		top.edges--
		switch to := p.Destination(p.f.Edges(top.block)[top.edges].To); {
		case !mir.IsBlock(to):
		case p.Blocks[to].number == onPath:
			p.Blocks[to].isHeader = true
		case p.Blocks[to].number == 0:
			enter(to)
		}
	}
}

// forward returns the block that an edge leads to, unless it traps or closes a cycle.
func (p *Plan) forward(from runtime.Block, e mir.Edge) (to runtime.Block, ok bool) {
	to = p.Destination(e.To)
	return to, mir.IsBlock(to) && p.Blocks[to].number < p.Blocks[from].number
}

// findCold adds, to the blocks that are said to be cold, those that end at a
// trap and those that only cold ones lead to.
func (p *Plan) findCold() {
	for _, b := range slices.Backward(p.postorder) {
		block, given, edges := &p.Blocks[b], &p.f.Blocks[b], p.f.Edges(b)
		traps := len(edges) <= 1 && mir.IsExit(p.Destination(given.Next)) && (len(edges) == 0 || edges[0].To == given.Next)
		if block.IsCold = b != 0 && (given.Cold || traps || !block.isWarmed); block.IsCold {
			continue
		}
		for _, e := range edges {
			if to, ok := p.forward(b, e); ok {
				p.Blocks[to].isWarmed = true
				p.Blocks[to].waiting++
			}
		}
	}
}
