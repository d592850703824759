package tdfront

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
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

// WriteDetailedRecords writes what llvm-tblgen -print-detailed-records does,
// but for its last section, which counts LLVM's own allocations.
func (rs *Records) WriteDetailedRecords(w io.Writer) error {
	p := detailPrinter{stream{w: w}, rs, value.Origins{}}
	p.text("DETAILED RECORDS for file ")
	if start := rs.start(); start.IsValid() {
		p.text(start.file.Name())
	}
	p.text("\n")
	p.heading("Global Variables", len(rs.globals))
	p.text("\n")
	for _, name := range slices.Sorted(maps.Keys(rs.globals)) {
		p.text(name, " = ", rs.store.Format(rs.globals[name]), "\n")
		p.spill()
	}
	p.heading("Classes", len(rs.classes))
	p.each(rs.Classes(), p.record)
	p.heading("Records", len(rs.sortedDefs()))
	p.each(rs.sortedDefs(), p.record)
	return p.flush()
}

type detailPrinter struct {
	stream
	*Records
	origins value.Origins
}

func (p *detailPrinter) heading(title string, count int) {
	p.out = fmt.Appendf(p.out, "\n-------------------- %s (%d) --------------------\n", title, count)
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

func (p *detailPrinter) place(before string, pos syntax.Pos, after string) {
	p.text(before, "|")
	p.out = appendLine(p.out, p.sources.pos(pos))
	p.text("|", after)
}

func (p *detailPrinter) record(def *Record) {
	r, name := def.record, def.Name()
	if name == "" {
		name = `""`
	}
	p.text("\n", name)
	p.place("  ", r.Pos, "\n")
	if places := printedPlaces(r); len(places) > 1 {
		p.text("  Defm sequence:")
		for _, pos := range places {
			p.place(" ", pos, "")
		}
		p.text("\n")
	}
	members := len(r.Values)
	if r.Class != nil {
		members += len(r.Class.Params) // LLVM counts them as fields
		p.section("Template args", len(r.Class.Params), "\n")
		for _, param := range r.Class.Params {
			p.field(param.Field, param.Default, param.Pos)
		}
	}
	p.section("Superclasses", len(r.Lineage.Ancestors), "")
	for i, class := range r.Lineage.Ancestors {
		if slices.Contains(r.Lineage.Parents, class) {
			p.text(" ", p.store.Name(class))
		} else {
			p.text(" (", p.store.Name(class), ")")
		}
		if i == len(r.Lineage.Ancestors)-1 {
			p.text("\n")
		}
	}
	p.section("Fields", members, "\n")
	for i, pos := range p.origins.Of(r.History, r.Layout) {
		p.field(r.Layout.Fields()[i], r.Values[i], pos)
	}
}

func (p *detailPrinter) section(title string, count int, after string) {
	if count == 0 {
		after = " (none)\n"
	}
	p.text("  ", title, ":", after)
}

func (p *detailPrinter) field(field value.Field, v value.Value, pos syntax.Pos) {
	p.out = p.store.AppendField(append(p.out, "    "...), field, v)
	p.place("  ", pos, "\n")
	p.spill()
}
