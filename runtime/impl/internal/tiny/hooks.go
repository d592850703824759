// Package tiny is a made-up target for testing generated tables.
package tiny

import (
	"errors"
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// EncodePower encodes a power of two as its exponent.
func (s *Selector) EncodePower(value int64) (uint64, bool) {
	return uint64(bits.TrailingZeros64(uint64(value))), bits.OnesCount64(uint64(value)) == 1
}

// PrintAddress prints modifier[base+index+offset].
func (s *Selector) PrintAddress(text []byte, parts []isel.Operand, modifier string) []byte {
	text = s.AppendOperand(append(append(text, modifier...), '['), parts[0])
	if parts[1] != isel.Reg(runtime.NoReg) {
		text = s.AppendOperand(append(text, '+'), parts[1])
	}
	return append(s.AppendOperand(append(text, '+'), parts[2]), ']')
}

// ErrUnlucky is how EncodePush refuses.
var ErrUnlucky = errors.New("that number is unlucky")

// EncodePush shows every field of its format. The long form refuses 13, and the short form 7.
func (s *Selector) EncodePush(code []byte, instr *isel.Instr, format Format) ([]byte, error) {
	value := instr.Operands[0].Imm
	code = append(code, format.Prefix...)
	if format.Opcode12 > 0xff {
		code = append(code, byte(format.Opcode12>>8))
	}
	code = append(code, byte(format.Opcode12), byte(value+format.Bias))
	switch {
	case value == 13 || value == 7 && format.Padded:
		return nil, ErrUnlucky
	case format.Padded:
		return s.Encode(code, &addZero)
	}
	return code, nil
}

// addZero has a short form, so that a hook uses the encoder while it is in use.
var addZero = isel.Instr{Opcode: ADDI, Operands: []isel.Operand{isel.Reg(R0), isel.Reg(R0), isel.Imm(0)}}
