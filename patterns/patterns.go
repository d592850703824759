// Package patterns turns the records of a target description into typed,
// ordered selection patterns.
//
// [Load] works in four phases. It reads the target: types, registers, operands,
// instructions and nodes. It infers each pattern: fragments are inlined, types
// are narrowed to a fixed point, and the pattern is repeated for each hardware
// mode and each order of commutative operands. It infers the flags of the
// instructions from their patterns. And it sorts the patterns as LLVM does.
//
// A [Target] can be listed and vetted. [Target.Plan] then factors its patterns
// into a decision tree, and derives the tables of a back end.
package patterns

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/flags"
	"github.com/tdgo/tdgo/patterns/internal/infer"
	"github.com/tdgo/tdgo/patterns/internal/rank"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

// A Target is a description whose patterns are typed and ordered. It does not change.
type Target struct {
	sealedTarget
	records    *tdfront.Records
	isNarrowed bool
}

type sealedTarget = opaque.Box[model.Target]

func (t *Target) model() *model.Target { return opaque.Open(t) }

// Load returns the target that records describe, and any warnings. If the
// description is wrong, the error is a [tdfront.Diagnostics] that has one error
// for each bad pattern; if ctx ends first, it is the context's error.
func Load(ctx context.Context, records *tdfront.Records) (*Target, tdfront.Diagnostics, error) {
	description, err := read.Read(ctx, records)
	if diagnostics := tdfront.Diagnostics(nil); errors.As(err, &diagnostics) {
		err = tidy(records, diagnostics)
	}
	if err != nil {
		return nil, nil, err
	}
	diagnostics, err := infer.Patterns(ctx, description, infer.DefaultLimits())
	if err != nil {
		return nil, nil, err
	}
	target := description.Target
	// A bad pattern might have decided the flags that are now unset.
	guess := description.GuessFlags || diagnostics.Err() != nil
	ranked := make(chan []*model.Pattern, 1)
	go func(patterns []*model.Pattern) { ranked <- rank.Sorted(patterns) }(target.Patterns)
	diagnostics = tidy(records, slices.Concat(description.Warnings, diagnostics, mixIn(records, target), flags.Infer(target, guess)))
	target.Patterns = <-ranked
	if err := diagnostics.Err(); err != nil {
		return nil, nil, err
	}
	return &Target{sealedTarget: opaque.Seal(target), records: records}, diagnostics, nil
}

// tidy sorts diagnostics by place, and drops those that only repeat a mistake
// for another instance of a class or multiclass.
func tidy(records *tdfront.Records, diagnostics tdfront.Diagnostics) tdfront.Diagnostics {
	files := map[*tdfront.File]int{}
	for i, file := range records.Files() {
		files[file] = i
	}
	compare := func(a, b tdfront.Diagnostic) int {
		return cmp.Or(
			cmp.Compare(files[a.Pos.File()], files[b.Pos.File()]),
			cmp.Compare(a.Pos.Offset(), b.Pos.Offset()),
			cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(diagnostics, compare)
	return slices.CompactFunc(diagnostics, func(a, b tdfront.Diagnostic) bool { return compare(a, b) == 0 })
}
