package hooks

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// printAddress prints displacement(base,index,scale), less the parts that do nothing.
func (s *Selector) printAddress(text []byte, parts []isel.Operand, _ string) []byte {
	base, scale, index, displacement := parts[basePart], parts[scalePart], parts[indexPart], parts[displacementPart]
	none := isel.Reg(runtime.NoReg)
	switch {
	case base == isel.Reg(RIP) && displacement.Kind == isel.ImmOperand:
		text = fmt.Appendf(text, ".%+d", displacement.Imm) // A bare number would count from the next instruction.
	case base == none && index == none:
		return s.AppendOperand(text, displacement)
	case displacement != isel.Imm(0):
		text = s.AppendOperand(text, displacement)
	}
	text = append(text, '(')
	if base != none {
		text = s.appendResized(text, base, bank64)
	}
	if index != none {
		text = s.appendResized(append(text, ','), index, bank64)
		if scale != isel.Imm(1) {
			text = s.AppendOperand(append(text, ','), scale)
		}
	}
	return append(text, ')')
}

// printResized prints a register by its name of 32 bits if the modifier says so, and else of 64.
func (s *Selector) printResized(text []byte, parts []isel.Operand, modifier string) []byte {
	if modifier == "32" {
		return s.appendResized(text, parts[0], bank32)
	}
	return s.appendResized(text, parts[0], bank64)
}

func (s *Selector) appendResized(text []byte, o isel.Operand, to bank) []byte {
	o.Reg = s.resized(o.Reg, to)
	return s.AppendOperand(text, o)
}
