package hooks

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A framer builds frames from the stack pointer alone, and needs no scratch register.
type framer struct{ s *Selector }

// newFramer returns the code around what patterns select.
func (s *Selector) newFramer() isel.Framer { return framer{s} }

func (framer) Traits() isel.Traits {
	return isel.Traits{Jump: JMP, Call: CALL, Trap: UD2, StackAlign: 16, LoopAlign: 16, MaxScale: 8}
}

// addAt adds an instruction whose operands are before, the address base+displacement, and after.
func addAt(out *isel.List, op runtime.Opcode, before []isel.Operand, base runtime.Reg, displacement isel.Operand, after ...isel.Operand) {
	var operands [2 + addressParts]isel.Operand
	address := append(append(operands[:0], before...), isel.Reg(base), isel.Imm(1), isel.Reg(runtime.NoReg), displacement)
	out.Add(op, append(address, after...)...)
}

func (framer) Enter(out *isel.List, frame *isel.Frame) {
	for _, r := range frame.Saved {
		out.Add(PUSH64r, isel.Reg(r))
	}
	if frame.Locals != 0 {
		out.Add(SUB64ri, isel.Reg(RSP), isel.Reg(RSP), isel.Imm(frame.Locals))
	}
}

func (framer) Leave(out *isel.List, frame *isel.Frame) {
	if frame.Locals != 0 {
		out.Add(ADD64ri, isel.Reg(RSP), isel.Reg(RSP), isel.Imm(frame.Locals))
	}
	for _, r := range slices.Backward(frame.Saved) {
		out.Add(POP64r, isel.Reg(r))
	}
}

func (f framer) ReachSlot(_ *isel.List, instr *isel.Instr, operand int, offset int64) bool {
	return f.s.resolveSlotAddress(instr, operand, RSP, offset)
}

func (framer) LoadAddress(instr *isel.Instr) bool {
	if instr.Opcode != LEA64r {
		return false
	}
	instr.Opcode = MOV64rm
	return true
}

func (framer) CheckStack(out *isel.List, guard *isel.Guard, size int64, overflow isel.Operand) {
	sp, flags := isel.Reg(RSP), isel.Reg(EFLAGS)
	// No register is free, so the stack pointer goes to the bottom and back. LEA keeps the flags.
	move := func(by int64) {
		if by != 0 {
			addAt(out, LEA64r, []isel.Operand{sp}, RSP, isel.Imm(by))
		}
	}
	move(-size)
	addAt(out, CMP64mr, []isel.Operand{flags}, guard.Context, isel.Imm(int64(guard.StackLimit)), sp)
	move(size)
	out.Add(JCC, overflow, above.operand(), flags)
}

func (framer) Poll(out *isel.List, guard *isel.Guard, cost int32, exhausted isel.Operand) {
	addAt(out, SUB64mi, nil, guard.Context, isel.Imm(int64(guard.Fuel)), isel.Imm(int64(cost)))
	out.Add(JCC, exhausted, less.operand(), isel.Reg(EFLAGS))
}

func (framer) CallGuard(out *isel.List, guard *isel.Guard, offset int32) {
	addAt(out, CALL64m, nil, guard.Context, isel.Imm(int64(offset)))
}
