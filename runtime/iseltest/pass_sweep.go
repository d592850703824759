package iseltest

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
)

// sweep gives each immediate the ends of its range. The first time that it comes to some
// predicate and transforms, it goes through a small range in full, since a transform may be
// wrong for one value. It also gives each ComplexPattern many values to take apart.
func (p *pass) sweep() {
	swept, start := map[string]bool{}, p.samples
	isFirst := func(key ...any) bool {
		text := fmt.Sprintln(key...)
		defer func() { swept[text] = true }()
		return !swept[text]
	}
	for _, i := range p.aimed {
		form, pattern := p.forms[i], p.Table.Patterns[i]
		if !form.hasFired || p.samples-start > maxSweeps || p.Table.IsPartial && p.samples-start > maxSweeps/8 {
			continue
		}
		sub, aim := p.Subtarget(form.features), invent.Aim{Features: form.features, Pattern: pattern}
		if op := pattern.Result.Op.Number; pattern.Result.Kind == plain.Build && p.Instruction(op).IsExpanded && isFirst(op, pattern.Source.Op, sub.Pointer) {
			p.expansions(aim)
		}
		for n := range pattern.Source.All() {
			switch {
			case n.Kind == plain.Complex && isFirst(n.Method.Name, n.Types):
				for range hookTries {
					p.aim(aim)
				}
			case n.Op.Number == runtime.Condition && isFirst(checkNames(n), transformNames(pattern)):
				for cc := range runtime.SetUO + 1 {
					p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: pattern, Pin: n, Pinned: int64(cc)}), oracle.Dogged)
				}
			case n.Op.Number == runtime.Constant || n.Op.Number == runtime.TargetConstant:
				t := sub.Type(n.Types[0])
				if info := p.Desc.Type(t); info.Kind != runtime.Integer || info.Lanes > 0 {
					continue
				}
				d := p.Domain(sub, n, t)
				values := spread(d.Edges, 2)
				if isFirst(checkNames(n), t, transformNames(pattern)) {
					values = slices.Concat(spread(d.Accepted, sweepSize), spread(d.Edges, 16), spread(d.Beyond, 8))
				}
				for _, value := range values {
					p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: pattern, Pin: n, Pinned: value}), oracle.Light)
				}
			}
		}
	}
}

// expansions fires a pattern of a pseudo-instruction, whose hook may go by the features or by the node's ordering.
func (p *pass) expansions(aim invent.Aim) {
	sets := p.withRichest(aim.Features, aim.Pattern.Needs)
	for try := range expandTries {
		aim.Features = sets[try%len(sets)]
		p.aim(aim)
	}
}

func checkNames(n *plain.Node) (names []string) {
	for _, check := range n.Checks {
		names = append(names, check.Name)
	}
	return names
}

func transformNames(p *plain.Pattern) (names []string) {
	for n := range p.Result.All() {
		if n.Kind == plain.Transform {
			names = append(names, n.Method.Name)
		}
	}
	return names
}
