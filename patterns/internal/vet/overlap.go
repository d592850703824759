package vet

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// tied reports whether only their places put a before b, and that makes a
// difference. A variant comes after every written pattern wherever it stands.
func tied(a, b *rule) bool {
	return a.Complexity == b.Complexity && a.Cost == b.Cost && a.CodeSize == b.CodeSize &&
		a.Record != b.Record && a.VariantOf == nil && b.VariantOf == nil &&
		!sameInstructions(a.Result, b.Result)
}

// checkOverlap looks for a DAG that two tied rules both match, and no better
// one does. A description cannot say that two features exclude each other, so
// one rule's predicates must imply the other's.
func (v *vetter) checkOverlap(first, second *rule) {
	c := v.conditions
	when := c.and(first.when, second.when)
	modes := c.and(c.modeOf(first.Pattern), c.modeOf(second.Pattern))
	nested := c.implies(c.and(first.when, modes), second.when) || c.implies(c.and(second.when, modes), first.when)
	if !nested || !when.sometimes() {
		return
	}
	both := region{mode: first.Mode, when: when}
	a, b := region{first.Source, first.Mode, when}, region{second.Source, second.Mode, when}
	switch {
	case foldsMore(a.source, b.source) && foldsMore(b.source, a.source):
		return // each folds an operand of its own, and either choice is as good
	case !a.source.RepeatsName() && !b.source.RepeatsName():
		both.source = (&meeting{v, first.Mode, second.Mode, when}).meet(a.source, b.source, nil)
	case v.covers(a, b):
		both = b
	case v.covers(b, a):
		both = a
	}
	if both.source == nil || !v.reaches(first.rank, both) {
		return
	}
	v.add(overlap, second.Def, func() tdfront.Diagnostic {
		return tdfront.Warningf(second.Pos, "%s and %s both match %s, and only their order makes the latter win",
			title("this", second.Pattern), cite(first.Pattern), spell(both.source)).
			WithNote(first.Pos, "give one of them an AddedComplexity to settle it")
	})
}

// foldsMore reports whether a looks into some operand that b takes as it is.
func foldsMore(a, b *model.Node) bool {
	if b.IsWildcard() {
		return !a.IsWildcard()
	}
	for i := range min(len(a.Children), len(b.Children)) {
		if foldsMore(a.Children[i], b.Children[i]) {
			return true
		}
	}
	return false
}

// meeting finds an example of what two sources both match.
type meeting struct {
	*vetter
	aMode, bMode *model.Mode
	when         *formula
}

// meet returns nil if it cannot be sure of one. It takes it that each source
// alone matches something.
func (m *meeting) meet(a, b, parent *model.Node) *model.Node {
	switch {
	case typeOf(a) != typeOf(b):
		return nil
	case a.IsWildcard() && m.meetsAll(b, a.Predicates, m.when):
		return b
	case b.IsWildcard() && m.meetsAll(a, b.Predicates, m.when):
		return a
	case isConstant(a) && isConstant(b):
		return m.meetConstants(a, b, parent)
	case !sameOperator(a, b, m.aMode, m.bMode):
		return nil
	}
	strict, loose := region{a, m.aMode, m.when}, region{b, m.bMode, m.when}
	if !m.meetsAll(a, b.Predicates, m.when) {
		strict, loose = loose, strict
	}
	switch {
	case !m.meetsAll(strict.source, loose.source.Predicates, m.when):
		return nil
	case m.hasUncheckedCode(strict.source) && !m.meetsAll(loose.source, strict.source.Predicates, m.when):
		// Code that only one side has may rule out the other's operands.
		if m.covers(loose, strict) {
			return strict.source
		}
		return nil
	}
	both := *strict.source
	both.Children = make([]*model.Node, len(a.Children))
	for i := range a.Children {
		if both.Children[i] = m.meet(a.Children[i], b.Children[i], a); both.Children[i] == nil {
			return nil
		}
	}
	return &both
}

func (m *meeting) meetConstants(a, b, parent *model.Node) *model.Node {
	if b.Kind == model.IntLeaf {
		a, b = b, a
	}
	if a.Kind == model.IntLeaf {
		if c := (comparison{vetter: m.vetter, when: m.when}); c.covers(b, a, parent) {
			return a
		}
		return nil
	}
	if a.SDNode.Opcode != b.SDNode.Opcode {
		return nil
	}
	both := *a
	both.Predicates = slices.Concat(a.Predicates, b.Predicates)
	if examples := m.constants.examples(m.constants.matchedBy(&both, m.when)); len(examples) > 0 {
		// The smallest are the likeliest to have patterns of their own.
		return pinned(&both, examples[len(examples)/2].Imm)
	}
	switch {
	case m.meetsAll(a, b.Predicates, m.when):
		return a
	case m.meetsAll(b, a.Predicates, m.when):
		return b
	}
	return nil
}
