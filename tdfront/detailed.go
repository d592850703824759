package tdfront

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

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
