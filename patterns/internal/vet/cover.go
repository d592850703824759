package vet

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// region is a set of DAGs and subtargets: a rule's, or a part of one.
type region struct {
	source *model.Node
	mode   *model.Mode
	when   *formula
}

func (r *rule) region() region { return region{r.Source, r.Mode, r.when} }

// takers returns those of the rules that together match all of a region, or
// nil if that cannot be proved.
func (v *vetter) takers(rules []*rule, of region) []*rule {
	const maxTakers = 8
	var takers []*rule
	left := of.when
	for _, r := range rules {
		// Past the limit, look only for one that plainly needs no others.
		if len(takers) == maxTakers && r.when != of.when && r.when != v.conditions.truth {
			continue
		}
		both := v.conditions.and(of.when, r.when)
		if both.never() || !v.covers(r.region(), region{of.source, of.mode, both}) {
			continue
		}
		if v.conditions.implies(of.when, r.when) {
			return []*rule{r}
		}
		takers = append(takers, r)
		if left = v.conditions.and(left, not(r.when)); left.never() {
			return takers
		}
	}
	return nil
}

// reaches reports whether some of a region is left for the rule of a rank.
func (v *vetter) reaches(rank int, of region) bool {
	rules, complete := v.index.before(rank, of.source, of.mode)
	return complete && v.takers(rules, of) == nil
}

// covers reports whether wide's source is proved to match all that narrow's
// does, on narrow's subtargets.
func (v *vetter) covers(wide, narrow region) bool {
	c := comparison{vetter: v, wideMode: wide.mode, narrowMode: narrow.mode, when: narrow.when}
	return c.covers(wide.source, narrow.source, nil)
}

type comparison struct {
	*vetter
	wideMode, narrowMode *model.Mode
	when                 *formula
	named                [][2]*model.Node // each named wide node so far, with its narrow one
}

func (c *comparison) covers(wide, narrow, narrowParent *model.Node) bool {
	if typeOf(wide) != typeOf(narrow) || !c.sameWhereNamed(wide, narrow) {
		return false
	}
	switch {
	case wide.IsWildcard():
	case isImm(wide) && narrow.Kind == model.IntLeaf:
		if wide.SDNode.Opcode != literalOpcode(narrow, narrowParent) {
			return false
		}
	case !sameOperator(wide, narrow, c.wideMode, c.narrowMode):
		return false
	}
	for i, child := range wide.Children {
		if !c.covers(child, narrow.Children[i], narrow) {
			return false
		}
	}
	return c.meetsAll(narrow, wide.Predicates, c.when)
}

func sameOperator(a, b *model.Node, aMode, bMode *model.Mode) bool {
	if symbolOf(a, aMode) != symbolOf(b, bMode) || !slices.Equal(a.Types, b.Types) {
		return false
	}
	return a.Kind != model.SDNodeOp ||
		a.SDNode.Opcode == b.SDNode.Opcode && (a.Properties()^b.Properties())&model.SDNPHasChain == 0
}

// literalOpcode returns the opcode of the nodes that a literal matches, or ""
// if they may be either kind of constant.
func literalOpcode(literal, parent *model.Node) string {
	switch {
	case literal.SDNode != nil: // from pinned
		return literal.SDNode.Opcode
	case parent == nil || isGeneric(parent):
		return "ISD::Constant"
	}
	return ""
}

// sameWhereNamed checks that where wide repeats a name, narrow does too.
func (c *comparison) sameWhereNamed(wide, narrow *model.Node) bool {
	if wide.Name == "" {
		return true
	}
	for _, pair := range c.named {
		if pair[0].Name == wide.Name {
			return narrow.Name != "" && narrow.Name == pair[1].Name
		}
	}
	c.named = append(c.named, [2]*model.Node{wide, narrow})
	return true
}

// meetsAll reports whether all that n matches is proved to meet the predicates.
func (v *vetter) meetsAll(n *model.Node, predicates []model.PredicateCall, when *formula) bool {
	for _, p := range predicates {
		if !v.meets(n, p.NodePredicate, when) {
			return false
		}
	}
	return true
}

func (v *vetter) meets(n *model.Node, p *model.NodePredicate, when *formula) bool {
	has := func(test func(model.PredicateCall) bool) bool { return slices.ContainsFunc(n.Predicates, test) }
	switch {
	case p.UsesOperands:
		return false
	case has(func(own model.PredicateCall) bool { return own.NodePredicate == p }):
		return true
	case p.Memory != nil:
		return false
	case p.Uses != model.AnyUses && !has(func(own model.PredicateCall) bool { return own.Uses == p.Uses }):
		return false
	}
	for _, b := range v.blocks.ofNode[p] {
		shared := has(func(own model.PredicateCall) bool {
			return !own.UsesOperands && slices.Contains(v.blocks.ofNode[own.NodePredicate], b)
		})
		if !shared && (!isConstant(n) || !v.constants.allSatisfy(v.constants.matchedBy(n, when), b)) {
			return false
		}
	}
	return true
}
