package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

const (
	stackAlign = 16
	savedSize  = 8
)

// A framer builds frames from the stack pointer alone. X31 is its scratch register.
type framer struct{ s *Selector }

// newFramer returns nil on RV32, for which there is no calling convention.
func (s *Selector) newFramer() isel.Framer {
	if !s.Subtarget.IsRV64 {
		return nil
	}
	return framer{s}
}

func (f framer) Traits() isel.Traits {
	return isel.Traits{
		Scratch: []runtime.Reg{X31}, Link: X1,
		Jump: J, FarJump: J_FAR, Call: CALL, Trap: UNIMP,
		StackAlign: stackAlign, Directives: f.directives(),
	}
}

// directives gives the assembler the subtarget's features, so that it picks the
// encodings that we do, and keeps the linker from moving anything.
func (f framer) directives() string {
	has, arch := &f.s.Subtarget, "rv64i"
	for _, extension := range []struct {
		isOn bool
		name string
	}{
		{has.HasStdExtM, "m"}, {has.HasStdExtA, "a"}, {has.HasStdExtF, "f"}, {has.HasStdExtD, "d"}, {has.HasStdExtC, "c"},
		{has.HasStdExtZba, "_zba"}, {has.HasStdExtZbb, "_zbb"}, {has.HasStdExtZbs, "_zbs"}, {has.HasStdExtZicond, "_zicond"},
	} {
		if extension.isOn {
			arch += extension.name
		}
	}
	return "\t.option arch, " + arch + "\n\t.option norelax\n"
}

// splitFrame returns the part of a frame from which the saved registers are in reach, and the rest.
func splitFrame(frame *isel.Frame) (near, rest int64) {
	saved := savedSize * int64(len(frame.Saved))
	if near = saved + frame.Locals; near <= maxSimm12 {
		return near, 0
	}
	near = (saved + stackAlign - 1) &^ (stackAlign - 1)
	return near, saved + frame.Locals - near
}

func (f framer) Enter(out *isel.List, frame *isel.Frame) {
	near, rest := splitFrame(frame)
	moveStack(out, -near)
	for i, r := range frame.Saved {
		_, store := f.savedAccess(r)
		out.Add(store, isel.Reg(r), isel.Reg(X2), isel.Imm(near-savedSize*int64(i+1)))
	}
	moveStack(out, -rest)
}

func (f framer) Leave(out *isel.List, frame *isel.Frame) {
	near, rest := splitFrame(frame)
	moveStack(out, rest)
	for i, r := range frame.Saved {
		load, _ := f.savedAccess(r)
		out.Add(load, isel.Reg(r), isel.Reg(X2), isel.Imm(near-savedSize*int64(i+1)))
	}
	moveStack(out, near)
}

func (f framer) savedAccess(r runtime.Reg) (load, store runtime.Opcode) {
	switch {
	case f.s.Description().Class(GPR).Contains(r):
		return LD, SD
	case f.s.Subtarget.HasStdExtD:
		return FLD, FSD
	}
	return FLW, FSW
}

// moveStack changes the stack pointer in one step, so that it is aligned at all times.
func moveStack(out *isel.List, by int64) {
	if by != 0 {
		addToStack(out, X2, X31, by)
	}
}

// addToStack sets sum to the stack pointer plus an offset of under 2 GiB.
func addToStack(out *isel.List, sum, scratch runtime.Reg, offset int64) {
	low := low12(offset)
	if low == offset {
		out.Add(ADDI, isel.Reg(sum), isel.Reg(X2), isel.Imm(offset))
		return
	}
	out.Add(LUI, isel.Reg(scratch), isel.Imm((offset-low)>>12&0xfffff))
	if low != 0 {
		out.Add(ADDI, isel.Reg(scratch), isel.Reg(scratch), isel.Imm(low))
	}
	out.Add(ADD, isel.Reg(sum), isel.Reg(X2), isel.Reg(scratch))
}

func (f framer) ReachSlot(out *isel.List, instr *isel.Instr, operand int, offset int64) bool {
	if f.s.addressSlot(instr, operand, X2, offset) {
		return true
	}
	rest := instr.Operands[operand+1:]
	if len(rest) == 0 || rest[0].Kind != isel.ImmOperand {
		return false
	}
	offset += rest[0].Imm
	upper := offset - low12(offset)
	if !fitsInt32(upper) {
		return false
	}
	addToStack(out, X31, X31, upper)
	instr.Operands[operand], rest[0].Imm = isel.Reg(X31), low12(offset)
	return true
}

func (framer) LoadAddress(instr *isel.Instr) bool {
	if instr.Opcode != LLA {
		return false
	}
	instr.Opcode = LD_POOL
	return true
}

func (framer) CheckStack(out *isel.List, guard *isel.Guard, size int64, overflow isel.Operand) {
	scratch, sp, link := isel.Reg(X31), isel.Reg(X2), isel.Reg(X1)
	out.Add(LD, scratch, isel.Reg(guard.Context), isel.Imm(int64(guard.StackLimit)))
	if size == 0 {
		out.Add(BLTU, sp, scratch, overflow)
		return
	}
	// The bottom of the frame needs a second register, so the return address waits below the limit.
	moveStack(out, -stackAlign)
	out.Add(SD, link, sp, isel.Imm(0))
	addToStack(out, X1, X1, stackAlign-size)
	out.Add(SLTU, scratch, link, scratch)
	out.Add(LD, link, sp, isel.Imm(0))
	moveStack(out, stackAlign)
	out.Add(BNE, scratch, isel.Reg(X0), overflow)
}

func (framer) Poll(out *isel.List, guard *isel.Guard, cost int32, exhausted isel.Operand) {
	fuel, context, offset := isel.Reg(X31), isel.Reg(guard.Context), isel.Imm(int64(guard.Fuel))
	out.Add(LD, fuel, context, offset)
	for change := -int64(cost); change < 0; change -= minSimm12 {
		out.Add(ADDI, fuel, fuel, isel.Imm(max(change, minSimm12)))
	}
	out.Add(SD, fuel, context, offset)
	out.Add(BLT, fuel, isel.Reg(X0), exhausted)
}

func (framer) CallGuard(out *isel.List, guard *isel.Guard, offset int32) {
	out.Add(LD, isel.Reg(X31), isel.Reg(guard.Context), isel.Imm(int64(offset)))
	out.Add(JALR, isel.Reg(X31), isel.Reg(X31), isel.Imm(0))
}
