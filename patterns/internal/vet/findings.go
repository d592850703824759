package vet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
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

// family is the records that one statement makes of one written def.
type family struct {
	written tdfront.Pos
	site    tdfront.Pos // the outermost defm, or else the def
}

func familyOf(def *model.Def) family {
	if defms := def.Record.InstantiatedAt(); len(defms) > 0 {
		return family{def.Pos, defms[len(defms)-1]}
	}
	return family{def.Pos, def.Pos}
}

type mistake struct {
	fault fault
	family
}

// findings keeps one finding for each fault of a family, however many records,
// modes and variants it has.
type findings struct {
	list  []*finding
	known map[mistake]*finding
}

type finding struct {
	mistake
	diagnostic tdfront.Diagnostic
	first      *tdfront.Record
	records    map[*tdfront.Record]bool
}

func newFindings() *findings { return &findings{known: map[mistake]*finding{}} }

// add reports a fault of a record. It calls describe only for a new finding.
func (fs *findings) add(fault fault, def *model.Def, describe func() tdfront.Diagnostic) {
	fs.addAt(mistake{fault, familyOf(def)}, def.Record, describe)
}

func (fs *findings) addAt(m mistake, record *tdfront.Record, describe func() tdfront.Diagnostic) {
	f := fs.known[m]
	if f == nil {
		f = &finding{m, describe(), record, map[*tdfront.Record]bool{}}
		fs.known[m] = f
		fs.list = append(fs.list, f)
	}
	f.records[record] = true
}

// blame is a fault at the place that is to be corrected.
type blame struct {
	fault fault
	pos   tdfront.Pos
}

// blames decides for each finding whether the def or the defm is at fault. It
// is the def if every use of its multiclass has the fault, unless there is just
// one use, and all of that has it.
func (fs *findings) blames(patterns []*model.Pattern) []blame {
	families, faulty := map[tdfront.Pos]int{}, map[blame]int{}
	if slices.ContainsFunc(fs.list, func(f *finding) bool { return f.site != f.written }) {
		seen := map[family]bool{}
		for _, p := range patterns {
			if f := familyOf(p.Def); !seen[f] {
				seen[f] = true
				families[f.written]++
				families[f.site]++
			}
		}
	}
	for _, f := range fs.list {
		faulty[blame{f.fault, f.written}]++
		faulty[blame{f.fault, f.site}]++
	}
	blames := make([]blame, len(fs.list))
	for i, f := range fs.list {
		def, defm := blame{f.fault, f.written}, blame{f.fault, f.site}
		blames[i] = def
		if faulty[def] < families[f.written] || families[f.written] == 1 && faulty[defm] >= families[f.site] {
			blames[i] = defm
		}
	}
	return blames
}

// merged returns one diagnostic for each fault at each place, in order.
func (fs *findings) merged(patterns []*model.Pattern) tdfront.Diagnostics {
	blames := fs.blames(patterns)
	records := map[blame]int{}
	for i, f := range fs.list {
		records[blames[i]] += len(f.records)
	}
	var list tdfront.Diagnostics
	for i, f := range fs.list {
		count := records[blames[i]]
		if count == 0 {
			continue
		}
		delete(records, blames[i])
		d := f.diagnostic
		if blames[i].pos == f.written {
			d = d.In(f.first)
		} else {
			d = d.WithNote(d.Pos, "the pattern is written here")
			d.Pos = f.site
		}
		if count > 1 {
			d = d.WithNote(d.Pos, "%d records from here have this fault", count)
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
	pos := familyOf(p.Def).site
	return fmt.Sprintf("%s (%s:%d)", title("the", p), filepath.Base(fileName(pos)), pos.Line())
}
