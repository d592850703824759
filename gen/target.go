package gen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// actOnTarget does the actions that need more than the records.
func (r *run) actOnTarget(ctx context.Context) error {
	if !slices.Contains([]Action{PrintPatterns, Vet, BackEnd, GenDAGISel, GenInstrInfo, GenRegisterInfo, GenSubtarget}, r.Action) {
		return usagef("there is no action %q", r.Action)
	}
	end := r.phase("infer the patterns' types")
	target, warnings, err := patterns.Load(ctx, r.records)
	end()
	if err != nil {
		return err
	}
	r.report.Diagnostics = append(r.report.Diagnostics, warnings...)
	switch r.Action {
	case PrintPatterns:
		return r.writeOutput(func(w io.Writer) error { return patterns.Print(w, target) })
	case Vet:
		return r.vet(ctx, target, len(warnings))
	default:
		return r.generate(ctx, target)
	}
}

func (r *run) vet(ctx context.Context, target *model.Target, earlierFindings int) error {
	end := r.phase("vet")
	report := patterns.Vet(target)
	end()
	findings, err := r.vetBackEnd(ctx, target, report.Findings)
	if err != nil {
		return err
	}
	r.report.Diagnostics = append(r.report.Diagnostics, findings...)
	count := earlierFindings + len(findings)
	err = r.writeOutput(func(w io.Writer) error {
		for _, hook := range report.Hooks {
			fmt.Fprintln(w, hook)
		}
		_, err := fmt.Fprintf(w, "patterns: %d; code blocks: %d, of which unchecked: %d; findings: %d\n",
			len(target.Patterns), report.Blocks, len(report.Unchecked), count)
		return err
	})
	if err == nil && count > 0 {
		return ErrReported
	}
	return err
}

// vetBackEnd adds to findings the promises that cannot be proved, and the Go
// blocks that do not type-check in the current folder's package.
func (r *run) vetBackEnd(ctx context.Context, target *model.Target, findings tdfront.Diagnostics) (tdfront.Diagnostics, error) {
	if !hasGoBlock(target) && r.records.Class("Promise") == nil {
		return findings, nil
	}
	g, err := r.plan(ctx, target, ".")
	if err != nil {
		return nil, err
	}
	findings = append(findings, g.findings...)
	mistakes, err := g.typeCheck(ctx)
	if errors.Is(err, userpkg.ErrNoRuntime) {
		r.report.Diagnostics = append(r.report.Diagnostics, uncheckedNote(target, err))
		return findings, nil
	}
	for _, d := range mistakes {
		if !slices.ContainsFunc(findings, func(f tdfront.Diagnostic) bool { return f.Pos == d.Pos }) {
			d.Severity = tdfront.Warning
			findings = append(findings, d)
		}
	}
	return findings, err
}

func hasGoBlock(target *model.Target) bool {
	isGo := func(b *model.Block) bool { return b != nil && b.Language == model.Go }
	return slices.ContainsFunc(target.Predicates, func(p *model.Predicate) bool { return isGo(p.Cond) }) ||
		slices.ContainsFunc(target.Transforms, func(t *model.Transform) bool { return isGo(t.Code) }) ||
		slices.ContainsFunc(target.NodePredicates, func(p *model.NodePredicate) bool { return isGo(p.Code) || isGo(p.Immediate) })
}
