package vet

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// verdict is what became of all the rules of one record.
type verdict struct {
	selected bool // some rule may be
	first    *rule
	hiders   []*rule // of first
}

// maxTies bounds how many rules each one is searched for an overlap with.
const maxTies = 16

// checkOrder compares each rule with those before it that have a like shape.
func (v *vetter) checkOrder() {
	verdicts := make(map[*tdfront.Record]*verdict, len(v.rules))
	var suspects []*verdict
	var ties [][2]*rule
	for _, r := range v.rules {
		earlier := v.index.add(r)
		hiders := v.takers(earlier, r.region())
		vd := verdicts[r.Record]
		if vd == nil {
			vd = &verdict{first: r, hiders: hiders}
			verdicts[r.Record] = vd
			if hiders != nil {
				suspects = append(suspects, vd)
			}
		}
		vd.selected = vd.selected || hiders == nil
		// Those that tie come last.
		for _, e := range earlier[max(0, len(earlier)-maxTies):] {
			if tied(e, r) {
				ties = append(ties, [2]*rule{e, r})
			}
		}
	}
	suspects = slices.DeleteFunc(suspects, func(vd *verdict) bool { return vd.selected })
	v.reportHidden(suspects, verdicts)
	for _, tie := range ties {
		if verdicts[tie[1].Record].selected {
			v.checkOverlap(tie[0], tie[1])
		}
	}
}

func (v *vetter) reportHidden(hiddenRecords []*verdict, verdicts map[*tdfront.Record]*verdict) {
	if len(hiddenRecords) == 0 {
		return
	}
	alive := map[family]bool{}
	selected := map[*tdfront.Record]bool{} // of instructions
	for _, r := range v.rules {
		if verdicts[r.Record].selected {
			alive[familyOf(r.Def)] = true
			for n := range r.Result.All() {
				if n.Kind == model.InstructionOp {
					selected[n.Instruction.Record] = true
				}
			}
		}
	}
	for _, vd := range hiddenRecords {
		r, hider := vd.first, vd.hiders[0]
		if alive[familyOf(r.Def)] && sameInstructions(r.Result, hider.Result) {
			continue
		}
		v.add(hidden, r.Def, func() tdfront.Diagnostic {
			subject := title("this", r.Pattern)
			if selected[r.Record] {
				subject = "the pattern of " + subject
			}
			d := tdfront.Warningf(r.Pos, "%s is never selected: %s %s", subject, cite(hider.Pattern), v.whyHides(vd))
			for _, h := range vd.hiders {
				d = d.WithNote(h.Pos, "%s is here", title("the", h.Pattern))
			}
			return d
		})
	}
}

func (v *vetter) whyHides(vd *verdict) string {
	r, hider := vd.first, vd.hiders[0]
	what := "matches all that it does"
	switch {
	case len(vd.hiders) > 1:
		return "and others come first, and between them match all that it does"
	case v.covers(r.region(), region{hider.Source, hider.Mode, r.when}):
		what = "has the same source"
	}
	switch {
	case hider.Complexity > r.Complexity:
		return what + " and has a higher complexity"
	case hider.Cost < r.Cost || hider.CodeSize < r.CodeSize:
		return what + " and has a cheaper result"
	}
	return what + " and comes first"
}

// sameInstructions reports whether two results differ at most in their leaves.
func sameInstructions(a, b *model.Node) bool {
	if a.Kind != model.InstructionOp && b.Kind != model.InstructionOp {
		return true
	}
	return a.Instruction == b.Instruction && slices.EqualFunc(a.Children, b.Children, sameInstructions)
}
