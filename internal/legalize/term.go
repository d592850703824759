package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// A term is a value with short ways to take it apart. The zero term is no
// value; it has no opcode, and neither have its operands.
type term runtime.SDValue

func (t term) value() runtime.SDValue { return runtime.SDValue(t) }

func (t term) exists() bool { return t.Type != runtime.NoType }

// op returns the opcode of the node whose first result is t.
func (t term) op() runtime.Opcode {
	if t.Node == nil || t.ResNo != 0 {
		return runtime.NoOpcode
	}
	return t.Node.Opcode
}

func (t term) operand(i int) term {
	if t.Node == nil || i >= len(t.Node.Operands) {
		return term{}
	}
	return term(t.Node.Operand(i))
}

func (t term) x() term { return t.operand(0) }
func (t term) y() term { return t.operand(1) }
func (t term) z() term { return t.operand(2) }

func (t term) width() int { return t.Type.Bits() }

// ones returns a mask of all the bits of t.
func (t term) ones() uint64 { return lowOnes(t.width()) }

func (t term) signBit() uint64 { return t.ones() ^ t.ones()>>1 }

func (t term) isInteger() bool { return runtime.I1 <= t.Type && t.Type <= runtime.I64 }

func (t term) isExtension() bool {
	return t.op() == runtime.SignExtend || t.op() == runtime.ZeroExtend || t.op() == runtime.AnyExtend
}

// constant returns the value of an integer constant, zero-extended.
func (t term) constant() (uint64, bool) {
	if t.op() != runtime.Constant || !t.isInteger() {
		return 0, false
	}
	return t.Node.Uint(), true
}

// is reports whether t is the constant with the low bits of value.
func (t term) is(value int64) bool {
	k, ok := t.constant()
	return ok && k == uint64(value)&t.ones()
}

// with takes apart op(x, k), where k is a constant.
func (t term) with(op runtime.Opcode) (x term, k uint64, ok bool) {
	if t.op() != op {
		return term{}, 0, false
	}
	k, ok = t.y().constant()
	return t.x(), k, ok
}

// shifted takes apart the shift op(x, count), where count is a constant less than the width.
func (t term) shifted(op runtime.Opcode) (x term, count int, ok bool) {
	x, k, ok := t.with(op)
	return x, int(k), ok && k < uint64(t.width())
}

// negated returns the x of 0 - x.
func (t term) negated() term {
	if t.op() == runtime.Sub && t.x().is(0) {
		return t.y()
	}
	return term{}
}

// inverted returns the x of ^x.
func (t term) inverted() term {
	if t.op() == runtime.Xor && t.y().is(-1) {
		return t.x()
	}
	return term{}
}

// other returns the y of op(x, y) or op(y, x).
func (t term) other(op runtime.Opcode, x term) term {
	switch {
	case t.op() != op:
	case t.x() == x:
		return t.y()
	case t.y() == x:
		return t.x()
	}
	return term{}
}

// condition returns the comparison that a SetCC makes.
func (t term) condition() runtime.CondCode { return t.z().Node.CondCode() }

// named returns the type that the second operand names.
func (t term) named() runtime.MVT { return t.y().Node.ValueType() }

func lowOnes(count int) uint64 { return 1<<count - 1 }

// signedOf returns the low bits of k, sign-extended.
func signedOf(k uint64, width int) int64 { return int64(k) << (64 - width) >> (64 - width) }

// exponentOf returns n if k is 1<<n.
func exponentOf(k uint64) (n int, ok bool) { return bits.TrailingZeros64(k), bits.OnesCount64(k) == 1 }

func bitOf(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// integerOf returns the integer type of a width, or NoType.
func integerOf(width int) runtime.MVT {
	for t := runtime.I1; t <= runtime.I64; t++ {
		if t.Bits() == width {
			return t
		}
	}
	return runtime.NoType
}
