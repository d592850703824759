package emit

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/tdfront"
)

const iselPath = emitted.RuntimePath + "/isel"

func rt(name string) *jen.Statement   { return jen.Qual(emitted.RuntimePath, name) }
func isel(name string) *jen.Statement { return jen.Qual(iselPath, name) }
func nodePointer() *jen.Statement     { return jen.Op("*").Add(rt("SDNode")) }

// rtConst returns the name of one of the runtime's constants.
func rtConst(c fmt.GoStringer) *jen.Statement {
	return rt(strings.TrimPrefix(c.GoString(), "runtime."))
}

// number returns an untyped constant; jen.Lit would add a conversion.
func number[T int | int64 | uint64](n T) *jen.Statement { return jen.Op(fmt.Sprint(n)) }

// comment returns one line of comment, whatever the description put in the text.
func comment(format string, args ...any) *jen.Statement {
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(fmt.Sprintf(format, args...), "?") {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	// A comment that starts with +build is a directive, even after a space.
	return jen.Comment("// " + strings.ReplaceAll(b.String(), "+build", "+ build"))
}

// where returns a position with no folder, so that the output is the same on every machine.
func where(pos tdfront.Pos) string {
	if !pos.IsValid() {
		return "?"
	}
	return filepath.Base(pos.File().Name()) + ":" + strconv.Itoa(pos.Line())
}

// lines returns a composite literal's braces with one element to a line.
func lines(elements []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: len(elements) > 0}, elements...)
}

func field(name string, value jen.Code) *jen.Statement { return jen.Id(name).Op(":").Add(value) }
