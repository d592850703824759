package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/runtime"
)

// registersFile returns the file of registers, classes and sub-register indices.
func (b *Backend) registersFile() source {
	return b.file("registers", func(f *jen.File) {
		target := b.tree.Target
		b.declareRegisters(f)
		f.Var().Id(registersVar).Op("=").Add(table("RegInfo", target.Registers, b.registerInfo)).Line()
		f.Var().Id(classesVar).Op("=").Add(table("RegClassInfo", target.RegisterClasses, b.classInfo))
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

func (b *Backend) registerInfo(r *model.Register) []jen.Code {
	parts := b.machine.Registers[r.Index]
	return b.fields(reflect.ValueOf(runtime.RegInfo{
		Name: r.Name, Asm: r.AsmName, Encoding: r.HWEncoding, Constant: r.Constant, SubRegs: parts.SubRegs, Units: parts.Units,
	}), b.typedLiteral)
}

func (b *Backend) classInfo(c *model.RegisterClass) []jen.Code {
	info := runtime.RegClassInfo{
		Name: c.Name, SpillSize: b.machine.SpillSizes[c.Index], CopyCost: c.CopyCost, Allocatable: c.Allocatable, Members: machine.Members(c),
	}
	for _, member := range c.Members {
		info.Registers = append(info.Registers, machine.Reg(member))
	}
	return b.fields(reflect.ValueOf(info), b.typedLiteral)
}

func (b *Backend) registerList(registers []*model.Register) []jen.Code {
	return mapped(registers, func(r *model.Register) *jen.Statement { return b.names.of(&r.Def) })
}
