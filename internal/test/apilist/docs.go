package apilist

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// checkDocs returns what go doc would lack for p.
func checkDocs(p *packages.Package, isLibrary bool) (faults []string, err error) {
	fset := token.NewFileSet()
	sources, err := parseAll(fset, p.GoFiles)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(sources, func(f *ast.File) bool { return f.Doc != nil }) {
		faults = append(faults, "there is no package comment")
	}
	if !isLibrary {
		return faults, nil
	}
	paths, _ := filepath.Glob(filepath.Join(p.Dir, "*_test.go"))
	tests, err := parseAll(fset, paths)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(doc.Examples(tests...), func(e *doc.Example) bool { return e.Output != "" }) {
		faults = append(faults, "there is no Example with an Output comment")
	}
	for _, file := range sources {
		for _, decl := range file.Decls {
			for _, name := range undocumented(decl) {
				faults = append(faults, name+" has no doc comment")
			}
		}
	}
	return faults, nil
}

func parseAll(fset *token.FileSet, paths []string) (files []*ast.File, err error) {
	for _, path := range paths {
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// undocumented returns the exported names of a declaration that have no comment.
// That of a group of constants or variables serves them all.
func undocumented(decl ast.Decl) (names []string) {
	check := func(name *ast.Ident, prefix string, comments ...*ast.CommentGroup) {
		if name.IsExported() && !slices.ContainsFunc(comments, func(c *ast.CommentGroup) bool { return strings.TrimSpace(c.Text()) != "" }) {
			names = append(names, prefix+name.Name)
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			check(decl.Name, "", decl.Doc)
		} else if receiver := firstIdent(decl.Recv.List[0].Type); receiver.IsExported() {
			check(decl.Name, receiver.Name+".", decl.Doc)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				check(spec.Name, "", decl.Doc, spec.Doc, spec.Comment)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					check(name, "", decl.Doc, spec.Doc, spec.Comment)
				}
			}
		}
	}
	return names
}

func firstIdent(x ast.Expr) *ast.Ident {
	for node := range ast.Preorder(x) {
		if id, ok := node.(*ast.Ident); ok {
			return id
		}
	}
	return ast.NewIdent("_")
}
