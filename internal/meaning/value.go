package meaning

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

type value = interp.Value

// number returns a constant that has no type yet. It takes that of whatever it meets.
func number(n int64) value { return value{Bits: uint64(n)} }

func isNumber(v value) bool { return v.Type == runtime.NoType }

func isFloat(t runtime.MVT) bool { return t == runtime.F32 || t == runtime.F64 }

func isInteger(t runtime.MVT) bool { return runtime.I1 <= t && t <= runtime.I64 }

func ones(bits int) uint64 { return 1<<bits - 1 }

func byteSize(t runtime.MVT) uint64 { return uint64(t.Bits()+7) / 8 }

func partly(t runtime.MVT, bits, undefined uint64) value {
	mask := ones(t.Bits())
	return value{Type: t, Bits: bits &^ undefined & mask, Undefined: undefined & mask}
}

// resize returns the low bits of v as type t. Any new bits are undefined.
func resize(v value, t runtime.MVT) value {
	if isNumber(v) {
		return interp.Bits(t, v.Bits)
	}
	return partly(t, v.Bits, v.Undefined|^ones(v.Type.Bits()))
}

// extract returns the bits of v from an offset on, as type t.
func extract(v value, offset int, t runtime.MVT) value {
	v = resize(v, runtime.I64)
	return partly(t, v.Bits>>offset, v.Undefined>>offset|^ones(64-offset))
}

// insert returns whole with so many bits at an offset taken from part.
func insert(whole, part value, offset, size int) value {
	part = resize(part, runtime.I64)
	mask := ones(size) << offset
	return partly(whole.Type, whole.Bits&^mask|part.Bits<<offset&mask, whole.Undefined&^mask|part.Undefined<<offset&mask)
}

// allows reports whether got has each bit that want defines.
func allows(want, got value) bool {
	got = resize(got, want.Type)
	return want.Allows(got.Bits) && got.Undefined&^want.Undefined == 0
}

// convert gives v the type t, if it has none or is a truth value.
func convert(v value, t runtime.MVT) (converted value, ok bool) {
	if t == runtime.NoType || v.Type == t {
		return v, true
	}
	return partly(t, v.Bits, v.Undefined), isNumber(v) || v.Type == runtime.I1 && isInteger(t)
}

// typed makes a number an I64.
func typed(v value) value {
	if isNumber(v) {
		v.Type = runtime.I64
	}
	return v
}
