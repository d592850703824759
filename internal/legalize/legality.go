package legalize

import "github.com/tdgo/tdgo/runtime"

// A Form is an operation on certain types.
type Form struct {
	Op runtime.Opcode

	// Type is that of the first result, of the value that a store writes, or
	// of the condition of a branch.
	Type runtime.MVT

	// From is the type of the operand of a conversion or comparison, the type that
	// SignExtendInReg names, or the type in memory. A bit count and FCopySign have
	// that of their last operand if it is not Type. Other operations have none.
	From runtime.MVT
	Ext  runtime.Extension // of a load
	Cond runtime.CondCode  // of a comparison
}

// Support says how a target comes by a Form. More is better.
type Support uint8

// The kinds of support.
const (
	Unsupported Support = iota
	Expanded            // the legalizer makes it of other operations
	Promoted            // the target has it in a wider type
	Lowered             // a hook turns it into other nodes while legalizing
	Native              // it can be selected as it is
)

// Legality is what the combiner needs to know of a target and its features.
type Legality interface {
	Support(form Form) Support

	// ShiftType returns the type of the count that shifts a value of type t.
	ShiftType(t runtime.MVT) runtime.MVT

	// SetCCType returns the type of a comparison of two values of type operand.
	SetCCType(operand runtime.MVT) runtime.MVT
}
