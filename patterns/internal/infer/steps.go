package infer

import (
	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
)

// A value is one result of a node. The zero value is none.
type value struct {
	node   *node
	result int
}

func (v value) types() **typeset.Set { return &v.node.types[v.result] }

// A reason says where a step comes from.
type reason uint8

const (
	byCast      reason = iota
	byLeaf             // what a leaf or a ComplexPattern is declared to be
	byOperator         // a type profile or an intrinsic's signature
	byOperand          // an instruction's operand
	byResult           // an instruction's result
	byName             // two nodes have one name
	byRoot             // a source and its result have the same types
	byNecessity        // nothing else decides an instruction's type
)

// A step applies a rule to a value, and to either a second value or fixed types.
type step struct {
	rule    typeset.Rule
	reason  reason
	a, b    value
	fixed   *typeset.Set
	owner   *node          // the node that makes the demand
	operand *model.Operand // for byOperand

	// What a and b were when the step last ran; it has nothing to do until one changes.
	ran          bool
	leftA, leftB *typeset.Set
}

func (w *worker) restrict(why reason, owner *node, a value, rule typeset.Rule, fixed *typeset.Set) *step {
	s := &w.steps.take(1)[0]
	s.rule, s.reason, s.owner, s.a, s.fixed = rule, why, owner, a, fixed
	return s
}

func (w *worker) relate(why reason, owner *node, a value, rule typeset.Rule, b value) *step {
	s := w.restrict(why, owner, a, rule, nil)
	s.b = b
	return s
}

// A system is the steps of some trees that share their names. The order of the
// steps counts, because a rule that meets an unknown type assumes a legal one.
type system struct {
	trees    []*node
	steps    []*step
	named    map[string]*node // the first node of each name
	source   *system          // from which the names take their types; or nil
	hasCasts bool             // some node is a bitconvert
}

func (y *system) load(w *worker, trees []*node, source *system) {
	y.trees, y.source, y.steps, y.hasCasts = trees, source, y.steps[:0], false
	clear(y.named)
	for _, tree := range trees {
		y.addTree(w, tree)
	}
	for _, tree := range trees {
		y.addNames(w, tree)
	}
}

func (y *system) add(s *step) { y.steps = append(y.steps, s) }

// limit adds a step that keeps v within types, unless any type will do.
func (y *system) limit(w *worker, why reason, owner *node, v value, types *typeset.Set) *step {
	s := w.restrict(why, owner, v, typeset.Within, types)
	if types != nil {
		y.add(s)
	}
	return s
}

func (y *system) addNames(w *worker, n *node) {
	if n.name != "" && len(n.types) > 0 {
		if y.source != nil {
			bound := y.source.named[n.name]
			if bound == nil {
				w.failUnbound(n, y.source)
			}
			// A register class alone as the result reinterprets the register.
			if n != y.trees[0] || n.op.Kind != model.ClassLeaf {
				y.add(w.relate(byName, n, value{n, 0}, typeset.Within, value{bound, 0}))
			}
		}
		if first := y.named[n.name]; first == nil {
			y.named[n.name] = n
		} else if first != n {
			y.add(w.relate(byName, n, value{first, 0}, typeset.Same, value{n, 0}))
		}
	}
	for _, child := range n.children {
		y.addNames(w, child)
	}
}

func (y *system) addTree(w *worker, n *node) {
	for _, child := range n.children {
		if len(child.types) == 0 {
			w.failf(child.pos, "%s has no result, so it cannot be an operand of %s", operatorName(child), operatorName(n))
		}
	}
	switch op := n.op; {
	case op.Kind == model.IntLeaf:
		y.add(w.restrict(byLeaf, n, value{n, 0}, typeset.Integer, nil))
	case op.Intrinsic != nil:
		y.addIntrinsic(w, n)
	case op.Kind == model.SDNodeOp:
		y.addNode(w, n)
	case op.Kind == model.InstructionOp:
		y.addInstruction(w, n)
	case op.Kind == model.TransformOp:
		w.requireOperands(n, 0, 1)
		y.addChildren(w, n)
	case n.name == "" && op.Unnamed != nil:
		y.limit(w, byLeaf, n, value{n, 0}, op.Unnamed)
	default:
		y.limit(w, byLeaf, n, value{n, 0}, op.Results[0])
		y.addChildren(w, n)
	}
}

func (y *system) addChildren(w *worker, n *node) {
	for _, child := range n.children {
		y.addTree(w, child)
	}
}

func (w *worker) requireOperands(n *node, hidden, want int) {
	if len(n.children) != want {
		w.failf(n.pos, "%s takes %s, but has %d here", operatorName(n), english.Count(want-hidden, "operand"), len(n.children)-hidden)
	}
}

func (y *system) addIntrinsic(w *worker, n *node) {
	w.requireOperands(n, 1, len(n.op.Params))
	for i, types := range n.op.Results {
		y.limit(w, byOperator, n, value{n, i}, types)
	}
	for i, child := range n.children {
		if i > 0 {
			y.addTree(w, child)
		}
		y.limit(w, byOperator, n, value{child, 0}, n.op.Params[i].Types)
	}
}

func (y *system) addNode(w *worker, n *node) {
	if want := n.op.SDNode.NumOperands; want >= 0 {
		w.requireOperands(n, 0, want)
	}
	y.hasCasts = y.hasCasts || isBitconvert(n)
	y.addChildren(w, n)
	for i := range n.op.Constraints {
		c := &n.op.Constraints[i]
		s := w.restrict(byOperator, n, w.constrained(n, c, c.A), c.Rule, c.Types)
		switch {
		case c.TypeOperand:
			operand := w.constrained(n, c, c.B).node
			if operand.op.Kind == model.AnyLeaf && w.Operators[w.def.Record].IsFragment() {
				continue // each use supplies the type
			}
			if operand.op.Kind != model.TypeLeaf {
				w.failf(operand.pos, "%s needs a value type here, such as i8", operatorName(n))
			}
			s.fixed = operand.op.Results[0]
		case c.B >= 0:
			s.b = w.constrained(n, c, c.B)
		}
		y.add(s)
	}
}

// constrained returns the value that has a number in n's type profile.
func (w *worker) constrained(n *node, c *read.Constraint, number int) value {
	if number < len(n.types) {
		return value{n, number}
	}
	operand := number - len(n.types)
	if operand >= len(n.children) {
		w.fail(errorf(n, "%s has %s here, but its type profile needs %d", operatorName(n), english.Count(len(n.children), "operand"), operand+1).
			WithNote(c.Def.Pos(), "this constraint counts the results from 0, and then the operands"))
	}
	return value{n.children[operand], 0}
}

func (y *system) addInstruction(w *worker, n *node) {
	in := n.op.Instruction
	for i, types := range n.op.Results {
		y.limit(w, byResult, n, value{n, i}, types)
	}
	switch {
	case in.Name == "INSERT_SUBREG" && len(n.types) > 0 && len(n.children) > 0:
		y.add(w.relate(byOperator, n, value{n, 0}, typeset.Same, value{n.children[0], 0}))
	case in.Name == "REG_SEQUENCE":
		w.checkRegSequence(n)
	}

	children := n.children
	feed := func(operand *model.Operand, types *typeset.Set, room int) {
		if len(children) == 0 {
			w.fail(errorf(n, "%s has too few operands: nothing is given for $%s", in.Name, operand.Name).
				WithNote(in.Pos, "%s takes %s", in.Name, operandList(in)))
		}
		if width := children[0].op.Width(); width > room && !in.Variadic {
			w.warn(errorf(children[0], "%s stands for %d operands, but $%s of %s has room for %d", sketch(children[0]), width, operand.Name, in.Name, room).
				WithNote(operand.Kind.Pos, "an Operand lists its parts in MIOperandInfo"))
		}
		y.limit(w, byOperand, n, value{children[0], 0}, types).operand = operand
		children = children[1:]
	}
	for i, operand := range in.Ins {
		switch param := &n.op.Params[i]; {
		case in.TakesDefault(i, len(children) > 0):
		case len(children) > 0 && children[0].op.Width() < len(param.Parts):
			for _, types := range param.Parts {
				feed(operand, types, 1)
			}
		default:
			feed(operand, param.Types, max(1, len(param.Parts)))
		}
	}
	if len(children) > 0 && !in.Variadic {
		w.fail(errorf(children[0], "%s has %s too many", in.Name, english.Count(len(children), "operand")).
			WithNote(in.Pos, "%s takes %s", in.Name, operandList(in)))
	}
	y.addChildren(w, n)
}

func (w *worker) checkRegSequence(n *node) {
	const form = "REG_SEQUENCE takes a register class, and then pairs of a value and a sub-register index"
	if len(n.children) < 3 || len(n.children)%2 == 0 {
		w.failf(n.pos, form)
	}
	for i := 0; i < len(n.children); i += 2 {
		want := model.SubRegIndexLeaf
		if i == 0 {
			want = model.ClassLeaf
		}
		if child := n.children[i]; child.op.Kind != want && (child.op.Kind != model.AnyLeaf || !w.Operators[w.def.Record].IsFragment()) {
			w.failf(child.pos, form)
		}
	}
}
