package regalloc

import (
	"slices"

	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
)

func (a *Allocator) place(id valueID, l loc) {
	set := locSet(1) << (l % maxLocs)
	a.holder[l%maxLocs], a.values[id].at = id, l
	a.occupied |= set
	a.touched |= set
}

func (a *Allocator) release(v *value) {
	a.occupied &^= v.at.set()
	v.at = noLoc
}

func (a *Allocator) valueAt(l loc) *value { return &a.values[a.holder[l%maxLocs]] }

func (a *Allocator) releaseAll() {
	for s, values := a.occupied, a.values; s != 0; s &= s - 1 {
		values[a.holder[s.first()%maxLocs]].at = noLoc
	}
	a.occupied = 0
}

// snapshot records what is in the registers.
func (a *Allocator) snapshot() mir.Span {
	start, s := len(a.residents), a.occupied
	end := start + s.count()
	a.residents = slices.Grow(a.residents, end-start)[:end]
	added, values := a.residents[start:], a.values
	for i := range added {
		l, r := s.first()%maxLocs, &added[i]
		r.value, r.loc, r.isClean, s = a.holder[l], l, values[a.holder[l]].isClean, s&(s-1)
	}
	return mir.Span{Start: int32(start), End: int32(end)}
}

// restore takes the registers as a block left them.
func (a *Allocator) restore(from blockID) {
	a.releaseAll()
	for _, r := range a.residentsOf(a.blocks[from].exit) {
		a.place(r.value, r.loc)
		a.values[r.value].isClean = r.isClean
	}
}

func (a *Allocator) residentsOf(s mir.Span) []resident { return a.residents[s.Start:s.End] }

// hintFor returns the register of the parameter or fixed use that a new value leads to.
func (a *Allocator) hintFor(v *value) loc {
	const lookahead = 4
	hint, loop := v.home, &a.loops[a.block.loop]
	for i, p := 0, v; i < lookahead && p.partner != 0; i++ {
		if p = &a.values[p.partner]; p.home == noLoc || (p.block < loop.header || p.block > loop.last) && loop.promised.has(p.home) {
			continue
		}
		if p.isParam && p.born != noLoc {
			return p.home
		}
		if hint == noLoc {
			hint = p.home
		}
	}
	return hint
}

// makeWay moves a value out of the register in which a new one must go round the loop.
// That saves a move at the back edge, where it would often need a block of its own.
func (a *Allocator) makeWay(v *value, l loc, unfit locSet) {
	loop, old := &a.loops[a.block.loop], a.valueAt(l)
	p, last := &a.values[v.partner], &a.blocks[a.steps[v.end].block]
	if !p.isParam || p.block != loop.header || p.born != l || old.block < loop.header || old.partner == v.partner ||
		a.loops[last.loop].header != loop.header || 2*last.weight < a.block.weight {
		return
	}
	if free := a.banks[v.bank].locs &^ (a.occupied | a.pinned | a.held | unfit); free != 0 {
		id, to := a.holder[l%maxLocs], a.choose(old, a.hintFor(old), free)
		a.edits = append(a.edits, edit{a.now, id, to, l})
		a.release(old)
		a.place(id, to)
	}
}

// claim returns an empty register of fit for v, and drops another value if it must.
func (a *Allocator) claim(v *value, hint loc, fit locSet) loc {
	if free := fit &^ a.occupied; free != 0 {
		return a.choose(v, hint, free)
	}
	if fit == 0 {
		a.runOut()
		return 0
	}
	l := a.victim(fit)
	a.vacate(l, 0)
	return l
}

// choose returns the best for v of some empty registers.
func (a *Allocator) choose(v *value, hint loc, free locSet) loc {
	next, end := a.steps[a.now+1].constraint, a.steps[v.end].constraint
	if next < end {
		if saved := free & a.savedFor(v, a.now+1); saved != 0 && (!free.has(hint) || a.isCalledOver(v) || a.block.loop == 0 && a.partnerIsOpen(v)) {
			free = saved
		}
	}
	if free.has(hint) {
		return hint
	}
	free = free.prefer(^a.loops[a.block.loop].promised).prefer(a.touched | ^a.calleeSaved)
	const lookahead = 8
	for i := next; i < min(end, next+lookahead); i++ {
		if c := &a.constraints[i]; !c.isCall {
			free = free.prefer(^(c.demands | c.writes))
		}
	}
	return free.first()
}

// partnerIsOpen reports whether no parameter has fixed the register that v must end up in.
func (a *Allocator) partnerIsOpen(v *value) bool { return !a.values[v.partner].isParam }

// isCalledOver reports whether a call in this block comes before v's end.
func (a *Allocator) isCalledOver(v *value) bool {
	return a.nextCall(a.now+1) < min(v.end, a.block.tail)
}

func (a *Allocator) nextCall(from position) position {
	return a.constraints[a.steps[from].constraint].nextCall
}

// isCalledBeforeUse reports whether a call in this block comes before v's next use.
func (a *Allocator) isCalledBeforeUse(v *value) bool {
	return a.nextCall(a.now) < min(a.nextUse(v), a.block.tail)
}

// savedFor returns the callee-saved registers that would pay for v. The function saves and
// restores one once, which costs as much as spilling across one call that always runs.
func (a *Allocator) savedFor(v *value, from position) locSet {
	if from >= v.end {
		return 0
	}
	calls, price := a.callsBetween(from, v.end), weight(1)
	if v.constant != 0 {
		calls /= 4
	}
	switch {
	case calls > price:
		return a.calleeSaved
	case calls > 0 && v.constant == 0:
		return a.calleeSaved & a.touched
	}
	return 0
}

// distance guesses how many steps will run before v is used. What a loop does not use is far beyond all that it does.
func (a *Allocator) distance(v *value) int64 {
	const levels, beyondLoop = 4, 1 << 32
	next, far := a.nextUse(v), int64(0)
	for i, id := 0, a.block.loop; i < levels && id != 0; i++ {
		l := &a.loops[id]
		first, last := a.blocks[l.header].first, a.blocks[l.last].tail
		if next <= last || v.block >= l.header {
			break
		}
		if v.previous >= first {
			if v.seatedIn < id {
				far += beyondLoop / 2 // The back edge would drop it anyway.
			}
			return far + int64(last-a.now) + int64(v.previous-first)
		}
		far, id = far+beyondLoop, l.parent
	}
	return far + int64(next-a.now)
}

// isPassenger reports whether v only passes through the current loop.
func (a *Allocator) isPassenger(v *value) bool {
	l := &a.loops[a.block.loop]
	return v.block < l.header && v.previous < a.blocks[l.header].first && a.nextUse(v) > a.blocks[l.last].tail
}

// victim returns the one of some occupied registers whose value will be missed least.
func (a *Allocator) victim(among locSet) loc {
	best, bestScore := among.first(), int64(-1)
	for ; among != 0; among &= among - 1 {
		v := a.valueAt(among.first())
		score := a.distance(v)
		if v.constant != 0 {
			score *= 4
		} else if v.isClean {
			score *= 2
		}
		if score > bestScore {
			best, bestScore = among.first(), score
		}
	}
	return best
}

// vacate empties a register before the current step. Its value goes to
// another that is not unfit, if one is free and that helps, and otherwise to memory.
func (a *Allocator) vacate(l loc, unfit locSet) {
	if !a.occupied.has(l) {
		return
	}
	id := a.holder[l%maxLocs]
	v := &a.values[id]
	free := a.banks[v.bank].locs &^ (a.occupied | a.pinned | a.held | unfit)
	if free != 0 && a.isCalledBeforeUse(v) {
		free &= a.savedFor(v, a.now)
	}
	a.release(v)
	switch {
	case free != 0 && !a.isPassenger(v):
		to := a.choose(v, v.home, free)
		a.edits = append(a.edits, edit{a.now, id, to, l})
		a.place(id, to)
	case !v.isClean && v.constant == 0:
		a.edits = append(a.edits, edit{a.now, id, noLoc, l})
	}
}

// saveAcrossCall offers the free callee-saved registers to the values that are needed soonest.
func (a *Allocator) saveAcrossCall(clobbered, taken locSet) {
	for a.calleeSaved&^a.occupied != 0 {
		best, nearest := noLoc, int64(0)
		for s := clobbered & a.occupied &^ taken; s != 0; s &= s - 1 {
			v := a.valueAt(s.first())
			if a.savedFor(v, a.now)&a.banks[v.bank].locs&^a.occupied == 0 {
				continue
			}
			if d := a.distance(v); best == noLoc || d < nearest {
				best, nearest = s.first(), d
			}
		}
		if best == noLoc {
			return
		}
		a.vacate(best, clobbered)
	}
}
