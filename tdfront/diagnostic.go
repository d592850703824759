package tdfront

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// Severity says how serious a diagnostic is.
type Severity uint8

// The severities.
const (
	Error   = Severity(syntax.Error)
	Warning = Severity(syntax.Warning)
	Note    = Severity(syntax.Note)
)

// String returns "error", "warning" or "note".
func (s Severity) String() string { return [...]string{"error", "warning", "note"}[min(s, Note)] }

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

// Notef returns a note at pos.
func Notef(pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Note, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithNote returns d with one more note.
func (d Diagnostic) WithNote(pos Pos, format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), Notef(pos, format, args...))
	return d
}

// In returns d with a note for each defm that led to r.
func (d Diagnostic) In(r *Record) Diagnostic {
	if r != nil {
		for _, pos := range r.InstantiatedAt() {
			d = d.WithNote(pos, "instantiated by this defm")
		}
	}
	return d
}

// Error returns "file:line:col: severity: message".
func (d Diagnostic) Error() string { return d.heading(palette{}) }

func (d Diagnostic) heading(p palette) string {
	place := ""
	if d.Pos.IsValid() {
		place = d.Pos.String() + ": "
	}
	return p.bold + printable(place) + p.severity[min(d.Severity, Note)] + d.Severity.String() + ": " +
		p.plain + p.bold + printable(d.Message) + p.plain
}

// Diagnostics is a list of diagnostics, and an error.
type Diagnostics []Diagnostic

// Err returns ds if it holds an error, and nil if it holds only warnings and notes.
func (ds Diagnostics) Err() error {
	if slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error }) {
		return ds
	}
	return nil
}

// Error returns a line for each diagnostic and note, without the source.
func (ds Diagnostics) Error() string {
	var lines []string
	for _, d := range ds {
		if lines = append(lines, d.Error()); len(d.Notes) > 0 {
			lines = append(lines, Diagnostics(d.Notes).Error())
		}
	}
	return strings.Join(lines, "\n")
}
