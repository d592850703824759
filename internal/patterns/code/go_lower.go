package code

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"strings"
)

// goLowerer turns a well-typed Go block into the typed form. Once unsupported
// is set, its results mean nothing.
type goLowerer struct {
	*goSource
	locals      map[types.Object]*Local
	count       int // of locals, with those that have no name
	unsupported *Error
}

func (l *goLowerer) cannot(at ast.Node, what string) *Expr {
	if l.unsupported == nil {
		l.unsupported = errorAt(l.offset(at.Pos()), "cannot evaluate %s", what)
	}
	return constant(Int64, 1)
}

func (l *goLowerer) stmts(list []ast.Stmt) []Stmt {
	var body []Stmt
	for _, s := range list {
		body = extend(body, l.stmt(s)...)
	}
	return body
}

func (l *goLowerer) stmt(s ast.Stmt) []Stmt {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
		return nil
	case *ast.BlockStmt:
		return l.stmts(s.List)
	case *ast.ReturnStmt:
		return []Stmt{&Return{Value: l.expr(s.Results[0])}}
	case *ast.IfStmt:
		return append(l.stmt(s.Init), branch(l.expr(s.Cond), l.stmt(s.Body), l.stmt(s.Else))...)
	case *ast.AssignStmt:
		return l.assignStmt(s)
	case *ast.IncDecStmt:
		op, _ := binaryOp(s.Tok.String()[:1])
		return l.assign(s.X, withConstant(op, l.expr(s.X), 1))
	case *ast.DeclStmt:
		return l.decl(s.Decl.(*ast.GenDecl))
	}
	l.cannot(s, "this statement")
	return nil
}

func (l *goLowerer) assignStmt(s *ast.AssignStmt) []Stmt {
	if len(s.Lhs) != len(s.Rhs) {
		l.cannot(s, "a call with several results")
		return nil
	}
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		return l.assign(s.Lhs[0], l.binary(s, strings.TrimSuffix(s.Tok.String(), "="), s.Lhs[0], s.Rhs[0]))
	}
	if len(s.Lhs) == 1 {
		return l.assign(s.Lhs[0], l.expr(s.Rhs[0]))
	}
	// Every value is computed before any is assigned.
	var compute, assign []Stmt
	for i, x := range s.Rhs {
		value := l.expr(x)
		saved := l.newLocal("saved", value.Type)
		compute = append(compute, &Assign{Local: saved, Value: value, Declares: true})
		assign = append(assign, l.assign(s.Lhs[i], readLocal(saved))...)
	}
	return append(compute, assign...)
}

func (l *goLowerer) newLocal(name string, t Type) *Local {
	l.count++
	return &Local{Name: name, Type: t, Index: l.count - 1}
}

func (l *goLowerer) assign(to ast.Expr, value *Expr) []Stmt {
	id, _ := to.(*ast.Ident)
	switch {
	case id != nil && id.Name == "_":
		return nil
	case l.info.Defs[id] != nil:
		local := l.newLocal(id.Name, value.Type)
		l.locals[l.info.Defs[id]] = local
		return []Stmt{&Assign{Local: local, Value: value, Declares: true}}
	case l.locals[l.info.Uses[id]] != nil:
		return []Stmt{&Assign{Local: l.locals[l.info.Uses[id]], Value: value}}
	}
	l.cannot(to, "an assignment to anything but a local variable")
	return nil
}

func (l *goLowerer) decl(d *ast.GenDecl) []Stmt {
	if d.Tok != token.VAR {
		return nil // go/types has folded the constants
	}
	var body []Stmt
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		for i, name := range spec.Names {
			t := l.typeOf(name, l.info.TypeOf(name))
			switch {
			case len(spec.Values) == len(spec.Names):
				body = append(body, l.assign(name, l.expr(spec.Values[i]))...)
			case spec.Values == nil && isArithmetic(t):
				body = append(body, l.assign(name, constant(t, 0))...)
			default:
				l.cannot(name, "this declaration")
			}
		}
	}
	return body
}

// goTypes takes int to have 64 bits.
var goTypes = map[string]Type{
	"bool": Bool, "int8": Int8, "int16": Int16, "int32": Int32, "int64": Int64, "int": Int64, "rune": Int32,
	"uint8": Uint8, "uint16": Uint16, "uint32": Uint32, "uint64": Uint64, "uint": Uint64, "byte": Uint8,
	"runtime.MVT": MVT, "runtime.SDValue": SDValue,
}

func (l *goLowerer) typeOf(at ast.Node, goType types.Type) Type {
	name := types.TypeString(types.Default(goType), nil)
	if t, ok := goTypes[name]; ok {
		return t
	}
	return l.cannot(at, "a value of type "+name).Type
}

func (l *goLowerer) expr(x ast.Expr) *Expr {
	if l.unsupported != nil {
		return l.cannot(x, "")
	}
	tv := l.info.Types[x]
	t := l.typeOf(x, l.info.TypeOf(x))
	if tv.Value != nil {
		return l.constant(x, t, tv.Value)
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return l.expr(x.X)
	case *ast.Ident:
		if local := l.locals[l.info.Uses[x]]; local != nil {
			return readLocal(local)
		}
		if x.Name == "Imm" {
			return build(OpImm, Int64)
		}
	case *ast.SelectorExpr:
		switch name := l.selected(x); {
		case name == "N.Imm":
			return build(OpImm, Int64)
		case name == "N.Type":
			return build(OpType, MVT)
		case strings.HasPrefix(name, "Subtarget."):
			return readField(Field(x.Sel.Name))
		}
	case *ast.UnaryExpr:
		if op, ok := map[token.Token]Op{token.SUB: OpNeg, token.XOR: OpComplement, token.NOT: OpNot}[x.Op]; ok && t != MVT {
			return unary(op, l.expr(x.X))
		}
	case *ast.BinaryExpr:
		return l.binary(x, x.Op.String(), x.X, x.Y)
	case *ast.CallExpr:
		return l.call(x, t)
	}
	return l.cannot(x, "this expression")
}

func (l *goLowerer) constant(x ast.Expr, t Type, v goconstant.Value) *Expr {
	if t == Bool {
		return truth(goconstant.BoolVal(v))
	}
	// Only the names of value types are stable, and not their numbers.
	if sel, ok := ast.Unparen(x).(*ast.SelectorExpr); t == MVT && (!ok || !strings.HasPrefix(l.selected(sel), "runtime.")) {
		return l.cannot(x, "this type")
	}
	for n := range ast.Preorder(x) {
		if id, ok := n.(*ast.Ident); ok && t != MVT && l.info.TypeOf(id).String() == "runtime.MVT" {
			return l.cannot(x, "the number of a type")
		}
	}
	v = goconstant.ToInt(v)
	if n, exact := goconstant.Int64Val(v); exact {
		return constant(t, uint64(n))
	}
	n, _ := goconstant.Uint64Val(v)
	return constant(t, n)
}

// selected returns "x.name" if x is a parameter or a package. A block that
// declares or assigns another x of such a type is unsupported before this.
func (l *goLowerer) selected(sel *ast.SelectorExpr) string {
	if x, ok := sel.X.(*ast.Ident); ok && l.locals[l.info.Uses[x]] == nil {
		return x.Name + "." + sel.Sel.Name
	}
	return ""
}

func (l *goLowerer) binary(at ast.Node, spelling string, left, right ast.Expr) *Expr {
	x, y := l.expr(left), l.expr(right)
	op, ok := binaryOp(spelling)
	switch {
	case l.unsupported != nil:
		return x
	case x.Type == SDValue, (x.Type == MVT || y.Type == MVT) && op != OpEq && op != OpNe:
		return l.cannot(at, "this operation")
	case !ok: // &^
		return binary(OpAnd, x, unary(OpComplement, y))
	}
	return binary(op, x, y)
}

func (l *goLowerer) call(call *ast.CallExpr, t Type) *Expr {
	args := make([]*Expr, len(call.Args))
	for i, arg := range call.Args {
		args[i] = l.expr(arg)
	}
	if l.unsupported != nil {
		return l.cannot(call, "")
	}
	if l.info.Types[call.Fun].IsType() && t.IsInteger() && args[0].Type.IsInteger() {
		return convert(t, args[0])
	}
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return l.cannot(call, "this call")
	}
	switch strings.TrimRight(l.selected(sel), "0123456789") {
	case "N.Uint":
		return build(OpUint, Uint64)
	case "N.HasOneUse":
		return build(OpOneUse, Bool)
	case "DAG.TargetConstant":
		return build(OpTargetConstant, SDValue, args...)
	case "bits.OnesCount":
		return build(OpOnesCount, Int64, args...)
	case "bits.LeadingZeros":
		return build(OpLeadingZeros, Int64, args...)
	case "bits.TrailingZeros":
		return build(OpTrailingZeros, Int64, args...)
	case "bits.Len":
		return bitLength(args[0])
	}
	if sel.Sel.Name == "Bits" && len(args) == 0 {
		return build(OpTypeBits, Int64, l.expr(sel.X))
	}
	return l.cannot(call, "this call")
}
