// Package qemutest works around QEMU's faults, for the tests that run RISC-V code.
package qemutest

import (
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
)

// RISCV extends the operand of CTZW first, which changes nothing on a processor.
// QEMU 7.2 lets it count on into the upper half of a register, up to 64.
type RISCV struct{ *riscv.Selector }

// Expand implements isel.Target.
func (r RISCV) Expand(out *isel.List, instr *isel.Instr) error {
	if instr.Opcode != riscv.CTZW {
		return r.Selector.Expand(out, instr)
	}
	result := instr.Operands[0]
	out.Add(riscv.ADDIW, result, instr.Operands[1], isel.Imm(0))
	out.Add(riscv.CTZW, result, result)
	return nil
}
