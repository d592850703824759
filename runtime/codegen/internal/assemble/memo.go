package assemble

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A memo has the bytes of recent instructions. Programs repeat themselves, and
// finding an instruction here costs a fraction of checking and encoding it.
type memo [1 << memoBits]memoEntry

// A larger table finds more, but is no faster, since it does not stay in the cache.
const memoBits = 9

// A memoEntry has all of an instruction but its tag, and its bytes.
type memoEntry struct {
	// shape has a 1, and then 9 bits for each operand: a register, or integerShape.
	shape     uint64
	low, high uint64 // the integers, in 32 bits each
	opcode    runtime.Opcode
	mem       runtime.MemOperand
	size      uint8 // 0 until the bytes are known
	bytes     [memoBytes]byte
}

const (
	integerShape = 1<<9 - 1
	memoOperands = 7
	memoBytes    = 16
)

// find returns the entry for instr, which may be waiting for its bytes. It is nil for what cannot be kept.
func (m *memo) find(instr *isel.Instr) *memoEntry {
	operands := instr.Operands
	if len(operands) > memoOperands {
		return nil
	}
	shape, low, high := uint64(1), uint64(0), uint64(0)
	for i := range operands {
		switch o := &operands[i]; {
		case o.Kind == isel.RegOperand && o.Reg < integerShape && o.SubReg == 0:
			shape = shape<<9 | uint64(o.Reg)
		case o.Kind == isel.ImmOperand && o.Imm == int64(int32(o.Imm)) && high>>32 == 0:
			shape, low, high = shape<<9|integerShape, low<<32|uint64(uint32(o.Imm)), high<<32|low>>32
		default:
			return nil
		}
	}
	const spread = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	hash := ((shape+uint64(instr.Opcode)<<40)*spread + low + high<<20) * spread
	e := &m[hash>>(64-memoBits)]
	if e.shape != shape || e.low != low || e.high != high || e.opcode != instr.Opcode || e.mem != instr.Mem {
		e.shape, e.low, e.high, e.opcode, e.mem, e.size = shape, low, high, instr.Opcode, instr.Mem, 0
	}
	return e
}

// keep gives e, which may be nil, its bytes.
func (e *memoEntry) keep(bytes []byte) {
	if e != nil && len(bytes) <= memoBytes {
		e.size = uint8(copy(e.bytes[:], bytes))
	}
}

// appendTo copies all the bytes, which takes no call, and keeps those that count.
func (e *memoEntry) appendTo(code []byte) []byte {
	start := len(code)
	if cap(code)-start < memoBytes {
		code = slices.Grow(code, start+memoBytes)
	}
	*(*[memoBytes]byte)(code[start : start+memoBytes]) = e.bytes
	return code[:start+int(e.size)]
}

// encode appends the bytes of an instruction whose operands are registers and integers.
func (a *Assembler) encode(code []byte, instr *isel.Instr) []byte {
	entry := a.memo.find(instr)
	if entry != nil && entry.size != 0 {
		return entry.appendTo(code)
	}
	longer := a.encodeAfresh(code, instr)
	if a.err == nil && a.isPlain(instr.Opcode) {
		entry.keep(longer[len(code):])
	}
	return longer
}

func (a *Assembler) encodeAfresh(code []byte, instr *isel.Instr) []byte {
	longer, err := a.target.Encode(code, instr)
	if err != nil {
		a.Fail(instr.Tag, err)
		return code
	}
	return longer
}

// AddRun adds instructions for as long as they need no more than encoding, as most do, and
// returns how many those are. It takes a COPY too, but no other pseudo-instruction, and no return.
func (a *Assembler) AddRun(instrs []isel.Instr) int {
	if a.KeepsText {
		return 0
	}
	for i := range instrs {
		instr := &instrs[i]
		entry := a.memo.find(instr)
		switch {
		case entry == nil:
			return i
		case entry.size != 0:
			a.setTag(instr.Tag)
			a.fixed = entry.appendTo(a.fixed)
		case !a.addNew(instr, entry):
			return i
		}
	}
	return len(instrs)
}

// addNew is AddRun for an instruction that is not in the memo.
func (a *Assembler) addNew(instr *isel.Instr, entry *memoEntry) bool {
	start := len(a.fixed)
	switch {
	case instr.Opcode == a.move:
		a.moves.Reset()
		if to, from := instr.Operands[0].Reg, instr.Operands[1].Reg; to == from || a.target.Copy(&a.moves, to, from) != nil || len(a.moves.Instrs) != 1 {
			return false
		}
		instr, a.moves.Instrs[0].Tag = &a.moves.Instrs[0], instr.Tag
	case !a.isPlain(instr.Opcode):
		return false
	}
	a.setTag(instr.Tag)
	a.fixed = a.encodeAfresh(a.fixed, instr)
	entry.keep(a.fixed[start:])
	return true
}

// isPlain reports whether the bytes of an instruction are all that it stands for.
func (a *Assembler) isPlain(op runtime.Opcode) bool {
	return !a.desc.Instruction(op).Properties.Has(runtime.IsPseudo | runtime.IsReturn)
}
