// Package read turns the records of a description into a target model, and
// works out what each record means when a pattern names it.
//
// Schemas of different LLVM versions are told apart by their fields.
package read

import (
	"cmp"
	"context"
	"sync"

	"github.com/tdgo/tdgo/internal/patterns/code"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// A Description is a target without its patterns, and all that is needed to
// infer them.
type Description struct {
	Target    *model.Target
	Records   *tdfront.Records
	Universe  *typeset.Universe
	Operators map[*tdfront.Record]*Operator

	// These are sorted by name, which is the order in which LLVM takes them.
	Fragments      []*Operator
	PatternRecords []*tdfront.Record

	// Integer and Wildcard are the leaves that have no record: 5 and $x.
	Integer, Wildcard *Operator

	// GuessFlags says that an instruction may leave unset the flags that no
	// pattern decides.
	GuessFlags bool

	Warnings tdfront.Diagnostics

	predicates map[*tdfront.Record]*model.Predicate
}

// A reader holds the state of Read.
type reader struct {
	*Description
	fields

	languages map[*tdfront.File]code.Language
	modes     map[*tdfront.Record]*model.Mode
	types     map[*tdfront.Record]model.ByMode[*model.ValueType]
	typeNamed map[string]*model.ValueType
	registers map[*tdfront.Record]*model.Register
	indices   map[*tdfront.Record]*model.SubRegIndex
	classes   map[*tdfront.Record]*model.RegisterClass
	kinds     map[*tdfront.Record]*operandKind
}

// Read reads all of a description but its patterns. The error is a
// [tdfront.Diagnostics], or that of ctx.
func Read(ctx context.Context, records *tdfront.Records) (*Description, error) {
	r := &reader{
		Description: &Description{
			Target:     &model.Target{},
			Records:    records,
			Operators:  map[*tdfront.Record]*Operator{},
			predicates: map[*tdfront.Record]*model.Predicate{},
		},
		languages: map[*tdfront.File]code.Language{},
		modes:     map[*tdfront.Record]*model.Mode{},
		types:     map[*tdfront.Record]model.ByMode[*model.ValueType]{},
		typeNamed: map[string]*model.ValueType{},
		registers: map[*tdfront.Record]*model.Register{},
		indices:   map[*tdfront.Record]*model.SubRegIndex{},
		classes:   map[*tdfront.Record]*model.RegisterClass{},
		kinds:     map[*tdfront.Record]*operandKind{},
	}
	var sorting sync.WaitGroup
	defer sorting.Wait()
	sorting.Add(1)
	go func() {
		defer sorting.Done()
		r.PatternRecords = records.DerivedFrom("Pattern")
	}()

	// A stage may rely on all that the stages before it have read.
	stages := [][]func(){
		{r.readTarget},
		{r.readFeatures, r.readPredicates, r.readModes},
		{r.readTypes},
		{r.readRegisters, r.readClasses},
		{r.readLeaves, r.readOperandKinds, r.readNodes},
		{func() { r.readIntrinsics(ctx) }, r.readComplexPatterns, r.readTransforms, r.readSelectHooks},
		{r.readFragments, func() { r.readInstructions(ctx) }},
	}
	for _, stage := range stages {
		for _, read := range stage {
			read()
		}
		if err := cmp.Or(ctx.Err(), r.Err()); err != nil {
			return nil, err
		}
	}
	r.Warnings = r.Diagnostics
	return r.Description, nil
}

func (r *reader) readTarget() {
	targets := r.Records.Instances("Target")
	if len(targets) == 0 {
		d := tdfront.Errorf(r.Records.Files()[0].Pos(0),
			"the description has no Target; add def MyInstrInfo : InstrInfo; and def My : Target { let InstructionSet = MyInstrInfo; }")
		if r.Records.Class("Target") == nil {
			d = d.WithNote(tdfront.Pos{}, `those classes need include "llvm/Target/Target.td"`)
		}
		r.Diagnostics = append(r.Diagnostics, d)
		return
	}
	for _, other := range targets[1:] {
		r.Diagnostics = append(r.Diagnostics, tdfront.Errorf(other.Pos(), "%s is a second Target", other.Name()).
			WithNote(targets[0].Pos(), "the first is %s", targets[0].Name()))
	}
	r.Target.Def = model.DefOf(targets[0])
	r.GuessFlags = true
	if info, ok := targets[0].Value("InstructionSet").(*tdfront.Record); ok {
		r.GuessFlags = !optional.IsFalse(info, "guessInstructionProperties")
	}
}

func (r *reader) readSelectHooks() {
	for _, def := range r.Records.Instances("SelectHook") {
		r.Target.SelectHooks = append(r.Target.SelectHooks, &model.SelectHook{
			Def:        model.DefOf(def),
			Node:       r.node(def, r.Def(def, "Node")),
			Method:     r.Text(def, "Method"),
			Predicates: lookUp(&r.fields, def, "Predicates", r.predicates),
		})
	}
}

func byID(a, b *tdfront.Record) int { return cmp.Compare(a.ID(), b.ID()) }
