package randomfunc

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

type value struct {
	codegen.Value
	typ     runtime.MVT
	isExact bool // it is not a NaN with undefined bits
}

func (f *function) keep(v value) { f.pool, f.unused = append(f.pool, v), append(f.unused, v) }

func (f *function) constant(t runtime.MVT) value { return value{f.ConstantBits(t, f.bits(t)), t, true} }

// operand returns a value of type t: an earlier one, a variable's, a constant or a new one.
func (f *function) operand(t runtime.MVT) value {
	if i := slices.IndexFunc(f.unused, func(v value) bool { return v.typ == t }); i >= 0 && f.oneIn(2) {
		v := f.unused[i]
		f.unused = slices.Delete(f.unused, i, i+1)
		return v
	}
	for range 8 {
		switch n := f.IntN(32); {
		case n < 14 && len(f.pool) > 0:
			if v := pick(f.generator, f.pool...); v.typ == t {
				return v
			}
		case n < 30 && len(f.variables) > 0:
			if v := pick(f.generator, f.variables...); v.typ == t {
				return value{Value: f.Get(v.Variable), typ: t}
			}
		case n == 31:
			return f.constant(t)
		}
	}
	if f.oneIn(4) {
		return f.compute(t)
	}
	return f.load(t)
}

// exact returns v, but one number in place of any NaN that may have undefined bits.
func (f *function) exact(v value) codegen.Value {
	if v.isExact || !isFloat(v.typ) {
		return v.Value
	}
	return f.Select(f.SetCC(runtime.SetUO, v.Value, v.Value), f.ConstantFP(v.typ, 42.5), v.Value)
}

// second returns an operand that is often a constant.
func (f *function) second(t runtime.MVT) codegen.Value {
	if f.oneIn(3) {
		return f.constant(t).Value
	}
	return f.operand(t).Value
}

func sameWidth(t runtime.MVT) runtime.MVT {
	return [...]runtime.MVT{runtime.I32: runtime.F32, runtime.I64: runtime.F64, runtime.F32: runtime.I32, runtime.F64: runtime.I64}[t]
}

// resize converts between integer types.
func (f *function) resize(x codegen.Value, t runtime.MVT) codegen.Value {
	switch from := f.Type(x); {
	case from > t:
		return f.Convert(runtime.Truncate, t, x)
	case from < t:
		return f.Convert(pick(f.generator, runtime.SignExtend, runtime.ZeroExtend), t, x)
	}
	return x
}

// compute returns the result of a new operation.
func (f *function) compute(t runtime.MVT) value {
	switch n := f.IntN(12); {
	case n == 0:
		return f.load(t)
	case n == 1:
		condition, x, y := f.operand(runtime.I1), f.operand(t), pick(f.generator, f.operand, f.constant)(t)
		return value{f.Select(condition.Value, x.Value, y.Value), t, x.isExact && y.isExact}
	case n == 2 && sameWidth(t) != runtime.NoType:
		return value{f.Convert(runtime.Bitcast, t, f.exact(f.operand(sameWidth(t)))), t, true}
	case isFloat(t):
		return f.float(t)
	case t == runtime.I1 && n > 5:
		return f.compare()
	}
	return value{f.integer(t), t, true}
}

func (f *function) compare() value {
	t := f.anyType()
	first, last := runtime.SetEQ, runtime.SetUGE
	if isFloat(t) {
		first, last = runtime.SetULT, runtime.SetUO
	}
	cc := first + runtime.CondCode(f.IntN(int(last-first)+1))
	return value{f.SetCC(cc, f.operand(t).Value, f.second(t)), runtime.I1, true}
}

func (f *function) integer(t runtime.MVT) codegen.Value {
	between := func(first, last runtime.Opcode) runtime.Opcode {
		return first + runtime.Opcode(f.IntN(int(last-first)+1))
	}
	switch f.IntN(16) {
	case 0, 1:
		return f.resize(f.operand(f.integerType()).Value, t)
	case 2, 3:
		return f.shift(between(runtime.Shl, runtime.Rotr), t)
	case 4:
		if op := between(runtime.Abs, runtime.Ctpop); op != runtime.BSwap || t >= runtime.I16 {
			return f.Unary(op, f.operand(t).Value)
		}
	case 5:
		if t != runtime.I1 || f.oneIn(16) {
			x, y := f.operand(t).Value, f.second(t)
			if !f.oneIn(16) {
				y = f.BinaryImm(runtime.Or, y, pick[int64](f.generator, 1, 2)&(1<<t.Bits()-1))
			}
			return f.Binary(between(runtime.SDiv, runtime.URem), x, y)
		}
	case 6:
		result, overflow := f.Checked(between(runtime.SAddO, runtime.UMulO), f.operand(t).Value, f.second(t))
		f.keep(value{overflow, runtime.I1, true})
		return result
	case 7:
		return f.fromFloat(t)
	case 8:
		if from := f.integerType(); from < t && f.oneIn(4) {
			return f.BinaryImm(runtime.And, f.Convert(runtime.AnyExtend, t, f.operand(from).Value), 1<<from.Bits()-1)
		} else if from < t {
			return f.SignExtendInReg(f.operand(t).Value, from)
		}
	case 9:
		return f.Binary(pick(f.generator, runtime.MulHS, runtime.MulHU, between(runtime.SMin, runtime.UMax)), f.operand(t).Value, f.second(t))
	}
	op := pick(f.generator, runtime.Add, runtime.Add, runtime.Sub, runtime.Mul, runtime.And, runtime.Or, runtime.Xor, runtime.Xor)
	return f.Binary(op, f.operand(t).Value, f.second(t))
}

// divide makes a division that may well trap, and a user that could draw it ahead of its guard.
func (f *function) divide() {
	t := pick(f.generator, runtime.I64, runtime.I64, f.integerType())
	operand := func() codegen.Value {
		if f.Pinned > 0 && f.oneIn(2) {
			return f.resize(f.ReadPinned(f.IntN(f.Pinned)), t)
		}
		return f.operand(t).Value
	}
	x, y, other := operand(), operand(), operand()
	if f.oneIn(4) {
		y = f.Binary(runtime.And, y, f.ConstantBits(t, 3))
	} else if f.oneIn(2) {
		y = f.Binary(runtime.Or, y, f.ConstantBits(t, 1))
	}
	quotient := f.Binary(pick(f.generator, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, y)
	f.keep(value{f.Binary(pick(f.generator, runtime.Add, runtime.Sub, runtime.Mul, runtime.Xor, runtime.UMin), quotient, other), t, true})
}

// shift keeps the count below the width, or discards the result if it is not.
func (f *function) shift(op runtime.Opcode, t runtime.MVT) codegen.Value {
	x, width := f.operand(t).Value, int64(t.Bits())
	countType := max(pick(f.generator, t, t, f.integerType()), runtime.I8)
	if f.oneIn(2) {
		return f.Binary(op, x, f.Constant(countType, f.Int64N(width)))
	}
	count := f.operand(countType).Value
	switch {
	case op == runtime.Rotl || op == runtime.Rotr:
		return f.Binary(op, x, count)
	case f.oneIn(4):
		count = f.BinaryImm(runtime.And, count, 2*width-1)
		return f.Select(f.SetCC(runtime.SetULT, count, f.Constant(countType, width)), f.Binary(op, x, count), f.second(t))
	}
	return f.Binary(op, x, f.BinaryImm(runtime.And, count, width-1))
}

func (f *function) fromFloat(t runtime.MVT) codegen.Value {
	from := f.floatType()
	x := f.operand(from).Value
	if t == runtime.I1 || f.oneIn(2) {
		return f.Convert(pick(f.generator, runtime.FPToSIntSat, runtime.FPToUIntSat), t, x)
	}
	op, limit, magnitude := runtime.FPToSInt, float64(uint64(1)<<(t.Bits()-1)), f.Unary(runtime.FAbs, x)
	if f.oneIn(2) {
		op, limit, x = runtime.FPToUInt, 2*limit, magnitude
	}
	return f.Select(f.SetCC(runtime.SetOLT, magnitude, f.ConstantFP(from, limit)), f.Convert(op, t, x), f.second(t))
}

func (f *function) float(t runtime.MVT) value {
	var result codegen.Value
	switch f.IntN(10) {
	case 0, 1:
		return value{f.Convert(pick(f.generator, runtime.SIntToFP, runtime.UIntToFP), t, f.operand(f.integerType()).Value), t, true}
	case 2:
		x := f.operand(t)
		if f.oneIn(3) {
			return value{f.Binary(runtime.FCopySign, x.Value, f.exact(f.operand(f.floatType()))), t, x.isExact}
		}
		return value{f.Unary(pick(f.generator, runtime.FNeg, runtime.FAbs), x.Value), t, x.isExact}
	case 3:
		result = f.Unary(pick(f.generator, runtime.FSqrt, runtime.FCeil, runtime.FFloor, runtime.FTrunc, runtime.FRoundEven), f.operand(t).Value)
	case 4:
		if t == runtime.F32 {
			result = f.Convert(runtime.FPRound, t, f.operand(runtime.F64).Value)
		} else {
			result = f.Convert(runtime.FPExtend, t, f.operand(runtime.F32).Value)
		}
	case 5:
		if f.FMA {
			result = f.Node(runtime.FMA, t, f.operand(t).Value, f.operand(t).Value, f.second(t))
			break
		}
		fallthrough
	default:
		op := pick(f.generator, runtime.FAdd, runtime.FSub, runtime.FMul, runtime.FDiv, runtime.FMinimum, runtime.FMaximum)
		result = f.Binary(op, f.operand(t).Value, f.second(t))
	}
	return value{Value: result, typ: t}
}
