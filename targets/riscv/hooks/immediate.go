package hooks

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

const (
	minSimm12 = -1 << 11
	maxSimm12 = 1<<11 - 1
)

func fitsSimm12(value int64) bool { return value == low12(value) }

func fitsInt32(value int64) bool { return value == int64(int32(value)) }

// low12 returns the low 12 bits of value, sign-extended as an instruction reads them.
func low12(value int64) int64 { return value << 52 >> 52 }

// registerType returns what XLenVT stands for on this subtarget.
func (s *Selector) registerType() runtime.MVT {
	if s.Subtarget.IsRV64 {
		return runtime.I64
	}
	return runtime.I32
}

// splitDistance gives the 20 bits of an AUIPC above the 12 of the instruction
// after it. Those are signed, so the upper part makes up for a negative one.
func (s *Selector) splitDistance(distance int64) (fields uint64, ok bool) {
	upper := distance - low12(distance)
	if ok = fitsInt32(upper); !s.Subtarget.IsRV64 {
		ok = fitsInt32(distance) // Addresses wrap around, so every distance of 32 bits is in reach.
	}
	return uint64(uint32(upper | distance&0xfff)), ok
}

// printDistance prints a number as an address relative to the instruction: an
// assembler would take a bare one as absolute. With the modifier "call" or
// "jump" it prints the whole instruction, as those mnemonics take nothing but a name.
func (s *Selector) printDistance(text []byte, parts []isel.Operand, modifier string) []byte {
	target := parts[0]
	isNumber := target.Kind == isel.ImmOperand
	isName := !isNumber && (target.Kind != isel.SymbolOperand || target.Imm == 0)
	switch {
	case modifier == "jump" && !isName:
		text = s.printDistance(append(text, "1: auipc t6, %pcrel_hi("...), parts, "")
		return append(text, "); jalr zero, %pcrel_lo(1b)(t6)"...)
	case modifier == "jump":
		return append(s.AppendOperand(append(text, "jump "...), target), ", t6"...)
	case modifier == "call" && !isName:
		text = s.printDistance(append(text, "1: auipc ra, %pcrel_hi("...), parts, "")
		return append(text, "); jalr %pcrel_lo(1b)(ra)"...)
	case modifier == "call":
		return s.AppendOperand(append(text, "call "...), target)
	case isNumber:
		return fmt.Appendf(text, ".%+d", target.Imm)
	}
	return s.AppendOperand(text, target)
}

// shortenUpper gives the 6 bits that C.LUI sign-extends to the 20 of a LUI. They may not be 0.
func (s *Selector) shortenUpper(upper int64) (field uint64, ok bool) {
	return uint64(upper & 0x3f), 1 <= upper && upper <= 0x1f || 0xfffe0 <= upper && upper <= 0xfffff
}
