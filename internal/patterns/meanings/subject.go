package meanings

import (
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/tdfront"
)

// A subject is what a Meaning or Formula record is about.
type subject struct {
	stated.Definition
	record *tdfront.Record
	names  []string // of its Params

	isBeingRead, isRead bool
}

// declare reads all of a Meaning but its body.
func (l *loader) declare(r *tdfront.Record) *subject {
	head := l.Dag(r, "Subject")
	s := l.subjectOf(head.Operator())
	if s == nil {
		l.report(tdfront.Errorf(r.Pos(), "a Meaning is of an instruction, a node of the target's own, an operand with parts or a register, which %s is not", head.Head().Value))
		return nil
	}
	s.record, s.At = r, model.Where(r.Pos())
	if other := l.subjects[key{s.Kind, s.Name}]; other != nil {
		l.report(tdfront.Errorf(r.Pos(), "%s already has a meaning", s.Name).WithNote(other.record.Pos(), "it is here"))
		return nil
	}
	if head.Len() > 0 || s.Kind != stated.Instruction {
		if head.Len() != len(s.Params) {
			l.report(tdfront.Errorf(r.Pos(), "%s has %d inputs, but its meaning names %d", s.Name, len(s.Params), head.Len()))
			return nil
		}
		s.names = l.argNames(head)
	}
	l.subjects[key{s.Kind, s.Name}] = s
	return s
}

func (l *loader) argNames(d tdfront.Dag) (names []string) {
	for _, arg := range d.Args() {
		if arg.Name != "" && slices.Contains(names, arg.Name) {
			l.report(tdfront.Errorf(d.Pos(), "two inputs are named $%s", arg.Name))
		}
		names = append(names, arg.Name)
	}
	return names
}

// subjectOf returns what is known of a record before its meaning is read, or nil if it can have none.
func (l *loader) subjectOf(r *tdfront.Record) *subject {
	s := new(subject)
	switch instr, node, operand, register := l.instructions[r], l.nodes[r], l.operands[r], l.registers[r]; {
	case instr != nil:
		return l.instructionSubject(instr)
	case node != nil && l.tree.NodeKind(node).Generic == runtime.NoOpcode:
		kind := l.tree.NodeKind(node)
		s.Kind, s.Name, s.Params = stated.Node, kind.Name, make([]stated.Param, kind.Operands)
	case operand != nil && len(operand.Sub) > 0:
		s.Kind, s.Name, s.Results = stated.Operand, operand.Name, []stated.Type{l.operandType(operand)}
		for _, part := range operand.Sub {
			s.Params = append(s.Params, l.param(part))
		}
	case register != nil:
		s.Kind, s.Name, s.Results = stated.Register, register.Name, []stated.Type{l.registerType(register)}
	default:
		return nil
	}
	return s
}

func (l *loader) instructionSubject(instr *model.Instruction) *subject {
	s := &subject{Definition: stated.Definition{Kind: stated.Instruction, Name: instr.Name}}
	var inputs []*model.Operand
	for _, out := range instr.Outs {
		switch {
		case out.Kind.HasDefault:
			inputs = append(inputs, out)
		case len(out.Sub) == 0:
			s.Results = append(s.Results, l.operandType(out.Kind))
		default:
			for _, part := range out.Sub {
				s.Results = append(s.Results, l.operandType(part.Kind))
			}
		}
	}
	for _, r := range instr.Defs {
		s.Results = append(s.Results, l.registerType(r))
	}
	for _, in := range append(inputs, instr.Ins...) {
		s.Params, s.names = append(s.Params, l.param(in)), append(s.names, in.Name)
	}
	return s
}

func (l *loader) param(o *model.Operand) stated.Param {
	p := stated.Param{Type: l.operandType(o.Kind), Relative: o.Kind.OperandType == "OPERAND_PCREL"}
	if len(o.Sub) > 0 {
		p.Parts, p.Operand = len(o.Sub), o.Kind.Name
	}
	return p
}

// formula returns the subject of a Formula record.
func (l *loader) formula(r *tdfront.Record) *subject {
	k := key{stated.Formula, r.Name()}
	if l.subjects[k] == nil {
		names := l.argNames(l.Dag(r, "Operands"))
		l.subjects[k] = &subject{
			Definition: stated.Definition{Kind: k.kind, Name: k.name, At: model.Where(r.Pos()), Params: make([]stated.Param, len(names))},
			record:     r, names: names,
		}
	}
	return l.subjects[k]
}

// define reads the body of s, after those of the meanings that it uses.
func (l *loader) define(s *subject) {
	if s.isRead || s.isBeingRead {
		return
	}
	s.isBeingRead = true
	body := l.Dag(s.record, "Body")
	b := newBody(l, s, s.record.Pos())
	b.finish(b.dag(body, body.Head(), b.scope))
	if b.fault != nil {
		l.report(b.fault.In(s.record))
	}
	s.isBeingRead, s.isRead = false, true
}

// borrow takes an instruction's own pattern for its meaning, if that says all of it.
func (l *loader) borrow(instr *model.Instruction, typed []*model.Pattern) {
	var reader tdfront.Reader
	pattern := reader.Dags(instr.Record, "Pattern")
	if len(pattern) != 1 || pattern[0].Operator() == nil {
		return
	}
	s := l.instructionSubject(instr)
	s.At, s.Borrowed = model.Where(instr.Pos), true
	b, source := newBody(l, s, instr.Pos), tdfront.Arg{Value: pattern[0]}
	b.patterns = typed
	if set := pattern[0]; set.Operator().Name() == "set" {
		outs := set.Len() - 1
		if outs < 1 || outs > len(instr.Outs) {
			return
		}
		for i, out := range instr.Outs[:outs] {
			if set.Arg(i).Name != out.Name {
				return
			}
		}
		source = set.Arg(outs)
	} else if len(instr.Outs) > 0 {
		return
	}
	b.finish(b.arg(source, b.scope))
}
