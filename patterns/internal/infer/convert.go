package infer

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

// A written pattern has been parsed, but no fragment is inlined yet.
type written struct {
	source, result *node
	implicitDefs   []*model.Register
	resultOrder    []int
}

// A source is one alternative of a record's source, or a variant of one.
type source struct {
	shape    shape            // empty if no variant can be like it
	patterns []*model.Pattern // for each mode
	variants []source
}

// convert returns what a Pattern record or an instruction gives. The scopes
// that it opens are numbered after lastScope.
func (w *worker) convert(def *model.Def, lastScope int) outcome {
	w.nodes.reset()
	w.links.reset()
	w.sets.reset()
	w.scope = lastScope
	var out outcome
	sourceField := "PatternToMatch"
	failed := w.attempt(def, func() {
		var p written
		if op := w.Operators[def.Record]; op != nil && op.Instruction != nil && def == &op.Instruction.Def {
			sourceField = "Pattern"
			p = w.parseInstruction(op)
		} else {
			p = w.parsePattern()
		}
		if p.source != nil {
			w.infer(p, &out)
		}
	})
	out.diagnostics = w.warnings
	if failed != nil {
		// Parsing fails at a null_frag, so only now is it worth looking for one.
		if w.isNull(def.Record.Value(sourceField)) {
			return outcome{}
		}
		out = outcome{diagnostics: failed.diagnostics(def)}
	}
	out.scopes, out.cost.nodes = w.scope-lastScope, w.made+w.work/100
	return out
}

func (w *worker) parsePattern() written {
	var fields tdfront.Reader
	source, results := fields.Dag(w.def.Record, "PatternToMatch"), fields.Dags(w.def.Record, "ResultInstrs")
	switch {
	case len(fields.Diagnostics) > 0:
		w.fail(fields.Diagnostics[0])
	case len(results) == 0:
		return written{}
	case len(results) > 1:
		w.failf(results[1].Pos(), "a pattern has one result; nest the instructions")
	}
	return written{source: w.parseRoot(source, inSource), result: w.parseRoot(results[0], inResult)}
}

func (w *worker) infer(p written, out *outcome) {
	w.checkWritten(p.source)
	sources := w.alternatives(p.source)
	if len(sources) == 0 {
		return
	}
	w.solvePattern(sources, w.only(p.result), p.resultOrder)
	result := w.finishResult()
	w.checkResult(result)

	predicates, diagnostics := w.Predicates(w.def.Record)
	if len(diagnostics) > 0 {
		w.fail(diagnostics[0])
	}
	common := model.Pattern{
		Def:             w.def,
		Predicates:      predicates,
		ImplicitDefs:    p.implicitDefs,
		ResultOrder:     p.resultOrder,
		AddedComplexity: optional.Int(w.def.Record, "AddedComplexity", 0),
		Order:           w.def.Record.ID(),
	}
	w.freezer.setResult(result)
	for _, tree := range w.source.trees {
		w.checkSource(tree, result)
		if untyped := cmp.Or(tree.find(isUnknown), result.find(isUnknown)); untyped != nil {
			d := w.explainOpen(untyped, isUnknown)
			d.Message = "this pattern is left out: " + d.Message
			w.warn(d)
			continue
		}
		s := source{patterns: w.inEachMode(common, tree, result)}
		if !canMatch(tree) {
			out.unmatchable = append(out.unmatchable, s.patterns...)
			continue
		}
		w.addVariants(&s, common, tree, result)
		out.sources = append(out.sources, s)
		out.cost.patterns += len(s.patterns)
		for _, v := range s.variants {
			out.cost.patterns += len(v.patterns)
		}
	}
	if out.cost.patterns == 0 && out.unmatchable == nil && w.warnings == nil {
		w.warn(tdfront.Warningf(w.def.Pos, "this pattern is left out: its types agree in no one hardware mode"))
	}
}

func (w *worker) addVariants(s *source, common model.Pattern, tree, result *node) {
	if tree.find(isReorderable) == nil {
		return
	}
	tied := tiedNames(tree)
	s.shape = w.shapeOf(tree, common.Predicates, tied)
	for _, variant := range w.variants(tree, tied) {
		if isomorphic(variant, tree, tied) {
			continue
		}
		v := source{shape: w.shapeOf(variant, common.Predicates, tied), patterns: w.inEachMode(common, variant, result)}
		for _, p := range v.patterns {
			if i := slices.IndexFunc(s.patterns, func(q *model.Pattern) bool { return q.Mode == p.Mode }); i >= 0 {
				p.VariantOf = s.patterns[i]
			}
		}
		s.variants = append(s.variants, v)
	}
}
