package legalize

import (
	"fmt"
	"slices"
	"strings"

	rt "github.com/tdgo/tdgo/runtime"
)

// A LegalTable says what a target can select under which conditions. The
// generator derives it from the patterns. It must not be changed.
type LegalTable struct {
	// Conditions has an entry for each question about the subtarget: the name of
	// the feature that makes it true, or "" if no feature would simply add it.
	Conditions []string
	Facts      []Fact
	Promises   []Promise
}

// A Fact says one thing of some forms, wherever its conditions all hold.
type Fact struct {
	Kind  FactKind
	When  []int // indices in Conditions
	Forms []Form

	// With, if set, is the only type that the fact holds with: that of a count,
	// of a boolean, or of the integers of the node Wide.
	With rt.MVT

	Lacks  Orderings // of Selected: those that the fact does not cover
	Under  Form      // of SelectedUnder
	Wide   rt.Opcode // of Widened
	Method int       // of Tested, Offered and Taken: the number to give to Hooks
}

// A FactKind is what a Fact says of each of its forms.
type FactKind uint8

// The kinds of fact. The first three use only the Type of a form.
const (
	InRegisters    FactKind = iota // a register holds the type
	BooleanType                    // comparisons give it, and selects and branches take it
	ShiftCountType                 // counts have it
	Selected                       // a pattern or hook selects the form, whatever its operands
	SelectedUnder                  // the comparison is selected as the condition of Under
	Tested                         // the float constant is selected if Hooks.Accepts it
	Widened                        // the node Wide does it, on the next wider integer
	Offered                        // Hooks.Lower sees it first; a form with no Type stands for all
	Taken                          // the same, and the hook never declines
)

// String returns the name of k's constant.
func (k FactKind) String() string {
	names := strings.Fields("InRegisters BooleanType ShiftCountType Selected SelectedUnder Tested Widened Offered Taken")
	if int(k) >= len(names) {
		return fmt.Sprintf("FactKind(%d)", k)
	}
	return names[k]
}

// Orderings is a set that has bit i for runtime.Ordering i.
type Orderings uint8

// Results replace those of a node, in order. The zero Results replace nothing.
type Results = [2]rt.SDValue

// Hooks calls the methods that a LegalTable numbers.
type Hooks interface {
	Lower(method int, n *rt.SDNode) Results
	Accepts(method int, n *rt.SDNode) bool
}

func allHold(conditions []int, holds []bool) bool {
	return !slices.ContainsFunc(conditions, func(c int) bool { return !holds[c] })
}

// A Promise says that operations can be selected wherever its conditions all hold.
type Promise struct {
	When   []int
	Types  []rt.MVT
	Only   []rt.Opcode // if not empty, no other is promised
	Except []rt.Opcode
}

// FormsOf returns what p promises.
func FormsOf(p Promise) []Form {
	return slices.DeleteFunc(Forms(p.Types...), func(f Form) bool {
		return slices.Contains(p.Except, f.Op) || len(p.Only) > 0 && !slices.Contains(p.Only, f.Op)
	})
}

// Promised returns what the description promises, given which conditions hold.
func Promised(t *LegalTable, holds []bool) []Form {
	var forms []Form
	seen := map[Form]bool{}
	for _, p := range t.Promises {
		if !allHold(p.When, holds) {
			continue
		}
		for _, f := range FormsOf(p) {
			if !seen[f] {
				seen[f], forms = true, append(forms, f)
			}
		}
	}
	return forms
}

// orderings returns those with which an access of form f makes sense.
func (f Form) orderings() Orderings {
	const relaxed, strongest Orderings = 1 << rt.Monotonic, 1 << rt.SequentiallyConsistent
	const fenced Orderings = 1<<rt.Acquire | 1<<rt.Release | 1<<rt.AcquireRelease | strongest
	switch {
	case f.Op == rt.AtomicFence:
		return fenced
	case f.Op == rt.AtomicLoad:
		return relaxed | 1<<rt.Acquire | strongest
	case f.Op == rt.AtomicStore:
		return relaxed | 1<<rt.Release | strongest
	case f.isAtomic():
		return relaxed | fenced
	}
	return 1 << rt.NotAtomic
}
