package infer

import (
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns/internal/read"
	"github.com/tdgo/tdgo/tdfront"
)

// An ownPattern is the Pattern field of an instruction, taken apart.
type ownPattern struct {
	in           *model.Instruction
	source       *node   // what the first entry computes
	destinations []*node // of the first entry
	set          []*node // the named destinations of all entries
	inputs       []*node // the first node of each name that is read
	implicitDefs []*model.Register
}

// parseInstruction makes a pattern of an instruction's own. Its result is the
// instruction, applied to the source's nodes that have its operands' names.
func (w *worker) parseInstruction(op *read.Operator) written {
	in := op.Instruction
	list, _ := in.Record.Value("Pattern").(tdfront.List)
	if list.Len() == 0 {
		return written{}
	}
	var fields tdfront.Reader
	entries := fields.Dags(in.Record, "Pattern")
	if len(fields.Diagnostics) > 0 {
		w.fail(fields.Diagnostics[0])
	}
	p := ownPattern{in: in}
	for _, entry := range entries {
		w.parseEntry(&p, entry)
	}
	if p.source == nil {
		w.failf(entries[0].Pos(), "the pattern of %s has nothing to match", in.Name)
	}

	outs := w.checkOutputs(&p)
	operands := w.operandsOf(&p)
	result := w.newNode(op, p.source.pos, len(op.Results), len(operands))
	copy(result.children, operands)
	for i, out := range outs {
		w.cast(result, i, out.types[0])
		w.cast(result, i, out.op.Results[0])
	}
	in.HasPattern = true
	return written{source: p.source, result: result, implicitDefs: p.implicitDefs, resultOrder: p.resultOrder(outs)}
}

// parseEntry reads (set destinations..., value), (implicit registers...) or a
// tree that has no result.
func (w *worker) parseEntry(p *ownPattern, entry tdfront.Dag) {
	var tree *node
	var destinations []*node
	switch op := entry.Operator(); {
	case op != nil && op.Name() == "implicit":
		for _, arg := range entry.Args() {
			n := w.parse(arg, inSource)
			if n.op.Register == nil {
				w.failf(n.pos, "implicit takes registers, which %s is not", operatorName(n))
			}
			p.implicitDefs = append(p.implicitDefs, n.op.Register)
		}
		return
	case op != nil && op.Name() == "set":
		if entry.Len() == 0 {
			w.failf(entry.Pos(), "set needs its destinations and then a value")
		}
		for i := range entry.Len() - 1 {
			destinations = append(destinations, w.parseDestination(p, entry.Arg(i)))
		}
		tree = w.parse(entry.Arg(entry.Len()-1), inSource)
	default:
		if tree = w.parseRoot(entry, inSource); len(tree.types) > 0 {
			w.failf(tree.pos, "the result of %s goes nowhere; write (set Class:$out, (%[1]s ...))", operatorName(tree))
		}
	}
	if p.source == nil {
		p.source, p.destinations = tree, destinations
	}
	tree.each(func(n *node) {
		// One name more than there are ins is enough to report.
		if n.name != "" && n.op.Kind != model.SrcValueLeaf && len(p.inputs) <= len(p.in.Ins) && named(p.inputs, n.name) == nil {
			p.inputs = append(p.inputs, n)
		}
	})
}

func (w *worker) parseDestination(p *ownPattern, arg tdfront.Arg) *node {
	n := w.only(w.parse(arg, inSource))
	switch kind := n.op.Kind; {
	case kind == model.RegisterLeaf:
		if !slices.Contains(p.in.Defs, n.op.Register) {
			w.failf(n.pos, "the pattern of %s sets %s, which is missing from its Defs", p.in.Name, n.op.Spelling)
		}
		p.implicitDefs = append(p.implicitDefs, n.op.Register)
	case kind != model.ClassLeaf && kind != model.TypeLeaf:
		w.failf(n.pos, "set cannot write to %s: a destination is a register, a register class or a value type", sketch(n))
	case n.name == "":
		w.failf(n.pos, "the destination %s needs the name of one of the outs of %s", n.op.Spelling, p.in.Name)
	case hasOperand(p.in.Ins, n.name):
		w.failf(n.pos, "set writes $%s, which is an input of %s; its destinations come first and must be in outs", n.name, p.in.Name)
	case !hasOperand(p.in.Outs, n.name):
		w.failf(n.pos, "set writes $%s, which is not in the outs of %s", n.name, p.in.Name)
	case named(p.set, n.name) != nil:
		w.failf(n.pos, "$%s is set twice", n.name)
	default:
		p.set = append(p.set, n)
	}
	return n
}

func named(nodes []*node, name string) *node {
	for _, n := range nodes {
		if n.name == name {
			return n
		}
	}
	return nil
}

func hasOperand(operands []*model.Operand, name string) bool {
	return slices.ContainsFunc(operands, func(o *model.Operand) bool { return o.Name == name })
}

// checkOutputs returns the destination for each of the instruction's results.
func (w *worker) checkOutputs(p *ownPattern) []*node {
	var outs []*node
	for _, out := range p.in.Outs {
		n := named(p.set, out.Name)
		switch {
		case out.Kind.HasDefault && n != nil:
			w.failf(n.pos, "set writes $%s, which has a default and so is not a result of %s", n.name, p.in.Name)
		case out.Kind.HasDefault:
		case n == nil:
			w.failf(p.source.pos, "the pattern of %s does not set its output $%s", p.in.Name, out.Name)
		default:
			w.checkKind(p.in, out, n)
			outs = append(outs, n)
		}
	}
	return outs
}

// checkKind checks that a leaf is written as the operand of its name is.
func (w *worker) checkKind(in *model.Instruction, operand *model.Operand, n *node) {
	if kind := n.op.Kind; kind.IsLeaf() && kind != model.TypeLeaf && kind != model.ComplexLeaf && n.op.Operand != operand.Kind {
		w.failf(n.pos, "$%s is %s in the pattern, but %s in the operands of %s", n.name, n.op.Spelling, operand.Kind.Name, in.Name)
	}
}

// operandsOf returns a copy of the source's node for each of the ins.
func (w *worker) operandsOf(p *ownPattern) []*node {
	for _, n := range p.inputs {
		if !hasOperand(p.in.Ins, n.name) {
			w.failf(n.pos, "the pattern reads $%s, which is not in the ins of %s", n.name, p.in.Name)
		}
	}
	var operands []*node
	for _, operand := range p.in.Ins {
		n := named(p.inputs, operand.Name)
		if n == nil {
			if operand.Kind.HasDefault {
				continue
			}
			w.failf(p.source.pos, "the pattern of %s does not mention its input $%s, which has no default", p.in.Name, operand.Name)
		}
		n = w.clone(w.only(n))
		w.checkKind(p.in, operand, n)
		if n.calls = nil; n.transform != nil {
			n = w.transformed(n)
		}
		operands = append(operands, n)
	}
	return operands
}

// resultOrder returns the place of each destination among the outs and then
// the implicit defs, or nil if each is in its own place.
func (p *ownPattern) resultOrder(outs []*node) []int {
	order, inPlace := make([]int, len(p.destinations)), true
	for i, n := range p.destinations {
		if order[i] = slices.Index(outs, n); order[i] < 0 {
			order[i] = len(outs) + slices.Index(p.implicitDefs, n.op.Register)
		}
		inPlace = inPlace && order[i] == i
	}
	if inPlace {
		return nil
	}
	return order
}
