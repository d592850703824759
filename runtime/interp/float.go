package interp

import (
	"math"
	"math/big"

	"github.com/tdgo/tdgo/runtime"
)

// floatArithmetic returns a float64 that rounds to the right value of type t.
// It has so many more digits than an F32 that only FMA suffers from rounding twice.
//
// The combiner folds constants with code of its own, since this is what checks it.
func floatArithmetic(op runtime.Opcode, t runtime.MVT, x, y, z float64) float64 {
	switch op {
	case runtime.FAdd:
		return x + y
	case runtime.FSub:
		return x - y
	case runtime.FMul:
		return x * y
	case runtime.FDiv:
		return x / y
	case runtime.FMinimum:
		return min(x, y)
	case runtime.FMaximum:
		return max(x, y)
	case runtime.FMA:
		if t == runtime.F32 {
			return fma32(x, y, z)
		}
		return math.FMA(x, y, z)
	case runtime.FSqrt:
		return math.Sqrt(x)
	case runtime.FCeil:
		return math.Ceil(x)
	case runtime.FFloor:
		return math.Floor(x)
	case runtime.FTrunc:
		return math.Trunc(x)
	case runtime.FRoundEven:
		return math.RoundToEven(x)
	default: // FPExtend and FPRound
		return x
	}
}

// fma32 rounds x*y + z, whose parts are F32 values, once.
func fma32(x, y, z float64) float64 {
	const everyDigit = 1024 // from the smallest product to the largest sum
	sum := math.FMA(x, y, z)
	if sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return sum
	}
	rounded, _ := new(big.Float).SetPrec(everyDigit).Add(big.NewFloat(x*y), big.NewFloat(z)).Float32()
	return float64(rounded)
}

func toFloat(isSigned bool, t runtime.MVT, x Value) Value {
	value := new(big.Float).SetInt(exact(x, isSigned))
	if t == runtime.F32 {
		rounded, _ := value.Float32()
		return Float(t, float64(rounded))
	}
	rounded, _ := value.Float64()
	return Float(t, rounded)
}

func toInteger(op runtime.Opcode, t runtime.MVT, x float64, limits Value) (Value, error) {
	saturates := op == runtime.FPToSIntSat || op == runtime.FPToUIntSat
	within := t
	if saturates {
		within = runtime.MVT(limits.Bits)
	}
	least, most := int64(0), mask(within)
	end := math.Ldexp(1, within.Bits()) // the first value that is too large
	if op == runtime.FPToSInt || op == runtime.FPToSIntSat {
		least, most, end = signed(within, signBit(within)), most>>1, end/2
	}
	switch x = math.Trunc(x); {
	case float64(least) <= x && x < 0:
		return Int(t, int64(x)), nil
	case 0 <= x && x < end:
		return Bits(t, uint64(math.Abs(x))), nil
	case !saturates:
		return Value{}, ErrUndefined
	case x < 0:
		return Int(t, least), nil
	case x > 0:
		return Bits(t, most), nil
	}
	return Bits(t, 0), nil
}
