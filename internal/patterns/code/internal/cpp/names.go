package cpp

import (
	"slices"
)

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
