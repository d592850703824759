package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/runtime"
)

const conventionsVar = goname.Reserved + "Conventions"

// conventionParts returns the part that has the calling conventions, if there are any.
func (b *Backend) conventionParts() []part {
	if len(b.roles.Conventions) == 0 {
		return nil
	}
	pos := b.roles.Conventions[0].Pos
	b.names.global(conventionsVar, pos)
	b.names.member("Convention", pos)
	return []part{{
		name: "calls",
		declare: func(f *jen.File) {
			b.declareConvention(writer(f))
			f.Var().Id(conventionsVar).Op("=").Index(jen.Op("...")).Add(isel("Convention"), lines(mapped(b.roles.Conventions, b.convention)))
		},
		sketch: func(f *jen.File) { b.declareConvention(sketcher(f)) },
	}}
}

func (b *Backend) declareConvention(write funcWriter) {
	var body []jen.Code
	last := jen.Return(jen.Nil())
	for i, c := range b.roles.Conventions {
		chosen := jen.Return(jen.Op("&").Id(conventionsVar).Index(number(i)))
		if len(c.When) == 0 {
			last = chosen
			break
		}
		body = append(body, jen.If(allHold(c.When)).Block(chosen))
	}
	write([]string{"Convention returns the calling convention of s.Subtarget, or nil if it has none."},
		"(s *Selector) Convention() *isel.Convention", append(body, last)...)
}

func (b *Backend) convention(c roles.Convention) *jen.Statement {
	var classes []jen.Code
	for t, class := range c.Classes {
		if class != nil {
			classes = append(classes, rtConst(runtime.MVT(t)).Op(":").Add(b.names.of(&class.Def)))
		}
	}
	var fields literalFields
	fields.add(true, "Name", jen.Lit(c.Name))
	fields.add(true, "Classes", jen.Index(rt("FirstTargetType")).Add(rt("RegClass")).Values(classes...))
	fields.add(true, "Arguments", jen.Index().Add(isel("Passing"), lines(mapped(c.Arguments, b.passing))))
	fields.add(true, "Results", jen.Index().Add(isel("Passing"), lines(mapped(c.Results, b.passing))))
	fields.addList("CalleeSaved", rt("Reg"), b.registerList(c.CalleeSaved))
	fields.add(true, "ResultRegisters", number(c.ResultRegisters))
	fields.add(c.ReturnsAddress, "ReturnsAddress", jen.True())
	fields.add(c.ExtendsI32, "ExtendsI32", jen.True())
	return lines(fields)
}

func (b *Backend) passing(p roles.Passing) *jen.Statement {
	fields := literalFields{field("Type", rtConst(p.Type)), field("As", rtConst(p.As))}
	fields.addList("Registers", rt("Reg"), b.registerList(p.Registers))
	fields.add(p.Size != 0, "Size", number(p.Size))
	fields.add(p.Align != 0, "Align", number(p.Align))
	return jen.Values(fields...)
}
