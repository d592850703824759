package code

import "github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"

// libraryFunc checks a call and expands it into plain operations.
type libraryFunc func(*libraryCall) *Expr

// cppLibrary returns the free functions of LLVM's MathExtras.h and bit.h and of
// the standard library, without their namespaces.
func cppLibrary() map[string]libraryFunc {
	return map[string]libraryFunc{
		"isInt":         rangeTest(Int64, 1),
		"isUInt":        rangeTest(Uint64, 1),
		"isShiftedInt":  rangeTest(Int64, 2),
		"isShiftedUInt": rangeTest(Uint64, 2),
		"isIntN":        rangeTestN(Int64),
		"isUIntN":       rangeTestN(Uint64),

		"isPowerOf2_32":    fixed(Uint32, Bool, hasOneBit),
		"isPowerOf2_64":    fixed(Uint64, Bool, hasOneBit),
		"isMask_32":        fixed(Uint32, Bool, isLowMask),
		"isMask_64":        fixed(Uint64, Bool, isLowMask),
		"isShiftedMask_32": fixed(Uint32, Bool, isRunOfOnes),
		"isShiftedMask_64": fixed(Uint64, Bool, isRunOfOnes),
		"Log2_32":          fixed(Uint32, Uint32, floorLog2),
		"Log2_64":          fixed(Uint64, Uint32, floorLog2),
		"Log2_32_Ceil":     fixed(Uint32, Uint32, ceilLog2),
		"Log2_64_Ceil":     fixed(Uint64, Uint32, ceilLog2),
		"Lo_32":            fixed(Uint64, Uint32, same),
		"Hi_32":            fixed(Uint64, Uint32, func(x *Expr) *Expr { return withConstant(OpShr, x, 32) }),
		"INT64_C":          fixed(Int64, Int64, same),
		"UINT64_C":         fixed(Uint64, Uint64, same),

		"has_single_bit": anyUnsigned(Bool, hasOneBit),
		"bit_width":      anyUnsigned(Int32, bitLength),
		"popcount":       anyUnsigned(Int32, count(OpOnesCount)),
		"countl_zero":    anyUnsigned(Int32, count(OpLeadingZeros)),
		"countr_zero":    anyUnsigned(Int32, count(OpTrailingZeros)),
		"countl_one":     anyUnsigned(Int32, countInverse(OpLeadingZeros)),
		"countr_one":     anyUnsigned(Int32, countInverse(OpTrailingZeros)),
		// As LLVM 16 names them.
		"countPopulation":    anyUnsigned(Uint32, count(OpOnesCount)),
		"countLeadingZeros":  anyUnsigned(Uint32, count(OpLeadingZeros)),
		"countTrailingZeros": anyUnsigned(Uint32, count(OpTrailingZeros)),
		"countLeadingOnes":   anyUnsigned(Uint32, countInverse(OpLeadingZeros)),
		"countTrailingOnes":  anyUnsigned(Uint32, countInverse(OpTrailingZeros)),

		"SignExtend32":      signExtend(Int32),
		"SignExtend64":      signExtend(Int64),
		"maskTrailingZeros": mask(OpShl, false),
		"maskTrailingOnes":  mask(OpShl, true),
		"maskLeadingZeros":  mask(OpShr, false),
		"maskLeadingOnes":   mask(OpShr, true),
		"min":               extreme(OpLt),
		"max":               extreme(OpGt),

		"numeric_limits::min": limit(false),
		"numeric_limits::max": limit(true),
	}
}

// libraryCall is one call of a library function.
type libraryCall struct {
	*cppChecker
	fun  *cpp.Name
	args []cpp.Expr
}

// has checks the numbers of template and plain arguments. More of the latter
// may be an overload that we lack.
func (l *libraryCall) has(templateArgs, args int) bool {
	switch {
	case len(l.args) > args && len(l.fun.Template) == 0 && templateArgs == 0:
		l.cannot(l.fun, "%s with %d arguments", l.fun.Text, len(l.args))
	case len(l.fun.Template) != templateArgs:
		l.mistake(l.fun, "wrong number of arguments in %s<...>: it takes %d", l.fun.Text, templateArgs)
	case len(l.args) != args:
		l.mistake(l.fun, "wrong number of arguments to %s: it takes %d", l.fun.Text, args)
	default:
		return true
	}
	return false
}

// width returns a constant number of bits, or nil.
func (l *libraryCall) width(x cpp.Expr) *Expr {
	e := l.as(Uint32, x)
	if e != nil && e.Op != OpConst {
		l.cannot(x, "a width that is not constant")
		return nil
	}
	return e
}

// typeArg returns the integer type in <...>, or zero.
func (l *libraryCall) typeArg() Type {
	if name, ok := l.fun.Template[0].(*cpp.Name); ok {
		if t, ok := cppType(name.Text); ok && t.IsInteger() {
			return t
		}
	}
	l.cannot(l.fun.Template[0], "this type")
	return 0
}

// genericArg returns an argument whose type is given in <...>, or else deduced.
func (l *libraryCall) genericArg(i int) *Expr {
	if l.fun.Template == nil {
		return l.number(l.expr(l.args[i]), l.args[i])
	}
	if t := l.typeArg(); t != 0 {
		return l.as(t, l.args[i])
	}
	return nil
}

func rangeTest(param Type, templateArgs int) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(templateArgs, 1) {
			return nil
		}
		width, zeros := l.width(l.fun.Template[0]), constant(Uint32, 0)
		if templateArgs == 2 {
			zeros = l.width(l.fun.Template[1])
		}
		x := l.as(param, l.args[0])
		switch {
		case width == nil || zeros == nil || x == nil:
			return nil
		case zeros.Value == 0:
			return fits(x, width.Value)
		case width.Value+zeros.Value > 64:
			l.mistake(l.fun, "the arguments in %s<...> add up to more than 64 bits", l.fun.Text)
			return nil
		}
		aligned := withConstant(OpEq, withConstant(OpAnd, x, 1<<zeros.Value-1), 0)
		return binary(OpLogicalAnd, fits(x, width.Value+zeros.Value), aligned)
	}
}

func rangeTestN(param Type) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(0, 2) {
			return nil
		}
		width, x := l.width(l.args[0]), l.as(param, l.args[1])
		if width == nil || x == nil {
			return nil
		}
		return fits(x, width.Value)
	}
}

// fits tests whether width bits hold x, as a number of x's signedness.
func fits(x *Expr, width uint64) *Expr {
	switch {
	case width >= 64:
		return truth(true)
	case width == 0:
		return withConstant(OpEq, x, 0)
	case !x.Type.IsSigned():
		return withConstant(OpLe, x, 1<<width-1)
	}
	half := uint64(1) << (width - 1)
	return binary(OpLogicalAnd, withConstant(OpGe, x, -half), withConstant(OpLt, x, half))
}

func fixed(param, result Type, expand func(*Expr) *Expr) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(0, 1) {
			return nil
		}
		if x := l.as(param, l.args[0]); x != nil {
			return convert(result, expand(x))
		}
		return nil
	}
}

func anyUnsigned(result Type, expand func(*Expr) *Expr) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(min(len(l.fun.Template), 1), 1) {
			return nil
		}
		x := l.genericArg(0)
		if x == nil {
			return nil
		}
		if !x.Type.IsInteger() || x.Type.IsSigned() {
			l.mistake(l.args[0], "%s needs an unsigned argument, but this is %v", l.fun.Text, x.Type)
			return nil
		}
		return convert(result, expand(x))
	}
}

func same(x *Expr) *Expr { return x }

func count(op Op) func(*Expr) *Expr {
	return func(x *Expr) *Expr { return build(op, Int64, x) }
}

func countInverse(op Op) func(*Expr) *Expr {
	return func(x *Expr) *Expr { return build(op, Int64, unary(OpComplement, x)) }
}

func bitLength(x *Expr) *Expr {
	return binary(OpSub, constant(Int64, uint64(x.Type.Bits())), build(OpLeadingZeros, Int64, x))
}

func floorLog2(x *Expr) *Expr { return withConstant(OpSub, bitLength(x), 1) }
func ceilLog2(x *Expr) *Expr  { return bitLength(withConstant(OpSub, x, 1)) }
func hasOneBit(x *Expr) *Expr { return withConstant(OpEq, build(OpOnesCount, Int64, x), 1) }

// isLowMask tests for ones from bit 0 up, and nothing above them.
func isLowMask(x *Expr) *Expr {
	carried := binary(OpAnd, x, withConstant(OpAdd, x, 1))
	return binary(OpLogicalAnd, withConstant(OpNe, x, 0), withConstant(OpEq, carried, 0))
}

// isRunOfOnes tests that exactly one set bit has no set bit just below it.
func isRunOfOnes(x *Expr) *Expr {
	return hasOneBit(binary(OpAnd, x, unary(OpComplement, withConstant(OpShl, x, 1))))
}

// signExtend takes the width either in <...> or as a second argument.
func signExtend(result Type) libraryFunc {
	return func(l *libraryCall) *Expr {
		templateArgs := min(len(l.fun.Template), 1)
		if !l.has(templateArgs, 2-templateArgs) {
			return nil
		}
		widthArg := l.args[len(l.args)-1]
		if templateArgs == 1 {
			widthArg = l.fun.Template[0]
		}
		x, width := l.as(result, l.args[0]), l.as(Uint32, widthArg)
		if x == nil || width == nil {
			return nil
		}
		all := uint64(result.Bits())
		switch {
		case width.Op == OpConst && width.Value > all:
			l.mistake(widthArg, "%s cannot extend from %d bits", l.fun.Text, width.Value)
			return nil
		case width.Op == OpConst && width.Value == 0:
			return constant(result, 0)
		}
		spare := binary(OpSub, constant(Uint32, all), width)
		return shift(OpShr, shift(OpShl, x, spare), spare)
	}
}

// mask shifts zeros into a word of ones, and may invert the result.
func mask(op Op, invert bool) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(1, 1) {
			return nil
		}
		t, n := l.typeArg(), l.as(Uint32, l.args[0])
		if t == 0 || n == nil {
			return nil
		}
		if t.IsSigned() {
			l.mistake(l.fun, "%s needs an unsigned type", l.fun.Text)
			return nil
		}
		e := shift(op, constant(t, ^uint64(0)), n)
		if invert {
			return unary(OpComplement, e)
		}
		return e
	}
}

// extreme returns the first argument if it compares so with the second.
func extreme(op Op) libraryFunc {
	return func(l *libraryCall) *Expr {
		if l.fun.Text != "std::min" && l.fun.Text != "std::max" || len(l.args) != 2 {
			l.cannot(l.fun, "this %s", l.fun.Text)
			return nil
		}
		x, y := l.genericArg(0), l.genericArg(1)
		if x == nil || y == nil {
			return nil
		}
		if x.Type != y.Type || x.Type == Bool {
			l.cannot(l.fun, "%s of %v and %v", l.fun.Text, x.Type, y.Type)
			return nil
		}
		return choose(binary(op, x, y), x, y)
	}
}

func limit(isGreatest bool) libraryFunc {
	return func(l *libraryCall) *Expr {
		if !l.has(1, 0) || l.typeArg() == 0 {
			return nil
		}
		t := l.typeArg()
		least := constant(t, bit(t.IsSigned())<<(t.Bits()-1))
		if isGreatest {
			return unary(OpComplement, least)
		}
		return least
	}
}
