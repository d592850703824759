package tdfront

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// A Value is one of [Unset], [Bit], [Int], [String], [Bits], [List], [Dag],
// *[Record], [FieldRef] and [Expr]. String spells it as LLVM prints it.
type Value interface {
	String() string
	isValue()
}

func (Unset) isValue()    {}
func (Bit) isValue()      {}
func (Int) isValue()      {}
func (String) isValue()   {}
func (handle) isValue()   {}
func (*Record) isValue()  {}
func (FieldRef) isValue() {}

func (rs *Records) value(v value.Value) Value {
	s := rs.store
	switch s.Kind(v) {
	case value.KindNone:
		return nil
	case value.KindUnset:
		return Unset{}
	case value.KindBit:
		return Bit(v == value.One)
	case value.KindInt:
		n, _ := s.AsInt(v)
		return Int(n)
	case value.KindString:
		return rs.string(v)
	case value.KindDef:
		return &rs.records[v.Index()]
	case value.KindBits:
		return Bits{handle{rs, v}}
	case value.KindList:
		return List{handle{rs, v}}
	case value.KindDag:
		return Dag{handle{rs, v}}
	case value.KindVar:
		return FieldRef{Field: s.SymbolName(s.Node(v).Symbol()), Whole: true}
	case value.KindBitOf:
		if of := s.Operands(s.Node(v))[0]; s.Kind(of) == value.KindVar {
			return FieldRef{Field: s.SymbolName(s.Node(of).Symbol()), Bit: s.Node(v).Index()}
		}
	}
	return Expr{handle{rs, v}}
}

func (rs *Records) string(v value.Value) String {
	text, _ := rs.store.AsString(v)
	n := rs.store.Node(v)
	return String{text, n.IsCode(), rs.sources.pos(n.Pos)}
}

// A handle is a value that stays in the store. The zero handle is empty.
type handle struct {
	records *Records
	value   value.Value
}

// String spells the value as LLVM prints it.
func (h handle) String() string {
	if h.records == nil {
		return "?"
	}
	return h.records.store.Format(h.value)
}

func (h handle) operands() []value.Value {
	if h.records == nil {
		return nil
	}
	return h.records.store.Operands(h.records.store.Node(h.value))
}

// Unset is the value ?.
type Unset struct{}

// String spells the value as LLVM prints it.
func (Unset) String() string { return "?" }

// A Bit is 0 or 1.
type Bit bool

// String spells the value as LLVM prints it.
func (b Bit) String() string {
	if b {
		return "1"
	}
	return "0"
}

// An Int is an integer.
type Int int64

// String spells the value as LLVM prints it.
func (n Int) String() string { return strconv.FormatInt(int64(n), 10) }

// String returns the record's name.
func (r *Record) String() string { return r.Name() }

// A String is a string or a [{ code }] block.
type String struct {
	Text   string
	IsCode bool
	// Pos is where the literal starts or, for a computed string, where one of
	// its pieces or its operator does.
	Pos Pos
}

// String spells the value as LLVM prints it.
func (s String) String() string {
	if s.IsCode {
		return "[{" + s.Text + "}]"
	}
	return `"` + s.Text + `"`
}

// PosAt returns where the byte Text[offset] was written. For a computed
// string it returns s.Pos.
func (s String) PosAt(offset int) Pos {
	if !s.Pos.IsValid() {
		return s.Pos
	}
	source, offset := s.Pos.file.Text()[s.Pos.offset:], max(0, min(offset, len(s.Text)))
	if strings.HasPrefix(source, "[{") {
		return s.Pos.file.Pos(s.Pos.offset + len("[{") + offset)
	}
	if !strings.HasPrefix(source, `"`) {
		return s.Pos
	}
	for i, seen := 1, 0; i < len(source); i++ {
		if source[i] == '"' && seen < len(s.Text) { // an adjacent literal goes on
			rest := strings.TrimLeft(source[i+1:], " \t\n")
			if !strings.HasPrefix(rest, `"`) {
				break
			}
			i = len(source) - len(rest)
			continue
		}
		if seen == offset {
			return s.Pos.file.Pos(s.Pos.offset + i)
		}
		if seen++; source[i] == '\\' {
			i++
		}
	}
	return s.Pos
}

// Bits is a sequence of bits.
type Bits struct{ handle }

// Len returns the width.
func (b Bits) Len() int { return len(b.operands()) }

// At returns bit i, where 0 is the least significant: a [Bit], [Unset],
// a [FieldRef] or an [Expr].
func (b Bits) At(i int) Value { return b.records.value(b.operands()[i]) }

// Uint64 returns the bits as a number, if all are known and it fits.
func (b Bits) Uint64() (uint64, bool) {
	if b.records == nil {
		return 0, false
	}
	n, ok := b.records.store.AsInt(b.value)
	return uint64(n), ok
}

// A List is a list of values.
type List struct{ handle }

// Len returns the number of elements.
func (l List) Len() int { return len(l.operands()) }

// At returns element i.
func (l List) At(i int) Value { return l.records.value(l.operands()[i]) }

// All yields the elements with their indexes.
func (l List) All() iter.Seq2[int, Value] { return indexed(l.Len(), l.At) }

func indexed[T any](count int, at func(int) T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; i < count && yield(i, at(i)); {
			i++
		}
	}
}

// A Dag is an operator with arguments. The zero Dag has neither. Dags that
// are == have the same contents and positions, so a Dag can key a cache.
type Dag struct{ handle }

func (d Dag) view() value.Dag {
	dag, _ := d.records.store.AsDag(d.value)
	return dag
}

func (d Dag) part(i int) Arg {
	dag := d.view()
	name, _ := d.records.store.AsString(dag.Name(i))
	return Arg{d.records.value(dag.Parts[i]), name, d.records.sources.pos(dag.Pos(i))}
}

// Operator returns the operator, or nil if it is not a def.
func (d Dag) Operator() *Record {
	if d.records == nil || !d.operands()[1].IsDef() {
		return nil
	}
	return &d.records.records[d.operands()[1].Index()]
}

// Head returns the operator with its name and position.
func (d Dag) Head() Arg {
	if d.records == nil {
		return Arg{Value: Unset{}}
	}
	return d.part(0)
}

// Pos returns where the operator was written.
func (d Dag) Pos() Pos { return d.Head().Pos }

// Len returns the number of arguments.
func (d Dag) Len() int { return max(0, len(d.operands())-2) }

// Arg returns argument i.
func (d Dag) Arg(i int) Arg { return d.part(i + 1) }

// Args yields the arguments with their indexes.
func (d Dag) Args() iter.Seq2[int, Arg] { return indexed(d.Len(), d.Arg) }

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

// String spells the value as LLVM prints it.
func (r FieldRef) String() string {
	if r.Whole {
		return r.Field
	}
	return r.Field + "{" + strconv.Itoa(r.Bit) + "}"
}

// An Expr is any other expression that could not be evaluated. Classes hold
// them; a def does only in a field that is declared with the keyword field,
// or if it is an instance of the form Class<...>.
type Expr struct{ handle }

// AsInt returns the number that an [Int], a [Bit] or known [Bits] stand for.
func AsInt(v Value) (int64, bool) {
	switch v := v.(type) {
	case Int:
		return int64(v), true
	case Bit:
		if v {
			return 1, true
		}
		return 0, true
	case Bits:
		n, ok := v.Uint64()
		return int64(n), ok
	}
	return 0, false
}
