package legal

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A countRule gives the type that legalizing leaves a shift's count with, under a guard.
type countRule struct {
	when guard
	is   runtime.MVT // NoType for the type of what is shifted
}

// checkCounts finds the patterns that want a count of another type. They pass
// every test of their own, and never match. Only a description that makes a
// promise is surely meant for legalized DAGs.
func (d *deriver) checkCounts() {
	if len(d.Promises) == 0 {
		return
	}
	if d.counts == nil {
		d.counts = []countRule{{}}
	}
	reported := map[tdfront.Pos]bool{}
	for _, p := range d.tree.Target.Patterns {
		for n := range p.Source.All() {
			if want, ok := d.otherCount(p, n); ok && !reported[p.Pos] {
				reported[p.Pos] = true
				count := n.Children[1]
				d.miscounted = append(d.miscounted, tdfront.Warningf(count.Pos,
					"this pattern never matches after Legalize: its count is an %s, but %s of an %s takes an %s",
					resultType(count, 0), n.Spelling, resultType(n, 0), want))
			}
		}
	}
}

// otherCount returns the type that the count of n should have, if n is a shift
// and has another on some subtarget where p applies.
func (d *deriver) otherCount(p *model.Pattern, n *model.Node) (runtime.MVT, bool) {
	if n.Kind != model.SDNodeOp || n.Intrinsic != nil || len(n.Children) != 2 || !isShift(d.tree.NodeKind(n.SDNode).Generic) {
		return runtime.NoType, false
	}
	shifted, count := resultType(n, 0), resultType(n.Children[1], 0)
	mode, ok := d.inMode(p.Mode, p.NotModes)
	if !ok || !isInteger(shifted) || !isInteger(count) {
		return runtime.NoType, false
	}
	for _, rule := range d.counts {
		want := rule.is
		if want == runtime.NoType {
			want = shifted
		}
		if want != count && d.surelyCanHold(slices.Concat(d.when(p.Predicates), mode, rule.when), subtarget{}) {
			return want, true
		}
	}
	return runtime.NoType, false
}

func isShift(op runtime.Opcode) bool { return runtime.Shl <= op && op <= runtime.Rotr }

// surelyCanHold reports whether it finds a subtarget that agrees with s and passes g.
func (t *Table) surelyCanHold(g guard, s subtarget) bool {
	if s == nil || len(s) > maxConditionFields {
		return false
	}
	for _, q := range g {
		canHold, canFail := q.outcomes(s)
		if !canHold {
			return false
		}
		for _, field := range q.fields() {
			if _, isSet := s[field]; canFail && !isSet {
				return t.surelyCanHold(g, t.with(s, field, true)) || t.surelyCanHold(g, t.with(s, field, false))
			}
		}
	}
	return true
}
