package emit

import (
	"bytes"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// spanMark precedes each span. The source is not formatted, which would move columns.
const spanMark = "/*tdgo:span*/"

func (b *Backend) draft() (*emitted.Draft, error) {
	d := &emitted.Draft{HookTypes: map[*tree.Func]string{}}
	text, err := b.file("draft", func(f *jen.File) {
		b.declareOpcodes(f)
		b.declareRegisters(f)
		b.declareSubtarget(f)
		b.declareNewDAG(f, jen.Return(jen.Nil()))
		f.Var().Id(descriptionVar).Add(rt("Description"))
		for _, p := range b.parts {
			p.sketch(f)
		}
		b.declareSelector(f, []jen.Code{jen.Return(jen.Nil())})
		for i, fn := range b.tree.Funcs {
			if fn.IsHook {
				d.HookTypes[fn] = goname.Reserved + "HookType" + strconv.Itoa(i)
				f.Type().Id(d.HookTypes[fn]).Op("=").Func().Add(signature(fn))
			}
		}
		b.declareBlocks(f, pasteSpans(d))
	}).unformatted()
	if err != nil {
		return nil, err
	}
	d.Source = text

	done := 0
	for i := range d.Spans {
		s := &d.Spans[i]
		s.Start = done + bytes.Index(text[done:], []byte(spanMark)) + len(spanMark+" ")
		done = min(s.Start+s.Len, len(text))
	}
	return d, nil
}

// pasteSpans returns a paster that marks each piece, and lists it in d.
func pasteSpans(d *emitted.Draft) paster {
	return func(fn *tree.Func, pieces []piece) *jen.Statement {
		s := new(jen.Statement)
		for _, p := range pieces {
			d.Spans = append(d.Spans, emitted.Span{Len: len(p.text), Block: fn.Block.Literal, Offset: p.offset, IsRespelt: p.importPath != ""})
			s.Op(spanMark).Add(p.code())
		}
		return s
	}
}
