package irtext

import (
	"math"
	"strings"
	"text/scanner"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// MaxBytes limits the size of a text.
const MaxBytes = 256 << 20

// Parse reads the functions of a text, which may name the nodes of desc unless that is nil.
func Parse(filename string, text []byte, desc *runtime.Description) ([]*ir.Function, *Error) {
	if len(text) > MaxBytes {
		return nil, &Error{filename, 1, 1, "the text is past the limit of 256 MiB"}
	}
	p := parser{operations: operationsByName(), desc: desc}
	p.start(filename, text)
	var functions []*ir.Function
	defined := map[string]position{}
	for p.skipLines(); p.token != scanner.EOF; p.endLine() {
		at := p.at
		f := p.function()
		if first, ok := defined[f.Name]; ok {
			p.failAt(at, "%s is already defined on line %d", symbol(f.Name), first.line)
		}
		defined[f.Name], functions = at, append(functions, f)
	}
	if p.err != nil {
		return nil, p.err
	}
	return functions, nil
}

type parser struct {
	reader
	operations  map[string]runtime.Opcode
	desc        *runtime.Description
	targetNodes map[string]runtime.Opcode // of desc, once one is named

	draft     ir.Draft
	values    map[string]ir.Value
	slots     map[string]runtime.Slot
	variables map[string]ir.Variable
	labels    map[string]ir.Block
	blocks    []label // by Block

	// The draft's tags are indices in statements, so that its mistakes have a place.
	statements []statement
	tag        runtime.Tag
	hasTag     bool
}

type statement struct {
	at  position
	tag runtime.Tag
}

type label struct {
	name      // where it is defined, or else first used
	isDefined bool
}

// function = "func" symbol "(" params ")" [types] [tag] "{" {line} "}"
func (p *parser) function() *ir.Function {
	p.values, p.slots, p.variables, p.labels = map[string]ir.Value{}, map[string]runtime.Slot{}, map[string]ir.Variable{}, map[string]ir.Block{}
	p.blocks, p.hasTag = append(p.blocks[:0], label{isDefined: true}), false
	p.statements = append(p.statements[:0], statement{at: p.at})
	p.expect("func")
	functionName := p.symbol()
	p.expect("(")
	names, types := p.params()
	p.draft.Reset(functionName, ir.Signature{Params: types, Results: p.resultTypes()})
	p.defineParams(ir.Entry, names)
	p.endStatement()
	p.expect("{")
	for p.endLine(); p.token != scanner.EOF && p.text != "}"; p.endLine() {
		p.line()
	}
	p.checkEnded(p.at)
	p.expect("}")
	return p.finish()
}

func (p *parser) finish() *ir.Function {
	for _, l := range p.blocks {
		if !l.isDefined {
			p.failAt(l.at, "there is no block %s", l.text)
		}
	}
	f := new(ir.Function)
	if p.err == nil {
		p.report(p.draft.Finish(f))
	}
	f.Tag = p.statements[0].tag
	for i := range f.Instrs {
		if in := &f.Instrs[i]; in.Op == ir.Param {
			in.Tag = f.Tag
		} else {
			in.Tag = p.statements[in.Tag].tag
		}
	}
	return f
}

func (p *parser) report(mistake *runtime.BuildError) {
	if mistake != nil {
		p.failAt(p.statements[mistake.Tag].at, "%s", mistake.Message)
	}
}

func (p *parser) checkEnded(at position) {
	if p.token != scanner.EOF && !p.draft.IsTerminated() {
		p.failAt(at, "the block before this does not end with a jump, branch, switch, return or trap")
	}
}

// endStatement reads the tag, if any: "!" integer.
func (p *parser) endStatement() {
	if p.startsWith('!') {
		p.text = p.text[1:]
		p.tag, p.hasTag = runtime.Tag(p.integer(0, math.MaxUint32)), true
	}
	s := &p.statements[len(p.statements)-1]
	if s.tag = p.tag; !p.hasTag {
		s.tag = runtime.Tag(s.at.line)
	}
	p.report(p.draft.Mistake())
}

// params = [value type {"," value type}] ")"
func (p *parser) params() (names []name, types []runtime.MVT) {
	p.list(")", func() {
		names = append(names, p.name('%', "a parameter such as %x"))
		types = append(types, p.valueType())
	})
	return names, types
}

// types = "(" [type {"," type}] ")"
func (p *parser) resultTypes() (types []runtime.MVT) {
	if p.accept("(") {
		p.list(")", func() { types = append(types, p.valueType()) })
	} else if _, isType := runtime.LookupType(p.text); isType {
		p.failAt(p.at, "the types of results go in parentheses: (%s)", p.text)
	}
	return types
}

func (p *parser) defineParams(b ir.Block, names []name) {
	for i, n := range names {
		define(p, p.values, n, p.draft.Param(b, i))
	}
}

func define[T any](p *parser, scope map[string]T, n name, meaning T) {
	if _, ok := scope[n.text]; ok {
		p.failAt(n.at, "%s is already defined", n.text)
	}
	scope[n.text] = meaning
}

func lookUp[T any](p *parser, scope map[string]T, sigil byte, what string) T {
	n := p.name(sigil, what)
	meaning, ok := scope[n.text]
	if !ok {
		p.failAt(n.at, "%s is not %s that is defined above", n.text, what)
	}
	return meaning
}

func (p *parser) value() ir.Value {
	if p.token == scanner.Ident && strings.ContainsAny(p.text[:1], "-0123456789") {
		p.failAt(p.at, "expected a value, found %s; give a number a name with const", p.found())
	}
	return lookUp(p, p.values, '%', "a value")
}

// line = label | [value {"," value} "="] operation [tag]
func (p *parser) line() {
	p.draft.Tag = runtime.Tag(len(p.statements))
	p.statements = append(p.statements, statement{at: p.at})
	var names []name
	if p.startsWith('%') {
		p.list("=", func() { names = append(names, p.name('%', "a value such as %x")) })
	}
	word := p.word("an operation or a label")
	if names == nil && (p.text == ":" || p.text == "(") {
		p.label(word)
		return
	}
	first, count := p.operation(word)
	if p.endStatement(); len(names) != count {
		p.failAt(word.at, "this %s gives %d values, but %d are named", word.text, count, len(names))
	}
	for i, n := range names {
		define(p, p.values, n, first+ir.Value(i))
	}
}

// label = word ["(" params] ":"
func (p *parser) label(n name) {
	if len(p.statements) == 2 { // The function's own, and this.
		p.failAt(n.at, "the entry block takes no label; to loop to the start, put \"jump %s\" before this", n.text)
	}
	p.checkEnded(n.at)
	b := p.block(n)
	if p.blocks[b].isDefined {
		p.failAt(n.at, "the block %s is already defined on line %d", n.text, p.blocks[b].at.line)
	}
	p.blocks[b] = label{n, true}
	if p.accept("(") {
		names, types := p.params()
		p.draft.SetParams(b, types)
		p.defineParams(b, names)
	}
	p.expect(":")
	p.draft.SetBlock(b)
}

func (p *parser) block(n name) ir.Block {
	b, ok := p.labels[n.text]
	if !ok {
		b = p.draft.NewBlock()
		p.labels[n.text], p.blocks = b, append(p.blocks, label{name: n})
	}
	return b
}

// destination = word ["(" [value {"," value}] ")"]
func (p *parser) destination() ir.Destination {
	to := ir.Destination{Block: p.block(p.word("a block"))}
	if p.accept("(") {
		to.Args = p.arguments()
	}
	return to
}

func (p *parser) arguments() (values []ir.Value) {
	p.list(")", func() { values = append(values, p.value()) })
	return values
}
