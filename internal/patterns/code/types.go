package code

// Type is the type of an expression.
type Type uint8

// The types. MVT holds a [ValueType], and SDValue a value of the DAG.
const (
	Bool Type = iota + 1
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	MVT
	SDValue
)

// String returns the type's name in Go, without its package.
func (t Type) String() string {
	return [...]string{
		"invalid", "bool", "int8", "int16", "int32", "int64",
		"uint8", "uint16", "uint32", "uint64", "MVT", "SDValue",
	}[t]
}

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return Int8 <= t && t <= Uint64 }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return Int8 <= t && t <= Int64 }

// Bits returns the width of an integer type.
func (t Type) Bits() int { return 8 << ((t - Int8) % 4) }

func (t Type) unsigned() Type {
	if t.IsSigned() {
		return t - Int8 + Uint8
	}
	return t
}

// wrap reduces v to t, and extends it again by t's sign. Every integer is held
// in this form.
func (t Type) wrap(v uint64) uint64 {
	if !t.IsInteger() {
		return v
	}
	spare := 64 - t.Bits()
	if t.IsSigned() {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// ValueType is a machine value type that a block can name. The zero value
// stands for any other type, or for one that is not known.
type ValueType uint8

// The value types.
const (
	I1 ValueType = iota + 1
	I8
	I16
	I32
	I64
	F32
	F64
)

// ValueTypeNamed returns the type that TableGen spells so, or zero.
func ValueTypeNamed(name string) ValueType {
	for t := I1; t <= F64; t++ {
		if t.String() == name {
			return t
		}
	}
	return 0
}

// String returns the type's name in TableGen.
func (t ValueType) String() string {
	return [...]string{"?", "i1", "i8", "i16", "i32", "i64", "f32", "f64"}[t]
}

// Bits returns the type's width.
func (t ValueType) Bits() int {
	return [...]int{0, 1, 8, 16, 32, 64, 32, 64}[t]
}

// IsInteger reports whether t is one of the integer types.
func (t ValueType) IsInteger() bool { return I1 <= t && t <= I64 }

// SignExtend returns the low bits of v that t holds, extended by their sign.
// A type that is not an integer leaves v as it is.
func (t ValueType) SignExtend(v int64) int64 {
	if !t.IsInteger() {
		return v
	}
	spare := 64 - t.Bits()
	return v << spare >> spare
}
