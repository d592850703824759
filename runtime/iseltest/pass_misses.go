package iseltest

import (
	"slices"

	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
)

// miss comes near each pattern: with one thing wrong in the DAG, and with a feature off.
func (p *pass) miss() {
	for _, i := range p.aimed {
		form, pattern := p.forms[i], p.Table.Patterns[i]
		if !form.isPossible {
			continue
		}
		// Few patterns can afford more tries each.
		for range max(1, maxForms/len(p.aimed)/2) {
			p.aim(invent.Aim{Features: form.features, Pattern: pattern, Misses: true})
		}
		var set []int
		for j := range len(form.features) {
			if form.features[j] != 0 {
				set = append(set, j)
			}
		}
		if len(set) > 0 {
			p.aim(invent.Aim{Features: p.Flip(form.features, set[i%len(set)]), Pattern: pattern})
		}
	}
}

// contest makes DAGs that two patterns match at once.
func (p *pass) contest() {
	for _, i := range p.aimed {
		pattern, rivals := p.Table.Patterns[i], p.Rivals(p.Table.Patterns[i])
		// Each pattern starts at another of its rivals, so that like patterns try different ones.
		for j := range min(len(rivals), max(1, maxForms/len(p.aimed))) {
			rival := rivals[(i+j)%len(rivals)]
			if features, ok := p.Witness(slices.Concat(pattern.Needs, rival.Needs)); ok {
				p.check(p.Aimed(invent.Aim{Features: features, Pattern: pattern, Rival: rival}), oracle.Light)
			}
		}
	}
}
