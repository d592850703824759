// Package vet finds mistakes in a description whose types are right.
//
// Every finding rests on a proof or on an example. Whatever a check cannot see
// into, such as a hook or an unchecked block, is taken to be right.
package vet

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// Result is the outcome of all the checks.
type Result struct {
	Findings  tdfront.Diagnostics
	Blocks    int
	Unchecked tdfront.Diagnostics
}

// vetter holds what the checks share. Patterns repeat the same few conditions
// and predicates, so each part remembers its answers.
type vetter struct {
	*findings
	target     *model.Target
	blocks     *blocks
	conditions *conditions
	constants  *constants

	// rules has the patterns whose conditions can hold, best first.
	rules []*rule
	index *index // of the rules, once checkOrder has run
}

// rule is a pattern, with its conditions as one formula.
type rule struct {
	*model.Pattern
	rank int // in the order of selection
	when *formula
}

// Run runs every check.
func Run(target *model.Target) Result {
	v := &vetter{findings: newFindings(), target: target, index: newIndex()}
	v.blocks = readBlocks(target, v.findings)
	v.conditions = newConditions(target, v.blocks)
	v.constants = newConstants(v.blocks, v.conditions)
	for rank, p := range target.Patterns {
		if r := (&rule{p, rank, v.conditions.of(p)}); !r.when.never() {
			v.rules = append(v.rules, r)
		}
	}

	v.checkUnmatchable()
	v.checkContradictions()
	v.checkOrder()
	immediates := newImmediates(v)
	immediates.checkEncodings()
	for _, r := range v.rules {
		if r.VariantOf == nil { // a variant has the same result
			v.checkFeatures(r)
			v.checkFlags(r)
			immediates.check(r)
			immediates.checkOperandForms(r)
		}
	}
	return Result{Findings: v.merged(target.Patterns), Blocks: v.blocks.count, Unchecked: v.blocks.unchecked}
}
