package tdfront

import (
	"fmt"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// A File is a source file. One that is included twice is two Files.
type File struct {
	source     *syntax.File
	origin     Origin
	includedAt Pos
}

// NewFile returns a file of any text, for diagnostics about what is not TableGen.
func NewFile(name, text string) *File {
	return &File{source: syntax.NewFile(name, text), origin: FromText}
}

// Name returns the path by which the file was opened.
func (f *File) Name() string { return f.source.Name }

// Text returns the contents, decoded and with \n line ends.
func (f *File) Text() string { return f.source.Text }

// Origin says where the file came from.
func (f *File) Origin() Origin { return f.origin }

// IncludedAt returns the include that read f; it is not valid for a root.
func (f *File) IncludedAt() Pos { return f.includedAt }

// Pos returns the position of a byte of Text, or of the nearer end.
func (f *File) Pos(offset int) Pos { return Pos{f, max(0, min(offset, len(f.Text())))} }

// An Origin is a place that files come from.
type Origin uint8

// The origins of files.
const (
	FromFS       Origin = iota // Options.FS, or the operating system
	FromFallback               // Options.Fallback
	FromText                   // Root.Text, or NewFile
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
func (p Pos) Line() int {
	line, _ := p.position()
	return line
}

// Column returns the column in bytes, from 1.
func (p Pos) Column() int {
	_, column := p.position()
	return column
}

func (p Pos) position() (line, column int) {
	if !p.IsValid() {
		return 0, 0
	}
	return p.file.source.Position(p.offset)
}

// String returns file:line:col, or "-" for no place.
func (p Pos) String() string {
	if !p.IsValid() {
		return "-"
	}
	line, column := p.position()
	return fmt.Sprintf("%s:%d:%d", p.file.Name(), line, column)
}

// sourceLine returns the text of p's line before p, and from p on.
func (p Pos) sourceLine() (before, after string) {
	text := p.file.Text()
	after, _, _ = strings.Cut(text[p.offset:], "\n")
	return text[p.offset-p.Column()+1 : p.offset], strings.TrimSuffix(after, "\r")
}

// sources are the files of a description.
type sources struct {
	set   syntax.FileSet
	files []*File // in the order of set
}

func (s *sources) pos(pos syntax.Pos) Pos {
	if pos == syntax.NoPos {
		return Pos{}
	}
	file := s.files[s.set.Index(pos)]
	return Pos{file, int(pos - file.source.Base)}
}

func (s *sources) diagnostics(list []syntax.Diagnostic) (converted Diagnostics) {
	for _, d := range list {
		converted = append(converted, Diagnostic{Severity(d.Severity), s.pos(d.Pos), d.Message, s.diagnostics(d.Notes)})
	}
	return converted
}
