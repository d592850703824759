package model

// A Mode is a hardware mode. It holds when all its predicates do. The default
// mode has none, and stands for each mode that is not named.
type Mode struct {
	Def
	Index      int // in Target.Modes; 0 for the default mode
	Predicates []*Predicate
	Features   string // what older descriptions have in place of Predicates, as in "+64bit"
}

// IsDefault reports whether m is the default mode.
func (m *Mode) IsDefault() bool { return m.Index == 0 }

// A ByMode is a value that may differ between hardware modes, sorted by mode.
// One that does not differ has a single entry, for the default mode.
type ByMode[T any] []InMode[T]

// An InMode is the value of a [ByMode] in one mode.
type InMode[T any] struct {
	Mode  *Mode
	Value T
}

// In returns the value for mode m, or else that for the default mode, or else
// the zero value. A nil m means the default mode.
func (b ByMode[T]) In(m *Mode) T {
	var value T
	for _, entry := range b {
		if entry.Mode == m || entry.Mode.IsDefault() {
			value = entry.Value
		}
	}
	return value
}
