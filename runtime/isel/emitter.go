package isel

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// An emitter is the part of a Scheduler that turns nodes into Instrs on virtual registers.
type emitter struct {
	out      *List
	virtuals *VirtualRegs

	values  []runtime.Reg // the register of each result; see item.values
	written []bool        // by number, the caller's virtual registers that the block changes
	writes  []uint32      // the numbers that are set in written
	members []*runtime.SDNode

	flags flagState
}

func (e *emitter) start(out *List, virtuals *VirtualRegs) {
	e.out, e.virtuals, e.values = out, virtuals, e.values[:0]
	for _, number := range e.writes {
		e.written[number] = false
	}
	e.writes = e.writes[:0]
	e.written = append(e.written, make([]bool, max(virtuals.Len()-len(e.written), 0))...)
	e.flags.reset()
}

// noteWrite looks at a CopyToReg.
func (s *Scheduler) noteWrite(it *item) {
	r := it.node.Operand(1).Node.Reg()
	if it.phase = bodyPhase; !r.IsVirtual() {
		it.phase = outputPhase
	} else if s.virtuals.Class(r) != runtime.NoClass {
		s.written[r.Number()], s.writes = true, append(s.writes, r.Number())
	}
	s.itemOf(it.node.Operand(2).Node).isExported = true
}

func (s *Scheduler) emitUnit(unit *item) {
	if !unit.isGlued {
		s.emit(unit)
		return
	}
	s.members = s.members[:0]
	for n := unit.node; n != nil; n = GlueOperand(n).Node {
		s.members = append(s.members, n)
	}
	for _, n := range slices.Backward(s.members) {
		s.emit(s.itemOf(n))
	}
}

func (s *Scheduler) emit(it *item) {
	n := it.node
	s.out.Tag = n.Tag
	switch {
	case it.isDeferred:
	case n.Opcode == runtime.CopyFromReg:
		s.checkWidth(n)
		r := s.read(n, n.Operand(1).Node.Reg(), n.Type)
		s.results(n)[0] = r
	case n.Opcode == runtime.CopyToReg:
		s.checkWidth(n)
		s.copyValue(n, Reg(n.Operand(1).Node.Reg()), n.Operand(2))
	case it.op == nil:
	case it.op.isCopy:
		r := s.emitCopy(n)
		s.results(n)[0] = r
	default:
		s.emitInstruction(it, false)
	}
}

// results makes room for the registers of n's results.
func (s *Scheduler) results(n *runtime.SDNode) []runtime.Reg {
	start := len(s.values)
	s.itemOf(n).values = int32(start)
	for range n.NumResults() {
		s.values = append(s.values, runtime.NoReg)
	}
	return s.values[start:]
}

// read returns a register that keeps the value of type t that r holds now.
func (s *Scheduler) read(n *runtime.SDNode, r runtime.Reg, t runtime.MVT) runtime.Reg {
	if r.IsVirtual() && !s.written[r.Number()] {
		return r
	}
	to := s.newRegister(n, s.classOf(r, s.sizeOf(t)))
	s.copy(n, Reg(to), Reg(r))
	return to
}

// classOf returns the class of r, or for a physical r one that holds size bytes.
func (s *Scheduler) classOf(r runtime.Reg, size int) runtime.RegClass {
	if r.IsVirtual() {
		return s.virtuals.Class(r)
	}
	return s.classes.holder(r, size)
}

func (s *Scheduler) sizeOf(t runtime.MVT) int { return (s.desc.Type(t).Bits + 7) / 8 }

// checkWidth refuses a CopyFromReg or CopyToReg whose register is too narrow for the
// value, which a move or spill would cut short, or has a part that fits it exactly.
func (s *Scheduler) checkWidth(n *runtime.SDNode) {
	register := n.Operand(1)
	r, size := register.Node.Reg(), s.sizeOf(register.Type)
	class := s.desc.Class(s.classOf(r, size))
	if class == nil {
		class = s.desc.Class(s.classOf(r, 0))
	}
	if class == nil || class.SpillSize == size || class.CopyCost < 0 {
		return
	}
	refuse := func(why, advice string) {
		name := fmt.Sprintf("%%%d, of class %s,", r.Number(), class.Name)
		if !r.IsVirtual() {
			name = s.desc.Register(r).Name
		}
		s.fail(n, "%s is too %s for an %s%s", name, why, s.desc.Type(register.Type).Name, advice)
	}
	if class.SpillSize < size {
		refuse("narrow", "")
		return
	}
	whole := r
	if r.IsVirtual() {
		whole = class.Registers[0]
	}
	for _, part := range s.desc.Register(whole).SubRegs {
		if c := s.desc.Class(s.classes.holder(part.Reg, size)); c != nil && c.SpillSize == size {
			instead := s.desc.Register(part.Reg).Name
			if r.IsVirtual() {
				instead = c.Name
			}
			refuse("wide", "; use "+instead+", or change the value's type")
		}
	}
}

func (s *Scheduler) newRegister(n *runtime.SDNode, class runtime.RegClass) runtime.Reg {
	if s.desc.Class(class) == nil {
		s.fail(n, "no register class suits one of its values")
		return runtime.NoReg
	}
	return s.virtuals.New(class)
}

func (s *Scheduler) copy(n *runtime.SDNode, to, from Operand) {
	switch {
	case s.roles.Copy == runtime.NoOpcode:
		s.fail(n, "the target has no COPY")
	case from.Kind != RegOperand:
		s.fail(n, "an immediate operand cannot be copied to a register")
	case s.classes.isFlags(s.virtuals.Class(to.Reg)) || s.classes.isFlags(s.virtuals.Class(from.Reg)):
		s.fail(n, "flags cannot be copied")
	}
	s.out.Add(s.roles.Copy, to, from)
}

func (s *Scheduler) copyValue(n *runtime.SDNode, to Operand, v runtime.SDValue) {
	if s.isUndefined(v) && s.itemOf(v.Node).isShared && to.SubReg == 0 {
		s.define(v, s.classOf(to.Reg, s.sizeOf(v.Type)))
	}
	if s.isUndefined(v) {
		s.out.Add(s.roles.ImplicitDef, to)
	} else {
		s.copy(n, to, s.plainOperand(n, v))
	}
}

// isUndefined reports whether v is an IMPLICIT_DEF that has no register.
func (s *Scheduler) isUndefined(v runtime.SDValue) bool {
	return v.Node.Opcode == s.roles.ImplicitDef && s.itemOf(v.Node).isDeferred
}

// define gives an undefined value a register, for a user that wants one of class.
func (s *Scheduler) define(v runtime.SDValue, class runtime.RegClass) {
	if s.classes.isFixed(class) {
		class = s.classes.widest(class)
	}
	r := s.newRegister(v.Node, class)
	s.out.Add(s.roles.ImplicitDef, Reg(r))
	s.results(v.Node)[0], s.itemOf(v.Node).isDeferred = r, false
}

// plainOperand returns a value that has been emitted, or that needs no instruction.
func (s *Scheduler) plainOperand(user *runtime.SDNode, v runtime.SDValue) Operand {
	switch n := v.Node; n.Opcode {
	case runtime.Register:
		return Reg(n.Reg())
	case runtime.TargetConstant, runtime.TargetConstantFP, runtime.Condition, runtime.ValueType:
		return Imm(n.Imm)
	case runtime.TargetFrameIndex:
		return Operand{Kind: SlotOperand, Imm: n.Imm}
	case runtime.BasicBlock:
		return Block(runtime.Block(n.Imm))
	case runtime.TargetConstantPool:
		return Operand{Kind: PoolOperand, Imm: n.Imm}
	case runtime.TargetGlobalAddress:
		symbol, _ := s.dag.Symbol(n)
		return Operand{Kind: SymbolOperand, Symbol: symbol.Name, Imm: symbol.Offset}
	}
	if s.itemOf(v.Node).isDeferred {
		s.fail(user, "t%d is flags or undefined, which it cannot take there", v.Node.ID)
		return Operand{}
	}
	return Reg(s.values[int(s.itemOf(v.Node).values)+int(v.ResNo)])
}

// operand returns v as an instruction takes it, after any copy into its class.
func (s *Scheduler) operand(user *runtime.SDNode, v runtime.SDValue, info *runtime.OperandInfo) Operand {
	if !s.isUndefined(v) {
		switch o := s.plainOperand(user, v); {
		case o.Kind != RegOperand || o.Reg == runtime.NoReg:
			return o // A slot, or a missing register, in an address.
		case o.Reg.IsVirtual() && s.classes.within(s.virtuals.Class(o.Reg), info.Class):
			return o
		case !o.Reg.IsVirtual() && info.TiedTo == 0 && s.desc.Class(info.Class).Contains(o.Reg):
			return o
		}
	}
	to := Reg(s.newRegister(user, info.Class))
	s.copyValue(user, to, v)
	return to
}

// emitInstruction adds it. If it is a repeat, only its flags are wanted.
func (s *Scheduler) emitInstruction(it *item, isRepeat bool) {
	n, info := it.node, it.op.info
	inputs := Values(n)
	if len(inputs) < len(info.Ins) {
		s.fail(n, "it takes %d values, not %d", len(info.Ins), len(inputs))
		return
	}
	if it.op.takesFlags {
		// Flags come first, lest repeating their maker need a fixed register that a copy below holds.
		for i, in := range info.Ins {
			if s.classes.isFlags(in.Class) {
				s.makeFlags(n, inputs[i].Resolve())
			}
		}
	}
	// Copies may yet be added before it, but they leave this room alone.
	operands := s.out.reserve(len(info.Outs) + len(inputs))
	outs, ins := operands[:len(info.Outs)], operands[len(info.Outs):]
	for i, v := range inputs {
		switch v = v.Resolve(); {
		case i >= len(info.Ins) || info.Ins[i].Class == runtime.NoClass:
			ins[i] = s.plainOperand(n, v)
		case it.op.takesFlags && s.classes.isFlags(info.Ins[i].Class):
			ins[i] = Reg(s.useFlags(n, v, isRepeat))
		default:
			ins[i] = s.operand(n, v, &info.Ins[i])
		}
	}
	for i := range outs {
		outs[i] = Reg(s.newRegister(n, info.Outs[i].Class))
	}
	s.out.Instrs = append(s.out.Instrs, Instr{Opcode: n.Opcode, Tag: n.Tag, Operands: operands, Mem: n.Mem})
	s.out.Tag = n.Tag
	s.noteFlags(it, outs)
	if !isRepeat && s.err == nil && !isOrdering(n.Type) {
		s.keepResults(n, info, outs)
	}
}

// keepResults notes where n's results are, and moves those in fixed registers out of them.
func (s *Scheduler) keepResults(n *runtime.SDNode, info *runtime.InstrInfo, outs []Operand) {
	results := s.results(n)
	for i := range NumValueResults(n) {
		switch {
		case n.Result(i).Uses() == 0:
		case i >= len(outs)+len(info.Defs):
			s.fail(n, "it has no output for result %d", i)
		case i >= len(outs):
			results[i] = s.read(n, info.Defs[i-len(outs)], n.Result(i).Type)
		default:
			results[i] = outs[i].Reg
			if class := info.Outs[i].Class; s.classes.isFixed(class) {
				results[i] = s.newRegister(n, s.classes.widest(class))
				s.copy(n, Reg(results[i]), outs[i])
			}
		}
	}
}
