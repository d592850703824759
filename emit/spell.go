package emit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/tree"
)

const (
	iselPath     = emitted.RuntimePath + "/isel"
	iseltestPath = emitted.RuntimePath + "/iseltest"
)

func rt(name string) *jen.Statement   { return jen.Qual(emitted.RuntimePath, name) }
func isel(name string) *jen.Statement { return jen.Qual(iselPath, name) }
func impl(name string) *jen.Statement { return jen.Qual(emitted.ImplPath, name) }

func nodePointer() *jen.Statement { return jen.Op("*").Add(rt("SDNode")) }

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

// lines returns a composite literal's braces with one element to a line.
func lines(elements []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: len(elements) > 0}, elements...)
}

func field(name string, value jen.Code) *jen.Statement { return jen.Id(name).Op(":").Add(value) }

// literalFields collects the fields of a composite literal that are not zero.
type literalFields []jen.Code

func (l *literalFields) add(isSet bool, name string, value jen.Code) {
	if isSet {
		*l = append(*l, field(name, value))
	}
}

func (l *literalFields) addList(name string, element jen.Code, values []jen.Code) {
	l.add(len(values) > 0, name, jen.Index().Add(element).Values(values...))
}

func mapped[T any](list []T, code func(T) *jen.Statement) (codes []jen.Code) {
	for _, x := range list {
		codes = append(codes, code(x))
	}
	return codes
}

func joined(operator string, operands []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Separator: " " + operator + " "}, operands...)
}

// enum declares a constant for each item; first is the value of the first, in terms of iota.
func enum[T any](f *jen.File, doc string, first jen.Code, items []T, name func(T) *jen.Statement) {
	if len(items) == 0 {
		return
	}
	f.Add(comment("%s", doc))
	f.Const().DefsFunc(func(g *jen.Group) {
		g.Add(name(items[0])).Op("=").Add(first)
		for _, item := range items[1:] {
			g.Add(name(item))
		}
	}).Line()
}

// table returns a slice of one of the runtime's structs.
func table[T any](structName string, items []T, fields func(T) []jen.Code) *jen.Statement {
	return jen.Index().Add(rt(structName), rows(items, fields))
}

// rows returns the braces of a list of structs, with one to a line.
func rows[T any](items []T, fields func(T) []jen.Code) *jen.Statement {
	return lines(mapped(items, func(item T) *jen.Statement { return jen.Values(fields(item)...) }))
}

var qualifiedName = regexp.MustCompile(`\b(runtime|isel|impl)\.(\w+)`)

// qualified returns Go text of our own that names the packages runtime, isel and impl.
func qualified(text string) *jen.Statement {
	s, done := new(jen.Statement), 0
	for _, at := range qualifiedName.FindAllStringSubmatchIndex(text, -1) {
		qualify := map[string]func(string) *jen.Statement{"runtime": rt, "isel": isel, "impl": impl}[text[at[2]:at[3]]]
		s.Op(text[done:at[0]]).Add(qualify(text[at[4]:at[5]]))
		done = at[1]
	}
	return s.Op(text[done:])
}

// A funcWriter declares a function, given the lines of its comment and its first line.
type funcWriter func(doc []string, head string, body ...jen.Code)

func writer(f *jen.File) funcWriter {
	return func(doc []string, head string, body ...jen.Code) {
		for _, line := range doc {
			f.Add(comment("%s", line))
		}
		f.Func().Add(qualified(head)).Block(body...).Line()
	}
}

// sketcher leaves out the bodies.
func sketcher(f *jen.File) funcWriter {
	return func(doc []string, head string, _ ...jen.Code) { writer(f)(doc, head, jen.Panic(jen.Nil())) }
}

func method(name string) *jen.Statement {
	return jen.Func().Params(jen.Id("s").Op("*").Id("Selector")).Id(name)
}

func dag() *jen.Statement { return jen.Id("s").Dot("DAG") }

// allHold returns an expression that is true if each of conditions is.
func allHold(conditions []*tree.Func) *jen.Statement {
	if len(conditions) == 0 {
		return jen.True()
	}
	return joined("&&", mapped(conditions, func(f *tree.Func) *jen.Statement { return jen.Id("s").Dot(f.Name).Call() }))
}
