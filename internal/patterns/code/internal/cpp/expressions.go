package cpp

import (
	"slices"
	"strings"
)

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
