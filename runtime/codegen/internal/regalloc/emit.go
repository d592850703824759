package regalloc

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An emitter is the state of emit.
type emitter struct {
	source   []isel.Instr    // the function as it was; its memory is the next function's list
	redirect []runtime.Block // by block, the new one on the edge to it, or 0
	blanks   [2]isel.Operand // of a COPY, which is faster to fill in where it lies
	shuffle
}

// emit writes the function again, with its registers, its edits and the moves of its edges.
func (a *Allocator) emit() {
	f := a.f
	a.source, f.List.Instrs = f.List.Instrs, slices.Grow(a.source[:0], len(f.List.Instrs)+len(a.edits))
	f.Origins, a.scratch = f.Origins[:0], flat.Zeroed(a.scratch, len(a.banks))
	a.redirect = flat.Zeroed(a.redirect, len(f.Blocks))
	for i := range a.nodes {
		if !a.nodes[i].isSeen {
			f.Clear(runtime.Block(i))
		}
	}
	edits := a.edits
	for i := range a.blocks {
		edits = a.emitBlock(&a.blocks[i], edits)
	}
	f.DropParams()
	f.Saved = f.Saved[:0]
	for _, r := range a.savedRegs {
		if a.touched.has(a.locOf[r]) {
			f.Saved = append(f.Saved, r)
		}
	}
}

// emitBlock returns the edits of later blocks.
func (a *Allocator) emitBlock(b *block, edits []edit) []edit {
	f := a.f
	f.Begin(b.source)
	f.List.Tag = f.Blocks[b.source].Tag
	for i := range b.numParams {
		a.storeAtDef(&a.values[b.params+valueID(i)])
	}
	for at := b.first; at < b.tail; {
		for ; len(edits) > 0 && edits[0].at == at; edits = edits[1:] {
			f.List.Tag = a.source[a.steps[at].instr].Tag
			a.emitEdit(edits[0])
		}
		end := b.tail
		if len(edits) > 0 {
			end = min(end, edits[0].at)
		}
		a.emitSteps(a.steps[at : end+1])
		at = end
	}
	f.List.Tag = f.Blocks[b.source].Tag
	a.emitEdges(b)
	return edits
}

// emitSteps is given some that have no edits between them, and the one after.
func (a *Allocator) emitSteps(steps []step) {
	list := &a.f.List
	for i := 1; i < len(steps); i++ {
		s, end := &steps[i-1], steps[i].uses
		if s.defs < end && a.operands[s.defs].loc == noLoc {
			continue
		}
		instr := &a.source[s.instr]
		for j := s.uses; j < end; j++ {
			o := &a.operands[j]
			instr.Operands[o.index].Reg = a.classes[o.class].regs[o.loc]
		}
		if !a.doesNothing(instr) {
			if list.Instrs = append(list.Instrs, *instr); a.KeepOrigins {
				a.noteOrigin(s.origin())
			}
		}
		if s.stores {
			list.Tag = instr.Tag
			for j := s.defs; j < end; j++ {
				a.storeAtDef(&a.values[a.operands[j].value])
			}
		}
	}
}

func (s *step) origin() mir.Origin {
	if s.isSwapped {
		return mir.Origin(s.instr) + mir.Swapped
	}
	return mir.Origin(s.instr)
}

func (a *Allocator) doesNothing(instr *isel.Instr) bool {
	o := instr.Operands
	return instr.Opcode == a.roles.ImplicitDef || instr.Opcode == a.roles.Copy && o[0].Reg == o[1].Reg && !a.isReserved(o[0].Reg)
}

func (a *Allocator) storeAtDef(v *value) {
	if v.isStoredAtDef {
		a.emitStore(v.bank, v.slot, v.born)
	}
}

func (a *Allocator) emitEdit(e edit) {
	switch v := &a.values[e.value]; {
	case e.to == noLoc:
		if v.needsSlot && !v.isStoredAtDef {
			a.emitStore(v.bank, v.slot, e.from)
		}
	case e.from != noLoc:
		a.emitCopy(v.bank, e.to, e.from)
	case v.constant != 0:
		a.emitConstant(v, e.to)
	default:
		a.emitLoad(v.bank, e.to, v.slot)
	}
}

// endsInBranch reports whether the last instruction of b names a block.
func (a *Allocator) endsInBranch(b *block) bool {
	return b.tail > b.first && namesBlock(&a.f.List.Instrs[a.steps[b.tail-1].instr])
}

func namesBlock(instr *isel.Instr) bool {
	for i := range instr.Operands {
		if o := &instr.Operands[i]; o.Kind == isel.BlockOperand && mir.IsBlock(runtime.Block(o.Imm)) {
			return true
		}
	}
	return false
}

// emitEdges ends a block. The moves of an edge go in it if it has no choice of successor, and otherwise in a new block.
func (a *Allocator) emitEdges(b *block) {
	f, edges := a.f, a.edgesOf(b)
	next := f.Blocks[b.source].Next
	if !slices.ContainsFunc(edges, func(e edge) bool { return e.moves.Len() > 0 }) {
		f.End(b.source, next)
		return
	}
	if b.tail == b.first || !namesBlock(&a.source[a.steps[b.tail-1].instr]) {
		a.emitMoves(&edges[0])
		f.End(b.source, next)
		return
	}
	f.End(b.source, next)
	isSplit := false
	for i := range edges {
		start := len(f.List.Instrs)
		if a.emitMoves(&edges[i]); len(f.List.Instrs) == start {
			continue
		}
		to, between := a.blocks[edges[i].to].source, f.AddBlock()
		from, dest, added := &f.Blocks[b.source], &f.Blocks[to], &f.Blocks[between]
		added.Depth, added.Cold, added.Tag = min(from.Depth, dest.Depth), from.Cold || dest.Cold || edges[i].isAside, from.Tag
		if a.isHeader(edges[i].to) && edges[i].from < edges[i].to {
			added.Depth = max(min(from.Depth, dest.Depth-1), 0)
		}
		added.Instrs.Start = int32(start)
		f.End(between, to)
		f.AddEdge(between, to)
		f.Edges(b.source)[i].To, a.redirect[to], isSplit = between, between, true
	}
	if isSplit {
		a.redirectBranch(b)
	}
}

func (a *Allocator) redirectBranch(b *block) {
	through := func(to runtime.Block) runtime.Block {
		if mir.IsBlock(to) && a.redirect[to] != 0 {
			return a.redirect[to]
		}
		return to
	}
	source := &a.f.Blocks[b.source]
	source.Next = through(source.Next)
	operands := a.f.List.Instrs[source.Instrs.End-1].Operands
	for i := range operands {
		if o := &operands[i]; o.Kind == isel.BlockOperand {
			o.Imm = int64(through(runtime.Block(o.Imm)))
		}
	}
	for _, e := range a.edgesOf(b) {
		a.redirect[a.blocks[e.to].source] = 0
	}
}

// noteOrigin is for the instructions that were just added.
func (a *Allocator) noteOrigin(origin mir.Origin) {
	for a.KeepOrigins && len(a.f.Origins) < len(a.f.List.Instrs) {
		a.f.Origins = append(a.f.Origins, origin)
	}
}

func (a *Allocator) wideReg(bank bankID, l loc) runtime.Reg {
	return a.classes[a.banks[bank].wide].regs[l]
}

func (a *Allocator) emitCopy(bank bankID, to, from loc) {
	operands, regs := a.f.List.Add(a.roles.Copy, a.blanks[:]...).Operands, a.classes[a.banks[bank].wide].regs
	operands[0].Reg, operands[1].Reg = regs[to], regs[from]
	a.noteOrigin(mir.Moved)
}

func (a *Allocator) emitStore(bank bankID, slot runtime.Slot, from loc) {
	a.check(a.target.Spill(&a.f.List, a.wideReg(bank, from), a.banks[bank].wide, slot))
	a.noteOrigin(mir.Spilled)
}

func (a *Allocator) emitLoad(bank bankID, to loc, slot runtime.Slot) {
	a.check(a.target.Reload(&a.f.List, a.wideReg(bank, to), a.banks[bank].wide, slot))
	a.noteOrigin(mir.Reloaded)
}

func (a *Allocator) emitConstant(v *value, to loc) {
	if def := &a.source[v.constant-1]; def.Opcode != a.roles.ImplicitDef {
		added := a.f.List.Add(def.Opcode, def.Operands...)
		added.Operands[0].Reg, added.Mem = a.classes[v.class].regs[to], def.Mem
		a.noteOrigin(mir.Origin(v.constant - 1))
	}
}
