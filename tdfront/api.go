// Package tdfront reads the TableGen language into records.
package tdfront

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"slices"
)

// Options say what to load.
type Options struct {
	// Roots are read in sequence, as one description.
	Roots []Root
	// FS holds the roots and includes. Nil means the operating system's
	// files, where absolute and ../ paths work too.
	FS fs.FS
	// IncludeDirs are searched in order, as by -I.
	IncludeDirs []string
	// Defines are the preprocessor names that are set, as by -D.
	Defines []string
	// Fallback, if not nil, is the last place searched for roots and includes.
	Fallback fs.FS
	// SuggestIncludes lists files, spelt as an include would spell them,
	// that an error may recommend when one of them declares an unknown class.
	SuggestIncludes []string
}

// A Root is a top file of a description.
type Root struct {
	Name string
	Text []byte // the contents; if nil, the file called Name is read
}

// Load reads a description. If the input is wrong, the error is a
// [Diagnostics]; if ctx ends first, it is the context's error.
func Load(ctx context.Context, options Options) (*Records, error) { return nil, errors.ErrUnsupported }

// Records is a loaded description. It is safe for concurrent readers.
type Records struct{}

// Def returns the def with the given name, or nil.
func (rs *Records) Def(name string) *Record { return nil }

// Class returns the class with the given name, or nil.
func (rs *Records) Class(name string) *Record { return nil }

// Defs returns every def, sorted by the bytes of its name.
func (rs *Records) Defs() []*Record { return nil }

// Classes returns every class, sorted by the bytes of its name.
func (rs *Records) Classes() []*Record { return nil }

// DerivedFrom returns a new slice of the defs that inherit from class, in the
// order of LLVM's getAllDerivedDefinitions. An unknown class has none.
func (rs *Records) DerivedFrom(class string) []*Record { return nil }

// Files returns each file that was read, roots too, in the order of reading.
func (rs *Records) Files() []*File { return nil }

// Diagnostics returns the warnings, and the notes that dump statements made.
func (rs *Records) Diagnostics() Diagnostics { return nil }

// WriteRecords writes what llvm-tblgen -print-records does.
func (rs *Records) WriteRecords(w io.Writer) error { return errors.ErrUnsupported }

// WriteDetailedRecords writes what llvm-tblgen -print-detailed-records does.
func (rs *Records) WriteDetailedRecords(w io.Writer) error { return errors.ErrUnsupported }

// WriteJSON streams what llvm-tblgen -dump-json writes.
func (rs *Records) WriteJSON(w io.Writer) error { return errors.ErrUnsupported }

// WriteEnums writes what llvm-tblgen -print-enums -class=class does.
func (rs *Records) WriteEnums(w io.Writer, class string) error { return errors.ErrUnsupported }

// WriteSets writes what llvm-tblgen -print-sets does.
func (rs *Records) WriteSets(w io.Writer) error { return errors.ErrUnsupported }

// A Record is a def or a class. There is one *Record for each, so pointers
// can be compared and used as map keys. As a [Value] it is a def.
type Record struct{ _ int }

// Name returns the record's name.
func (r *Record) Name() string { return "" }

// ID grows in the order of definition, as LLVM's record IDs do. IDs have gaps.
func (r *Record) ID() int { return 0 }

// IsClass reports whether r is a class and not a def.
func (r *Record) IsClass() bool { return false }

// IsAnonymous reports whether the source gave r no name.
func (r *Record) IsAnonymous() bool { return false }

// IsA reports whether r inherits from the named class. It is false for a nil r.
func (r *Record) IsA(class string) bool { return false }

// Superclasses returns all that r inherits from, each after its own parents.
func (r *Record) Superclasses() []*Record { return nil }

// DirectSuperclasses returns the parents that r's definition lists.
func (r *Record) DirectSuperclasses() []*Record { return nil }

// Pos returns where r was written.
func (r *Record) Pos() Pos { return Pos{} }

// InstantiatedAt returns the defm statements that made r, innermost first.
func (r *Record) InstantiatedAt() []Pos { return nil }

// Value returns the value of a field, or nil if r has no such field.
func (r *Record) Value(field string) Value { return nil }

// IsSet reports whether r has the field, with a value other than ?.
func (r *Record) IsSet(field string) bool { return false }

// Field returns the field with the given name.
func (r *Record) Field(name string) (Field, bool) { return Field{}, false }

// Fields yields r's fields in the order of their declaration.
func (r *Record) Fields() iter.Seq[Field] { return nil }

// A Field is a named, typed value of a record.
type Field struct{ _ int }

// Name returns the field's name.
func (f Field) Name() string { return "" }

// Type returns the declared type as it is spelt, such as "list<Register>".
func (f Field) Type() string { return "" }

// Value returns the field's value.
func (f Field) Value() Value { return nil }

// Pos returns where the field was last set, or else declared.
func (f Field) Pos() Pos { return Pos{} }

// A Value is one of [Unset], [Bit], [Int], [String], [Bits], [List], [Dag],
// *[Record], [FieldRef] and [Expr]. String spells it as LLVM prints it.
type Value interface {
	String() string
	isValue()
}

// Unset is the value ?.
type Unset struct{}

// A Bit is 0 or 1.
type Bit bool

// An Int is an integer.
type Int int64

// A String is a string or a [{ code }] block.
type String struct {
	Text   string
	IsCode bool
	// Pos is where the literal starts or, for a computed string, where one of
	// its pieces or its operator does.
	Pos Pos
}

// PosAt returns where the byte Text[offset] was written. For a computed
// string it returns s.Pos.
func (s String) PosAt(offset int) Pos { return s.Pos }

// Bits is a sequence of bits.
type Bits struct{ _ int }

// Len returns the width.
func (b Bits) Len() int { return 0 }

// At returns bit i, where 0 is the least significant: a [Bit], [Unset],
// a [FieldRef] or an [Expr].
func (b Bits) At(i int) Value { return nil }

// Uint64 returns the bits as a number, if all are known and it fits.
func (b Bits) Uint64() (uint64, bool) { return 0, false }

// A List is a list of values.
type List struct{ _ int }

// Len returns the number of elements.
func (l List) Len() int { return 0 }

// At returns element i.
func (l List) At(i int) Value { return nil }

// All yields the elements with their indexes.
func (l List) All() iter.Seq2[int, Value] { return nil }

// A Dag is an operator with arguments. The zero Dag has neither. Dags that
// are == have the same contents and positions, so a Dag can key a cache.
type Dag struct{ _ int }

// Operator returns the operator, or nil if it is not a def.
func (d Dag) Operator() *Record { return nil }

// Head returns the operator with its name and position.
func (d Dag) Head() Arg { return Arg{} }

// Pos returns where the operator was written.
func (d Dag) Pos() Pos { return Pos{} }

// Len returns the number of arguments.
func (d Dag) Len() int { return 0 }

// Arg returns argument i.
func (d Dag) Arg(i int) Arg { return Arg{} }

// Args yields the arguments with their indexes.
func (d Dag) Args() iter.Seq2[int, Arg] { return nil }

// An Arg is an argument or the operator of a dag.
type Arg struct {
	Value Value  // Unset for a bare $name
	Name  string // without the $; empty if there is none
	Pos   Pos
}

// A FieldRef stands for a field of the same record that has no value, as
// each bit of Inst{31-20} = imm{11-0} does.
type FieldRef struct {
	Field string
	Bit   int  // which bit of the field; 0 if Whole
	Whole bool // the reference has no {index}, as that to a field of type bit
}

// An Expr is any other expression that could not be evaluated. Defs hold one
// only in a field that is declared with the keyword field.
type Expr struct{ _ int }

func (Unset) isValue()    {}
func (Bit) isValue()      {}
func (Int) isValue()      {}
func (String) isValue()   {}
func (Bits) isValue()     {}
func (List) isValue()     {}
func (Dag) isValue()      {}
func (*Record) isValue()  {}
func (FieldRef) isValue() {}
func (Expr) isValue()     {}

func (Unset) String() string    { return "?" }
func (Bit) String() string      { return "" }
func (Int) String() string      { return "" }
func (String) String() string   { return "" }
func (Bits) String() string     { return "" }
func (List) String() string     { return "" }
func (Dag) String() string      { return "" }
func (*Record) String() string  { return "" }
func (FieldRef) String() string { return "" }
func (Expr) String() string     { return "" }

// AsInt returns the number that an [Int], a [Bit] or known [Bits] stand for.
func AsInt(v Value) (int64, bool) { return 0, false }

// A Reader reads fields as Go values. Where a field is missing, unset or of
// another type, it returns the zero value and keeps an error, so that callers
// check once, at the end. Ask [Record.IsSet] first about an optional field.
// A nil record reads as zero with no further error. The zero Reader is ready.
type Reader struct {
	Diagnostics Diagnostics
}

// Err returns the errors so far, or nil.
func (rd *Reader) Err() error { return rd.Diagnostics.Err() }

// Bool reads a bit, or a number that is 0 or 1.
func (rd *Reader) Bool(r *Record, field string) bool { return false }

// Int reads an int, a bit or known bits.
func (rd *Reader) Int(r *Record, field string) int64 { return 0 }

// Text reads a string or code.
func (rd *Reader) Text(r *Record, field string) string { return "" }

// Code reads a string or code, with its position.
func (rd *Reader) Code(r *Record, field string) String { return String{} }

// Def reads a def.
func (rd *Reader) Def(r *Record, field string) *Record { return nil }

// Bits reads bits, known or not.
func (rd *Reader) Bits(r *Record, field string) Bits { return Bits{} }

// Dag reads a dag.
func (rd *Reader) Dag(r *Record, field string) Dag { return Dag{} }

// List reads a list.
func (rd *Reader) List(r *Record, field string) List { return List{} }

// Ints reads a list of numbers.
func (rd *Reader) Ints(r *Record, field string) []int64 { return nil }

// Texts reads a list of strings.
func (rd *Reader) Texts(r *Record, field string) []string { return nil }

// Defs reads a list of defs.
func (rd *Reader) Defs(r *Record, field string) []*Record { return nil }

// Dags reads a list of dags.
func (rd *Reader) Dags(r *Record, field string) []Dag { return nil }

// Sets evaluates the algebra of ordered sets in which register classes are
// written: add, sub, and, shl, trunc, rotl, rotr, decimate, interleave and
// sequence. E is the caller's type of element. It is not safe for concurrent use.
type Sets[E comparable] struct{}

// NewSets returns an evaluator in which a def stands for element(def),
// unless it has been told to expand the def's class.
func NewSets[E comparable](records *Records, element func(*Record) E) *Sets[E] { return nil }

// ExpandField makes each def of class stand for the set in its field.
func (s *Sets[E]) ExpandField(class, field string) {}

// Expand makes each def of class stand for what expand returns. It is called
// once for a def, and may call Evaluate.
func (s *Sets[E]) Expand(class string, expand func(*Record) ([]E, error)) {}

// Evaluate returns the members of a def, a list or a dag, in order and without
// repeats. An error that v has no position for is located at pos.
func (s *Sets[E]) Evaluate(v Value, pos Pos) ([]E, error) { return nil, errors.ErrUnsupported }

// A File is a source file.
type File struct{ _ int }

// Name returns the path by which the file was opened.
func (f *File) Name() string { return "" }

// Text returns the contents, decoded and with \n line ends.
func (f *File) Text() string { return "" }

// Origin says where the file came from.
func (f *File) Origin() Origin { return FromFS }

// IncludedAt returns the include that first read f; it is not valid for a root.
func (f *File) IncludedAt() Pos { return Pos{} }

// An Origin is a place that files come from.
type Origin uint8

// The origins of files.
const (
	FromFS       Origin = iota // Options.FS, or the operating system
	FromFallback               // Options.Fallback
	FromText                   // Root.Text
)

// A Pos is a place in a source file. The zero Pos is no place. It is comparable.
type Pos struct {
	file   *File
	offset int
}

// IsValid reports whether p is a place.
func (p Pos) IsValid() bool { return p.file != nil }

// File returns the file, or nil.
func (p Pos) File() *File { return p.file }

// Offset returns the index of p in the file's Text.
func (p Pos) Offset() int { return p.offset }

// Line returns the line, from 1.
func (p Pos) Line() int { return 0 }

// Column returns the column in bytes, from 1.
func (p Pos) Column() int { return 0 }

// String returns file:line:col.
func (p Pos) String() string { return "" }

// Severity says how serious a diagnostic is.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
)

// A Diagnostic is a message about a place in the source.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Message  string
	Notes    []Diagnostic
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Error, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning at pos.
func Warningf(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Warning, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithNote returns d with one more note.
func (d Diagnostic) WithNote(pos Pos, format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), Diagnostic{Severity: Note, Pos: pos, Message: fmt.Sprintf(format, args...)})
	return d
}

// In returns d with a note for each defm that led to r.
func (d Diagnostic) In(r *Record) Diagnostic { return d }

// Error returns "file:line:col: severity: message".
func (d Diagnostic) Error() string { return d.Message }

// Diagnostics is a list of diagnostics, and an error.
type Diagnostics []Diagnostic

// Err returns ds if it holds an error, and nil if it holds only warnings and notes.
func (ds Diagnostics) Err() error { return nil }

// Error returns a line for each diagnostic and note, without the source.
func (ds Diagnostics) Error() string { return "" }

// Render writes each diagnostic with its source line, a caret, its notes and
// the includes that led to it; with color, in a terminal's colours.
func (ds Diagnostics) Render(w io.Writer, color bool) error { return errors.ErrUnsupported }
