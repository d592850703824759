package meaning

import (
	"math"
	"math/big"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A rounding is the first operand of with_rounding.
type rounding uint8

const (
	toNearestEven rounding = iota
	towardZero
	downward
	upward
	toNearestAway
	roundings
)

// correct returns the result of an operation in this rounding, given that in the usual one.
func (r rounding) correct(op runtime.Opcode, nearest value, in []value) value {
	isSpecial := func(v value) bool { return v.Undefined != 0 || isFloat(v.Type) && math.IsNaN(v.Float()-v.Float()) }
	if nearest.Undefined != 0 || slices.ContainsFunc(in, isSpecial) || op == runtime.FDiv && in[1].Float() == 0 {
		return nearest
	}
	t, near := nearest.Type, nearest.Float()
	if op == runtime.FRoundEven {
		whole := [...]func(float64) float64{math.RoundToEven, math.Trunc, math.Floor, math.Ceil, math.Round}[r]
		return interp.Float(t, whole(in[0].Float()))
	}
	compare := exactly(op, in)
	if compare == nil {
		return nearest
	}
	side := -int(math.Copysign(1, near)) // of the exact result
	if !math.IsInf(near, 0) {
		side = compare(rational(near))
	}
	if side == 0 {
		if r == downward && near == 0 && cancels(op, in) {
			return interp.Float(t, math.Copysign(0, -1))
		}
		return nearest
	}
	other := math.Nextafter(near, math.Inf(side))
	if t == runtime.F32 {
		other = float64(math.Nextafter32(float32(near), float32(math.Inf(side))))
	}
	isOutward := math.Abs(other) > math.Abs(near)
	if r == upward && side > 0 || r == downward && side < 0 || r == towardZero && !isOutward ||
		r == toNearestAway && isOutward && !math.IsInf(other, 0) && compare(midpoint(near, other)) == 0 {
		return interp.Float(t, other)
	}
	return nearest
}

func rational(f float64) *big.Rat { return new(big.Rat).SetFloat64(f) }

func midpoint(x, y float64) *big.Rat {
	sum := new(big.Rat).Add(rational(x), rational(y))
	return sum.Quo(sum, big.NewRat(2, 1))
}

// exactly returns a function that compares the exact result of an operation with a number, or nil if it never rounds.
func exactly(op runtime.Opcode, in []value) func(*big.Rat) int {
	operand := func(i int) *big.Rat { return rational(in[i].Float()) }
	exact := new(big.Rat)
	switch op {
	case runtime.FAdd:
		exact.Add(operand(0), operand(1))
	case runtime.FSub:
		exact.Sub(operand(0), operand(1))
	case runtime.FMul:
		exact.Mul(operand(0), operand(1))
	case runtime.FDiv:
		exact.Quo(operand(0), operand(1))
	case runtime.FMA:
		exact.Add(exact.Mul(operand(0), operand(1)), operand(2))
	case runtime.FPRound:
		exact = operand(0)
	case runtime.SIntToFP, runtime.UIntToFP:
		exact.SetInt(integer(in[0], op == runtime.SIntToFP))
	case runtime.FSqrt:
		return func(root *big.Rat) int { return operand(0).Cmp(new(big.Rat).Mul(root, root)) }
	default:
		return nil
	}
	return exact.Cmp
}

// cancels reports whether an operation is a sum of terms of opposite signs.
func cancels(op runtime.Opcode, in []value) bool {
	signs := 0
	for _, v := range in {
		if math.Signbit(v.Float()) {
			signs++
		}
	}
	return (op == runtime.FAdd || op == runtime.FMA) && signs%2 == 1 || op == runtime.FSub && signs%2 == 0
}

func integer(v value, isSigned bool) *big.Int {
	if isSigned {
		return big.NewInt(v.Int())
	}
	return new(big.Int).SetUint64(v.Bits)
}

// divideWide divides a number of twice the width of the divisor.
func divideWide(isSigned bool, high, low, divisor value) (quotient, remainder value) {
	t := divisor.Type
	if high.Undefined|low.Undefined|divisor.Undefined != 0 || divisor.Bits == 0 {
		mayTrap("it divides %v and %v by %v", high, low, divisor)
	}
	dividend := integer(high, isSigned)
	dividend.Add(dividend.Lsh(dividend, uint(t.Bits())), integer(low, false))
	q, r := new(big.Int).QuoRem(dividend, integer(divisor, isSigned), new(big.Int))
	wrap := func(n *big.Int) value {
		return interp.Bits(t, new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	}
	if integer(wrap(q), isSigned).Cmp(q) != 0 {
		mayTrap("the quotient %v does not fit %s", q, t)
	}
	return wrap(q), wrap(r)
}
