package value

import (
	"math/bits"
	"slices"
)

// A Field is the declaration of a field.
type Field struct {
	Name   Symbol
	Type   Type
	Marked bool // by the keyword field, which lets it stay unresolved
}

// A Layout is a list of fields, shared by the records that have it. Layouts
// that extend one another share a table, of which each sees a prefix.
type Layout struct {
	table *fieldTable
	count int
}

type fieldTable struct {
	fields []Field
	index  []int32 // a hash table of positions in fields, plus one
}

// Fields returns the fields in the order of their declaration.
func (l *Layout) Fields() []Field { return l.table.fields[:l.count] }

// Find returns the index of a field, or -1.
func (l *Layout) Find(name Symbol) int {
	if l.count == 0 {
		return -1
	}
	if i := int(*l.table.slot(name)) - 1; i < l.count {
		return i
	}
	return -1
}

func (t *fieldTable) slot(name Symbol) *int32 {
	mask := uint32(len(t.index) - 1)
	for i := uint32(uint64(name) * 0x9E3779B97F4A7C15 >> 32); ; i++ {
		if slot := &t.index[i&mask]; *slot == 0 || t.fields[*slot-1].Name == name {
			return slot
		}
	}
}

// extend returns the layout of l's fields and then added.
func (s *Store) extend(l *Layout, added ...Field) *Layout {
	const fieldCost = 32
	t, indexed := l.table, l.count
	if l.count < len(t.fields) {
		s.Allocate(fieldCost * l.count)
		t = &fieldTable{fields: slices.Clip(l.Fields())}
	}
	s.Allocate(64 + fieldCost*len(added))
	t.fields = append(t.fields, added...)
	if room := len(t.fields) * 3 / 2; room >= len(t.index) {
		t.index, indexed = make([]int32, 1<<bits.Len(uint(room))), 0
	}
	for i := indexed; i < len(t.fields); i++ {
		*t.slot(t.fields[i].Name) = int32(i + 1)
	}
	return &Layout{t, len(t.fields)}
}

type extension struct {
	from  *Layout
	added Field
}

// AddField adds a field that r does not have.
func (s *Store) AddField(r *Record, field Field, v Value) {
	key := extension{r.Layout, field}
	layout := s.extensions[key]
	if layout == nil {
		layout = s.extend(r.Layout, field)
		s.extensions[key] = layout
	}
	r.Layout, r.Values = layout, append(r.Values, v)
}

// A Merge says how to add the fields of a parent to those of a record.
type Merge struct {
	Layout *Layout
	Slots  []int32 // where each of the parent's fields goes
}

// Merge returns the merge of parent's fields into those of l.
func (s *Store) Merge(l, parent *Layout) *Merge {
	key := [2]*Layout{l, parent}
	if m := s.merges[key]; m != nil {
		return m
	}
	s.Allocate(64 + 4*parent.count)
	m := &Merge{Layout: l, Slots: make([]int32, parent.count)}
	var added []Field
	for i, field := range parent.Fields() {
		slot := l.Find(field.Name)
		if slot < 0 {
			slot = l.count + len(added)
			added = append(added, field)
		}
		m.Slots[i] = int32(slot)
	}
	if added != nil {
		m.Layout = s.extend(l, added...)
	}
	s.merges[key] = m
	return m
}
