package regalloc

// A walk is the state of assignRegisters.
type walk struct {
	current blockID
	block   *block
	now     position
	beyond  operandID // the first of the next block

	holder   [maxLocs]valueID
	occupied locSet // by a value
	held     locSet // by a physical register that is live
	touched  locSet // ever, in this function
	pinned   locSet // the current step reads or has claimed them, so no move may write them

	residents []resident
	edits     []edit

	// stamp is bumped to clear a set of values, whose members have it as their own.
	stamp      int32
	candidates []candidate
	barred     []valueID
	scored     []valueID // those whose score was used
}

// A resident is a value in a register at the start or end of a block.
type resident struct {
	value   valueID
	loc     loc
	isClean bool
}

// An edit comes before a step. From noLoc it loads a value or makes it again. To noLoc it
// drops the value, and becomes a store if that is where the value is best stored.
type edit struct {
	at       position
	value    valueID
	to, from loc
}

func (a *Allocator) assignRegisters() {
	a.occupied, a.touched, a.stamp, a.held = 0, 0, 0, a.entryHeld
	a.residents, a.edits, a.barred = a.residents[:0], a.edits[:0], a.barred[:0]
	for id := blockID(0); int(id) < len(a.blocks) && a.err == nil; id = a.closeLoops(id) {
		b := &a.blocks[id]
		a.current, a.block, a.now = id, b, b.first
		a.beyond = a.steps[b.tail+1].uses
		a.enter()
		a.assignSteps(a.steps[b.first : b.tail+1])
		if a.now = b.tail; a.steps[b.tail].uses < a.beyond {
			a.passArguments()
		}
		b.exit = a.snapshot()
	}
}

// assignSteps is given those of the current block, with its tail.
func (a *Allocator) assignSteps(steps []step) {
	for i := 1; i < len(steps) && a.err == nil; i, a.now = i+1, a.now+1 {
		s, end := &steps[i-1], steps[i].uses
		if s.isPlain && end-s.defs <= 1 && a.assignSimple(s, end) {
			continue
		}
		if uses, defs := a.operands[s.uses:s.defs], a.operands[s.defs:end]; s.isPlain {
			a.assignPlain(uses, defs)
		} else {
			a.assignConstrained(s, uses, defs)
		}
	}
}

// assignSimple is assignPlain for most steps: they have at most one def, and their uses are where they can be read.
func (a *Allocator) assignSimple(s *step, end operandID) bool {
	operands, pinned := a.operands, locSet(0)
	if s.defs < end && a.isPutOff(&operands[s.defs]) {
		return true
	}
	for i := s.uses; i < s.defs; i++ {
		use := &operands[i]
		at := a.values[use.value].at
		if !a.classes[use.class].locs.has(at) {
			return false
		}
		use.loc, pinned = at, pinned|1<<(at%maxLocs)
	}
	a.pinned = pinned
	for i := s.uses; i < s.defs; i++ {
		a.passUse(&operands[i])
	}
	if s.defs < end {
		def := &operands[s.defs]
		a.assignDef(def, a.held)
		a.bury(def)
	}
	return true
}

// passArguments notes where they are. The first to reach a parameter sets the register that the others aim for.
func (a *Allocator) passArguments() {
	for _, e := range a.edgesOf(a.block) {
		to := &a.blocks[e.to]
		for i := range to.numParams {
			arg, p := &a.operands[e.args+operandID(i)], &a.values[to.params+valueID(i)]
			v := &a.values[arg.value]
			arg.loc, arg.isClean, v.next, v.previous = v.at, v.isClean, arg.next, a.now
			if p.home == noLoc && !a.isLiveIn(v, e.to) {
				p.home = v.at
			}
		}
	}
}

// isPutOff reports whether a plain step can be left out: nothing needs its constant or
// its copy of a reserved register, or the constant is best made where it is passed.
func (a *Allocator) isPutOff(def *operand) bool {
	v := &a.values[def.value]
	if v.constant == 0 && v.mirror == noLoc {
		return false
	}
	if use := &a.operands[v.first]; v.first != 0 && (v.constant == 0 || use.role != passedUse || use.next != 0) {
		return false
	}
	def.loc = noLoc
	return true
}

func (a *Allocator) assignPlain(uses, defs []operand) {
	a.pinned = 0
	a.placeUses(uses, defs, 0)
	a.passUses(uses)
	taken := locSet(0)
	for i := range defs {
		taken |= a.assignDef(&defs[i], a.held|taken)
	}
	a.buryDefs(defs)
}

// fetchUses brings the uses that have no loc into registers.
func (a *Allocator) fetchUses(uses, defs []operand, unfit locSet) {
	for i := range uses {
		use := &uses[i]
		if use.loc != noLoc {
			continue
		}
		v, fit := &a.values[use.value], a.fitFor(use, defs)
		if !fit.isSingle() {
			fit &^= unfit
		}
		if use.loc = v.at; !fit.has(v.at) {
			a.fetch(use, a.claim(v, v.home, fit&^a.pinned&^a.held))
		}
		a.pinned |= use.loc.set()
	}
}

func (a *Allocator) fitFor(use *operand, defs []operand) locSet {
	if use.tie != 0 {
		return a.classes[use.class].locs & a.classes[defs[use.tie-1].class].locs
	}
	return a.classes[use.class].locs
}

// fetch fills an empty register for a use. If the value has another, this copy is only for the one step.
func (a *Allocator) fetch(use *operand, to loc) {
	v := &a.values[use.value]
	a.edits = append(a.edits, edit{a.now, use.value, to, v.at})
	if use.loc, a.touched = to, a.touched|to.set(); v.at == noLoc {
		a.place(use.value, to)
		v.isClean = true
	}
}

// passUses frees the registers of values that are used for the last time. They stay pinned.
func (a *Allocator) passUses(uses []operand) {
	for i := range uses {
		a.passUse(&uses[i])
	}
}

func (a *Allocator) passUse(use *operand) {
	v := &a.values[use.value]
	v.next, v.previous = use.next, a.now
	if (use.next == 0 || use.next >= a.beyond) && (v.bit == isLocal || !a.isLiveOut(v, a.current)) {
		a.release(v)
	}
}

func (a *Allocator) assignDef(def *operand, unfit locSet) locSet {
	v, fit := &a.values[def.value], a.classes[def.class].locs&^unfit
	hint := v.home
	if v.partner != 0 {
		if hint = a.hintFor(v); (fit & a.occupied).has(hint) {
			a.makeWay(v, hint, unfit)
		}
	}
	return a.bear(def, a.claim(v, hint, fit))
}

// bear puts a new value in an empty register.
func (a *Allocator) bear(def *operand, l loc) locSet {
	v := &a.values[def.value]
	a.place(def.value, l)
	def.loc, v.born, v.isClean, a.pinned = l, l, false, a.pinned|l.set()
	a.settle(v)
	return l.set()
}

// settle makes v's register the one to reload it to, and the one that other arguments of its parameter aim for.
func (a *Allocator) settle(v *value) {
	v.home = v.at
	if p := &a.values[v.partner]; p.isParam && p.home == noLoc {
		p.home = v.at
	}
}

func (a *Allocator) buryDefs(defs []operand) {
	for i := range defs {
		a.bury(&defs[i])
	}
}

// bury frees the register of a value that has no use.
func (a *Allocator) bury(def *operand) {
	if v := &a.values[def.value]; v.first == 0 {
		a.release(v)
	}
}
