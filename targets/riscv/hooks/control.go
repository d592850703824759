package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// expandSelect skips a move if the condition holds.
func (s *Selector) expandSelect(out *isel.List, instr *isel.Instr) {
	o := instr.Operands
	result, left, right, condition, otherwise := o[0], o[1], o[2], o[3], o[5]
	branchByFunct3 := [8]runtime.Opcode{0: BEQ, 1: BNE, 4: BLT, 5: BGE, 6: BLTU, 7: BGEU}

	done := out.NewLabel()
	out.Add(branchByFunct3[condition.Imm&7], left, right, done)
	s.copyRegister(out, result.Reg, otherwise.Reg)
	out.Mark(done)
}

// expandJumpTable jumps into a row of four-byte jumps.
func (s *Selector) expandJumpTable(out *isel.List, instr *isel.Instr) {
	entry, offset, index, blocks := instr.Operands[0], instr.Operands[1], instr.Operands[2], instr.Operands[3:]

	table := out.NewLabel()
	out.Add(LLA, entry, table)
	if s.Subtarget.HasStdExtZba {
		out.Add(SH2ADD, entry, index, entry)
	} else {
		out.Add(SLLI, offset, index, isel.Imm(2))
		out.Add(ADD, entry, entry, offset)
	}
	out.Add(JR, entry, isel.Imm(0))
	out.Mark(table)
	for _, block := range blocks {
		out.Add(J_WIDE, block)
	}
}
