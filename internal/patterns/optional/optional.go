// Package optional reads the fields that a record may lack or leave unset, as
// those of other versions of LLVM do. A [tdfront.Reader] reads the ones that it must have.
package optional

import "github.com/tdgo/tdgo/tdfront"

// Text reads a string or code, or returns "".
func Text(def *tdfront.Record, field string) string {
	s, _ := def.Value(field).(tdfront.String)
	return s.Text
}

// Int reads an int, a bit or known bits, or returns otherwise.
func Int(def *tdfront.Record, field string, otherwise int) int {
	if n, ok := tdfront.AsInt(def.Value(field)); ok {
		return int(n)
	}
	return otherwise
}

// IsTrue reports whether a bit is 1. One that is absent or unset is neither true nor false.
func IsTrue(def *tdfront.Record, field string) bool { return Int(def, field, 0) != 0 }

// IsFalse reports whether a bit is 0.
func IsFalse(def *tdfront.Record, field string) bool { return Int(def, field, 1) == 0 }

// Def reads a def, or returns nil.
func Def(def *tdfront.Record, field string) *tdfront.Record {
	other, _ := def.Value(field).(*tdfront.Record)
	return other
}

// Values returns the elements of a list.
func Values(def *tdfront.Record, field string) (values []tdfront.Value) {
	list, _ := def.Value(field).(tdfront.List)
	for _, v := range list.All() {
		values = append(values, v)
	}
	return values
}

// Defs returns those elements of a list that are defs.
func Defs(def *tdfront.Record, field string) (defs []*tdfront.Record) {
	for _, v := range Values(def, field) {
		if other, ok := v.(*tdfront.Record); ok {
			defs = append(defs, other)
		}
	}
	return defs
}

// Pos returns where a field was last set, or else where def is written.
func Pos(def *tdfront.Record, field string) tdfront.Pos {
	if found, ok := def.Field(field); ok && found.Pos().IsValid() {
		return found.Pos()
	}
	return def.Pos()
}
