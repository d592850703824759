package tdfront

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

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

// WithNote returns d with one more note.
func (d Diagnostic) WithNote(pos Pos, format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), Diagnostic{Severity: Note, Pos: pos, Message: fmt.Sprintf(format, args...)})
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

// A palette holds a terminal's escape sequences. The zero palette has no colours.
type palette struct {
	plain, bold, caret string
	severity           [Note + 1]string
}

// Render writes each diagnostic with its source line, a caret, its notes and
// the includes that led to it; with color, in a terminal's colours.
func (ds Diagnostics) Render(w io.Writer, color bool) error {
	var p palette
	if color {
		p = palette{"\x1b[0m", "\x1b[1m", "\x1b[1;32m", [...]string{"\x1b[1;31m", "\x1b[1;35m", "\x1b[1;36m"}}
	}
	out := bufio.NewWriter(w)
	var lastFile *File
	for _, d := range ds {
		d.render(out, p)
		if file := d.Pos.file; file != nil && file != lastFile {
			for pos := file.includedAt; pos.IsValid(); pos = pos.file.includedAt {
				fmt.Fprintln(out, Diagnostic{Severity: Note, Pos: pos, Message: "included from here"}.heading(p))
			}
		}
		lastFile = d.Pos.file
	}
	return out.Flush()
}

func (d Diagnostic) render(out *bufio.Writer, p palette) {
	fmt.Fprintln(out, d.heading(p))
	if d.Pos.IsValid() {
		before, after := excerpt(d.Pos.sourceLine())
		fmt.Fprintf(out, "%s%s\n%s%s^%s\n", before, after, blank(before), p.caret, p.plain)
	}
	for _, note := range d.Notes {
		note.render(out, p)
	}
}

// excerpt cuts the two sides of a line to what a terminal can show.
func excerpt(before, after string) (string, string) {
	const side = 160
	if len(before) > side {
		before = "..." + strings.ToValidUTF8(before[len(before)-side:], "")
	}
	if len(after) > side {
		after = strings.ToValidUTF8(after[:side], "") + "..."
	}
	return printable(before), printable(after)
}

// printable replaces what a terminal would obey or could not show.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return utf8.RuneError
		}
		return r
	}, text)
}

// blank returns white space that is as wide as text.
func blank(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			b.WriteByte('\t')
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			b.WriteString("  ")
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			b.WriteByte(' ')
		}
	}
	return b.String()
}
