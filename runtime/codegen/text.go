package codegen

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime/codegen/internal/irtext"
)

// String returns f as text that [Parse] reads back, with its tags.
func (f *Function) String() string { return irtext.Print(&f.body) }

// Parse reads the functions in a UTF-8 text, whose format docs/formats.md
// defines. The filename is only for errors, which are of type [*ParseError].
func Parse(filename string, text []byte) ([]*Function, error) {
	bodies, err := irtext.Parse(filename, text)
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
