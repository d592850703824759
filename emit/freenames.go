package emit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
)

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
