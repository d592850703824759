package gen

import (
	"context"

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
		if target, err = r.narrow(target, nil); err != nil {
			return err
		}
		return r.writeOutput(target.WritePatterns)
	case Vet:
		return r.vet(ctx, target, len(warnings))
	default:
		return r.generate(ctx, target)
	}
}

// narrow leaves out the patterns that Features rule out.
func (r *run) narrow(target *patterns.Target, hooks patterns.HookSet) (*patterns.Target, error) {
	if r.Features == "" {
		return target, nil
	}
	target, err := target.Narrow(r.Features, hooks)
	if err != nil {
		return nil, usagef("-%v", err)
	}
	return target, nil
}
