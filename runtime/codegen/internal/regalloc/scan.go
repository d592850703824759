package regalloc

import (
	"slices"
	"sort"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A scan is the state of findValues.
type scan struct {
	open       []loopID      // the loops around the block, outermost first
	scanned    position      // how many steps are complete
	asked      request       // by the current instruction
	epoch      int32         // changes whenever a reserved register may
	calls      float64       // the weight of those so far
	flagsRead  []runtime.Reg // by the current instruction
	underFlags []operandID   // by virtual register of flags, the first operand since it was last made or read
	entryHeld  locSet        // the physical registers that the function is given
}

// A request is the part of a constraint that operands add to.
type request struct{ reads, writes, demands locSet }

// A renaming is a kind of copy between virtual registers.
type renaming struct {
	to, from         runtime.RegClass
	toPart, fromPart runtime.SubRegIndex
}

const everyEpoch = -1

// findValues builds the program. Operands that need no allocating get their registers at once.
func (a *Allocator) findValues() {
	a.names = flat.Zeroed(a.names, a.f.Virtuals.Len())
	instrs := len(a.f.List.Instrs)
	a.values = append(slices.Grow(a.values[:0], len(a.names)+1), value{})
	a.operands = append(slices.Grow(a.operands[:0], 2*instrs+1), operand{at: never})
	a.steps = slices.Grow(a.steps[:0], instrs+len(a.blocks)+1)
	a.constraints, a.scan = a.constraints[:0], scan{open: a.open[:0], flagsRead: a.flagsRead[:0], underFlags: flat.Zeroed(a.underFlags, len(a.names))}
	for i := range a.banks {
		a.banks[i].wide = runtime.NoClass
	}
	for i := range a.classes {
		a.classes[i].isInUse = false
	}
	for i := 0; i < len(a.blocks) && a.err == nil; i++ {
		a.scanBlock(blockID(i))
	}
	end := operandID(len(a.operands))
	a.steps = append(a.steps, step{uses: end, defs: end, constraint: int32(len(a.constraints))})
	a.constraints = append(a.constraints, constraint{at: never, nextCall: never, callsBefore: a.calls})
	for i := len(a.constraints) - 2; i >= 0; i-- {
		c := &a.constraints[i]
		if c.nextCall = a.constraints[i+1].nextCall; c.isCall {
			c.nextCall = c.at
		}
	}
	for _, l := range slices.Backward(a.loops) {
		a.loops[l.parent].demands |= l.demands
	}
}

func (a *Allocator) scanBlock(id blockID) {
	b := &a.blocks[id]
	for len(a.open) > 0 && a.loops[a.open[len(a.open)-1]].last < id {
		a.open = a.open[:len(a.open)-1]
	}
	if a.isHeader(id) {
		a.open = append(a.open, b.loop)
	}
	a.epoch++
	b.first, b.params = a.scanned, valueID(len(a.values))
	if b.preds.Len() > 1 {
		for _, r := range a.f.Params(b.source) {
			a.values[a.define(id, r)].isParam = true
			b.numParams++
		}
	}
	firstConstraint, span := len(a.constraints), a.f.Blocks[b.source].Instrs
	instrs, move := a.f.List.Instrs[span.Start:span.End], a.roles.Copy
	for i := 0; i < len(instrs) && a.err == nil; i++ {
		instr := &instrs[i]
		if o := instr.Operands; instr.Opcode == move && len(o) == 2 && o[0].Reg.IsVirtual() && o[1].Reg.IsVirtual() {
			a.rename(o[0].Reg, o[1].Reg, o[0].SubReg, o[1].SubReg)
		} else {
			a.scanInstr(id, span.Start+int32(i), instr)
		}
	}
	a.scanTail(id)

	held := locSet(0)
	for i := len(a.constraints) - 1; i >= firstConstraint; i-- {
		c := &a.constraints[i]
		c.held, held = held, held&^c.writes|c.reads
	}
	if id == 0 {
		a.entryHeld = held
	} else if held != 0 {
		a.fail("block %d reads a physical register that it has not written", b.source)
	}
}

func (a *Allocator) scanTail(id blockID) {
	b := &a.blocks[id]
	b.tail = a.scanned
	s, edges := a.startStep(id, -1), a.edgesOf(b)
	for i, e := range a.f.Edges(b.source) {
		edges[i].args = operandID(len(a.operands))
		args := a.f.Args(e)
		if len(args) == 0 {
			continue
		}
		params, isOnlyWay := a.f.Params(e.To), a.blocks[edges[i].to].preds.Len() == 1
		for j, r := range args {
			if isOnlyWay {
				a.rename(params[j], r, 0, 0)
				continue
			}
			used := a.named(r)
			if used == 0 {
				a.failUndefined(r)
				continue
			}
			v := &a.values[used]
			if class := a.f.Virtuals.Class(params[j]); class != v.class && a.classes[a.classOf(params[j])].bank != v.bank {
				a.fail("block %d passes a parameter of block %d a value of another kind", b.source, e.To)
			}
			a.use(id, used, v).role = passedUse
		}
	}
	s.defs = operandID(len(a.operands))
	a.scanned++
}

// classOf returns the class of a virtual register that is being defined.
func (a *Allocator) classOf(r runtime.Reg) runtime.RegClass {
	id := a.f.Virtuals.Class(r)
	if int(id) < len(a.classes) && a.classes[id].isInUse {
		return id
	}
	return a.admitClass(r, id)
}

func (a *Allocator) admitClass(r runtime.Reg, id runtime.RegClass) runtime.RegClass {
	if int(id) >= len(a.classes) || a.classes[id].mover == runtime.NoClass {
		if info := a.desc.Class(id); info != nil {
			a.fail("no register of the class %s is left to allocate", info.Name)
		}
		a.fail("%%%d has no class", r.Number())
		return runtime.NoClass
	}
	c := &a.classes[id]
	if c.isInUse = true; c.size > a.classes[a.banks[c.bank].wide].size {
		a.banks[c.bank].wide = c.mover
	}
	return id
}

func (a *Allocator) name(r runtime.Reg, v valueID) {
	name := &a.names[r.Number()]
	if *name != 0 {
		a.failTwice(r)
	}
	*name = v
}

func (a *Allocator) failTwice(r runtime.Reg) { a.fail("%%%d is defined twice", r.Number()) }

// named returns 0 unless r is a virtual register that has been defined, and is not flags.
func (a *Allocator) named(r runtime.Reg) valueID {
	if n := uint(r - runtime.Virtual(0)); n < uint(len(a.names)) {
		return a.names[n]
	}
	return 0
}

func (a *Allocator) failUndefined(r runtime.Reg) {
	a.fail("%%%d is used where it is not defined", r.Number())
}

// define makes a value at the next step.
func (a *Allocator) define(b blockID, r runtime.Reg) valueID {
	class := a.classOf(r)
	if class == runtime.NoClass {
		return 0
	}
	id, at := valueID(len(a.values)), a.scanned
	a.values = append(a.values, value{})
	v := newest(a.values)
	v.block, v.lastBlock, v.def, v.end, v.previous = b, b, at, at, -1
	v.class, v.bank, v.bit = class, a.classes[class].bank, isLocal
	v.at, v.born, v.home, v.mirror = noLoc, noLoc, noLoc, noLoc
	a.name(r, id)
	return id
}

// rename makes one virtual register stand for the value of another.
func (a *Allocator) rename(to, from runtime.Reg, toPart, fromPart runtime.SubRegIndex) {
	v := a.named(from)
	if v == 0 {
		a.failUndefined(from)
		return
	}
	kind := renaming{a.classOf(to), a.f.Virtuals.Class(from), toPart, fromPart}
	if a.err != nil {
		return
	}
	if known := &a.renamings[(kind.to*5+kind.from)%runtime.RegClass(len(a.renamings))]; *known != kind {
		if !a.mayRename(kind) {
			a.fail("%%%d is copied to a register of another kind, or to a part that shares its register", from.Number())
			return
		}
		*known = kind
	}
	a.name(to, v)
}

func (a *Allocator) mayRename(kind renaming) bool {
	whole, part, index := &a.classes[kind.to], &a.classes[kind.from], kind.toPart
	if kind.fromPart != 0 {
		whole, part, index = part, whole, kind.fromPart
	}
	l := (whole.locs & part.locs).first()
	return whole.bank == part.bank && (index == 0 || l == maxLocs || a.desc.SubRegister(whole.regs[l], index) == part.regs[l])
}

// use adds an operand to the next step. v is the value with that ID.
func (a *Allocator) use(b blockID, used valueID, v *value) *operand {
	id := operandID(len(a.operands))
	a.operands = append(a.operands, operand{})
	o := &a.operands[id]
	o.value, o.at = used, a.scanned
	if v.first == 0 {
		v.first = id
	} else {
		a.operands[v.next].next = id
	}
	if v.next, v.end = id, o.at; v.lastBlock < b {
		a.extend(v, b)
	}
	return o
}

// extend makes v last up to a block that uses it, and as long as the outermost loop that has that but not its definition.
func (a *Allocator) extend(v *value, b blockID) {
	if len(a.open) == 0 || a.loops[*newest(a.open)].header <= v.block {
		v.lastBlock, v.bit = b, isUntracked
		return
	}
	i := sort.Search(len(a.open)-1, func(i int) bool { return a.loops[a.open[i]].header > v.block })
	v.lastBlock, v.bit = a.loops[a.open[i]].last, isLooping
}
