package code

// maxSize bounds an expression, which helpers that use their argument several
// times could otherwise double at each level of nesting.
const maxSize = 10_000

// build returns an expression, or the constant that it comes to. Go computes
// with constants exactly and refuses those that overflow, so only folded
// expressions can be rendered.
func build(op Op, t Type, args ...*Expr) *Expr {
	e := &Expr{Op: op, Type: t, Args: args, size: 1}
	foldable := len(args) > 0 && op != OpTargetConstant && op != OpQuery
	for _, arg := range args {
		e.size += arg.size
		foldable = foldable && arg.Op == OpConst
	}
	if foldable {
		var m machine
		if v := m.eval(e); !m.undefined {
			return constant(t, v)
		}
	}
	return e
}

func constant(t Type, v uint64) *Expr {
	return &Expr{Op: OpConst, Type: t, Value: t.wrap(v), size: 1}
}

func truth(b bool) *Expr { return constant(Bool, bit(b)) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func readLocal(v *Local) *Expr { return &Expr{Op: OpLocal, Type: v.Type, Local: v, size: 1} }

func readField(f Field) *Expr { return &Expr{Op: OpField, Type: Bool, Field: f, size: 1} }

func unary(op Op, x *Expr) *Expr { return build(op, x.Type, x) }

func binary(op Op, x, y *Expr) *Expr {
	switch {
	case op.IsComparison():
		return build(op, Bool, x, y)
	case (op == OpLogicalAnd || op == OpLogicalOr) && x.Op == OpConst:
		if (x.Value != 0) == (op == OpLogicalOr) {
			return x
		}
		return y
	}
	return build(op, x.Type, x, y)
}

// withConstant returns x op v, where v takes x's type.
func withConstant(op Op, x *Expr, v uint64) *Expr { return binary(op, x, constant(x.Type, v)) }

func choose(cond, x, y *Expr) *Expr {
	switch {
	case cond.Op != OpConst:
		return build(OpChoose, x.Type, cond, x, y)
	case cond.Value != 0:
		return x
	}
	return y
}

// convert converts between integers and bools, as C does.
func convert(t Type, x *Expr) *Expr {
	switch {
	case x.Type == t:
		return x
	case t == Bool:
		return withConstant(OpNe, x, 0)
	case x.Type == Bool:
		return choose(x, constant(t, 1), constant(t, 0))
	case x.Op == OpConvert && x.Type.Bits() >= t.Bits():
		return convert(t, x.Args[0]) // the inner conversion loses no bit that t keeps
	}
	return build(OpConvert, t, x)
}

// branch returns the statements of an if.
func branch(cond *Expr, then, otherwise []Stmt) []Stmt {
	switch {
	case cond.Op != OpConst:
		return []Stmt{&If{Cond: cond, Then: then, Else: otherwise}}
	case cond.Value != 0:
		return then
	}
	return otherwise
}

// extend appends statements to a list, unless nothing can reach them.
func extend(list []Stmt, more ...Stmt) []Stmt {
	if returns(list) {
		return list
	}
	return append(list, more...)
}
