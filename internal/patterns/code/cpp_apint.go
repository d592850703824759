package code

import "math"

// An APInt is two uint64s: its bits, extended with zeros, and its width. A block
// that has one gives up if it is wider than 64 bits.

func apInt(bits, width *Expr) operand { return operand{class: classAPInt, expr: bits, width: width} }

func lowBits(count *Expr) *Expr {
	return unary(OpComplement, shift(OpShl, constant(Uint64, math.MaxUint64), count))
}

// wrapped returns the APInt of the low bits of x.
func wrapped(x, width *Expr) operand {
	return apInt(binary(OpAnd, convert(Uint64, x), lowBits(width)), width)
}

func complement(x operand) operand { return wrapped(unary(OpComplement, x.expr), x.width) }

func bitsOfConstant(node operand, _ []operand) operand {
	return apInt(unsignedValue(node.expr), sizeInBits(typeOfValue(node.expr)))
}

func signExtended(x operand) *Expr {
	spare := binary(OpSub, constant(Uint64, 64), x.width)
	return shift(OpShr, shift(OpShl, convert(Int64, x.expr), spare), spare)
}

func apIntMethods() map[string]method {
	get := func(expand func(operand) *Expr) method {
		return method{expand: func(self operand, _ []operand) operand { return valueOf(expand(self)) }}
	}
	with := func(t Type, expand func(x operand, n *Expr) operand) method {
		return method{[]Type{t}, func(self operand, args []operand) operand { return expand(self, convert(Uint64, args[0].expr)) }}
	}
	// resize takes only a width that is known to fit.
	resize := func(source func(operand) *Expr) method {
		return with(Uint32, func(x operand, width *Expr) operand {
			if width.Op != OpConst || width.Value > 64 {
				return operand{}
			}
			return wrapped(source(x), width)
		})
	}
	bits := func(x operand) *Expr { return x.expr }
	length := func(x operand) *Expr { return convert(Uint32, bitLength(x.expr)) }
	leading := func(x operand) *Expr { return binary(OpSub, convert(Uint32, x.width), length(x)) }
	trailing := func(x operand) *Expr {
		return convert(Uint32, build(OpTrailingZeros, Int64, binary(OpOr, x.expr, unary(OpComplement, lowBits(x.width)))))
	}
	methods := map[string]method{
		"getZExtValue":  get(bits),
		"getSExtValue":  get(signExtended),
		"getBitWidth":   get(func(x operand) *Expr { return convert(Uint32, x.width) }),
		"getActiveBits": get(length),
		"countl_zero":   get(leading),
		"countr_zero":   get(trailing),
		"countl_one":    get(func(x operand) *Expr { return leading(complement(x)) }),
		"countr_one":    get(func(x operand) *Expr { return trailing(complement(x)) }),
		"popcount":      getter(func(x *Expr) *Expr { return convert(Uint32, build(OpOnesCount, Int64, x)) }),
		"logBase2":      getter(func(x *Expr) *Expr { return convert(Uint32, floorLog2(x)) }),
		"isZero":        getter(func(x *Expr) *Expr { return equals(x, 0) }),
		"isOne":         getter(func(x *Expr) *Expr { return equals(x, 1) }),
		"isPowerOf2":    getter(hasOneBit),
		"isMask":        getter(isLowMask),
		"isShiftedMask": getter(isRunOfOnes),
		"isAllOnes":     get(func(x operand) *Expr { return binary(OpEq, x.expr, lowBits(x.width)) }),
		"isNegative":    get(func(x operand) *Expr { return withConstant(OpLt, signExtended(x), 0) }),
		"isNonNegative": get(func(x operand) *Expr { return withConstant(OpGe, signExtended(x), 0) }),

		"isIntN": with(Uint32, func(x operand, n *Expr) operand { return valueOf(equals(shift(OpShr, x.expr, n), 0)) }),
		"isSignedIntN": with(Uint32, func(x operand, n *Expr) operand {
			if n.Op != OpConst || n.Value == 0 {
				return operand{}
			}
			return valueOf(fits(signExtended(x), n.Value))
		}),
		"concat": {[]Type{anyOperand}, func(x operand, args []operand) operand {
			y := args[0]
			if y.class != classAPInt || x.width.Op != OpConst || y.width.Op != OpConst || x.width.Value+y.width.Value > 64 {
				return operand{}
			}
			return apInt(binary(OpOr, shift(OpShl, x.expr, y.width), y.expr), binary(OpAdd, x.width, y.width))
		}},
		"trunc":     resize(bits),
		"zext":      resize(bits),
		"sext":      resize(signExtended),
		"lshr":      with(Uint32, func(x operand, n *Expr) operand { return apInt(shift(OpShr, x.expr, n), x.width) }),
		"ashr":      with(Uint32, func(x operand, n *Expr) operand { return wrapped(shift(OpShr, signExtended(x), n), x.width) }),
		"shl":       with(Uint32, func(x operand, n *Expr) operand { return wrapped(shift(OpShl, x.expr, n), x.width) }),
		"getLoBits": with(Uint32, func(x operand, n *Expr) operand { return apInt(binary(OpAnd, x.expr, lowBits(n)), x.width) }),
		"getHiBits": with(Uint32, func(x operand, n *Expr) operand {
			return apInt(shift(OpShr, x.expr, binary(OpSub, x.width, n)), x.width)
		}),
	}
	for name, op := range map[string]Op{"lt": OpLt, "le": OpLe, "gt": OpGt, "ge": OpGe} {
		methods["u"+name] = with(Uint64, func(x operand, n *Expr) operand { return valueOf(binary(op, x.expr, n)) })
		methods["s"+name] = with(Int64, func(x operand, n *Expr) operand { return valueOf(binary(op, signExtended(x), convert(Int64, n))) })
	}
	return methods
}

// apIntFunctions are the static members of APInt.
func apIntFunctions() map[string]method {
	ofWidth := func(expand func(width, count *Expr) *Expr) method {
		return method{[]Type{Uint32, Uint32}, func(_ operand, args []operand) operand {
			if width := convert(Uint64, args[0].expr); width.Op != OpConst || width.Value <= 64 {
				return wrapped(expand(width, convert(Uint64, args[1].expr)), width)
			}
			return operand{}
		}}
	}
	return map[string]method{
		"APInt::getLowBitsSet":  ofWidth(func(_, count *Expr) *Expr { return lowBits(count) }),
		"APInt::getHighBitsSet": ofWidth(func(width, count *Expr) *Expr { return unary(OpComplement, lowBits(binary(OpSub, width, count))) }),
	}
}

// apIntOperation returns x op y for an APInt x, or no operand.
func apIntOperation(op Op, x, y operand) operand {
	if op != OpAdd && op != OpSub && op != OpAnd && op != OpOr && op != OpXor ||
		y.class != classAPInt && (y.class != classValue || !isArithmetic(y.expr.Type)) {
		return operand{}
	}
	return wrapped(binary(op, x.expr, convert(Uint64, y.expr)), x.width)
}
