package meaning

import (
	"fmt"
	"math"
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

// Inputs returns a source of values such as the oracle draws, which may be near constants or equal to earlier ones.
func (o *Oracle) Inputs(random *rand.Rand, constants ...int64) func(runtime.MVT) interp.Value {
	w := &world{Oracle: o, random: random, constants: constants}
	return func(t runtime.MVT) interp.Value { return w.draw(input{}, t, 0) }
}

// draw makes an input. If limit is not 0, its user needs it to be less than that.
func (w *world) draw(in input, t runtime.MVT, limit uint64) value {
	switch {
	case w.isDrawn:
		return interp.Bits(t, w.random.Uint64())
	case limit != 0:
		in.value = interp.Bits(t, w.below(limit))
	case isFloat(t):
		in.value = w.float(t)
	default:
		in.value = interp.Bits(t, w.integer(t))
	}
	w.inputs = append(w.inputs, in)
	return in.value
}

func (w *world) below(limit uint64) uint64 {
	if w.random.IntN(4) == 0 {
		return pick(w.random, []uint64{0, limit - 1, limit / 2})
	}
	return w.random.Uint64N(limit)
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (w *world) integer(t runtime.MVT) uint64 {
	r := w.random
	nudge := func() uint64 { return pick(r, []uint64{0, 0, 1, math.MaxUint64}) }
	switch n := r.IntN(20); {
	case n < 3 && len(w.inputs) > 0:
		return pick(r, w.inputs).value.Bits + nudge()
	case n < 6 && len(w.constants) > 0:
		c := uint64(pick(r, w.constants))
		return pick(r, []uint64{c, c, c, -c, ^c}) + nudge()
	case n < 7:
		return pick(r, []uint64{0, 0, 1, math.MaxUint64, 1 << (t.Bits() - 1), ones(t.Bits() - 1)})
	case n < 10:
		return pick(r, w.table.boundaries[t]).Bits
	case n < 12:
		return r.Uint64N(66)
	case n < 14: // Its low part is a boundary or another input.
		low := pick(r, []runtime.MVT{runtime.I8, runtime.I16, runtime.I32, runtime.I32})
		part := pick(r, w.table.boundaries[low]).Bits
		if len(w.constants) > 0 && r.IntN(2) == 0 {
			part = uint64(pick(r, w.constants))
		}
		return r.Uint64()<<low.Bits() | part&ones(low.Bits())
	case n < 16:
		return uint64(int64(r.Uint64()) >> r.IntN(64))
	}
	return r.Uint64()
}

func (w *world) float(t runtime.MVT) value {
	r := w.random
	switch n := r.IntN(10); {
	case w.hasZeros:
		return interp.Bits(t, (w.seed+uint64(len(w.inputs)))%2<<(t.Bits()-1))
	case n < 2 && len(w.inputs) > 0:
		if other := pick(r, w.inputs).value; other.Type == t {
			return interp.Bits(t, other.Bits^uint64(r.IntN(4)/3)<<(t.Bits()-1))
		}
	case n < 3:
		special := interp.Float(t, pick(r, []float64{0, math.NaN(), math.NaN(), math.Inf(1)}))
		return interp.Bits(t, special.Bits|uint64(r.IntN(2))<<(t.Bits()-1))
	case n < 6:
		return pick(r, w.table.boundaries[t])
	case n < 9:
		return interp.Float(t, float64(int64(r.Uint64())>>r.IntN(64))/4)
	}
	return interp.Bits(t, r.Uint64())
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

// limits returns, by node, what a value must be less than for its users to be defined; or 0.
func (g *graph) limits() []uint64 {
	limits := make([]uint64, len(g.nodes))
	for _, n := range slices.Backward(g.nodes) {
		limit := func(i int, to uint64) {
			if old := &limits[n.operands[i].index]; to != 0 && (*old == 0 || to < *old) {
				*old = to
			}
		}
		switch n.op {
		case runtime.Select, runtime.BrCond:
			limit(0, 2)
			if n.op == runtime.Select {
				limit(1, limits[n.index])
				limit(2, limits[n.index])
			}
		case runtime.BrTable:
			limit(0, uint64(len(n.operands)-1))
		case runtime.Shl, runtime.Srl, runtime.Sra:
			limit(1, uint64(n.types[0].Bits()))
		case runtime.ZeroExtend, runtime.SignExtend, runtime.Truncate, runtime.Or, runtime.Xor:
			for i := range n.operands {
				limit(i, limits[n.index])
			}
		default:
		}
	}
	return limits
}
