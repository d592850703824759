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
	class *runtime.RegClassInfo
	users int // that have yet to be emitted
}

func (f *flagState) reset() { f.live, f.loads = f.live[:0], f.loads[:0] }

// noteDeferred looks at the operands of an instruction that takes flags.
func (s *Scheduler) noteDeferred(user *item) {
	for _, i := range user.op.flagIns {
		if i < len(user.node.Operands) {
			if maker := user.node.Operand(i).Node; s.mayDefer(maker, user) {
				s.itemOf(maker).isDeferred = true
			}
		}
	}
}

// mayDefer reports whether n gives only flags, and can wait for a user of them.
func (s *Scheduler) mayDefer(n *runtime.SDNode, user *item) bool {
	op := s.factsOf(n.Opcode)
	if op == nil || !op.givesFlags || GlueOperand(n).IsValid() {
		return false
	}
	last, values, flagUses := n.LastResult(), n.NumResults(), 0
	switch last.Type {
	case runtime.Glue:
		return false
	case runtime.Chain:
		values--
	}
	for i := range values {
		uses := runtime.SDValue{Node: n, ResNo: uint16(i)}.Uses()
		if uses > 0 && (i >= len(op.info.Outs) || !s.classes.isFlags(op.info.Outs[i].Class)) {
			return false
		}
		flagUses += uses
	}
	if last.Type != runtime.Chain {
		return flagUses > 0
	}
	// An access may wait for its one user, if nothing else waits for the access.
	return flagUses == 1 && s.isNeverRepeated(user) && (last.Uses() == 0 || last.Uses() == 1 && takes(user.node, last))
}

func takes(n *runtime.SDNode, v runtime.SDValue) bool {
	for i := len(n.Operands) - 1; i >= 0; i-- {
		if n.Operand(i) == v {
			return true
		}
	}
	return false
}

func (s *Scheduler) isNeverRepeated(it *item) bool {
	if !it.op.givesFlags {
		return true
	}
	for i, out := range it.op.info.Outs {
		if s.classes.isFlags(out.Class) && i < NumValueResults(it.node) && it.node.Result(i).Uses() > 0 {
			return false
		}
	}
	return true
}

func (s *Scheduler) liveIndex(v runtime.SDValue) int {
	for i := range s.flags.live {
		if s.flags.live[i].value == v {
			return i
		}
	}
	return -1
}

func (s *Scheduler) usesLiveFlags(unit *item) bool {
	return len(s.flags.live) > 0 && slices.ContainsFunc(unit.node.Operands, func(v runtime.SDValue) bool { return s.liveIndex(v.Resolve()) >= 0 })
}

// useFlags returns the register of flags that should be live, and forgets them after their last user.
func (s *Scheduler) useFlags(user *runtime.SDNode, v runtime.SDValue, isRepeat bool) runtime.Reg {
	i := s.liveIndex(v)
	if i < 0 {
		s.fail(user, "making one of its flags overwrites another")
		return runtime.NoReg
	}
	live := &s.flags.live[i]
	r := live.reg
	if !isRepeat {
		if live.users--; live.users == 0 {
			last := len(s.flags.live) - 1
			if i != last {
				*live = s.flags.live[last]
			}
			s.flags.live = s.flags.live[:last]
		}
	}
	return r
}

// makeFlags makes sure that the flags v are live.
func (s *Scheduler) makeFlags(user *runtime.SDNode, v runtime.SDValue) {
	if s.liveIndex(v) >= 0 {
		return
	}
	switch n, maker := v.Node, s.itemOf(v.Node); {
	case maker.op == nil || maker.op.isCopy || s.isUndefined(v):
		s.fail(user, "its flags do not come from an instruction of this block")
	case !maker.isDeferred && !s.canRepeat(n):
		s.fail(user, "the flags of t%d are overwritten before it, and t%d cannot be repeated", n.ID, n.ID)
	case s.hasOutputs && maker.op.fixesRegisters:
		s.err = errNeedsGraph // to make the flags before the outputs
	default:
		if s.emitInstruction(maker, true); s.liveIndex(v) < 0 {
			s.fail(user, "t%d does not give flags", n.ID)
		}
	}
}

// prepareExit is given the units that are left. If only copies come before a branch
// whose flags are made in fixed registers, it makes them now, since the copies may fill
// those registers. It returns how many units come before the next instruction.
func (s *Scheduler) prepareExit(units []itemIndex) int {
	next := slices.IndexFunc(units, func(i itemIndex) bool { return s.items[i].takesTime() || s.items[i].isGlued })
	if next < 0 {
		return len(units)
	}
	if exit := &s.items[units[next]]; exit.phase == exitPhase && exit.op != nil {
		for i, in := range exit.op.info.Ins {
			if i >= len(Values(exit.node)) || !s.classes.isFlags(in.Class) {
				continue
			}
			v := exit.node.Operand(i)
			if maker := s.itemOf(v.Node); maker.op != nil && maker.op.fixesRegisters && (maker.isScheduled || s.items[maker.unit].isScheduled) {
				s.makeFlags(exit.node, v)
			}
		}
	}
	return next
}

func (s *Scheduler) canRepeat(n *runtime.SDNode) bool {
	return !GlueOperand(n).IsValid() && len(s.desc.Instruction(n.Opcode).Uses) == 0 && (!n.Chain().IsValid() || slices.Contains(s.flags.loads, n))
}

// noteFlags records what an instruction that was just added does to flags and to memory.
func (s *Scheduler) noteFlags(it *item, outs []Operand) {
	n, info := it.node, it.op.info
	if it.op.changesMemory {
		s.flags.loads = s.flags.loads[:0]
	}
	if info.Properties.Has(runtime.IsCall) {
		s.flags.live = s.flags.live[:0]
	}
	s.clobber(info.Defs)
	if !it.op.givesFlags {
		return
	}
	for i, out := range info.Outs {
		if !s.classes.isFlags(out.Class) {
			continue
		}
		class := s.desc.Class(out.Class)
		s.clobber(class.Registers)
		if v := n.Result(i); v.IsValid() && !isOrdering(v.Type) && v.Uses() > 0 {
			s.flags.live = append(s.flags.live, liveFlags{})
			live := &s.flags.live[len(s.flags.live)-1]
			live.value, live.reg, live.class, live.users = v, outs[i].Reg, class, v.Uses()
			if it.isAccess && !it.op.changesMemory && !n.Mem.Volatile && n.Mem.Ordering == runtime.NotAtomic {
				s.flags.loads = append(s.flags.loads, n)
			}
		}
	}
}

func (s *Scheduler) clobber(registers []runtime.Reg) {
	if len(s.flags.live) > 0 {
		s.forgetFlagsIn(registers)
	}
}

func (s *Scheduler) forgetFlagsIn(registers []runtime.Reg) {
	for _, r := range registers {
		s.flags.live = slices.DeleteFunc(s.flags.live, func(f liveFlags) bool {
			return slices.ContainsFunc(f.class.Registers, func(held runtime.Reg) bool { return s.desc.Overlaps(held, r) })
		})
	}
}
