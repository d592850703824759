package tdfront

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"strconv"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A stream is a buffer that is appended to directly, and spilt when it is full.
type stream struct {
	w   io.Writer
	out []byte
	err error
}

func (s *stream) text(pieces ...string) {
	for _, piece := range pieces {
		s.out = append(s.out, piece...)
	}
}

// spill writes the buffer if it is full, and reports whether to go on.
func (s *stream) spill() bool {
	if len(s.out) >= 256<<10 {
		return s.flush() == nil
	}
	return s.err == nil
}

func (s *stream) flush() error {
	if s.err == nil {
		_, s.err = s.w.Write(s.out)
	}
	s.out = s.out[:0]
	return s.err
}

// each calls write for each record, until writing fails.
func (s *stream) each(records []*Record, write func(*Record)) {
	for i := 0; i < len(records) && s.spill(); i++ {
		write(records[i])
	}
}

// WriteRecords writes what llvm-tblgen -print-records does.
func (rs *Records) WriteRecords(w io.Writer) error {
	s := stream{w: w}
	s.text("------------- Classes -----------------\n")
	s.each(rs.Classes(), func(r *Record) { s.out = rs.store.AppendRecord(append(s.out, "class "...), r.record) })
	s.text("------------- Defs -----------------\n")
	s.each(rs.sortedDefs(), func(r *Record) { s.out = rs.store.AppendRecord(append(s.out, "def "...), r.record) })
	return s.flush()
}

// WriteEnums writes what llvm-tblgen -print-enums -class=class does.
func (rs *Records) WriteEnums(w io.Writer, class string) error {
	if err := rs.needClass(class); err != nil {
		return err
	}
	s := stream{w: w}
	s.each(rs.DerivedFrom(class), func(r *Record) { s.text(r.Name(), ", ") })
	s.text("\n")
	return s.flush()
}

func (rs *Records) needClass(class string) error {
	if rs.classes[class] != nil {
		return nil
	}
	return Diagnostics{Errorf(rs.start(), "the description has no class %q%s", class, suggest.Hint(class, maps.Keys(rs.classes)))}
}

// start returns the place for what concerns the whole description.
func (rs *Records) start() Pos {
	if len(rs.sources.files) == 0 {
		return Pos{}
	}
	return rs.sources.files[0].Pos(0)
}

// WriteSets writes what llvm-tblgen -print-sets does: the members of each def
// of the class Set, which are given by its field Elements.
func (rs *Records) WriteSets(w io.Writer) error {
	if err := rs.needClass("Set"); err != nil {
		return err
	}
	sets := NewSets(rs, (*Record).Name)
	sets.ExpandField("Set", "Elements")
	defs := rs.DerivedFrom("Set")
	var mistakes Diagnostics
	seen := map[Pos]bool{}
	for _, def := range defs {
		_, err := sets.expand(def, def.Pos())
		if d := (Diagnostic{}); errors.As(err, &d) && !seen[d.Pos] {
			seen[d.Pos], mistakes = true, append(mistakes, d)
		}
	}
	if mistakes != nil {
		return mistakes
	}
	s := stream{w: w}
	s.each(defs, func(def *Record) {
		s.text(def.Name(), " = [")
		for _, name := range sets.expansions[def].members {
			s.text(" ", name)
		}
		s.text(" ]\n")
	})
	return s.flush()
}

// printedPlaces returns the positions that LLVM gives a record, outermost first.
func printedPlaces(r *value.Record) (places []syntax.Pos) {
	for site := r.Sites; site != nil; site = site.Inner {
		if !site.AroundLoop {
			places = append(places, site.Pos)
		}
	}
	return append(places, r.Pos)
}

// appendLine appends a position as LLVM's reports give it.
func appendLine(out []byte, pos Pos) []byte {
	out = append(append(out, filepath.Base(pos.file.Name())...), ':')
	return strconv.AppendInt(out, int64(pos.Line()), 10)
}
