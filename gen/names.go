package gen

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront"
)

// clashes reports the user's names that the generated code declares too.
func (g *generation) clashes() (diagnostics tdfront.Diagnostics) {
	for _, name := range slices.Concat(g.aids.Names, g.copied.Names) {
		scope, text := g.pkg.Globals, name.Name
		if name.IsMember {
			scope, text = g.pkg.Methods, "Selector."+name.Name
		}
		decl, ok := scope[name.Name]
		// Two files may import packages under one name.
		if !ok || name.IsImport && !decl.IsVisible {
			continue
		}
		diagnostics = append(diagnostics, tdfront.Errorf(decl.Pos, "%s is also declared by the generated code; rename it", text).
			WithNote(cmp.Or(name.Pos, g.tree.Target.Pos), "tdgo declares %s for this record", text))
	}
	return diagnostics
}

// unseenNames warns of the hooks and the clashes in files that build constraints
// leave out. The one back end has to serve the builds that have them too.
func (g *generation) unseenNames() (diagnostics tdfront.Diagnostics) {
	warn := func(decl userpkg.Decl, name, why string) {
		diagnostics = append(diagnostics, tdfront.Warningf(decl.Pos, "%s %s, but build constraints leave this file out", name, why).
			WithNote(tdfront.Pos{}, "tdgo takes its tags from GOFLAGS, as in GOFLAGS=-tags=name go generate, and not from go generate -tags"))
	}
	methods := maps.Clone(g.pkg.Excluded.Methods)
	for _, f := range g.tree.Funcs {
		if decl, ok := methods[f.Name]; ok {
			delete(methods, f.Name)
			warn(decl, f.Name, "would be a hook")
		}
	}
	for _, name := range slices.Concat(g.aids.Names, g.copied.Names) {
		scope := g.pkg.Excluded.Globals
		if name.IsMember {
			scope = methods
		}
		if decl, ok := scope[name.Name]; ok {
			warn(decl, name.Name, "would clash with the generated code")
		}
	}
	return diagnostics
}

// hiddenBuiltins reports the user's names, such as min, that would take the
// place of Go's own in the generated code. That may even compile.
func (g *generation) hiddenBuiltins(ctx context.Context) (diagnostics tdfront.Diagnostics, err error) {
	if !slices.ContainsFunc(types.Universe.Names(), g.pkg.Declares) {
		return nil, nil
	}
	sources, err := g.render(ctx, false)
	if err != nil {
		return nil, err
	}
	for _, source := range append(sources, g.copied.Files...) {
		for _, use := range g.builtinUses(source) {
			decl := g.pkg.Globals[use.name]
			if decl.IsVisible && !slices.ContainsFunc(diagnostics, func(d tdfront.Diagnostic) bool { return d.Pos == decl.Pos }) {
				diagnostics = append(diagnostics, tdfront.Errorf(decl.Pos, "%s hides Go's own %[1]s, which the generated code needs; rename it", use.name).
					WithNote(use.pos, "tdgo would write this"))
			}
		}
	}
	return diagnostics, nil
}

type builtinUse struct {
	name string
	pos  tdfront.Pos
}

// builtinUses lists the predeclared names in a generated file. It leaves out
// Go blocks, which are meant to see the package's names.
func (g *generation) builtinUses(source userpkg.Source) (uses []builtinUse) {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, source.Name, source.Text, parser.SkipObjectResolution) // The type check reports its errors.
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		method, ok := decl.(*ast.FuncDecl)
		return ok && userpkg.IsSelectorMethod(method) && slices.ContainsFunc(g.tree.Funcs, func(f *tree.Func) bool {
			return f.Name == method.Name.Name && !f.IsHook && f.Block.IsGo()
		})
	})
	// One file is full of errors when checked alone, but its scopes are right.
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("", fset, []*ast.File{file}, info)
	text := tdfront.NewFile(source.Name, string(source.Text))
	for id := range ast.Preorder(file) {
		if id, ok := id.(*ast.Ident); ok && info.Uses[id] != nil && info.Uses[id].Parent() == types.Universe {
			uses = append(uses, builtinUse{id.Name, text.Pos(fset.Position(id.Pos()).Offset)})
		}
	}
	return uses
}

// strayHooks warns of the methods that are named as a block's would be, but
// after no record. The block that one was meant to replace would stay in use.
func (g *generation) strayHooks() (diagnostics tdfront.Diagnostics) {
	for _, name := range slices.Sorted(maps.Keys(g.pkg.Methods)) {
		prefix, record, _ := strings.Cut(name, "_")
		lower := strings.ToLower(prefix)
		if !slices.Contains([]string{"condition", "predicate", "transform"}, lower) || record == "" {
			continue
		}
		if meant := lower + "_" + record; prefix != lower {
			if slices.ContainsFunc(g.tree.Funcs, func(f *tree.Func) bool { return f.Name == meant }) {
				diagnostics = append(diagnostics, tdfront.Warningf(g.pkg.Methods[name].Pos, "%s replaces no block; did you mean %s?", name, meant))
			}
			continue
		}
		if g.records.Def(record) != nil || g.isSharedBy(record, name) {
			continue
		}
		var records []string
		for _, f := range g.tree.Funcs {
			if rest, ok := strings.CutPrefix(f.Name, prefix+"_"); ok {
				records = append(records, rest)
			}
		}
		if !slices.Contains(records, record) {
			diagnostics = append(diagnostics, tdfront.Warningf(g.pkg.Methods[name].Pos,
				"%s replaces no block, since there is no record %s%s", name, record, suggest.Hint(record, slices.Values(records))))
		}
	}
	return diagnostics
}

// isSharedBy reports whether method may be the hook of a class's anonymous
// records: none of them has a block that goes by another name.
func (g *generation) isSharedBy(class, method string) bool {
	return g.records.Class(class) != nil && !slices.ContainsFunc(g.tree.Funcs, func(f *tree.Func) bool {
		return f.Def.Record != nil && f.Def.Record.IsA(class) && f.Name != method
	})
}
