package regalloc

// enter settles what is in the registers at the start of the current block.
func (a *Allocator) enter() {
	b := a.block
	preds := a.predsOf(b)
	if len(preds) == 0 {
		return
	}
	main := &a.edges[preds[0]]
	for _, i := range preds[1:] {
		if e := &a.edges[i]; e.from < a.current && (e.weight > main.weight ||
			e.weight == main.weight && a.blocks[e.from].exit.Len() > a.blocks[main.from].exit.Len()) {
			main = e
		}
	}
	a.inherit(main.from)
	if len(preds) == 1 {
		return
	}
	if a.isHeader(a.current) {
		a.enterLoop(main)
	} else {
		a.keepCommon(preds)
		a.placeParams(preds, main)
	}
	b.entry = a.snapshot()
}

// inherit takes the registers as a predecessor left them, without the values that are dead here.
func (a *Allocator) inherit(from blockID) {
	here, values, kept := a.current, a.values, locSet(0)
	in := &a.lives[here].in
	if from == here-1 && !a.isHeader(here) { // They are still there.
		for s := a.occupied; s != 0; s &= s - 1 {
			if v := &values[a.holder[s.first()%maxLocs]]; v.isAmong(in, here) {
				kept |= s & -s
			} else {
				v.at = noLoc
			}
		}
		a.occupied = kept
		return
	}
	a.releaseAll()
	for _, r := range a.residentsOf(a.blocks[from].exit) {
		if v := &values[r.value]; v.isAmong(in, here) {
			a.holder[r.loc%maxLocs], v.at, v.isClean, kept = r.value, r.loc, r.isClean, kept|1<<(r.loc%maxLocs)
		}
	}
	a.occupied, a.touched = kept, a.touched|kept
}

// keepCommon drops the values that other predecessors would have to load for too little gain.
func (a *Allocator) keepCommon(preds []int32) {
	var present [maxLocs]weight
	total, common := weight(0), a.occupied
	for _, i := range preds {
		e, found := &a.edges[i], locSet(0)
		total += e.weight
		for _, r := range a.residentsOf(a.blocks[e.from].exit) {
			if v := &a.values[r.value]; v.at != noLoc {
				present[v.at%maxLocs] += e.weight
				v.isClean, found = v.isClean && r.isClean, found|v.at.set()
			}
		}
		common &= found
	}
	for s := a.occupied &^ common; s != 0; s &= s - 1 {
		v := a.valueAt(s.first())
		// It must be in a register on most of the weight, or on half if this block uses it.
		least := total * 3 / 4
		if a.nextUse(v) <= a.block.tail {
			least = total / 2
		}
		if v.bit == isUntracked || present[s.first()%maxLocs] < least || !a.isNeededSoon(v) {
			a.release(v)
		}
	}
}

// isNeededSoon reports whether v is likely to be used before something takes its register.
func (a *Allocator) isNeededSoon(v *value) bool {
	if a.isCalledBeforeUse(v) && !a.calleeSaved.has(v.at) {
		return false
	}
	if a.nextUse(v) <= a.block.tail {
		return true
	}
	l := &a.loops[a.block.loop]
	if a.block.loop == 0 || l.hasHotCall && !a.calleeSaved.has(v.at) {
		return false
	}
	return v.block >= l.header || v.seatedIn >= a.block.loop
}

// placeParams gives a register to each parameter whose arguments are mostly in
// one: if it can, that of the main edge's argument, so that this edge needs no move.
func (a *Allocator) placeParams(preds []int32, main *edge) {
	b := a.block
	a.candidates = a.candidates[:0]
	for i := range b.numParams {
		id := b.params + valueID(i)
		p := &a.values[id]
		if p.born, p.isClean = noLoc, false; p.first == 0 {
			continue
		}
		// The register that most of the weight agrees on, if there is one, wins this vote.
		at, lead, inRegisters := a.operands[main.args+operandID(i)].loc, weight(0), weight(0)
		for _, j := range preds {
			e := &a.edges[j]
			arg := &a.operands[e.args+operandID(i)]
			if arg.loc == noLoc && a.values[arg.value].constant == 0 {
				inRegisters -= e.weight
				continue
			}
			inRegisters += e.weight
			switch {
			case arg.loc == noLoc || a.occupied.has(arg.loc):
			case arg.loc == at:
				lead += e.weight
			case lead < e.weight:
				at, lead = arg.loc, e.weight-lead
			default:
				lead -= e.weight
			}
		}
		if inRegisters < 0 && (a.nextUse(p) >= b.tail || a.isCalledBeforeUse(p)) {
			continue
		}
		free, next := a.banks[p.bank].locs&^a.occupied, &a.values[p.partner]
		if hint := next.born; b.loop != 0 && next.isParam && free.has(hint) { // It goes straight round the loop.
			a.bearParam(id, hint)
		} else if free.has(at) {
			a.bearParam(id, at)
		} else {
			a.candidates = append(a.candidates, candidate{value: id})
		}
	}
	for _, c := range a.candidates {
		p := &a.values[c.value]
		locs := a.banks[p.bank].locs
		if free := locs &^ a.occupied; free != 0 {
			a.bearParam(c.value, a.choose(p, a.hintFor(p), free))
		} else if l := a.victim(locs); a.valueAt(l).block != a.current && a.distance(a.valueAt(l)) > a.distance(p) {
			a.release(a.valueAt(l))
			a.bearParam(c.value, l)
		}
	}
}

func (a *Allocator) bearParam(id valueID, l loc) {
	p := &a.values[id]
	a.place(id, l)
	p.born, p.isClean = l, false
	a.settle(p)
}
