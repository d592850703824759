package meaning

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A world is one set of inputs. Each is drawn when it is first read, so every address is mapped.
type world struct {
	*Oracle
	random    *rand.Rand
	constants []int64 // of the DAG
	seed      uint64  // of the bits that a run fills in

	registers map[cell]uint64
	bytes     map[cell]byte
	inputs    []input // in the order of their drawing
	isDrawn   bool    // the original has run, so what is drawn now is not an input of it

	hasZeros bool // its floats are zeros of alternate signs, which compare equal and yet differ

	symbols []string
	pool    []int64
}

// A cell is a register or a byte of memory, after so many calls. A call may change them all.
type cell struct {
	calls int
	at    uint64
}

type input struct {
	cell
	isMemory bool
	value    value
}

// Where things are. No two bases share low bits beyond those of their alignment.
const (
	codeBase   = 0x6a31_0000
	blockBase  = 0x6b42_1a40
	slotBase   = 0x6d53_2b50
	symbolBase = 0x7164_3c68
	poolBase   = 0x7975_4d70

	blockSpacing  = 0x14
	slotSpacing   = 0x110
	symbolSpacing = 0x1_0008
	poolSpacing   = 0x110
	poolEntrySize = 16
	poolSize      = 1 << 20
)

func (w *world) address(o isel.Operand) uint64 {
	switch o.Kind {
	case isel.BlockOperand:
		return blockBase + uint64(o.Imm)*blockSpacing
	case isel.SlotOperand:
		return slotBase + uint64(o.Imm)*slotSpacing
	case isel.SymbolOperand:
		return symbolBase + indexIn(&w.symbols, o.Symbol)*symbolSpacing + uint64(o.Imm)
	default:
		return poolBase + indexIn(&w.pool, o.Imm)*poolSpacing
	}
}

// indexIn adds item to a list that lacks it.
func indexIn[T comparable](list *[]T, item T) uint64 {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return uint64(slices.Index(*list, item))
}

// spell names an address that control goes to.
func (w *world) spell(address uint64) string {
	if offset := address - blockBase; offset%blockSpacing == 0 && offset < slotBase-blockBase {
		return fmt.Sprintf("block %d", offset/blockSpacing)
	}
	if offset := address - symbolBase; offset%symbolSpacing == 0 && offset/symbolSpacing < uint64(len(w.symbols)) {
		return fmt.Sprintf("%q", w.symbols[offset/symbolSpacing])
	}
	return fmt.Sprintf("%#x", address)
}

func (w *world) pooled(address uint64, t runtime.MVT) value {
	entry, offset := (address-poolBase)/poolSpacing, (address-poolBase)%poolSpacing
	if entry >= uint64(len(w.pool)) || offset+byteSize(t) > poolEntrySize {
		mayTrap("it reads past an entry of the constant pool")
	}
	return interp.Bits(t, uint64(w.pool[entry])>>(8*offset))
}

// register returns all the bits of one. Those beyond the type that first reads it are random.
func (w *world) register(c cell, t runtime.MVT, limit uint64) uint64 {
	bits, ok := w.registers[c]
	if !ok {
		v := w.draw(input{cell: c}, t, limit)
		bits = v.Bits | w.random.Uint64()&^ones(t.Bits())
		w.registers[c] = bits
	}
	return bits
}

// prepare draws those bytes of a value in memory that are still open.
func (w *world) prepare(c cell, t runtime.MVT, limit uint64) {
	var v value
	for i := range byteSize(t) {
		at := cell{c.calls, c.at + i}
		if _, ok := w.bytes[at]; ok {
			continue
		}
		if v.Type == runtime.NoType {
			v = w.draw(input{cell: c, isMemory: true}, t, limit)
		}
		w.bytes[at] = byte(v.Bits >> (8 * i))
	}
}

// shift moves one integer input down, in the hope that an address depends on it, and forgets memory.
func (w *world) shift(by uint64) {
	w.inputs = slices.DeleteFunc(w.inputs, func(in input) bool { return in.isMemory })
	clear(w.bytes)
	if len(w.inputs) > 0 {
		in := &w.inputs[w.random.IntN(len(w.inputs))]
		w.registers[in.cell] -= by
		in.value = interp.Bits(in.value.Type, w.registers[in.cell])
	}
}

// String lists the inputs.
func (w *world) String() string {
	var list []string
	for _, in := range w.inputs {
		name := w.registerName(runtime.Reg(in.at))
		if in.isMemory {
			name = fmt.Sprintf("[%#x]", in.at)
		}
		if in.calls > 0 {
			name += fmt.Sprintf(" after call %d", in.calls)
		}
		list = append(list, name+" = "+show(in.value))
	}
	if len(list) == 0 {
		return "none"
	}
	return strings.Join(list, ", ")
}

func show(v value) string {
	if isFloat(v.Type) && v.Undefined == 0 {
		return fmt.Sprintf("%v (%g)", v, v.Float())
	}
	return v.String()
}

func (o *Oracle) registerName(r runtime.Reg) string {
	if info := o.table.desc.Register(r); info != nil {
		return info.Name
	}
	return fmt.Sprintf("%%%d", r.Number())
}
