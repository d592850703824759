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
func (s *Scheduler) noteDeferred(n *runtime.SDNode) {
	for i := range n.Operands {
		v := n.Operand(i)
		if op := s.itemOf(v.Node).op; v.Type == runtime.Chain || op == nil || !op.givesFlags || !s.givesOnlyFlags(v.Node) {
			continue
		}
		// An access may wait for its one user, if nothing else waits for the access.
		chain := v.Chain()
		if !chain.IsValid() || s.flagUses(v.Node) == 1 && s.isNeverRepeated(n) &&
			(chain.Uses() == 0 || chain.Uses() == 1 && slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool { return v.Resolve() == chain })) {
			s.itemOf(v.Node).isDeferred = true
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
	return s.flagUses(n) > 0 && !n.Glue().IsValid() && !GlueOperand(n).IsValid()
}

func (s *Scheduler) liveIndex(v runtime.SDValue) int {
	return slices.IndexFunc(s.flags.live, func(f liveFlags) bool { return f.value == v })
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
			s.flags.live = append(s.flags.live[:i], s.flags.live[i+1:]...)
		}
	}
	return r
}

// makeFlags makes sure that the flags v are live.
func (s *Scheduler) makeFlags(user *runtime.SDNode, v runtime.SDValue) {
	maker := v.Node
	if s.liveIndex(v) < 0 {
		isFirst := s.itemOf(maker).isDeferred
		switch {
		case !maker.Opcode.IsInstruction() || s.isCopy(maker.Opcode) || s.isUndefined(v):
			s.fail(user, "its flags do not come from an instruction of this block")
		case !isFirst && !s.canRepeat(maker):
			s.fail(user, "the flags of t%d are overwritten before it, and t%d cannot be repeated", maker.ID, maker.ID)
		default:
			s.emitInstruction(s.itemOf(maker), true)
		}
	}
	if s.liveIndex(v) < 0 {
		s.fail(user, "t%d does not give flags", maker.ID)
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
	if !it.op.givesFlags {
		return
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
			s.flags.live = append(s.flags.live, liveFlags{v, outs[i].Reg, class, v.Uses()})
			if it.isAccess && !changesMemory && !n.Mem.Volatile && n.Mem.Ordering == runtime.NotAtomic {
				s.flags.loads = append(s.flags.loads, n)
			}
		}
	}
}

func (s *Scheduler) clobber(r runtime.Reg) {
	if len(s.flags.live) == 0 {
		return
	}
	s.flags.live = slices.DeleteFunc(s.flags.live, func(f liveFlags) bool {
		return slices.ContainsFunc(f.class.Registers, func(held runtime.Reg) bool { return s.desc.Overlaps(held, r) })
	})
}
