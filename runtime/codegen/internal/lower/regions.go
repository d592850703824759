package lower

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
)

// A region numbers a DAG, from 1.
type region int32

// noRegion is that of a DAG that holds none of the function's own operations.
const noRegion region = -1

// maxRegion limits the operations of a DAG, so that its nodes stay in the cache.
const maxRegion = 512

type blockState struct {
	role blockRole
	next ir.Block // the continuation that follows it, or NoBlock

	lowered runtime.Block // of a head, its block; of a trap, its exit
	namedBy runtime.Block // 1 + the last block to get an edge to it
	calls   int32         // how many there are in the blocks before it
	entries int32         // of a loop's header: how many edges enter the loop, once one has been lowered
	hoists  int32         // of a loop's header: 1 + its index in hoister.loops, or 0
}

type blockRole uint8

const (
	head         blockRole = iota // it starts a lowered block
	continuation                  // it is always next after its one predecessor, unless that traps
	trap                          // it does nothing else, so it needs no block
	passage                       // it only jumps on, so the branch to it goes there instead
)

// findRegions gives each block its role and each value its region, and decides how values cross between regions.
func (l *Lowerer) findRegions() {
	for b := 1; b < len(l.blocks); b++ {
		block := &l.in.Blocks[b]
		if first := &l.in.Instrs[block.Body]; first.Op == runtime.Trap {
			l.blocks[b].role, l.blocks[b].lowered = trap, l.out.AddExit(mir.Exit{Code: uint32(first.Imm), Tag: first.Tag})
		}
	}
	l.heads, l.totalCalls = append(l.heads[:0], ir.NoBlock), 0
	for b := range l.blocks {
		state := &l.blocks[b]
		if state.role == head {
			state.lowered = l.out.AddBlock()
			l.divideRun(ir.Block(b))
		}
		state.calls, l.totalCalls = l.totalCalls, l.totalCalls+state.calls
	}
	l.extendArguments()
}

// divideRun cuts a head, and the blocks that continue it, into regions. It counts the calls of each block.
func (l *Lowerer) divideRun(first ir.Block) {
	l.heads = append(l.heads, first)
	cutsShort := l.memo != nil // Small regions are far more likely to have been seen before.
	instrs, size, isFull := l.in.Instrs, 0, false
	for b := first; b != ir.NoBlock; b = l.blocks[b].next {
		block := &l.in.Blocks[b]
		l.pinnedSince = block.First
		for v, end := block.First, block.End; v < end; v++ {
			in := &instrs[v]
			if size++; (isFull || size > maxRegion || cutsShort && standsAlone(instrs[v:])) && startsWork(in) {
				l.heads, size, isFull = append(l.heads, first), 0, false
			}
			l.values[v].home = region(len(l.heads) - 1)
			switch l.survey(v, in); in.Op {
			case runtime.Call: // A scheduler could move what follows before it, where it would need a saved register.
				l.blocks[b].calls++
				isFull = true
			case ir.TrapIf, runtime.Store:
				isFull = isFull || cutsShort
			}
		}
		l.surveyEdges(b)
		l.findContinuation(b)
	}
}

// standsAlone reports whether instrs start with a call, or with a check against a limit in memory. Those have few forms.
func standsAlone(instrs []ir.Instr) bool {
	return instrs[0].Op == runtime.Call || instrs[0].Op == runtime.Load && instrs[1].Op == runtime.SetCC && instrs[2].Op == ir.TrapIf
}

// startsWork reports whether a region may start at an operation. The others
// belong with what is before them, or are made where they are used.
func startsWork(in *ir.Instr) bool {
	switch in.Op {
	case ir.Param, ir.Result, runtime.Constant, runtime.ConstantFP, runtime.SetCC:
		return false
	}
	return !in.IsTerminator()
}

func (l *Lowerer) findContinuation(b ir.Block) {
	next, edges := ir.NoBlock, l.in.Successors(b)
	switch op := l.in.Instrs[l.in.Blocks[b].Terminator()].Op; {
	case op == runtime.Br, op == runtime.BrCond && l.blocks[edges[1].To].role == trap:
		next = edges[0].To
	case op == runtime.BrCond && l.blocks[edges[0].To].role == trap:
		next = edges[1].To
	case op == runtime.BrCond:
		l.findPassage(edges[0].To)
		l.findPassage(edges[1].To)
	}
	l.blocks[b].next = ir.NoBlock
	if next == ir.NoBlock || l.blocks[next].role == trap {
		return
	}
	if to := &l.in.Blocks[next]; to.In.Len() == 1 && to.NumParams() == 0 && to.Loop == l.in.Blocks[b].Loop {
		l.blocks[b].next, l.blocks[next].role = next, continuation
	}
}

// findPassage looks at a destination of a branch.
func (l *Lowerer) findPassage(b ir.Block) {
	block := &l.in.Blocks[b]
	if block.In.Len() != 1 || l.in.Instrs[block.First].Op != runtime.Br {
		return
	}
	e := l.in.Successors(b)[0]
	// A constant would have to be made before the branch, whichever way that goes.
	isRepeated := func(v ir.Value) bool { return l.values[v].isRepeated }
	if l.in.Blocks[e.To].In.Len() == 1 || l.blocks[e.To].role == trap || slices.ContainsFunc(l.in.Args(e), isRepeated) {
		return
	}
	l.blocks[b].role = passage
	for _, v := range l.in.Args(e) {
		l.values[v].isExported = true
	}
}
