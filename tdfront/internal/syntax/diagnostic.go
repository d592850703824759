package syntax

import (
	"fmt"
	"slices"
)

// Severity says how serious a diagnostic is.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
)

// A Diagnostic is a message about a place in the source. Its Pos means nothing
// without the [FileSet], so tdfront converts it to one that stands alone.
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

// Notef returns a note at pos.
func Notef(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Note, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithNote returns d with one more note.
func (d Diagnostic) WithNote(pos Pos, format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), Notef(pos, format, args...))
	return d
}
