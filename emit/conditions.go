package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

// condition returns an operand of && that holds if t has the outcome of c.
func (m *matcher) condition(t *tree.Test, c *tree.Case) jen.Code {
	switch outcome := c.Outcome; {
	case !t.IsBool():
		return m.subject(t).Op("==").Add(m.outcome(t, c))
	case t.Kind == tree.Truncates:
		operator := "=="
		if outcome.Bool() {
			operator = "!="
		}
		return m.memory(t).Dot("Type").Op(operator).Add(m.node(t.Place)).Dot("Operands").Index(number(1)).Dot("Type")
	case outcome.Bool():
		return m.question(t)
	}
	return jen.Op("!").Add(m.question(t)) // Of the rest, only calls are negated.
}

func (m *matcher) memory(t *tree.Test) *jen.Statement { return m.node(t.Place).Dot("Mem") }

// subject returns what a test with many outcomes looks at.
func (m *matcher) subject(t *tree.Test) *jen.Statement {
	switch t.Kind {
	case tree.Opcode:
		return m.node(t.Place).Dot("Opcode")
	case tree.Type:
		return m.typeOf(t.Place)
	case tree.ResultType:
		return m.node(t.Place).Dot("Result").Call(number(t.Arg)).Dot("Type")
	case tree.NumValues:
		return m.numValues(t.Place)
	case tree.NumResults:
		return isel("NumValueResults").Call(m.node(t.Place))
	case tree.Integer:
		return m.node(t.Place).Dot("Imm")
	case tree.CondCode:
		return m.node(t.Place).Dot("CondCode").Call()
	case tree.TypeOperand:
		return m.node(t.Place).Dot("ValueType").Call()
	case tree.MemoryType:
		return m.memory(t).Dot("Type")
	case tree.MemoryScalar:
		return impl("MemoryScalar").Call(dag(), m.node(t.Place))
	default:
		return m.memory(t).Dot("Ext")
	}
}

func (m *matcher) typeOf(at *tree.Place) *jen.Statement {
	if at.Parent == nil {
		return jen.Id("n").Dot("Type")
	}
	return m.value(at).Dot("Type")
}

func (m *matcher) numValues(at *tree.Place) *jen.Statement {
	return jen.Len(isel("Values").Call(m.node(at)))
}

func (m *matcher) outcome(t *tree.Test, c *tree.Case) jen.Code {
	return m.at(tree.Slot{Case: c}, m.constantOutcome(t, c.Outcome))
}

func (m *matcher) constantOutcome(t *tree.Test, o tree.Outcome) jen.Code {
	switch t.Kind {
	case tree.Opcode:
		return m.opcode(o.Node)
	case tree.Type, tree.ResultType, tree.TypeOperand, tree.MemoryType, tree.MemoryScalar:
		return m.valueType(o.Type)
	case tree.CondCode:
		return rtConst(runtime.CondCode(o.Int))
	case tree.Extension:
		return rtConst(runtime.Extension(o.Int))
	default:
		return number(o.Int)
	}
}

// question returns a test that is true or false.
func (m *matcher) question(t *tree.Test) *jen.Statement {
	switch t.Kind {
	case tree.Holds:
		return jen.Id("s").Dot(t.Func.Name).Call()
	case tree.InMode:
		return jen.Id("s").Dot(m.defs[&t.Mode.Def]).Call()
	case tree.IsPointer:
		return m.typeOf(t.Place).Op("==").Id("s").Dot(pointerTypeMethod).Call()
	case tree.IsFirstResult:
		return m.value(t.Place).Dot("ResNo").Op("==").Lit(0)
	case tree.IsConstant:
		return m.node(t.Place).Dot("IsConstant").Call()
	case tree.HasMask:
		operand := func(i int) *jen.Statement { return m.node(t.Place).Dot("Operands").Index(number(i)) }
		matches := map[runtime.Opcode]string{runtime.And: "MatchesAndMask", runtime.Or: "MatchesOrMask"}[t.Op]
		return impl(matches).Call(operand(0), operand(1).Dot("Node").Dot("Imm"), number(t.Arg))
	case tree.IsSplat:
		args := []jen.Code{dag(), m.value(t.Place), number(t.Arg)}
		for _, kind := range t.Detail.Builders {
			args = append(args, m.opcode(kind))
		}
		return impl("IsSplat").Call(args...)
	case tree.HasChain:
		return m.node(t.Place).Dot("Chain").Call().Dot("IsValid").Call()
	case tree.HasValues:
		return m.numValues(t.Place).Op(">=").Add(number(t.Arg))
	case tree.HasUses:
		return m.node(t.Place).Dot("Value").Call().Dot("Uses").Call().Op("==").Add(number(t.Arg))
	case tree.ResultUnused:
		return m.node(t.Place).Dot("Result").Call(number(t.Arg)).Dot("Uses").Call().Op("==").Lit(0)
	case tree.SameValue:
		return m.sameValue(t.Place, t.Other)
	case tree.InAddressSpace:
		var spaces []jen.Code
		for _, space := range t.Detail.AddressSpaces {
			spaces = append(spaces, jen.Int().Call(m.memory(t).Dot("AddrSpace")).Op("==").Add(number(space)))
		}
		return jen.Parens(joined("||", spaces))
	case tree.IsAligned:
		return jen.Int().Call(m.memory(t).Dot("Align")).Op(">=").Add(number(t.Arg))
	case tree.HasOrdering:
		return number(t.Arg).Op(">>").Add(m.memory(t)).Dot("Ordering").Op("&").Lit(1).Op("!=").Lit(0)
	case tree.OutputPredicate:
		isConstant := m.node(t.Place).Dot("IsConstant").Call()
		return jen.Parens(isConstant.Op("&&").Add(m.predicate(t)).Op("||").Add(impl("IsSymbolic")).Call(m.value(t.Place)))
	default:
		return m.predicate(t)
	}
}

// sameValue compares the leaves that a hook yields by what they hold, since each call makes its own.
func (m *matcher) sameValue(x, y *tree.Place) *jen.Statement {
	same := m.value(x).Op("==").Add(m.value(y))
	if x.Hook == nil && y.Hook == nil {
		return same
	}
	same.Op("||").Add(m.node(x)).Dot("Opcode").Dot("IsLeaf").Call()
	for _, name := range []string{"Opcode", "Type", "Imm"} {
		same.Op("&&").Add(m.node(x)).Dot(name).Op("==").Add(m.node(y)).Dot(name)
	}
	return jen.Parens(same)
}

func (m *matcher) predicate(t *tree.Test) *jen.Statement {
	args := []jen.Code{m.node(t.Place)}
	if t.Detail != nil {
		for _, at := range t.Detail.Operands {
			args = append(args, m.value(at))
		}
	}
	return jen.Id("s").Dot(t.Func.Name).Call(args...)
}
