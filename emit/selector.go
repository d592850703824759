package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// maxFileSize is about how many branches and rules one file holds. Rendering
// and formatting need memory for a whole file at a time.
const maxFileSize = 4000

// selectorFile returns, as one file, all of the back end that does not stand alone.
func (b *Backend) selectorFile() source {
	return b.file("selector", func(f *jen.File) {
		b.declareMain(f)
		b.declareParts(f, b.tree.Parts)
		for _, p := range b.parts {
			if !p.standsAlone {
				p.declare(f)
			}
		}
	})
}

func (b *Backend) selectorFiles() []source {
	files := []source{b.file("selector", b.declareMain)}
	for parts := b.tree.Parts; len(parts) > 0; {
		count := 0
		for size := 0; count < len(parts) && size < maxFileSize; count++ {
			size += parts[count].Size()
		}
		name, batch := "matcher", parts[:count]
		if len(files) > 1 {
			name += strconv.Itoa(len(files))
		}
		files, parts = append(files, b.file(name, func(f *jen.File) { b.declareParts(f, batch) })), parts[count:]
	}
	return files
}

func (b *Backend) declareMain(f *jen.File) {
	f.Add(comment("If this does not compile, the program's tdgo module is older than the tdgo that wrote it."))
	f.Const().Id("_").Op("=").Add(impl(emitted.RuntimeMarker)).Line()

	b.declareSelector(f, b.newMatcher().body(b.tree.Steps))
	b.declareModes(f)
	b.declareBlocks(f, pasteBlock)
}

func (b *Backend) declareSelector(f *jen.File, match []jen.Code) {
	state := jen.Id("State").Struct().Add(comment("declare a type %s to have one of your own here", stateType))
	if b.pkg.declares(stateType) {
		state = jen.Id("State").Id(stateType).Add(comment("for hooks"))
	}
	f.Add(comment("A Selector selects the instructions of %s. Set its Subtarget and it is ready.", b.tree.Target.Name))
	f.Add(comment("It can be reused, by one goroutine at a time."))
	fields := []jen.Code{
		jen.Id("Subtarget").Id("Subtarget"),
		jen.Id("DAG").Op("*").Add(rt("DAG"), comment("the one being selected")),
		state,
		jen.Line().Id(rewriterField).Add(impl("Rewriter")),
	}
	for _, p := range b.parts {
		fields = append(fields, p.fields...)
	}
	f.Type().Id("Selector").Struct(fields...).Line()

	dagParam := func() jen.Code { return jen.Id("dag").Op("*").Add(rt("DAG")) }
	f.Add(comment("Select turns every live node of dag into instructions. The error is a"))
	f.Add(comment("*runtime.CannotSelectError if a node matches no pattern, and a"))
	f.Add(comment("*runtime.BuildError if dag is malformed."))
	f.Add(method("Select")).Params(dagParam()).Error().Block(
		jen.Id("s").Dot("Reset").Call(jen.Id("dag")),
		jen.If(jen.Op("err := dag.SelectWith(s."+matchMethod+"); err != nil")).Block(jen.Return(qualified("impl.AddMisses(err, s.Explain)"))),
		jen.Return(jen.Nil()),
	).Line()

	f.Add(comment("Reset binds s to dag, for SelectCode."))
	f.Add(method("Reset")).Params(dagParam()).Block(
		impl("Expect").Call(jen.Id("dag"), jen.Op("&").Id(descriptionVar)),
		dag().Op("=").Id("dag"),
	).Line()

	f.Add(comment("SelectCode selects n, a node of the bound DAG, and returns the node that now"))
	f.Add(comment("gives its results. It returns nil if no pattern matches, or if the DAG has an"))
	f.Add(comment("error. It leaves the operands unselected; call it on users before operands."))
	f.Add(method("SelectCode")).Params(jen.Id("n").Add(nodePointer())).Add(nodePointer()).Block(
		jen.If(jen.Op("!").Add(impl("Focus")).Call(dag(), jen.Id("n"))).Block(jen.Return(jen.Nil())),
		jen.If(jen.Id("n").Dot("Opcode").Dot("IsSelected").Call()).Block(jen.Return(jen.Id("n"))),
		jen.Return(jen.Id("s").Dot(matchMethod).Call(jen.Id("n"))),
	).Line()

	f.Add(comment("%s is the root of the decision tree.", matchMethod))
	f.Add(method(matchMethod)).Params(jen.Id("n").Add(nodePointer())).Add(nodePointer()).Block(match...).Line()
}

func (b *Backend) declareParts(f *jen.File, parts []*tree.Part) {
	for _, part := range parts {
		b.declarePart(f, part)
	}
}

func (b *Backend) declareModes(f *jen.File) {
	for _, mode := range b.tree.Modes {
		f.Add(method(b.names.defs[&mode.Def])).Params().Bool().Block(jen.Return(allHold(mode.Conditions))).Line()
	}
	if !b.tree.NeedsPointerType {
		return
	}
	f.Add(method(pointerTypeMethod)).Params().Add(rt("MVT")).BlockFunc(func(g *jen.Group) {
		chosen := func() *jen.Statement { return jen.Id("s").Dot("Subtarget").Dot(pointerTypeField) }
		g.If(chosen().Op("!=").Add(rt("NoType"))).Block(jen.Return(chosen()))
		for _, p := range b.tree.Pointers {
			result := jen.Return(rt("I64"))
			if p.Type != nil {
				result = jen.Return(b.names.valueType(p.Type))
			}
			if p.Mode == nil {
				g.Add(result)
			} else {
				g.If(jen.Id("s").Dot(b.names.defs[&p.Mode.Def]).Call()).Block(result)
			}
		}
	}).Line()
}
