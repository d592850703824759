package emit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/emit/internal/block"
	"github.com/tdgo/tdgo/patterns/code"
	"github.com/tdgo/tdgo/patterns/model"
	"github.com/tdgo/tdgo/patterns/tree"
)

// blockImports are the packages that a Go block can use by their plain names.
var blockImports = [...]string{RuntimePath, iselPath, "math", "math/bits"}

// A piece is a run of a Go block's text, or a name in one of blockImports.
type piece struct {
	offset     int // in the block
	text       string
	importPath string
}

func isPasted(f *tree.Func) bool { return f.Code != nil && f.Block.Language == model.Go }

// cutBlock finds where a Go block, which is known to parse, names an imported package.
func (b *Backend) cutBlock(f *tree.Func) []piece {
	text, prefix := strings.TrimRightFunc(f.Block.Text, unicode.IsSpace), "package p; func _() {\n"
	done := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	if f.Kind == tree.ConditionFunc {
		prefix += "_ = "
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", prefix+text+"\n}", parser.SkipObjectResolution)
	if err != nil {
		return []piece{{offset: done, text: text[done:]}}
	}
	// Checked alone, the block resolves its own variables and nothing else.
	// Its errors are found later, with the rest of the package.
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("p", fset, []*ast.File{file}, nil)
	offset := func(pos token.Pos) int { return fset.Position(pos).Offset - len(prefix) }

	var pieces []piece
	for node := range ast.Preorder(file) {
		selector, _ := node.(*ast.SelectorExpr)
		if selector == nil {
			continue
		}
		x, _ := selector.X.(*ast.Ident)
		i := slices.IndexFunc(blockImports[:], func(p string) bool { return x != nil && path.Base(p) == x.Name })
		if i < 0 || b.pkg.Declares(x.Name) {
			continue
		}
		if _, local := pkg.Scope().Innermost(x.Pos()).LookupParent(x.Name, x.Pos()); local == nil {
			start := offset(x.Pos())
			pieces = append(pieces, piece{offset: done, text: text[done:start]}, piece{start, selector.Sel.Name, blockImports[i]})
			done = offset(selector.End())
		}
	}
	pieces = append(pieces, piece{offset: done, text: text[done:]})
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" })
}

// A paster writes the pieces of a Go block.
type paster func(*tree.Func, []piece) *jen.Statement

func pasteBlock(_ *tree.Func, pieces []piece) *jen.Statement {
	s := new(jen.Statement)
	for _, p := range pieces {
		s.Add(p.code())
	}
	return s
}

func (p piece) code() jen.Code {
	if p.importPath != "" {
		return jen.Qual(p.importPath, p.text)
	}
	return jen.Op(p.text)
}

func (b *Backend) declareBlocks(f *jen.File, paste paster) {
	for _, fn := range b.tree.Funcs {
		if fn.Code != nil && (fn.Used || isPasted(fn)) {
			f.Add(comment("%s is the code of %s, from %s.", fn.Name, fn.Def.Name, where(fn.Block.Pos)))
			f.Add(method(fn.Name), signature(fn)).Block(b.blockBody(fn, paste)...).Line()
		}
	}
}

func (b *Backend) blockBody(f *tree.Func, paste paster) []jen.Code {
	var body []jen.Code
	switch {
	case isPasted(f) && f.Kind == tree.ConditionFunc:
		body = []jen.Code{jen.Return(paste(f, b.blocks[f]))}
	case isPasted(f):
		body = []jen.Code{paste(f, b.blocks[f])}
	case f.Kind == tree.ConditionFunc:
		body = []jen.Code{jen.Return(block.Condition(f.Code))}
	default:
		body = block.Body(f.Code)
	}

	// Declare the variables that the code mentions. It may do so only in a
	// comment or as a field, hence the blanks.
	source := f.Block.Text
	if !isPasted(f) {
		source = jen.Block(body...).GoString()
	}
	mentioned := strings.FieldsFunc(source, func(r rune) bool { return !token.IsIdentifier("x" + string(r)) })
	var names, values, blanks []jen.Code
	declare := func(name string, value jen.Code) {
		if slices.Contains(mentioned, name) {
			names, values, blanks = append(names, jen.Id(name)), append(values, value), append(blanks, jen.Id("_"))
		}
	}
	if f.Code.Kind != code.Condition {
		declare("Imm", jen.Id("N").Dot("Imm"))
	}
	declare("DAG", dag())
	declare("Subtarget", jen.Op("&").Id("s").Dot("Subtarget"))
	if len(names) == 0 {
		return body
	}
	return append([]jen.Code{jen.List(names...).Op(":=").List(values...), jen.List(blanks...).Op("=").List(names...)}, body...)
}

// signature returns the parameters and results of f.
func signature(f *tree.Func) *jen.Statement { return qualified(f.Signature()) }

var qualifiedName = regexp.MustCompile(`\b(runtime|isel)\.(\w+)`)

// qualified returns Go text of our own that names the packages runtime and isel.
func qualified(text string) *jen.Statement {
	s, done := new(jen.Statement), 0
	for _, at := range qualifiedName.FindAllStringSubmatchIndex(text, -1) {
		qualify := rt
		if text[at[2]:at[3]] == "isel" {
			qualify = isel
		}
		s.Op(text[done:at[0]]).Add(qualify(text[at[4]:at[5]]))
		done = at[1]
	}
	return s.Op(text[done:])
}

// Signature returns the first line of the hook that would be f.
func Signature(f *tree.Func) string { return "func (s *Selector) " + f.Name + f.Signature() }
