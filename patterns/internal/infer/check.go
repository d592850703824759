package infer

import (
	"slices"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

// checkWritten checks a source as it is written, before fragments are inlined.
func (w *worker) checkWritten(source *node) {
	type place struct {
		op    *model.ComplexPattern
		index int
	}
	var yielded map[string]place
	source.each(func(n *node) {
		if n.op.Kind == model.ClassLeaf && n.name == "" && n.op.Operand.Form == model.RegisterOperand {
			w.failf(n.pos, "%s needs a name in a source; write %[1]s:$name", n.op.Spelling)
		}
		if n.op.Kind != model.ComplexOp {
			return
		}
		if yielded == nil {
			yielded = map[string]place{}
		}
		for i, child := range n.children {
			if first, ok := yielded[child.name]; ok && first != (place{n.op.Complex, i}) {
				w.failf(child.pos, "$%s is already operand %d of %s", child.name, first.index, first.op.Name)
			}
			yielded[child.name] = place{n.op.Complex, i}
		}
	})
}

// checkSource checks that a matcher can be made for a source.
func (w *worker) checkSource(source, result *node) {
	if c := source.op.Complex; c != nil && len(c.RootNodes) == 0 {
		w.fail(errorf(source, "%s is the root of a pattern, so it must list the nodes that it can match", c.Name).
			WithNote(c.Pos, "list them as its fourth argument"))
	}
	w.checkMatchable(source)

	clear(w.uses)
	count := func(n *node) {
		if n.name != "" {
			w.uses[n.name]++
		}
	}
	source.each(count)
	result.each(func(n *node) {
		if n.name != "" && w.uses[n.name] == 0 {
			w.failf(n.pos, "$%s is in the result but not in every alternative of the source", n.name)
		}
		count(n)
		if n.name != "" && n.op.Width() > 1 {
			w.checkWidth(n, source)
		}
	})
	if dead := source.find(func(n *node) bool { return n.name != "" && w.uses[n.name] == 1 }); dead != nil {
		w.failf(dead.pos, "$%s is not used in the result; use it, or write srcvalue for an operand that does not matter", dead.name)
	}

	values := len(result.types)
	if in := result.op.Instruction; in != nil {
		values = len(in.Outs) + len(in.Defs)
	}
	unused := slices.ContainsFunc(source.calls, func(c model.PredicateCall) bool { return c.Uses == model.NoUse })
	if len(source.types) > values && (!unused || len(source.types) > 1) {
		w.failf(result.pos, "%s has %s, but %s gives %d", operatorName(source), english.Count(len(source.types), "result"), operatorName(result), values)
	}
}

// checkWidth checks that the source yields as many operands as a named node of
// the result stands for.
func (w *worker) checkWidth(n, source *node) {
	w.count(source.size / 64)
	yields := func(m *node) int { return max(1, m.op.Width()) }
	if short := source.find(func(m *node) bool { return m.name == n.name && yields(m) < n.op.Width() }); short != nil {
		w.fail(errorf(n, "%s stands for %d operands", sketch(n), n.op.Width()).
			WithNote(short.pos, "but in the source, %s yields %d", sketch(short), yields(short)))
	}
}

func (w *worker) checkMatchable(n *node) {
	switch op := n.op; op.Kind {
	case model.OperandLeaf:
		w.failf(n.pos, "%s is a plain Operand, which says nothing of what to match; write imm or timm here, or make %[1]s an ImmLeaf too", op.Spelling)
	case model.InstructionOp, model.TransformOp, model.ZeroRegLeaf, model.UndefTiedLeaf:
		w.failf(n.pos, "%s belongs in a pattern's result", op.Spelling)
	case model.ComplexOp:
		named := 0
		for _, child := range n.children {
			named += child.op.Width()
		}
		if named > op.Complex.NumOperands {
			w.failf(n.pos, "%s yields %s, but %d are named here", op.Spelling, english.Count(op.Complex.NumOperands, "operand"), named)
		}
		return
	}
	for _, child := range n.children {
		w.checkMatchable(child)
	}
}

// checkResult checks that each node of a result can be built.
func (w *worker) checkResult(n *node) {
	if n.name != "" {
		return
	}
	switch n.op.Kind {
	case model.InstructionOp, model.TransformOp:
		for _, child := range n.children {
			w.checkResult(child)
		}
	case model.IntLeaf, model.RegisterLeaf, model.ClassLeaf, model.SubRegIndexLeaf, model.ZeroRegLeaf, model.UndefTiedLeaf:
	default:
		w.failf(n.pos, "%s in a result must have the name of a node in the source", sketch(n))
	}
}

// checkRanges checks that each constant fits its type, as a signed or an
// unsigned number.
func (w *worker) checkRanges(n *node, mode *model.Mode) {
	if n.op.Kind == model.IntLeaf {
		t := n.types[0].Modes().In(mode)[0]
		if t.Kind == model.IntType && t.Bits > 0 && t.Bits < 64 && n.value>>(t.Bits-1) != -1 && n.value>>t.Bits != 0 {
			where := ""
			if len(n.types[0].Modes()) > 1 {
				where = ", its type in " + mode.Name
			}
			w.failf(n.pos, "%d does not fit %s%s", n.value, t.Name, where)
		}
	}
	for _, child := range n.children {
		w.checkRanges(child, mode)
	}
}
