package value

import "github.com/tdgo/tdgo/tdfront/internal/syntax"

// A History lists what declared or set a record's fields, latest first. It
// stands in for a position on each field of each record.
type History struct {
	earlier *History
	// A step is the inheriting of a class, as it was then,
	inherited *History
	layout    *Layout
	// or concerns one field.
	field Symbol
	pos   syntax.Pos
	isLet bool
}

const historyCost = 48

// NoteField records that a declaration or a let at pos set a field of r.
func (s *Store) NoteField(r *Record, field Symbol, pos syntax.Pos, isLet bool) {
	s.Allocate(historyCost)
	r.History = &History{earlier: r.History, field: field, pos: pos, isLet: isLet}
}

// NoteParent records that r has taken the fields of class.
func (s *Store) NoteParent(r, class *Record) {
	if class.History != nil {
		s.Allocate(historyCost)
		r.History = &History{earlier: r.History, inherited: class.History, layout: class.Layout}
	}
}

// LastSet returns where a field got its value.
func (h *History) LastSet(field Symbol) syntax.Pos {
	for h != nil {
		switch {
		case h.inherited == nil && h.field == field:
			return h.pos
		case h.inherited != nil && h.layout.Find(field) >= 0:
			h = h.inherited
		default:
			h = h.earlier
		}
	}
	return syntax.NoPos
}

// Origins finds the positions that LLVM gives fields: that of the record's last
// let, or else that of whatever first brought the field in. It keeps those of classes.
type Origins map[*History][]syntax.Pos

// Of returns a position for each field of layout.
func (o Origins) Of(h *History, layout *Layout) []syntax.Pos {
	positions, settled := make([]syntax.Pos, layout.count), make([]bool, layout.count)
	note := func(field Symbol, pos syntax.Pos, isLet bool) {
		if i := layout.Find(field); !settled[i] {
			positions[i], settled[i] = pos, isLet
		}
	}
	for ; h != nil; h = h.earlier {
		if h.inherited == nil {
			note(h.field, h.pos, h.isLet)
			continue
		}
		if o[h.inherited] == nil {
			o[h.inherited] = o.Of(h.inherited, h.layout)
		}
		for i, pos := range o[h.inherited] {
			note(h.layout.table.fields[i].Name, pos, false)
		}
	}
	return positions
}
