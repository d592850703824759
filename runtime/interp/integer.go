package interp

import (
	"math/big"
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// bitwise evaluates the operations in which an undefined bit spoils only some bits of the result.
func bitwise(op runtime.Opcode, t runtime.MVT, x, y Value) (result Value, ok bool) {
	either := x.Undefined | y.Undefined
	carried := either | -either // the lowest undefined bit, and all above it
	move := func(f func(uint64) uint64) (Value, bool) { return partly(t, f(x.Bits), f(x.Undefined)), true }
	switch op {
	case runtime.And:
		return partly(t, x.Bits&y.Bits, either&(x.Bits|x.Undefined)&(y.Bits|y.Undefined)), true
	case runtime.Or:
		return partly(t, x.Bits|y.Bits, either&^(x.Bits|y.Bits)), true
	case runtime.Xor:
		return partly(t, x.Bits^y.Bits, either), true
	case runtime.Add, runtime.SAddO, runtime.UAddO:
		return partly(t, x.Bits+y.Bits, carried), true
	case runtime.Sub, runtime.SSubO, runtime.USubO:
		return partly(t, x.Bits-y.Bits, carried), true
	case runtime.Mul, runtime.SMulO, runtime.UMulO:
		return partly(t, x.Bits*y.Bits, carried), true
	case runtime.AnyExtend, runtime.Truncate, runtime.Bitcast:
		return x.resize(t), true
	case runtime.ZeroExtend:
		return partly(t, x.Bits, x.Undefined), true
	case runtime.SignExtend:
		return move(func(p uint64) uint64 { return uint64(signed(x.Type, p)) })
	case runtime.SignExtendInReg:
		return move(func(p uint64) uint64 { return uint64(signed(runtime.MVT(y.Bits), p)) })
	case runtime.BSwap:
		return move(func(p uint64) uint64 { return bits.ReverseBytes64(p) >> (64 - max(t.Bits(), 8)) })
	case runtime.BitReverse:
		return move(func(p uint64) uint64 { return bits.Reverse64(p) >> (64 - t.Bits()) })
	case runtime.FNeg:
		return partly(t, x.Bits^signBit(t), x.Undefined), true
	case runtime.FAbs:
		return move(func(p uint64) uint64 { return p &^ signBit(t) })
	case runtime.FCopySign:
		join := func(p, q uint64) uint64 { return p&^signBit(t) | uint64(signed(y.Type, q)>>63)&signBit(t) }
		return partly(t, join(x.Bits, y.Bits), join(x.Undefined, y.Undefined)), true
	}
	return Value{}, false
}

func shift(op runtime.Opcode, x, count Value) (Value, error) {
	t, n := x.Type, count.Bits
	width := uint64(t.Bits())
	if op == runtime.Rotl || op == runtime.Rotr {
		n, count.Undefined = n%width, count.Undefined%width
	}
	if count.Undefined != 0 || n >= width {
		return Value{}, ErrUndefined
	}
	move := func(p uint64) uint64 {
		switch op {
		case runtime.Shl:
			return p << n
		case runtime.Srl:
			return p >> n
		case runtime.Sra:
			return uint64(signed(t, p) >> n)
		case runtime.Rotl:
			return p<<n | p>>(width-n)
		default:
			return p>>n | p<<(width-n)
		}
	}
	return partly(t, move(x.Bits), move(x.Undefined)), nil
}

func divide(op runtime.Opcode, x, y Value) (Value, error) {
	t := x.Type
	isSigned := op == runtime.SDiv || op == runtime.SRem
	switch {
	case y.Allows(0), isSigned && x.Allows(signBit(t)) && y.Allows(mask(t)):
		return Value{}, ErrMayTrap
	case x.Undefined|y.Undefined != 0:
		return Undefined(t), nil
	case op == runtime.SDiv:
		return Int(t, x.Int()/y.Int()), nil
	case op == runtime.SRem:
		return Int(t, x.Int()%y.Int()), nil
	case op == runtime.UDiv:
		return Bits(t, x.Bits/y.Bits), nil
	}
	return Bits(t, x.Bits%y.Bits), nil
}

// arithmetic evaluates the integer operations that are left, on defined operands.
func arithmetic(op runtime.Opcode, x, y Value) uint64 {
	width := x.Type.Bits()
	switch op {
	case runtime.MulHS, runtime.MulHU:
		product := exact(x, op == runtime.MulHS)
		product.Rsh(product.Mul(product, exact(y, op == runtime.MulHS)), uint(width))
		return product.And(product, new(big.Int).SetUint64(mask(x.Type))).Uint64()
	case runtime.SMin:
		return uint64(min(x.Int(), y.Int()))
	case runtime.SMax:
		return uint64(max(x.Int(), y.Int()))
	case runtime.UMin:
		return min(x.Bits, y.Bits)
	case runtime.UMax:
		return max(x.Bits, y.Bits)
	case runtime.Abs:
		return uint64(max(x.Int(), -x.Int()))
	case runtime.Ctlz:
		return uint64(width - bits.Len64(x.Bits))
	case runtime.Cttz:
		return uint64(min(bits.TrailingZeros64(x.Bits), width))
	default:
		return uint64(bits.OnesCount64(x.Bits))
	}
}

// Overflows returns the second result, of type flag, of a checked operation:
// 1 if the first result differs from the exact one, else 0.
func Overflows(op runtime.Opcode, flag runtime.MVT, x, y Value) Value {
	isSigned := op == runtime.SAddO || op == runtime.SSubO || op == runtime.SMulO
	a, b := exact(x, isSigned), exact(y, isSigned)
	switch op {
	case runtime.SAddO, runtime.UAddO:
		a.Add(a, b)
	case runtime.SSubO, runtime.USubO:
		a.Sub(a, b)
	case runtime.SMulO, runtime.UMulO:
		a.Mul(a, b)
	default:
		return Undefined(flag)
	}
	wrapped, _ := bitwise(op, x.Type, x, y)
	if wrapped.Undefined != 0 {
		return partly(flag, 0, 1)
	}
	return boolean(flag, a.Cmp(exact(wrapped, isSigned)) != 0)
}

func exact(v Value, isSigned bool) *big.Int {
	if isSigned {
		return big.NewInt(v.Int())
	}
	return new(big.Int).SetUint64(v.Bits)
}
