package assemble

import (
	"encoding/binary"

	"github.com/tdgo/tdgo/runtime"
)

// The sizes of what follows the instructions, which is also their order and alignment.
const (
	constantSize = 16 // as DAG.ConstantPool promises
	addressSize  = 8
	entrySize    = 4
)

type data struct {
	constants pool[int64]
	addresses pool[runtime.Symbol]
	tables    []table
	entries   []Label
}

// A table is entries[start:end].
type table struct {
	label      Label
	start, end int32
}

// A pool holds each value once, in the order of their first uses.
type pool[T comparable] struct {
	values []T
	labels map[T]Label
}

func (p *pool[T]) reset() {
	// Clearing the map would cost as much as the largest function so far.
	for _, v := range p.values {
		delete(p.labels, v)
	}
	p.values = p.values[:0]
}

func (p *pool[T]) find(a *Assembler, v T) Label {
	l, ok := p.labels[v]
	if !ok {
		if p.labels == nil {
			p.labels = map[T]Label{}
		}
		l = a.NewLabel()
		p.labels[v], p.values = l, append(p.values, v)
	}
	return l
}

func (d *data) reset() {
	d.constants.reset()
	d.addresses.reset()
	d.tables, d.entries = d.tables[:0], d.entries[:0]
}

func (a *Assembler) constant(bits int64) Label { return a.data.constants.find(a, bits) }

func (a *Assembler) address(s runtime.Symbol) Label { return a.data.addresses.find(a, s) }

// NewTable starts a table of distances from its own start.
func (a *Assembler) NewTable() Label {
	l, at := a.NewLabel(), int32(len(a.data.entries))
	a.data.tables = append(a.data.tables, table{l, at, at})
	return l
}

// AddEntry extends the newest table.
func (a *Assembler) AddEntry(to Label) {
	a.data.entries = append(a.data.entries, to)
	a.data.tables[len(a.data.tables)-1].end++
}

// addData makes room for the data. Text has it in another form, so it adds no lines.
func (a *Assembler) addData() {
	d, lines := &a.data, len(a.lines)
	align := func(count int, size Label) {
		if count > 0 {
			a.addGap(zeros, size)
		}
	}
	align(len(d.constants.values), constantSize)
	for _, bits := range d.constants.values {
		a.Mark(d.constants.labels[bits])
		a.fixed = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(a.fixed, uint64(bits)), 0)
	}
	align(len(d.addresses.values), addressSize)
	for _, symbol := range d.addresses.values {
		l := d.addresses.labels[symbol]
		a.Mark(l)
		a.Uses = append(a.Uses, Use{At: l, Symbol: symbol})
		a.fixed = append(a.fixed, make([]byte, addressSize)...)
	}
	align(len(d.tables), entrySize)
	for _, t := range d.tables {
		a.Mark(t.label)
		a.fixed = append(a.fixed, make([]byte, entrySize*(t.end-t.start))...)
	}
	a.lines = a.lines[:lines]
}

func (a *Assembler) fillTables(code []byte) {
	for _, t := range a.data.tables {
		start := a.Offset(t.label)
		for i, to := range a.data.entries[t.start:t.end] {
			binary.LittleEndian.PutUint32(code[int(start)+entrySize*i:], uint32(a.Offset(to)-start))
		}
	}
}
