package tdfront

import (
	"slices"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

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
func (rd *Reader) Bool(r *Record, field string) bool { return read(rd, r, field, "0 or 1", toBool) }

// Int reads an int, a bit or known bits.
func (rd *Reader) Int(r *Record, field string) int64 { return read(rd, r, field, "a number", toInt) }

// Text reads a string or code.
func (rd *Reader) Text(r *Record, field string) string { return read(rd, r, field, "a string", toText) }

// Code reads a string or code, with its position.
func (rd *Reader) Code(r *Record, field string) String {
	return read(rd, r, field, "a string", to[String])
}

// Def reads a def.
func (rd *Reader) Def(r *Record, field string) *Record {
	return read(rd, r, field, "a def", to[*Record])
}

// Bits reads bits, known or not.
func (rd *Reader) Bits(r *Record, field string) Bits { return read(rd, r, field, "bits", to[Bits]) }

// Dag reads a dag.
func (rd *Reader) Dag(r *Record, field string) Dag { return read(rd, r, field, "a dag", to[Dag]) }

// List reads a list.
func (rd *Reader) List(r *Record, field string) List { return read(rd, r, field, "a list", to[List]) }

// Ints reads a list of numbers.
func (rd *Reader) Ints(r *Record, field string) []int64 {
	return read(rd, r, field, "a list of numbers", toListOf(toInt))
}

// Texts reads a list of strings.
func (rd *Reader) Texts(r *Record, field string) []string {
	return read(rd, r, field, "a list of strings", toListOf(toText))
}

// Defs reads a list of defs.
func (rd *Reader) Defs(r *Record, field string) []*Record {
	return read(rd, r, field, "a list of defs", toListOf(to[*Record]))
}

// Dags reads a list of dags.
func (rd *Reader) Dags(r *Record, field string) []Dag {
	return read(rd, r, field, "a list of dags", toListOf(to[Dag]))
}

// A conversion turns a value into a T, if it is one.
type conversion[T any] func(*Records, value.Value) (T, bool)

func to[T Value](rs *Records, v value.Value) (T, bool) {
	converted, ok := rs.value(v).(T)
	return converted, ok
}

func toInt(rs *Records, v value.Value) (int64, bool)   { return rs.store.AsInt(v) }
func toText(rs *Records, v value.Value) (string, bool) { return rs.store.AsString(v) }

func toBool(rs *Records, v value.Value) (bool, bool) {
	n, ok := rs.store.AsInt(v)
	return n == 1, ok && uint64(n) <= 1
}

func toListOf[T any](convert conversion[T]) conversion[[]T] {
	return func(rs *Records, v value.Value) ([]T, bool) {
		elements, ok := rs.store.AsList(v)
		if len(elements) == 0 {
			return nil, ok
		}
		list := make([]T, len(elements))
		for i, element := range elements {
			if list[i], ok = convert(rs, element); !ok {
				return nil, false
			}
		}
		return list, true
	}
}

func read[T any](rd *Reader, r *Record, name, what string, convert conversion[T]) (zero T) {
	if r == nil {
		return zero
	}
	if converted, ok := convert(r.records, r.get(name)); ok {
		return converted
	}
	rd.refuse(r, name, what)
	return zero
}

func (rd *Reader) refuse(r *Record, name, what string) {
	var d Diagnostic
	if field, ok := r.Field(name); !ok {
		var names []string
		for field := range r.Fields() {
			names = append(names, field.Name())
		}
		d = Errorf(r.Pos(), "%s has no field %s%s", r, name, suggest.Hint(name, slices.Values(names)))
	} else if v := r.get(name); v == value.Unset {
		d = Errorf(r.Pos(), "%s needs a value for its field %s", r, name)
	} else {
		d = Errorf(r.Pos(), "field %s of %s must be %s, not %s", name, r, what, r.records.store.Excerpt(v)).
			WithNote(field.Pos(), "it is set here")
	}
	recent := rd.Diagnostics[max(0, len(rd.Diagnostics)-100):] // a field is often read more than once
	if !slices.ContainsFunc(recent, func(old Diagnostic) bool { return old.Pos == d.Pos && old.Message == d.Message }) {
		rd.Diagnostics = append(rd.Diagnostics, d.In(r))
	}
}
