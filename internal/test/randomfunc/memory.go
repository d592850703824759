package randomfunc

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// An area is the bytes of a slot that have been given contents.
type area struct {
	slot        runtime.Slot
	start, size int64
}

// newSlot adds a slot that is sometimes so large that offsets in the frame leave an instruction's range.
func (f *function) newSlot() {
	a := area{size: pick[int64](f.generator, 8, 16, 32), start: pick[int64](f.generator, 0, 0, 0, 0, 96, 2024, 5000, 70000)}
	a.slot = f.NewSlot(int(a.start+a.size), pick(f.generator, 8, 16))
	for offset := int64(0); offset < a.size; offset += 8 {
		f.Store(f.operand(runtime.I64).Value, f.FrameIndex(a.slot), a.start+offset)
	}
	f.slots = append(f.slots, a)
}

// address returns a place for a value of type t, as a base and an offset. Places often overlap.
func (f *function) address(t runtime.MVT, isAligned bool) (codegen.Value, int64) {
	size := int64(t.Bits()+7) / 8
	base, start, room := f.GlobalAddress(MemorySymbol), pick[int64](f.generator, 8, 8, 8, 112, 2032, 4080, MemorySize-32), int64(32)
	if len(f.slots) > 0 && f.oneIn(3) {
		a := pick(f.generator, f.slots...)
		base, start, room = f.FrameIndex(a.slot), a.start, a.size
	}
	if room >= 4*size && f.oneIn(4) {
		index := f.BinaryImm(runtime.And, f.resize(f.operand(f.integerType()).Value, runtime.I64), 3)
		base, room = f.Binary(runtime.Add, base, f.BinaryImm(runtime.Mul, index, size)), room-3*size
	}
	offset := f.Int64N(room - size + 1)
	if isAligned || !f.oneIn(4) {
		offset -= offset % size
	}
	if f.oneIn(8) {
		bias := pick[int64](f.generator, 8, 2048, -2048, 1<<31, -1<<31, 1<<40)
		base, offset = f.BinaryImm(runtime.Add, base, bias), offset-bias
	}
	return base, start + offset
}

// narrowType returns a type for memory: often t, and else a narrower integer.
func (f *function) narrowType(t runtime.MVT) runtime.MVT {
	if narrow := f.integerType(); !isFloat(t) && narrow != runtime.I1 && narrow < t {
		return narrow
	}
	return t
}

func (f *function) load(t runtime.MVT) value {
	if t == runtime.I1 { // Not every byte is one.
		return value{f.Convert(runtime.Truncate, t, f.load(runtime.I8).Value), t, true}
	}
	from, ext := f.narrowType(t), runtime.NoExt
	if from != t {
		ext = pick(f.generator, runtime.SignExt, runtime.ZeroExt)
	}
	base, offset := f.address(from, false)
	return value{f.ExtLoad(t, base, offset, from, ext), t, true}
}

func (f *function) store() {
	t := f.anyType()
	to := f.narrowType(t)
	base, offset := f.address(to, false)
	x := f.exact(pick(f.generator, f.operand, f.operand, f.constant)(t))
	if !isFloat(t) && t != runtime.I1 && f.oneIn(3) { // What a target may do in memory.
		op := pick(f.generator, runtime.Add, runtime.Sub, runtime.And, runtime.Or, runtime.Xor)
		x = f.Binary(op, f.resize(f.Load(to, base, offset), t), x)
	}
	if f.TruncStore(x, base, offset, to); t == runtime.I1 {
		f.keep(value{f.Load(t, base, offset), t, true})
	}
}

func (f *function) atomic() {
	t := max(f.integerType(), runtime.I8)
	base, offset := f.address(t, true)
	address, x := f.BinaryImm(runtime.Add, base, offset), f.second(t)
	order := pick(f.generator, runtime.Monotonic, runtime.SequentiallyConsistent)
	switch f.IntN(8) {
	case 0:
		f.keep(value{f.AtomicLoad(t, address, order), t, true})
	case 1:
		f.AtomicStore(x, address, order)
	case 2:
		f.Fence(pick(f.generator, runtime.Acquire, runtime.Release, runtime.SequentiallyConsistent))
	case 3, 4:
		expected := pick(f.generator, f.Load(t, address, 0), f.second(t))
		f.keep(value{f.AtomicCmpSwap(address, expected, x, order), t, true})
	default:
		op := runtime.AtomicSwap + runtime.Opcode(f.IntN(int(runtime.AtomicLoadUMax-runtime.AtomicSwap)+1))
		f.keep(value{f.Atomic(op, address, x, order), t, true})
	}
}

// checkLimit traps on a limit in memory, which the stores around the check make matter.
func (f *function) checkLimit() {
	t := pick(f.generator, runtime.I32, runtime.I64)
	base, offset := f.address(t, false)
	x := f.operand(t).Value
	if !f.oneIn(32) {
		f.Store(x, base, offset)
	}
	if f.oneIn(2) { // The load then cannot take its value from the store.
		f.TrapIf(f.seldom(), codegen.FirstUserTrap)
	}
	limit := f.Load(t, base, offset)
	f.TrapIf(f.SetCC(pick(f.generator, runtime.SetGT, runtime.SetULT, runtime.SetNE), x, limit), codegen.FirstUserTrap+1)
	f.Store(f.operand(t).Value, base, offset)
	if f.oneIn(4) {
		f.keep(value{limit, t, true})
	}
}

// throughPinned makes accesses at a sum with a pinned register, which may get its old value back before they are done.
func (f *function) throughPinned() {
	i, index := f.IntN(f.Pinned), f.operand(runtime.I64).Value
	base, offset := f.address(runtime.I64, false)
	old := f.ReadPinned(i)
	f.WritePinned(i, f.Binary(runtime.Sub, base, index))
	address := f.Binary(runtime.Add, f.ReadPinned(i), index)
	for range 1 + f.IntN(6) {
		switch f.IntN(6) {
		case 0:
			f.WritePinned(i, old)
		case 1:
			f.TrapIf(f.seldom(), codegen.FirstUserTrap)
		case 2, 3:
			f.Store(f.operand(runtime.I64).Value, address, offset)
		default:
			f.keep(value{f.Load(runtime.I64, address, offset), runtime.I64, true})
		}
	}
	f.WritePinned(i, old)
}
