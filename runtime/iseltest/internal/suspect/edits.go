package suspect

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// constant puts a probe on an integer, whose code is what is added to it.
func (p *prober) constant(e ast.Expr) string {
	value, isExact := constant.Int64Val(constant.ToInt(p.info.Types[e].Value))
	typeName := p.typeName(e)
	if !p.isInteger(e) || !isExact || typeName == "" {
		return p.text(e)
	}
	var edits []Edit
	offer := func(other int64, text string) {
		if other != value && !slices.ContainsFunc(edits, func(e Edit) bool { return e.Code == other-value }) {
			edits = append(edits, Edit{other - value, text})
		}
	}
	if named, ok := types.Unalias(p.info.TypeOf(e)).(*types.Named); ok {
		names := p.constantsOf(named)
		others := p.alike(named.Obj().Name(), value)
		if others == nil {
			others = nearest(names, value)
		}
		for _, other := range others {
			if name, ok := names[other]; ok {
				offer(other, name)
			}
		}
	}
	if edits == nil {
		for _, other := range []int64{value + 1, value - 1, -value, 0, 2 * value, value / 2} {
			offer(other, strconv.FormatInt(other, 10))
		}
	}
	return fmt.Sprintf("(%[1]s(%[2]s) + %[1]s(tdgoProbe(%[3]d, 0)))", typeName, p.text(e), p.add(e.Pos(), p.text(e), edits))
}

// nearest returns the values that have names, and are not far from value.
func nearest(names map[int64]string, value int64) (others []int64) {
	const reach = 24
	for distance := int64(1); distance <= reach; distance++ {
		for _, other := range []int64{value - distance, value + distance} {
			if names[other] != "" {
				others = append(others, other)
			}
		}
	}
	return others
}

// variants returns what may have been meant by an operation.
func (p *prober) variants(n ast.Node) (others []string) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return p.operators(n)
	case *ast.UnaryExpr:
		if p.isInteger(n) && (n.Op == token.SUB || n.Op == token.XOR) {
			return []string{p.text(n.X), "-(" + p.text(n.X) + ")", "^(" + p.text(n.X) + ")"}
		}
	case *ast.CallExpr:
		if !p.info.Types[n.Fun].IsType() || !p.isInteger(n) {
			return nil
		}
		// What widens a value goes by the sign of the conversion within.
		if inner, ok := n.Args[0].(*ast.CallExpr); ok && p.info.Types[inner.Fun].IsType() && p.isInteger(inner) {
			for _, name := range strings.Fields("int8 uint8 int16 uint16 int32 uint32") {
				others = append(others, fmt.Sprintf("%s(%s(%s))", p.text(n.Fun), name, p.text(inner.Args[0])))
			}
		}
	}
	return others
}

func (p *prober) operators(n *ast.BinaryExpr) (others []string) {
	if !p.isInteger(n.X) {
		return nil
	}
	operand := func(e ast.Expr) string {
		if _, ok := e.(*ast.BinaryExpr); ok {
			return "(" + p.text(e) + ")"
		}
		return p.text(e)
	}
	x, y := operand(n.X), operand(n.Y)
	for _, family := range [][]token.Token{
		{token.ADD, token.SUB, token.MUL, token.AND, token.OR, token.XOR}, {token.SHL, token.SHR}, {token.LSS, token.LEQ, token.GTR, token.GEQ},
	} {
		for _, op := range family {
			if op != n.Op && slices.Contains(family, n.Op) {
				others = append(others, fmt.Sprintf("%s %s %s", x, op, y))
			}
		}
	}
	if n.Op == token.SUB {
		others = append(others, y+" - "+x)
	}
	if p.isInteger(n) {
		others = append(others, operand(n)+" + 1", operand(n)+" - 1")
	}
	return others
}

// A swap is the probe on one of two arguments that may be the wrong way round.
type swap struct {
	site            int
	typeName, other string
}

func (p *prober) swaps(n ast.Node) map[ast.Node][]swap {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	swaps := map[ast.Node][]swap{}
	for i := 1; i < len(call.Args); i++ {
		a, b := call.Args[i-1], call.Args[i]
		if name := p.typeName(a); name != "" && name == p.typeName(b) && !p.info.Types[a].IsType() {
			site := p.add(a.Pos(), p.between(a.Pos(), b.End()), []Edit{{1, p.text(b) + ", " + p.text(a)}})
			swaps[a], swaps[b] = append(swaps[a], swap{site, name, p.text(b)}), append(swaps[b], swap{site, name, p.text(a)})
		}
	}
	return swaps
}
