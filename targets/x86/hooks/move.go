package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// accesses are the instructions that move one kind of value.
type accesses struct{ move, load, store runtime.Opcode }

func integerAccesses(b bank) accesses {
	return [...]accesses{
		bank8:  {MOV8rr, MOV8rm, MOV8mr},
		bank16: {MOV16rr, MOV16rm, MOV16mr},
		bank32: {MOV32rr, MOV32rm, MOV32mr},
		bank64: {MOV64rr, MOV64rm, MOV64mr},
	}[b]
}

// floatAccesses is for a float of size bytes.
func (s *Selector) floatAccesses(size int) accesses {
	switch {
	case s.Subtarget.HasAVX && size == 4:
		return accesses{VMOVAPSrr, VMOVSSrm, VMOVSSmr}
	case s.Subtarget.HasAVX:
		return accesses{VMOVAPSrr, VMOVSDrm, VMOVSDmr}
	case size == 4:
		return accesses{MOVAPSrr, MOVSSrm, MOVSSmr}
	}
	return accesses{MOVAPSrr, MOVSDrm, MOVSDmr}
}

func (s *Selector) accessesOf(b bank, size int) (accesses, bool) {
	switch {
	case b == bankXMM:
		return s.floatAccesses(size), true
	case b <= bank64:
		return integerAccesses(b), true
	}
	return accesses{}, false
}

// copyRegister moves between two registers of one bank.
func (s *Selector) copyRegister(out *isel.List, to, from runtime.Reg) bool {
	toBank, _ := s.locate(to)
	fromBank, _ := s.locate(from)
	a, ok := s.accessesOf(toBank, 0)
	if !ok || toBank != fromBank {
		return false
	}
	out.Add(a.move, isel.Reg(to), isel.Reg(from))
	return true
}

// classAccesses is for r as a member of class.
func (s *Selector) classAccesses(r runtime.Reg, class runtime.RegClass) (accesses, bool) {
	info := s.Description().Class(class)
	if info == nil {
		return accesses{}, false
	}
	b, _ := s.locate(info.Registers[0])
	if own, _ := s.locate(r); own != b && !r.IsVirtual() {
		return accesses{}, false
	}
	return s.accessesOf(b, info.SpillSize)
}

// spillRegister stores r in a slot.
func (s *Selector) spillRegister(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool {
	a, ok := s.classAccesses(r, class)
	if ok {
		out.Add(a.store, slot, isel.Imm(1), isel.Reg(runtime.NoReg), isel.Imm(0), isel.Reg(r))
	}
	return ok
}

// reloadRegister loads r from a slot.
func (s *Selector) reloadRegister(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool {
	a, ok := s.classAccesses(r, class)
	if ok {
		out.Add(a.load, isel.Reg(r), slot, isel.Imm(1), isel.Reg(runtime.NoReg), isel.Imm(0))
	}
	return ok
}

// resolveSlotAddress puts a register in the place of the slot that is the base of an address.
func (s *Selector) resolveSlotAddress(instr *isel.Instr, operand int, base runtime.Reg, offset int64) bool {
	address := instr.Operands[operand:]
	if len(address) < addressParts || address[displacementPart].Kind != isel.ImmOperand {
		return false
	}
	displacement := address[displacementPart].Imm + offset
	if !fitsInt32(displacement) {
		return false
	}
	address[basePart], address[displacementPart] = isel.Reg(base), isel.Imm(displacement)
	return true
}
