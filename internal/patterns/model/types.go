package model

// A TypeKind says what a type holds, or what its lanes do.
type TypeKind uint8

// The kinds of type.
const (
	OtherType TypeKind = iota // Other, Glue, Untyped, tuples and opaque types
	IntType
	FloatType
	PointerType    // iPTR: the target's integer for pointers
	OverloadedType // iAny and its kin; never the type of a pattern's node
)

// A ValueType is a machine value type. It is known by its Name, which is
// spelt as LLVM 22 prints it: "i32", "v4f32", "iPTR", "Other", "Glue", "Untyped".
type ValueType struct {
	Def
	Index       int // in Target.Types
	Kind        TypeKind
	Bits        int        // of the whole value; the least, if it is scalable
	Lanes       int        // 0 unless it is a vector
	Element     *ValueType // nil unless it is a vector
	Scalable    bool
	Capability  bool // a CHERI capability
	TupleFields int  // 0 unless it is a tuple of vector registers
}

// IsVector reports whether t is a fixed or scalable vector.
func (t *ValueType) IsVector() bool { return t.Element != nil }

// Scalar returns the type of a vector's lanes, or else t.
func (t *ValueType) Scalar() *ValueType {
	if t.IsVector() {
		return t.Element
	}
	return t
}
