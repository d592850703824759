package syntax

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/suggest"
)

// A Parser reads the statements of a root file and its includes.
type Parser struct {
	scanner
	previous    token
	previousPos Pos
	braces      int        // how many are open
	nesting     int        // of statements, values and types
	declared    []Declared // the names defined so far in this top-level statement
	exprs       []Expr     // a stack of the lists that are being parsed
}

// abandon is the panic that unwinds to the nearest statement after an error.
type abandon struct{}

// NewParser returns a parser of root. Directives add to macros.
func NewParser(root *File, macros Macros, host Host) *Parser {
	p := &Parser{scanner: scanner{input: input{file: root, text: root.Text}, host: host, macros: macros}}
	p.next()
	return p
}

// Next returns the next top-level statement, or nil at the end of the input.
func (p *Parser) Next() Stmt {
	if p.tok == tokEOF {
		return nil
	}
	p.declared = p.declared[:0]
	return p.recovering((*Parser).statement, (*Parser).skipStatement)
}

// Stopped reports whether a mistake made the parser drop the rest of its input.
func (p *Parser) Stopped() bool { return p.stopped }

func (p *Parser) advance() {
	switch {
	case p.tok == tokLbrace:
		p.braces++
	case p.tok == tokRbrace && p.braces > 0:
		p.braces--
	case p.tok == tokName && p.previous.declaresName():
		p.declare(p.lit, p.previous == tokDefm || p.byteAt(p.runEnd(p.offset, isBlank)) == '#')
	}
	p.previous, p.previousPos = p.tok, p.pos
	p.next()
}

func (p *Parser) declare(name string, isStem bool) {
	p.declared = append(p.declared, Declared{name, isStem})
}

func (p *Parser) got(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.advance()
	return true
}

func (p *Parser) want(tok token, where string) {
	if !p.got(tok) {
		p.expected(fmt.Sprintf("'%s' %s", spellings[tok], where))
	}
}

// wantSemi goes on without a semicolon that is missing at the end of a line.
func (p *Parser) wantSemi(where string) {
	switch {
	case p.got(tokSemi):
	case p.tok == tokRbrace || p.startLine && (p.tok.isKeyword() || p.tok == tokName):
		p.report(p.unexpected("';' " + where))
	default:
		p.want(tokSemi, where)
	}
}

func (p *Parser) expected(what string) { p.fail(p.unexpected(what)) }

func (p *Parser) unexpected(what string) Diagnostic {
	d := Errorf(p.pos, "expected %s, found %s", what, p.describeToken())
	if p.startLine && p.previousPos != NoPos && p.previous != tokSemi && p.previous != tokRbrace {
		d = d.WithNote(p.previousPos, "it should follow this")
	}
	return d
}

func (p *Parser) fail(d Diagnostic) {
	if p.tok != tokBad {
		p.report(d)
	}
	panic(abandon{})
}

func (p *Parser) describeToken() string {
	switch p.tok {
	case tokEOF, tokBad:
		return "the end of the file"
	case tokName:
		return p.lit
	case tokVarName:
		return "$" + p.lit
	case tokBang:
		return p.op.String()
	case tokInteger, tokBinary:
		return "a number"
	case tokQuoted:
		return "a string"
	case tokCodeBlock:
		return "a code block"
	}
	if p.tok.isKeyword() {
		return "the keyword " + spellings[p.tok]
	}
	return "'" + spellings[p.tok] + "'"
}

// nest counts one more level of nesting. The caller restores p.nesting.
func (p *Parser) nest() {
	if p.nesting++; p.nesting > MaxNesting {
		p.tok = p.stop(Errorf(p.pos, "the source is nested deeper than the limit of %d", MaxNesting))
		panic(abandon{})
	}
}

// recovering calls parse. After a syntax error it calls skip, with the number
// of braces that were open at the start, and returns a BadStmt.
func (p *Parser) recovering(parse func(*Parser) Stmt, skip func(*Parser, int)) (s Stmt) {
	start, braces, nesting, declared := p.pos, p.braces, p.nesting, len(p.declared)
	defer func() {
		p.nesting = nesting
		r := recover()
		if r == nil {
			return
		}
		if r != (abandon{}) {
			panic(r)
		}
		p.exprs = p.exprs[:0]
		if p.pos == start && p.tok != tokSemi {
			p.advance()
			if p.tok == tokName { // after a misspelt keyword
				p.declare(p.lit, false)
			}
		}
		skip(p, braces)
		if p.tok == tokEOF {
			p.stopped = true // the enclosing blocks have lost their ends
		}
		s = &BadStmt{stmt{at(start)}, slices.Clone(p.declared[declared:])}
	}()
	return parse(p)
}

// skipStatement skips to where the next statement seems to start.
func (p *Parser) skipStatement(braces int) {
	for ; p.tok != tokEOF; p.advance() {
		if p.braces > braces {
			continue
		}
		ended := p.previous == tokSemi || p.previous == tokRbrace
		nested := p.previous == tokIn || p.previous == tokThen || p.previous == tokElse
		switch {
		case p.tok == tokRbrace && braces > 0,
			p.tok.startsStatement() && ended,
			p.tok.startsDefinition() && p.startLine && !nested:
			return
		}
	}
}

// skipItem skips to the next item in the body of a record.
func (p *Parser) skipItem(braces int) {
	for ; p.tok != tokEOF; p.advance() {
		switch {
		case p.tok == tokSemi: // a value holds none, so its open braces are lost
			p.braces = braces
			p.advance()
			return
		case p.tok == tokRbrace && p.braces == braces,
			p.tok.startsDefinition() && p.startLine:
			return
		}
	}
}

func (p *Parser) ident(what string) *Ident {
	pos := p.pos
	return &Ident{expr{at(pos)}, p.name(what)}
}

func (p *Parser) name(what string) string {
	if p.tok != tokName {
		p.expected(what)
	}
	name := p.lit
	p.advance()
	return name
}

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
	p.closeBrace(open)
	return body
}

func (p *Parser) closeBrace(open Pos) {
	if !p.got(tokRbrace) {
		p.braces--
		p.report(Errorf(p.pos, "expected '}', found %s", p.describeToken()).WithNote(open, "to close this brace"))
	}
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
