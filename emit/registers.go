package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/patterns/model"
)

// Registers returns the file of registers, classes and sub-register indices.
func (b *Backend) Registers() File {
	return b.file("registers", func(f *jen.File) {
		target := b.tree.Target
		b.declareRegisters(f)
		f.Var().Id(registersVar).Op("=").Index(jen.Op("...")).Add(rt("RegisterInfo"), rows(target.Registers, registerInfo)).Line()
		f.Var().Id(classesVar).Op("=").Index(jen.Op("...")).Add(rt("ClassInfo"), rows(target.RegisterClasses, b.classInfo))
	})
}

func (b *Backend) declareRegisters(f *jen.File) {
	target, n := b.tree.Target, b.names
	fromOne := func(typeName string) jen.Code { return rt(typeName).Call(jen.Iota().Op("+").Lit(1)) }
	enum(f, "The registers.", fromOne("Reg"), target.Registers,
		func(r *model.Register) *jen.Statement { return n.of(&r.Def) })
	enum(f, "The register classes.", fromOne("RegClass"), target.RegisterClasses,
		func(c *model.RegisterClass) *jen.Statement { return n.of(&c.Def) })
	enum(f, "The sub-register indices.", fromOne("SubRegIndex"), target.SubRegIndices,
		func(index *model.SubRegIndex) *jen.Statement { return n.of(&index.Def) })
}

func registerInfo(r *model.Register) []jen.Code {
	return []jen.Code{field("Name", jen.Lit(r.Name)), field("Asm", jen.Lit(r.AsmName)), field("Encoding", number(r.HWEncoding))}
}

func (b *Backend) classInfo(c *model.RegisterClass) []jen.Code {
	return []jen.Code{
		field("Name", jen.Lit(c.Name)),
		field("Registers", jen.Index().Add(rt("Reg")).Values(b.registerList(c.Members)...)),
	}
}

func (b *Backend) registerList(registers []*model.Register) []jen.Code {
	list := make([]jen.Code, len(registers))
	for i, r := range registers {
		list[i] = b.names.of(&r.Def)
	}
	return list
}
