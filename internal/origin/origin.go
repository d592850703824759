// Package origin maps the lines of a copied hook file to those of the file that was written by hand.
package origin

import (
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

const directive = "\n//tdgo:from "

// Lines says where the lines of a file come from.
type Lines struct {
	file string
	runs []run
}

// A run starts at a line of the copy, and at one of the original.
type run struct{ copied, original int }

// Note returns the last line for a copy of the file with that name. Only names and layout may differ between the two.
func Note(name string, fset *token.FileSet, original, copied *ast.File) string {
	from, to := lines(fset, original), lines(fset, copied)
	note, shift := directive+strconv.QuoteToASCII(name), 0
	for i := range min(len(from), len(to)) {
		if to[i]-from[i] != shift {
			note, shift = note+fmt.Sprintf(" %d=%d", to[i], from[i]), to[i]-from[i]
		}
	}
	return note + "\n"
}

// lines returns that of each name and literal after the imports.
func lines(fset *token.FileSet, file *ast.File) (numbers []int) {
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			continue
		}
		for n := range ast.Preorder(decl) {
			switch n.(type) {
			case *ast.Ident, *ast.BasicLit:
				numbers = append(numbers, fset.PositionFor(n.Pos(), false).Line)
			}
		}
	}
	return numbers
}

// Read finds the note in the text of a file. With none, the lines are the file's own.
func Read(name, text string) (l Lines, isCopy bool) {
	note := text[max(strings.LastIndex(text, directive), 0):]
	note, isCopy = strings.CutPrefix(note, directive)
	quoted, err := strconv.QuotedPrefix(note)
	if !isCopy || err != nil {
		return Lines{file: name}, false
	}
	l.file, _ = strconv.Unquote(quoted) // It is a quoted prefix.
	for word := range strings.FieldsSeq(note[len(quoted):]) {
		var r run
		if _, err := fmt.Sscanf(word, "%d=%d", &r.copied, &r.original); err == nil {
			l.runs = append(l.runs, r)
		}
	}
	return l, true
}

// Place returns where a line was written, as file:line.
func (l Lines) Place(line int) string {
	original := line
	for _, r := range l.runs {
		if r.copied <= line {
			original = line - r.copied + r.original
		}
	}
	return fmt.Sprintf("%s:%d", l.file, original)
}
