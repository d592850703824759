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
	"golang.org/x/tools/go/ast/inspector"

	"github.com/tdgo/tdgo/emit/internal/block"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// blockImports are the packages that a Go block can use by their plain names.
var blockImports = [...]string{emitted.RuntimePath, iselPath, "math", "math/bits"}

// A piece is a run of a Go block's text, or a name in one of blockImports.
type piece struct {
	offset     int // in the block
	text       string
	importPath string
}

func isPasted(f *tree.Func) bool { return f.Code != nil && f.Block.IsGo() }

// A freeName is an identifier that a block uses but does not declare.
type freeName struct {
	name, selected string // selected follows it after a dot, if anything does
	start, end     int    // offsets in the block, with selected
	isKey          bool   // it stands before a colon in braces, so it may name a field
}

// freeNames lists them in order, for a function body or else an expression.
func freeNames(text string, isExpression bool) (names []freeName) {
	prefix := "package p; func _() {\n"
	if isExpression {
		prefix += "_ = "
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", prefix+text+"\n}", parser.SkipObjectResolution)
	if err != nil {
		return nil // The draft will not parse either, and that is reported.
	}
	// Checked alone, the block resolves its own variables and nothing else.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("p", fset, []*ast.File{file}, info)
	offset := func(pos token.Pos) int { return fset.File(pos).Offset(pos) - len(prefix) }
	inspector.New([]*ast.File{file}).WithStack([]ast.Node{(*ast.Ident)(nil)}, func(node ast.Node, isEntering bool, stack []ast.Node) bool {
		id, _ := node.(*ast.Ident)
		if _, isDefinition := info.Defs[id]; !isEntering || isDefinition {
			return true
		}
		if _, object := pkg.Scope().Innermost(id.Pos()).LookupParent(id.Name, id.Pos()); object != nil {
			return true
		}
		free := freeName{name: id.Name, start: offset(id.Pos()), end: offset(id.End())}
		switch parent := stack[len(stack)-2].(type) {
		case *ast.SelectorExpr:
			if parent.Sel == id {
				return true
			}
			free.selected, free.end = parent.Sel.Name, offset(parent.End())
		case *ast.KeyValueExpr:
			free.isKey = parent.Key == id
		}
		names = append(names, free)
		return true
	})
	return names
}

// cutBlock trims a Go block, and cuts it where it names an imported package.
func cutBlock(f *tree.Func) (pieces []piece) {
	text := strings.TrimRightFunc(f.Block.Text, unicode.IsSpace)
	done := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	for _, free := range freeNames(text, f.Kind == tree.ConditionFunc) {
		i := slices.IndexFunc(blockImports[:], func(p string) bool { return path.Base(p) == free.name })
		if i >= 0 && free.selected != "" {
			pieces = append(pieces, piece{offset: done, text: text[done:free.start]}, piece{free.start, free.selected, blockImports[i]})
			done = free.end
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
		body = block.Body(f.Code, f.Def.Name+" ("+where(f.Block.Pos)+")")
	}

	var free []freeName
	if isPasted(f) {
		free = freeNames(f.Block.Text, f.Kind == tree.ConditionFunc)
	} else {
		free = freeNames(jen.Block(body...).GoString(), false)
	}
	var variables []jen.Code
	declare := func(name string, value jen.Code) {
		i := slices.IndexFunc(free, func(n freeName) bool { return n.name == name })
		if i >= 0 {
			variables = append(variables, jen.Id(name).Op(":=").Add(value))
		}
		if i >= 0 && free[i].isKey {
			variables = append(variables, jen.Id("_").Op("=").Id(name))
		}
	}
	if f.Kind != tree.ConditionFunc {
		declare("Imm", jen.Id("N").Dot("Imm"))
	}
	declare("DAG", dag())
	declare("Subtarget", jen.Op("&").Id("s").Dot("Subtarget"))
	return append(variables, body...)
}

// signature returns the parameters and results of f.
func signature(f *tree.Func) *jen.Statement { return qualified(f.Signature()) }

var qualifiedName = regexp.MustCompile(`\b(runtime|isel|impl)\.(\w+)`)

// qualified returns Go text of our own that names the packages runtime, isel and impl.
func qualified(text string) *jen.Statement {
	s, done := new(jen.Statement), 0
	for _, at := range qualifiedName.FindAllStringSubmatchIndex(text, -1) {
		qualify := map[string]func(string) *jen.Statement{"runtime": rt, "isel": isel, "impl": impl}[text[at[2]:at[3]]]
		s.Op(text[done:at[0]]).Add(qualify(text[at[4]:at[5]]))
		done = at[1]
	}
	return s.Op(text[done:])
}
