package codegen

import (
	"math"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

func (b *Builder) add(op runtime.Opcode, t runtime.MVT, imm int64, x, y, z Value) Value {
	return b.draft.Append(op, t, imm, x, y, z)
}

// Constant returns an integer. The value must fit t, as signed or as unsigned.
func (b *Builder) Constant(t runtime.MVT, value int64) Value { return b.draft.Constant(t, value) }

// ConstantFP returns an F64, or the nearest F32.
func (b *Builder) ConstantFP(t runtime.MVT, value float64) Value {
	bits := math.Float64bits(value)
	if t == runtime.F32 {
		bits = uint64(math.Float32bits(float32(value)))
	}
	return b.add(runtime.ConstantFP, t, int64(bits), 0, 0, 0)
}

// ConstantBits returns the integer or float of type t that has the low bits of pattern.
func (b *Builder) ConstantBits(t runtime.MVT, pattern uint64) Value {
	if ir.IsFloat(t) {
		return b.add(runtime.ConstantFP, t, int64(pattern&(1<<t.Bits()-1)), 0, 0, 0)
	}
	return b.add(runtime.Constant, t, ir.SignExtend(t, int64(pattern)), 0, 0, 0)
}

// Node returns the result, of type t, of an operation on up to three values: one of
// Add to Select that needs nothing else, or one of the target's own nodes that
// has no chain.
func (b *Builder) Node(op runtime.Opcode, t runtime.MVT, operands ...Value) Value {
	var args [3]Value
	if !isGeneric(op) && !ir.IsTargetNode(op) || copy(args[:], operands) < len(operands) {
		b.draft.Failf("%s is not an operation on %d values and nothing else", op, len(operands))
	}
	for i, v := range operands {
		if v == 0 {
			b.draft.Failf("operand %d of %s is not a value of this function", i+1, ir.OpName(op))
		}
	}
	return b.add(op, t, 0, args[0], args[1], args[2])
}

// isGeneric reports whether op is an operation of every target, on values and nothing else.
func isGeneric(op runtime.Opcode) bool {
	return runtime.Add <= op && op <= runtime.Select && op != runtime.SetCC && op != runtime.SignExtendInReg
}

// Unary returns op(x), which has the type of x.
func (b *Builder) Unary(op runtime.Opcode, x Value) Value { return b.Node(op, b.Type(x), x) }

// Binary returns op(x, y), which has the type of x.
//
// A division or remainder by zero traps with [DivideByZero]. The least integer
// divided by -1 traps with [IntegerOverflow], and leaves a remainder of 0.
func (b *Builder) Binary(op runtime.Opcode, x, y Value) Value { return b.Node(op, b.Type(x), x, y) }

// BinaryImm is [Builder.Binary] for a constant y, which has the type of x.
func (b *Builder) BinaryImm(op runtime.Opcode, x Value, y int64) Value {
	if t := b.Type(x); !ir.IsInteger(t) {
		b.draft.Failf("%s with an integer constant takes an integer, not a value of type %s", op, t)
	}
	return b.Binary(op, x, b.Constant(b.Type(x), y))
}

// Convert returns x as the type t, by an operation such as SignExtend, Truncate,
// SIntToFP, FPToSIntSat or Bitcast.
func (b *Builder) Convert(op runtime.Opcode, t runtime.MVT, x Value) Value { return b.Node(op, t, x) }

// SignExtendInReg returns the low bits of x, as many as from has, sign-extended to the type of x.
func (b *Builder) SignExtendInReg(x Value, from runtime.MVT) Value {
	return b.add(runtime.SignExtendInReg, b.Type(x), int64(from), x, 0, 0)
}

// Checked returns the two results of an operation such as SAddO. The second is an I1.
func (b *Builder) Checked(op runtime.Opcode, x, y Value) (result, overflow Value) {
	if !ir.IsChecked(op) {
		b.draft.Failf("%s does not check for overflow", op)
	}
	result = b.Binary(op, x, y)
	return result, follower(result, 0)
}

// SetCC returns an I1: 1 if x and y compare as cc says.
func (b *Builder) SetCC(cc runtime.CondCode, x, y Value) Value {
	return b.add(runtime.SetCC, runtime.I1, int64(cc), x, y, 0)
}

// Select returns x if condition is 1, and y if it is 0.
func (b *Builder) Select(condition, x, y Value) Value {
	return b.add(runtime.Select, b.Type(x), 0, condition, x, y)
}

// NewSlot sets aside bytes of the stack frame, with undefined contents. The
// alignment is 1, 2, 4, 8 or 16.
func (b *Builder) NewSlot(size, align int) runtime.Slot { return b.draft.NewSlot(size, align) }

// FrameIndex returns the address of a slot.
func (b *Builder) FrameIndex(slot runtime.Slot) Value {
	return b.add(runtime.FrameIndex, ir.Pointer, int64(slot), 0, 0, 0)
}

// GlobalAddress returns the address of the function or data with a name.
func (b *Builder) GlobalAddress(name string) Value {
	return b.add(runtime.GlobalAddress, ir.Pointer, int64(b.draft.Symbol(name)), 0, 0, 0)
}

// ReadPinned returns the I64 in the register at an index in the compiler's Options.Pinned.
func (b *Builder) ReadPinned(index int) Value {
	return b.add(runtime.CopyFromReg, ir.Pointer, int64(index), 0, 0, 0)
}

// WritePinned puts an I64 in a pinned register, where callees and callers see it too.
func (b *Builder) WritePinned(index int, value Value) {
	b.add(runtime.CopyToReg, runtime.NoType, int64(index), value, 0, 0)
}

// Load returns the value at address + offset, which need not be aligned. A load
// whose value is not used is dropped.
func (b *Builder) Load(t runtime.MVT, address Value, offset int64) Value {
	return b.ExtLoad(t, address, offset, t, runtime.NoExt)
}

// ExtLoad is [Builder.Load] of an integer of the narrower type from, widened to t by SignExt or ZeroExt.
func (b *Builder) ExtLoad(t runtime.MVT, address Value, offset int64, from runtime.MVT, ext runtime.Extension) Value {
	address, near := b.nearAddress(address, offset)
	return b.add(runtime.Load, t, ir.Access(runtime.MemOperand{Type: from, Ext: ext}, near), address, 0, 0)
}

// Store writes value to address + offset, which need not be aligned.
func (b *Builder) Store(value, address Value, offset int64) {
	b.TruncStore(value, address, offset, b.Type(value))
}

// TruncStore is [Builder.Store] of the low bits of an integer, as many as the type to has.
func (b *Builder) TruncStore(value, address Value, offset int64, to runtime.MVT) {
	address, near := b.nearAddress(address, offset)
	b.add(runtime.Store, runtime.NoType, ir.Access(runtime.MemOperand{Type: to}, near), value, address, 0)
}

// nearAddress adds an offset that an Instr cannot hold to the address.
func (b *Builder) nearAddress(address Value, offset int64) (Value, int32) {
	if offset == int64(int32(offset)) {
		return address, int32(offset)
	}
	return b.BinaryImm(runtime.Add, address, offset), 0
}

func atomicAccess(t runtime.MVT, order runtime.Ordering) int64 {
	return ir.Access(runtime.MemOperand{Type: t, Ordering: order}, 0)
}

// AtomicLoad reads an integer in one indivisible access. The address of any
// atomic operation must be a multiple of its size.
func (b *Builder) AtomicLoad(t runtime.MVT, address Value, order runtime.Ordering) Value {
	return b.add(runtime.AtomicLoad, t, atomicAccess(t, order), address, 0, 0)
}

// AtomicStore writes an integer in one indivisible access.
func (b *Builder) AtomicStore(value, address Value, order runtime.Ordering) {
	b.add(runtime.AtomicStore, runtime.NoType, atomicAccess(b.Type(value), order), value, address, 0)
}

// Atomic applies AtomicSwap or one of AtomicLoadAdd to AtomicLoadUMax to memory,
// and returns what was there before.
func (b *Builder) Atomic(op runtime.Opcode, address, value Value, order runtime.Ordering) Value {
	if op < runtime.AtomicSwap || op > runtime.AtomicLoadUMax {
		b.draft.Failf("%s does not read, modify and write memory", op)
	}
	return b.add(op, b.Type(value), atomicAccess(b.Type(value), order), address, value, 0)
}

// AtomicCmpSwap writes value to an address that holds expected, and returns what was there before.
func (b *Builder) AtomicCmpSwap(address, expected, value Value, order runtime.Ordering) Value {
	return b.add(runtime.AtomicCmpSwap, b.Type(value), atomicAccess(b.Type(value), order), address, expected, value)
}

// Fence orders the accesses before it and after it.
func (b *Builder) Fence(order runtime.Ordering) {
	b.add(runtime.AtomicFence, runtime.NoType, atomicAccess(runtime.NoType, order), 0, 0, 0)
}
