package code

import (
	"math"
	"strconv"
	"strings"
)

// An APFloat is the node that holds it.
func apFloatMethods() map[string]method {
	const sign, infinity = 1 << 63, 0x7ff << 52
	test := func(mask uint64, op Op, v uint64) method {
		return getter(func(node *Expr) *Expr {
			return withConstant(op, withConstant(OpAnd, queryDAG("Double", Uint64, node), mask), v)
		})
	}
	return map[string]method{
		"bitcastToAPInt":  {expand: bitsOfConstant},
		"isZero":          test(sign-1, OpEq, 0),
		"isPosZero":       test(math.MaxUint64, OpEq, 0),
		"isNegZero":       test(math.MaxUint64, OpEq, sign),
		"isNegative":      test(sign, OpNe, 0),
		"isInfinity":      test(sign-1, OpEq, infinity),
		"isPosInfinity":   test(math.MaxUint64, OpEq, infinity),
		"isNegInfinity":   test(math.MaxUint64, OpEq, sign|infinity),
		"getExactLog2Abs": getter(func(node *Expr) *Expr { return query("ExactLog2", Int32, queryDAG("Double", Uint64, node)) }),
		"isExactlyValue": {[]Type{anyOperand}, func(self operand, args []operand) operand {
			if args[0].class != classDouble {
				return operand{}
			}
			return valueOf(binary(OpEq, queryDAG("Double", Uint64, self.expr), args[0].expr))
		}},
	}
}

// double returns a floating literal, if every float type holds it exactly: LLVM
// would round any other to the type of the node that it is compared with.
func double(text string) (operand, bool) {
	const fractionBits, leastExponent, mostExponent = 8, -13, 16 // of bf16, and of f16
	v, err := strconv.ParseFloat(strings.TrimSuffix(text, "f"), 64)
	fraction, exponent := math.Frexp(v)
	scaled := math.Ldexp(fraction, fractionBits)
	isExact := scaled == math.Trunc(scaled) && leastExponent <= exponent && exponent <= mostExponent
	return operand{class: classDouble, expr: constant(Uint64, math.Float64bits(v))}, err == nil && isExact && strings.Contains(text, ".")
}
