package emit

import "github.com/dave/jennifer/jen"

// asmWriterFile returns the file that prints instructions.
func (b *Backend) asmWriterFile() source { return b.file("asm", b.declareAsmWriter) }

func (b *Backend) declareAsmWriter(f *jen.File) {
	declarePrinting(writer(f))
	declareDispatch(f, "Print", impl("Hook"), qualified(", text []byte, parts []isel.Operand, modifier string) []byte"),
		1, calls(b.machine.PrintHooks, "text, parts, modifier"), "text")
	f.Var().Id(printerVar).Op("=").Add(b.tableLiteral(b.machine.Printer, field("Rules", jen.Op("&").Id(rulesVar))))
}

func declarePrinting(declare funcWriter) {
	declare([]string{
		"AppendAsm appends instr as assembly text, with no line end. Its operands may",
		"be of any kind. The error is an *isel.InstrError.",
	}, "(s *Selector) AppendAsm(text []byte, instr *isel.Instr) ([]byte, error)",
		jen.Return(jen.Id(printerVar).Dot("Append").Call(hooks(), jen.Op("text, instr"))))
	declare([]string{"AppendOperand appends a register with its prefix, a bare number, or the name of a place."},
		"(s *Selector) AppendOperand(text []byte, o isel.Operand) []byte",
		jen.Return(jen.Id(printerVar).Op(".AppendOperand(text, o)")))
}
