package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

func (b *Backend) skeleton(stubs []emitted.Stub) ([]byte, error) {
	return source{"the file of hooks", func() *jen.File {
		f := jen.NewFile(b.pkg.Name)
		f.HeaderComment("// Hooks to fill in, most useful first. tdgo -hooks started this file, and never changes it.")
		for importPath, name := range map[string]string{emitted.RuntimePath: "runtime", iselPath: "isel"} {
			if b.pkg.declares(name) {
				f.ImportAlias(importPath, emitted.ImportAlias(importPath))
			} else {
				f.ImportName(importPath, name)
			}
		}
		for _, stub := range stubs {
			for _, line := range stubDoc(stub) {
				f.Add(line)
			}
			f.Add(method(stub.Func.Name), signature(stub.Func)).Block(decline(stub.Func)).Line()
		}
		return f
	}}.render()
}

func stubDoc(s emitted.Stub) []*jen.Statement {
	f := s.Func
	owner := f.Def.Name
	if f.Def.Record != nil && f.Def.Record.IsAnonymous() {
		owner = "a record"
	}
	doc := []*jen.Statement{comment("%s is the hook of %s, from %s.", f.Name, owner, model.Where(f.Def.Pos))}
	if s.Patterns > 0 {
		doc = append(doc, comment("Patterns that need it: %d.", s.Patterns))
	}
	if f.Kind == tree.TransformFunc {
		doc = append(doc, comment("A transform cannot decline, so they are left out until you fill it in and generate again."))
	}
	if f.Block == nil {
		return doc
	}
	doc = append(doc, comment("It stands for this code:"), jen.Comment("//"))
	for line := range strings.Lines(strings.TrimSpace(f.Block.Text)) {
		doc = append(doc, comment("  %s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")))
	}
	return doc
}

// decline returns the body of a hook that is yet to be written.
func decline(f *tree.Func) jen.Code {
	signature := f.Signature()
	switch {
	case f.Kind == tree.ComplexFunc:
		return jen.Return(append(slices.Repeat([]jen.Code{rt("SDValue").Values()}, f.Complex.NumOperands), jen.False())...)
	case f.Kind == tree.TransformFunc:
		return jen.Return(rt("SDValue").Values())
	case f.Kind == tree.SelectFunc:
		return jen.Return(jen.Nil())
	case strings.HasSuffix(signature, ") bool"):
		return jen.Return(jen.False())
	case strings.HasSuffix(signature, ") isel.Results"):
		return jen.Return(isel("Results").Values())
	}
	// The other hooks have no way to decline, and doing nothing would give wrong code.
	return jen.Panic(jen.Op(strconv.Quote("the hook " + f.Name + " has not been filled in")))
}
