package hooks

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// The modes of a ModRM byte.
const (
	noDisplacement   = 0b00 << 6
	byteDisplacement = 0b01 << 6
	longDisplacement = 0b10 << 6
	registerDirect   = 0b11 << 6
)

// An encoding is an instruction whose operands are sorted into its fields.
type encoding struct {
	Format

	reg, rm, vvvv regNumber // rm is also the base, or the register in the opcode
	needsREX      bool      // even with no bit set
	imm           int64     // or the distance to the target

	hasBase, hasIndex, isRelative bool
	index                         regNumber
	scale, displacement           int64
}

// encodeInstruction appends the shortest encoding that the format allows.
func (s *Selector) encodeInstruction(code []byte, instr *isel.Instr, format Format) ([]byte, error) {
	e := encoding{Format: format}
	s.fill(&e, instr.Operands)
	if e.isRelative && e.hasIndex {
		return nil, errors.New("an address that is relative to RIP cannot have an index")
	}
	e.shorten()

	start := len(code)
	code = e.appendModRM(e.appendOpcode(e.appendPrefixes(code)))
	// The machine counts distances from the end of the instruction.
	length := int64(len(code)-start) + int64(e.ImmBytes)
	switch {
	case e.isRelative:
		if !fitsInt32(e.displacement - length) {
			return nil, tooFar(e.displacement)
		}
		binary.LittleEndian.PutUint32(code[len(code)-4:], uint32(e.displacement-length))
	case e.TargetAt != 0:
		if !fitsInt32(e.imm - length) {
			return nil, tooFar(e.imm)
		}
		e.imm -= length
	}
	for i := range e.ImmBytes {
		code = append(code, byte(e.imm>>(8*i)))
	}
	return code, nil
}

func tooFar(distance int64) error {
	return fmt.Errorf("a distance of %d bytes is beyond the reach of 32 bits", distance)
}

func (s *Selector) fill(e *encoding, operands []isel.Operand) {
	// number returns that of the register at a position, or 0.
	number := func(at uint8) regNumber {
		if at == 0 {
			return 0
		}
		b, n := s.locate(operands[at-1].Reg)
		// With no REX prefix, these numbers would mean AH, CH, DH and BH.
		e.needsREX = e.needsREX || e.HasByteRegister && b == bank8 && n >= stackPointer
		return n
	}
	e.reg, e.rm, e.vvvv = regNumber(e.Digit)|number(e.RegAt), number(e.RmAt), number(e.VexAt)
	if e.LowAt != 0 {
		if low := operands[e.LowAt-1]; low.Kind == isel.ImmOperand {
			e.addToOpcode(byte(low.Imm))
		} else {
			e.rm = number(e.LowAt)
			e.addToOpcode(e.rm.field())
		}
	}
	switch {
	case e.MemAt != 0:
		s.fillAddress(e, operands[e.MemAt-1:])
	case e.PoolAt != 0:
		e.isRelative, e.displacement = true, operands[e.PoolAt-1].Imm
	}
	switch {
	case e.TargetAt != 0:
		e.imm, e.ImmBytes = operands[e.TargetAt-1].Imm, 4
	case e.ImmAt != 0:
		e.imm = operands[e.ImmAt-1].Imm | int64(number(e.ImmAt))<<4 // It is one or the other.
	}
}

func (e *encoding) addToOpcode(low byte) {
	if e.Opcode += low; e.ByteOpcode != 0 {
		e.ByteOpcode += low
	}
}

func (s *Selector) fillAddress(e *encoding, parts []isel.Operand) {
	base, index := parts[basePart].Reg, parts[indexPart].Reg
	e.isRelative, e.hasBase, e.hasIndex = base == RIP, base != RIP && base != runtime.NoReg, index != runtime.NoReg
	_, e.rm = s.locate(base)
	_, e.index = s.locate(index)
	e.scale, e.displacement = parts[scalePart].Imm, parts[displacementPart].Imm
}

// shorten takes the best of the format's other encodings that suits the operands.
func (e *encoding) shorten() {
	const shortJumpLength = 2
	imm := e.imm
	if e.TargetAt != 0 {
		imm -= shortJumpLength
	}
	hasUpperRm := e.Vex && e.RmAt != 0 && e.rm.extension() != 0
	switch {
	case e.ByteOpcode != 0 && fitsInt8(imm):
		e.Opcode, e.Map, e.ImmBytes = e.ByteOpcode, 0, 1
	case e.AccumulatorOpcode != 0 && e.RmAt != 0 && e.rm == accumulator:
		e.Opcode, e.RmAt = e.AccumulatorOpcode, 0
	case e.OneOpcode != 0 && imm == 1:
		e.Opcode, e.ImmBytes = e.OneOpcode, 0
	case e.ReversedOpcode != 0 && hasUpperRm && e.reg.extension() == 0:
		e.Opcode, e.reg, e.rm = e.ReversedOpcode, e.rm, e.reg
	case e.Swaps && hasUpperRm && e.vvvv.extension() == 0:
		e.vvvv, e.rm = e.rm, e.vvvv
	}
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func (e *encoding) appendPrefixes(code []byte) []byte {
	w, rxb := bit(e.Wide), e.reg.extension()<<2|e.index.extension()<<1|e.rm.extension()
	if e.Vex {
		return e.appendVEX(code, w, rxb)
	}
	if e.Narrow {
		code = append(code, 0x66)
	}
	if e.Lock {
		code = append(code, 0xF0)
	}
	if e.Prefix != 0 {
		code = append(code, e.Prefix)
	}
	if w|rxb != 0 || e.needsREX {
		code = append(code, 0x40|w<<3|rxb)
	}
	return code
}

// appendVEX appends the prefix that stands for all the others, and for the
// opcode's escape bytes. It holds the registers' bits inverted.
func (e *encoding) appendVEX(code []byte, w, rxb byte) []byte {
	last := ^byte(e.vvvv)&15<<3 | [...]byte{0x66: 1, 0xF3: 2, 0xF2: 3}[e.Prefix]
	if e.Map == 1 && w == 0 && rxb&0b011 == 0 {
		return append(code, 0xC5, ^rxb&0b100<<5|last)
	}
	return append(code, 0xC4, ^rxb<<5|e.Map, w<<7|last)
}

func (e *encoding) appendOpcode(code []byte) []byte {
	if !e.Vex {
		code = append(code, [...]string{"", "\x0F", "\x0F\x38", "\x0F\x3A"}[e.Map]...)
	}
	return append(code, e.Opcode)
}

// appendModRM appends that byte, if there is one, with the SIB byte and displacement that it calls for.
func (e *encoding) appendModRM(code []byte) []byte {
	// As an rm field the stack pointer means that a SIB byte follows, and as an
	// index that there is none. The frame pointer with no displacement means 32
	// bits of one and no base: from RIP in the rm field, and from 0 in SIB.
	sibFollows, noIndex, noBase := stackPointer.field(), stackPointer.field(), framePointer.field()
	reg := e.reg.field() << 3
	switch {
	case e.RmAt != 0 || e.HasFixedModRM:
		return append(code, registerDirect|reg|e.rm.field())
	case e.isRelative:
		return append(code, noDisplacement|reg|noBase, 0, 0, 0, 0)
	case e.MemAt == 0:
		return code
	}

	mode, base := byte(longDisplacement), e.rm.field()
	switch {
	case !e.hasBase:
		mode, base = noDisplacement, noBase
	case e.displacement == 0 && base != noBase:
		mode = noDisplacement
	case fitsInt8(e.displacement):
		mode = byteDisplacement
	}
	switch {
	case e.hasIndex:
		code = append(code, mode|reg|sibFollows, byte(bits.TrailingZeros64(uint64(e.scale)))<<6|e.index.field()<<3|base)
	case !e.hasBase || base == sibFollows:
		code = append(code, mode|reg|sibFollows, noIndex<<3|base)
	default:
		code = append(code, mode|reg|base)
	}
	switch {
	case mode == byteDisplacement:
		return append(code, byte(e.displacement))
	case mode == longDisplacement || !e.hasBase:
		return binary.LittleEndian.AppendUint32(code, uint32(e.displacement))
	}
	return code
}
