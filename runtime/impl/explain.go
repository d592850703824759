package impl

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// maxMisses is how many attempts a CannotSelectError lists.
const maxMisses = 3

// AddMisses adds to a *runtime.CannotSelectError the patterns that came
// nearest, and returns err.
func AddMisses(err error, explain func(*runtime.SDNode) isel.Explanation) error {
	var failure *runtime.CannotSelectError
	if !errors.As(err, &failure) {
		return err
	}
	attempts := explain(failure.Node).Attempts
	if len(attempts) == 0 && failure.Node.Opcode < runtime.FirstTargetNode {
		failure.Misses = append(failure.Misses, "no pattern is for this operation; write one, or call Legalize first")
	}
	// If other features would do, that is all that the reader wants to know.
	if slices.ContainsFunc(attempts, func(a isel.Attempt) bool { return a.Needs != nil }) {
		attempts = slices.DeleteFunc(attempts, func(a isel.Attempt) bool { return a.Needs == nil })
	}
	slices.SortStableFunc(attempts, func(a, b isel.Attempt) int {
		return cmp.Or(cmp.Compare(len(a.Needs), len(b.Needs)), cmp.Compare(b.Passed, a.Passed))
	})
	for _, a := range attempts {
		if text := a.String(); len(failure.Misses) < maxMisses && !slices.Contains(failure.Misses, text) {
			failure.Misses = append(failure.Misses, text)
		}
	}
	return err
}

// PatternTable lists a target's patterns one by one, for explanations alone.
type PatternTable struct {
	Lists   []PatternList
	Texts   []string
	Demands []Demand
	Outputs int // how many values ComplexPatterns yield, over all demands
}

// A PatternList has the patterns for one opcode. If Root is NoOpcode, it is the
// last list, and for all the opcodes that have none.
type PatternList struct {
	Root runtime.Opcode

	// Patterns has a line for each, best first, of indexes in base 36: its
	// position, source and result in Texts, and then its Demands, in an order in
	// which they can be tested. As a string it costs the compiler next to nothing.
	Patterns string
}

// A Demand is something that a pattern needs.
type Demand struct {
	Text string
	// Condition is set if it is on the subtarget, as in "with HasMul".
	Condition string
}

// Explain tries the patterns on n. holds tests a demand, with outputs for its own use.
func (t *PatternTable) Explain(dag *runtime.DAG, n *runtime.SDNode, holds func(demand int, n *runtime.SDNode, outputs []runtime.SDValue) bool) isel.Explanation {
	if dag.Err() != nil || n == nil {
		return isel.Explanation{Node: "no node of a well-formed DAG"}
	}
	e := isel.Explanation{Node: dag.NodeString(n)}
	if _, exists := dag.Description().Node(n.Opcode); !exists || n.Opcode.IsSelected() {
		e.Node += " (needs no selecting)"
		return e
	}
	list := slices.IndexFunc(t.Lists, func(l PatternList) bool { return l.Root == n.Opcode || l.Root == runtime.NoOpcode })
	if list < 0 {
		return e
	}
	outputs := make([]runtime.SDValue, t.Outputs)
	var indexes []int
	for line := range strings.Lines(strings.TrimSpace(t.Lists[list].Patterns)) {
		indexes = indexes[:0]
		for word := range strings.FieldsSeq(line) {
			i, _ := strconv.ParseInt(word, 36, 0) // tdgo wrote it.
			indexes = append(indexes, int(i))
		}
		a := isel.Attempt{Failed: "a hook has made a mistake; see the DAG's Err"}
		opaque.Open(dag).Rehearse(n, func() { a = t.try(indexes[3:], func(demand int) bool { return holds(demand, n, outputs) }) })
		a.At, a.Pattern = t.Texts[indexes[0]], t.Texts[indexes[1]]
		if result := t.Texts[indexes[2]]; result != "" {
			a.Pattern += " => " + result
		}
		if e.Attempts = append(e.Attempts, a); a.Failed == "" {
			break
		}
	}
	return e
}

// try goes on past a condition on the subtarget, to see whether only such fail.
func (t *PatternTable) try(demands []int, holds func(demand int) bool) (a isel.Attempt) {
	for _, i := range demands {
		switch d := t.Demands[i]; {
		case holds(i):
			a.Passed++
		case d.Condition == "":
			a.Failed, a.Needs = d.Text, nil
			return a
		default:
			a.Failed, a.Needs = cmp.Or(a.Failed, d.Text), append(a.Needs, d.Condition)
		}
	}
	return a
}
