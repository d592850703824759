package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

func rewriter() *jen.Statement { return jen.Id("s").Dot(rewriterField) }

func (m *matcher) rule(r *tree.Rule) []jen.Code {
	var heading []jen.Code
	if p := r.Pattern; p != nil {
		heading = append(heading, comment("%s: %s", origin(p), spellPattern(p)))
	}
	var body []jen.Code
	switch {
	case r.InPlace:
		body = []jen.Code{jen.Return(m.morph(r))}
	case len(r.Folded) == 0:
		body = append([]jen.Code{rewriter().Dot("Begin").Call(dag(), jen.Id("n"))}, m.rewrite(r)...)
	default:
		body = []jen.Code{jen.If(m.fold(r)).Block(m.rewrite(r)...)}
	}
	return append(append(heading, m.flush()...), body...)
}

func (m *matcher) fold(r *tree.Rule) jen.Code {
	args := []jen.Code{dag(), jen.Id("n")}
	for _, at := range r.Folded {
		args = append(args, m.node(at))
	}
	return rewriter().Dot("Fold").Call(args...)
}

func (m *matcher) morph(r *tree.Rule) jen.Code {
	instr := r.Value.Instr
	args := m.appendOperands([]jen.Code{jen.Id("n"), m.instruction(instr)}, instr)
	operands := func() *jen.Statement { return jen.Id("n").Dot("Operands") }
	if r.KeepsChain {
		args = append(args, operands().Index(jen.Lit(0)))
	}
	if r.KeepsGlue {
		args = append(args, operands().Index(jen.Len(operands()).Op("-").Lit(1)))
	}
	return dag().Dot("Morph").Call(args...)
}

func (m *matcher) rewrite(r *tree.Rule) []jen.Code {
	var body []jen.Code
	for _, c := range r.Copies {
		body = append(body, rewriter().Dot("CopyIn").Call(m.of(&c.Register.Def), m.value(c.Place)))
	}
	if r.Value.Kind != tree.Built {
		return append(body, jen.Return(rewriter().Dot("Forward").Call(m.operand(r.Value))))
	}
	instr := r.Value.Instr
	root := []jen.Code{field("Opcode", m.instruction(instr))}
	if len(instr.Types) > 0 {
		root = append(root, field("Types", m.typeList(instr)))
	}
	if r.Results != nil {
		root = append(root, field("Results", jen.Index().Int().ValuesFunc(func(g *jen.Group) {
			for _, index := range r.Results {
				g.Lit(index)
			}
		})))
	}
	if r.Variadic {
		root = append(root, field("Variadic", jen.True()), field("Fixed", jen.Lit(r.Fixed)))
	}
	return append(body, jen.Return(rewriter().Dot("Finish").Call(m.appendOperands([]jen.Code{impl("Root").Values(root...)}, instr)...)))
}

func (m *matcher) instruction(instr *tree.Instr) jen.Code {
	return m.at(tree.Slot{Instr: instr}, m.of(&instr.Def))
}

func (m *matcher) resultType(instr *tree.Instr, i int) jen.Code {
	return m.at(tree.Slot{Instr: instr, Type: 1 + i}, m.valueType(instr.Types[i]))
}

func (m *matcher) typeList(instr *tree.Instr) jen.Code {
	return jen.Index().Add(rt("MVT")).ValuesFunc(func(g *jen.Group) {
		for i := range instr.Types {
			g.Add(m.resultType(instr, i))
		}
	})
}

func (m *matcher) operandType(o *tree.Operand) jen.Code {
	return m.at(tree.Slot{Operand: o, Type: 1}, m.valueType(o.Type))
}

func (m *matcher) appendOperands(args []jen.Code, instr *tree.Instr) []jen.Code {
	for _, o := range instr.Operands {
		args = append(args, m.operand(o))
	}
	return args
}

func (m *matcher) operand(o *tree.Operand) *jen.Statement {
	switch slot := (tree.Slot{Operand: o}); o.Kind {
	case tree.Matched:
		return m.value(o.Place)
	case tree.Immediate:
		return dag().Dot("Immediate").Call(m.value(o.Place))
	case tree.Literal:
		if o.Type == nil {
			return targetConstant(rt("I64"), m.at(slot, number(o.Int)))
		}
		return targetConstant(m.operandType(o), m.at(slot, number(o.Int)))
	case tree.FixedRegister:
		register := rt("NoReg")
		if o.Register != nil {
			register = m.of(&o.Register.Def)
		}
		return dag().Dot("Register").Call(m.operandType(o), register)
	case tree.ClassNumber:
		return targetConstant(rt("I32"), jen.Int64().Call(m.at(slot, m.of(&o.Class.Def))))
	case tree.SubRegNumber:
		return targetConstant(rt("I32"), jen.Int64().Call(m.at(slot, m.of(&o.SubReg.Def))))
	case tree.Condition:
		return dag().Dot("Condition").Call(rtConst(runtime.CondCode(o.Int)))
	case tree.NamedType:
		return dag().Dot("ValueType").Call(m.operandType(o))
	case tree.Undefined:
		return dag().Dot("Undef").Call(m.operandType(o))
	case tree.Transformed:
		if o.Input.Kind == tree.Matched {
			return jen.Id("s").Dot(o.Func.Name).Call(m.node(o.Input.Place))
		}
		return jen.Id("s").Dot(o.Func.Name).Call(m.operand(o.Input).Dot("Node"))
	default:
		return m.inner(o.Instr)
	}
}

func targetConstant(t, value jen.Code) *jen.Statement {
	return dag().Dot("TargetConstant").Call(t, value)
}

func (m *matcher) inner(instr *tree.Instr) *jen.Statement {
	args := func(types jen.Code) []jen.Code {
		return m.appendOperands([]jen.Code{m.instruction(instr), types}, instr)
	}
	switch {
	case instr.Ordered:
		return rewriter().Dot("Ordered").Call(args(m.typeList(instr))...)
	case len(instr.Types) == 1:
		return dag().Dot("Node").Call(args(m.resultType(instr, 0))...)
	}
	return dag().Dot("MultiNode").Call(args(m.typeList(instr))...).Dot("Value").Call()
}
