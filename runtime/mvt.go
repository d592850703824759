package runtime

import "strconv"

// An MVT is the type of a value. Names are stable; numbers are not.
type MVT uint16

// The types that every target has. A generated package numbers the rest of its
// description's types, such as vectors, from FirstTargetType.
const (
	NoType  MVT = iota // of an invalid value
	Chain              // orders side effects
	Glue               // keeps two nodes adjacent
	Other              // of a block, condition code or type used as an operand
	Untyped            // of a register with no single type, such as a tuple
	I1
	I8
	I16
	I32
	I64
	F32
	F64
	FirstTargetType
)

// A TypeKind says what the bits of a value, or of each of its lanes, mean.
type TypeKind uint8

// The kinds of type.
const (
	Opaque TypeKind = iota
	Integer
	Float
)

// TypeInfo describes an MVT.
type TypeInfo struct {
	Name     string
	Kind     TypeKind
	Bits     int  // of the whole value; the minimum, if Scalable
	Lanes    int  // 0 for a scalar
	Element  MVT  // of a vector
	Scalable bool // the size is a multiple that only the hardware knows
}

var builtinTypes = [FirstTargetType]struct {
	ident string
	TypeInfo
}{
	NoType:  {"NoType", TypeInfo{Name: "invalid"}},
	Chain:   {"Chain", TypeInfo{Name: "ch"}},
	Glue:    {"Glue", TypeInfo{Name: "glue"}},
	Other:   {"Other", TypeInfo{Name: "Other"}},
	Untyped: {"Untyped", TypeInfo{Name: "untyped"}},
	I1:      {"I1", TypeInfo{Name: "i1", Kind: Integer, Bits: 1}},
	I8:      {"I8", TypeInfo{Name: "i8", Kind: Integer, Bits: 8}},
	I16:     {"I16", TypeInfo{Name: "i16", Kind: Integer, Bits: 16}},
	I32:     {"I32", TypeInfo{Name: "i32", Kind: Integer, Bits: 32}},
	I64:     {"I64", TypeInfo{Name: "i64", Kind: Integer, Bits: 64}},
	F32:     {"F32", TypeInfo{Name: "f32", Kind: Float, Bits: 32}},
	F64:     {"F64", TypeInfo{Name: "f64", Kind: Float, Bits: 64}},
}

// LookupType returns the built-in type whose String is name.
func LookupType(name string) (MVT, bool) {
	for t := Chain; t < FirstTargetType; t++ {
		if builtinTypes[t].Name == name {
			return t, true
		}
	}
	return NoType, false
}

// Bits returns the width of a built-in type, and 0 for any other; see
// [Description.Type] for those.
func (t MVT) Bits() int {
	if t >= FirstTargetType {
		return 0
	}
	return builtinTypes[t].Bits
}

// String returns the name of a built-in type, and the number of any other.
func (t MVT) String() string {
	if t >= FirstTargetType {
		return "MVT(" + strconv.Itoa(int(t)) + ")"
	}
	return builtinTypes[t].Name
}

// GoString returns t as a Go expression.
func (t MVT) GoString() string {
	if t >= FirstTargetType {
		return "runtime." + t.String()
	}
	return "runtime." + builtinTypes[t].ident
}

// isData reports whether t is the type of something other than an ordering.
func (t MVT) isData() bool { return t > Glue }
