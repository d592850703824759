package sample

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// An UnknownError reports a name that the description does not have, or no longer has.
type UnknownError struct{ What, Name string }

func (e *UnknownError) Error() string { return fmt.Sprintf("the target has no %s %q", e.What, e.Name) }

type parser struct {
	*backend.Backend
	sample *Sample
	named  map[string]int
	node   *regexp.Regexp
	err    error
}

// Parse reads what Text wrote, and comments from // on. An error starts with its line number.
func Parse(b *backend.Backend, text string) (*Sample, error) {
	p := &parser{
		Backend: b, sample: New(b.Named(nil)), named: map[string]int{"entry": 0},
		node: regexp.MustCompile(`^(\w+): *(\S+) *= *([^\s<]+)(?:<([^>]*)>)?(.*)$`),
	}
	dag, number := runtime.NewDAG(b.Desc), 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "//")
		p.line(strings.TrimSpace(line))
		if mistake := (*runtime.BuildError)(nil); p.err == nil && errors.As(p.sample.Build(dag), &mistake) {
			p.err = errors.New(mistake.Message)
		}
		if p.err != nil {
			return nil, fmt.Errorf("%d: %w", number, p.err)
		}
	}
	if len(p.sample.Nodes) == 1 {
		return nil, fmt.Errorf("%d: there is no node", max(number, 1))
	}
	return p.sample, nil
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) line(line string) {
	words := strings.Fields(line)
	line = strings.Join(words, " ") // A no-break space would become part of a name.
	switch {
	case len(words) == 0:
	case words[0] == "features":
		p.sample.Features = p.Named(words[1:])
		p.sample.Gone = slices.DeleteFunc(words[1:], func(name string) bool { return slices.Contains(p.Fields, name) })
	case line == "legalize":
		p.sample.Legalizes = true
	case words[0] == "seed" && len(words) == 2:
		p.sample.Seed = uint64(p.number(words[1]))
	case words[0] == "cost" && len(words) == 2:
		if p.sample.Cost = int(p.number(words[1])); p.sample.Cost < 1 {
			p.fail(errors.New("a cost is 1 or more"))
		}
	case len(p.sample.Nodes) > maxNodes:
		p.fail(fmt.Errorf("a saved DAG has at most %d nodes", maxNodes))
	case p.node.MatchString(line):
		parts := p.node.FindStringSubmatch(line)
		n := Node{Op: p.opcode(parts[3]), Mem: p.memory(parts[4])}
		for name := range strings.SplitSeq(parts[2], ",") {
			n.Types = append(n.Types, p.typ(name))
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(parts[5], ",", " ")) {
			n.Operands = append(n.Operands, p.operand(word))
		}
		if n.Op.IsLeaf() {
			p.fail(fmt.Errorf("%s is a leaf, which is written where it is used", parts[3]))
		}
		if _, ok := p.named[parts[1]]; ok {
			p.fail(fmt.Errorf("%s is already defined", parts[1]))
		}
		p.named[parts[1]] = p.sample.Add(n).Node
	default:
		p.fail(fmt.Errorf("%q is not a line such as t3: i64 = add t2, i64:1", line))
	}
}

// maxNodes keeps a sample within what the oracles are made for, which compare nodes pair by pair.
const maxNodes = 1000

func (p *parser) number(word string) int64 {
	base := 10 // so that 010 is ten, as in the text of a function
	if strings.HasPrefix(strings.TrimPrefix(word, "-"), "0x") {
		base = 0
	}
	if n, err := strconv.ParseUint(word, base, 64); err == nil {
		return int64(n)
	}
	n, err := strconv.ParseInt(word, base, 64)
	if err != nil {
		p.fail(fmt.Errorf("%q is not a 64-bit number", word))
	}
	return n
}

// narrow reads a number that must fit T.
func narrow[T ~uint8 | ~uint16 | ~uint32](p *parser, word string) T {
	n := p.number(word)
	if int64(T(n)) != n {
		p.fail(fmt.Errorf("%s is not from 0 to %d", word, ^T(0)))
	}
	return T(n)
}

func (p *parser) opcode(name string) runtime.Opcode {
	op := genericOpcode(name)
	if op == runtime.NoOpcode {
		op = p.Names.Opcode(strings.TrimPrefix(name, targetPrefix))
	}
	if op == runtime.NoOpcode {
		p.fail(&UnknownError{"node", name})
	}
	return op
}

func (p *parser) typ(name string) runtime.MVT {
	t := p.Names.Type(name)
	if t == runtime.NoType {
		p.fail(&UnknownError{"type", name})
	}
	return t
}

func (p *parser) memory(text string) (m runtime.MemOperand) {
	for word := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(word, "=")
		ext, ordering := slices.Index(strings.Fields(extensionWords), word), slices.Index(strings.Fields(orderingWords), word)
		switch {
		case ext > 0:
			m.Ext = runtime.Extension(ext)
		case ordering > 0:
			m.Ordering = runtime.Ordering(ordering)
		case word == "volatile":
			m.Volatile = true
		case key == "align":
			m.Align = narrow[uint16](p, value)
		case key == "addrspace":
			m.AddrSpace = narrow[runtime.AddrSpace](p, value)
		default:
			m.Type = p.typ(word)
		}
	}
	return m
}

func (p *parser) operand(word string) Ref {
	parts := strings.Split(word, ":")
	index, ok := p.named[parts[0]]
	switch {
	case !ok && len(parts) > 1:
		return p.sample.Add(p.leaf(parts))
	case ok && len(parts) == 1:
		return Ref{Node: index}
	case ok && len(parts) == 2:
		if result := p.number(parts[1]); 0 <= result && result < int64(len(p.sample.Nodes[index].Types)) {
			return Ref{index, int(result)}
		}
	}
	p.fail(fmt.Errorf("no earlier line gives %s", word))
	return Ref{}
}

func (p *parser) leaf(parts []string) Node {
	n, last := Node{Op: genericOpcode(parts[0]), Types: []runtime.MVT{runtime.Other}}, parts[len(parts)-1]
	hasSymbol := n.Op == runtime.GlobalAddress || n.Op == runtime.TargetGlobalAddress
	want := 2
	if n.Op.IsLeaf() && n.Op != runtime.BasicBlock && n.Op != runtime.ValueType && n.Op != runtime.Condition {
		want = 3
	}
	switch {
	case hasSymbol && len(parts) < 4, !hasSymbol && len(parts) != want:
		p.fail(fmt.Errorf("%s is not a leaf such as i64:5, timm:i64:5 or globaladdr:i64:name:0", strings.Join(parts, ":")))
	case n.Op == runtime.BasicBlock:
		n.Imm = p.number(last)
	case n.Op == runtime.ValueType:
		n.Imm = int64(p.typ(last))
	case n.Op == runtime.Condition:
		cc, ok := runtime.LookupCondCode(last)
		if n.Imm = int64(cc); !ok {
			p.fail(fmt.Errorf("%q is not a condition", last))
		}
	case n.Op.IsLeaf():
		n.Types[0], n.Imm = p.typ(parts[1]), p.number(last)
		n.Symbol = strings.Join(parts[min(2, len(parts)-1):len(parts)-1], ":")
	case strings.HasPrefix(last, "%"):
		number := p.number(last[1:])
		if number < 0 || number > maxNodes {
			p.fail(fmt.Errorf("a virtual register is from %%0 to %%%d", maxNodes))
		}
		n.Op, n.Types[0], n.Imm = runtime.Register, p.typ(parts[0]), int64(runtime.Virtual(uint32(number)))
	case strings.HasPrefix(last, "$"):
		n.Op, n.Types[0], n.Imm = runtime.Register, p.typ(parts[0]), int64(p.Names.Register(last[1:]))
		if n.Imm == 0 && last != "$" {
			p.fail(&UnknownError{"register", last[1:]})
		}
	default:
		n.Op, n.Types[0], n.Imm = runtime.Constant, p.typ(parts[0]), p.number(last)
	}
	return n
}
