package hooks

import (
	"math"

	"github.com/tdgo/tdgo/runtime/isel"
)

// The first of each pair is a compressed instruction.
var (
	branchReaches = []isel.Reach{{Size: 2, Min: -1 << 8, Max: 1<<8 - 2}, {Size: 4, Min: -1 << 12, Max: 1<<12 - 2}}
	jumpReaches   = []isel.Reach{{Size: 2, Min: -1 << 11, Max: 1<<11 - 2}, {Size: 4, Min: -1 << 20, Max: 1<<20 - 2}}
	farReaches    = []isel.Reach{{Size: 8, Min: math.MinInt32, Max: math.MaxInt32 + minSimm12}}
)

func (f framer) Reaches(instr *isel.Instr) []isel.Reach {
	reaches, isShort := branchReaches, false
	switch instr.Opcode {
	case J:
		reaches, isShort = jumpReaches, true
	case BEQ, BNE:
		left, right, narrow := instr.Operands[0].Reg, instr.Operands[1].Reg, f.s.Description().Class(GPRC)
		isShort = right == X0 && narrow.Contains(left) || left == X0 && narrow.Contains(right)
	case BLT, BGE, BLTU, BGEU:
	case J_FAR:
		return farReaches
	default:
		return nil
	}
	if isShort && f.s.Subtarget.HasStdExtC {
		return reaches
	}
	return reaches[1:]
}

func (framer) Invert(instr *isel.Instr) bool {
	switch op := &instr.Opcode; *op {
	case BEQ:
		*op = BNE
	case BNE:
		*op = BEQ
	case BLT:
		*op = BGE
	case BGE:
		*op = BLT
	case BLTU:
		*op = BGEU
	case BGEU:
		*op = BLTU
	default:
		return false
	}
	return true
}

func (f framer) JumpThrough(out *isel.List, instr *isel.Instr, table isel.Operand) bool {
	if instr.Opcode != PseudoJumpTable {
		return false
	}
	start, entry, index := instr.Operands[0], instr.Operands[1], instr.Operands[2]
	out.Add(LLA, start, table)
	if f.s.Subtarget.HasStdExtZba {
		out.Add(SH2ADD, entry, index, start)
	} else {
		out.Add(SLLI, entry, index, isel.Imm(2))
		out.Add(ADD, entry, entry, start)
	}
	out.Add(LW, entry, entry, isel.Imm(0))
	out.Add(ADD, entry, entry, start)
	if f.s.Subtarget.HasStdExtC {
		out.Add(C_JR, entry) // GNU as does not compress JR, and the text is to have our sizes.
	} else {
		out.Add(JR, entry, isel.Imm(0))
	}
	return true
}

func (framer) JumpVia(out *isel.List, entry isel.Operand) {
	out.Add(LD_POOL, isel.Reg(X31), entry)
	out.Add(JR, isel.Reg(X31), isel.Imm(0))
}

func (framer) AppendPadding(code []byte, size int) []byte {
	const nop, shortNop = "\x13\x00\x00\x00", "\x01\x00"
	if size%len(nop) != 0 {
		code = append(code, shortNop...)
	}
	for range size / len(nop) {
		code = append(code, nop...)
	}
	return code
}
