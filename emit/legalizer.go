package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

const (
	legalTableVar    = goname.Reserved + "LegalTable"
	legalHooksType   = goname.Reserved + "LegalHooks"
	legalizerField   = goname.Reserved + "Legalizer"
	conditionsMethod = goname.Reserved + "LegalConditions"
)

// legalizerParts returns the parts that say what is legal.
func (b *Backend) legalizerParts() []part {
	pos := b.tree.Target.Pos
	b.names.global(legalTableVar, pos)
	b.names.global(legalHooksType, pos)
	for _, name := range []string{"Legalize", "Promised", "BooleanType", legalizerField, conditionsMethod} {
		b.names.member(name, pos)
	}
	return []part{{
		name:    "legal",
		declare: b.declareLegalizer,
		sketch:  func(f *jen.File) { declareLegalize(sketcher(f)) },
		fields:  []jen.Code{jen.Id(legalizerField).Add(impl("Legalizer"))},
	}}
}

func declareLegalize(declare funcWriter) {
	ask := jen.Op("holds := s." + conditionsMethod + "()")
	const legalizer, tableArgs = "s." + legalizerField, "&" + legalTableVar + ", holds[:]"
	declare([]string{
		"Legalize simplifies dag, and rewrites it in operations that Select has",
		"patterns for. Nodes and values from before the call must not be used after it.",
		"The error is an *isel.LegalizeError if the subtarget cannot do an operation,",
		"and a *runtime.BuildError if dag is malformed.",
	}, "(s *Selector) Legalize(dag *runtime.DAG) error",
		jen.Op("s.Reset(dag)"), ask, jen.Return(jen.Op(legalizer+".Legalize(dag, "+tableArgs+", (*"+legalHooksType+")(s))")))
	declare([]string{"Promised returns the operations that the description promises on s.Subtarget."},
		"(s *Selector) Promised() []isel.Form", ask, jen.Return(impl("Promised").Call(jen.Op(tableArgs))))
	declare([]string{"BooleanType returns the type of a legal comparison."},
		"(s *Selector) BooleanType() runtime.MVT", ask, jen.Return(jen.Op(legalizer+".BooleanType("+tableArgs+")")))
}

func (b *Backend) declareLegalizer(f *jen.File) {
	f.Var().Id("_").Add(isel("Target")).Op("= (*Selector)(nil)").Line()
	declareLegalize(writer(f))

	var answers []jen.Code
	for i, q := range b.legal.Questions {
		answer := allHold(q.All)
		if q.IsNegated {
			answer = jen.Op("!").Parens(answer)
		}
		answers = append(answers, number(i).Op(":").Add(answer))
	}
	array := func() *jen.Statement { return jen.Index(number(len(answers))).Bool() }
	f.Add(method(conditionsMethod)).Params().Add(array()).Block(jen.Return(array().Add(lines(answers)))).Line()

	f.Type().Id(legalHooksType).Id("Selector").Line()
	declareLegalHooks(f, "Lower", "[2]runtime.SDValue", "isel.Results{}", b.legal.Lowers)
	declareLegalHooks(f, "Accepts", "bool", "false", b.legal.Tests)
	b.declareLegalTable(f)
}

// declareLegalHooks declares a method of impl.LegalHooks.
func declareLegalHooks(f *jen.File, name, result, zero string, methods []*tree.Func) {
	var cases, body []jen.Code
	for i, m := range methods {
		cases = append(cases, jen.Case(number(i)).Block(jen.Return(jen.Op("(*Selector)(h)").Dot(m.Name).Call(jen.Id("n")))))
	}
	if len(cases) > 0 {
		body = append(body, jen.Switch(jen.Id("method")).Block(cases...))
	}
	f.Func().Params(jen.Id("h").Op("*").Id(legalHooksType)).Id(name).Add(qualified("(method int, n *runtime.SDNode) " + result)).
		Block(append(body, jen.Return(qualified(zero)))...).Line()
}

func (b *Backend) declareLegalTable(f *jen.File) {
	var conditions, facts, promises []jen.Code
	for i, feature := range b.legal.Conditions {
		conditions = append(conditions, number(i).Op(":").Lit(feature))
	}
	for _, fact := range b.legal.Facts {
		facts = append(facts, b.legalFact(fact))
	}
	for _, p := range b.legal.Promises {
		var fields literalFields
		fields.addList("When", jen.Int(), mapped(p.When, number))
		fields.addList("Types", rt("MVT"), mapped(p.Types, func(t runtime.MVT) *jen.Statement { return rtConst(t) }))
		fields.addList("Only", rt("Opcode"), mapped(p.Only, b.legalOpcode))
		fields.addList("Except", rt("Opcode"), mapped(p.Except, b.legalOpcode))
		promises = append(promises, lines(fields))
	}
	f.Var().Id(legalTableVar).Op("=").Add(impl("LegalTable"), lines([]jen.Code{
		field("Conditions", jen.Index().String().Add(lines(conditions))),
		field("Facts", jen.Index().Add(impl("Fact"), lines(facts))),
		field("Promises", jen.Index().Add(impl("Promise"), lines(promises))),
	}))
}

func (b *Backend) legalFact(fact legalize.Fact) jen.Code {
	var fields literalFields
	fields.add(true, "Kind", impl(fact.Kind.String()))
	fields.addList("When", jen.Int(), mapped(fact.When, number))
	fields.add(fact.With != runtime.NoType, "With", rtConst(fact.With))
	fields.add(fact.Lacks != 0, "Lacks", number(int(fact.Lacks)))
	fields.add(fact.Under != legalize.Form{}, "Under", isel("Form").Add(b.legalForm(fact.Under)))
	fields.add(fact.Wide != runtime.NoOpcode, "Wide", b.legalOpcode(fact.Wide))
	fields.add(fact.Method != 0, "Method", number(fact.Method))
	fields.add(true, "Forms", jen.Index().Add(isel("Form"), lines(mapped(fact.Forms, b.legalForm))))
	return jen.Values(fields...)
}

func (b *Backend) legalForm(f legalize.Form) *jen.Statement {
	var fields literalFields
	fields.add(f.Op != runtime.NoOpcode, "Op", b.legalOpcode(f.Op))
	fields.add(f.Type != runtime.NoType, "Type", rtConst(f.Type))
	fields.add(f.From != runtime.NoType, "From", rtConst(f.From))
	fields.add(f.Ext != runtime.NoExt, "Ext", rtConst(f.Ext))
	fields.add(f.Op == runtime.SetCC && f.From != runtime.NoType, "Cond", rtConst(f.Cond))
	return jen.Values(fields...)
}

func (b *Backend) legalOpcode(op runtime.Opcode) *jen.Statement {
	if kind := b.legal.Node(op); kind != nil {
		return b.names.opcode(kind)
	}
	return rtConst(op)
}
