package legal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

const (
	maxSubtargets = 1000 // that are tried for one promise
	maxNotes      = 12   // of one finding
	maxNoteForms  = 4
)

// Prove returns a finding for each promise that some subtarget does not keep,
// for each PromoteTo that applies nowhere, and for each pattern whose shift no legal DAG has.
func (t *Table) Prove() tdfront.Diagnostics {
	findings := slices.Clone(t.miscounted)
	for _, r := range t.unused {
		findings = append(findings, tdfront.Warningf(r.Pos(),
			"this promotion never applies: no pattern selects its wide node for all operands of the right types"))
	}
	for i, promise := range t.Promises {
		p := prover{Table: t, when: promise.When, decisive: t.typeFields()}
		for _, c := range promise.When {
			p.decisive = append(p.decisive, t.Questions[c].fields()...)
		}
		where, lacking := p.refute(subtarget{}, legalize.FormsOf(promise))
		pos := t.promises[i].Pos()
		switch {
		case p.tried > maxSubtargets:
			findings = append(findings, tdfront.Warningf(pos,
				"this promise is not proved: it depends on more than the limit of %d sets of features", maxSubtargets))
		case len(lacking) > 0:
			findings = append(findings, t.describe(pos, where, lacking))
		case !p.applies:
			findings = append(findings, tdfront.Warningf(pos, "this promise is empty: its predicates cannot hold together"))
		}
	}
	return findings
}

// DropClaims forgets the promises, and that each PromoteTo should apply somewhere.
// In a narrowed target they speak of subtargets whose patterns are gone.
func (t *Table) DropClaims() { t.Promises, t.unused = nil, nil }

// typeFields returns the fields on which it depends what types there are.
func (t *Table) typeFields() (fields []code.Field) {
	for _, fact := range t.Facts {
		if fact.Kind <= legalize.ShiftCountType {
			for _, c := range fact.When {
				fields = append(fields, t.Questions[c].fields()...)
			}
		}
	}
	return fields
}

// A prover looks for a subtarget that breaks one promise.
//
// Once the types are fixed, more facts never make less possible. So what can be
// done with only the conditions that surely hold can be done on all subtargets
// that agree so far, and only a field that can make a condition fail needs to be
// tried both ways.
type prover struct {
	*Table
	when     []int
	decisive []code.Field // those that must be set before anything can be planned
	tried    int
	applies  bool
}

// refute returns a subtarget that agrees with s and cannot do some of forms, and those.
func (p *prover) refute(s subtarget, forms []legalize.Form) (subtarget, []legalize.Form) {
	if s == nil || p.tried > maxSubtargets {
		return nil, nil
	}
	p.tried++
	holds, open := make([]bool, len(p.Questions)), []Question(nil)
	for i, q := range p.Questions {
		canHold, canFail := q.outcomes(s)
		if !canHold && slices.Contains(p.when, i) {
			return nil, nil
		}
		if holds[i] = !canFail; canHold && canFail {
			open = append(open, q)
		}
	}
	isOpen := func(f code.Field) bool { _, isSet := s[f]; return !isSet }
	if i := slices.IndexFunc(p.decisive, isOpen); i >= 0 {
		return p.refuteEither(s, p.decisive[i], forms)
	}

	p.applies = true
	forms = slices.DeleteFunc(slices.Clone(forms), p.newTrial(holds).canDo)
	if len(forms) == 0 {
		return nil, nil
	}
	for _, q := range open {
		for _, field := range q.fields() {
			if isOpen(field) && q.isLostWith(field) {
				return p.refuteEither(s, field, forms)
			}
		}
	}
	return s, forms
}

func (p *prover) refuteEither(s subtarget, field code.Field, forms []legalize.Form) (subtarget, []legalize.Form) {
	if where, lacking := p.refute(p.with(s, field, false), forms); len(lacking) > 0 {
		return where, lacking
	}
	return p.refute(p.with(s, field, true), forms)
}

func (t *Table) describe(pos tdfront.Pos, where subtarget, lacking []legalize.Form) tdfront.Diagnostic {
	var features []string
	for _, field := range slices.Sorted(maps.Keys(where)) {
		if where[field] {
			features = append(features, t.fieldName(field))
		}
	}
	with := "with no feature"
	if len(features) > 0 {
		with = "with just " + strings.Join(features, ", ")
	}
	d := tdfront.Warningf(pos, "this promise is broken %s: no unconditional pattern, hook or expansion gives %d of its operations", with, len(lacking))

	var ops []runtime.Opcode
	names := map[runtime.Opcode][]string{}
	for _, f := range lacking {
		if names[f.Op] == nil {
			ops = append(ops, f.Op)
		}
		// The widest comes first, since the rest may follow from it.
		names[f.Op] = slices.Insert(names[f.Op], 0, f.String())
	}
	var rest []string
	for i, op := range ops {
		if i < maxNotes {
			d = d.WithNote(pos, "it lacks %s", some(names[op], maxNoteForms))
		} else {
			rest = append(rest, op.String())
		}
	}
	if len(rest) > 0 {
		d = d.WithNote(pos, "it also lacks forms of %s", strings.Join(rest, ", "))
	}
	return d
}

func some(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
