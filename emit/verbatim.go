package emit

import (
	"bytes"
	"go/format"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
)

// Formatting costs more than all else that goes into a table, so text that is
// already formatted goes round it, between two bytes that Go source never has.
const verbatimMark = "\x00"

// verbatimString returns a raw string literal of several lines.
func verbatimString(text string) *jen.Statement {
	return jen.Op(verbatimMark + "`" + text + "`" + verbatimMark)
}

// verbatimLines is lines for elements of one line each, which are written as gofmt would.
func verbatimLines(elements []string) *jen.Statement {
	if len(elements) == 0 {
		return lines(nil)
	}
	return lines([]jen.Code{jen.Op(verbatimMark + strings.Join(elements, ",\n") + verbatimMark)})
}

// formatSource is format.Source, for a file that may have verbatim text.
func formatSource(source []byte) ([]byte, error) {
	var code, verbatim [][]byte
	for i, piece := range bytes.Split(source, []byte(verbatimMark)) {
		if i%2 == 0 {
			code = append(code, piece)
		} else {
			verbatim = append(verbatim, piece)
		}
	}
	// What takes its place meanwhile has several lines too, so the rest is laid out alike.
	joined, standIn := bytes.Join(code, nil), []byte("`\x01\n`")
	for bytes.Contains(joined, standIn[1:len(standIn)-1]) {
		standIn = slices.Insert(standIn, 1, 1)
	}
	rest, err := format.Source(bytes.Join(code, standIn))
	if err != nil || len(verbatim) == 0 {
		return rest, err
	}
	formatted := make([]byte, 0, len(source)+len(source)/8)
	for _, text := range verbatim {
		var before []byte
		before, rest, _ = bytes.Cut(rest, standIn)
		if text[0] != '`' {
			text = bytes.ReplaceAll(text, []byte("\n"), before[bytes.LastIndexByte(before, '\n'):])
		}
		formatted = append(append(formatted, before...), text...)
	}
	return append(formatted, rest...), nil
}

func spelt[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}

// braces spells the elements of a composite literal on one line.
func braces(elements []string) string { return "{" + strings.Join(elements, ", ") + "}" }

// runtimeName spells a name of the runtime, which may be qualified, in a file that imports it.
func runtimeName(name string) string {
	return emitted.ImportAlias(emitted.RuntimePath) + "." + strings.TrimPrefix(name, "runtime.")
}
