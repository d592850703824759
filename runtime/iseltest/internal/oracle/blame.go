package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

func (c *Checker) instructionPlace(op runtime.Opcode) string {
	return fmt.Sprintf("%s (%s)", c.sub.Desc.OpcodeName(op), c.sub.Instruction(op).At)
}

func (c *Checker) blameStep(at int, f *Failure) *Failure {
	if at < 0 {
		return f
	}
	switch step := c.steps[at]; {
	case step.Hook != nil:
		f.Blame, f.InHook = "the select hook "+c.sub.Where(step.Hook.Method), true
	case step.Pattern != nil:
		f.Blame = strings.Join(step.Pattern.At, ", ") + ": " + step.Pattern.String()
		f.Via, f.Pattern = c.Code(step.Pattern), step.Pattern
	}
	return f
}

// Code lists the transforms, hooks and predicates of p, in the order in which they are likely to be at fault.
func (c *Checker) Code(p *plain.Pattern) (places []string) {
	add := func(m *plain.Method) {
		if m != nil && !slices.Contains(places, c.backend.Where(m)) {
			places = append(places, c.backend.Where(m))
		}
	}
	for _, root := range []*plain.Node{p.Result, p.Source} {
		for n := range root.All() {
			add(n.Method)
			for _, check := range n.Checks {
				add(check.Code)
			}
		}
	}
	return places
}

func (c *Checker) blameLegalizer(s *sample.Sample, f *Failure) *Failure {
	f.Blame = "the legalizer"
	for _, promotion := range c.sub.Table.Promotions {
		if slices.ContainsFunc(s.Nodes, func(n sample.Node) bool { return n.Op == promotion.Node.Number }) {
			f.Blame += ", or the PromoteTo at " + strings.Join(promotion.At, ", ")
		}
	}
	for _, hook := range c.sub.Table.LowerHooks {
		if slices.ContainsFunc(s.Nodes, func(n sample.Node) bool { return n.Op == hook.Node.Number }) {
			f.Blame += ", or the lower hook " + c.sub.Where(hook.Method)
			f.InHook = true
		}
	}
	return f
}

// blameNode blames the step that selected or made a node, or that took its place.
func (c *Checker) blameNode(id runtime.NodeID, f *Failure) *Failure {
	at, ok := c.stepOf[id]
	if !ok {
		// It was covered by the pattern of a user, and users come later in the DAG and earlier in the steps.
		at = -1
		for i, step := range c.steps {
			if step.node > id && (at < 0 || step.node < c.steps[at].node) {
				at = i
			}
		}
	}
	if at >= 0 && f.Oracle == Meaning {
		f.Details = slices.Insert(f.Details, 0, fmt.Sprintf("selected: t%d = %s", c.steps[at].node, c.steps[at].Result))
	}
	return c.blameStep(at, f)
}
