// Package hookcopy moves a target's hand-written hooks into a generated package.
//
// Hooks keep their names. All else that their files declare gets a reserved
// prefix, and their imports get aliases, so nothing clashes with the user's code.
package hookcopy

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/origin"
	"github.com/tdgo/tdgo/tdfront"
)

// Dir is the folder, beside a description's top file, that holds its hooks.
const Dir = "hooks"

// A Set is the hook files of one target.
type Set struct {
	fset  *token.FileSet
	files []file
}

type file struct {
	name   string
	text   []byte
	syntax *ast.File
}

// Read returns the hooks in a folder, which label names in errors. The set is
// empty if there is no such folder, or it has no method of Selector.
func Read(dir fs.FS, label string) (*Set, error) {
	s := &Set{fset: token.NewFileSet()}
	entries, err := fs.ReadDir(dir, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w", label, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		text, err := fs.ReadFile(dir, name)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", label, err)
		}
		syntax, err := parser.ParseFile(s.fset, path.Join(label, name), text, parser.ParseComments|parser.SkipObjectResolution)
		if list := scanner.ErrorList(nil); errors.As(err, &list) {
			return nil, tdfront.Errorf(tdfront.NewFile(path.Join(label, name), string(text)).Pos(list[0].Pos.Offset), "%s", list[0].Msg)
		}
		// That file stands in for the generated code, so that the folder compiles by itself.
		if !declaresSelector(syntax) {
			s.files = append(s.files, file{name, text, syntax})
		}
	}
	if len(s.Methods()) == 0 {
		s.files = nil
	}
	return s, nil
}

func declaresSelector(syntax *ast.File) bool {
	for node := range ast.Preorder(syntax) {
		if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == "Selector" {
			return true
		}
	}
	return false
}

// Methods returns the names of the set's methods of Selector.
func (s *Set) Methods() (names []string) {
	for _, f := range s.files {
		for _, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && userpkg.IsSelectorMethod(fn) {
				names = append(names, fn.Name.Name)
			}
		}
	}
	return names
}

// A Destination says where hooks go.
type Destination struct {
	Package string
	// IsHook reports whether the description asks for a method.
	IsHook func(method string) bool
	// IsReplaced reports whether the user has written that hook too. Ours then
	// gets the prefix, and calls of it go to the user's.
	IsReplaced func(method string) bool
}

// A Copy is a set of hooks as files of the destination.
type Copy struct {
	Files []userpkg.Source
	Names []emitted.Name // that they declare
}

// Copy returns the set's files, rewritten for a destination.
func (s *Set) Copy(to Destination) (*Copy, error) {
	if len(s.files) == 0 {
		return new(Copy), nil
	}
	c := &copier{Set: s, to: to, renamed: map[types.Object]string{}}
	c.resolve()
	for _, f := range s.files {
		c.chooseNames(f.syntax)
	}
	for _, f := range s.files {
		text, err := format.Source(c.rewrite(f))
		if err != nil {
			return nil, fmt.Errorf("copying %s: %w", f.name, err)
		}
		copied, err := parser.ParseFile(s.fset, "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil, fmt.Errorf("copying %s: %w", f.name, err)
		}
		text = append(text, origin.Note(path.Join(Dir, f.name), s.fset, f.syntax, copied)...)
		c.result.Files = append(c.result.Files, userpkg.Source{
			Name: emitted.FilePrefix + "hook_" + f.name, Text: text, From: s.fset.File(f.syntax.FileStart).Name(),
		})
	}
	return &c.result, nil
}

type copier struct {
	*Set
	to      Destination
	info    types.Info
	pkg     *types.Package
	renamed map[types.Object]string
	result  Copy
}

// emptyImporter is enough to tell which names are the files' own.
type emptyImporter struct{}

func (emptyImporter) Import(importPath string) (*types.Package, error) {
	pkg := types.NewPackage(importPath, path.Base(importPath))
	pkg.MarkComplete()
	return pkg, nil
}

func (c *copier) resolve() {
	// Our own Selector, so that its methods resolve with or without a stand-in.
	selector, _ := parser.ParseFile(c.fset, "", "package hooks; type Selector struct{}", 0)
	syntax := []*ast.File{selector}
	for _, f := range c.files {
		selector.Name.Name, syntax = f.syntax.Name.Name, append(syntax, f.syntax)
	}
	c.info = types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	c.pkg, _ = (&types.Config{Importer: emptyImporter{}, Error: func(error) {}}).Check("hooks", c.fset, syntax, &c.info)
}

func (c *copier) chooseNames(syntax *ast.File) {
	for node := range ast.Preorder(syntax) {
		switch node := node.(type) {
		case *ast.Ident:
			if object := c.info.Defs[node]; object != nil && object.Parent() == c.pkg.Scope() && node.Name != "init" {
				c.rename(object, false)
			}
		case *ast.FuncDecl:
			object := c.info.Defs[node.Name]
			switch name := node.Name.Name; {
			case object == nil || !userpkg.IsSelectorMethod(node):
			case !c.to.IsHook(name) || c.to.IsReplaced(name):
				c.rename(object, true)
			default:
				c.result.Names = append(c.result.Names, emitted.Name{Name: name, IsMember: true})
			}
		}
	}
}

func (c *copier) rename(object types.Object, isMember bool) {
	c.renamed[object] = goname.Reserved + "_" + object.Name()
	c.result.Names = append(c.result.Names, emitted.Name{Name: c.renamed[object], IsMember: isMember})
}

// newName returns what an identifier becomes, or "" if it stays.
func (c *copier) newName(id *ast.Ident) string {
	if name := c.renamed[c.info.Defs[id]]; name != "" {
		return name
	}
	switch object := c.info.Uses[id].(type) {
	case *types.PkgName:
		return emitted.ImportAlias(object.Imported().Path())
	case *types.Func:
		if object.Signature().Recv() != nil && c.to.IsHook(id.Name) {
			return ""
		}
		return c.renamed[object.Origin()]
	case *types.Var:
		if object.Embedded() {
			return c.renamed[c.pkg.Scope().Lookup(id.Name)]
		}
	}
	return c.renamed[c.info.Uses[id]]
}

type edit struct {
	start, end token.Pos
	text       string
}

func (c *copier) rewrite(f file) []byte {
	edits := []edit{{f.syntax.Name.Pos(), f.syntax.Name.End(), c.to.Package}}
	if doc := f.syntax.Doc; doc != nil {
		edits = append(edits, edit{doc.Pos(), doc.End(), ""})
	}
	// go generate would run a directive again from the copy, in the wrong folder.
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if group != f.syntax.Doc && strings.HasPrefix(comment.Text, "//go:generate") {
				edits = append(edits, edit{comment.Pos(), comment.End(), ""})
			}
		}
	}
	for _, spec := range f.syntax.Imports {
		if importPath, _ := strconv.Unquote(spec.Path.Value); spec.Name == nil || spec.Name.Name != "_" && spec.Name.Name != "." {
			edits = append(edits, edit{spec.Pos(), spec.Path.Pos(), emitted.ImportAlias(importPath) + " "})
		}
	}
	for node := range ast.Preorder(f.syntax) {
		if id, ok := node.(*ast.Ident); ok && c.newName(id) != "" {
			edits = append(edits, edit{id.Pos(), id.End(), c.newName(id)})
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })

	out := []byte(emitted.Header + "\n\n")
	offset, done := c.fset.File(f.syntax.FileStart).Offset, 0
	if strings.HasPrefix(string(f.text), "\uFEFF") {
		done = len("\uFEFF") // Go allows one only at the very start.
	}
	for _, e := range edits {
		out = append(append(out, f.text[done:offset(e.start)]...), e.text...)
		done = offset(e.end)
	}
	return append(out, f.text[done:]...)
}
