package iseltest

import (
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/invent"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// These bound the quick pass.
const (
	maxForms     = 4000 // of patterns; of more, it takes an even spread
	formTries    = 24   // to fire one form
	partialTries = 8    // the same, where coverage is only listed
	recordTries  = 400  // to fire a written pattern, if none of its forms has
	sweepSize    = 260  // values of one immediate
	maxSweeps    = 12000
	hookTries    = 300 // for each ComplexPattern and select hook
	expandTries  = 12  // for each pseudo-instruction
	lowerTries   = 6   // for each form that a PromoteTo or a lower hook is about
	mixes        = 1000
)

// A pass is the quick pass. Once it has a report, it checks nothing more.
type pass struct {
	*tester
	report  string
	inquiry *inquiry // into the failure, if a hook may be at fault
	notes   []string
	samples int
	seed    uint64
	waivers []string

	aimed []int // the indexes of the patterns that it tries
	forms []formState
	hooks map[*plain.Hook]*formState // the select hooks
}

// A formState is what is known of an entry of the table of patterns, or of a select hook.
type formState struct {
	features           backend.Features // under which it fired, or else should
	isPossible         bool             // some features meet its needs
	hasFired, isProved bool
	wasSelected        bool   // all of some DAG in which it fired
	lacks              string // names an instruction with no meaning that a hook has made
	why                string // it is not proved
	taker              string // what came before it, on a DAG that was made for it
	hasMissed          bool   // it did not match some such DAG
	obstacle           error  // what was wrong with a DAG that was made for it
}

func newPass(t *tester) *pass {
	patterns := t.Table.Patterns
	p := &pass{tester: t, forms: make([]formState, len(patterns)), hooks: map[*plain.Hook]*formState{}}
	for _, hook := range t.Table.SelectHooks {
		state := new(formState)
		state.features, state.isPossible = t.Witness(hook.Needs)
		p.hooks[hook] = state
	}
	for i := range min(len(patterns), maxForms) {
		index := i * len(patterns) / min(len(patterns), maxForms)
		p.aimed = append(p.aimed, index)
		p.forms[index].features, p.forms[index].isPossible = t.Witness(patterns[index].Needs)
	}
	return p
}

// check notes the coverage of s, which may be nil, or reports its failure.
func (p *pass) check(s *sample.Sample, effort oracle.Effort) oracle.Verdict {
	if s == nil || p.report != "" {
		return oracle.Verdict{}
	}
	v := p.note(s, effort)
	if v.Failure != nil {
		s, f := p.Shrink(s, v.Failure)
		p.report, p.inquiry = p.save(s, f), p.inquireAbout(s, f)
	}
	return v
}

func (p *pass) note(s *sample.Sample, effort oracle.Effort) oracle.Verdict {
	p.samples++
	v := p.Check(s, effort)
	for _, f := range v.Fired {
		form := p.hooks[f.Hook]
		if f.Hook == nil {
			form = &p.forms[f.Index]
		} else if form.lacks == "" && p.MadeMeaningless(f) {
			form.lacks = v.Unchecked
		}
		if form.isProved {
			continue
		}
		why := p.Unproved(&v, f)
		// The first sample is the plainest, and a later one may be unchecked for another pattern's sake.
		if !form.hasFired || !form.wasSelected && v.IsSelected {
			form.why = why
		}
		if !form.hasFired {
			form.features = s.Features
		}
		form.hasFired, form.wasSelected, form.isProved = true, form.wasSelected || v.IsSelected, why == ""
	}
	return v
}

func (p *pass) aim(aim invent.Aim) oracle.Verdict {
	p.seed++
	aim.Seed = p.seed
	return p.check(p.Aimed(aim), oracle.Light)
}

// withRichest returns features, and then the richest that meet needs, if any do.
func (p *pass) withRichest(features backend.Features, needs []*plain.Need) []backend.Features {
	sets := []backend.Features{features}
	if i := slices.IndexFunc(p.Richest(), func(f backend.Features) bool { return p.Subtarget(f).Holds(needs) }); i >= 0 {
		sets = append(sets, p.Richest()[i])
	}
	return sets
}

func (p *pass) features() { p.report = p.CheckFeatures() }

func (p *pass) spellings() { p.report = p.CheckSpellings(p.isWaived) }

// moves runs the hooks that copy, spill and reload.
func (p *pass) moves() {
	for _, m := range p.Moves() {
		if f := p.CheckMove(m); f != nil && !p.isWaived(p.Desc.Class(m.Class).Name) {
			p.report, p.inquiry = p.Report(nil, f), &inquiry{Move: &m, IsCertain: true}
			return
		}
	}
}

// spread returns at most count of list, evenly, with the first and the last.
func spread[T any](list []T, count int) []T {
	if len(list) <= count {
		return list
	}
	some := make([]T, count)
	for i := range some {
		some[i] = list[i*(len(list)-1)/(count-1)]
	}
	return some
}

func (p *pass) mix() {
	random := rand.New(rand.NewPCG(1, 0))
	for range mixes {
		data := randomMix(random)
		// Planning how to legalize costs more than a sample, so keep to a few sets of features.
		if data[1]%2 == 1 {
			data[0] = 3
			for i := 4; i < invent.HeaderSize; i++ {
				data[i] = ^(1 << (data[2] % 8))
			}
		}
		p.check(p.FromBytes(data), oracle.Light)
	}
}
