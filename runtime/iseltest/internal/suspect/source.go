package suspect

import (
	"context"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/origin"
)

// A source is the package in the current folder.
type source struct {
	fset  *token.FileSet
	pkg   *types.Package
	info  types.Info
	dir   string
	files []*file                // those that may have hooks
	hooks map[*ast.FuncDecl]bool // the methods of Selector, and what they call
	names map[*types.Named]map[int64]string
}

type file struct {
	name, text string
	syntax     *ast.File
	origin     origin.Lines
	imports    map[string]string // names, by path
}

func load(ctx context.Context) (*source, error) {
	own, err := list(ctx, ".")
	if err != nil {
		return nil, err
	}
	imported, err := list(ctx, append([]string{"-export"}, own[0].Imports...)...)
	if err != nil {
		return nil, err
	}
	s := &source{fset: token.NewFileSet(), dir: own[0].Dir, names: map[*types.Named]map[int64]string{}}
	var all []*ast.File
	for _, name := range own[0].GoFiles {
		syntax, err := s.parse(name)
		if err != nil {
			return nil, err
		}
		all = append(all, syntax)
	}
	s.info = types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{}}
	config := types.Config{
		Error: func(error) {}, // Without their bodies, generated files have unused imports.
		Importer: importer.ForCompiler(s.fset, "gc", func(path string) (io.ReadCloser, error) {
			if i := slices.IndexFunc(imported, func(p listed) bool { return p.ImportPath == path }); i >= 0 {
				return os.Open(imported[i].Export)
			}
			return nil, os.ErrNotExist
		}),
	}
	s.pkg, _ = config.Check(own[0].ImportPath, s.fset, all, &s.info)
	for _, f := range s.files {
		for _, spec := range f.syntax.Imports {
			if name := s.info.PkgNameOf(spec); name != nil {
				f.imports[name.Imported().Path()] = name.Name()
			}
		}
	}
	s.findHooks()
	return s, nil
}

// parse keeps only the declarations of a generated file, unless it is a copy of hooks.
func (s *source) parse(name string) (*ast.File, error) {
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		return nil, err
	}
	syntax, err := parser.ParseFile(s.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if lines, isCopy := origin.Read(name, string(text)); isCopy || !ast.IsGenerated(syntax) {
		s.files = append(s.files, &file{name, string(text), syntax, lines, map[string]string{}})
		return syntax, nil
	}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			fn.Body = nil
		}
	}
	return syntax, nil
}

func (s *source) findHooks() {
	declared := map[types.Object]*ast.FuncDecl{}
	var pending []*ast.FuncDecl
	for _, f := range s.files {
		for _, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				if declared[s.info.Defs[fn.Name]] = fn; fn.Recv != nil && strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") == "Selector" {
					pending = append(pending, fn)
				}
			}
		}
	}
	for s.hooks = map[*ast.FuncDecl]bool{}; len(pending) > 0; pending = pending[1:] {
		if s.hooks[pending[0]] {
			continue
		}
		s.hooks[pending[0]] = true
		for n := range ast.Preorder(pending[0]) {
			if id, ok := n.(*ast.Ident); ok && declared[s.info.Uses[id]] != nil {
				pending = append(pending, declared[s.info.Uses[id]])
			}
		}
	}
}

// constantsOf names the values of a type.
func (s *source) constantsOf(t *types.Named) map[int64]string {
	if s.names[t] != nil {
		return s.names[t]
	}
	s.names[t] = map[int64]string{}
	for _, pkg := range []*types.Package{t.Obj().Pkg(), s.pkg} {
		for _, name := range pkg.Scope().Names() {
			if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && (pkg == s.pkg || c.Exported()) {
				if pkg != s.pkg {
					name = pkg.Name() + "." + name
				}
				value, _ := constant.Int64Val(c.Val())
				s.names[t][value] = name
			}
		}
	}
	return s.names[t]
}

// asWritten undoes the renaming in a copy of hooks.
func asWritten(code string) string {
	return strings.NewReplacer("tdgo_", "", "tdrt.", "runtime.", "tdisel.", "isel.", "tdbits.", "bits.", "tdmath.", "math.").Replace(code)
}
