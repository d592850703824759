package eval

import (
	"regexp"
	resyntax "regexp/syntax"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

func (e *Evaluator) foldStrConcat(n *value.Node, a, b value.Value) value.Value {
	s := e.Store
	x, ok := s.AsString(a)
	y, alsoOK := s.AsString(b)
	if !ok || !alsoOK {
		return value.None
	}
	xIsCode, yIsCode := s.Node(a).IsCode(), s.Node(b).IsCode()
	switch {
	case y == "" && (xIsCode || !yIsCode):
		return a
	case x == "" && (yIsCode || !xIsCode):
		return b
	}
	return s.Concat(x, y, xIsCode || yIsCode, n.Pos)
}

func (e *Evaluator) foldInterleave(n *value.Node, list, delimiter value.Value) value.Value {
	s := e.Store
	elements, ok := s.AsList(list)
	between, alsoOK := s.AsString(delimiter)
	if !ok || !alsoOK {
		return value.None
	}
	var joined strings.Builder
	isCode := false
	for i, element := range elements {
		text, ok := s.AsString(element)
		if number, isNumber := s.AsInt(element); isNumber {
			text = strconv.FormatInt(number, 10)
		} else if !ok {
			return value.None
		}
		if i > 0 {
			joined.WriteString(between)
			isCode = isCode || s.IsCode(element)
		}
		s.Charge(1 + (len(text)+len(between))/32)
		joined.WriteString(text)
		value.CheckStringLength(joined.Len())
	}
	return s.String(joined.String(), isCode, n.Pos)
}

func (e *Evaluator) foldRepr(n *value.Node, v value.Value) value.Value {
	if v.IsOpen() {
		return value.None
	}
	text := e.Store.Repr(v, value.MaxStringSize)
	e.Store.Charge(len(text) / 4)
	return e.Store.String(text, false, n.Pos)
}

func (e *Evaluator) foldSubst(n *value.Node, target, replacement, v value.Value) value.Value {
	s := e.Store
	kind := s.Kind(v)
	if s.Kind(target) != kind || s.Kind(replacement) != kind {
		return value.None
	}
	switch kind {
	case value.KindDef, value.KindVar:
		if v == target || kind == value.KindVar && s.Node(v).Symbol() == s.Node(target).Symbol() {
			return replacement
		}
		return v
	case value.KindString:
		from, _ := s.AsString(target)
		to, _ := s.AsString(replacement)
		text, _ := s.AsString(v)
		if from == "" {
			e.fail(n.Pos, "!subst cannot replace the empty string")
		}
		count := strings.Count(text, from)
		if s.Charge(count + len(text)/32); count == 0 && !s.IsCode(v) {
			return v
		}
		value.CheckStringLength(len(text) + count*(len(to)-len(from)))
		return s.String(strings.ReplaceAll(text, from, to), false, n.Pos)
	}
	return value.None
}

// foldString folds the operators whose first operand is the string to work on.
func (e *Evaluator) foldString(n *value.Node, x []value.Value) value.Value {
	s := e.Store
	text, ok := s.AsString(x[0])
	if !ok {
		return value.None
	}
	s.Charge(len(text) / 16)
	switch n.Op() {
	case syntax.ToLower:
		return s.String(flipCase(text, 'A'), false, n.Pos)
	case syntax.ToUpper:
		return s.String(flipCase(text, 'a'), false, n.Pos)
	case syntax.Match:
		if source, ok := s.AsString(x[1]); ok {
			return value.BitOf(e.matches(e.pattern(source, n.Pos), text))
		}
	case syntax.Substr:
		start, ok := s.AsInt(x[1])
		if length, alsoOK := s.AsInt(x[2]); ok && alsoOK {
			if text = e.textFrom(n, text, start); length < 0 {
				e.fail(n.Pos, "!substr cannot take the negative length %d", length)
			}
			return s.String(text[:min(length, int64(len(text)))], s.IsCode(x[0]), n.Pos)
		}
	case syntax.Find:
		target, ok := s.AsString(x[1])
		if start, alsoOK := s.AsInt(x[2]); ok && alsoOK {
			if i := strings.Index(e.textFrom(n, text, start), target); i >= 0 {
				return s.Int(start + int64(i))
			}
			return s.Int(-1)
		}
	}
	return value.None
}

func (e *Evaluator) textFrom(n *value.Node, text string, start int64) string {
	if start < 0 || start > int64(len(text)) {
		e.fail(n.Pos, "%s cannot start at %d in a string of %d bytes", n.Op(), start, len(text))
	}
	return text[start:]
}

// flipCase changes the case of the 26 letters from first, and of no others.
func flipCase(text string, first byte) string {
	flipped := []byte(text)
	for i, c := range flipped {
		if c-first < 26 {
			flipped[i] ^= 'a' - 'A'
		}
	}
	return string(flipped)
}

// A pattern is a compiled regular expression.
type pattern struct {
	*regexp.Regexp
	size   int    // of its program
	prefix string // what every match starts the text with
}

// pattern compiles a POSIX extended regular expression.
func (e *Evaluator) pattern(source string, pos syntax.Pos) pattern {
	p, ok := e.patterns[source]
	if ok {
		return p
	}
	e.Store.Allocate(256 * len(source))
	parsed, err := resyntax.Parse(e.withGoEscapes(source, pos), resyntax.OneLine|resyntax.MatchNL)
	if err == nil {
		p.size = programSize(parsed)
		if parts := parsed.Sub; parsed.Op == resyntax.OpConcat && parts[0].Op == resyntax.OpBeginText &&
			parts[1].Op == resyntax.OpLiteral && parts[1].Flags&resyntax.FoldCase == 0 {
			p.prefix = string(parts[1].Rune)
		}
		e.Store.Charge(100 + 20*p.size)
		e.Store.Allocate(1024 + 256*p.size)
		p.Regexp, err = regexp.Compile(parsed.String())
	}
	if err != nil {
		e.fail(pos, "%s", strings.Replace(err.Error(), "error parsing regexp", "bad regular expression", 1))
	}
	e.patterns[source] = p
	return p
}

// posixEscape matches a bracket expression, or a backslash and what it escapes.
var posixEscape = regexp.MustCompile(`(?s)\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.`)

// withGoEscapes respells backslashes. In POSIX one is plain within brackets,
// and elsewhere only makes the next character plain.
func (e *Evaluator) withGoEscapes(source string, pos syntax.Pos) string {
	return posixEscape.ReplaceAllStringFunc(source, func(match string) string {
		switch {
		case match[0] == '[':
			return strings.ReplaceAll(match, `\`, `\\`)
		case '1' <= match[1] && match[1] <= '9':
			e.fail(pos, "back-references such as %s are not supported in a regular expression", match)
		}
		return regexp.QuoteMeta(match[1:])
	})
}

func programSize(re *resyntax.Regexp) int {
	size := 1 + len(re.Rune)
	for _, sub := range re.Sub {
		size += programSize(sub) * max(1, re.Min, re.Max)
	}
	return size
}

func (e *Evaluator) matches(p pattern, text string) bool {
	if e.Store.Charge(1); !strings.HasPrefix(text, p.prefix) {
		return false
	}
	e.Store.Charge(4 + len(text)*p.size/2)
	return p.MatchString(text)
}
