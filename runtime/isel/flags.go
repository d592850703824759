package isel

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// Flags are values of a class that cannot be copied. An instruction that gives
// only flags is emitted just before its user, and any instruction is emitted
// again if its flags were overwritten in between.

type flagState struct {
	live []liveFlags

	// loads holds the makers of flags that read memory, since it last changed.
	loads []*runtime.SDNode
}

type liveFlags struct {
	value runtime.SDValue
	reg   runtime.Reg // virtual
	class *runtime.ClassInfo
}

func (f *flagState) reset() { f.live, f.loads = f.live[:0], f.loads[:0] }

// noteDeferred is called on users before their operands.
func (s *Scheduler) noteDeferred(n *runtime.SDNode) {
	if !n.Opcode.IsInstruction() {
		return
	}
	for i := range n.Operands {
		v := n.Operand(i)
		if v.Type == runtime.Chain || !v.Node.Opcode.IsInstruction() || !s.givesOnlyFlags(v.Node) {
			continue
		}
		// An access may wait for its one user, if nothing else waits for the access.
		chain := v.Chain()
		if !chain.IsValid() || s.flagUses(v.Node) == 1 && s.isNeverRepeated(n) &&
			(chain.Uses() == 0 || chain.Uses() == 1 && slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool { return v.Resolve() == chain })) {
			s.state[v.Node.ID].isDeferred = true
		}
	}
}

func (s *Scheduler) isNeverRepeated(n *runtime.SDNode) bool {
	for i, out := range s.desc.Instruction(n.Opcode).Outs {
		if s.classes.isFlags(out.Class) && i < NumValueResults(n) && n.Result(i).Uses() > 0 {
			return false
		}
	}
	return true
}

func (s *Scheduler) flagUses(n *runtime.SDNode) (uses int) {
	for i := range NumValueResults(n) {
		uses += n.Result(i).Uses()
	}
	return uses
}

func (s *Scheduler) givesOnlyFlags(n *runtime.SDNode) bool {
	outs := s.desc.Instruction(n.Opcode).Outs
	for i := range NumValueResults(n) {
		if n.Result(i).Uses() > 0 && (i >= len(outs) || !s.classes.isFlags(outs[i].Class)) {
			return false
		}
	}
	return s.flagUses(n) > 0 && !n.Glue().IsValid() && !glueOperand(n).IsValid()
}

func (s *Scheduler) liveIndex(v runtime.SDValue) int {
	return slices.IndexFunc(s.flags.live, func(f liveFlags) bool { return f.value == v })
}

func (s *Scheduler) usesLiveFlags(n *runtime.SDNode) bool {
	return len(s.flags.live) > 0 && slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool { return s.liveIndex(v.Resolve()) >= 0 })
}

// flagsRegister makes sure that the flags v are live, and returns their register.
func (s *Scheduler) flagsRegister(user *runtime.SDNode, v runtime.SDValue) runtime.Reg {
	maker := v.Node
	if s.liveIndex(v) < 0 {
		isFirst := s.state[maker.ID].isDeferred
		switch {
		case !maker.Opcode.IsInstruction() || s.isCopy(maker.Opcode) || s.isUndefined(v):
			s.fail(user, "its flags do not come from an instruction of this block")
		case !isFirst && !s.canRepeat(maker):
			s.fail(user, "the flags of t%d are overwritten before it, and t%d cannot be repeated", maker.ID, maker.ID)
		default:
			s.emitInstruction(maker, true)
		}
	}
	i := s.liveIndex(v)
	if i < 0 {
		s.fail(user, "t%d does not give flags", maker.ID)
		return runtime.NoReg
	}
	return s.flags.live[i].reg
}

// prepareExit is given the units that are left. If only copies come before a branch
// whose flags are made in fixed registers, it makes them now, since the copies may fill
// those registers. It returns how many units come before the next instruction.
func (s *Scheduler) prepareExit(units []*runtime.SDNode) int {
	next := slices.IndexFunc(units, func(unit *runtime.SDNode) bool { return s.takesTime(unit) || glueOperand(unit).IsValid() })
	if next < 0 {
		return len(units)
	}
	if exit := units[next]; s.state[exit.ID].phase == exitPhase {
		for i, in := range s.desc.Instruction(exit.Opcode).Ins {
			if i >= len(Values(exit)) || !s.classes.isFlags(in.Class) {
				continue
			}
			if v := exit.Operand(i); s.state[s.state[v.Node.ID].unit.ID].stage == scheduled && s.fixesRegisters(v.Node) {
				s.flagsRegister(exit, v)
			}
		}
	}
	return next
}

// fixesRegisters reports whether n is an instruction that needs some register other than flags.
func (s *Scheduler) fixesRegisters(n *runtime.SDNode) bool {
	info := s.desc.Instruction(n.Opcode)
	isFixed := func(o runtime.OperandInfo) bool { return s.classes.isFixed(o.Class) }
	return info != nil && (len(info.Defs) > 0 || slices.ContainsFunc(info.Outs, isFixed) || slices.ContainsFunc(info.Ins, isFixed))
}

func (s *Scheduler) canRepeat(n *runtime.SDNode) bool {
	return !glueOperand(n).IsValid() && len(s.desc.Instruction(n.Opcode).Uses) == 0 && (!n.Chain().IsValid() || slices.Contains(s.flags.loads, n))
}

// noteFlags records what an instruction that was just added does to flags and to memory.
func (s *Scheduler) noteFlags(n *runtime.SDNode, info *runtime.InstrInfo, outs []Operand) {
	changesMemory := info.Properties.Has(runtime.MayStore | runtime.SideEffect | runtime.IsCall)
	if changesMemory {
		s.flags.loads = s.flags.loads[:0]
	}
	if info.Properties.Has(runtime.IsCall) {
		s.flags.live = s.flags.live[:0]
	}
	for _, r := range info.Defs {
		s.clobber(r)
	}
	for i, out := range info.Outs {
		if !s.classes.isFlags(out.Class) {
			continue
		}
		class := s.desc.Class(out.Class)
		for _, r := range class.Registers {
			s.clobber(r)
		}
		if v := n.Result(i); i < NumValueResults(n) && v.Uses() > 0 {
			s.flags.live = append(s.flags.live, liveFlags{v, outs[i].Reg, class})
			if n.Chain().IsValid() && !changesMemory && !n.Mem.Volatile && n.Mem.Ordering == runtime.NotAtomic {
				s.flags.loads = append(s.flags.loads, n)
			}
		}
	}
}

func (s *Scheduler) clobber(r runtime.Reg) {
	s.flags.live = slices.DeleteFunc(s.flags.live, func(f liveFlags) bool {
		return slices.ContainsFunc(f.class.Registers, func(held runtime.Reg) bool { return s.desc.Overlaps(held, r) })
	})
}
