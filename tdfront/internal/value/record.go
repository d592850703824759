package value

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// A Record is a class, a def, or the prototype of defs in a multiclass or a
// loop. All but its values is shared with other records.
type Record struct {
	Name Value
	Ref  Value  // the handle, once the record is registered
	ID   uint32 // in the order of making
	Pos  syntax.Pos

	Anonymous bool
	Shadowed  bool // an earlier def has the same name
	Broken    bool // it had an error, so its values mean nothing
	Partial   bool // it lacks fields or parents because of an error

	Class   *Class // nil for a def
	Lineage *Lineage
	Layout  *Layout
	Values  []Value // one for each field of Layout
	History *History
	Sites   *Site
	Checks  []Check
}

// A Class is what a class has beyond a def.
type Class struct {
	Template
	Type    Type
	derived bool // some record inherits from it
}

// A Template is the arguments of a class or a multiclass.
type Template struct {
	Params []Param
	Self   Symbol // what NAME stands for
}

// A Param is a template argument.
type Param struct {
	Field
	Short   string // the name as it was written
	Default Value
	Pos     syntax.Pos
	Used    bool
}

// A Check is an assert or, if it has no condition, a dump.
type Check struct {
	Pos           syntax.Pos
	Cond, Message Value
}

// A Site is a defm that a record came through.
type Site struct {
	Pos syntax.Pos
	// AroundLoop is set if the record is in a loop of the multiclass. LLVM
	// leaves such a defm out of the positions that it prints.
	AroundLoop bool
	Inner      *Site
}

// Positions returns s and the sites within it, innermost first.
func (s *Site) Positions() []syntax.Pos {
	var positions []syntax.Pos
	for ; s != nil; s = s.Inner {
		positions = append(positions, s.Pos)
	}
	slices.Reverse(positions)
	return positions
}

// recordCost is the memory of a record without its values.
const recordCost = 192

// NewRecord returns a record with no fields and no parents.
func (s *Store) NewRecord(name Value, pos syntax.Pos) *Record {
	r := s.Copy(&Record{Lineage: s.noLineage, Layout: s.emptyLayout})
	r.Name, r.Pos = name, pos
	return r
}

// NewClass returns a registered class with no fields and no parents.
func (s *Store) NewClass(name string, pos syntax.Pos) *Record {
	r := s.NewRecord(s.String(name, false, pos), pos)
	s.Register(r)
	r.Class = &Class{Template{Self: s.ArgumentSymbol(name + ":NAME")}, s.recordType([]*Record{r}), false}
	return r
}

// Copy returns an unregistered record like r, with the next ID.
func (s *Store) Copy(r *Record) *Record {
	s.Charge(8 + len(r.Values)/8)
	s.Allocate(recordCost + 4*len(r.Values) + 12*len(r.Checks))
	s.lastID++
	c := *r
	c.ID, c.Ref, c.Class = s.lastID, None, nil
	c.Values, c.Checks = slices.Clone(r.Values), slices.Clone(r.Checks)
	return &c
}

// Register gives r a handle.
func (s *Store) Register(r *Record) {
	if len(s.records) == MaxRecords {
		exceed("there are more records than the limit of %d", MaxRecords)
	}
	r.Ref = Value(len(s.records))<<tagBits | tagDef
	s.records = Append(s.records, r)
}

// Record returns the record that a def value, or the Ref of a class, stands for.
func (s *Store) Record(v Value) *Record { return s.records[v>>tagBits] }

// Records returns the registered records.
func (s *Store) Records() []*Record { return s.records }

// Index returns where a def is in [Store.Records].
func (v Value) Index() int { return int(v >> tagBits) }

// Name returns the name of r, or the spelling of a name that is not known yet.
func (s *Store) Name(r *Record) string {
	if name, ok := s.AsString(r.Name); ok {
		return name
	}
	return s.Excerpt(r.Name)
}

// Def returns the def with the given name, or nil.
func (s *Store) Def(name string) *Record {
	v := s.defs.Find(uint32(maphash.String(s.seed, name)), func(v Value) bool { return s.Name(s.Record(v)) == name })
	if v == None {
		return nil
	}
	return s.Record(v)
}

// Define lets [Store.Def] find a registered record, whose name is a new string.
func (s *Store) Define(r *Record) {
	name := s.Node(r.Name)
	s.noteName(int(name.count))
	s.defs.Add(name.hash, r.Ref)
	s.WeighValues(r.Name)
	s.Weigh(r)
}

// Get returns the value of a field, or None.
func (r *Record) Get(field Symbol) Value {
	if i := r.Layout.Find(field); i >= 0 {
		return r.Values[i]
	}
	return None
}

// IsA reports whether r inherits from class.
func (r *Record) IsA(class *Record) bool { return slices.Contains(r.Lineage.Ancestors, class) }

// A Lineage is a list of parents, shared by the records that have it.
type Lineage struct {
	Parents []*Record
	// Ancestors holds each parent after its own ancestors. A class that is
	// reached in two ways is there twice.
	Ancestors []*Record
	Type      Type // of a def with these parents
}

type descent struct {
	from   *Lineage
	parent *Record
}

// AddParent makes class the last parent of r. It adds no fields.
func (s *Store) AddParent(r, class *Record) {
	key := descent{r.Lineage, class}
	lineage := s.descents[key]
	if lineage == nil {
		lineage = &Lineage{Parents: append(slices.Clip(r.Lineage.Parents), class)}
		s.Charge(8 * len(lineage.Parents))
		lineage.Type = s.recordType(lineage.Parents)
		s.findAncestors(lineage)
		s.descents[key] = lineage
	}
	r.Lineage, class.Class.derived = lineage, true
	if r.Class != nil && r.Class.derived { // it was declared ahead and used as a parent
		for _, lineage := range s.descents {
			lineage.Ancestors = nil
		}
		for _, lineage := range s.descents {
			s.findAncestors(lineage)
		}
	}
}

func (s *Store) findAncestors(lineage *Lineage) {
	if lineage.Ancestors != nil {
		return
	}
	for _, parent := range lineage.Parents {
		s.findAncestors(parent.Lineage)
		CheckListLength(int64(len(lineage.Ancestors) + len(parent.Lineage.Ancestors) + 1))
		s.Allocate(32 + 12*len(parent.Lineage.Ancestors))
		lineage.Ancestors = append(append(lineage.Ancestors, parent.Lineage.Ancestors...), parent)
	}
}

// CompareNames orders names as LLVM does for its back ends: by their bytes,
// except that a longer run of digits comes after a shorter one.
func CompareNames(a, b string) int {
	common := 0
	for common < len(a) && common < len(b) && a[common] == b[common] {
		common++
	}
	inNumber := common > 0 && leadingDigits(a[common-1:common]) > 0
	a, b = a[common:], b[common:]
	if x, y := leadingDigits(a), leadingDigits(b); x != y && (inNumber || x > 0 && y > 0) {
		return x - y
	}
	return strings.Compare(a, b)
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}
