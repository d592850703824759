package code

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/code/internal/cpp"
)

// cppChecker type-checks C++ and lowers it. It carries on past what it cannot
// translate, so as to find the mistakes beyond.
type cppChecker struct {
	kind        Kind
	scopes      []map[string]*variable
	locals      int
	hasAPInt    bool // of N's width
	readsOp     bool
	rounds      int // of loops
	wrong       *Error
	unsupported *Error
	// mayLeave is set by a statement that may never end, such as a call of abort.
	mayLeave bool
	// noResult holds where an expression of the current statement has no result.
	noResult *Expr
}

// variable is a C++ variable. Only one with a local can be assigned; the
// others are names for their first value.
type variable struct {
	value operand
	local *Local
}

// readCPP fills in b from its text, or returns its first mistake.
func (b *Block) readCPP() *Error {
	c := &cppChecker{kind: b.Kind, noResult: truth(false)}
	read := c.function
	if b.Kind == Condition {
		read = c.condition
	}
	body := read(b.Text)
	if c.wrong != nil {
		if b.looksLikeGo() {
			c.wrong.Msg += `; if this is Go, add the line "// tdgo:go" to its file`
		}
		return c.wrong
	}
	if b.Unchecked = c.unsupported; b.Unchecked == nil {
		b.Body = body
		if c.hasAPInt {
			b.Body = c.guarded(isTooWide(sizeInBits(typeOfValue(theNode()))), b.Body)
		}
		if c.readsOp {
			b.Body = c.guarded(unary(OpNot, query("HasSoleValue", Bool, theNode())), b.Body)
		}
	}
	Walk(b.Body, func(e *Expr) {
		if e.Op == OpField {
			b.Fields = append(b.Fields, e.Field)
		}
		if s := (Setting{e.Field, e.Type}); e.Op == OpSetting && !slices.Contains(b.Settings, s) {
			b.Settings = append(b.Settings, s)
			if b.Kind != Condition {
				b.Body = c.guarded(equals(e, 0), b.Body)
			}
		}
	})
	return nil
}

// looksLikeGo reports whether b is right as Go, or may be and has Go's ending.
func (b *Block) looksLikeGo() bool {
	asGo := &Block{Text: b.Text, Kind: b.Kind}
	return asGo.readGo() == nil && (asGo.Body != nil || !strings.HasSuffix(strings.TrimSpace(b.Text), ";"))
}

func (c *cppChecker) condition(text string) []Stmt {
	x, problem := cpp.ParseExpr(text)
	switch {
	case problem != nil:
		c.report(problem)
		return nil
	case x == nil:
		return []Stmt{&Return{Value: truth(true)}}
	}
	holds := c.as(Bool, x)
	if holds != nil {
		holds = binary(OpLogicalAnd, unary(OpNot, c.noResult), holds)
	}
	return []Stmt{&Return{Value: holds}}
}

func (c *cppChecker) function(text string) []Stmt {
	list, problem := cpp.ParseBody(text)
	body := c.block(list)
	if problem != nil {
		c.report(problem)
	} else if !returns(body) && !c.mayLeave {
		c.report(cpp.Wrong(len(strings.TrimRight(text, " \t\r\n")), "missing return"))
	}
	return body
}

// report keeps the first problem of each sort.
func (c *cppChecker) report(p *cpp.Problem) operand {
	first := &c.unsupported
	if p.Wrong {
		first = &c.wrong
	}
	if *first == nil {
		*first = &Error{Offset: p.Offset, Msg: p.Msg}
	}
	return operand{}
}

func (c *cppChecker) mistake(at cpp.Expr, format string, args ...any) operand {
	return c.report(cpp.Wrong(at.Offset(), format, args...))
}

func (c *cppChecker) cannot(at cpp.Expr, format string, args ...any) operand {
	return c.report(cpp.Unsupported(at.Offset(), format, args...))
}

func (c *cppChecker) block(list []cpp.Stmt) []Stmt {
	c.scopes = append(c.scopes, map[string]*variable{})
	var body []Stmt
	for _, s := range list {
		body = extend(body, c.stmt(s)...)
	}
	c.scopes = c.scopes[:len(c.scopes)-1]
	return body
}

func (c *cppChecker) lookup(name string) *variable {
	for i := len(c.scopes) - 1; i >= 0; i-- {
		if v := c.scopes[i][name]; v != nil {
			return v
		}
	}
	return nil
}

// stmt lowers a statement, after a test that its expressions have results.
func (c *cppChecker) stmt(s cpp.Stmt) (body []Stmt) {
	noResult := c.apart(func() { body = c.unguardedStmt(s) })
	return c.guarded(noResult, body)
}

// unguardedStmt keeps the flow of control where a part cannot be translated,
// for the search for a missing return.
func (c *cppChecker) unguardedStmt(s cpp.Stmt) []Stmt {
	switch s := s.(type) {
	case *cpp.Block:
		return c.block(s.List)
	case *cpp.Decl:
		return c.decl(s)
	case *cpp.If:
		cond := c.as(Bool, s.Cond)
		if cond == nil {
			cond = readField("")
		}
		return branch(cond, c.block(s.Then.List), c.block(s.Else.List))
	case *cpp.For:
		return c.loop(s)
	case *cpp.Switch:
		return c.cases(s)
	case *cpp.Return:
		if c.kind == Transform {
			return []Stmt{&Return{Value: c.as(SDValue, s.X)}}
		}
		return []Stmt{&Return{Value: c.as(Bool, s.X)}}
	}
	return c.exprStmt(s.(*cpp.ExprStmt).X)
}

func (c *cppChecker) exprStmt(x cpp.Expr) []Stmt {
	switch x := x.(type) {
	case *cpp.Assign:
		return c.assign(x)
	case *cpp.Call:
		// LLVM's release builds leave assertions out.
		if name, ok := x.Fun.(*cpp.Name); ok && name.Text == "assert" {
			return nil
		} else if ok && name.Text == "llvm_unreachable" {
			return c.giveUp()
		}
	case *cpp.Cast:
		if x.Type.Name.Text == "void" {
			return c.exprStmt(x.X)
		}
	}
	if c.expr(x).class == classUnknown {
		c.mayLeave = true
	}
	return nil
}

func (c *cppChecker) decl(d *cpp.Decl) []Stmt {
	scope := c.scopes[len(c.scopes)-1]
	if scope[d.Name.Text] != nil {
		c.mistake(d.Name, "%s is declared twice", d.Name.Text)
	}
	// A variable is in scope in its own initializer, where it has no value.
	v := &variable{value: operand{class: classUnset}}
	scope[d.Name.Text] = v
	v.value = c.initialValue(d)
	var body []Stmt
	keep := func(e *Expr) *Expr {
		local := &Local{Name: d.Name.Text, Type: e.Type, Index: c.locals}
		c.locals++
		body = append(body, &Assign{Local: local, Value: e, Declares: true})
		return readLocal(local)
	}
	// A name for an object or a constant needs a local only for what may change.
	isVariable := v.value.class == classValue && !d.Type.Const
	for _, part := range []**Expr{&v.value.expr, &v.value.width} {
		if e := *part; e != nil && (isVariable || len(e.Args) > 0 || e.Op == OpLocal) {
			*part = keep(e)
		}
	}
	if isVariable {
		v.local = v.value.expr.Local
	}
	return body
}

func (c *cppChecker) initialValue(d *cpp.Decl) operand {
	name := d.Type.Name
	t, scalar := cppType(name.Text)
	switch {
	case d.Type.Static:
		return c.cannot(d.Name, "a static variable")
	case d.Init == nil && scalar && (t == Bool || t.IsInteger()) && !d.Type.Pointer:
		return valueOf(constant(t, 0))
	case d.Init == nil:
		return c.cannot(name, "a variable of type %s with no value", name.Text)
	}
	v := c.expr(d.Init)
	switch {
	case v.class == classUnknown:
		return v
	case d.Type.Reference && v.class == classValue && (!d.Type.Const || v.expr.Op == OpLocal || v.expr.Op == OpChoose):
		return c.cannot(d.Name, "a reference")
	case name.Text == "auto" && (!d.Type.Pointer || v.class.isPointer()), v.class.isNamedBy(d.Type):
		return v
	case scalar && !d.Type.Pointer:
		return valueOf(c.coerce(t, v, d.Init))
	}
	return c.cannot(name, "a variable of type %s", name.Text)
}

func (c *cppChecker) assign(a *cpp.Assign) []Stmt {
	var local *Local
	if name, ok := a.X.(*cpp.Name); ok {
		if v := c.lookup(name.Text); v != nil {
			local = v.local
		}
	}
	if local == nil {
		c.cannot(a, "an assignment to anything but a local variable")
		c.expr(a.Y)
		return nil
	}
	return []Stmt{&Assign{Local: local, Value: c.as(local.Type, assigned(a))}}
}

// assigned returns the value that an assignment gives.
func assigned(a *cpp.Assign) cpp.Expr {
	if a.Op == "" {
		return a.Y
	}
	return &cpp.Binary{At: a.At, Op: a.Op, X: a.X, Y: a.Y}
}
