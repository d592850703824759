package vet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tdgo/tdgo/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// fault is a kind of finding.
type fault uint8

const (
	wrongBlock fault = iota
	unmatchable
	contradiction
	hidden
	overlap
	missingFeature
	wrongFlag
	notConstant
	badImmediate
	narrowEncoding
)

// findings keeps one finding for each fault at each written place, however many
// records, modes and variants come from there.
type findings struct {
	list  []*finding
	known map[mistake]*finding
}

type mistake struct {
	fault fault
	pos   tdfront.Pos
}

type finding struct {
	tdfront.Diagnostic
	records map[*tdfront.Record]bool
}

func newFindings() *findings { return &findings{known: map[mistake]*finding{}} }

// add reports a fault of a record. It calls describe only for a new finding.
func (fs *findings) add(fault fault, def *model.Def, describe func() tdfront.Diagnostic) {
	fs.addAt(mistake{fault, def.Pos}, def.Record, describe)
}

func (fs *findings) addAt(m mistake, record *tdfront.Record, describe func() tdfront.Diagnostic) {
	f := fs.known[m]
	if f == nil {
		f = &finding{describe().In(record), map[*tdfront.Record]bool{}}
		fs.known[m] = f
		fs.list = append(fs.list, f)
	}
	f.records[record] = true
}

func (fs *findings) sorted() tdfront.Diagnostics {
	var list tdfront.Diagnostics
	for _, f := range fs.list {
		d := f.Diagnostic
		if len(f.records) > 1 {
			d = d.WithNote(d.Pos, "%d records from here have this fault", len(f.records))
		}
		list = append(list, d)
	}
	slices.SortStableFunc(list, func(a, b tdfront.Diagnostic) int {
		return cmp.Or(cmp.Compare(fileName(a.Pos), fileName(b.Pos)), cmp.Compare(a.Pos.Offset(), b.Pos.Offset()))
	})
	return list
}

func fileName(pos tdfront.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	return pos.File().Name()
}

// place returns where n was written if that is within p's own text. A node
// from a class is shared with patterns that are right, so then it returns p's place.
func place(p *model.Pattern, n *model.Node) tdfront.Pos {
	if n.Pos.IsValid() && n.Pos.File() == p.Pos.File() && n.Pos.Offset() >= p.Pos.Offset() {
		return n.Pos
	}
	return p.Pos
}

// site returns the statement that the author would call p's: its def, or the
// outermost defm that led to it.
func site(p *model.Pattern) tdfront.Pos {
	if defms := p.Record.InstantiatedAt(); len(defms) > 0 {
		return defms[len(defms)-1]
	}
	return p.Pos
}

// title names a pattern by its instruction. The article comes before a pattern
// that is not the instruction's own.
func title(article string, p *model.Pattern) string {
	for n := range p.Result.All() {
		if n.Kind != model.InstructionOp {
			continue
		}
		if n.Instruction.Record == p.Record {
			return p.Name
		}
		return article + " pattern for " + n.Instruction.Name
	}
	return article + " pattern"
}

// cite names a pattern with its place, as in "XOR (toy.td:51)".
func cite(p *model.Pattern) string {
	pos := site(p)
	return fmt.Sprintf("%s (%s:%d)", title("the", p), filepath.Base(fileName(pos)), pos.Line())
}
