package eval

import (
	"regexp"
	resyntax "regexp/syntax"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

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
