package tdfront

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// WriteJSON streams what llvm-tblgen -dump-json writes.
func (rs *Records) WriteJSON(w io.Writer) error {
	p := jsonPrinter{stream: stream{w: w}, Records: rs, orders: map[*value.Layout][]int32{}}
	p.text(`{"!instanceof":{`)
	p.instanceLists()
	p.text(`},"!tablegen_json_version":1`)
	p.each(rs.sortedDefs(), p.record)
	p.text("}\n")
	return p.flush()
}

type jsonPrinter struct {
	stream
	*Records
	orders  map[*value.Layout][]int32 // the indexes of the fields, by name
	scratch []byte
}

// comma separates an element from the one before it, if there is one.
func (p *jsonPrinter) comma(index int) {
	if index > 0 {
		p.text(",")
	}
}

func (p *jsonPrinter) quoted(before, text string) {
	const hex = "0123456789abcdef"
	p.text(before, `"`)
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			p.out = append(p.out, '\\', byte(r))
		case r == '\n':
			p.text(`\n`)
		case r == '\t':
			p.text(`\t`)
		case r < ' ':
			p.out = append(p.out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			p.out = utf8.AppendRune(p.out, r)
		}
	}
	p.text(`"`)
}

func (p *jsonPrinter) instanceLists() {
	instances := map[*value.Record][]value.Value{}
	for _, def := range p.sortedDefs() {
		for _, class := range def.record.Lineage.Ancestors {
			instances[class] = append(instances[class], def.record.Ref)
		}
	}
	for i, class := range p.Classes() {
		p.comma(i)
		p.quoted("", class.Name())
		p.text(":[")
		for j, def := range instances[class.record] {
			p.comma(j)
			p.quoted("", p.store.Name(p.store.Record(def)))
			p.spill()
		}
		p.text("]")
	}
}

func (p *jsonPrinter) record(def *Record) {
	r, fields := def.record, def.record.Layout.Fields()
	p.quoted(",", def.Name())
	p.text(`:{"!anonymous":`, strconv.FormatBool(r.Anonymous), `,"!fields":[`)
	marked := 0
	for _, field := range fields {
		if field.Marked {
			p.comma(marked)
			p.quoted("", p.store.SymbolName(field.Name))
			marked++
		}
	}
	p.text(`],"!locs":[`)
	places := printedPlaces(r)
	slices.Reverse(places)
	for i, pos := range places {
		p.comma(i)
		p.scratch = appendLine(p.scratch[:0], p.sources.pos(pos))
		p.quoted("", string(p.scratch))
	}
	p.quoted(`],"!name":`, def.Name())
	p.text(`,"!superclasses":[`)
	for i, class := range r.Lineage.Ancestors {
		p.comma(i)
		p.quoted("", p.store.Name(class))
	}
	p.text("]")
	for _, i := range p.order(r.Layout) {
		p.text(`,"`, p.store.SymbolName(fields[i].Name), `":`)
		p.value(r.Values[i])
	}
	p.text("}")
}

func (p *jsonPrinter) order(layout *value.Layout) []int32 {
	order, ok := p.orders[layout]
	if !ok {
		fields := layout.Fields()
		order = make([]int32, len(fields))
		for i := range order {
			order[i] = int32(i)
		}
		slices.SortFunc(order, func(a, b int32) int {
			return strings.Compare(p.store.SymbolName(fields[a].Name), p.store.SymbolName(fields[b].Name))
		})
		p.orders[layout] = order
	}
	return order
}

func (p *jsonPrinter) value(v value.Value) {
	if !p.spill() {
		return
	}
	switch s := p.store; s.Kind(v) {
	case value.KindUnset, value.KindNone:
		p.text("null")
	case value.KindBit, value.KindInt:
		p.out = s.AppendValue(p.out, v)
	case value.KindString:
		text, _ := s.AsString(v)
		p.quoted("", text)
	case value.KindBits, value.KindList:
		p.text("[")
		for i, element := range s.Operands(s.Node(v)) {
			p.comma(i)
			p.value(element)
		}
		p.text("]")
	case value.KindDef:
		p.quoted(`{"def":`, s.Name(s.Record(v)))
		p.printable(`,"kind":"def"`, v, "}")
	case value.KindDag:
		p.dag(v)
	default:
		p.expression(v)
	}
}

func (p *jsonPrinter) printable(before string, v value.Value, after string) {
	p.scratch = p.store.AppendValue(p.scratch[:0], v)
	p.text(before)
	p.quoted(`,"printable":`, string(p.scratch))
	p.text(after)
}

func (p *jsonPrinter) dag(v value.Value) {
	dag, _ := p.store.AsDag(v)
	p.text(`{"args":[`)
	for i, arg := range dag.Parts[1:] {
		p.comma(i)
		p.text("[")
		p.value(arg)
		p.text(",")
		p.value(dag.Name(i + 1))
		p.text("]")
	}
	p.text(`],"kind":"dag"`)
	if name, ok := p.store.AsString(dag.Name(0)); ok {
		p.quoted(`,"name":`, name)
	}
	p.text(`,"operator":`)
	p.value(dag.Parts[0])
	p.printable("", v, "}")
}

func (p *jsonPrinter) expression(v value.Value) {
	switch ref, ok := p.Records.value(v).(FieldRef); {
	case !ok:
		p.printable(`{"kind":"complex"`, v, "}")
	case ref.Whole:
		p.printable(`{"kind":"var"`, v, `,"var":"`+ref.Field+`"}`)
	default:
		p.printable(`{"index":`+strconv.Itoa(ref.Bit)+`,"kind":"varbit"`, v, `,"var":"`+ref.Field+`"}`)
	}
}
