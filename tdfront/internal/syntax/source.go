// Package syntax turns TableGen source into statements.
//
// A [FileSet] decodes files and numbers their bytes. The scanner follows
// includes and preprocessor directives, since both may stand between any two
// tokens. A [Parser] hands out one top-level statement at a time, so that the
// tree of a whole description is never in memory.
package syntax

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on source text.
const (
	MaxFileSize     = 64 << 20
	MaxTotalSize    = 256 << 20
	MaxIncludeDepth = 100
	MaxNesting      = 1000
	MaxTokens       = 8_000_000 // of a top-level statement, whose whole tree is in memory
)

// smallestFile is what a file counts for at least, so that tiny files which
// include each other twice over reach MaxTotalSize soon.
const smallestFile = 4 << 10

// The errors of files that are past a limit.
var (
	ErrFileSize  = fmt.Errorf("it is larger than the limit of %d MB for one file", MaxFileSize>>20)
	errTotalSize = fmt.Errorf("the description is larger than the limit of %d MB for all files", MaxTotalSize>>20)
)

// A Pos is a byte of a file in a [FileSet].
type Pos uint32

// NoPos is no place.
const NoPos Pos = 0

// A File is one reading of a source file.
type File struct {
	Name       string
	Text       string
	Base       Pos // of the first byte
	IncludedAt Pos

	lineStarts func() []int32
}

// NewFile returns a file that is in no set.
func NewFile(name, text string) *File {
	return &File{Name: name, Text: text, lineStarts: sync.OnceValue(func() []int32 { return findLineStarts(text) })}
}

// Position returns the line and column, both from 1, of a byte offset.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lineStarts()
	line, _ = slices.BinarySearch(starts, int32(offset)+1)
	return line, offset - int(starts[line-1]) + 1
}

func findLineStarts(text string) []int32 {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, int32(i+1))
		}
	}
	return starts
}

// A FileSet gives each byte of a description its own [Pos].
type FileSet struct {
	files []*File
	bases []Pos // of the files, side by side for a quick search
	size  int
}

// Add decodes a file and adds it to the set.
func (fs *FileSet) Add(name string, data []byte, includedAt Pos) (*File, error) {
	if len(data) > MaxFileSize {
		return nil, ErrFileSize
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	size := max(len(text), smallestFile)
	if fs.size+size > MaxTotalSize {
		return nil, errTotalSize
	}
	file := NewFile(name, text)
	file.Base = Pos(fs.size + len(fs.files) + 1) // each end of file has a Pos too
	file.IncludedAt = includedAt
	fs.size += size
	fs.files, fs.bases = append(fs.files, file), append(fs.bases, file.Base)
	return file, nil
}

// Index returns how many files were added before the one that holds pos, or
// -1 for NoPos.
func (fs *FileSet) Index(pos Pos) int {
	i, _ := slices.BinarySearch(fs.bases, pos+1)
	return i - 1
}

// SameLine reports whether a and b are on one line.
func (fs *FileSet) SameLine(a, b Pos) bool {
	i := fs.Index(a)
	if i < 0 || i != fs.Index(b) {
		return false
	}
	file := fs.files[i]
	return !strings.Contains(file.Text[min(a, b)-file.Base:max(a, b)-file.Base], "\n")
}

// Repeat returns the outermost file around pos whose text was read before, and
// that earlier reading. Both are nil if there is none.
func (fs *FileSet) Repeat(pos Pos) (again, first *File) {
	for i := fs.Index(pos); i >= 0; i = fs.Index(fs.files[i].IncludedAt) {
		j := slices.IndexFunc(fs.files[:i], func(f *File) bool { return f.Text == fs.files[i].Text })
		if j < 0 {
			break
		}
		again, first = fs.files[i], fs.files[j]
	}
	return again, first
}

// decode obeys a byte-order mark, keeps any other bytes as they are, and
// ends every line with \n.
func decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}
