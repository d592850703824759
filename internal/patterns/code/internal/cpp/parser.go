package cpp

import (
	"slices"
	"strings"
)

// ParseBody parses the body of a function. With a problem it returns the
// statements that come before it.
func ParseBody(src string) ([]Stmt, *Problem) {
	p := newParser(src)
	var list []Stmt
	for p.problem == nil && p.tok().kind != tokenEnd {
		list = append(list, p.stmt()...)
	}
	if p.problem != nil && !p.problem.Wrong && len(p.tokens) > 1 {
		// Whatever the parser could not follow, this is certain.
		if last := p.tokens[len(p.tokens)-2]; last.text != ";" && last.text != "}" {
			return list, Wrong(last.end(), "expected ';'")
		}
	}
	return list, p.problem
}

// ParseExpr parses one expression. It returns nil if src holds none.
func ParseExpr(src string) (Expr, *Problem) {
	p := newParser(src)
	if p.tok().kind == tokenEnd {
		return nil, p.problem
	}
	x := p.expr()
	if p.is(";") {
		p.fail(Wrong(p.tok().offset, "a condition is an expression, with no ';'"))
	}
	if p.tok().kind != tokenEnd {
		p.unexpected()
	}
	return x, p.problem
}

// parser descends recursively. After its first problem it sees only tokenEnd,
// so every rule ends at once.
type parser struct {
	tokens  []token
	next    int
	problem *Problem
}

func newParser(src string) *parser {
	tokens, problem := scan(src)
	if problem == nil {
		problem = checkBrackets(tokens)
	}
	return &parser{tokens: tokens, problem: problem}
}

func (p *parser) peek(ahead int) token {
	if p.problem != nil || p.next+ahead >= len(p.tokens) {
		return token{}
	}
	return p.tokens[p.next+ahead]
}

func (p *parser) tok() token { return p.peek(0) }

func (p *parser) take() token {
	t := p.tok()
	if t.kind != tokenEnd {
		p.next++
	}
	return t
}

func (p *parser) is(texts ...string) bool { return slices.Contains(texts, p.tok().text) }

func (p *parser) got(text string) bool {
	found := p.is(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) want(text string) {
	if !p.got(text) {
		p.unexpected()
	}
}

func (p *parser) fail(problem *Problem) {
	if p.problem == nil {
		p.problem = problem
	}
}

// unexpected stops at a token that a fuller grammar might accept.
func (p *parser) unexpected() { p.fail(Unsupported(p.tok().offset, "%v here", p.tok())) }

// Stmt = Block | If | For | Switch | "return" Expr ";" | Decl ";" | [ Expr ] ";" .
func (p *parser) stmt() []Stmt {
	first := p.tok()
	switch {
	case p.got(";"):
		return nil
	case p.got("{"):
		block := &Block{}
		for p.tok().kind != tokenEnd && !p.is("}") {
			block.List = append(block.List, p.stmt()...)
		}
		p.want("}")
		return p.whole(block)
	case p.is("if", "for", "while", "switch") && p.peek(1).text != "(" && p.peek(1).text != "constexpr":
		p.fail(Wrong(p.peek(1).offset, "expected '(' after %s", first.text))
		return nil
	case p.got("if"):
		return p.whole(p.ifStmt())
	case p.is("for"):
		return p.whole(p.forStmt())
	case p.is("switch"):
		return p.whole(p.switchStmt())
	case p.is("else"):
		p.fail(Wrong(first.offset, "else without an if"))
		return nil
	case p.is("while", "do", "goto", "break", "continue", "case", "default", "using", "typedef", "enum", "struct", "union"):
		p.fail(Unsupported(first.offset, "%v", first))
		return nil
	}
	var list []Stmt
	switch {
	case p.got("return"):
		list = p.whole(&Return{X: p.expr()})
	case p.atDecl():
		list = p.whole(p.decls()...)
	default:
		list = p.whole(&ExprStmt{X: p.expr()})
	}
	if p.problem == nil && p.is("", "}", "return", "if", "else") {
		p.fail(Wrong(p.tokens[p.next-1].end(), "expected ';'"))
	}
	if p.problem == nil && !p.got(";") {
		p.unexpected()
		return nil // it may be only the start of a statement
	}
	return list
}

// whole returns the statements, unless a problem has left holes in them.
func (p *parser) whole(list ...Stmt) []Stmt {
	if p.problem != nil {
		return nil
	}
	return list
}

// If = "if" "(" ( Expr | Decl [ ";" Expr ] ) ")" Stmt [ "else" Stmt ] .
func (p *parser) ifStmt() Stmt {
	p.want("(")
	var decls []Stmt
	s := &If{}
	if p.atDecl() {
		decls = p.decls()
		s.Cond = decls[0].(*Decl).Name
	}
	if decls == nil || p.got(";") {
		s.Cond = p.expr()
	}
	p.want(")")
	s.Then.List = p.stmt()
	if p.got("else") {
		s.Else.List = p.stmt()
	}
	return &Block{List: append(decls, s)}
}

// For = "for" "(" Decl ";" Expr ";" Expr ")" Stmt .
func (p *parser) forStmt() Stmt {
	s := &For{At: At(p.take().offset)}
	p.want("(")
	if !p.atDecl() {
		p.unexpected()
	}
	for _, d := range p.decls() {
		s.Init = append(s.Init, d.(*Decl))
	}
	p.want(";")
	if p.is(";") {
		p.unexpected()
	}
	s.Cond = p.expr()
	p.want(";")
	if !p.is(")") {
		s.Step, _ = p.expr().(*Assign)
	}
	if s.Step == nil {
		p.unexpected()
	}
	p.want(")")
	s.Body = p.stmt()
	return s
}

// Switch = "switch" "(" Expr ")" "{" { Label { Label } { Stmt } [ "break" ";" ] } "}" .
// Label  = ( "case" Binary | "default" ) ":" .
func (p *parser) switchStmt() Stmt {
	s := &Switch{At: At(p.take().offset)}
	p.want("(")
	s.X = p.expr()
	p.want(")")
	p.want("{")
	for p.is("case", "default") {
		var c Case
		for p.is("case", "default") {
			if p.take().text == "case" {
				c.Labels = append(c.Labels, p.binary(1))
			} else {
				c.IsDefault = true
			}
			p.want(":")
		}
		for !p.is("", "}", "case", "default", "break") {
			c.Body = append(c.Body, p.stmt()...)
		}
		if c.Breaks = p.got("break"); c.Breaks {
			p.want(";")
		}
		s.Cases = append(s.Cases, c)
	}
	p.want("}")
	return s
}

// atDecl reports whether a declaration starts here.
func (p *parser) atDecl() bool {
	if p.is("const", "static", "constexpr") {
		return true
	}
	start, problem := p.next, p.problem
	defer func() { p.next, p.problem = start, problem }()
	if p.tok().kind != tokenName {
		return false
	}
	t := p.typ()
	if p.take().kind != tokenName {
		return false
	}
	if t.Pointer || t.Reference {
		return p.is("=", ";") // and not the product in "if (a * b)"
	}
	return true
}

// Decl       = Type Declarator { "," Declarator } .
// Declarator = name [ "=" Expr | "(" Args ")" ] .
func (p *parser) decls() []Stmt {
	t := p.typ()
	var list []Stmt
	for {
		if p.tok().kind != tokenName {
			p.unexpected()
		}
		name := p.take()
		d := &Decl{Type: t, Name: &Name{At: At(name.offset), Text: name.text}}
		if p.got("=") {
			d.Init = p.expr()
		} else if p.got("(") {
			d.Init = &Call{At: d.Name.At, Fun: t.Name, Args: p.args()}
		}
		list = append(list, d)
		if t.Pointer || t.Reference || !p.got(",") {
			return list
		}
	}
}

// Type = { "const" | "constexpr" | "static" } Name [ "const" ] [ "*" | "&" ] .
func (p *parser) typ() Type {
	var t Type
	for p.is("const", "constexpr", "static") {
		if p.take().text == "static" {
			t.Static = true
		} else {
			t.Const = true
		}
	}
	t.Name = p.name()
	t.Const = p.got("const") || t.Const
	t.Pointer = p.got("*")
	t.Reference = p.got("&")
	return t
}

var typeKeywords = []string{"signed", "unsigned", "char", "short", "int", "long"}

// Name = keyword { keyword } | [ "::" ] name [ Template ] { "::" name [ Template ] } .
func (p *parser) name() *Name {
	n := &Name{At: At(p.tok().offset)}
	if p.is(typeKeywords...) {
		n.Text = p.keywordType()
		return n
	}
	p.got("::")
	for {
		if p.tok().kind != tokenName {
			p.unexpected()
		}
		n.Text += p.take().text
		if p.atTemplate() {
			n.Template = p.template()
		}
		if !p.got("::") {
			return n
		}
		n.Text += "::"
	}
}

func (p *parser) keywordType() string {
	var words []string
	for p.is(typeKeywords...) {
		words = append(words, p.take().text)
	}
	base := "int"
	for _, w := range []string{"char", "short", "long"} {
		if slices.Contains(words, w) {
			base = w
		}
	}
	switch {
	case slices.Contains(words, "unsigned"):
		return "unsigned " + base
	case slices.Contains(words, "signed") && base == "char":
		return "signed char"
	}
	return base
}

// atTemplate tells template arguments from "less than". They must be simple,
// and something must follow them that cannot follow a comparison's ">"
// sensibly. A wrong guess either way leaves the block untranslated, because a
// variable takes no template arguments and a function is no operand.
func (p *parser) atTemplate() bool {
	const longest = 32
	if !p.is("<") {
		return false
	}
	for i := 1; i < longest; i++ {
		switch t := p.peek(i); {
		case t.text == ">":
			after := p.peek(i + 1)
			return after.text == "(" || after.text == "::" || after.kind == tokenName
		case t.kind != tokenName && t.kind != tokenNumber && !slices.Contains([]string{",", "::", "+", "-", "*"}, t.text):
			return false
		}
	}
	return false
}

// Template = "<" [ Sum { "," Sum } ] ">" .
func (p *parser) template() []Expr {
	p.want("<")
	var list []Expr
	for more := !p.is(">"); more; more = p.got(",") {
		if p.is("const") || p.peek(1).text == "*" && p.peek(2).text == ">" {
			p.unexpected()
		}
		list = append(list, p.binary(precedences["+"]))
	}
	p.want(">")
	return list
}

// Expr = Binary [ "?" Expr ":" Expr | assignment Expr ] .
func (p *parser) expr() Expr {
	x := p.binary(1)
	at := At(p.tok().offset)
	switch {
	case p.got("?"):
		c := &Choice{At: at, Cond: x, X: p.expr()}
		p.want(":")
		c.Y = p.expr()
		return c
	case p.is("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="):
		op := strings.TrimSuffix(p.take().text, "=")
		return &Assign{At: at, Op: op, X: x, Y: p.expr()}
	}
	return x
}

var precedences = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, "<=": 7, ">": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// Binary = Unary { operator Unary } .
func (p *parser) binary(least int) Expr {
	x := p.unary()
	for precedences[p.tok().text] >= least {
		op := p.take()
		x = &Binary{At: At(op.offset), Op: op.text, X: x, Y: p.binary(precedences[op.text] + 1)}
	}
	return x
}

// Unary = ( operator | "(" Type ")" ) Unary | Postfix .
func (p *parser) unary() Expr {
	at := At(p.tok().offset)
	switch {
	case p.is("+", "-", "!", "~", "*", "&"):
		return &Unary{At: at, Op: p.take().text, X: p.unary()}
	case p.is("++", "--"):
		return increment(p.take(), p.unary())
	case p.atCast():
		p.want("(")
		t := p.typ()
		p.want(")")
		return &Cast{At: at, Type: t, X: p.unary()}
	}
	return p.postfix()
}

func increment(op token, x Expr) Expr {
	at := At(op.offset)
	return &Assign{At: at, Op: op.text[:1], X: x, Y: &Number{At: at, Text: "1"}}
}

// atCast reports whether "(" Type ")" starts here.
func (p *parser) atCast() bool {
	start, problem := p.next, p.problem
	defer func() { p.next, p.problem = start, problem }()
	if !p.got("(") || p.tok().kind != tokenName {
		return false
	}
	keyword := p.is(typeKeywords...) || p.is("bool", "const")
	t := p.typ()
	if !p.got(")") {
		return false
	}
	operandFollows := p.tok().kind == tokenName || p.tok().kind == tokenNumber || p.is("~", "!")
	return keyword || t.Pointer || t.Reference || operandFollows ||
		strings.HasSuffix(t.Name.Text, "_t") && p.is("(", "-", "+")
}

// Postfix = Primary { "(" Args ")" | ( "." | "->" ) Name | "[" Expr "]" | "++" | "--" } .
func (p *parser) postfix() Expr {
	x := p.primary()
	for {
		at := At(p.tok().offset)
		switch {
		case p.got("("):
			x = &Call{At: At(x.Offset()), Fun: x, Args: p.args()}
		case p.is(".", "->"):
			m := &Member{X: x, Arrow: p.take().text == "->"}
			m.Name = p.name()
			m.At = m.Name.At
			x = m
		case p.got("["):
			x = &Index{At: at, X: x, Y: p.expr()}
			p.want("]")
		case p.is("++", "--"):
			x = increment(p.take(), x)
		default:
			return x
		}
	}
}

// Args = [ Expr { "," Expr } ] .
func (p *parser) args() []Expr {
	var list []Expr
	for more := !p.is(")"); more; more = p.got(",") {
		list = append(list, p.expr())
	}
	p.want(")")
	return list
}

// Primary = Name | number | quoted | "(" Expr ")" .
func (p *parser) primary() Expr {
	t := p.tok()
	at := At(t.offset)
	switch {
	case p.is("return"):
		p.fail(Wrong(t.offset, "expected a value, found return"))
	case p.is("sizeof", "new", "alignof", "decltype", "[", "{", "..."):
		p.unexpected()
	case t.kind == tokenName || p.is("::"):
		return p.name()
	case t.kind == tokenNumber:
		return &Number{At: at, Text: p.take().text}
	case t.kind == tokenQuoted:
		for p.tok().kind == tokenQuoted {
			p.take()
		}
	case p.got("("):
		x := p.expr()
		p.want(")")
		return x
	case p.next > 0 && p.problem == nil && slices.Contains([]string{">", ">>", "*", "&"}, p.tokens[p.next-1].text) && !p.is("", ";"):
		p.unexpected() // what came before may have been the end of a type
	default:
		p.fail(Wrong(t.offset, "expected a value, found %v", t))
	}
	return &Quoted{At: at, Text: t.text}
}
