package read

import (
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/tdfront"
)

// fields reads the fields of records and collects the errors.
type fields struct{ tdfront.Reader }

// errorf reports an error at a field of def, or at def if it has no such field.
func (f *fields) errorf(def *tdfront.Record, field, format string, args ...any) {
	f.errorAt(def, optional.Pos(def, field), format, args...)
}

// errorAt reports an error in def at pos, which may be in one of its classes.
func (f *fields) errorAt(def *tdfront.Record, pos tdfront.Pos, format string, args ...any) {
	f.Diagnostics = append(f.Diagnostics, Within(def, tdfront.Errorf(pos, format, args...)))
}

// Within adds to a diagnostic the notes that lead to def, if it is elsewhere.
func Within(def *tdfront.Record, d tdfront.Diagnostic) tdfront.Diagnostic {
	switch at := def.Pos(); {
	case !d.Pos.IsValid():
		d.Pos = at
	case d.Pos.File() != at.File() || d.Pos.Offset() < at.Offset():
		name := def.Name()
		if def.IsAnonymous() {
			name = "this record"
		}
		d = d.WithNote(at, "in %s", name)
	}
	return d.In(def)
}

// lookUp returns the value of each def in a list field, which may be absent.
func lookUp[T any](f *fields, def *tdfront.Record, field string, values map[*tdfront.Record]*T) []*T {
	list, _ := def.Value(field).(tdfront.List)
	if list.Len() == 0 {
		return nil
	}
	found := make([]*T, 0, list.Len())
	for i := range list.Len() {
		element, _ := list.At(i).(*tdfront.Record)
		if value := values[element]; value != nil {
			found = append(found, value)
		} else {
			f.errorf(def, field, "%s of %s cannot hold %s", field, def.Name(), list.At(i))
		}
	}
	return found
}

// optionalDefs reads a list of defs that may be absent or unset.
func (f *fields) optionalDefs(def *tdfront.Record, field string) []*tdfront.Record {
	if !def.IsSet(field) {
		return nil
	}
	return f.Defs(def, field)
}
