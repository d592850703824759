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
//
// Load reads the classes of LLVM 16 and of LLVM 22. A pattern gets its types so:
//
//  1. Each fragment is replaced by what it stands for. Each alternative of a
//     PatFrags gives a pattern of its own, and null_frag cancels the pattern.
//  2. Each value starts with a set of possible types, for each hardware mode. Casts,
//     leaves, type profiles, intrinsic signatures and instruction operands narrow the
//     sets until none changes. A constraint that meets a value of which nothing is
//     known starts from the types that some register class holds.
//  3. Nodes with one name share one type, and a name in the result takes its type from
//     the source. A register class that is the whole result may change the type, as
//     in Pat<(v2i64 (bitconvert (v4i32 VR:$a))), (v2i64 VR:$a)>.
//  4. The roots of source and result share their types. An unnamed bitconvert between
//     equal types is dropped. If only an instruction inside the result still has a
//     choice, it takes the type that is defined first.
//  5. Variants are added, with commutative operands swapped, and with three terms of an
//     associative node regrouped. A variant is left out if it puts a constant on the
//     left, moves a physical register, or repeats a source that has the same predicates.
//  6. A pattern whose types depend on the mode is repeated for each mode in which every
//     node has a type.
//
// iPTR gives way to a single integer type, and stays if there are several. A constant
// must fit its type, signed or unsigned, in each mode that is left. A cast on a
// fragment's operand types the fragment's own nodes, but does not restrict what is passed in.
//
// The first pattern that gives an instruction alone sets those of mayLoad, mayStore and
// hasSideEffects that are unset. With no such pattern, the instruction is taken to have
// side effects. A pattern that loads, stores or has side effects needs an instruction that says so.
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
