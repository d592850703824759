package cpp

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
