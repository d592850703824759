package emit

import (
	"bytes"
	"sort"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// A Draft is one file with a back end's declarations and code blocks, but
// without its matcher and tables. Type-checked with the user's files, it shows
// the mistakes in blocks and hooks at a fraction of the cost of the real files.
type Draft struct {
	Source []byte
	// HookTypes names, for each hook, a type that is the signature it must have.
	HookTypes map[*tree.Func]string

	spans []span
}

// A span is a piece of a Go block in the source of a draft.
type span struct {
	start int
	piece piece
	fn    *tree.Func
}

// spanMark precedes each span. The source is not formatted, which would move columns.
const spanMark = "/*tdgo:span*/"

// Draft returns the draft of the back end.
func (b *Backend) Draft() (*Draft, error) {
	d := &Draft{HookTypes: map[*tree.Func]string{}}
	file := b.file("draft", func(f *jen.File) {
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
		b.declareBlocks(f, d.paste)
	}).build()
	file.NoFormat = true
	var source bytes.Buffer
	if err := file.Render(&source); err != nil {
		return nil, err
	}
	d.Source = source.Bytes()

	done := 0
	for i := range d.spans {
		s := &d.spans[i]
		s.start = done + bytes.Index(d.Source[done:], []byte(spanMark)) + len(spanMark+" ")
		done = min(s.start+len(s.piece.text), len(d.Source))
	}
	return d, nil
}

func (d *Draft) paste(fn *tree.Func, pieces []piece) *jen.Statement {
	s := new(jen.Statement)
	for _, p := range pieces {
		d.spans = append(d.spans, span{piece: p, fn: fn})
		s.Op(spanMark).Add(p.code())
	}
	return s
}

// Locate returns the place in the description that an offset in d.Source comes
// from: the end of the last block, for code between blocks. It reports false
// for what precedes them all.
func (d *Draft) Locate(offset int) (tdfront.Pos, bool) {
	i := sort.Search(len(d.spans), func(i int) bool { return d.spans[i].start > offset }) - 1
	if i < 0 {
		return tdfront.Pos{}, false
	}
	s := d.spans[i]
	within := min(offset-s.start, len(s.piece.text))
	if s.piece.importPath != "" {
		within = 0
	}
	return s.fn.Block.Literal.PosAt(s.piece.offset + within), true
}
