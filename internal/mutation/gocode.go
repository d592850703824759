package mutation

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tdgo/tdgo/tdfront"
)

// A goText is the Go code of a block or a hook.
type goText struct {
	*source
	d    *description
	base int         // a position less this is an offset in the source
	info *types.Info // nil for a block

	computes bool // it gives a value, and is not only a test
}

func mutateBlock(s *source, d *description, code span) {
	const prefix = "package p; func _() {"
	file, err := parser.ParseFile(token.NewFileSet(), "", prefix+s.at(code)+"\n}", parser.SkipObjectResolution)
	if err != nil {
		return // It is C++.
	}
	g := &goText{source: s, d: d, base: int(file.FileStart) + len(prefix) - code.start, computes: strings.Contains(s.at(code), "return DAG.")}
	g.mutate(file.Decls[0].(*ast.FuncDecl).Body)
}

// hookSites returns the sites of each function that a hook of selection runs.
func (d *description) hookSites(ctx context.Context, dir string) (sites []Site, err error) {
	// With NeedDeps all is read from source, since a later Go may compile to a form that our x/tools cannot read.
	const mode = packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedImports | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Context: ctx, Mode: mode, Dir: dir}, ".")
	if err != nil {
		return nil, err
	}
	pkg := loaded[0]
	if len(pkg.Errors) > 0 {
		return nil, fmt.Errorf("loading %s: %w", dir, pkg.Errors[0])
	}
	runBy := d.hooksRunning(pkg)
	for _, file := range pkg.Syntax {
		name := pkg.Fset.File(file.FileStart).Name()
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		s := &source{target: d.target, name: path.Join(d.target, "hooks", filepath.Base(name)), text: string(text), place: InHook}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && runBy[fn] != nil {
				s.hooks = runBy[fn]
				(&goText{s, d, int(file.FileStart), pkg.TypesInfo, true}).mutate(fn.Body)
			}
		}
		sites = append(sites, s.sites...)
	}
	return sites, nil
}

func (d *description) hooksRunning(pkg *packages.Package) map[*ast.FuncDecl][]string {
	decls, byName := map[types.Object]*ast.FuncDecl{}, map[string]*ast.FuncDecl{}
	for _, file := range pkg.Syntax {
		// That file stands in for generated code, and is not copied.
		if selector := pkg.Types.Scope().Lookup("Selector"); file.FileStart <= selector.Pos() && selector.Pos() < file.FileEnd {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				decls[pkg.TypesInfo.Defs[fn.Name]], byName[fn.Name.Name] = fn, fn
			}
		}
	}
	runBy := map[*ast.FuncDecl][]string{}
	var run func(hook string, fn *ast.FuncDecl)
	run = func(hook string, fn *ast.FuncDecl) {
		if fn == nil || slices.Contains(runBy[fn], hook) {
			return
		}
		runBy[fn] = append(runBy[fn], hook)
		for n := range ast.Preorder(fn) {
			if id, ok := n.(*ast.Ident); ok {
				run(hook, decls[pkg.TypesInfo.Uses[id]])
			}
		}
	}
	for _, kind := range [][2]string{{"ComplexPattern", "SelectFunc"}, {"SelectHook", "Method"}, {"LowerHook", "Method"}, {"ExpandedBy", "ExpandMethod"}} {
		for _, r := range d.DerivedFrom(kind[0]) {
			hook := d.rd.Text(r, kind[1])
			run(hook, byName[hook])
		}
	}
	return runBy
}

func (g *goText) span(n ast.Node) span { return span{int(n.Pos()) - g.base, int(n.End()) - g.base} }

func (g *goText) spell(n ast.Node) string { return g.at(g.span(n)) }

func (g *goText) replace(kind Kind, n ast.Node, choices ...string) {
	g.offer(kind, g.span(n).start, g.span(n).end, choices...)
}

func (g *goText) mutate(body ast.Node) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			g.binary(n)
		case *ast.UnaryExpr:
			if g.computes && (n.Op == token.SUB || n.Op == token.XOR) {
				g.replace(WrongTransform, n, g.spell(n.X))
			}
		case *ast.CompositeLit:
			g.table(n)
		case *ast.KeyValueExpr:
			g.mutate(n.Value) // Another key would be there twice.
			return false
		case *ast.CallExpr:
			g.call(n)
		case *ast.SelectorExpr:
			if g.spell(n.X) == "runtime" {
				g.node(n.Sel)
				return false
			}
		case *ast.Ident:
			g.name(n)
		}
		return true
	})
}

func (g *goText) binary(n *ast.BinaryExpr) {
	x, y := g.spell(n.X), g.spell(n.Y)
	switch n.Op {
	case token.LAND:
		g.dropped(n, n.Y, x)
		if inner, ok := n.X.(*ast.BinaryExpr); !ok || inner.Op != token.LAND {
			g.dropped(n, n.X, y)
		}
	case token.LOR:
		// In a hook these are mostly reasons to decline. In a block they are more to accept.
		if g.place == InHook {
			g.dropped(n, n.Y, x)
			g.dropped(n, n.X, y)
		}
	case token.LSS, token.GTR:
		g.replace(WideRange, n, fmt.Sprintf("%s %s= %s", x, n.Op, y))
	case token.LEQ:
		g.replace(WideRange, n, fmt.Sprintf("%s <= %s+1", x, y))
	case token.GEQ:
		g.replace(WideRange, n, fmt.Sprintf("%s >= %s-1", x, y))
	case token.EQL, token.NEQ:
	default:
		other := map[token.Token]string{
			token.ADD: "-", token.SUB: "+", token.MUL: "+", token.SHL: ">>", token.SHR: "<<", token.AND: "|", token.OR: "&", token.XOR: "|",
		}[n.Op]
		if g.computes && other != "" {
			g.replace(WrongTransform, n, fmt.Sprintf("((%s) %s (%s))", x, other, y), fmt.Sprintf("(%s + 1)", g.spell(n)))
		}
		if _, err := strconv.ParseInt(y, 0, 64); err == nil && !g.computes {
			g.replace(WrongNumber, n.Y, "("+y+" + 1)", "("+y+" - 1)")
		} else if err != nil && n.Op == token.SUB {
			g.replace(SwappedOperands, n, fmt.Sprintf("%s - (%s)", y, x))
		}
	}
}

// table gives each entry of a keyed table the value of the one before.
func (g *goText) table(n *ast.CompositeLit) {
	for i := 1; i < len(n.Elts); i++ {
		before, _ := n.Elts[i-1].(*ast.KeyValueExpr)
		if entry, ok := n.Elts[i].(*ast.KeyValueExpr); ok && before != nil {
			g.replace(WrongTransform, entry.Value, g.spell(before.Value))
		}
	}
}

// dropped offers the condition n without one of its operands.
func (g *goText) dropped(n, operand ast.Expr, rest string) {
	kind := DroppedPredicate
	if text := g.spell(operand); strings.Contains(text, "HasOneUse()") || strings.Contains(text, "Uses() == 1") {
		kind = DroppedOneUse
	}
	g.replace(kind, n, rest)
}

func (g *goText) call(n *ast.CallExpr) {
	for i := 1; g.info != nil && i < len(n.Args); i++ {
		commutes := i == len(n.Args)-1 && g.d.commutes(g.operator(n.Args[0]))
		if !commutes && types.Identical(g.info.TypeOf(n.Args[i-1]), g.info.TypeOf(n.Args[i])) {
			g.offerSwap(g.span(n.Args[i-1]), g.span(n.Args[i]))
		}
	}
	if name := g.spell(n.Fun); strings.HasSuffix(name, ".Operand") && len(n.Args) == 1 {
		if i, err := strconv.Atoi(g.spell(n.Args[0])); err == nil {
			g.replace(SwappedOperands, n.Args[0], strconv.Itoa(max(1-i, i-1)))
		}
	}
}

// operator returns the instruction or generic node that e names, or nil.
func (g *goText) operator(e ast.Expr) *tdfront.Record {
	if name, ok := strings.CutPrefix(g.spell(e), "runtime."); ok {
		return g.d.Def(strings.ToLower(name))
	}
	return g.d.Def(g.spell(e))
}

func (g *goText) name(n *ast.Ident) {
	if width := strings.TrimPrefix(strings.TrimPrefix(n.Name, "u"), "int"); slices.Contains([]string{"8", "16", "32"}, width) {
		g.replace(WrongSign, n, "int"+width, "uint"+width)
	}
	if r := g.d.Def(n.Name); r.IsA("Instruction") {
		signs := otherSigns(n.Name, func(other string) bool { return g.d.Def(other).IsA("Instruction") })
		g.replace(WrongSign, n, signs...)
		g.replace(SiblingOpcode, n, slices.DeleteFunc(g.d.siblings(r), func(name string) bool { return slices.Contains(signs, name) })...)
	}
}

// node mutates a constant of package runtime, if it is an operation on two integers or a condition.
func (g *goText) node(n *ast.Ident) {
	for _, family := range [][]string{
		{"Add", "Sub", "Mul", "And", "Or", "Xor", "Shl", "Srl", "Sra"},
		{"SetEQ", "SetNE", "SetLT", "SetLE", "SetGT", "SetGE", "SetULT", "SetULE", "SetUGT", "SetUGE"},
		{"SetCC", "Select"},
		{"Monotonic", "Acquire", "Release"},
	} {
		if slices.Contains(family, n.Name) {
			g.replace(SiblingOpcode, n, family...)
		}
	}
}
