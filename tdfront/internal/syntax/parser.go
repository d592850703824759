package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// A Parser reads the statements of a root file and its includes.
type Parser struct {
	scanner
	previous    token
	previousPos Pos
	braces      int        // how many are open
	nesting     int        // of statements, values and types
	tokens      int        // so far in this top-level statement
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
	p.declared, p.tokens = p.declared[:0], 0
	return p.recovering((*Parser).statement, (*Parser).skipStatement)
}

// Stopped reports whether a mistake made the parser drop the rest of its input.
func (p *Parser) Stopped() bool { return p.stopped }

func (p *Parser) advance() {
	switch p.tokens++; {
	case p.tokens > MaxTokens:
		p.stop(Errorf(p.pos, "one statement is longer than the limit of %d tokens", MaxTokens))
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
	if p.tok != tokBad && !strings.HasPrefix(p.text[p.offset:], "\x00") { // the scanner explains those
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
