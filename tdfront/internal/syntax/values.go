package syntax

import (
	"slices"
	"strings"
)

// Type = "bit" | "int" | "string" | "code" | "dag" | "bits" "<" Integer ">" | "list" "<" Type ">" | Name .
func (p *Parser) typ() *Type {
	t := &Type{at: at(p.pos)}
	switch {
	case p.got(tokBit):
		t.Kind = BitType
	case p.got(tokInt):
		t.Kind = IntType
	case p.got(tokString):
		t.Kind = StringType
	case p.got(tokCode):
		t.Kind = CodeType
	case p.got(tokDag):
		t.Kind = DagType
	case p.got(tokBits):
		p.want(tokLess, "and a width after bits")
		t.Kind, t.Width = BitsType, p.number
		if !p.got(tokInteger) {
			p.expected("the number of bits")
		}
		p.want(tokGreater, "after the number of bits")
	case p.got(tokList):
		if t.Kind, t.Elem = ListType, p.typeArgument(); t.Elem == nil {
			p.expected("'<' and a type after list")
		}
	default:
		t.Kind, t.Name = NamedType, p.name("a type")
	}
	return t
}

// TypeArgument = [ "<" Type ">" ] .
func (p *Parser) typeArgument() *Type {
	if !p.got(tokLess) {
		return nil
	}
	p.nest()
	t := p.typ()
	p.nesting--
	p.want(tokGreater, "after the type")
	return t
}

func (p *Parser) value() Expr { return p.suffixed(false) }

// Value = Simple { "{" Spans "}" | "[" Spans [ "," ] "]" | "." Name | "#" [ NameValue ] } .
//
// A NameValue is a Value that a "{" ends, since a body may follow it.
func (p *Parser) suffixed(isName bool) Expr {
	nesting := p.nesting
	p.nest()
	x := p.simple()
	for {
		here := expr{at(p.pos)}
		switch {
		case !isName && p.got(tokLbrace):
			x = &BitSelection{here, x, p.spans()}
			p.want(tokRbrace, "after the bit numbers")
		case p.got(tokLbrack):
			x = p.listSelection(here, x)
		case p.got(tokDot):
			here = expr{at(p.pos)}
			x = &FieldSelection{here, x, p.name("the name of a field after '.'")}
		case p.got(tokPaste):
			x = &Paste{here, x, p.objectName()}
		default:
			p.nesting = nesting
			return x
		}
		p.nest()
	}
}

func (p *Parser) listSelection(here expr, list Expr) Expr {
	x := &ListSelection{expr: here, X: list, Spans: []Span{p.span()}}
	x.Single = x.Spans[0].To == nil && p.tok != tokComma
	for p.got(tokComma) && p.tok != tokRbrack {
		x.Spans = append(x.Spans, p.span())
	}
	p.want(tokRbrack, "after the indexes")
	return x
}

// Spans = Span { "," Span } .
func (p *Parser) spans() (spans []Span) {
	for more := true; more; more = p.got(tokComma) {
		spans = append(spans, p.span())
	}
	return spans
}

// Span = Value [ ( "..." | "-" ) Value ] .
func (p *Parser) span() Span {
	span := Span{From: p.value()}
	switch {
	case p.got(tokEllipsis) || p.got(tokMinus):
		span.To = p.value()
	case p.tok == tokInteger: // 3-7 scans as 3 and -7
		if p.number > 0 {
			p.expected("',', '-' or '...' between the numbers")
		}
		span.To = &IntLit{expr: expr{at(p.pos)}, Value: -p.number}
		p.advance()
	}
	return span
}

// Simple = Integer | "true" | "false" | String { String } | Code | "?" | Name [ Args ]
//
//	| "{" [ Values ] "}" | "[" [ Values ] "]" TypeArgument | Dag | Call .
func (p *Parser) simple() Expr {
	here := expr{at(p.pos)}
	var x Expr
	switch p.tok {
	case tokName:
		name := p.lit
		if p.advance(); p.tok == tokLess {
			return &Instance{here, name, p.args()}
		}
		return &Ident{here, name}
	case tokQuoted:
		return &StringLit{expr: here, Text: p.adjacentStrings()}
	case tokLbrace:
		p.advance()
		return &BitsLit{here, p.values(tokRbrace)}
	case tokLbrack:
		p.advance()
		return &ListLit{here, p.values(tokRbrack), p.typeArgument()}
	case tokLparen:
		return p.dag()
	case tokBang:
		return p.call()
	case tokInteger:
		x = &IntLit{expr: here, Value: p.number}
	case tokBinary:
		x = &IntLit{here, p.number, p.width}
	case tokTrue:
		x = &IntLit{expr: here, Value: 1}
	case tokFalse:
		x = &IntLit{expr: here}
	case tokCodeBlock:
		x = &StringLit{here, true, p.lit}
	case tokQuestion:
		x = &UnsetLit{here}
	default:
		p.expected("a value")
	}
	p.advance()
	return x
}

func (p *Parser) adjacentStrings() string {
	first := p.lit
	if p.advance(); p.tok != tokQuoted {
		return first
	}
	pieces := []string{first}
	for ; p.tok == tokQuoted; p.advance() {
		pieces = append(pieces, p.lit)
	}
	return strings.Join(pieces, "")
}

// Values = Value { "," Value } [ "," ] .
func (p *Parser) values(end token) []Expr {
	base := len(p.exprs)
	for p.tok != end {
		x := p.value()
		if p.exprs = append(p.exprs, x); !p.got(tokComma) {
			break
		}
	}
	p.want(end, "or ',' after the value")
	return p.popExprs(base)
}

func (p *Parser) popExprs(base int) []Expr {
	list := slices.Clone(p.exprs[base:])
	p.exprs = p.exprs[:base]
	return list
}

// Args = [ "<" [ Arg { "," Arg } ] ">" ] .
// Arg  = [ Name "=" ] Value .
func (p *Parser) args() []Arg {
	if !p.got(tokLess) || p.got(tokGreater) {
		return nil
	}
	var buffer [16]Arg
	args := buffer[:0]
	for more := true; more; more = p.got(tokComma) {
		arg := Arg{Value: p.value()}
		if p.got(tokEqual) {
			arg = Arg{p.argName(arg.Value), p.value()}
		}
		args = append(args, arg)
	}
	p.want(tokGreater, "or ',' after the template argument")
	return append([]Arg(nil), args...)
}

func (p *Parser) argName(x Expr) *Ident {
	if quoted, ok := x.(*StringLit); ok {
		return &Ident{quoted.expr, quoted.Text}
	}
	name, ok := x.(*Ident)
	if !ok {
		p.fail(Errorf(Start(x), "expected the name of a template argument before '='"))
	}
	return name
}

// Dag = "(" DagPart [ DagPart { "," DagPart } ] ")" .
func (p *Parser) dag() Expr {
	x := &DagLit{expr: expr{at(p.pos)}}
	p.advance()
	computed := p.tok == tokBang && (p.op == Cast || p.op == GetDagOp)
	if !computed && p.tok != tokName && p.tok != tokQuestion && p.tok != tokLbrack {
		p.expected("the operator of a dag")
	}
	var buffer [16]DagPart
	parts := append(buffer[:0], p.dagPart())
	for more := p.tok != tokRparen; more; more = p.got(tokComma) {
		parts = append(parts, p.dagPart())
	}
	p.want(tokRparen, "or ',' after the argument of the dag")
	x.Parts = append(x.Parts, parts...)
	return x
}

// DagPart = Value [ ":" VarName ] | VarName .
func (p *Parser) dagPart() DagPart {
	var part DagPart
	if p.tok == tokVarName {
		part.Value = &UnsetLit{expr{at(p.pos)}}
	} else if part.Value = p.value(); !p.got(tokColon) {
		return part
	}
	part.Name = p.lit
	if !p.got(tokVarName) {
		p.expected("a $name after ':'")
	}
	return part
}

// Call = Operator TypeArgument "(" [ Values ] ")" | "!cond" "(" Case { "," Case } [ "," ] ")" .
// Case = Value ":" Value .
func (p *Parser) call() Expr {
	x := &Call{expr: expr{at(p.pos)}, Op: p.op}
	p.advance()
	if x.Type = p.typeArgument(); x.Type != nil && x.Type.Kind == CodeType {
		p.fail(Errorf(x.Type.Pos(), "%s cannot take the type code; write string", x.Op))
	}
	p.want(tokLparen, "after the operator")
	base := len(p.exprs)
	for more := p.tok != tokRparen; more; {
		operand := p.value()
		if x.Op == Cond {
			p.exprs = append(p.exprs, operand)
			p.want(tokColon, "after the condition")
			operand = p.value()
		}
		p.exprs = append(p.exprs, operand)
		more = p.got(tokComma) && (x.Op != Cond || p.tok != tokRparen)
	}
	p.want(tokRparen, "or ',' after the operand")
	x.Args = p.popExprs(base)
	return x
}
