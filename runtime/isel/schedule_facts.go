package isel

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// opcodeFacts is what the scheduler keeps asking about an instruction.
type opcodeFacts struct {
	info    *runtime.InstrInfo
	ins     []inputFacts
	flagIns []int // the indexes of the Ins that are flags
	usage   []runtime.ResourceUse
	latency cycle
	phase   phase

	// result is the class of its one output, unless it has others, or that is flags or a fixed register.
	result runtime.RegClass

	isCopy, isPure, givesFlags, changesMemory bool
	fixesRegisters                            bool // it needs some register other than flags
}

type inputFacts struct {
	suited   classSet    // those that have been found to need no copy
	register runtime.Reg // the last that has
	isFlags  bool
}

// A classSet has room for the first 64 classes, and never holds NoClass.
type classSet uint64

func (s classSet) has(c runtime.RegClass) bool { return s>>c&1 != 0 }
func (s *classSet) add(c runtime.RegClass)     { *s |= 1 << c &^ 1 }

// factsOf returns nil if op is not an instruction.
func (s *Scheduler) factsOf(op runtime.Opcode) *opcodeFacts {
	i := uint(op - runtime.FirstInstruction)
	if i >= uint(len(s.opcodes)) {
		return nil
	}
	if s.opcodes[i] == nil {
		s.learn(op)
	}
	return s.opcodes[i]
}

func (s *Scheduler) learn(op runtime.Opcode) {
	info := s.desc.Instruction(op)
	isFlags := func(o runtime.OperandInfo) bool { return s.classes.isFlags(o.Class) }
	isFixed := func(o runtime.OperandInfo) bool { return s.classes.isFixed(o.Class) }
	isOther := func(r runtime.Reg) bool { return !s.classes.holdsFlags(r) }
	facts := &opcodeFacts{
		info: info, ins: make([]inputFacts, len(info.Ins)),
		usage: s.model.Usage(op), latency: cycle(s.model.Latency(op)), phase: bodyPhase,
		isCopy:         s.isCopy(op),
		isPure:         len(info.Uses) == 0 && !info.Properties.Has(runtime.MayStore|runtime.SideEffect),
		givesFlags:     slices.ContainsFunc(info.Outs, isFlags),
		changesMemory:  info.Properties.Has(runtime.MayStore | runtime.SideEffect | runtime.IsCall),
		fixesRegisters: slices.ContainsFunc(info.Defs, isOther) || slices.ContainsFunc(info.Outs, isFixed) || slices.ContainsFunc(info.Ins, isFixed),
	}
	if info.Properties.Has(runtime.IsTerminator | runtime.IsBranch | runtime.IsReturn) {
		facts.phase = exitPhase
	}
	if len(info.Outs) == 1 && !facts.givesFlags && !isFixed(info.Outs[0]) {
		facts.result = info.Outs[0].Class
	}
	for i, in := range info.Ins {
		if isFlags(in) {
			facts.ins[i].isFlags, facts.flagIns = true, append(facts.flagIns, i)
		}
	}
	s.opcodes[op-runtime.FirstInstruction] = facts
}
