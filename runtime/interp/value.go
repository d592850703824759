// Package interp is the definition, in code, of what each generic operation
// means on scalars. [Eval] applies one operation to values, and [Machine.Run]
// runs a whole DAG.
//
// A [Value] tracks which of its bits are undefined. To check a translation,
// run the original as it is, run the translation with [Machine.Fill] set or on
// real hardware, and ask whether the first result [Value.Allows] the second.
package interp

import (
	"fmt"
	"math"

	"github.com/tdgo/tdgo/runtime"
)

// A Value is a scalar, some of whose bits may be undefined.
type Value struct {
	Type      runtime.MVT
	Bits      uint64 // 0 where undefined, and above the width of Type
	Undefined uint64 // a mask
}

// Bits returns the value of type t that has the low bits of pattern.
func Bits(t runtime.MVT, pattern uint64) Value { return partly(t, pattern, 0) }

// Int returns the integer of type t that has the low bits of value.
func Int(t runtime.MVT, value int64) Value { return Bits(t, uint64(value)) }

// Float returns an F64, or the nearest F32. For a NaN it returns [NaN].
func Float(t runtime.MVT, value float64) Value {
	switch {
	case math.IsNaN(value):
		return NaN(t)
	case t == runtime.F32:
		return Bits(t, uint64(math.Float32bits(float32(value))))
	}
	return Bits(t, math.Float64bits(value))
}

// NaN returns a quiet NaN whose sign and payload are undefined.
func NaN(t runtime.MVT) Value {
	quiet := exponentMask(t) | exponentMask(t)>>1
	return partly(t, quiet, ^quiet)
}

// Undefined returns a value of which no bit is defined.
func Undefined(t runtime.MVT) Value { return partly(t, 0, math.MaxUint64) }

// Condition returns the last operand of a SetCC.
func Condition(cc runtime.CondCode) Value { return Value{Type: runtime.Other, Bits: uint64(cc)} }

// ValueType returns the last operand of a SignExtendInReg or a saturating conversion.
func ValueType(t runtime.MVT) Value { return Value{Type: runtime.Other, Bits: uint64(t)} }

func partly(t runtime.MVT, pattern, undefined uint64) Value {
	return Value{t, pattern &^ undefined & mask(t), undefined & mask(t)}
}

func boolean(t runtime.MVT, holds bool) Value {
	if holds {
		return Bits(t, 1)
	}
	return Bits(t, 0)
}

// Int returns v as a signed integer.
func (v Value) Int() int64 { return signed(v.Type, v.Bits) }

// Float returns the value of an F32 or F64.
func (v Value) Float() float64 {
	if v.Type == runtime.F32 {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// Allows reports whether pattern agrees with v in each of v's defined bits.
// Bits above the width of v do not matter.
func (v Value) Allows(pattern uint64) bool { return (pattern^v.Bits)&^v.Undefined&mask(v.Type) == 0 }

// String returns text such as "i32 0xff" or "i64 0xff (undefined: 0xff00)".
func (v Value) String() string {
	if v.Undefined != 0 {
		return fmt.Sprintf("%s %#x (undefined: %#x)", v.Type, v.Bits, v.Undefined)
	}
	return fmt.Sprintf("%s %#x", v.Type, v.Bits)
}

// resize returns the low bits of v as type t. Any new bits are undefined.
func (v Value) resize(t runtime.MVT) Value { return partly(t, v.Bits, v.Undefined|^mask(v.Type)) }

// isVague reports whether the undefined bits of v matter to arithmetic, as those of a NaN do not.
func (v Value) isVague() bool {
	return v.Undefined != 0 && (!isFloat(v.Type) || !math.IsNaN(v.Float()))
}

func isFloat(t runtime.MVT) bool { return t == runtime.F32 || t == runtime.F64 }

func mask(t runtime.MVT) uint64 { return 1<<t.Bits() - 1 }

func signBit(t runtime.MVT) uint64 { return mask(t) ^ mask(t)>>1 }

func exponentMask(t runtime.MVT) uint64 { return Float(t, math.Inf(1)).Bits }

func signed(t runtime.MVT, pattern uint64) int64 {
	shift := 64 - t.Bits()
	return int64(pattern) << shift >> shift
}
