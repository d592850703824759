package tree

import "slices"

// A row is a step, and the checks that must pass before it is taken.
type row struct {
	checks []check
	step   Step
}

// A check demands one outcome of a test.
type check struct {
	test    *Test
	outcome Outcome
	after   checkIndex // must have passed first, or is noCheck
	stage   stage      // all checks of earlier stages must have passed first
	passed  bool
}

type (
	checkIndex int
	stage      int
)

const noCheck checkIndex = -1

// maxOvertaken limits how many rows one may be moved past, which keeps factoring linear.
const maxOvertaken = 64

// factor returns steps that take the first of rows whose checks all pass. It
// reorders rows and marks their checks.
func factor(rows []*row) []Step {
	var steps []Step
	for len(rows) > 0 && !IsTotal(steps) {
		test := bestTest(rows)
		if test == nil {
			steps, rows = append(steps, rows[0].step), rows[1:]
			continue
		}
		var group []*row
		group, rows = gather(rows, test)
		steps = append(steps, branch(group, test))
	}
	return steps
}

// bestTest returns, of the tests that the first row is ready for, the one that
// most rows after it share. It returns nil if that row has passed all.
func bestTest(rows []*row) *Test {
	var best *Test
	bestRun := 0
	for i := range rows[0].checks {
		c := &rows[0].checks[i]
		if rows[0].ready(c.test) != c {
			continue
		}
		run := 1
		for run < len(rows) && rows[run].ready(c.test) != nil {
			run++
		}
		if run > bestRun {
			best, bestRun = c.test, run
		}
		if run == len(rows) {
			break
		}
	}
	return best
}

// ready returns r's check on test, if it has one that may be made now.
func (r *row) ready(test *Test) *check {
	i := slices.IndexFunc(r.checks, func(c check) bool { return c.test == test && !c.passed })
	if i < 0 {
		return nil
	}
	c := &r.checks[i]
	if c.after != noCheck && !r.checks[c.after].passed {
		return nil
	}
	for j := range r.checks {
		if other := &r.checks[j]; !other.passed && other.stage < c.stage {
			return nil
		}
	}
	return c
}

// gather takes out the rows that can share one test. A row may overtake only
// those that no node matches along with it.
func gather(rows []*row, test *Test) (group, rest []*row) {
	var overtaken []*row
	end := 0
	for ; end < len(rows) && len(overtaken) < maxOvertaken; end++ {
		r := rows[end]
		if r.ready(test) != nil && !slices.ContainsFunc(overtaken, r.overlaps) {
			group = append(group, r)
		} else {
			overtaken = append(overtaken, r)
		}
	}
	rest = rows[end-len(overtaken):]
	copy(rest, overtaken)
	return group, rest
}

// overlaps reports whether one node might pass the checks of both rows.
func (r *row) overlaps(other *row) bool {
	for i := range r.checks {
		a := &r.checks[i]
		if a.passed {
			continue
		}
		for j := range other.checks {
			if b := &other.checks[j]; a.test == b.test && a.outcome != b.outcome {
				return false
			}
		}
	}
	return true
}

func branch(rows []*row, test *Test) *Branch {
	var outcomes []Outcome
	byOutcome := map[Outcome][]*row{}
	for _, r := range rows {
		c := r.ready(test)
		c.passed = true
		if byOutcome[c.outcome] == nil {
			outcomes = append(outcomes, c.outcome)
		}
		byOutcome[c.outcome] = append(byOutcome[c.outcome], r)
	}
	b := &Branch{Test: test}
	for _, outcome := range outcomes {
		b.Cases = append(b.Cases, Case{Outcome: outcome, Steps: factor(byOutcome[outcome])})
	}
	return b
}
