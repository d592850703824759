package isel

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

type cycle int32

// A clock follows an in-order processor as it issues instructions.
type clock struct {
	model  *runtime.SchedModel
	now    cycle
	issued int // in the cycle now

	// free holds, for each unit of each resource, when it can next be used.
	free  []cycle
	first []int // where each resource's units start in free, and where the last end
}

func (c *clock) start(model *runtime.SchedModel) {
	c.model, c.now, c.issued, c.first = model, 0, 0, append(c.first[:0], 0)
	for i, resource := range model.Resources {
		c.first = append(c.first, c.first[i]+max(resource.Units, 1))
	}
	c.free = flat.Zeroed(c.free, c.first[len(model.Resources)])
}

// soonest returns the unit of a resource that is free first.
func (c *clock) soonest(use runtime.ResourceUse) *cycle {
	units := c.free[c.first[use.Resource]:c.first[use.Resource+1]]
	best := &units[0]
	for i := range units {
		if units[i] < *best {
			best = &units[i]
		}
	}
	return best
}

// earliest returns when an instruction can issue, if its operands are ready at a cycle.
func (c *clock) earliest(usage []runtime.ResourceUse, ready cycle) cycle {
	at := max(ready, c.now)
	for _, use := range usage {
		at = max(at, *c.soonest(use))
	}
	return at
}

func (c *clock) issue(usage []runtime.ResourceUse, at cycle) {
	for _, use := range usage {
		*c.soonest(use) = at + cycle(use.Cycles)
	}
	if at > c.now {
		c.now, c.issued = at, 0
	}
	if c.issued++; c.issued >= c.model.IssueWidth {
		c.now, c.issued = c.now+1, 0
	}
}
