package patterns

import (
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/meanings"
	"github.com/tdgo/tdgo/internal/patterns/plan"
	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A HookSet reports whether the back end's Selector will have a hand-written
// method of a given name. A nil HookSet is empty.
type HookSet func(method string) bool

func (h HookSet) has(method string) bool { return h != nil && h(method) }

// Narrow returns t without the patterns that a feature string, such as
// "rv64gc" or "+m,-c", rules out. A condition that is a hook rules nothing out.
func (t *Target) Narrow(features string, hooks HookSet) (*Target, error) {
	narrow, err := machine.Narrow(t.records, t.model(), features, hooks.has)
	if err != nil {
		return nil, err
	}
	return &Target{sealedTarget: opaque.Seal(narrow), records: t.records, isNarrowed: true}, nil
}

// A Plan is all that is decided about a back end: its decision tree, what is
// legal, and its tables. [github.com/tdgo/tdgo/emit] writes it as Go.
type Plan struct{ sealedPlan }

type sealedPlan = opaque.Box[plan.Plan]

// Plan returns the plan of a back end, and any warnings. It leaves out the
// patterns that need a hook which is not in hooks, or code that tdgo cannot
// express. The error is a [tdfront.Diagnostics].
func (t *Target) Plan(hooks HookSet) (*Plan, tdfront.Diagnostics, error) {
	decisions := tree.Build(t.model(), hooks.has)
	tables, ofTables := machine.Load(t.records, decisions)
	legality, ofLegality := legal.Derive(t.records, decisions)
	jobs, ofJobs := roles.Load(t.records, decisions)
	stated, ofMeanings := meanings.Load(t.records, decisions)
	diagnostics := slices.Concat(ofTables, ofLegality, ofJobs, ofMeanings)
	if err := diagnostics.Err(); err != nil {
		return nil, nil, err
	}
	if t.isNarrowed {
		legality.DropClaims()
	}
	return &Plan{opaque.Seal(&plan.Plan{
		Tree: decisions, Machine: tables, Legal: legality, Roles: jobs, IsForLLVM: t.isForLLVM(), IsNarrowed: t.isNarrowed,
		Records: t.records, Meanings: stated, StatesMeanings: len(t.records.DerivedFrom("Meaning")) > 0,
	})}, diagnostics, nil
}

// isForLLVM reports whether t builds on LLVM's own classes, and has no Go and no promise.
func (t *Target) isForLLVM() bool {
	base := t.records.Class("Target")
	return base != nil && base.Pos().File().Origin() != tdfront.FromFallback &&
		len(t.records.DerivedFrom("Promise")) == 0 && !t.model().HasGoBlock()
}
