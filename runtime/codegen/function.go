package codegen

import (
	"context"
	"fmt"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// A Signature gives the types that a function takes and returns.
type Signature struct {
	Params, Results []runtime.MVT
}

// Equal reports whether s and other have the same types.
func (s Signature) Equal(other Signature) bool { return ir.Signature(s).Equal(ir.Signature(other)) }

// String returns text such as "(i32, f64) -> (i64)".
func (s Signature) String() string { return ir.TypeList(s.Params) + " -> " + ir.TypeList(s.Results) }

// A Function is well-formed code for any target, from a [Builder] or from [Parse].
// Many goroutines may compile or interpret it at once.
type Function struct {
	body ir.Function
}

// Name returns the symbol that f defines.
func (f *Function) Name() string { return f.body.Name }

// Signature returns the types of f, which must not be changed.
func (f *Function) Signature() Signature { return Signature(f.body.Signature) }

// A HostFunc is a Go function that generated or interpreted code can call.
//
// A value is the low bits of a uint64. The other bits are zero in args, and are
// ignored in results. Call must not keep either slice. If it returns an error,
// the calling code stops with that error.
type HostFunc struct {
	Signature Signature
	Call      func(ctx context.Context, args, results []uint64) error
}

// A TrapCode is a 16-bit number that says why a function stopped. Its String
// method names those that operations raise.
type TrapCode = ir.TrapCode

// The codes that operations raise.
const (
	DivideByZero    = ir.DivideByZero
	IntegerOverflow = ir.IntegerOverflow // of the least integer divided by -1
	StackOverflow   = ir.StackOverflow

	// FirstUserTrap and the codes after it are the user's.
	FirstUserTrap = ir.FirstUserTrap
)

// A TrapError reports that code stopped at a trap.
type TrapError struct {
	Code     TrapCode
	Tag      runtime.Tag // of the operation; for StackOverflow, of the first that was added to the function
	Function string
}

// Error names the trap, the function and the tag.
func (e *TrapError) Error() string {
	return fmt.Sprintf("%s in %s at tag %d", e.Code, e.Function, e.Tag)
}
