package tdfront

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tdgo/tdgo/tdfront/internal/eval"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// Records is a loaded description. It is safe for concurrent readers.
type Records struct {
	store       *value.Store
	sources     *sources
	records     []Record // in the order of store.Records
	classes     map[string]*value.Record
	globals     map[string]value.Value
	diagnostics Diagnostics
	sortedDefs  func() []*Record
	lineages    func() map[*value.Lineage][]*Record // the defs that have each
}

func newRecords(d eval.Description, sources *sources, diagnostics Diagnostics) *Records {
	d.Store.Freeze()
	rs := &Records{store: d.Store, sources: sources, classes: d.Classes, globals: d.Globals, diagnostics: diagnostics}
	rs.records = make([]Record, len(d.Store.Records()))
	for i, r := range d.Store.Records() {
		rs.records[i] = Record{rs, r}
	}
	rs.sortedDefs = sync.OnceValue(func() []*Record { return sortedBy(rs.filter(false), (*Record).Name, strings.Compare) })
	rs.lineages = sync.OnceValue(rs.groupByLineage)
	return rs
}

func (rs *Records) wrap(r *value.Record) *Record {
	if r == nil {
		return nil
	}
	return &rs.records[r.Ref.Index()]
}

func (rs *Records) wrapAll(list []*value.Record) []*Record {
	wrapped := make([]*Record, len(list))
	for i, r := range list {
		wrapped[i] = rs.wrap(r)
	}
	return wrapped
}

func (rs *Records) filter(classes bool) (list []*Record) {
	for i := range rs.records {
		if r := &rs.records[i]; r.IsClass() == classes && !r.record.Shadowed {
			list = append(list, r)
		}
	}
	return list
}

func (rs *Records) groupByLineage() map[*value.Lineage][]*Record {
	groups := map[*value.Lineage][]*Record{}
	for _, def := range rs.filter(false) {
		groups[def.record.Lineage] = append(groups[def.record.Lineage], def)
	}
	return groups
}

// instances returns a new slice of the defs of a class, in no order.
func (rs *Records) instances(name string) (defs []*Record) {
	if class := rs.classes[name]; class != nil {
		for lineage, group := range rs.lineages() {
			if slices.Contains(lineage.Ancestors, class) {
				defs = value.Append(defs, group...)
			}
		}
	}
	return defs
}

// sortedBy sorts list by keys that it works out once, and returns it.
func sortedBy[K any](list []*Record, key func(*Record) K, compare func(a, b K) int) []*Record {
	type keyed struct {
		key    K
		record *Record
	}
	pairs := make([]keyed, len(list))
	for i, r := range list {
		pairs[i] = keyed{key(r), r}
	}
	slices.SortFunc(pairs, func(a, b keyed) int { return compare(a.key, b.key) })
	for i := range pairs {
		list[i] = pairs[i].record
	}
	return list
}

// Def returns the def with the given name, or nil.
func (rs *Records) Def(name string) *Record { return rs.wrap(rs.store.Def(name)) }

// Class returns the class with the given name, or nil.
func (rs *Records) Class(name string) *Record { return rs.wrap(rs.classes[name]) }

// Defs returns every def, sorted by the bytes of its name.
func (rs *Records) Defs() []*Record { return slices.Clone(rs.sortedDefs()) }

// Classes returns every class, sorted by the bytes of its name.
func (rs *Records) Classes() []*Record {
	return sortedBy(rs.filter(true), (*Record).Name, strings.Compare)
}

// DerivedFrom returns a new slice of the defs that inherit from class, in the
// order of LLVM's getAllDerivedDefinitions: by name, with R2 before R10.
// An unknown class has none.
func (rs *Records) DerivedFrom(class string) []*Record {
	return sortedBy(rs.instances(class), (*Record).Name, value.CompareNames)
}

// Instances is like DerivedFrom, but in the order of [Record.ID].
func (rs *Records) Instances(class string) []*Record {
	return sortedBy(rs.instances(class), (*Record).ID, cmp.Compare[int])
}

// Files returns each file that was read, roots too, in the order of reading.
// One that was read several times is listed once.
func (rs *Records) Files() (files []*File) {
	seen := map[place]bool{}
	for _, file := range rs.sources.files {
		if p := (place{file.origin, file.Name()}); !seen[p] {
			seen[p], files = true, append(files, file)
		}
	}
	return files
}

// Diagnostics returns the warnings, and the notes that dump statements made.
func (rs *Records) Diagnostics() Diagnostics { return slices.Clone(rs.diagnostics) }

// A Record is a def or a class. There is one *Record for each, so pointers
// can be compared and used as map keys. As a [Value] it is a def.
type Record struct {
	records *Records
	record  *value.Record
}

// Name returns the record's name.
func (r *Record) Name() string { return r.records.store.Name(r.record) }

// ID grows in the order of definition, as LLVM's record IDs do. IDs have gaps.
func (r *Record) ID() int { return int(r.record.ID) }

// IsClass reports whether r is a class and not a def.
func (r *Record) IsClass() bool { return r.record.Class != nil }

// IsAnonymous reports whether the source gave r no name.
func (r *Record) IsAnonymous() bool { return r.record.Anonymous }

// IsA reports whether r inherits from the named class. It is false for a nil r.
func (r *Record) IsA(class string) bool { return r != nil && r.record.IsA(r.records.classes[class]) }

// Superclasses returns all that r inherits from, each after its own parents.
func (r *Record) Superclasses() []*Record { return r.records.wrapAll(r.record.Lineage.Ancestors) }

// DirectSuperclasses returns the parents that r's definition lists.
func (r *Record) DirectSuperclasses() []*Record { return r.records.wrapAll(r.record.Lineage.Parents) }

// Pos returns where r was written.
func (r *Record) Pos() Pos { return r.records.sources.pos(r.record.Pos) }

// InstantiatedAt returns the defm statements that made r, innermost first.
func (r *Record) InstantiatedAt() (sites []Pos) {
	for _, pos := range r.record.Sites.Positions() {
		sites = append(sites, r.records.sources.pos(pos))
	}
	return sites
}

// Value returns the value of a field, or nil if r has no such field.
func (r *Record) Value(field string) Value { return r.records.value(r.get(field)) }

// IsSet reports whether r has the field, with a value other than ?.
func (r *Record) IsSet(field string) bool {
	v := r.get(field)
	return v != value.None && v != value.Unset
}

func (r *Record) get(name string) value.Value {
	if field, ok := r.Field(name); ok {
		return r.record.Values[field.index]
	}
	return value.None
}

// Field returns the field with the given name. A nil r has none.
func (r *Record) Field(name string) (Field, bool) {
	if r == nil {
		return Field{}, false
	}
	if symbol, ok := r.records.store.LookupSymbol(name); ok {
		if i := r.record.Layout.Find(symbol); i >= 0 {
			return Field{r, i}, true
		}
	}
	return Field{}, false
}

// Fields yields r's fields in the order of their declaration.
func (r *Record) Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for i := range r.record.Values {
			if !yield(Field{r, i}) {
				return
			}
		}
	}
}

// A Field is a named, typed value of a record.
type Field struct {
	of    *Record
	index int
}

func (f Field) declaration() value.Field { return f.of.record.Layout.Fields()[f.index] }

// Name returns the field's name.
func (f Field) Name() string { return f.of.records.store.SymbolName(f.declaration().Name) }

// Type returns the declared type as it is spelt, such as "list<Register>".
func (f Field) Type() string { return f.of.records.store.TypeName(f.declaration().Type) }

// Value returns the field's value.
func (f Field) Value() Value { return f.of.records.value(f.of.record.Values[f.index]) }

// Pos returns where the field was last set, or else declared. That of the zero
// Field is not valid.
func (f Field) Pos() Pos {
	if f.of == nil {
		return Pos{}
	}
	return f.of.records.sources.pos(f.of.record.History.LastSet(f.declaration().Name))
}
