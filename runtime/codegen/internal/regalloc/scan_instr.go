package regalloc

import (
	"math"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

func (a *Allocator) scanInstr(b blockID, index int32, instr *isel.Instr) {
	number := uint(instr.Opcode - runtime.FirstInstruction)
	if number >= uint(len(a.opcodes)) || len(instr.Operands) < int(a.opcodes[number].operands) {
		a.fail("%s is malformed", mir.FormatInstr(a.desc, instr))
		return
	}
	op := &a.opcodes[number]
	if op.rules == unlearnt {
		a.learnRules(op, a.desc.Instruction(instr.Opcode))
	}
	s, c := a.startStep(b, index), &a.asked
	c.reads, c.writes, c.demands = op.reads, op.writes, 0
	isConstant := a.scanUses(s, op, instr) && op.isPure && a.hasSteadyInputs(instr)
	s.defs = operandID(len(a.operands))
	for i := range int(op.outs) {
		a.scanDef(s, op, instr, i)
	}
	if a.err != nil {
		return
	}
	if int(s.defs) < len(a.operands) {
		v := &a.values[a.operands[s.defs].value]
		if isConstant && a.classes[v.class].locs == a.banks[v.bank].locs {
			v.constant, v.changesFlags = index+1, op.changesFlags
		}
		if instr.Opcode == a.roles.Copy {
			a.noteSource(v, instr.Operands[1].Reg)
		}
	}
	if !s.isPlain {
		a.linkTies(s, op, instr)
	}
	if op.writesReserved {
		a.epoch++
	}
	if c.reads|c.writes|c.demands != 0 || op.isCall {
		s.isPlain = false
		a.constrain(&a.blocks[b], op.isCall)
	}
	a.scanned++
}

// constrain keeps what the current instruction has asked.
func (a *Allocator) constrain(b *block, isCall bool) {
	a.constraints = append(a.constraints, constraint{})
	c := newest(a.constraints)
	c.at, c.callsBefore, c.isCall = a.scanned, a.calls, isCall
	c.reads, c.writes, c.demands = a.asked.reads, a.asked.writes, a.asked.demands
	a.loops[b.loop].demands |= c.demands
	if isCall {
		a.calls += float64(b.weight)
	}
}

func (a *Allocator) startStep(b blockID, instr int32) *step {
	a.steps = append(a.steps, step{})
	s := newest(a.steps)
	s.instr, s.block, s.uses, s.constraint, s.isPlain = instr, b, operandID(len(a.operands)), int32(len(a.constraints)), true
	return s
}

// scanUses reports whether instr reads no virtual register.
func (a *Allocator) scanUses(s *step, op *opcode, instr *isel.Instr) bool {
	isFree, operands := true, instr.Operands
	for i := int(op.outs); i < len(operands); i++ {
		switch r := operands[i].Reg; {
		case r == runtime.NoReg:
		case uint(r) < uint(len(a.locOf)):
			a.asked.reads |= a.locOf[r].set()
		default:
			a.scanUse(s, op, instr, i)
			isFree = false
		}
	}
	if len(a.flagsRead) > 0 {
		for _, r := range a.flagsRead {
			a.protectFlags(r)
		}
		a.flagsRead = a.flagsRead[:0]
	}
	return isFree
}

// scanUse is for the operand at an index, which should be a virtual register.
func (a *Allocator) scanUse(s *step, op *opcode, instr *isel.Instr, i int) {
	o := &instr.Operands[i]
	id, class := a.named(o.Reg), a.f.Virtuals.Class(o.Reg)
	switch {
	case id != 0 && o.SubReg == 0 && i <= math.MaxUint8:
	case id != 0:
		a.fail("%s has a register where none can be allocated", mir.FormatInstr(a.desc, instr))
		return
	case a.flagsOf(class) != runtime.NoReg:
		a.flagsRead, o.Reg = append(a.flagsRead, o.Reg), a.flagsOf(class)
		return
	case o.Reg.IsVirtual():
		a.failUndefined(o.Reg)
		return
	default:
		a.physical(o.Reg)
		return
	}
	v, tie := &a.values[id], uint8(0)
	if i < int(op.operands) {
		tie = a.rules[int(op.rules)+i].tiedTo
	}
	if v.mirror != noLoc && tie == 0 && a.readMirror(v, class, instr, i) {
		return
	}
	use, locs := a.use(s.block, id, v), a.classes[class].locs
	use.class, use.index, use.tie = class, uint8(i), tie
	if locs.isSingle() {
		a.asked.demands |= locs
	} else if instr.Opcode == a.roles.Copy {
		locs, use.role = a.physical(instr.Operands[0].Reg).set(), passedUse
	}
	if locs.isSingle() && v.home == noLoc && locs != 0 {
		v.home = locs.first()
	}
	if tie != 0 {
		s.isPlain = false
	}
}

// flagsOf returns NoReg unless a class is one of flags.
func (a *Allocator) flagsOf(class runtime.RegClass) runtime.Reg {
	if int(class) < len(a.classes) {
		return a.classes[class].flags
	}
	return runtime.NoReg
}

// readMirror makes the operand at an index the reserved register that v is a copy of, if that will do.
func (a *Allocator) readMirror(v *value, class runtime.RegClass, instr *isel.Instr, i int) bool {
	r, info := a.classes[class].regs[v.mirror], a.desc.Instruction(instr.Opcode)
	if v.stamp != a.epoch && v.stamp != everyEpoch || r == runtime.NoReg {
		return false
	}
	if in := i - len(info.Outs); in < len(info.Ins) && info.Ins[in].Class != runtime.NoClass && !a.desc.Class(info.Ins[in].Class).Contains(r) {
		return false
	}
	instr.Operands[i].Reg = r
	return true
}

// protectFlags stops values that are used while flags are live from being made again by changing them.
func (a *Allocator) protectFlags(r runtime.Reg) {
	for i := int(a.underFlags[r.Number()]); i < len(a.operands); i++ {
		if v := &a.values[a.operands[i].value]; v.changesFlags {
			v.constant = 0
		}
	}
	a.underFlags[r.Number()] = operandID(len(a.operands))
}

// scanDef is for the output at an index.
func (a *Allocator) scanDef(s *step, op *opcode, instr *isel.Instr, i int) {
	o := &instr.Operands[i]
	if !o.Reg.IsVirtual() {
		if a.asked.writes |= a.physical(o.Reg).set(); a.err == nil && a.isReserved(o.Reg) {
			a.epoch++
		}
		return
	}
	if flags := a.flagsOf(a.f.Virtuals.Class(o.Reg)); flags != runtime.NoReg {
		a.underFlags[o.Reg.Number()] = operandID(len(a.operands))
		o.Reg = flags
		return
	}
	if o.SubReg != 0 {
		a.fail("%s writes a part of a register", mir.FormatInstr(a.desc, instr))
	}
	id := a.define(s.block, o.Reg)
	a.operands = append(a.operands, operand{})
	def := newest(a.operands)
	def.value, def.at, def.index, def.class = id, a.scanned, uint8(i), a.values[id].class
	if locs := a.classes[def.class].locs; locs.isSingle() {
		a.asked.demands |= locs
	}
	if a.rules[int(op.rules)+i].isEarly {
		def.role, s.isPlain = earlyDef, false
	}
}

// linkTies makes each tied use name its def, and hope for that one's register.
func (a *Allocator) linkTies(s *step, op *opcode, instr *isel.Instr) {
	uses, defs := a.operands[s.uses:s.defs], a.operands[s.defs:]
	for i := range uses {
		use := &uses[i]
		if use.tie == 0 {
			continue
		}
		j := slices.IndexFunc(defs, func(def operand) bool { return def.index == use.tie-1 })
		if j < 0 {
			a.fail("%s ties a virtual register to a physical one", a.desc.OpcodeName(instr.Opcode))
			return
		}
		use.tie, a.values[use.value].partner = uint8(j+1), defs[j].value
	}
	s.commutes = op.isCommutative && len(uses) >= 2 && uses[0].tie != 0 && uses[1].tie == 0 &&
		int(uses[1].index) == int(op.outs)+1 && uses[0].class == uses[1].class
}

// noteSource is told of a value that is copied from a physical register.
func (a *Allocator) noteSource(v *value, r runtime.Reg) {
	if !a.isReserved(r) {
		if a.all.has(a.locOf[r]) {
			v.home = a.locOf[r]
		}
		return
	}
	if v.mirror, v.stamp = a.locOf[r], a.epoch; a.desc.Register(r).Constant {
		v.stamp = everyEpoch
	}
}

func (a *Allocator) physical(r runtime.Reg) loc {
	if uint(r) >= uint(len(a.locOf)) {
		a.fail("%s has no register numbered %d", a.desc.Name, r)
		return noLoc
	}
	return a.locOf[r]
}

// hasSteadyInputs is for an instruction with one output, whose inputs are not virtual.
func (a *Allocator) hasSteadyInputs(instr *isel.Instr) bool {
	for i := 1; i < len(instr.Operands); i++ {
		if r := instr.Operands[i].Reg; r != runtime.NoReg && !a.isSteady(r, instr) {
			return false
		}
	}
	return true
}

// isSteady reports whether what instr does with r is the same anywhere in the
// function: r is constant, or is the program counter that an address is measured from.
func (a *Allocator) isSteady(r runtime.Reg, instr *isel.Instr) bool {
	return a.desc.Register(r).Constant ||
		slices.Contains(a.roles.Reserved, r) && r != a.roles.StackPointer && slices.ContainsFunc(instr.Operands, isel.Operand.IsRelative)
}
