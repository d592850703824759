package hooks

import (
	"math"

	"github.com/tdgo/tdgo/runtime/isel"
)

// The machine counts from the end of an instruction, and a Reach from its start.
var (
	shortReach    = isel.Reach{Size: 2, Min: math.MinInt8 + 2, Max: math.MaxInt8 + 2, Tail: 1}
	branchReaches = []isel.Reach{shortReach, {Size: 6, Min: math.MinInt32 + 6, Max: math.MaxInt32, Tail: 4}}
	jumpReaches   = []isel.Reach{shortReach, {Size: 5, Min: math.MinInt32 + 5, Max: math.MaxInt32, Tail: 4}}
)

func (framer) Reaches(instr *isel.Instr) []isel.Reach {
	switch instr.Opcode {
	case JCC:
		return branchReaches
	case JMP:
		return jumpReaches
	}
	return nil
}

func (framer) Invert(instr *isel.Instr) bool {
	if instr.Opcode != JCC {
		return false
	}
	instr.Operands[1] = condition(instr.Operands[1].Imm).inverse().operand()
	return true
}

func (framer) JumpThrough(out *isel.List, instr *isel.Instr, table isel.Operand) bool {
	if instr.Opcode != JMP_TABLE {
		return false
	}
	start, entry, index := instr.Operands[0], instr.Operands[1], instr.Operands[2]
	addAt(out, LEA64r, []isel.Operand{start}, RIP, table)
	out.Add(MOVSX64rm32, entry, start, isel.Imm(4), index, isel.Imm(0))
	out.Add(ADD64rr, entry, entry, start)
	out.Add(JMP64r, entry)
	return true
}

func (framer) JumpVia(out *isel.List, entry isel.Operand) { addAt(out, JMP64m, nil, RIP, entry) }

// AppendPadding uses as few instructions as it can: NOP takes an address, and prefixes.
func (framer) AppendPadding(code []byte, size int) []byte {
	nops := [...]string{
		"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
		"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
		"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
	}
	for size > 0 {
		nop := nops[min(size, len(nops)-1)]
		code, size = append(code, nop...), size-len(nop)
	}
	return code
}
