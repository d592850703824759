package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// The unexported names of the tables.
const (
	hooksType    = goname.Reserved + "Hooks"
	rulesVar     = goname.Reserved + "Rules"
	printerVar   = goname.Reserved + "Printer"
	encoderVar   = goname.Reserved + "Encoder"
	formatsVar   = goname.Reserved + "Formats"
	catalogVar   = goname.Reserved + "Catalog"
	modelsVar    = goname.Reserved + "Models"
	chosenFunc   = goname.Reserved + "Chosen"
	scratchField = goname.Reserved + "Scratch"
)

// tableNames are the package-level names of the tables. No record may take one.
func tableNames() []string {
	return []string{
		"Format", "Processor", "ParseSubtarget", "HostSubtarget",
		hooksType, rulesVar, printerVar, encoderVar, formatsVar, catalogVar, modelsVar, chosenFunc,
	}
}

// tableParts returns the parts that print and encode instructions.
func (b *Backend) tableParts() []part {
	pos := b.tree.Target.Pos
	for _, name := range []string{"Model", "Encode", "AppendAsm", "AppendOperand", scratchField} {
		b.names.member(name, pos)
	}
	b.names.all = append(b.names.all, emitted.Name{Name: emitted.ImportAlias(emitted.ImplPath), IsImport: true, Pos: pos})
	for i := range b.machine.Processors {
		p := &b.machine.Processors[i]
		b.names.defs[&p.Def] = b.names.global("Processor"+camelCase(p.Flag), p.Pos)
	}
	return []part{
		{name: "checks", declare: b.declareChecks, sketch: func(f *jen.File) {
			b.declareSubtargetFuncs(sketcher(f))
			declareModel(sketcher(f))
		}},
		{name: "asm", standsAlone: true, declare: b.declareAsmWriter, sketch: func(f *jen.File) { declarePrinting(sketcher(f)) }},
		{name: "encoder", standsAlone: true, declare: b.declareEmitter, fields: []jen.Code{jen.Id(scratchField).Add(impl("Scratch"))}, sketch: func(f *jen.File) {
			b.declareFormat(f)
			declareEncoding(sketcher(f))
		}},
	}
}

func hooks() *jen.Statement { return jen.Op("(*" + hooksType + ")(s)") }

// declareDispatch declares a method through which runtime/impl calls others by
// number. A table of functions would make a cycle of initialization.
func declareDispatch(f *jen.File, name string, selector, rest jen.Code, first int, cases [][]jen.Code, otherwise string) {
	f.Func().Params(jen.Id("h").Op("*").Id(hooksType)).Id(name).Op("(i").Add(selector, rest).BlockFunc(func(g *jen.Group) {
		if len(cases) > 0 {
			g.Switch(jen.Op("s := (*Selector)(h); i")).BlockFunc(func(g *jen.Group) {
				for i, body := range cases {
					g.Case(number(first + i)).Block(body...)
				}
			})
		}
		g.Return(jen.Op(otherwise))
	}).Line()
}

// calls returns a body for each method, which returns what the method does.
func calls(funcs []*tree.Func, args string) (bodies [][]jen.Code) {
	for _, fn := range funcs {
		bodies = append(bodies, []jen.Code{jen.Return(jen.Id("s").Dot(fn.Name).Call(jen.Op(args)))})
	}
	return bodies
}

// declareChecks declares what printing and encoding have in common.
func (b *Backend) declareChecks(f *jen.File) {
	declareModel(writer(f))
	f.Add(comment("%s is a Selector as the tables call it.", hooksType))
	f.Type().Id(hooksType).Id("Selector").Line()
	declareDispatch(f, "Holds", impl("Condition"), jen.Op(") bool"), 0, calls(b.machine.Conditions, ""), "false")
	var values [][]jen.Code
	for _, hook := range b.machine.ValueHooks {
		values = append(values, valueCall(hook))
	}
	declareDispatch(f, "Value", impl("Hook"), jen.Op(", value int64) (uint64, bool)"), 1, values, "0, false")
	f.Var().Id(rulesVar).Op("=").Add(b.tableLiteral(b.machine.Rules, field("Description", jen.Op("&").Id(descriptionVar))))
}

func valueCall(hook machine.ValueHook) (body []jen.Code) {
	if hook.Types == nil {
		return calls([]*tree.Func{hook.Func}, "value")[0]
	}
	for _, in := range hook.Types {
		node := jen.Op("&").Add(rt("SDNode")).Values(
			field("Opcode", rt("TargetConstant")), field("Type", rtConst(in.Type)), field("Imm", jen.Id("value")))
		result := jen.Return(jen.Lit(0), jen.Id("s").Dot(hook.Func.Name).Call(node))
		if len(in.Conditions) == 0 {
			return append(body, result)
		}
		body = append(body, jen.If(allHold(in.Conditions)).Block(result))
	}
	return body
}

func declareModel(declare funcWriter) {
	declare([]string{"Model returns the scheduling model of the subtarget's processor."},
		"(s *Selector) Model() *runtime.SchedModel", jen.Return(jen.Op("s.Subtarget.Processor.Model()")))
}
