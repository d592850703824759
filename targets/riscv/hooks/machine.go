package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

func (s *Selector) bothIn(class runtime.RegClass, a, b runtime.Reg) bool {
	info := s.Description().Class(class)
	return info.Contains(a) && info.Contains(b)
}

// copyRegister moves between two integer registers, or two floating-point ones.
func (s *Selector) copyRegister(out *isel.List, to, from runtime.Reg) bool {
	switch {
	case s.bothIn(GPR, to, from):
		out.Add(ADDI, isel.Reg(to), isel.Reg(from), isel.Imm(0))
	case !s.bothIn(FPR64, to, from):
		return false
	case s.Subtarget.HasStdExtD:
		out.Add(FSGNJ_D, isel.Reg(to), isel.Reg(from), isel.Reg(from))
	case s.Subtarget.HasStdExtF:
		out.Add(FSGNJ_S, isel.Reg(to), isel.Reg(from), isel.Reg(from))
	default:
		return false
	}
	return true
}

// slotAccess returns the load and the store of a whole value of a class.
func (s *Selector) slotAccess(class runtime.RegClass) (load, store runtime.Opcode) {
	switch class {
	case FPR32, FPR32C:
		return FLW, FSW
	case FPR64, FPR64C:
		if !s.Subtarget.HasStdExtD {
			return FLW, FSW // That is all of the register.
		}
		return FLD, FSD
	}
	return integerAccess(int64(s.registerType().Bits()))
}

// integerAccess returns the sign-extending load and the store of so many bits.
func integerAccess(size int64) (load, store runtime.Opcode) {
	switch size {
	case 8:
		return LB, SB
	case 16:
		return LH, SH
	case 32:
		return LW, SW
	}
	return LD, SD
}

// spillRegister stores r in a slot.
func (s *Selector) spillRegister(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool {
	_, store := s.slotAccess(class)
	out.Add(store, isel.Reg(r), slot, isel.Imm(0))
	return true
}

// reloadRegister loads r from a slot.
func (s *Selector) reloadRegister(out *isel.List, r runtime.Reg, class runtime.RegClass, slot isel.Operand) bool {
	load, _ := s.slotAccess(class)
	out.Add(load, isel.Reg(r), slot, isel.Imm(0))
	return true
}

// addressSlot replaces a slot with base, and adds offset to the operand after
// it. It refuses a sum that needs more than 12 bits.
func (s *Selector) addressSlot(instr *isel.Instr, operand int, base runtime.Reg, offset int64) bool {
	rest := instr.Operands[operand+1:]
	if len(rest) == 0 || rest[0].Kind != isel.ImmOperand || !fitsSimm12(rest[0].Imm+offset) {
		return false
	}
	instr.Operands[operand] = isel.Reg(base)
	rest[0].Imm += offset
	return true
}
