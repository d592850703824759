package isel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// An emitter is the part of a Scheduler that turns nodes into Instrs on virtual registers.
type emitter struct {
	out      *List
	virtuals *VirtualRegisters

	values   []runtime.Reg // the register of each result; see nodeState.values
	written  []bool        // by number, the caller's virtual registers that the block changes
	writes   []uint32      // the numbers that are set in written
	operands []Operand     // a stack, since one instruction may have to emit another first
	members  []*runtime.SDNode

	flags flagState
}

func (e *emitter) start(out *List, virtuals *VirtualRegisters) {
	e.out, e.virtuals, e.values, e.operands = out, virtuals, e.values[:0], e.operands[:0]
	for _, number := range e.writes {
		e.written[number] = false
	}
	e.writes = e.writes[:0]
	e.written = append(e.written, make([]bool, max(virtuals.Len()-len(e.written), 0))...)
	e.flags.reset()
}

func (s *Scheduler) noteWrite(n *runtime.SDNode) {
	switch n.Opcode {
	case runtime.Register:
		if r := n.Reg(); r.IsVirtual() && s.desc.Class(s.virtuals.Class(r)) == nil {
			s.fail(n, "%%%d has no class; make it with VirtualRegisters.New", r.Number())
		}
	case runtime.CopyToReg:
		if r := n.Operand(1).Node.Reg(); s.virtuals.Class(r) != runtime.NoClass {
			s.written[r.Number()], s.writes = true, append(s.writes, r.Number())
		}
	}
}

func (s *Scheduler) emitUnit(unit *runtime.SDNode) {
	s.members = s.members[:0]
	for n := unit; n != nil; n = glueOperand(n).Node {
		s.members = append(s.members, n)
	}
	for _, n := range slices.Backward(s.members) {
		s.out.Tag = n.Tag
		switch {
		case s.state[n.ID].isDeferred:
		case n.Opcode == runtime.CopyFromReg:
			s.checkWidth(n)
			r := s.read(n, n.Operand(1).Node.Reg(), n.Type)
			s.results(n)[0] = r
		case n.Opcode == runtime.CopyToReg:
			s.checkWidth(n)
			s.copyValue(n, Reg(n.Operand(1).Node.Reg()), n.Operand(2))
		case s.isCopy(n.Opcode):
			r := s.emitCopy(n)
			s.results(n)[0] = r
		case n.Opcode.IsInstruction():
			s.emitInstruction(n, false)
		}
	}
}

// results makes room for the registers of n's results.
func (s *Scheduler) results(n *runtime.SDNode) []runtime.Reg {
	start := len(s.values)
	s.state[n.ID].values, s.values = int32(start), append(s.values, make([]runtime.Reg, n.NumResults())...)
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
	class := s.desc.Class(cmp.Or(s.classOf(r, size), s.classOf(r, 0)))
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
	if s.isUndefined(v) && s.state[v.Node.ID].isShared && to.SubReg == 0 {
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
	return v.Node.Opcode == s.roles.ImplicitDef && s.state[v.Node.ID].isDeferred
}

// define gives an undefined value a register, for a user that wants one of class.
func (s *Scheduler) define(v runtime.SDValue, class runtime.RegClass) {
	if s.classes.isFixed(class) {
		class = s.classes.widest(class)
	}
	r := s.newRegister(v.Node, class)
	s.out.Add(s.roles.ImplicitDef, Reg(r))
	s.results(v.Node)[0], s.state[v.Node.ID].isDeferred = r, false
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
	if s.state[v.Node.ID].isDeferred {
		s.fail(user, "t%d is flags or undefined, which it cannot take there", v.Node.ID)
		return Operand{}
	}
	return Reg(s.values[int(s.state[v.Node.ID].values)+int(v.ResNo)])
}

// operand returns v as an instruction takes it, after any copy into its class.
func (s *Scheduler) operand(user *runtime.SDNode, v runtime.SDValue, info runtime.OperandInfo) Operand {
	if info.Class == runtime.NoClass {
		return s.plainOperand(user, v)
	}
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

// emitInstruction adds n. If it is a repeat, only its flags are wanted.
func (s *Scheduler) emitInstruction(n *runtime.SDNode, isRepeat bool) {
	info, inputs := s.desc.Instruction(n.Opcode), Values(n)
	if len(inputs) < len(info.Ins) {
		s.fail(n, "it takes %d values, not %d", len(info.Ins), len(inputs))
		return
	}
	base := len(s.operands)
	s.operands = append(s.operands, make([]Operand, len(info.Outs)+len(inputs))...)
	input := func(i int) (runtime.SDValue, runtime.OperandInfo) {
		if i < len(info.Ins) {
			return inputs[i].Resolve(), info.Ins[i]
		}
		return inputs[i].Resolve(), runtime.OperandInfo{}
	}
	// Flags come first, lest repeating their maker need a fixed register that a copy below holds.
	for _, wantFlags := range [...]bool{true, false} {
		for i := range inputs {
			if v, operand := input(i); s.classes.isFlags(operand.Class) == wantFlags {
				var o Operand
				if wantFlags {
					o = Reg(s.flagsRegister(n, v))
				} else {
					o = s.operand(n, v, operand)
				}
				s.operands[base+len(info.Outs)+i] = o
			}
		}
	}
	for i, in := range info.Ins {
		if s.classes.isFlags(in.Class) && s.liveIndex(inputs[i].Resolve()) < 0 {
			s.fail(n, "making one of its flags overwrites another")
		}
	}
	for i, out := range info.Outs {
		s.operands[base+i] = Reg(s.newRegister(n, out.Class))
	}
	s.out.Tag = n.Tag
	s.out.Add(n.Opcode, s.operands[base:]...).Mem = n.Mem
	outs := s.operands[base : base+len(info.Outs)]
	s.noteFlags(n, info, outs)
	if !isRepeat && s.err == nil {
		s.keepResults(n, info, outs)
	}
	s.operands = s.operands[:base]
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
