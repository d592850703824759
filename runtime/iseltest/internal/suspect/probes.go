package suspect

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// probeFile declares what probes call. The tests reach it through the selector.
const probeFile = `package %s

var tdgoProbe = func(site, event int) int64 { return 0 }

func (*Selector) TdgoProbeWith(probe func(site, event int) int64) { tdgoProbe = probe }

func tdgoProbeTest(site int, holds bool) bool {
	if code := tdgoProbe(site, 0); code != 0 {
		holds = code == 1
	}
	if holds {
		tdgoProbe(site, 1)
	} else {
		tdgoProbe(site, 2)
	}
	return holds
}
`

// Probed is what a selector has in a build with probes.
type Probed interface {
	TdgoProbeWith(probe func(site, event int) int64)
}

// Alike returns the values that are easily written in place of a constant of a named type, or nil.
type Alike func(typeName string, value int64) []int64

// A prober puts probes in the files of a package.
type prober struct {
	*source
	alike Alike
	sites []Site

	file *file
}

// probe returns the text of f with probes in its functions.
func (p *prober) probe(f *file) string {
	p.file = f
	var bodies []ast.Node
	for _, decl := range f.syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && p.hooks[fn] {
			bodies = append(bodies, fn.Body)
		}
	}
	return p.splice(f.syntax.FileStart, f.syntax.FileEnd, bodies, p.rewrite)
}

func (p *prober) between(start, end token.Pos) string {
	return p.file.text[start-p.file.syntax.FileStart : end-p.file.syntax.FileStart]
}

func (p *prober) text(n ast.Node) string { return p.between(n.Pos(), n.End()) }

// splice returns a stretch of the file, with each of parts rewritten.
func (p *prober) splice(start, end token.Pos, parts []ast.Node, rewrite func(ast.Node) string) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(p.between(start, part.Pos()) + rewrite(part))
		start = part.End()
	}
	return text.String() + p.between(start, end)
}

// operands returns the children of n, but for those that must stay constant.
func (p *prober) operands(n ast.Node) (children []ast.Node) {
	ast.Inspect(n, func(child ast.Node) bool {
		if child == n {
			return true
		}
		entry, isEntry := n.(*ast.KeyValueExpr)
		switch child := child.(type) {
		case nil, *ast.CommentGroup:
		case *ast.GenDecl:
			if child.Tok == token.VAR {
				children = append(children, child)
			}
		case ast.Expr:
			if !p.info.Types[child].IsType() && (!isEntry || child != entry.Key) {
				children = append(children, child)
			}
		default:
			children = append(children, child)
		}
		return false
	})
	return children
}

// typeName spells the type of e as the file can, or returns "".
func (p *prober) typeName(e ast.Expr) string {
	t, isNamed := p.info.TypeOf(e), true
	if t == nil {
		return ""
	}
	name := types.TypeString(types.Default(t), func(pkg *types.Package) string {
		alias, ok := p.file.imports[pkg.Path()]
		isNamed = isNamed && (ok || pkg == p.pkg)
		return alias
	})
	// A variable may hide the name.
	if named, err := types.Eval(p.fset, p.pkg, e.Pos(), name); err != nil || !isNamed || !named.IsType() {
		return ""
	}
	return name
}

func (p *prober) isInteger(e ast.Expr) bool {
	if t := p.info.TypeOf(e); t != nil {
		basic, ok := t.Underlying().(*types.Basic)
		return ok && basic.Info()&types.IsInteger != 0
	}
	return false
}

func (p *prober) isConstant(e ast.Expr) bool { return p.info.Types[e].Value != nil }

func (p *prober) add(at token.Pos, text string, edits []Edit) int {
	for i := range edits {
		edits[i].Text = asWritten(edits[i].Text)
	}
	p.sites = append(p.sites, Site{At: p.file.origin.Place(p.fset.PositionFor(at, false).Line), Text: asWritten(text), Edits: edits})
	return len(p.sites) - 1
}

func (p *prober) rewrite(n ast.Node) string {
	e, isExpr := n.(ast.Expr)
	if isExpr && p.isConstant(e) {
		return p.constant(e)
	}
	swaps := p.swaps(n)
	text := p.splice(n.Pos(), n.End(), p.operands(n), func(child ast.Node) string {
		text := p.rewrite(child)
		for _, swap := range swaps[child] {
			text = choice(swap.site, swap.typeName, []string{swap.other}, text)
		}
		if condition, ok := child.(ast.Expr); ok && p.decides(n, condition) {
			site := p.add(child.Pos(), p.text(child), []Edit{{wasTrue, "true"}, {wasFalse, "false"}})
			p.sites[site].IsTest, text = true, fmt.Sprintf("tdgoProbeTest(%d, %s)", site, text)
		}
		return text
	})
	if others := p.variants(n); len(others) > 0 && p.typeName(e) != "" {
		var edits []Edit
		for i, other := range others {
			edits = append(edits, Edit{int64(i + 1), other})
		}
		return choice(p.add(n.Pos(), p.text(n), edits), p.typeName(e), others, text)
	}
	return text
}

// choice spells an expression that is one of others if its site is edited.
func choice(site int, typeName string, others []string, original string) string {
	var cases strings.Builder
	for i, other := range others {
		fmt.Fprintf(&cases, "case %d: return %s; ", i+1, other)
	}
	return fmt.Sprintf("(func() %s { switch tdgoProbe(%d, 0) { %s}; return %s })()", typeName, site, cases.String(), original)
}

// decides reports whether e is a condition that parent acts on.
func (p *prober) decides(parent ast.Node, e ast.Expr) bool {
	if name := p.typeName(e); name != "bool" || p.isConstant(e) {
		return false
	}
	if _, ok := e.(*ast.BinaryExpr); ok {
		return true
	}
	switch parent.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.CaseClause, *ast.BinaryExpr:
		return true
	}
	return false
}
