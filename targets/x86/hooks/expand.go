package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A condition is the operand of Jcc, SETcc and CMOVcc, as X86Operands.td numbers it.
type condition int64

const (
	below    condition = 2
	notEqual condition = 5
	above    condition = 7
	less     condition = 12
	greater  condition = 15
)

func (c condition) inverse() condition { return c ^ 1 }

func (c condition) operand() isel.Operand { return isel.Imm(int64(c)) }

// A loopOperation is what an atomic loop does, as X86Atomics.td numbers it.
type loopOperation int64

const (
	loopAnd loopOperation = iota
	loopOr
	loopXor
	loopNand
	loopMin
	loopMax
	loopUMin
	loopUMax
)

// expandToNothing is for an instruction that only keeps others in order.
func (s *Selector) expandToNothing(*isel.List, *isel.Instr) {}

// expandFloatMove jumps over a move unless its condition holds.
func (s *Selector) expandFloatMove(out *isel.List, instr *isel.Instr) {
	to, from, when := instr.Operands[0], instr.Operands[2], condition(instr.Operands[3].Imm)
	skip := out.NewLabel()
	out.Add(JCC, skip, when.inverse().operand(), isel.Reg(EFLAGS))
	s.copyRegister(out, to.Reg, from.Reg)
	out.Mark(skip)
}

// expandJumpTable jumps to one of a run of five-byte jumps.
func (s *Selector) expandJumpTable(out *isel.List, instr *isel.Instr) {
	table, entry, index, blocks := instr.Operands[0], instr.Operands[1], instr.Operands[2], instr.Operands[3:]
	start := out.NewLabel()
	out.Add(LEA64r, table, isel.Reg(RIP), isel.Imm(1), isel.Reg(runtime.NoReg), start)
	out.Add(LEA64r, entry, index, isel.Imm(4), index, isel.Imm(0))
	out.Add(LEA64r, entry, table, isel.Imm(1), entry, isel.Imm(0))
	out.Add(JMP64r, entry)
	out.Mark(start)
	for _, block := range blocks {
		out.Add(JMP32, block)
	}
}

// expandAtomicLoop computes a new value from the old one in memory, and starts
// again unless a compare-and-swap finds the old one still there.
func (s *Selector) expandAtomicLoop(out *isel.List, instr *isel.Instr) {
	old, next, at := instr.Operands[0], instr.Operands[1], instr.Operands[2:2+addressParts]
	value, operation := instr.Operands[2+addressParts], loopOperation(instr.Operands[3+addressParts].Imm)
	if operation < loopAnd || operation > loopUMax {
		out.Append(instr) // Encode refuses it.
		return
	}
	width, _ := s.locate(old.Reg)
	flags := isel.Reg(EFLAGS)
	// Only the comparison and the accesses depend on the width.
	whole := func(o isel.Operand) isel.Operand { return isel.Reg(s.resized(o.Reg, bank64)) }

	retry := out.NewLabel()
	out.Add(integerAccesses(width).load, old, at[0], at[1], at[2], at[3]).Mem = instr.Mem
	out.Mark(retry)
	out.Add(MOV64rr, whole(next), whole(old))
	if operation < loopMin {
		logic := [...]runtime.Opcode{loopAnd: AND64rr, loopOr: OR64rr, loopXor: XOR64rr, loopNand: AND64rr}[operation]
		out.Add(logic, whole(next), whole(next), whole(value))
	} else {
		loses := [...]condition{loopMin: greater, loopMax: less, loopUMin: above, loopUMax: below}[operation]
		out.Add([...]runtime.Opcode{CMP8rr, CMP16rr, CMP32rr, CMP64rr}[width], flags, old, value)
		out.Add(CMOV64rr, whole(next), whole(next), whole(value), loses.operand(), flags)
	}
	if operation == loopNand {
		out.Add(NOT64r, whole(next), whole(next))
	}
	swap := [...]runtime.Opcode{LOCK_CMPXCHG8mr, LOCK_CMPXCHG16mr, LOCK_CMPXCHG32mr, LOCK_CMPXCHG64mr}[width]
	out.Add(swap, old, old, at[0], at[1], at[2], at[3], next).Mem = instr.Mem
	out.Add(JCC, retry, notEqual.operand(), flags)
}
