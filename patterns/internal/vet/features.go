package vet

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// checkFeatures finds an instruction that r can select on a subtarget that
// lacks it.
func (v *vetter) checkFeatures(r *rule) {
	if r.when.vague {
		return
	}
	for n := range r.Result.All() {
		// A custom inserter replaces its instruction, with code that we cannot see.
		if n.Kind != model.InstructionOp || n.Instruction.Declared.Has(model.UsesCustomInserter) {
			continue
		}
		for _, needed := range n.Instruction.Predicates {
			need := v.conditions.predicates[needed]
			if slices.Contains(r.Predicates, needed) || need.vague && len(r.Predicates) > 0 ||
				!v.conditions.and(r.when, not(need)).sometimes() {
				continue
			}
			v.add(missingFeature, r.Def, func() tdfront.Diagnostic {
				return tdfront.Warningf(place(r.Pattern, n), "%s needs %s, but this pattern %s",
					n.Instruction.Name, needed.Name, requirements(r.Pattern)).
					WithNote(n.Instruction.Pos, "%s is defined here", n.Instruction.Name)
			})
		}
	}
}

func requirements(p *model.Pattern) string {
	if len(p.Predicates) == 0 {
		return "has no Predicates"
	}
	return "requires only " + names(p.Predicates)
}

func names(predicates []*model.Predicate) string {
	var list []string
	for _, p := range predicates {
		list = append(list, p.Name)
	}
	return strings.Join(list, " and ")
}

// checkContradictions finds the patterns whose conditions hold in no mode.
// A loop may well make some such, so it reports only whole families.
func (v *vetter) checkContradictions() {
	if len(v.rules) == len(v.target.Patterns) {
		return
	}
	alive := map[family]bool{}
	for _, r := range v.rules {
		alive[familyOf(r.Def)] = true
	}
	for _, p := range v.target.Patterns {
		if !alive[familyOf(p.Def)] {
			v.add(contradiction, p.Def, func() tdfront.Diagnostic { return v.describeContradiction(p) })
		}
	}
}

func (v *vetter) describeContradiction(p *model.Pattern) tdfront.Diagnostic {
	c := v.conditions
	mode := c.truth
	if !c.all(p.Predicates).never() {
		mode = c.modeOf(p)
	}
	// Name only the predicates that take part.
	culprits := slices.Clone(p.Predicates)
	for i := len(culprits) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(culprits), i, i+1); c.and(c.all(rest), mode).never() {
			culprits = rest
		}
	}
	var why string
	switch {
	case mode == c.truth && len(culprits) == 1:
		why = names(culprits) + " never holds"
	case mode == c.truth:
		why = names(culprits) + " cannot hold together"
	case len(culprits) == 0:
		why = "its types need " + modeName(p) + ", which never holds"
	default:
		why = "its types need " + modeName(p) + ", which rules out " + names(culprits)
	}
	d := tdfront.Warningf(p.Pos, "%s is never selected: %s", title("this", p), why)
	if mode != c.truth && len(p.Mode.Predicates) > 0 {
		d = d.WithNote(p.Mode.Pos, "%s needs %s", p.Mode.Name, names(p.Mode.Predicates))
	}
	return d
}

func modeName(p *model.Pattern) string {
	if len(p.NotModes) == 0 {
		return "mode " + p.Mode.Name
	}
	var others []string
	for _, m := range p.NotModes {
		others = append(others, m.Name)
	}
	return "a mode other than " + strings.Join(others, " and ")
}
