package emitted

import (
	"sort"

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
	Spans     []Span // by Start
}

// A Span is a piece of a Go block in the source of a draft.
type Span struct {
	Start, Len int // in the source
	Block      tdfront.String
	Offset     int  // in the block
	IsRespelt  bool // so only its start has a place in the block
}

// Locate returns the place in the description that an offset in d.Source comes
// from: the end of the last block, for code between blocks. It reports false
// for what precedes them all.
func (d *Draft) Locate(offset int) (tdfront.Pos, bool) {
	i := sort.Search(len(d.Spans), func(i int) bool { return d.Spans[i].Start > offset }) - 1
	if i < 0 {
		return tdfront.Pos{}, false
	}
	s := d.Spans[i]
	within := min(offset-s.Start, s.Len)
	if s.IsRespelt {
		within = 0
	}
	return s.Block.PosAt(s.Offset + within), true
}
