package gen

import (
	"context"
	"io"

	"github.com/tdgo/tdgo/patterns"
)

// actOnTarget does the actions that need more than the records.
func (r *run) actOnTarget(ctx context.Context) error {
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
