package emit

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/emit/internal/block"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/model"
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
			f.Add(comment("%s is the code of %s, from %s.", fn.Name, fn.Def.Name, model.Where(fn.Block.Pos)))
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
		body = block.Body(f.Code, f.Def.Name+" ("+model.Where(f.Block.Pos)+")")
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
