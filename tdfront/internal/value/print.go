package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// Format spells a value as LLVM does.
func (s *Store) Format(v Value) string { return string(s.AppendValue(nil, v)) }

// Excerpt spells a value for a message, cutting a long one short.
func (s *Store) Excerpt(v Value) string {
	const longest = 200
	p := printer{s, nil, longest}
	if p.value(v); len(p.out) > longest {
		return strings.ToValidUTF8(string(p.out[:longest]), "") + "..."
	}
	return string(p.out)
}

// Repr spells a value as !repr does, which for a def is the whole record. It
// stops soon after limit bytes.
func (s *Store) Repr(v Value, limit int) string {
	p := printer{s, nil, limit}
	if v.IsDef() {
		p.record(s.Record(v))
	} else {
		p.value(v)
	}
	return string(p.out)
}

// AppendValue appends the spelling of a value.
func (s *Store) AppendValue(out []byte, v Value) []byte {
	p := printer{s, out, math.MaxInt}
	p.value(v)
	return p.out
}

// AppendField appends a field as "type name = value".
func (s *Store) AppendField(out []byte, field Field, v Value) []byte {
	p := printer{s, out, math.MaxInt}
	p.field(field, v)
	return p.out
}

// AppendRecord appends a record, from its name to its closing brace.
func (s *Store) AppendRecord(out []byte, r *Record) []byte {
	p := printer{s, out, math.MaxInt}
	p.record(r)
	return p.out
}

type printer struct {
	*Store
	out   []byte
	limit int
}

func appendComma(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ", "...)
	}
	return out
}

func appendAnonymous(out []byte, n *Node) []byte {
	return strconv.AppendUint(append(out, "anonymous_"...), uint64(n.aux), 10)
}

func (p *printer) text(text string) { p.out = append(p.out, text...) }
func (p *printer) number(n int64)   { p.out = strconv.AppendInt(p.out, n, 10) }
func (p *printer) comma(index int)  { p.out = appendComma(p.out, index) }

func (p *printer) enclose(left, text, right string) {
	p.out = append(append(append(p.out, left...), text...), right...)
}

func (p *printer) values(left string, values []Value, right string) {
	p.text(left)
	for i, v := range values {
		p.comma(i)
		p.value(v)
	}
	p.text(right)
}

func (p *printer) record(r *Record) {
	p.text(p.Name(r))
	if r.Class != nil && len(r.Class.Params) > 0 {
		p.text("<")
		for i, param := range r.Class.Params {
			p.comma(i)
			p.field(param.Field, param.Default)
		}
		p.text(">")
	}
	p.text(" {")
	if len(r.Lineage.Ancestors) > 0 {
		p.text("\t//")
	}
	for _, class := range r.Lineage.Ancestors {
		p.enclose(" ", p.Name(class), "")
	}
	p.text("\n")
	for _, marked := range [...]bool{true, false} {
		for i, field := range r.Layout.Fields() {
			if field.Marked == marked {
				p.text("  ")
				p.field(field, r.Values[i])
				p.text(";\n")
			}
		}
	}
	p.text("}\n")
}

func (p *printer) field(field Field, v Value) {
	if field.Marked {
		p.text("field ")
	}
	if field.Type == StringType && p.IsCode(v) {
		p.text("code")
	} else {
		p.out = p.appendType(p.out, field.Type)
	}
	p.enclose(" ", p.SymbolName(field.Name), " = ")
	p.value(v)
}

func (p *printer) value(v Value) {
	if len(p.out) > p.limit {
		return
	}
	switch p.Kind(v) {
	case KindUnset:
		p.text("?")
	case KindBit, KindInt:
		n, _ := p.AsInt(v)
		p.number(n)
	case KindDef:
		p.text(p.Name(p.Record(v)))
	case KindString:
		if text, _ := p.AsString(v); p.IsCode(v) {
			p.enclose("[{", text, "}]")
		} else {
			p.enclose(`"`, text, `"`)
		}
	case KindDag:
		dag, _ := p.AsDag(v)
		p.dag(dag)
	default:
		n := p.Node(v)
		p.compound(n, p.Operands(n))
	}
}

func (p *printer) dag(dag Dag) {
	p.text("(")
	for i, part := range dag.Parts {
		if i == 1 {
			p.text(" ")
		}
		p.comma(i - 1)
		p.value(part)
		if name, ok := p.AsString(dag.Name(i)); ok {
			p.enclose(":$", name, "")
		}
	}
	p.text(")")
}

func (p *printer) compound(n *Node, operands []Value) {
	switch n.Kind {
	case KindBits:
		p.text("{ ")
		for i := range operands {
			p.comma(i)
			p.value(operands[len(operands)-1-i])
		}
		p.text(" }")
	case KindList:
		p.values("[", operands, "]")
	case KindVar:
		p.text(p.SymbolName(n.Symbol()))
	case KindAnonymous:
		p.out = appendAnonymous(p.out, n)
	case KindBitOf:
		p.values("", operands, "{")
		p.number(int64(n.Index()))
		p.text("}")
	case KindFieldOf:
		p.values("", operands, ".")
		p.text(p.SymbolName(n.Symbol()))
	case KindInstance:
		p.instance(p.Class(n), operands)
	case KindOp:
		p.operation(n, operands)
	}
}

func (p *printer) instance(class *Record, operands []Value) {
	p.enclose("", p.Name(class), "<")
	binders, _ := p.AsList(operands[0])
	for i, arg := range operands[1:] {
		p.comma(i)
		if binder := Binder(binders[i].Small()); binder.Named() {
			p.enclose(`"`, p.SymbolName(class.Class.Params[binder.Param()].Name), `"`)
		} else {
			p.number(int64(binder.Param()))
		}
		p.text(": ")
		p.value(arg)
	}
	p.text(">")
}

func (p *printer) operation(n *Node, operands []Value) {
	switch op := n.Op(); op {
	case syntax.ListElem, syntax.ListSlice:
		p.value(operands[0])
		p.values("[", operands[1:], "]")
	case syntax.Through:
		p.value(operands[0])
		p.values("...", operands[1:], "")
	case syntax.Cast, syntax.GetDagArg:
		p.enclose(op.String()+"<", p.TypeName(n.Type), ">")
		p.values("(", operands, ")")
	case syntax.IsA, syntax.Exists, syntax.Instances:
		p.enclose(op.String()+"<", p.TypeName(Type(operands[1].Small())), ">")
		p.values("(", operands[:1], ")")
	case syntax.Foreach, syntax.Filter:
		p.enclose(op.String()+"(", p.boundName(operands[2]), ", ")
		p.values("", operands[:2], ")")
	case syntax.Foldl:
		p.values("!foldl(", operands[:2], ", ")
		p.enclose(p.boundName(operands[3]), ", ", p.boundName(operands[4]))
		p.values(", ", operands[2:3], ")")
	case syntax.Cond:
		p.text("!cond(")
		for i := 0; i < len(operands); i += 2 {
			p.comma(i)
			p.value(operands[i])
			p.values(": ", operands[i+1:i+2], "")
		}
		p.text(")")
	default:
		p.values(op.String()+"(", operands, ")")
	}
}

func (p *printer) boundName(v Value) string { return p.SymbolName(Symbol(v.Small())) }
