package syntax

import "github.com/tdgo/tdgo/internal/suggest"

// start consumes the keyword that starts a statement.
func (p *Parser) start() stmt {
	s := stmt{at(p.pos)}
	p.advance()
	return s
}

// Statement = Assert | Class | Def | Defm | Defset | Deftype | Defvar | Dump | Foreach | If | Let | Multiclass .
func (p *Parser) statement() Stmt {
	p.nest()
	switch p.tok {
	case tokAssert:
		return p.assert()
	case tokClass:
		return p.class()
	case tokDef:
		return p.def()
	case tokDefm:
		return p.defm()
	case tokDefset:
		return p.defset()
	case tokDeftype:
		return p.deftype()
	case tokDefvar:
		return p.defvar()
	case tokDump:
		return p.dump()
	case tokForeach:
		return p.foreach()
	case tokIf:
		return p.ifStmt()
	case tokLet:
		return p.let()
	case tokMulticlass:
		return p.multiclass()
	}
	d := p.unexpected("a statement")
	switch p.tok {
	case tokName:
		d.Message += suggest.Hint(p.lit, statementKeywords)
	case tokPaste:
		d.Message += "; the directives are #define, #ifdef, #ifndef, #else and #endif, and include takes no #"
	}
	p.fail(d)
	return nil
}

// Block = "{" { Statement } "}" | Statement .
func (p *Parser) block() []Stmt {
	open := p.pos
	if !p.got(tokLbrace) {
		return []Stmt{p.statement()}
	}
	var body []Stmt
	for p.tok != tokRbrace && p.tok != tokEOF {
		body = append(body, p.recovering((*Parser).statement, (*Parser).skipStatement))
	}
	if !p.closeBrace(open) {
		panic(abandon{}) // where the block should end is not known
	}
	return body
}

func (p *Parser) closeBrace(open Pos) bool {
	if p.got(tokRbrace) {
		return true
	}
	p.braces--
	p.report(Errorf(p.pos, "expected '}', found %s", p.describeToken()).WithNote(open, "to close this brace"))
	p.stopped = p.stopped || p.tok == tokEOF
	return false
}

// Class = "class" Name Params Parents Body .
func (p *Parser) class() Stmt {
	return &ClassStmt{p.start(), p.ident("the name of the class"), p.params(), p.parents(), p.body()}
}

// Def = "def" [ NameValue ] Parents Body .
func (p *Parser) def() Stmt {
	return &DefStmt{p.start(), p.objectName(), p.parents(), p.body()}
}

// Defm = "defm" [ NameValue ] Parents ";" .
func (p *Parser) defm() Stmt {
	s := &DefmStmt{p.start(), p.objectName(), p.parents()}
	if s.Parents == nil {
		p.expected("':' and a multiclass")
	}
	p.wantSemi("at the end of the defm")
	return s
}

// Multiclass = "multiclass" Name Params Parents ( "{" Statement { Statement } "}" | ";" ) .
func (p *Parser) multiclass() Stmt {
	s := &MulticlassStmt{p.start(), p.ident("the name of the multiclass"), p.params(), p.parents(), nil}
	if s.Parents != nil && p.got(tokSemi) {
		return s
	}
	if p.tok != tokLbrace {
		p.expected("'{' to start the multiclass")
	}
	if s.Body = p.block(); s.Body == nil {
		p.report(Errorf(p.previousPos, "multiclass %s is empty; it needs at least one def", s.Name.Name))
	}
	p.refuseSemi()
	return s
}

func (p *Parser) refuseSemi() {
	if p.tok == tokSemi {
		p.report(Errorf(p.pos, "no ';' follows a body in braces"))
		p.advance()
	}
}

func (p *Parser) objectName() Expr {
	if p.endsName() {
		return nil
	}
	return p.suffixed(true)
}

func (p *Parser) endsName() bool { return p.tok == tokColon || p.tok == tokSemi || p.tok == tokLbrace }

// Params = [ "<" Declaration { "," Declaration } ">" ] .
func (p *Parser) params() (params []*FieldStmt) {
	if !p.got(tokLess) {
		return nil
	}
	for more := true; more; more = p.got(tokComma) {
		params = append(params, p.declaration())
	}
	p.want(tokGreater, "or ',' after the template argument")
	return params
}

// Parents = [ ":" Parent { "," Parent } ] .
// Parent  = Name [ Args ] .
func (p *Parser) parents() (parents []*Instance) {
	for more := p.got(tokColon); more; more = p.got(tokComma) {
		pos := p.pos
		parents = append(parents, &Instance{expr{at(pos)}, p.name("the name of a class"), p.args()})
	}
	return parents
}

// Body = ";" | "{" { Item } "}" .
func (p *Parser) body() (items []Stmt) {
	open := p.pos
	if !p.got(tokLbrace) {
		p.wantSemi("or a body in braces")
		return nil
	}
	for p.tok != tokRbrace && p.tok != tokEOF && !p.tok.startsDefinition() {
		items = append(items, p.recovering((*Parser).item, (*Parser).skipItem))
	}
	p.closeBrace(open)
	p.refuseSemi()
	return items
}

// Item = Declaration ";" | "let" Binding ";" | Defvar | Assert | Dump .
func (p *Parser) item() Stmt {
	switch p.tok {
	case tokDefvar:
		return p.defvar()
	case tokAssert:
		return p.assert()
	case tokDump:
		return p.dump()
	case tokLet:
		p.advance()
		binding := p.binding(tokLbrace, tokRbrace)
		p.wantSemi("at the end of the let")
		return binding
	}
	field := p.declaration()
	p.wantSemi("after the declaration")
	return field
}

// Declaration = [ "field" ] Type Name [ "=" Value ] .
func (p *Parser) declaration() *FieldStmt {
	s := &FieldStmt{stmt: stmt{at(p.pos)}}
	s.Marked = p.got(tokField)
	s.Type = p.typ()
	if s.Type.Kind == NamedType && p.tok == tokEqual {
		p.fail(Errorf(s.Pos(), "%s needs a type before it to be declared, or let to be set", s.Type.Name))
	}
	s.Name = p.ident("a name after the type")
	p.declare(s.Name.Name, false)
	if p.got(tokEqual) {
		s.Value = p.value()
	}
	return s
}

// Binding = Name [ left Spans right ] "=" Value .
func (p *Parser) binding(left, right token) *Binding {
	s := &Binding{stmt: stmt{at(p.pos)}}
	s.Field = p.name("the name of a field")
	if p.got(left) {
		s.Bits = p.spans()
		p.want(right, "after the bit numbers")
	}
	p.want(tokEqual, "after the field")
	s.Value = p.value()
	return s
}

// Let = "let" Binding { "," Binding } "in" Block .
func (p *Parser) let() Stmt {
	s := &LetStmt{stmt: p.start()}
	for more := true; more; more = p.got(tokComma) {
		s.Bindings = append(s.Bindings, p.binding(tokLess, tokGreater))
	}
	p.want(tokIn, "or ',' after the value")
	s.Body = p.block()
	return s
}

// Foreach = "foreach" Name "=" ( "{" Spans "}" | Span ) "in" Block .
func (p *Parser) foreach() Stmt {
	s := &ForeachStmt{stmt: p.start(), Var: p.ident("the name of the loop variable")}
	p.want(tokEqual, "after the loop variable")
	if s.Braced = p.got(tokLbrace); s.Braced {
		s.Over = p.spans()
		p.want(tokRbrace, "after the range")
	} else {
		s.Over = []Span{p.span()}
	}
	p.want(tokIn, "after the values of the loop")
	s.Body = p.block()
	return s
}

// If = "if" Value "then" Block [ "else" Block ] .
func (p *Parser) ifStmt() Stmt {
	s := &IfStmt{stmt: p.start(), Cond: p.value()}
	p.want(tokThen, "after the condition")
	s.Then = p.block()
	if p.got(tokElse) {
		s.Else = p.block()
	}
	return s
}

// Defset = "defset" Type Name "=" "{" { Statement } "}" .
func (p *Parser) defset() Stmt {
	s := &DefsetStmt{stmt: p.start(), Type: p.typ(), Name: p.ident("the name of the defset")}
	p.declare(s.Name.Name, false)
	p.want(tokEqual, "after the name")
	if p.tok != tokLbrace {
		p.expected("'{' to start the defset")
	}
	s.Body = p.block()
	return s
}

// Deftype = "deftype" Name "=" Type ";" .
func (p *Parser) deftype() Stmt {
	s := &DeftypeStmt{stmt: p.start(), Name: p.ident("the name of the type")}
	p.want(tokEqual, "after the name")
	s.Type = p.typ()
	p.wantSemi("at the end of the deftype")
	return s
}

// Defvar = "defvar" Name "=" Value ";" .
func (p *Parser) defvar() Stmt {
	s := &DefvarStmt{stmt: p.start(), Name: p.ident("the name of the variable")}
	p.want(tokEqual, "after the name")
	s.Value = p.value()
	p.wantSemi("at the end of the defvar")
	return s
}

// Assert = "assert" Value "," Value ";" .
func (p *Parser) assert() Stmt {
	s := &AssertStmt{stmt: p.start(), Cond: p.value()}
	p.want(tokComma, "and a message after the condition")
	s.Message = p.value()
	p.wantSemi("at the end of the assert")
	return s
}

// Dump = "dump" Value ";" .
func (p *Parser) dump() Stmt {
	s := &DumpStmt{p.start(), p.value()}
	p.wantSemi("at the end of the dump")
	return s
}
