package isel

import (
	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/runtime"
)

// A Form is an operation on certain types. Its String method gives text such as
// "fp_to_sint i32 from f64", and its fields are:
//
//	Op   runtime.Opcode
//	Type runtime.MVT       // of the first result, of a stored value, or of a branch's condition
//	From runtime.MVT       // of the operand of a conversion or comparison, or in memory
//	Ext  runtime.Extension // of a load
//	Cond runtime.CondCode  // of a comparison
type Form = legalize.Form

// A LegalizeError reports an operation that can be neither selected nor expanded.
type LegalizeError struct {
	Form    Form
	Tag     runtime.Tag
	Missing []string // features that would together make it possible
	Reason  string
}

// Error names the operation, its tag and the reason.
func (e *LegalizeError) Error() string { return (*legalize.Error)(e).Error() }

// Results are what a lower hook puts in the place of a node's results, in
// order. The zero Results replace nothing.
type Results [2]runtime.SDValue

// Known tells which bits of an integer are always 0, and which are always 1.
// Neither mask has a bit beyond the integer's width.
type Known struct{ Zero, One uint64 }

// KnownBits returns what the nodes nearest to v prove about its bits. It knows
// nothing of vectors, floats, instructions or a target's own nodes.
func KnownBits(v runtime.SDValue) Known { return Known(legalize.KnownBits(v)) }

// SignBits returns how many of the highest bits of v are known to be equal: at least 1.
func SignBits(v runtime.SDValue) int { return legalize.SignBits(v) }
