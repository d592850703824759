package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/model"
)

const encodingsFunc = goname.Reserved + "Encodings"

// encodingTestFiles returns the file that tests the encoder, if there is one.
func (b *Backend) encodingTestFiles() []source {
	if b.machine.Encoder.Refusal != "" || b.machine.MayCollide {
		return nil
	}
	return []source{b.file("encoding_test", b.declareEncodingTests)}
}

func (b *Backend) declareEncodingTests(f *jen.File) {
	importTesting(f)

	test, fuzz := b.testName("TestSelectorEncodings"), b.testName("FuzzEncoding")
	f.Add(comment("%s checks that no two instructions collide, and that each operand can be read back.", test))
	f.Func().Id(test).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(jen.Id(encodingsFunc).Op("().Test(t)")).Line()
	f.Add(comment("%s does so with any operands and features.", fuzz))
	f.Func().Id(fuzz).Params(jen.Id("f").Op("*").Qual("testing", "F")).Block(jen.Id(encodingsFunc).Op("().Fuzz(f)")).Line()

	var places, shared, lossy []jen.Code
	for _, instr := range b.tree.Target.Instructions {
		places = append(places, b.names.of(&instr.Def).Op("-").Add(rt("FirstInstruction")).Op(":").Lit(model.Where(instr.Pos)))
		if operands := b.machine.Lossy[instr]; operands != nil {
			lossy = append(lossy, b.names.of(&instr.Def).Op(":").Add(wrapped(len(operands), func(i int) *jen.Statement { return number(operands[i]) })))
		}
	}
	for _, group := range b.machine.Shared {
		shared = append(shared, wrapped(len(group), func(i int) *jen.Statement { return b.names.of(&group[i].Def) }))
	}
	f.Func().Id(encodingsFunc).Op("() *").Qual(iseltestPath, "Encodings").Block(jen.Return(jen.Op("&").Qual(iseltestPath, "Encodings").Add(lines([]jen.Code{
		field("Encoder", jen.Op("&").Id(encoderVar)),
		field("Printer", jen.Op("&").Id(printerVar)),
		field("Catalog", jen.Op("&").Id(catalogVar)),
		field("Hooks", jen.Func().Params(jen.Id("c").Add(impl("Choice"))).Params(impl("EncodeHooks"), impl("PrintHooks")).Block(
			jen.Id("s").Op(":= &Selector{}"),
			jen.Op("s.Subtarget, _ =").Id(chosenFunc).Op("(c, nil)"),
			jen.Return(hooks(), hooks()),
		)),
		field("Shared", jen.Op("[][]").Add(rt("Opcode"), lines(shared))),
		field("Lossy", jen.Map(rt("Opcode")).Op("[]uint8").Add(lines(lossy))),
		field("Places", jen.Op("[]string").Add(lines(places))),
	}))))
}
