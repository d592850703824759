// Package dagtext spells small DAGs as nested lists, for tests.
//
//	a  b:i64               an input; every type is i32 unless it is given
//	5  #5  1.5             a constant, an immediate, an f32
//	%W0  SETLT  i8         a register, a condition, a type
//	undef entry slot pool @name
//	(op:types<access> ...) a node; the entry is its chain unless it is given one
//	x=(...)                names a node, for x, x.1, x.ch and x.glue
//
// An access lists any of a type, an extension, an ordering, volatile, alignN and spaceN.
package dagtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// Build adds the expressions of text to dag, and returns those that it does not
// name, on all of which the root then depends. It panics on a name that it does not know.
func Build(dag *runtime.DAG, text string) []runtime.SDValue {
	p := &parser{
		dag: dag, desc: dag.Description(), named: map[string]*runtime.SDNode{},
		words: strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", "=", "= ").Replace(text)),
	}
	var outputs, chains []runtime.SDValue
	for len(p.words) > 0 {
		if name, ok := strings.CutSuffix(p.words[0], "="); ok {
			p.next()
			p.named[name] = p.value().Node
			continue
		}
		v := p.value()
		if outputs = append(outputs, v); v.Type != runtime.Chain {
			v = dag.CopyToReg(dag.Entry(), runtime.Virtual(uint32(len(outputs))), v)
		}
		chains = append(chains, v)
	}
	dag.SetRoot(dag.TokenFactor(chains...))
	return outputs
}

type parser struct {
	dag   *runtime.DAG
	desc  *runtime.Description
	words []string
	named map[string]*runtime.SDNode
}

func (p *parser) next() (word string) {
	word, p.words = p.words[0], p.words[1:]
	return word
}

func (p *parser) value() runtime.SDValue {
	word := p.next()
	if word == "(" {
		return p.node()
	}
	name, part, _ := strings.Cut(word, ".")
	switch n := p.named[name]; {
	case n == nil:
		return p.leaf(word)
	case part == "ch":
		return n.Chain()
	case part == "glue":
		return n.Glue()
	default:
		i, _ := strconv.Atoi(part)
		return n.Result(i)
	}
}

func (p *parser) leaf(word string) runtime.SDValue {
	word, typeName, _ := strings.Cut(word, ":")
	t := runtime.I32
	if typeName != "" {
		t = p.lookupType(typeName)
	}
	if value, err := strconv.ParseInt(strings.TrimPrefix(word, "#"), 0, 64); err == nil {
		if word[0] == '#' {
			return p.dag.TargetConstant(t, value)
		}
		return p.dag.Constant(t, value)
	}
	if value, err := strconv.ParseFloat(word, 32); err == nil {
		return p.dag.ConstantFP(runtime.F32, value)
	}
	switch cc, isCondition := runtime.LookupCondCode(word); {
	case isCondition:
		return p.dag.Condition(cc)
	case len(word) == 1:
		return p.dag.Input(t, runtime.Virtual(uint32(word[0])))
	case word == "entry":
		return p.dag.Entry()
	case word == "undef":
		return p.dag.Undef(t)
	case word == "slot":
		return p.dag.FrameIndex(t, 0)
	case word == "pool":
		return p.dag.ConstantPool(t, 0)
	case word[0] == '@':
		return p.dag.GlobalAddress(t, runtime.Symbol{Name: word[1:]})
	case word[0] == '%':
		i := slices.IndexFunc(p.desc.Registers, func(r runtime.RegInfo) bool { return r.Name == word[1:] })
		if i < 0 {
			panic(fmt.Sprintf("no register is named %q", word[1:]))
		}
		return p.dag.Register(t, runtime.Reg(i+1))
	}
	return p.dag.ValueType(p.lookupType(word))
}

func (p *parser) lookupType(name string) runtime.MVT {
	for t := runtime.Chain; p.desc.Type(t) != nil; t++ {
		if p.desc.Type(t).Name == name {
			return t
		}
	}
	panic(fmt.Sprintf("nothing is named %q", name))
}

func (p *parser) lookupNode(name string) (runtime.Opcode, runtime.NodeInfo) {
	for op := runtime.EntryToken; ; op++ {
		if info, ok := p.desc.Node(op); !ok {
			panic(fmt.Sprintf("no node is named %q", name))
		} else if info.Name == name {
			return op, info
		}
	}
}

func (p *parser) node() runtime.SDValue {
	head, access, _ := strings.Cut(strings.TrimSuffix(p.next(), ">"), "<")
	name, typeNames, _ := strings.Cut(head, ":")
	op, info := p.lookupNode(name)
	var operands []runtime.SDValue
	for p.words[0] != ")" {
		operands = append(operands, p.value())
	}
	p.next()
	if op == runtime.TokenFactor {
		return p.dag.Node(op, runtime.Chain, operands...)
	}

	var types []runtime.MVT
	givesGlue := info.Properties.Has(runtime.OutGlue)
	for name := range strings.FieldsFuncSeq(typeNames, isComma) {
		if name == "glue" {
			givesGlue = true
		} else {
			types = append(types, p.lookupType(name))
		}
	}
	for len(types) < info.Results {
		types = append(types, runtime.I32)
	}
	if info.Properties.Has(runtime.HasChain) {
		if types = append(types, runtime.Chain); len(operands) == 0 || operands[0].Type != runtime.Chain {
			operands = slices.Insert(operands, 0, p.dag.Entry())
		}
	}
	if givesGlue {
		types = append(types, runtime.Glue)
	}
	var mem runtime.MemOperand
	if access != "" || op < runtime.FirstTargetNode && info.Properties.Has(runtime.HasMemOperand) {
		if mem.Type = types[0]; mem.Type == runtime.Chain {
			mem.Type = operands[1].Type
		}
		p.readAccess(&mem, access)
	}
	return p.dag.MemNode(op, types, mem, operands...).Value()
}

func isComma(r rune) bool { return r == ',' }

func (p *parser) readAccess(mem *runtime.MemOperand, access string) {
	for word := range strings.FieldsFuncSeq(access, isComma) {
		if i := slices.Index([]string{"anyext", "sext", "zext"}, word); i >= 0 {
			mem.Ext = runtime.AnyExt + runtime.Extension(i)
		} else if i := slices.Index([]string{"monotonic", "acquire", "release", "acq_rel", "seq_cst"}, word); i >= 0 {
			mem.Ordering = runtime.Monotonic + runtime.Ordering(i)
		} else if word == "volatile" {
			mem.Volatile = true
		} else if !scans(word, "align%d", &mem.Align) && !scans(word, "space%d", &mem.AddrSpace) {
			mem.Type = p.lookupType(word)
		}
	}
}

func scans[T ~uint16](word, format string, to *T) bool {
	_, err := fmt.Sscanf(word, format, to)
	return err == nil
}
