package codegen

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/irtext"
)

// String returns f as text that [Parse] reads back, with its tags. If f has
// a node of a target's own, that takes [Function.StringFor].
func (f *Function) String() string { return f.StringFor(nil) }

// StringFor is [Function.String] with the names that desc gives to a target's
// own nodes. [ParseFor] reads it back, even after their numbers have changed.
func (f *Function) StringFor(desc *runtime.Description) string { return irtext.Print(&f.body, desc) }

// Parse reads the functions in a UTF-8 text, whose format docs/formats.md
// defines. The filename is only for errors, which are of type [*ParseError].
func Parse(filename string, text []byte) ([]*Function, error) { return ParseFor(nil, filename, text) }

// ParseFor is [Parse] of a text that may also name the nodes of desc.
func ParseFor(desc *runtime.Description, filename string, text []byte) ([]*Function, error) {
	bodies, err := irtext.Parse(filename, text, desc)
	if err != nil {
		return nil, (*ParseError)(err)
	}
	functions := make([]*Function, len(bodies))
	for i, body := range bodies {
		functions[i] = &Function{body: *body}
	}
	return functions, nil
}

// A ParseError reports a mistake in the text of a function.
type ParseError struct {
	Filename     string
	Line, Column int // from 1; the column counts characters
	Message      string
}

// Error returns the position and the message.
func (e *ParseError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Filename, e.Line, e.Column, e.Message)
}
