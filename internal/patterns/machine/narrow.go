package machine

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// maxOpenFields limits the fields of a condition that is tried with all their values.
const maxOpenFields = 10

// Narrow returns target without the patterns that a feature string rules out.
// What the string cannot settle rules nothing out: a field that no feature
// sets, and a condition that is a hook or cannot be evaluated.
func Narrow(records *tdfront.Records, target *model.Target, features string, hasHook func(method string) bool) (*model.Target, error) {
	r := &reader{Machine: new(Machine), records: records, target: target, reported: map[gap]bool{}}
	r.readFeatures() // Load reports its faults.
	choice, err := r.Catalog.Parse(features)
	if err != nil {
		return nil, err
	}
	bare := *target
	bare.Patterns = nil
	n := &narrowing{conditions: tree.Build(&bare, hasHook), fields: fieldsOf(target, choice.Has), known: map[*model.Predicate]outcomes{}}
	narrow := *target
	narrow.Patterns = slices.DeleteFunc(slices.Clone(target.Patterns), n.rulesOut)
	return &narrow, nil
}

// fieldsOf returns the fields that features set, as ParseSubtarget gives them.
func fieldsOf(target *model.Target, has []bool) map[code.Field]bool {
	fields := map[code.Field]bool{}
	for i, f := range target.Features {
		if name := code.FieldNamed(f.FieldName); f.Value == "true" {
			fields[name] = fields[name] || has[i]
		}
	}
	for i, f := range target.Features {
		if name := code.FieldNamed(f.FieldName); f.Value == "false" {
			isSet, hasSetter := fields[name]
			fields[name] = (isSet || !hasSetter) && !has[i]
		}
	}
	return fields
}

type narrowing struct {
	conditions *tree.Tree
	fields     map[code.Field]bool
	known      map[*model.Predicate]outcomes
}

type outcomes struct{ canHold, canFail bool }

func (n *narrowing) rulesOut(p *model.Pattern) bool {
	fails := func(c *model.Predicate) bool { return !n.outcomes(c).canHold }
	holds := func(m *model.Mode) bool {
		return m.Features == "" && !slices.ContainsFunc(m.Predicates, func(c *model.Predicate) bool { return n.outcomes(c).canFail })
	}
	return slices.ContainsFunc(p.Predicates, fails) || p.Mode != nil && slices.ContainsFunc(p.Mode.Predicates, fails) ||
		slices.ContainsFunc(p.NotModes, holds)
}

func (n *narrowing) outcomes(p *model.Predicate) outcomes {
	o, ok := n.known[p]
	if !ok {
		o = n.try(n.conditions.Condition(p))
		n.known[p] = o
	}
	return o
}

func (n *narrowing) try(condition *tree.Func) (o outcomes) {
	if condition == nil {
		return outcomes{canHold: true}
	}
	if condition.Code == nil {
		return outcomes{true, true}
	}
	var open []code.Field
	values := map[code.Field]bool{}
	for _, f := range condition.Code.Fields {
		value, isSettled := n.fields[f]
		if values[f] = value; !isSettled {
			open = append(open, f)
		}
	}
	if len(open) > maxOpenFields {
		return outcomes{true, true}
	}
	for fields := range code.Assignments(values, open) {
		holds, known := condition.Code.Holds(code.Env{Fields: fields})
		o = outcomes{o.canHold || holds || !known, o.canFail || !holds}
	}
	return o
}
