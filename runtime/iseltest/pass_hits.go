package iseltest

import (
	"cmp"
	"strings"

	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
)

// hit fires each pattern: with plain inputs first, and then with whatever it takes.
func (p *pass) hit() {
	for _, i := range p.aimed {
		if form := &p.forms[i]; form.isPossible {
			p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: p.Table.Patterns[i]}), oracle.Thorough)
		}
	}
	least, most := 1, formTries
	if p.Table.IsPartial {
		least, most = 0, partialTries
	}
	for _, i := range p.aimed {
		p.retry(i, least, most, func() bool { return p.forms[i].isProved || p.forms[i].hasFired && p.meanings == nil })
	}
	if p.Table.IsPartial {
		return
	}
	for _, r := range p.records() {
		for _, i := range r.forms {
			p.retry(i, 0, recordTries/len(r.forms), func() bool { return p.some(r, func(f formState) bool { return f.hasFired }) })
		}
	}
}

// retry aims at a pattern from least to most times, until it is done.
func (p *pass) retry(i, least, most int, isDone func() bool) {
	form, pattern := &p.forms[i], p.Table.Patterns[i]
	for try := 0; form.isPossible && try < most && (try < least || !isDone()); try++ {
		features := form.features
		// A predicate may want some feature, and so may an operand.
		if try%2 == 1 && len(p.Fields) > 0 {
			features = p.Richest()[try/2%len(p.Richest())]
		}
		if !p.Subtarget(features).Holds(pattern.Needs) {
			features = form.features
		}
		v := p.aim(invent.Aim{Features: features, Pattern: pattern})
		if len(v.Fired) > 0 {
			taker := p.taker(i, v.Fired[0])
			form.taker, form.hasMissed = cmp.Or(form.taker, taker), form.hasMissed || taker == ""
		}
		if err := cmp.Or(p.Refusal, v.Obstacle); err != nil {
			form.obstacle = err
		}
	}
}

// taker names what came before pattern i. What comes after it took only what that pattern did not match.
func (p *pass) taker(i int, f oracle.Firing) string {
	switch root := p.Table.Patterns[i].Source.Op.Number; {
	case f.Hook != nil && f.Hook.Node.Number == root:
		return "the select hook " + p.Where(f.Hook.Method)
	case f.Hook == nil && f.Index < i && p.Table.Patterns[f.Index].Source.Op.Number == root:
		return "the pattern at " + strings.Join(p.Table.Patterns[f.Index].At, ", ")
	}
	return ""
}

// offer gives each select hook many nodes of its kind: the roots of patterns, and promised operations.
func (p *pass) offer() {
	for _, hook := range p.Table.SelectHooks {
		var aims []invent.Aim
		for _, features := range p.withRichest(p.hooks[hook].features, hook.Needs) {
			for _, pattern := range p.Table.Patterns {
				if pattern.Source.Op.Number == hook.Node.Number {
					aims = append(aims, invent.Aim{Features: features, Pattern: pattern})
				}
			}
			for _, form := range p.Subtarget(features).Promised() {
				if form.Op == hook.Node.Number {
					aims = append(aims, invent.Aim{Features: features, Form: form})
				}
			}
		}
		aims = spread(aims, hookTries)
		for try := 0; try < hookTries && len(aims) > 0; try++ {
			p.aim(aims[try%len(aims)])
		}
	}
}
