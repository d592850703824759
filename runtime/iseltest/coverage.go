package iseltest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
)

// waiverFile lists, one to a line, what need not fire or be checked: the source of a pattern,
// the method of a select hook, a register class, an instruction, or the place of an example.
const waiverFile = "waived.txt"

const maxListed = 10

func (p *pass) readWaivers() {
	text, err := readText(filepath.Join(savedDir, waiverFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.report = err.Error()
	}
	for line := range strings.Lines(text) {
		p.waivers = append(p.waivers, strings.TrimSpace(line))
	}
}

func (p *pass) isWaived(name string) bool { return slices.Contains(p.waivers, name) }

// isExcused is for a gap in coverage, of which one line can accept all.
func (p *pass) isExcused(name string) bool { return p.isWaived(name) || p.isWaived("*") }

// A record is a written pattern, which has a form for each fragment, hardware mode and commuted variant.
type record struct{ forms []int }

// records returns those that the pass aims at.
func (p *pass) records() (records []*record) {
	known := map[int]*record{}
	for _, i := range p.aimed {
		number := p.Table.Patterns[i].Record
		if known[number] == nil {
			known[number] = new(record)
			records = append(records, known[number])
		}
		known[number].forms = append(known[number].forms, i)
	}
	return records
}

func (p *pass) some(r *record, is func(formState) bool) bool {
	return slices.ContainsFunc(r.forms, func(i int) bool { return is(p.forms[i]) })
}

// coverage sums the pass up, and lists the patterns that must fail the test.
func (p *pass) coverage(isVerbose bool) (summary, problems string) {
	var failing, listed []string
	records, fired, proved := p.records(), 0, 0
	isWhole := !p.Table.IsPartial && len(p.aimed) == len(p.forms)
	for _, r := range records {
		i, what, matters := p.likeliest(r), "never fired", isWhole
		switch form := p.forms[i]; {
		case form.isProved:
			fired, proved = fired+1, proved+1
			continue
		case form.hasFired:
			fired, what, matters = fired+1, "unchecked", isWhole && p.Table.StatesMeanings
		}
		pattern := p.Table.Patterns[i]
		line := fmt.Sprintf("%s: %s: %s: %s", pattern.At[0], what, pattern.Source, p.reason(i))
		if via := slices.Concat(pattern.At[1:], p.Code(pattern)); matters && len(via) > 0 {
			line += "\n  via: " + strings.Join(via, ", ")
		}
		if matters && !p.isExcused(pattern.Source.String()) {
			failing = append(failing, line)
		} else {
			listed = append(listed, line)
		}
	}
	idleHooks := 0
	for _, hook := range p.Table.SelectHooks {
		line, matters := p.hookFinding(hook)
		if matters && isWhole && !p.isExcused(hook.Method.Name) {
			failing = append(failing, line)
		} else if line != "" {
			listed, idleHooks = append(listed, line), idleHooks+1
		}
	}
	summary = fmt.Sprintf("%d DAGs; %d of %d patterns fired, %s; the meaning of %d was checked", p.samples, fired, len(records), p.formCoverage(), proved)
	if len(p.aimed) < len(p.forms) {
		summary += fmt.Sprintf("; these are an even spread of the %d forms, and FuzzSelect draws on all", len(p.forms))
	}
	if more := len(failing) - maxListed; more > 0 && !isVerbose {
		failing = append(failing[:maxListed], fmt.Sprintf("and %d more; go test -v lists them", more))
	}
	if len(failing) > 0 {
		problems = strings.Join(failing, "\n") + "\nA DAG saved in " + savedDir + " counts too. To accept one as it is, add its source or method to " + waiverFile + " there."
		if strings.Contains(problems, "has no meaning") {
			problems += "\nTo give a meaning, add a record such as def : Meaning<(ADD $a, $b), (add $a, $b)>; and generate again."
		}
	} else if len(listed) > 0 || len(p.notes) > 0 {
		// A test's log is not shown if it passes.
		fmt.Fprintf(os.Stdout, "tdgo: %s; go test -v lists them\n", gaps(len(records)-fired, fired-proved, idleHooks, len(p.notes)))
	}
	if !isVerbose {
		return summary, problems
	}
	return strings.Join(slices.Concat([]string{summary}, listed, p.notes, p.idleForms(records)), "\n"), problems
}

// gaps spells the counts that are not zero.
func gaps(unfired, unchecked, hooks, stale int) string {
	var parts []string
	for _, gap := range []struct {
		what  string
		count int
	}{
		{"patterns that never fired", unfired},
		{"patterns with no checked meaning", unchecked},
		{"unchecked select hooks", hooks},
		{"saved DAGs that are out of date", stale},
	} {
		if gap.count > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", gap.what, gap.count))
		}
	}
	return strings.Join(parts, "; ")
}

// hookFinding returns "" for a select hook that has fired and been checked.
func (p *pass) hookFinding(hook *plain.Hook) (line string, matters bool) {
	state, what, why := p.hooks[hook], "never fired", "it declined each "+hook.Node.Name+" that was made"
	isRoot := func(pattern *plain.Pattern) bool { return pattern.Source.Op.Number == hook.Node.Number }
	switch {
	case state.isProved && state.lacks == "":
		return "", false
	case state.hasFired:
		what, why = "unchecked", cmp.Or(state.lacks, state.why)
	case !state.isPossible:
		why = "no features were found that meet its predicates"
	case hook.Node.Number >= runtime.FirstTargetNode && !slices.ContainsFunc(p.Table.Patterns, isRoot):
		why = "no pattern starts with " + hook.Node.Name + ", so save a DAG that has one"
	}
	return fmt.Sprintf("%s: %s: %s: %s", hook.Method.At, what, hook.Method.Name, why), !state.hasFired || p.Table.StatesMeanings
}

// likeliest returns the form of r that got furthest.
func (p *pass) likeliest(r *record) int {
	progress := func(i int) int {
		f := p.forms[i]
		return slices.Index([]bool{f.isProved, f.hasFired, f.isPossible, true}, true)
	}
	return slices.MinFunc(r.forms, func(i, j int) int { return progress(i) - progress(j) })
}

func (p *pass) reason(i int) string {
	switch form := p.forms[i]; {
	case form.why != "":
		return form.why
	case form.taker != "" && form.hasMissed:
		return "no DAG was found that it matches, unless it is one that " + form.taker + " takes"
	case form.taker != "":
		return form.taker + " takes what was made for it"
	case !form.isPossible:
		return "no features were found that meet its predicates"
	case form.obstacle != nil:
		return "no DAG was found that it matches, and one was refused: " + form.obstacle.Error()
	}
	return "no DAG was found that it matches"
}

func (p *pass) formCoverage() string {
	fired, possible := 0, 0
	for _, i := range p.aimed {
		if p.forms[i].hasFired {
			fired++
		}
		if p.forms[i].hasFired || p.forms[i].isPossible {
			possible++
		}
	}
	return fmt.Sprintf("in %d of their %d possible forms", fired, possible)
}

// idleForms lists the forms that never fired, of the patterns that did.
func (p *pass) idleForms(records []*record) (lines []string) {
	for _, r := range records {
		for _, i := range r.forms {
			if form, pattern := p.forms[i], p.Table.Patterns[i]; form.isPossible && !form.hasFired && p.forms[p.likeliest(r)].hasFired {
				lines = append(lines, fmt.Sprintf("%s: this form never fired: %s: %s", pattern.At[0], pattern.Source, p.reason(i)))
			}
		}
	}
	return lines
}
