// Package userpkg reads the Go package that a back end is written into.
//
// That package need not compile: its code may use names that have yet to be
// generated, and earlier output may be stale or broken.
package userpkg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tdgo/tdgo/gen/internal/install"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/tdfront"
)

// A Package is the hand-written part of a folder's Go package.
type Package struct {
	Name string // empty if no hand-written file says
	Dir  string

	// Owned lists the files of a back end that an earlier run wrote.
	Owned []string

	Globals map[string]Decl // package-level names, and the names of imports
	Methods map[string]Decl // of Selector

	// Excluded holds what only the files that build constraints leave out declare.
	Excluded     struct{ Globals, Methods map[string]Decl }
	ExcludedName string // the package that those files are in

	// Runtime is the module that Check found tdgo's runtime in.
	Runtime *packages.Module

	external []string // the functions of the tests in package Name_test
	fset     *token.FileSet
	files    []*ast.File // without tests
	sources  map[*token.File]*tdfront.File
}

// A Decl is a hand-written declaration.
type Decl struct {
	Pos tdfront.Pos
	// IsVisible says that generated code can use it: it is not in a test, nor an import.
	IsVisible bool
	// GivesNoValue says that a method does nothing but return an empty runtime.SDValue.
	GivesNoValue bool
}

func newPackage(dir string) *Package {
	return &Package{
		Dir: dir, Globals: map[string]Decl{}, Methods: map[string]Decl{},
		fset: token.NewFileSet(), sources: map[*token.File]*tdfront.File{},
	}
}

// Load reads the package in dir, which need not exist.
func Load(ctx context.Context, dir string) (*Package, error) {
	p := newPackage(dir)
	handWritten, hidden, err := p.readDir()
	if err != nil || len(handWritten) == 0 {
		return p, err
	}
	// The go command knows which files the build constraints leave in.
	listed, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Overlay: hidden, Tests: true,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedForTest,
	}, ".")
	if err != nil && strings.Contains(err.Error(), "go.mod file not found") {
		return nil, fmt.Errorf("the Go package in %s is in no module; run: %s", dir, install.Running().AddRuntime(ctx, dir))
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the Go package in %s: %w", dir, err)
	}
	var diagnostics tdfront.Diagnostics
	for _, pkg := range listed {
		isExternal := pkg.ForTest != "" && strings.HasSuffix(pkg.Name, "_test")
		for _, path := range pkg.GoFiles {
			name := filepath.Base(path)
			if text, ok := handWritten[name]; ok && isExternal {
				delete(handWritten, name)
				p.addExternal(name, text)
			} else if ok {
				delete(handWritten, name) // The package is listed with and without its tests.
				diagnostics = append(diagnostics, p.Add(name, text)...)
			}
		}
	}
	p.addExcluded(handWritten)
	return p, diagnostics.Err()
}

// readDir returns the hand-written Go files by name, and an overlay that hides the generated ones.
func (p *Package) readDir() (handWritten, hidden map[string][]byte, err error) {
	entries, err := os.ReadDir(p.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	handWritten, hidden = map[string][]byte{}, map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") {
			continue
		}
		path := filepath.Join(p.Dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		isOwned := strings.HasPrefix(name, emitted.FilePrefix) && IsReplaceable(text)
		if isOwned {
			p.Owned = append(p.Owned, name)
		} else if !bytes.HasPrefix(text, []byte(emitted.Header)) {
			handWritten[name] = text
			continue
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, nil, err
		}
		hidden[path] = []byte("//go:build ignore\n\npackage ignore\n")
	}
	return handWritten, hidden, nil
}

// IsReplaceable reports whether a file was generated, even if it has since been
// cut short or garbled by a merge, so that none of it is the user's.
func IsReplaceable(text []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		if string(bytes.TrimSpace(line)) == emitted.Header {
			return true
		}
		if bytes.HasPrefix(line, []byte("package ")) {
			return false
		}
	}
	return strings.HasPrefix(emitted.Header, string(text)) //nolint:gocritic // The text is the header, cut short.
}

// parse returns a file, with its first syntax error if it has any.
func (p *Package) parse(name string, text []byte) (*ast.File, tdfront.Diagnostics) {
	path := filepath.Join(p.Dir, name)
	file, err := parser.ParseFile(p.fset, path, text, parser.SkipObjectResolution)
	source := tdfront.NewFile(path, string(text))
	p.sources[p.fset.File(file.FileStart)] = source
	if list := scanner.ErrorList(nil); errors.As(err, &list) {
		return file, tdfront.Diagnostics{tdfront.Errorf(source.Pos(list[0].Pos.Offset), "%s", list[0].Msg)}
	}
	return file, nil
}

func (p *Package) pos(pos token.Pos) tdfront.Pos {
	file := p.fset.File(pos)
	return p.sources[file].Pos(file.Offset(pos))
}

// Add makes a file part of the package.
func (p *Package) Add(name string, text []byte) tdfront.Diagnostics {
	file, diagnostics := p.parse(name, text)
	if diagnostics != nil {
		return diagnostics
	}
	if p.Name != "" && p.Name != file.Name.Name {
		return tdfront.Diagnostics{tdfront.Errorf(p.pos(file.Name.Pos()), "package %s is in the same folder as package %s", file.Name.Name, p.Name)}
	}
	p.Name = file.Name.Name
	inBuild := !strings.HasSuffix(name, "_test.go")
	if inBuild {
		p.files = append(p.files, file)
	}
	declare := func(scope map[string]Decl, isVisible bool, names ...*ast.Ident) {
		for _, id := range names {
			if id != nil && !scope[id.Name].IsVisible {
				scope[id.Name] = Decl{Pos: p.pos(id.Pos()), IsVisible: isVisible}
			}
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				declare(p.Globals, inBuild, decl.Name)
			} else if IsSelectorMethod(decl) {
				declare(p.Methods, inBuild, decl.Name)
				if inBuild && givesNoValue(decl) {
					p.Methods[decl.Name.Name] = Decl{Pos: p.pos(decl.Name.Pos()), IsVisible: true, GivesNoValue: true}
				}
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ImportSpec:
					declare(p.Globals, false, spec.Name)
				case *ast.ValueSpec:
					declare(p.Globals, inBuild, spec.Names...)
				case *ast.TypeSpec:
					declare(p.Globals, inBuild, spec.Name)
				}
			}
		}
	}
	return nil
}

// addExternal passes over syntax errors, which are no obstacle to generating.
func (p *Package) addExternal(name string, text []byte) {
	file, _ := p.parse(name, text)
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil {
			p.external = append(p.external, f.Name.Name)
		}
	}
}

// addExcluded notes the files that other systems or tags would build. It passes
// over those with syntax errors, and those of another package.
func (p *Package) addExcluded(files map[string][]byte) {
	others := newPackage(p.Dir)
	others.Name = p.Name
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "_test.go") && !isIgnored(files[name]) {
			_ = others.Add(name, files[name])
		}
	}
	maps.DeleteFunc(others.Globals, func(name string, d Decl) bool { return !d.IsVisible || p.Declares(name) })
	maps.DeleteFunc(others.Methods, func(name string, _ Decl) bool { return p.Methods[name].IsVisible })
	p.Excluded.Globals, p.Excluded.Methods, p.ExcludedName = others.Globals, others.Methods, others.Name
}

// isIgnored reports whether a file has the constraint that by custom keeps it out of every build.
func isIgnored(text []byte) bool {
	return slices.ContainsFunc(strings.Split(string(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == "//go:build ignore" })
}

func givesNoValue(decl *ast.FuncDecl) bool {
	if decl.Body == nil || len(decl.Body.List) != 1 {
		return false
	}
	only, ok := decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(only.Results) != 1 {
		return false
	}
	value, ok := only.Results[0].(*ast.CompositeLit)
	return ok && len(value.Elts) == 0 && strings.HasSuffix(types.ExprString(value.Type), ".SDValue")
}

// IsSelectorMethod reports whether decl is a method of Selector or *Selector.
func IsSelectorMethod(decl *ast.FuncDecl) bool {
	if decl.Recv == nil || len(decl.Recv.List) != 1 {
		return false
	}
	receiver := ast.Unparen(decl.Recv.List[0].Type)
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = ast.Unparen(pointer.X)
	}
	id, ok := receiver.(*ast.Ident)
	return ok && id.Name == "Selector"
}

// Declares reports whether generated code can use a hand-written package-level name.
func (p *Package) Declares(name string) bool { return p.Globals[name].IsVisible }

// Mentions reports whether a hand-written file, even a test, declares a package-level name.
// So may a test of the external package: go test -fuzz cannot tell two targets of one name apart.
func (p *Package) Mentions(name string) bool {
	_, ok := p.Globals[name]
	return ok || slices.Contains(p.external, name)
}
