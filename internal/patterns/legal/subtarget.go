package legal

import (
	"maps"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// A subtarget gives values to some fields. A condition that cannot be evaluated
// counts as a field of its own, under its method's name.
type subtarget map[code.Field]bool

// maxConditionFields limits the fields of a condition that is tried with all their values.
const maxConditionFields = 10

func isOpaque(f *tree.Func) bool {
	return f.Code == nil || f.Code.Body == nil || len(f.Code.Settings) > 0 || len(f.Code.Fields) > maxConditionFields
}

func (q Question) fields() (fields []code.Field) {
	for _, f := range q.All {
		if isOpaque(f) {
			fields = append(fields, code.Field(f.Name))
		} else {
			fields = append(fields, f.Code.Fields...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}

// holds takes each field that s leaves out to be false.
func (q Question) holds(s subtarget) bool {
	return q.IsNegated == slices.ContainsFunc(q.All, func(f *tree.Func) bool {
		if isOpaque(f) {
			return !s[code.Field(f.Name)]
		}
		holds, _ := f.Code.Holds(code.Env{Fields: s})
		return !holds
	})
}

// outcomes reports whether q can hold, and whether it can fail, as the fields that s leaves out vary.
func (q Question) outcomes(s subtarget) (canHold, canFail bool) {
	open := slices.DeleteFunc(q.fields(), func(f code.Field) bool { _, isSet := s[f]; return isSet })
	if len(open) > maxConditionFields {
		return true, true
	}
	for s := range code.Assignments(s, open) {
		holds := q.holds(s)
		canHold, canFail = canHold || holds, canFail || !holds
	}
	return canHold, canFail
}

// isLostWith reports whether turning a field on may make q fail.
func (q Question) isLostWith(field code.Field) bool {
	fields := q.fields()
	if !slices.Contains(fields, field) || len(fields) > maxConditionFields {
		return slices.Contains(fields, field)
	}
	for s := range code.Assignments(nil, fields) {
		if held := q.holds(s); held {
			if s[field] = true; !q.holds(s) {
				return true
			}
		}
	}
	return false
}

// featureOf returns the one feature that turns a field on, or nil.
func (t *Table) featureOf(field code.Field) (found *model.Feature) {
	for _, f := range t.tree.Target.Features {
		if f.Value == "true" && code.FieldNamed(f.FieldName) == field {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}

// with returns s with a field set, and what that implies. It returns nil if s rules that out.
func (t *Table) with(s subtarget, field code.Field, value bool) subtarget {
	s = maps.Clone(s)
	s[field] = value
	feature := t.featureOf(field)
	if !value || feature == nil {
		return s
	}
	for _, f := range feature.AllImplied() {
		if f.Value == "true" {
			if isOn, isSet := s[code.FieldNamed(f.FieldName)]; isSet && !isOn {
				return nil
			}
			s[code.FieldNamed(f.FieldName)] = true
		}
	}
	return s
}

func (t *Table) fieldName(field code.Field) string {
	if f := t.featureOf(field); f != nil {
		return f.Flag
	}
	return string(field)
}

// nameConditions names the feature that turns each question's answer to yes, for error messages.
func (d *deriver) nameConditions() {
	typeFields := d.typeFields()
	for _, q := range d.Questions {
		var name string
		switch fields := q.fields(); {
		case len(q.All) != 1 || slices.ContainsFunc(fields, func(f code.Field) bool { return q.isLostWith(f) || slices.Contains(typeFields, f) }):
		case len(fields) == 1 && !isOpaque(q.All[0]):
			name = d.fieldName(fields[0])
		default:
			name = q.All[0].Def.Name
		}
		d.Conditions = append(d.Conditions, name)
	}
}
