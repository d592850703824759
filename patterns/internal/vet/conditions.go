package vet

import (
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// conditions turns features, predicates and modes into formulas.
type conditions struct {
	logic
	fields     map[code.Field]*formula
	features   map[*tdfront.Record]*formula
	predicates map[*model.Predicate]*formula
	modes      map[*model.Mode]*formula
}

func newConditions(target *model.Target, bs *blocks) *conditions {
	c := &conditions{
		logic:      newLogic(),
		fields:     map[code.Field]*formula{},
		features:   map[*tdfront.Record]*formula{},
		predicates: map[*model.Predicate]*formula{},
		modes:      map[*model.Mode]*formula{},
	}
	c.addFeatures(target.Features)
	c.addPredicates(target, bs)
	for _, m := range target.Modes {
		c.modes[m] = c.and(c.all(m.Predicates), c.flags(m.Features, target.Features))
	}
	return c
}

func newAtom(vague bool) *formula {
	return &formula{atom: &atom{implies: map[*atom]bool{}}, vague: vague}
}

func (c *conditions) field(f code.Field) *formula {
	if c.fields[f] == nil {
		c.fields[f] = newAtom(false)
	}
	return c.fields[f]
}

// addFeatures gives each feature an atom. One that alone turns a field on is
// that field; any other implies the fields that it turns on.
func (c *conditions) addFeatures(features []*model.Feature) {
	setters := map[string]int{}
	for _, f := range features {
		setters[f.FieldName]++
	}
	for _, f := range features {
		own := newAtom(false)
		if f.Value == "true" {
			field := c.field(code.FieldNamed(f.FieldName))
			if own.atom.implies[field.atom] = true; setters[f.FieldName] == 1 {
				own = field
			}
		}
		c.features[f.Record] = own
	}
	// A feature can name only those defined before it, which are complete by then.
	for _, f := range features {
		own := c.features[f.Record].atom
		for _, implied := range f.Implies {
			other := c.features[implied.Record].atom
			own.implies[other] = true
			for a := range other.implies {
				own.implies[a] = true
			}
		}
	}
}

// addPredicates runs after addFeatures. In a description with features, a C++
// accessor that is no feature's field may be computed from them.
func (c *conditions) addPredicates(target *model.Target, bs *blocks) {
	derived := map[*formula]bool{}
	unchecked := map[*code.Block]*formula{}
	for _, p := range target.Predicates {
		if p.Cond == nil {
			continue
		}
		b := bs.read[p.Cond]
		for _, f := range b.Fields {
			if c.fields[f] == nil && b.Language == code.CPP && len(target.Features) > 0 {
				c.fields[f] = newAtom(true)
				derived[c.fields[f]] = true
			}
		}
		if (b.Body == nil || !isLogical(value(b))) && unchecked[b] == nil {
			unchecked[b] = newAtom(true)
			derived[unchecked[b]] = true
		}
		// Meanings come first, because a formula takes its vagueness from its parts.
		whole := unchecked[b]
		if whole == nil && value(b).Op == code.OpField {
			whole = c.field(value(b).Field)
		}
		if dag, ok := p.Record.Value("AssemblerCondDag").(tdfront.Dag); ok && derived[whole] && whole.atom.meaning == nil {
			whole.atom.meaning = c.assemblerCond(dag)
			whole.vague = whole.atom.meaning == nil
		}
	}
	for _, p := range target.Predicates {
		switch b := bs.read[p.Cond]; {
		case b == nil:
			c.predicates[p] = c.truth
		case unchecked[b] != nil:
			c.predicates[p] = unchecked[b]
		default:
			c.predicates[p] = c.expr(value(b))
		}
	}
}

func value(condition *code.Block) *code.Expr { return condition.Body[0].(*code.Return).Value }

func isLogical(e *code.Expr) bool {
	switch e.Op {
	case code.OpConst, code.OpField:
		return true
	case code.OpNot, code.OpLogicalAnd, code.OpLogicalOr:
		return isLogical(e.Args[0]) && (e.Op == code.OpNot || isLogical(e.Args[1]))
	}
	return false
}

func (c *conditions) expr(e *code.Expr) *formula {
	switch e.Op {
	case code.OpField:
		return c.field(e.Field)
	case code.OpNot:
		return not(c.expr(e.Args[0]))
	case code.OpLogicalAnd:
		return c.and(c.expr(e.Args[0]), c.expr(e.Args[1]))
	case code.OpLogicalOr:
		return c.or(c.expr(e.Args[0]), c.expr(e.Args[1]))
	}
	return literal(c.truth, e.Value != 0)
}

// literal returns f or its negation.
func literal(f *formula, holds bool) *formula {
	if holds {
		return f
	}
	return not(f)
}

// assemblerCond reads a tree of all_of, any_of, not and features. It returns
// nil for one that says nothing.
func (c *conditions) assemblerCond(v tdfront.Value) *formula {
	if feature, ok := v.(*tdfront.Record); ok {
		return c.features[feature]
	}
	dag, ok := v.(tdfront.Dag)
	if !ok || dag.Len() == 0 || dag.Operator() == nil {
		return nil
	}
	op := dag.Operator().Name()
	f := c.truth
	for _, arg := range dag.Args() {
		part := c.assemblerCond(arg.Value)
		if part == nil {
			return nil
		}
		f = c.and(f, literal(part, op != "any_of"))
	}
	return literal(f, op == "all_of")
}

// flags reads a list such as "+64bit,-e".
func (c *conditions) flags(list string, features []*model.Feature) *formula {
	f := c.truth
	for flag := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		named := newAtom(true)
		for _, feature := range features {
			if feature.Flag == strings.TrimLeft(flag, "+-") {
				named = c.features[feature.Record]
			}
		}
		f = c.and(f, literal(named, flag[0] != '-'))
	}
	return f
}

func (c *conditions) all(predicates []*model.Predicate) *formula {
	f := c.truth
	for _, p := range predicates {
		f = c.and(f, c.predicates[p])
	}
	return f
}

func (c *conditions) modeOf(p *model.Pattern) *formula {
	f := c.truth
	if p.Mode != nil {
		f = c.modes[p.Mode]
	}
	for _, m := range p.NotModes {
		f = c.and(f, not(c.modes[m]))
	}
	return f
}

func (c *conditions) of(p *model.Pattern) *formula { return c.and(c.all(p.Predicates), c.modeOf(p)) }
