package gen

import "context"

func (r *run) actOnTarget(context.Context) error {
	return usagef("there is no action %q", r.Action)
}
