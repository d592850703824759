// Package suspect finds the lines of a Go hook that a failure comes from.
//
// It builds the tests again with a probe around each constant, operator, condition and
// pair of arguments in the hooks, through which one small edit at a time can be switched
// on. A line is suspect if an edit of it makes the failing cases pass and keeps the
// passing ones so. The probes are in an overlay, so no other build has them.
package suspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// An Outcome is what came of a Case.
type Outcome uint8

// The outcomes.
const (
	Inconclusive Outcome = iota
	Passes
	Fails
)

// A Case is a check that may run hooks. It must do the same each time.
type Case func() Outcome

// A Site is a piece of a hook that has a probe.
type Site struct {
	At    string // file:line, in the file that was written by hand
	Text  string
	Edits []Edit

	IsTest bool // a condition, whose two edits force it
}

// An Edit is something else that a site could say.
type Edit struct {
	Code int64 // what the probe is given; never 0
	Text string
}

// These are what a probe says when it is reached.
const (
	reached  = 0
	wasTrue  = 1
	wasFalse = 2
)

// A Tracer is the other end of the probes.
type Tracer struct {
	sites []Site
	site  int
	code  int64 // of the edit of that site, or 0
	trace
	fuel int
}

// A trace is what one run of a case has done.
type trace struct {
	seen []uint8 // by site: a bit for each thing that its probe has said
	path uint64  // a hash of its decisions
}

// NewTracer returns a Tracer for a build with those sites.
func NewTracer(sites []Site) *Tracer {
	return &Tracer{sites: sites, trace: trace{seen: make([]uint8, len(sites))}, fuel: math.MaxInt}
}

// Probe notes that a site is reached, and returns the code of its edit, or 0.
func (t *Tracer) Probe(site, event int) int64 {
	if t.fuel--; t.fuel < 0 {
		panic("an edit keeps a hook from ending")
	}
	if t.seen[site] |= 1 << event; event != reached {
		t.path = (t.path + uint64(2*site+event)) * 0x9e3779b97f4a7c15
	}
	if site == t.site {
		return t.code
	}
	return 0
}

func (t *Tracer) run(c Case, site int, code int64) Outcome {
	const fuel = 200_000
	clear(t.seen)
	t.site, t.code, t.path, t.fuel = site, code, 0, fuel
	defer func() { t.code, t.fuel = 0, math.MaxInt }()
	return c()
}

// A witness is a case, and what it does with no edit.
type witness struct {
	check Case
	trace
}

// These bound the search, and the report.
const (
	maxFailing = 24
	maxPassing = 80 // for each edit
	maxRepairs = 3  // of one site
	maxLines   = 3
	maxText    = 60
)

// A repair is an edit with which the first case passes.
type repair struct {
	site *Site
	edit Edit

	mended    float64 // the share of the failing cases that pass with it, less that of the passing ones that fail
	disturbed float64 // the share of the passing cases that take another path
}

// Find returns a few lines of report on why first fails. The others are cases like it.
// Unless it is certain that a hook is at fault, only an edit that mends first is a reason to name a line.
func (t *Tracer) Find(first Case, others []Case, isCertain bool) []string {
	var failing, passing []witness
	for i, c := range append([]Case{first}, others...) {
		outcome := t.run(c, 0, 0)
		switch w := (witness{c, trace{slices.Clone(t.seen), t.path}}); {
		case outcome == Fails:
			failing = append(failing, w)
		case i == 0:
			return nil
		case outcome == Passes && slices.Max(append(w.seen, 0)) != 0:
			passing = append(passing, w)
		}
	}
	if repairs := t.repairs(spread(failing, maxFailing), passing); len(repairs) > 0 || !isCertain {
		return spell(repairs)
	}
	return t.telltales(failing, passing)
}

// spread returns at most count of list, evenly, starting with the first.
func spread(list []witness, count int) (some []witness) {
	count = min(count, len(list))
	for i := range count {
		some = append(some, list[i*len(list)/count])
	}
	return some
}

// repairs returns the best first.
func (t *Tracer) repairs(failing, passing []witness) (all []repair) {
	for i := range t.sites {
		var found []repair
		for _, edit := range t.sites[i].Edits {
			if failing[0].seen[i] == 0 || t.run(failing[0].check, i, edit.Code) != Passes {
				continue
			}
			r := repair{site: &t.sites[i], edit: edit}
			for _, w := range failing {
				if w.seen[i] != 0 && t.run(w.check, i, edit.Code) == Passes {
					r.mended++
				}
			}
			r.mended /= float64(len(failing))
			found = append(found, r)
		}
		slices.SortStableFunc(found, func(a, b repair) int { return cmp.Compare(b.mended, a.mended) })
		for _, r := range found[:min(len(found), maxRepairs)] {
			if t.weigh(&r, i, passing); r.mended > 0 {
				all = append(all, r)
			}
		}
	}
	// Turning a whole way of a hook off mends much, but a true repair leaves the rest as it was.
	slices.SortStableFunc(all, func(a, b repair) int {
		return cmp.Or(cmp.Compare(b.mended, a.mended), cmp.Compare(a.disturbed, b.disturbed), compareBools(a.site.IsTest, b.site.IsTest))
	})
	return all
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// weigh notes what r does to the cases that passed.
func (t *Tracer) weigh(r *repair, site int, passing []witness) {
	reaching := slices.DeleteFunc(slices.Clone(passing), func(w witness) bool { return w.seen[site] == 0 })
	tried, broken, disturbed := spread(reaching, maxPassing), 0, 0
	for _, w := range tried {
		if t.run(w.check, site, r.edit.Code) != Passes {
			broken++
		}
		if t.path != w.path {
			disturbed++
		}
	}
	if len(tried) > 0 {
		r.mended -= float64(broken) / float64(len(tried))
		r.disturbed = float64(disturbed*len(reaching)) / float64(len(tried)*len(passing))
	}
}

func spell(repairs []repair) (lines []string) {
	const nearlyAsGood = 0.75
	named := map[string]bool{}
	for _, r := range repairs {
		if !named[r.site.At] && len(lines) < maxLines && r.mended >= nearlyAsGood*repairs[0].mended {
			named[r.site.At] = true
			lines = append(lines, fmt.Sprintf("%s: it passes with %s in place of %s", r.site.At, quote(r.edit.Text), quote(r.site.Text)))
		}
	}
	return lines
}

func quote(code string) string {
	text := []rune(strings.Join(strings.Fields(code), " "))
	if len(text) > maxText {
		text = append(text[:maxText-3], '.', '.', '.')
	}
	return "`" + string(text) + "`"
}

// telltales is for a mistake that no one edit undoes. It names what the failing cases do and the passing ones do not.
func (t *Tracer) telltales(failing, passing []witness) (lines []string) {
	type sign struct {
		site, event, failures, passes int
		strength                      float64
	}
	count := func(list []witness, site, event int) (n int) {
		for _, w := range list {
			n += int(w.seen[site] >> event & 1)
		}
		return n
	}
	const weakest = 0.5
	var signs []sign
	for site := range t.sites {
		for event := range wasFalse + 1 {
			s := sign{site: site, event: event, failures: count(failing, site, event), passes: count(passing, site, event)}
			// This is the Ochiai coefficient.
			s.strength = float64(s.failures) / math.Sqrt(float64(len(failing)*(s.failures+s.passes)))
			if count(failing[:1], site, event) == 1 && s.strength >= weakest && s.passes < len(passing) {
				signs = append(signs, s)
			}
		}
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(b.strength, a.strength) })
	named := map[string]bool{}
	for _, s := range signs {
		if site := t.sites[s.site]; !named[site.At] && len(lines) < maxLines {
			named[site.At] = true
			lines = append(lines, fmt.Sprintf("%s: %s %s in %d of %d cases that fail, and %d of %d that pass", site.At, quote(site.Text),
				[...]string{reached: "is run", wasTrue: "holds", wasFalse: "does not hold"}[s.event], s.failures, len(failing), s.passes, len(passing)))
		}
	}
	return lines
}
