// Package legal derives from a target's patterns which operations it can select.
//
// [Derive] turns register classes, patterns, hooks and the records of
// tdgo/Legalize.td into facts, each under some conditions on the subtarget. The
// legalizer plans its work from those facts at run time. [Table.Prove] runs the
// same planner on each subtarget for which the description makes a promise.
package legal

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A Table says which operations are legal under which conditions.
type Table struct {
	legalize.LegalTable

	// The questions, hooks and predicates that LegalTable knows by number.
	Questions []Question
	Lowers    []*tree.Func
	Tests     []*tree.Func

	tree     *tree.Tree
	promises []*tdfront.Record // one for each of Promises
	unused   []*tdfront.Record // the PromoteTo records that apply nowhere

	miscounted tdfront.Diagnostics
}

// A Question asks whether some conditions all hold or, if IsNegated, whether they do not.
type Question struct {
	All       []*tree.Func
	IsNegated bool
}

// Node returns the target's own node that has the opcode op in t's facts, or nil if op is generic.
func (t *Table) Node(op runtime.Opcode) *tree.NodeKind {
	if op < runtime.FirstTargetNode {
		return nil
	}
	return t.tree.Nodes[op-runtime.FirstTargetNode]
}

// Derive returns the table of t's target, and the mistakes in its records.
func Derive(records *tdfront.Records, t *tree.Tree) (*Table, tdfront.Diagnostics) {
	d := &deriver{Table: &Table{tree: t}, records: records, facts: map[string]int{}, forms: map[runtime.Opcode][]legalize.Form{}}
	for _, f := range legalize.Forms(scalars()...) {
		d.forms[f.Op] = append(d.forms[f.Op], f)
	}
	d.addRegisterTypes()
	d.addOperandTypes()
	d.addPatterns()
	d.addSelectHooks()
	d.addLowerHooks()
	d.addPromises()
	d.checkCounts()
	d.nameConditions()
	return d.Table, d.Diagnostics
}

type deriver struct {
	*Table
	tdfront.Reader
	records  *tdfront.Records
	facts    map[string]int                     // the index of each fact, by all of it but its forms
	forms    map[runtime.Opcode][]legalize.Form // on any scalars
	promoted map[legalize.Form]*promotion
	counts   []countRule
}

func scalars() []runtime.MVT {
	return []runtime.MVT{runtime.I1, runtime.I8, runtime.I16, runtime.I32, runtime.I64, runtime.F32, runtime.F64}
}

// scalarOf returns NoType unless t is one of scalars.
func scalarOf(t *model.ValueType) runtime.MVT {
	if t != nil {
		if mvt, _ := runtime.LookupType(t.Name); mvt.Bits() > 0 {
			return mvt
		}
	}
	return runtime.NoType
}

func isInteger(t runtime.MVT) bool { return runtime.I1 <= t && t <= runtime.I64 }

// A guard is a list of questions that must all be answered yes.
type guard []Question

func (d *deriver) when(predicates []*model.Predicate) (g guard) {
	for _, p := range predicates {
		if f := d.tree.Condition(p); f != nil {
			g = append(g, Question{All: []*tree.Func{f}})
		}
	}
	return g
}

// inMode returns the guard of a mode or, for the default mode, that none of
// others holds. It reports false if a selector cannot tell.
func (d *deriver) inMode(mode *model.Mode, others []*model.Mode) (g guard, ok bool) {
	isDefault := mode == nil || mode.IsDefault()
	if !isDefault {
		others = []*model.Mode{mode}
	}
	for _, m := range others {
		if m.IsDefault() {
			continue
		}
		conditions := d.tree.Mode(m).Conditions
		if m.Features != "" || slices.ContainsFunc(conditions, (*tree.Func).IsMissing) {
			return nil, false
		}
		g = append(g, Question{conditions, isDefault})
	}
	return g, true
}

// number returns the indices of g's questions, which the generated code will ask.
func (d *deriver) number(g guard) (indices []int) {
	for _, q := range g {
		i := slices.IndexFunc(d.Questions, func(known Question) bool {
			return known.IsNegated == q.IsNegated && slices.Equal(known.All, q.All)
		})
		if i < 0 {
			i, d.Questions = len(d.Questions), append(d.Questions, q)
		}
		for _, f := range q.All {
			f.Used = true
		}
		indices = append(indices, i)
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

// add states a fact about some forms under a guard.
func (d *deriver) add(g guard, fact legalize.Fact, forms ...legalize.Form) {
	if len(forms) == 0 {
		return
	}
	fact.When = d.number(g)
	key := fmt.Sprintf("%#v", fact)
	i, ok := d.facts[key]
	if !ok {
		i, d.Facts = len(d.Facts), append(d.Facts, fact)
		d.facts[key] = i
	}
	for _, f := range forms {
		if !slices.Contains(d.Facts[i].Forms, f) {
			d.Facts[i].Forms = append(d.Facts[i].Forms, f)
		}
	}
}

// eachType calls use with each scalar that types can be, and the guard of its mode.
func (d *deriver) eachType(types model.ByMode[*model.ValueType], use func(guard, runtime.MVT)) {
	var modes []*model.Mode
	for _, entry := range types {
		modes = append(modes, entry.Mode)
	}
	for _, entry := range types {
		if g, ok := d.inMode(entry.Mode, modes); ok && scalarOf(entry.Value) != runtime.NoType {
			use(g, scalarOf(entry.Value))
		}
	}
}

func (d *deriver) addRegisterTypes() {
	for _, class := range d.tree.Target.RegisterClasses {
		if !class.Allocatable || class.CopyCost < 0 {
			continue
		}
		for _, types := range class.Types {
			d.eachType(types, func(g guard, t runtime.MVT) {
				d.add(g, legalize.Fact{Kind: legalize.InRegisters}, legalize.Form{Type: t})
			})
		}
	}
}

func (d *deriver) opcode(kind *tree.NodeKind) runtime.Opcode {
	if kind.Generic != runtime.NoOpcode {
		return kind.Generic
	}
	return runtime.FirstTargetNode + runtime.Opcode(slices.Index(d.tree.Nodes, kind))
}

// method returns the number of f in list, to which it adds it if need be.
func method(list *[]*tree.Func, f *tree.Func) int {
	if f.Used = true; !slices.Contains(*list, f) {
		*list = append(*list, f)
	}
	return slices.Index(*list, f)
}
