package iseltest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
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

// hit fires each pattern: with plain inputs first, and then with whatever it takes.
func (p *pass) hit() {
	for _, i := range p.aimed {
		if form := &p.forms[i]; form.isPossible {
			p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: p.Table.Patterns[i]}), oracle.Thorough)
		}
	}
	for _, i := range p.aimed {
		p.retry(i, formTries, func() bool { return p.forms[i].isProved || p.forms[i].hasFired && p.meanings == nil })
	}
	if p.Table.IsPartial {
		return
	}
	for _, r := range p.records() {
		for _, i := range r.forms {
			p.retry(i, recordTries/len(r.forms), func() bool { return p.some(r, func(f formState) bool { return f.hasFired }) })
		}
	}
}

// retry aims at a pattern once, and then until it is done.
func (p *pass) retry(i, tries int, isDone func() bool) {
	form, pattern := &p.forms[i], p.Table.Patterns[i]
	if p.Table.IsPartial {
		tries = partialTries
	}
	for try := 0; form.isPossible && try < tries && (try == 0 && tries == formTries || !isDone()); try++ {
		features := form.features
		// A predicate may want some feature, and so may an operand.
		if try%2 == 1 && len(p.Fields) > 0 {
			features = p.Richest()[try/2%len(p.Richest())]
		}
		if !p.Subtarget(features).Holds(pattern.Needs) {
			features = form.features
		}
		v := p.aim(invent.Aim{Features: features, Pattern: pattern})
		if len(v.Fired) > 0 {
			taker := p.taker(i, v.Fired[0])
			form.taker, form.hasMissed = cmp.Or(form.taker, taker), form.hasMissed || taker == ""
		}
		if err := cmp.Or(p.Refusal, v.Obstacle); err != nil {
			form.obstacle = err
		}
	}
}

// taker names what came before pattern i. What comes after it took only what that pattern did not match.
func (p *pass) taker(i int, f oracle.Firing) string {
	switch root := p.Table.Patterns[i].Source.Op.Number; {
	case f.Hook != nil && f.Hook.Node.Number == root:
		return "the select hook " + p.Where(f.Hook.Method)
	case f.Hook == nil && f.Index < i && p.Table.Patterns[f.Index].Source.Op.Number == root:
		return "the pattern at " + strings.Join(p.Table.Patterns[f.Index].At, ", ")
	}
	return ""
}

// offer gives each select hook many nodes of its kind: the roots of patterns, and promised operations.
func (p *pass) offer() {
	for _, hook := range p.Table.SelectHooks {
		sets := []backend.Features{p.hooks[hook].features}
		if i := slices.IndexFunc(p.Richest(), func(f backend.Features) bool { return p.Subtarget(f).Holds(hook.Needs) }); i >= 0 {
			sets = append(sets, p.Richest()[i])
		}
		var aims []invent.Aim
		for _, features := range sets {
			for _, pattern := range p.Table.Patterns {
				if pattern.Source.Op.Number == hook.Node.Number {
					aims = append(aims, invent.Aim{Features: features, Pattern: pattern})
				}
			}
			for _, form := range p.Subtarget(features).Promised() {
				if form.Op == hook.Node.Number {
					aims = append(aims, invent.Aim{Features: features, Form: form})
				}
			}
		}
		aims = spread(aims, hookTries)
		for try := 0; try < hookTries && len(aims) > 0; try++ {
			p.aim(aims[try%len(aims)])
		}
	}
}

// sweep gives each immediate the ends of its range. The first time that it comes to some
// predicate and transforms, it goes through a small range in full, since a transform may be
// wrong for one value. It also gives each ComplexPattern many values to take apart.
func (p *pass) sweep() {
	swept, start := map[string]bool{}, p.samples
	isFirst := func(key ...any) bool {
		text := fmt.Sprintln(key...)
		defer func() { swept[text] = true }()
		return !swept[text]
	}
	for _, i := range p.aimed {
		form, pattern := p.forms[i], p.Table.Patterns[i]
		if !form.hasFired || p.samples-start > maxSweeps || p.Table.IsPartial && p.samples-start > maxSweeps/8 {
			continue
		}
		sub, aim := p.Subtarget(form.features), invent.Aim{Features: form.features, Pattern: pattern}
		if op := pattern.Result.Op.Number; pattern.Result.Kind == plain.Build && p.Instruction(op).IsExpanded && isFirst(op, pattern.Source.Op, sub.Pointer) {
			p.expansions(aim)
		}
		for n := range pattern.Source.All() {
			switch {
			case n.Kind == plain.Complex && isFirst(n.Method.Name, n.Types):
				for range hookTries {
					p.aim(aim)
				}
			case n.Op.Number == runtime.Condition && isFirst(checkNames(n), transformNames(pattern)):
				for cc := range runtime.SetUO + 1 {
					p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: pattern, Pin: n, Pinned: int64(cc)}), oracle.Dogged)
				}
			case n.Op.Number == runtime.Constant || n.Op.Number == runtime.TargetConstant:
				t := sub.Type(n.Types[0])
				if info := p.Desc.Type(t); info.Kind != runtime.Integer || info.Lanes > 0 {
					continue
				}
				d := p.Domain(sub, n, t)
				values := spread(d.Edges, 2)
				if isFirst(checkNames(n), t, transformNames(pattern)) {
					values = slices.Concat(spread(d.Accepted, sweepSize), spread(d.Edges, 16), spread(d.Beyond, 8))
				}
				for _, value := range values {
					p.check(p.Aimed(invent.Aim{Features: form.features, Pattern: pattern, Pin: n, Pinned: value}), oracle.Light)
				}
			}
		}
	}
}

// expansions fires a pattern of a pseudo-instruction, whose hook may go by the features or by the node's ordering.
func (p *pass) expansions(aim invent.Aim) {
	sets := []backend.Features{aim.Features}
	if i := slices.IndexFunc(p.Richest(), func(f backend.Features) bool { return p.Subtarget(f).Holds(aim.Pattern.Needs) }); i >= 0 {
		sets = append(sets, p.Richest()[i])
	}
	for try := range expandTries {
		aim.Features = sets[try%len(sets)]
		p.aim(aim)
	}
}

func checkNames(n *plain.Node) (names []string) {
	for _, check := range n.Checks {
		names = append(names, check.Name)
	}
	return names
}

func transformNames(p *plain.Pattern) (names []string) {
	for n := range p.Result.All() {
		if n.Kind == plain.Transform {
			names = append(names, n.Method.Name)
		}
	}
	return names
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

// miss comes near each pattern: with one thing wrong in the DAG, and with a feature off.
func (p *pass) miss() {
	for _, i := range p.aimed {
		form, pattern := p.forms[i], p.Table.Patterns[i]
		if !form.isPossible {
			continue
		}
		// Few patterns can afford more tries each.
		for range max(1, maxForms/len(p.aimed)/2) {
			p.aim(invent.Aim{Features: form.features, Pattern: pattern, Misses: true})
		}
		var set []int
		for j := range len(form.features) {
			if form.features[j] != 0 {
				set = append(set, j)
			}
		}
		if len(set) > 0 {
			p.aim(invent.Aim{Features: p.Flip(form.features, set[i%len(set)]), Pattern: pattern})
		}
	}
}

// contest makes DAGs that two patterns match at once.
func (p *pass) contest() {
	for _, i := range p.aimed {
		pattern, rivals := p.Table.Patterns[i], p.Rivals(p.Table.Patterns[i])
		// Each pattern starts at another of its rivals, so that like patterns try different ones.
		for j := range min(len(rivals), max(1, maxForms/len(p.aimed))) {
			rival := rivals[(i+j)%len(rivals)]
			if features, ok := p.Witness(slices.Concat(pattern.Needs, rival.Needs)); ok {
				p.check(p.Aimed(invent.Aim{Features: features, Pattern: pattern, Rival: rival}), oracle.Light)
			}
		}
	}
}

// legalize takes each promised operation through the legalizer, and every likely constant too.
func (p *pass) legalize() {
	for _, features := range p.promising() {
		sub := p.Subtarget(features)
		for _, form := range sub.Promised() {
			for range p.triesOf(form) {
				p.aim(invent.Aim{Features: features, Form: form})
			}
		}
		values := p.Candidates(p.Desc.Type(sub.Pointer).Bits)
		// A hook that builds constants has a way for each of many shapes.
		if !slices.ContainsFunc(p.Table.SelectHooks, func(h *plain.Hook) bool { return h.Node.Number == runtime.Constant }) {
			values = spread(values, sweepSize)
		}
		for _, value := range values {
			p.aim(invent.Aim{Features: features, Form: isel.Form{Op: runtime.Constant, Type: sub.Pointer}, Pin: new(plain.Node), Pinned: value})
		}
	}
}

// triesOf is more for an operation that the description has a hand in legalizing.
func (p *pass) triesOf(form isel.Form) int {
	if slices.ContainsFunc(p.Table.Promotions, func(r plain.Promotion) bool { return r.Node.Number == form.Op }) ||
		slices.ContainsFunc(p.Table.LowerHooks, func(h *plain.Hook) bool { return h.Node.Number == form.Op }) {
		return lowerTries
	}
	return 1
}

// promising returns, for each type of pointer, the most features, and the fewest that keep nearly all of the promises.
func (p *pass) promising() (sets []backend.Features) {
	if p.Table.IsPartial {
		return nil
	}
	for _, most := range p.Richest() {
		sub := p.Subtarget(most)
		if len(sub.Promised()) == 0 || slices.ContainsFunc(sets, func(f backend.Features) bool { return p.Subtarget(f).Pointer == sub.Pointer }) {
			continue
		}
		fewest := most
		for i := range p.Fields {
			if fewer := p.Subtarget(p.Flip(fewest, i)); fewest[i] != 0 && fewer.Pointer == sub.Pointer && len(fewer.Promised()) > len(sub.Promised())*9/10 {
				fewest = fewer.Features
			}
		}
		sets = append(sets, most, fewest)
	}
	return slices.Compact(sets)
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
