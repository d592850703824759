// Package infer turns the patterns of a description into typed trees.
//
// Each record goes through these steps, apart from all others:
//
//	parse.go     dags to trees, with casts applied
//	expand.go    fragments inlined, giving a source tree for each alternative
//	steps.go     the trees' type constraints, as one flat list
//	solve.go     that list, applied until no set of types changes
//	check.go     what must hold of the typed trees
//	variants.go  commuted and reassociated sources
//	freeze.go    model patterns, one for each hardware mode
//
// Only the last step, which drops the variants that another pattern already
// covers, looks at all records, and so the outcome does not depend on how the
// work was shared out.
package infer

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/batch"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

// Limits bound what a description can make inference do.
type Limits struct {
	Patterns   int // final patterns in all
	TotalNodes int // nodes made for all records together
	Nodes      int // nodes made for one record, with its alternatives and variants
	Depth      int // of a tree, counting each fragment on the way
	Steps      int // constraints visited for one record
}

// DefaultLimits returns the limits that the manual states.
func DefaultLimits() Limits {
	return Limits{Patterns: 1_000_000, TotalNodes: 50_000_000, Nodes: 250_000, Depth: 1000, Steps: 100_000_000}
}

// A job holds what all workers share. It does not change while they run.
type job struct {
	*read.Description
	limits    Limits
	templates []template // for each of Fragments
	nullFrag  *tdfront.Record
}

// An outcome is all that one record gives.
type outcome struct {
	sources     []source
	unmatchable []*model.Pattern
	diagnostics tdfront.Diagnostics
	scopes      int // how many it opened
	cost        cost
}

type cost struct{ patterns, nodes int }

// Patterns infers every pattern of d, and fills in the defaults of its operand
// kinds. It leaves in d.Target.Patterns the patterns of instructions, then the
// other written ones, then the variants. The only error is that of ctx.
func Patterns(ctx context.Context, d *read.Description, limits Limits) (tdfront.Diagnostics, error) {
	j := &job{Description: d, limits: limits, templates: make([]template, len(d.Fragments)), nullFrag: d.Records.Def("null_frag")}
	w := j.newWorker()
	diagnostics := w.prepareFragments(ctx)
	diagnostics = append(diagnostics, w.prepareDefaults()...)

	defs := make([]*model.Def, 0, len(d.Target.Instructions)+len(d.PatternRecords))
	for _, in := range d.Target.Instructions {
		defs = append(defs, &in.Def)
	}
	for _, record := range d.PatternRecords {
		def := model.DefOf(record)
		defs = append(defs, &def)
	}
	outcomes, err := j.convertAll(ctx, defs, w.scope)
	if err != nil {
		return nil, err
	}

	var total cost
	for i := range outcomes {
		diagnostics = append(diagnostics, outcomes[i].diagnostics...)
		total.patterns += outcomes[i].cost.patterns
		total.nodes += outcomes[i].cost.nodes
		if problem := j.overLimit(total, defs[i]); problem != nil {
			return append(diagnostics, *problem), nil
		}
		d.Target.Unmatchable = append(d.Target.Unmatchable, outcomes[i].unmatchable...)
	}
	d.Target.Patterns = collect(outcomes, total.patterns)
	return diagnostics, nil
}

// convertAll converts records until it is done or past a limit.
func (j *job) convertAll(ctx context.Context, defs []*model.Def, firstScope int) ([]outcome, error) {
	outcomes := make([]outcome, len(defs))
	var patterns, nodes atomic.Int64
	err := batch.Run(ctx, len(defs), func() func(int) bool {
		w := j.newWorker()
		var own cost
		return func(i int) bool {
			if i%batch.Size == 0 {
				own = cost{}
			}
			outcomes[i] = w.convert(defs[i], firstScope)
			c := outcomes[i].cost
			own.patterns, own.nodes = own.patterns+c.patterns, own.nodes+c.nodes
			all := cost{int(patterns.Add(int64(c.patterns))), int(nodes.Add(int64(c.nodes)))}
			// Others' costs count only between batches, so that every record
			// before the first one past a limit is always converted.
			if i%batch.Size == batch.Size-1 {
				return j.overLimit(all, defs[i]) == nil
			}
			return j.overLimit(own, defs[i]) == nil
		}
	})
	if err != nil {
		return nil, err
	}

	// Scopes are numbered through the whole description. The few records that
	// open any are done again, now that their first number is known.
	var again, first []int
	for i, scope := 0, firstScope; i < len(defs); i++ {
		if outcomes[i].scopes > 0 && scope > firstScope {
			again, first = append(again, i), append(first, scope)
		}
		scope += outcomes[i].scopes
	}
	return outcomes, batch.Run(ctx, len(again), func() func(int) bool {
		w := j.newWorker()
		return func(k int) bool {
			outcomes[again[k]] = w.convert(defs[again[k]], first[k])
			return true
		}
	})
}

func (j *job) overLimit(total cost, def *model.Def) *tdfront.Diagnostic {
	switch {
	case total.patterns > j.limits.Patterns:
		d := tdfront.Errorf(def.Pos, "the description passes the limit of %d final patterns here", j.limits.Patterns).In(def.Record)
		return &d
	case total.nodes > j.limits.TotalNodes:
		d := tdfront.Errorf(def.Pos, "the patterns pass the limit of %d nodes in all here", j.limits.TotalNodes).In(def.Record)
		return &d
	}
	return nil
}

// collect lists the written patterns, and then each variant whose source no
// pattern with the same predicates has yet.
func collect(outcomes []outcome, most int) []*model.Pattern {
	patterns := make([]*model.Pattern, 0, most)
	seen, order := map[string][]*shape{}, 0
	for i := range outcomes {
		for k := range outcomes[i].sources {
			s := &outcomes[i].sources[k]
			if s.shape.key != "" {
				seen[s.shape.key] = append(seen[s.shape.key], &s.shape)
			}
			for _, p := range s.patterns {
				order = max(order, p.Order)
			}
			patterns = append(patterns, s.patterns...)
		}
	}
	for i := range outcomes {
		for _, s := range outcomes[i].sources {
			for k := range s.variants {
				v := &s.variants[k]
				if slices.ContainsFunc(seen[v.shape.key], v.shape.tiesHoldIn) {
					continue
				}
				seen[v.shape.key] = append(seen[v.shape.key], &v.shape)
				order++
				for _, p := range v.patterns {
					p.Order = order
				}
				patterns = append(patterns, v.patterns...)
			}
		}
	}
	// LLVM counts a pattern as new when it is made for one mode.
	for _, p := range patterns {
		if p.Mode != nil {
			order++
			p.Order = order
		}
	}
	return patterns
}
