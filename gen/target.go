package gen

import (
	"context"
	"io"

	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/model"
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
		if target, err = r.narrow(target, func(string) bool { return false }); err != nil {
			return err
		}
		return r.writeOutput(func(w io.Writer) error { return patterns.Print(w, target) })
	case Vet:
		return r.vet(ctx, target, len(warnings))
	default:
		return r.generate(ctx, target)
	}
}

// narrow leaves out the patterns that Features rule out.
func (r *run) narrow(target *model.Target, hasHook func(method string) bool) (*model.Target, error) {
	if r.Features == "" {
		return target, nil
	}
	target, err := machine.Narrow(r.records, target, r.Features, hasHook)
	if err != nil {
		return nil, usagef("-%v", err)
	}
	return target, nil
}
