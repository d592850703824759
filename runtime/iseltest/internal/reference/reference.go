// Package reference is a matcher that tries the patterns one by one. It is as plain as
// it can be, and shares no matching code with the decision tree that it checks.
package reference

import (
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// A Matcher says what should become of a node.
type Matcher struct {
	patterns []*plain.Pattern
	byRoot   map[runtime.Opcode][]int
	attempt  attempt
}

// New returns the matcher of a table.
func New(table *plain.Table) *Matcher {
	return &Matcher{patterns: table.Patterns, byRoot: map[runtime.Opcode][]int{}}
}

// A Choice is a way to select a node. With neither a Pattern nor a Hook, it is
// the selection of an undefined value, or none at all if Result is empty too.
type Choice struct {
	Pattern *plain.Pattern
	Index   int // of Pattern in the table
	Hook    *plain.Hook

	// Result is what Selected must give. It is empty for a hook that rewrites the node itself.
	Result string
}

// Choices returns what a selector may do with n. There are several only where
// it is free to decline a fold, and the last is what it must do otherwise.
func (m *Matcher) Choices(sub *backend.Subtarget, dag *runtime.DAG, n *runtime.SDNode) (choices []Choice) {
	m.attempt.pattern, m.attempt.gaveUp, m.attempt.declined = nil, false, nil
	for _, hook := range sub.Table.SelectHooks {
		if hook.Node.Number != n.Opcode || !sub.Holds(hook.Needs) {
			continue
		}
		w := Watch(dag)
		opaque.Open(dag).Rehearse(n, func() {
			if selected := sub.Offer(hook.Method, n); selected == n {
				choices = []Choice{{Hook: hook}}
			} else if selected != nil {
				choices = []Choice{{Hook: hook, Result: w.hooked(selected)}}
			}
		})
		if choices != nil {
			return choices
		}
	}
	a := &m.attempt
	a.Subtarget, a.dag, a.root = sub, dag, n
	for _, i := range m.candidates(n.Opcode) {
		if result, freedom := a.try(m.patterns[i]); freedom != never {
			choices = append(choices, Choice{Pattern: m.patterns[i], Index: i, Result: result})
			if freedom == always {
				return choices
			}
		}
	}
	if op := sub.Selector.Roles().ImplicitDef; n.Opcode == runtime.Undef && op != runtime.NoOpcode {
		return append(choices, Choice{Result: "(" + sub.Desc.OpcodeName(op) + ")"})
	}
	return append(choices, Choice{})
}

// Trying returns the pattern that Choices tried last, or nil.
func (m *Matcher) Trying() *plain.Pattern { return m.attempt.pattern }

// Declined returns the patterns that Choices passed over only because of their code.
func (m *Matcher) Declined() []*plain.Pattern { return m.attempt.declined }

// GaveUp reports whether Choices came to a transform whose block has no result for its input.
func (m *Matcher) GaveUp() bool { return m.attempt.gaveUp }

// candidates returns the patterns whose root could be op, in order.
func (m *Matcher) candidates(op runtime.Opcode) []int {
	indexes, ok := m.byRoot[op]
	if !ok {
		for i, p := range m.patterns {
			if p.Source.Kind != plain.Operation || p.Source.Op.Number == op {
				indexes = append(indexes, i)
			}
		}
		m.byRoot[op] = indexes
	}
	return indexes
}

// A freedom says whether a selector uses a pattern that it has come to.
type freedom uint8

const (
	never freedom = iota
	optionally
	always
)

// An attempt is the state of matching one pattern.
type attempt struct {
	*backend.Subtarget
	dag  *runtime.DAG
	root *runtime.SDNode

	pattern  *plain.Pattern
	met      []meeting
	gaveUp   bool
	declined []*plain.Pattern
}

// A meeting is a node of the pattern and the value that it met.
type meeting struct {
	*plain.Node
	value    runtime.SDValue
	above    int               // an index in attempt.met, or -1 at the root
	isOutput bool              // a hook gave the value
	parts    []runtime.SDValue // what the name stands for, if not just the value
}

// try checks shapes, then features, and then runs code, which may rely on both.
func (a *attempt) try(p *plain.Pattern) (result string, f freedom) {
	a.pattern, a.met = p, a.met[:0]
	if !a.fitsRoot(p.Source) || !a.fits(meeting{Node: p.Source, value: a.root.Value(), above: -1}) || !a.Holds(p.Needs) {
		return "", never
	}
	for i, index := range p.Results {
		if index < 0 && a.root.Result(i).Uses() > 0 {
			return "", never
		}
	}
	w := Watch(a.dag)
	opaque.Open(a.dag).Rehearse(a.root, func() {
		if !a.runCode() {
			a.declined = append(a.declined, p)
			return
		}
		if f = a.mayFold(); f != never {
			result = a.write(w, p)
		}
	})
	return result, f
}

func (a *attempt) fitsRoot(p *plain.Node) bool {
	isRoot := func(op plain.Opcode) bool { return op.Number == a.root.Opcode }
	switch p.Kind {
	case plain.Integer:
		return a.root.Opcode == runtime.Constant
	case plain.AllOnes, plain.AllZeros:
		return slices.ContainsFunc(a.Table.Splats, isRoot)
	case plain.Complex:
		return (len(p.Roots) == 0 || slices.ContainsFunc(p.Roots, isRoot)) && countValues(a.root) == len(p.Types)
	default:
		return true
	}
}

// first returns the first meeting of a name, or nil.
func (a *attempt) first(name string) *meeting {
	for i := range a.met {
		if a.met[i].Name == name {
			return &a.met[i]
		}
	}
	return nil
}

func isOrdering(t runtime.MVT) bool { return t == runtime.Chain || t == runtime.Glue }

func countValues(n *runtime.SDNode) (count int) {
	for count < n.NumResults() && !isOrdering(n.Result(count).Type) {
		count++
	}
	return count
}

// values appends the operands of n that are neither chain nor glue.
func values(list []runtime.SDValue, n *runtime.SDNode) []runtime.SDValue {
	for i, v := range n.Operands {
		if !isOrdering(v.Type) {
			list = append(list, n.Operand(i))
		}
	}
	return list
}
