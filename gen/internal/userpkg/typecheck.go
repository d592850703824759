package userpkg

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A Source is a Go file that is not on disk.
type Source struct {
	Name string
	Text []byte
	From string // the file that it is a copy of, if any
}

// Check type-checks a draft and the copied hooks with the package. It reports
// the mistakes in those and in the signatures of hooks, and leaves the rest of
// the user's code to the compiler.
func (p *Package) Check(ctx context.Context, draft *emitted.Draft, funcs []*tree.Func, copied []Source) (tdfront.Diagnostics, error) {
	// The draft goes first, so that a clash shows in the user's file and not in it.
	var files []*ast.File
	for _, source := range append([]Source{{Name: emitted.FilePrefix + "draft.go", Text: draft.Source}}, copied...) {
		file, diagnostics := p.parse(source.Name, source.Text)
		if len(diagnostics) > 0 {
			if pos, ok := draft.Locate(diagnostics[0].Pos.Offset()); ok && len(files) == 0 {
				diagnostics[0].Pos = pos
			}
			return diagnostics, nil
		}
		files = append(files, file)
	}
	imports, err := p.loadImports(ctx, files)
	if err != nil {
		return nil, err
	}
	generated := len(files)
	files = append(files, p.files...)

	var diagnostics tdfront.Diagnostics
	config := types.Config{Importer: imports, FakeImportC: true, Error: func(err error) {
		var e types.Error
		if !errors.As(err, &e) {
			return
		}
		i := slices.IndexFunc(files[:generated], func(f *ast.File) bool { return f.FileStart <= e.Pos && e.Pos <= f.FileEnd })
		if i < 0 || strings.HasPrefix(e.Msg, "\t") {
			return
		}
		pos := p.pos(e.Pos)
		if inBlock, ok := draft.Locate(pos.Offset()); ok && i == 0 {
			pos = inBlock
		}
		d := tdfront.Errorf(pos, "%s", plainMessage(e.Msg))
		if i > 0 {
			d = d.WithNote(tdfront.Pos{}, "that is a copy of %s", copied[i-1].From)
		}
		diagnostics = append(diagnostics, d)
	}}
	checked, _ := config.Check(files[0].Name.Name, p.fset, files, nil) // Error has seen them all.
	slices.SortStableFunc(diagnostics, func(a, b tdfront.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File().Name(), b.Pos.File().Name()), cmp.Compare(a.Pos.Offset(), b.Pos.Offset()))
	})
	for _, f := range funcs {
		if f.IsHook {
			diagnostics = append(diagnostics, p.checkHook(checked, f, draft.HookTypes[f])...)
		}
	}
	return diagnostics, nil
}

// plainMessage spells packages as the user did, and keeps to one line.
func plainMessage(message string) string {
	message = strings.ReplaceAll(message, emitted.ImportAlias(emitted.RuntimePath)+".", "runtime.")
	message = strings.ReplaceAll(message, strconv.Quote(emitted.RuntimePath)+".", "runtime.")
	for _, name := range []string{"isel", "math", "bits"} {
		message = strings.ReplaceAll(message, emitted.ImportAlias(name)+".", name+".")
	}
	return strings.ReplaceAll(message, "\n\t", "; ")
}

func (p *Package) checkHook(checked *types.Package, f *tree.Func, wantName string) tdfront.Diagnostics {
	selector := types.NewPointer(checked.Scope().Lookup("Selector").Type())
	method, _, _ := types.LookupFieldOrMethod(selector, false, checked, f.Name)
	if method == nil || types.Identical(method.Type(), checked.Scope().Lookup(wantName).Type()) {
		return nil
	}
	return tdfront.Diagnostics{
		tdfront.Errorf(f.Def.Pos, "%s needs the hook %s", f.Def.Title(), emitted.Signature(f)).
			WithNote(p.pos(method.Pos()), "but %s is a %s", f.Name, types.TypeString(method.Type(), (*types.Package).Name)),
	}
}
