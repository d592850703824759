package emit

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/runtime"
)

// instructionsFile returns the file of opcodes, types and their descriptor table.
func (b *Backend) instructionsFile() source {
	return b.file("instructions", func(f *jen.File) {
		b.declareOpcodes(f)
		b.declareNewDAG(f, jen.Return(rt("NewDAG").Call(jen.Op("&").Id(descriptionVar))))
		f.Var().Id(descriptionVar).Op("=").Add(rt("Description"), lines([]jen.Code{
			field("Name", jen.Lit(b.tree.Target.Name)),
			field("Registers", jen.Id(registersVar)),
			field("Classes", jen.Id(classesVar)),
			field("Instructions", jen.Index().Add(rt("InstrInfo"), verbatimLines(spelt(b.tree.Target.Instructions, b.instrInfo)))),
			field("SchedClasses", table("SchedClassInfo", b.machine.SchedClasses, func(c runtime.SchedClassInfo) []jen.Code {
				return b.fields(reflect.ValueOf(c), b.typedLiteral)
			})),
			field("Nodes", table("NodeInfo", b.tree.Nodes, nodeInfo)),
			field("Types", table("TypeInfo", b.names.types, b.typeInfo)),
		}))
		b.operands.declare(f)
	})
}

func (b *Backend) declareNewDAG(f *jen.File, body jen.Code) {
	f.Add(comment("NewDAG returns an empty DAG for this package's Selector."))
	f.Func().Id("NewDAG").Params().Op("*").Add(rt("DAG")).Block(body).Line()
}

func (b *Backend) declareOpcodes(f *jen.File) {
	n := b.names
	enum(f, "The instructions.", rt("FirstInstruction").Op("+").Iota(), b.tree.Target.Instructions,
		func(instr *model.Instruction) *jen.Statement { return n.of(&instr.Def) })
	enum(f, "The description's nodes, beyond those of the runtime.", rt("FirstTargetNode").Op("+").Iota(), b.tree.Nodes, n.opcode)
	enum(f, "The description's types, beyond those of the runtime.", rt("FirstTargetType").Op("+").Iota(), n.types, n.valueType)
	if len(n.intrinsics) > 0 {
		f.Add(comment("The intrinsics that patterns match. An intrinsic's node has one as its first value, in a TargetConstant."))
		f.Const().DefsFunc(func(g *jen.Group) {
			for _, in := range n.intrinsics {
				g.Add(n.of(&in.Def)).Op("=").Add(number(in.ID))
			}
		}).Line()
	}
}

// instrInfo spells a runtime.InstrInfo.
func (b *Backend) instrInfo(instr *model.Instruction) string {
	fields := []string{"Name: " + strconv.Quote(instr.Name)}
	add := func(name string, registers []*model.Register) {
		if len(registers) > 0 {
			names := spelt(registers, func(r *model.Register) string { return b.names.defs[&r.Def] })
			fields = append(fields, name+": []"+runtimeName("Reg")+braces(names))
		}
	}
	if instr.AsmString != "" {
		fields = append(fields, "Asm: "+strconv.Quote(instr.AsmString))
	}
	fields = append(fields, b.operands.fields(instr)...)
	add("Defs", b.machine.Clobbers[instr.Index])
	add("Uses", instr.Uses)
	if class := b.machine.SchedOf[instr.Index]; class != 0 {
		fields = append(fields, "Sched: "+strconv.Itoa(int(class)))
	}
	if props := instrProperties(instr); props != 0 {
		fields = append(fields, "Properties: "+strings.Join(spelt(propertyNames(props), runtimeName), " | "))
	}
	return braces(fields)
}

func instrProperties(instr *model.Instruction) (props runtime.Properties) {
	for flag, property := range map[model.Flags]runtime.Properties{
		model.IsCommutable:   runtime.Commutative,
		model.MayLoad:        runtime.MayLoad,
		model.MayStore:       runtime.MayStore,
		model.HasSideEffects: runtime.SideEffect,
		model.IsBranch:       runtime.IsBranch,
		model.IsCall:         runtime.IsCall,
		model.IsReturn:       runtime.IsReturn,
		model.IsTerminator:   runtime.IsTerminator,
		model.IsPseudo:       runtime.IsPseudo,
	} {
		if instr.Flags.Has(flag) {
			props |= property
		}
	}
	if instr.Variadic {
		props |= runtime.Variadic
	}
	return props
}

func appendProperties(fields []jen.Code, props runtime.Properties) []jen.Code {
	if props == 0 {
		return fields
	}
	return append(fields, field("Properties", joined("|", mapped(propertyNames(props), rt))))
}

func propertyNames(props runtime.Properties) (names []string) {
	for bit := runtime.Properties(1); bit != 0; bit <<= 1 {
		if props.Has(bit) {
			names = append(names, bit.String())
		}
	}
	return names
}

func nodeInfo(kind *tree.NodeKind) []jen.Code {
	return appendProperties([]jen.Code{
		field("Name", jen.Lit(kind.Name)),
		field("Results", number(kind.Results)),
		field("Operands", number(kind.Operands)),
	}, kind.Properties)
}

func (b *Backend) typeInfo(t *model.ValueType) []jen.Code {
	fields := []jen.Code{field("Name", jen.Lit(t.Name))}
	switch t.Kind {
	case model.IntType:
		fields = append(fields, field("Kind", rt("Integer")))
	case model.FloatType:
		fields = append(fields, field("Kind", rt("Float")))
	default:
	}
	fields = append(fields, field("Bits", number(t.Bits)))
	if t.IsVector() {
		fields = append(fields, field("Lanes", number(t.Lanes)), field("Element", b.names.valueType(t.Element)))
	}
	if t.Scalable {
		fields = append(fields, field("Scalable", jen.True()))
	}
	return fields
}
