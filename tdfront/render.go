package tdfront

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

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
				fmt.Fprintln(out, Notef(pos, "included from here").heading(p))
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
