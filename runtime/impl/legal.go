package impl

import (
	"errors"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

type (
	// A LegalTable says what a target can select: its Facts and Promises each
	// hold when some of its Conditions on the subtarget do.
	LegalTable = legalize.LegalTable
	// A Fact says one thing, its Kind, of some Forms.
	Fact = legalize.Fact
	// A FactKind is what a Fact says.
	FactKind = legalize.FactKind
	// Orderings is a set that has bit i for runtime.Ordering i.
	Orderings = legalize.Orderings
	// A Promise says that the operations on some Types can all be selected.
	Promise = legalize.Promise
)

// The kinds of Fact. The first three use only the Type of a form.
const (
	InRegisters    = legalize.InRegisters    // a register holds the type
	BooleanType    = legalize.BooleanType    // comparisons give it, and selects and branches take it
	ShiftCountType = legalize.ShiftCountType // counts have it
	Selected       = legalize.Selected       // a pattern or hook selects the form, whatever its operands
	SelectedUnder  = legalize.SelectedUnder  // the comparison is selected as the condition of Under
	Tested         = legalize.Tested         // the float constant is selected if LegalHooks.Accepts it
	Widened        = legalize.Widened        // the node Wide does it, on the next wider integer
	Offered        = legalize.Offered        // LegalHooks.Lower sees it first; a form with no Type stands for all
	Taken          = legalize.Taken          // the same, and the hook never declines
)

// LegalHooks calls the methods that the facts of a LegalTable number.
type LegalHooks interface {
	Lower(method int, n *runtime.SDNode) [2]runtime.SDValue
	Accepts(method int, n *runtime.SDNode) bool
}

// A Legalizer is the memory that a Selector reuses to legalize. The zero
// Legalizer is ready. In its methods, holds says which conditions of table do.
type Legalizer struct{ legalizer legalize.Legalizer }

// Legalize is the body of [isel.Target.Legalize].
func (l *Legalizer) Legalize(dag *runtime.DAG, table *LegalTable, holds []bool, hooks LegalHooks) error {
	err := l.legalizer.Legalize(dag, table, holds, hooks)
	if refusal := (*legalize.Error)(nil); errors.As(err, &refusal) {
		return (*isel.LegalizeError)(refusal)
	}
	return err
}

// BooleanType is the body of [isel.Target.BooleanType].
func (l *Legalizer) BooleanType(table *LegalTable, holds []bool) runtime.MVT {
	return l.legalizer.BooleanType(table, holds)
}

// Promised returns the forms of the promises whose conditions hold.
func Promised(table *LegalTable, holds []bool) []isel.Form { return legalize.Promised(table, holds) }
