package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// maxConjuncts is how many nested tests are written as one condition.
const maxConjuncts = 4

// A matcher writes the body of one function of the tree. It keeps each place
// in a variable, declared just before the first statement that needs it.
type matcher struct {
	*names
	family  *tree.Family  // that the function serves, or nil
	scope   []*tree.Place // declared in the open blocks
	pending []jen.Code    // declarations that the statement being written needs

	// output returns what a ComplexPattern has yielded at a place.
	output  func(*tree.Place) *jen.Statement
	outputs map[*tree.Place]bool // those that have been used
}

func (b *Backend) newMatcher() *matcher {
	m := &matcher{names: b.names, outputs: map[*tree.Place]bool{}}
	m.output = func(at *tree.Place) *jen.Statement {
		m.outputs[at] = true
		return jen.Id(variable(at))
	}
	return m
}

func (m *matcher) body(steps []tree.Step) []jen.Code {
	body := m.steps(steps, true)
	if _, isCall := lastStep(steps).(*tree.Part); !isCall && !tree.IsTotal(steps) {
		body = append(body, jen.Return(jen.Nil()))
	}
	return body
}

func lastStep(steps []tree.Step) tree.Step {
	if len(steps) == 0 {
		return nil
	}
	return steps[len(steps)-1]
}

// steps writes a block. If isLast, the function has nothing else to try after it.
func (m *matcher) steps(steps []tree.Step, isLast bool) []jen.Code {
	outer := len(m.scope)
	var block []jen.Code
	for i, step := range steps {
		isLast := isLast && i == len(steps)-1
		switch step := step.(type) {
		case *tree.Branch:
			block = append(block, m.branch(step, isLast)...)
		case *tree.Rule:
			block = append(block, m.rule(step)...)
		case *tree.Hook:
			block = append(block, ifSelected(jen.Id("s").Dot(step.Func.Name).Call(jen.Id("n")), impl("ReplaceNode").Call(dag(), jen.Id("n"), jen.Id("selected"))))
		case *tree.Part:
			if isLast || step.IsTotal() {
				block = append(block, jen.Return(m.call(step)))
			} else {
				block = append(block, ifSelected(m.call(step), jen.Id("selected")))
			}
		}
	}
	m.scope = m.scope[:outer]
	return block
}

func ifSelected(call, result jen.Code) jen.Code {
	return jen.If(
		jen.Id("selected").Op(":=").Add(call),
		jen.Id("selected").Op("!=").Nil(),
	).Block(jen.Return(result))
}

// flush returns the pending declarations.
func (m *matcher) flush() []jen.Code {
	declarations := m.pending
	m.pending = nil
	return declarations
}

func (m *matcher) branch(b *tree.Branch, isLast bool) []jen.Code {
	switch {
	case b.Test.Kind == tree.Complex:
		return m.complexBranch(b, isLast)
	case len(b.Cases) == 1:
		conditions, steps := m.conjunction(b)
		return append(m.flush(), jen.If(joined("&&", conditions)).Block(m.steps(steps, isLast)...))
	case b.Test.IsBool():
		yes, no := &b.Cases[0], &b.Cases[1]
		if !yes.Outcome.Bool() {
			yes, no = no, yes
		}
		condition := m.condition(b.Test, yes)
		// Neither arm is the last, lest both return and leave the function's end unreachable.
		return append(m.flush(), jen.If(condition).Block(m.steps(yes.Steps, false)...).Else().Block(m.steps(no.Steps, false)...))
	}
	subject := m.subject(b.Test)
	declarations := m.flush()
	cases := make([]jen.Code, len(b.Cases))
	for i, c := range b.Cases {
		cases[i] = jen.Case(m.outcome(b.Test, &b.Cases[i])).Block(m.steps(c.Steps, isLast)...)
	}
	return append(declarations, jen.Switch(subject).Block(cases...))
}

// conjunction joins b's one case with those nested alone in it, as long as they need no new variable.
func (m *matcher) conjunction(b *tree.Branch) (conditions []jen.Code, steps []tree.Step) {
	for {
		conditions, steps = append(conditions, m.condition(b.Test, &b.Cases[0])), b.Cases[0].Steps
		next, ok := lastStep(steps).(*tree.Branch)
		if !ok || len(steps) > 1 || len(next.Cases) > 1 || len(conditions) == maxConjuncts || !m.canJoin(next.Test) {
			return conditions, steps
		}
		b = next
	}
}

func (m *matcher) canJoin(t *tree.Test) bool {
	return t.Kind != tree.Complex && t.Detail == nil && m.inScope(t.Place) && m.inScope(t.Other)
}

func (m *matcher) inScope(at *tree.Place) bool {
	return at == nil || at.Parent == nil || at.Hook != nil || slices.Contains(m.scope, at)
}

func (m *matcher) complexCall(t *tree.Test) jen.Code {
	hook, at := t.Func, t.Place
	var args []jen.Code
	if hook.WantsRoot() {
		args = append(args, jen.Id("n"))
	}
	if hook.WantsParent() {
		args = append(args, m.parentNode(at))
	}
	return jen.Id("s").Dot(hook.Name).Call(append(args, m.value(at))...)
}

func (m *matcher) complexBranch(b *tree.Branch, isLast bool) []jen.Code {
	hook, at, call := b.Test.Func, b.Test.Place, m.complexCall(b.Test)
	declarations := m.flush()
	body := m.steps(b.Cases[0].Steps, isLast)

	results := make([]jen.Code, hook.Complex.NumOperands)
	for i := range results {
		results[i] = jen.Id("_")
	}
	for output := range m.outputs {
		if output.Parent == at && output.Hook == hook {
			results[output.Index] = jen.Id(variable(output))
			delete(m.outputs, output)
		}
	}
	return append(declarations, jen.If(jen.List(append(results, jen.Id("ok"))...).Op(":=").Add(call), jen.Id("ok")).Block(body...))
}

func (m *matcher) parentNode(at *tree.Place) jen.Code {
	if at.Parent == nil {
		return jen.Nil()
	}
	return m.node(at.Parent)
}

// value returns the SDValue at a place.
func (m *matcher) value(at *tree.Place) *jen.Statement {
	switch {
	case at.Parent == nil:
		return jen.Id("n").Dot("Value").Call()
	case at.Hook != nil:
		return m.output(at)
	case !m.inScope(at):
		operand := m.node(at.Parent).Dot("Operands").Index(number(at.Index))
		m.pending, m.scope = append(m.pending, jen.Id(variable(at)).Op(":=").Add(operand)), append(m.scope, at)
	}
	return jen.Id(variable(at))
}

// node returns the *SDNode at a place.
func (m *matcher) node(at *tree.Place) *jen.Statement {
	if at.Parent == nil {
		return jen.Id("n")
	}
	return m.value(at).Dot("Node")
}

// variable names a place by its path: op1_0 is operand 0 of operand 1 of n.
func variable(at *tree.Place) string {
	step := strconv.Itoa(at.Index)
	if at.Hook != nil {
		step = "out" + step
	}
	switch {
	case at.Parent.Parent != nil:
		return variable(at.Parent) + "_" + step
	case at.Hook != nil:
		return step
	}
	return "op" + step
}
