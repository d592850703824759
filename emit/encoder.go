package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/patterns/machine"
)

// emitterFile returns the file that encodes instructions.
func (b *Backend) emitterFile() source { return b.file("encoder", b.declareEmitter) }

func (b *Backend) declareEmitter(f *jen.File) {
	m := b.machine
	declareEncoding(writer(f))
	b.declareFormat(f)
	declareDispatch(f, "Encode", impl("Hook"), qualified(", code []byte, instr *isel.Instr, format uint32) ([]byte, error)"),
		1, calls(m.EncodeHooks, "code, instr, "+formatsVar+"[format]"), "code, nil")
	f.Var().Id(encoderVar).Op("=").Add(b.tableLiteral(m.Encoder, field("Rules", jen.Op("&").Id(rulesVar)))).Line()
	if len(m.EncodeHooks) == 0 {
		return
	}
	formats := make([]jen.Code, len(m.Formats))
	for i, values := range m.Formats {
		formats[i] = number(i).Op(":").ValuesFunc(func(g *jen.Group) {
			for _, value := range values {
				g.Add(formatValue(m.FormatFields[value.Field], value))
			}
		})
	}
	f.Var().Id(formatsVar).Op("=").Index(jen.Op("...")).Id("Format").Add(lines(formats))
}

func declareEncoding(declare funcWriter) {
	declare([]string{
		"Encode appends the bytes of instr, in the shortest form that the subtarget has.",
		"Its operands must be physical registers and integers. The error is an *isel.InstrError.",
	}, "(s *Selector) Encode(code []byte, instr *isel.Instr) ([]byte, error)",
		jen.Return(jen.Id(encoderVar).Dot("Encode").Call(hooks(), jen.Op("&s."+scratchField+", code, instr"))))
}

func (b *Backend) declareFormat(f *jen.File) {
	if len(b.machine.EncodeHooks) == 0 {
		return
	}
	f.Add(comment("A Format holds the fields of an instruction's record that its encode hook reads."))
	f.Type().Id("Format").StructFunc(func(g *jen.Group) {
		for _, field := range b.machine.FormatFields {
			g.Id(field.Name).Id(field.GoType())
		}
	}).Line()
}

func formatValue(of machine.FormatField, value machine.FormatValue) jen.Code {
	switch of.Type {
	case machine.Bool:
		return field(of.Name, jen.True())
	case machine.Unsigned:
		return field(of.Name, hexadecimal(uint64(value.Number)))
	case machine.Signed:
		return field(of.Name, number(value.Number))
	default:
		return field(of.Name, jen.Lit(value.Text))
	}
}
