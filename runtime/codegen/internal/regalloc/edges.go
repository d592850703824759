package regalloc

// A plan is what the walk leaves to be settled: moves on edges, stores and slots.
type plan struct {
	moves []move

	spilled []valueID
	webs    unionFind[int32]
	groups  []group
	byEnd   []int32
	idle    [][]int32 // by bank, the groups whose slots are free
}

// A move takes a value across an edge, all at once with the others of that edge.
// noLoc stands for the slot of source or dest, or for making a constant.
type move struct {
	source, dest valueID
	from, to     loc
	isDrop       bool // it is needed only if the value is stored where it is dropped
	isClean      bool // source is in its slot too
}

func (a *Allocator) planEdges() {
	a.moves = a.moves[:0]
	for _, id := range a.scored {
		a.values[id].score = 0
	}
	for id := range a.blocks {
		b := &a.blocks[id]
		if b.preds.Len() < 2 {
			continue
		}
		a.releaseAll()
		carried := locSet(0)
		for _, r := range a.residentsOf(b.entry) {
			if v := &a.values[r.value]; v.block != blockID(id) {
				a.place(r.value, r.loc)
				v.isClean, carried = r.isClean, carried|r.loc.set()
			}
		}
		for _, i := range a.predsOf(b) {
			e := &a.edges[i]
			e.moves.Start = int32(len(a.moves))
			a.planCarried(e, carried)
			a.planArguments(e)
			e.moves.End = int32(len(a.moves))
		}
	}
	a.releaseAll()
}

// planCarried is for the values that are live across an edge. The registers are as its end wants them.
func (a *Allocator) planCarried(e *edge, missing locSet) {
	for _, r := range a.residentsOf(a.blocks[e.from].exit) {
		v := &a.values[r.value]
		if v.at == noLoc && !a.isLiveIn(v, e.to) {
			continue
		}
		if !r.isClean && v.constant == 0 && (v.at == noLoc || v.isClean) {
			a.moves = append(a.moves, move{source: r.value, dest: r.value, from: r.loc, to: noLoc, isDrop: true})
			v.score += e.weight
		}
		if missing &^= v.at.set(); v.at != noLoc && v.at != r.loc {
			a.moves = append(a.moves, move{source: r.value, dest: r.value, from: r.loc, to: v.at})
		}
	}
	for ; missing != 0; missing &= missing - 1 {
		id := a.holder[missing.first()%maxLocs]
		a.moves = append(a.moves, move{source: id, dest: id, from: noLoc, to: missing.first()})
		a.noteLoad(id)
	}
}

func (a *Allocator) planArguments(e *edge) {
	b := &a.blocks[e.to]
	for i := range b.numParams {
		id, arg := b.params+valueID(i), &a.operands[e.args+operandID(i)]
		p := &a.values[id]
		if p.first == 0 || arg.loc == p.born && p.born != noLoc {
			continue
		}
		a.moves = append(a.moves, move{source: arg.value, dest: id, from: arg.loc, to: p.born, isClean: arg.isClean})
		if p.needsSlot = p.needsSlot || p.born == noLoc; arg.loc == noLoc {
			a.noteLoad(arg.value)
		}
	}
}

func (a *Allocator) noteLoad(id valueID) {
	v := &a.values[id]
	v.needsSlot = v.constant == 0
}

// placeStores stores each value that is ever loaded: once at its definition, or
// wherever it is dropped, whichever runs less often. Its score is the weight of the drops.
func (a *Allocator) placeStores() {
	for _, e := range a.edits {
		if e.from == noLoc {
			a.noteLoad(e.value)
		} else if e.to == noLoc {
			a.values[e.value].score += a.blocks[a.steps[e.at].block].weight
		}
	}
	a.spilled = a.spilled[:0]
	for i := range a.values {
		v := &a.values[i]
		if !v.needsSlot {
			continue
		}
		a.spilled = append(a.spilled, valueID(i))
		b := &a.blocks[v.block]
		endsBlock := !v.isParam && v.def == b.tail-1 && b.edges.Len() > 0 && a.endsInBranch(b)
		v.isStoredAtDef = v.born != noLoc && b.weight <= v.score && !endsBlock
		if v.isStoredAtDef && !v.isParam {
			a.steps[v.def].stores = true
		}
	}
}
