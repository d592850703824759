package regalloc

import (
	"cmp"
	"slices"
)

// What is in a register at a loop's header must be there again at its back edge. So
// the walk guesses, and if a value did not last, takes a small loop again without it.

const (
	smallLoopSteps  = 2000
	smallLoopHeight = 2
	smallLoopEdges  = 16 // into its header
	maxAttempts     = 3
)

// An attempt is what it takes to walk a loop again.
type attempt struct {
	number                   int32 // from 0
	edits, residents, barred int32 // how many there were before the loop
	touched                  locSet
}

// A candidate is a value that would like a register at the start of a block.
type candidate struct {
	value valueID
	at    loc // where it or its argument is now
	score weight
}

func (a *Allocator) isSmall(l *loop) bool {
	header := &a.blocks[l.header]
	return l.height <= smallLoopHeight && header.preds.Len() <= smallLoopEdges && a.blocks[l.last].tail-header.first <= smallLoopSteps
}

// enterLoop gives the registers to the values that the loop uses most. Those that it
// does not use stay only where they are in nothing's way.
func (a *Allocator) enterLoop(main *edge) {
	b, l := a.block, &a.loops[a.block.loop]
	if l.attempt.number == 0 {
		l.attempt = attempt{0, int32(len(a.edits)), int32(len(a.residents)), int32(len(a.barred)), a.touched}
	}
	calls, isSmall := a.callsBetween(b.first, a.blocks[l.last].tail), a.isSmall(l)
	l.hasHotCall = 4*calls >= 3*b.weight
	barred := a.barred[l.attempt.barred:]
	for _, id := range barred {
		a.values[id].isBarred = true
	}
	a.findCandidates(l, main, isSmall)

	var passengers [maxLocs]valueID
	before, wanted, riding := a.occupied, locSet(0), locSet(0)
	for _, c := range a.candidates {
		wanted |= c.at.set()
	}
	if isSmall && l.attempt.number < maxAttempts-1 {
		for s := before &^ l.demands; s != 0; s &= s - 1 {
			at := s.first()
			if v := a.valueAt(at); v.stamp != a.stamp && !v.isBarred && (calls == 0 || a.calleeSaved.has(at)) {
				passengers[at%maxLocs], riding = a.holder[at%maxLocs], riding|at.set()
			}
		}
	}
	a.releaseAll()
	for _, c := range a.candidates {
		// One that is left out must not take the room that a later attempt makes.
		if a.seat(c, l, wanted, riding, isSmall); a.values[c.value].at == noLoc {
			a.barred = append(a.barred, c.value)
		}
	}
	l.promised = a.occupied
	for s := riding &^ a.occupied; s != 0; s &= s - 1 {
		a.place(passengers[s.first()%maxLocs], s.first())
		a.valueAt(s.first()).isClean = true
	}
	for _, id := range barred {
		a.values[id].isBarred = false
	}
}

// findCandidates lists the parameters, and the values from outside that the loop uses, best first.
func (a *Allocator) findCandidates(l *loop, main *edge, isSmall bool) {
	b := a.block
	a.stamp++
	a.candidates = a.candidates[:0]
	add := func(id valueID, at loc) {
		v := &a.values[id]
		a.scored = append(a.scored, id)
		if v.stamp, v.score, v.seatedIn = a.stamp, 0, 0; !v.isBarred {
			a.candidates = append(a.candidates, candidate{value: id, at: at})
		}
	}
	for i := range b.numParams {
		id := b.params + valueID(i)
		if a.values[id].born = noLoc; a.values[id].first != 0 {
			add(id, a.operands[main.args+operandID(i)].loc)
		}
	}
	if isSmall {
		operands, inner := a.operands[a.steps[b.first].uses:a.steps[a.blocks[l.last].tail+1].uses], b.params+valueID(b.numParams)
		for i := range operands {
			o := &operands[i]
			if o.value >= inner { // It is made in the loop.
				continue
			}
			v := &a.values[o.value]
			if v.stamp != a.stamp && a.isLiveIn(v, a.current) && (v.constant == 0 || o.role != passedUse) {
				add(o.value, v.at)
			}
			if v.stamp == a.stamp {
				v.score += a.blocks[a.steps[o.at].block].weight
			}
		}
	} else {
		for s := a.occupied; s != 0; s &= s - 1 {
			if !a.isPassenger(a.valueAt(s.first())) {
				add(a.holder[s.first()%maxLocs], s.first())
			}
		}
	}
	for i := range a.candidates {
		c := &a.candidates[i]
		v := &a.values[c.value]
		if c.score = v.score; !isSmall {
			c.score = 1 / weight(1+a.distance(v))
		}
		if v.block == a.current {
			c.score *= 2 // In memory it costs a store too.
		} else if v.constant != 0 {
			c.score /= 2
		}
	}
	slices.SortStableFunc(a.candidates, func(x, y candidate) int { return cmp.Compare(y.score, x.score) })
}

// seat gives a candidate a register at the header, if one is left that will last.
func (a *Allocator) seat(c candidate, l *loop, wanted, riding locSet, isSmall bool) {
	const workspace = 3 // for a loop that gets no second attempt
	b, v := a.block, &a.values[c.value]
	free := a.banks[v.bank].locs &^ a.occupied
	if free == 0 || !isSmall && free.count() <= workspace {
		return
	}
	isParam := v.block == a.current
	calls := a.callsBetween(b.first, min(v.end, a.blocks[l.last].tail))
	switch {
	case 4*calls < 3*b.weight && (isParam || !isSmall || v.score > calls):
		if calls > 0 && 8*calls >= b.weight {
			free = free.prefer(a.savedFor(v, b.first))
		} else if l.hasHotCall {
			free = free.prefer(^a.calleeSaved | c.at.set())
		}
	case free&a.calleeSaved != 0:
		free &= a.calleeSaved
	case !isParam || a.nextUse(v) > a.nextCall(b.first):
		return
	}
	if !isParam || !l.demands.has(v.home) {
		free = free.prefer(^l.demands)
	}
	at := c.at
	if !free.has(at) || isParam && riding.has(at) || isParam && a.isStaying(c.at) {
		at = free.prefer(^wanted).prefer(^riding).prefer(a.hintFor(v).set()).prefer(a.touched | ^a.calleeSaved).first()
	}
	if isParam {
		a.bearParam(c.value, at)
		return
	}
	// Clean, so that any store comes before the loop.
	a.place(c.value, at)
	v.home, v.isClean, v.seatedIn = at, true, b.loop
}

// isStaying reports whether the value that was in l before the loop is a candidate in its own right.
func (a *Allocator) isStaying(l loc) bool {
	v := a.valueAt(l)
	return v.stamp == a.stamp && v.block < a.current && v.at == noLoc
}

// closeLoops returns the block to walk after one: the next, or the header of a loop to take again.
func (a *Allocator) closeLoops(last blockID) blockID {
	for id := a.blocks[last].loop; id != 0 && a.loops[id].last == last; id = a.loops[id].parent {
		l := &a.loops[id]
		if a.isSmall(l) && l.attempt.number < maxAttempts-1 && a.barLosers(l) {
			a.rewind(l)
			return l.header
		}
		a.barred, l.attempt.number = a.barred[:l.attempt.barred], 0
		a.restore(last)
	}
	return last + 1
}

// barLosers bars from the header the values that the back edges mostly have to load, and
// the passengers that any has to load or move. It reports whether another attempt is worth while.
func (a *Allocator) barLosers(l *loop) bool {
	header := &a.blocks[l.header]
	entry := a.residentsOf(header.entry)
	var balance [maxLocs]weight // kept, less lost
	lostPassengers := locSet(0)
	for _, i := range a.predsOf(header) {
		e := &a.edges[i]
		if e.from < l.header {
			continue
		}
		a.restore(e.from)
		for _, r := range entry {
			v := &a.values[r.value]
			isKept := v.at != noLoc
			if v.block == l.header {
				arg := &a.operands[e.args+operandID(r.value-header.params)]
				isKept = arg.loc != noLoc || a.values[arg.value].constant != 0
			} else if !l.promised.has(r.loc) && v.at != r.loc {
				lostPassengers |= r.loc.set()
			}
			if isKept {
				balance[r.loc%maxLocs] += e.weight
			} else {
				balance[r.loc%maxLocs] -= e.weight
			}
		}
	}
	before := len(a.barred)
	for _, r := range entry {
		// Passengers crowd out nothing, so the others are judged on the first attempt.
		if lostPassengers.has(r.loc) || l.attempt.number == 0 && balance[r.loc%maxLocs] < 0 {
			a.barred = append(a.barred, r.value)
		}
	}
	return len(a.barred) > before
}

// rewind undoes the walk through a loop.
func (a *Allocator) rewind(l *loop) {
	first, tail := a.blocks[l.header].first, a.blocks[l.last].tail
	a.releaseAll()
	for at := tail; at >= first; at-- {
		s := &a.steps[at]
		for i := s.defs - 1; i >= s.uses; i-- {
			a.values[a.operands[i].value].next = i
		}
	}
	for i := int(a.blocks[l.header].params); i < len(a.values) && a.values[i].block <= l.last; i++ {
		v := &a.values[i]
		v.born, v.home = noLoc, v.wish
	}
	a.edits, a.residents, a.touched = a.edits[:l.attempt.edits], a.residents[:l.attempt.residents], l.attempt.touched
	l.attempt.number++
}
