package cpp

import (
	"slices"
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
