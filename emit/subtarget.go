package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/patterns/code"
	"github.com/tdgo/tdgo/patterns/model"
)

const pointerTypeField = "PointerType"

// Subtarget returns the file that declares the features.
func (b *Backend) Subtarget() File { return b.file("subtarget", b.declareSubtarget) }

func (b *Backend) declareSubtarget(f *jen.File) {
	f.Add(comment("A Subtarget says which features the code may use."))
	f.Type().Id("Subtarget").StructFunc(func(g *jen.Group) {
		declared := map[code.Field]bool{pointerTypeField: b.tree.NeedsPointerType}
		declare := func(name code.Field, doc string) {
			if !declared[name] {
				declared[name] = true
				g.Id(string(name)).Bool().Add(comment("%s", doc))
			}
		}
		for _, feature := range b.tree.Target.Features {
			if feature.FieldName != "" && (feature.Value == "true" || feature.Value == "false") {
				declare(code.Field(goname.Exported(feature.FieldName)), cmp.Or(feature.Desc, feature.Name))
			}
		}
		// C++ asks a class that the description does not define, so its questions become fields.
		for _, fn := range b.tree.Funcs {
			if fn.Code != nil && fn.Block.Language == model.CPlusPlus {
				for _, name := range fn.Code.Fields {
					declare(name, "read by "+fn.Def.Name)
				}
			}
		}
		if b.tree.NeedsPointerType {
			g.Line().Add(comment("%s is the type that iPTR stands for. Unset, it is the widest integer that a register holds.", pointerTypeField))
			g.Id(pointerTypeField).Add(rt("MVT"))
		}
	}).Line()
}
