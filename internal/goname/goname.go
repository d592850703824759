// Package goname makes Go identifiers from the names in a description.
package goname

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reserved starts each unexported name that tdgo declares in a user's package.
const Reserved = "tdgo"

// Word returns name with each run of characters that an identifier cannot
// hold turned into one underscore, or dropped at either end.
func Word(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
}

// Ident returns name if it is an identifier, and else one like it.
func Ident(name string) string {
	if word := Word(name); token.IsIdentifier(word) && word != "_" {
		return word
	}
	return Exported(name)
}

// Exported returns an exported identifier like name.
func Exported(name string) string {
	word := Word(name)
	first, size := utf8.DecodeRuneInString(word)
	if upper := unicode.ToUpper(first); unicode.IsUpper(upper) {
		return string(upper) + word[size:]
	}
	return "X" + word
}

// A Scope is a set of names that are taken.
type Scope map[string]bool

// Claim takes and returns name, with a number after it if it was taken already.
func (s Scope) Claim(name string) string {
	free := name
	for i := 2; s[free]; i++ {
		free = name + "_" + strconv.Itoa(i)
	}
	s[free] = true
	return free
}
