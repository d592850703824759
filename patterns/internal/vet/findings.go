package vet

import (
	"cmp"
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

func familyOf(def *model.Def) family { return family{def.Pos, def.Site()} }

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
