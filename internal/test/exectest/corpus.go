package exectest

import (
	_ "embed" // for the corpus
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

//go:embed corpus.txt
var corpus string

// Corpus returns small functions for a 64-bit target, such as compilers meet.
func Corpus() (functions []*Function) {
	for line := range strings.Lines(corpus) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		for _, t := range [][2]runtime.MVT{{runtime.I32, runtime.F32}, {runtime.I64, runtime.F64}} {
			f := Parse(line, t[0], t[1])
			if len(functions) == 0 || functions[len(functions)-1].Name != f.Name {
				functions = append(functions, f)
			}
		}
	}
	return functions
}

// Parse returns the function that a line in the language of corpus.txt stands for.
func Parse(line string, integer, float runtime.MVT) *Function {
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(line))
	f := &Function{Name: line, Inputs: 500}
	var names []string
	var generic []string
	for _, token := range tokens {
		t, isGeneric := argumentType(token, integer, float)
		switch {
		case strings.HasSuffix(token, ":T"):
			generic = append(generic, integer.String())
		case strings.HasSuffix(token, ":F"):
			generic = append(generic, float.String())
		case isGeneric:
			generic = append(generic, t.String())
		}
		if t != runtime.NoType {
			names = append(names, token)
		}
	}
	slices.Sort(generic)
	if len(generic) > 0 {
		f.Name += " for " + strings.Join(slices.Compact(generic), ", ")
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		t, _ := argumentType(name, integer, float)
		f.Args = append(f.Args, t)
	}
	f.Address = slices.Index(names, "p") + 1
	f.Build = func(b *Builder, args values) values {
		p := parser{Builder: b, tokens: tokens, names: names, args: args, integer: integer, float: float}
		if result := p.expression()(runtime.NoType); result.Type != runtime.Chain {
			return values{result}
		}
		return nil
	}
	return f
}

func argumentType(name string, integer, float runtime.MVT) (t runtime.MVT, isGeneric bool) {
	switch name {
	case "a", "b", "c", "d":
		return integer, true
	case "x", "y", "z":
		return float, true
	}
	return map[string]runtime.MVT{
		"p": runtime.I64, "i": runtime.I64, "j": runtime.I64, "v": runtime.I32, "w": runtime.I32, "h": runtime.I16, "k": runtime.I8,
	}[name], false
}

// A parser builds as it reads. The text is the tests' own, so it panics on a mistake.
type parser struct {
	*Builder
	tokens, names  []string
	args           values
	integer, float runtime.MVT
}

// An operand becomes a value once it is told the type that a bare number has.
// Told none, such a number gives an invalid value.
type operand func(runtime.MVT) runtime.SDValue

func (p *parser) next() (word string, t runtime.MVT) {
	word, typeName, _ := strings.Cut(p.tokens[0], ":")
	p.tokens = p.tokens[1:]
	t, _ = runtime.LookupType(strings.NewReplacer("T", p.integer.String(), "F", p.float.String()).Replace(typeName))
	return word, t
}

func (p *parser) expression() operand {
	word, t := p.next()
	var v runtime.SDValue
	switch i := slices.Index(p.names, word); {
	case word == "(":
		v = p.operation()
	case i >= 0:
		v = p.args[i]
	case t != runtime.NoType:
		v = p.number(word, t)
	default:
		return func(t runtime.MVT) runtime.SDValue { return p.number(word, t) }
	}
	return func(runtime.MVT) runtime.SDValue { return v }
}

func (p *parser) number(word string, t runtime.MVT) runtime.SDValue {
	if t == runtime.NoType {
		return runtime.SDValue{}
	}
	if f, err := strconv.ParseFloat(word, 64); err == nil && isFloat(t) {
		return p.ConstantFP(t, f)
	}
	n, err := strconv.ParseInt(word, 0, 64)
	if err != nil {
		panic(err)
	}
	return p.Constant(t, n)
}

func (p *parser) operation() runtime.SDValue {
	name, t := p.next()
	var operands []operand
	var usual runtime.MVT
	for p.tokens[0] != ")" {
		o := p.expression()
		if v := o(runtime.NoType); v.IsValid() && (usual == runtime.NoType || usual == runtime.I1) {
			usual = v.Type
		}
		operands = append(operands, o)
	}
	p.next()
	args := make(values, len(operands))
	for i, o := range operands {
		args[i] = o(usual)
	}
	if t == runtime.NoType {
		t = usual
	}
	if cc, ok := runtime.LookupCondCode("set" + name); ok {
		return p.SetCC(runtime.I1, args[0], args[1], cc)
	}
	switch op := opcodeNamed(name); op {
	case runtime.Load:
		v := p.Load(p.Chain, t, args[0])
		p.Chain = v.Chain()
		return v
	case runtime.Store:
		p.Chain = p.Store(p.Chain, args[0], args[1])
		return p.Chain
	case runtime.FPToSIntSat, runtime.FPToUIntSat:
		return p.Saturate(op, t, args[0])
	default:
		return p.Node(op, t, args...)
	}
}

func opcodeNamed(name string) runtime.Opcode {
	for op := runtime.EntryToken; op < runtime.FirstTargetNode; op++ {
		if op.String() == name {
			return op
		}
	}
	panic(fmt.Sprintf("no operation is called %s", name))
}
