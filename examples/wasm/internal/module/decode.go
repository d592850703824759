package module

import (
	"bytes"
	"slices"
)

type decoder struct {
	reader
	*Module
	bodies uint32
}

// Decode reads a module and validates all of it but the functions' bodies.
// The result refers to source. An error is an [*Error].
func Decode(source []byte) (*Module, error) {
	d := decoder{reader: reader{data: source}, Module: &Module{source: source, Exports: map[string]Ref{}}}
	switch {
	case !bytes.HasPrefix(source, []byte("\x00asm")):
		d.fail("magic header not detected: this is not a binary WebAssembly module")
	case len(source) > maxModuleSize:
		d.fail("the module exceeds the limit of %d bytes", maxModuleSize)
	case d.fixed(8)>>32 != 1:
		d.failAt(4, "unknown binary version")
	}
	d.sections()
	if int(d.imported[FuncKind]+d.bodies) != len(d.Funcs) {
		d.fail("function and code section have inconsistent lengths")
	}
	if d.dataCount != nil && int(*d.dataCount) != len(d.Data) {
		d.fail("data count and data section have inconsistent lengths")
	}
	if d.err != nil {
		return nil, d.err
	}
	return d.Module, nil
}

func (d *decoder) sections() {
	type section struct {
		id   byte
		read func()
	}
	vector := func(what string, read func()) func() { return func() { d.each(what, maxEntries, read) } }
	ahead := []section{ // in the order that they must have
		{1, vector("types", d.funcType)},
		{2, vector("imports", d.importEntry)},
		{3, vector("functions", d.function)},
		{4, vector("tables", d.table)},
		{5, vector("memories", d.memory)},
		{6, vector("globals", d.global)},
		{7, vector("exports", d.export)},
		{8, d.start},
		{9, vector("element segments", d.elementSegment)},
		{12, func() { count := d.u32(); d.dataCount = &count }},
		{10, vector("functions", d.body)},
		{11, d.dataSegments},
	}
	last := byte(len(ahead))
	for d.err == nil && d.left() > 0 {
		start := d.pos
		id, size := d.byte(), d.length()
		d.data = d.source[:d.pos+size]
		switch i := slices.IndexFunc(ahead, func(s section) bool { return s.id == id }); {
		case id == 0: // a custom section
			d.name()
			d.bytes(d.left())
		case id > last:
			d.failAt(start, "malformed section id %d", id)
		case i < 0:
			d.failAt(start, "section %d is repeated or out of order", id)
		default:
			ahead[i].read()
			ahead = ahead[i+1:]
		}
		if d.left() > 0 {
			d.fail("section size mismatch")
		}
		d.data = d.source
	}
}

func (d *decoder) funcType() {
	if d.byte() != 0x60 {
		d.failAt(d.pos-1, "malformed function type")
	}
	var t FuncType
	d.each("parameters", maxArity, func() { t.Params = append(t.Params, d.valueType()) })
	d.each("results", maxArity, func() { t.Results = append(t.Results, d.valueType()) })
	d.Types = append(d.Types, t)
}

func (d *decoder) kind(what string) Kind {
	k := Kind(d.byte())
	if k >= numKinds {
		d.failAt(d.pos-1, "malformed %s kind", what)
		return FuncKind
	}
	return k
}

// known reports whether index is below count, and fails if it is not.
func (d *decoder) known(what string, index uint32, count int) bool {
	if uint64(index) >= uint64(count) {
		d.fail("unknown %s %d", what, index)
	}
	return d.err == nil
}

func (d *decoder) importEntry() {
	from, name, kind := d.name(), d.name(), d.kind("import")
	d.Imports = append(d.Imports, Import{from, name, Ref{kind, d.imported[kind]}})
	d.imported[kind]++
	switch kind {
	case FuncKind:
		d.function()
	case TableKind:
		d.table()
	case MemoryKind:
		d.memory()
	default:
		d.Globals = append(d.Globals, Global{GlobalType: d.globalType()})
	}
}

func (d *decoder) function() {
	f := Func{Type: d.u32()}
	d.known("type", f.Type, len(d.Types))
	d.Funcs = append(d.Funcs, f)
}

func (d *decoder) limits() Limits {
	l := Limits{HasMax: d.flag("limits"), Min: d.u32()}
	if l.HasMax {
		if l.Max = d.u32(); l.Min > l.Max {
			d.fail("size minimum must not be greater than maximum")
		}
	}
	return l
}

func (d *decoder) table() { d.Tables = append(d.Tables, Table{d.refType(), d.limits()}) }

func (d *decoder) memory() {
	l := d.limits()
	if max(l.Min, l.Max) > MaxPages {
		d.fail("memory size must be at most 65536 pages (4GiB)")
	}
	if d.Memories = append(d.Memories, l); len(d.Memories) > 1 {
		d.fail("multiple memories")
	}
}

func (d *decoder) globalType() GlobalType { return GlobalType{d.valueType(), d.flag("mutability")} }

func (d *decoder) global() {
	t := d.globalType()
	d.Globals = append(d.Globals, Global{t, d.constant(t.Type)})
}

// constant reads a constant expression of a type.
func (d *decoder) constant(want Type) (c Const) {
	var in Instr
	var got Type
	count := 0
	for d.instr(&in); in.Op != End && d.err == nil; d.instr(&in) {
		count++
		switch in.Op {
		case I32Const, I64Const, F32Const, F64Const:
			c, got = Const{in.Op, in.Bits}, in.Op.Result()
		case RefNull:
			c, got = Const{in.Op, 0}, in.Type
		case RefFunc:
			c, got = d.reference(in.Index), FuncRef
		case GlobalGet:
			if !d.known("global", in.Index, int(d.imported[GlobalKind])) {
				return c
			}
			if d.Globals[in.Index].Mutable {
				d.failAt(in.Offset, "constant expression required")
			}
			c, got = Const{in.Op, uint64(in.Index)}, d.Globals[in.Index].Type
		default:
			d.failAt(in.Offset, "constant expression required")
		}
	}
	if count != 1 || got != want {
		d.failAt(in.Offset, "type mismatch: the constant expression must give one %v", want)
	}
	return c
}

func (d *decoder) reference(function uint32) Const {
	if d.known("function", function, len(d.Funcs)) {
		d.Funcs[function].Referenced = true
	}
	return Const{RefFunc, uint64(function)}
}

func (d *decoder) export() {
	start := d.pos
	name, ref := d.name(), Ref{d.kind("export"), d.u32()}
	if d.known(ref.Kind.String(), ref.Index, d.count(ref.Kind)) && ref.Kind == FuncKind {
		d.reference(ref.Index)
	}
	if _, ok := d.Exports[name]; ok {
		d.failAt(start, "duplicate export name %q", name)
	}
	d.Exports[name] = ref
}

func (d *decoder) start() {
	start := d.u32()
	d.Start = &start
	if d.known("function", *d.Start, len(d.Funcs)) && !d.TypeOf(*d.Start).Equal(FuncType{}) {
		d.fail("the start function must have no parameters or results")
	}
}

func (d *decoder) elementSegment() {
	const inactive, explicit, expressions = 1, 2, 4
	flags := d.u32()
	s := ElementSegment{Type: FuncRef}
	switch flags &^ expressions {
	case explicit:
		s.Table = d.u32()
		fallthrough
	case 0:
		d.known("table", s.Table, len(d.Tables))
		s.Offset = d.constant(I32)
	case inactive:
		s.Mode = Passive
	case inactive | explicit:
		s.Mode = Declarative
	default:
		d.fail("malformed element segment kind")
	}
	switch {
	case flags&(inactive|explicit) == 0:
	case flags&expressions != 0:
		s.Type = d.refType()
	default:
		d.zero()
	}
	if d.err == nil && s.Mode == Active && d.Tables[s.Table].Element != s.Type {
		d.fail("type mismatch: a segment of %v for a table of %v", s.Type, d.Tables[s.Table].Element)
	}
	d.each("elements", 10*maxEntries, func() {
		if flags&expressions != 0 {
			s.Items = append(s.Items, d.constant(s.Type))
		} else {
			s.Items = append(s.Items, d.reference(d.u32()))
		}
	})
	d.Elements = append(d.Elements, s)
}

func (d *decoder) body() {
	index := d.imported[FuncKind] + d.bodies
	d.bodies++
	size := d.length()
	if size > maxBodySize {
		d.fail("function %d exceeds the limit of %d bytes", index, maxBodySize)
		return
	}
	if int(index) < len(d.Funcs) { // Decode reports a surplus.
		d.Funcs[index].start, d.Funcs[index].end = uint32(d.pos), uint32(d.pos+size)
	}
	d.bytes(size)
}

// dataSegments makes room for them first, as Go's linker writes tens of thousands.
func (d *decoder) dataSegments() {
	ahead := d.reader
	d.Data = slices.Grow(d.Data, min(ahead.length(), maxEntries))
	d.each("data segments", maxEntries, d.dataSegment)
}

func (d *decoder) dataSegment() {
	var s DataSegment
	var memory uint32
	switch d.u32() {
	case 1:
		s.Mode = Passive
	case 2:
		memory = d.u32()
		fallthrough
	case 0:
		d.known("memory", memory, len(d.Memories))
		s.Offset = d.constant(I32)
	default:
		d.fail("malformed data segment kind")
	}
	s.Bytes = d.bytes(d.length())
	d.Data = append(d.Data, s)
}
