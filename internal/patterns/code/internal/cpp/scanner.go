package cpp

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenNumber // a preprocessing number: any integer or floating literal
	tokenQuoted // a string or character literal
	tokenPunct
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

func (t token) end() int { return t.offset + len(t.text) }

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the code"
	}
	return "'" + t.text + "'"
}

// MaxTokens bounds a block, and with it the depth of every recursion over it.
const MaxTokens = 10_000

// punctuators are listed longest first.
var punctuators = strings.Fields(`<<= >>= ... -> :: << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^=
	+ - * / % & | ^ ~ ! < > = ? : ; , . ( ) [ ] { }`)

// alternatives are the operators that C++ also spells as words.
var alternatives = map[string]string{"and": "&&", "or": "||", "not": "!"}

// scan splits src into tokens. The last is a tokenEnd, placed right after the
// one before it.
func scan(src string) ([]token, *Problem) {
	var tokens []token
	end := 0
	for at := 0; at < len(src); {
		rest := src[at:]
		skip, problem := blank(rest, at)
		if problem != nil {
			return nil, problem
		}
		if skip > 0 {
			at += skip
			continue
		}
		t, problem := nextToken(rest, at)
		if problem != nil {
			return nil, problem
		}
		if len(tokens) == MaxTokens {
			return nil, Unsupported(at, "more than %d tokens", MaxTokens)
		}
		at, end = t.end(), t.end()
		if op, ok := alternatives[t.text]; ok {
			t.kind, t.text = tokenPunct, op
		}
		tokens = append(tokens, t)
	}
	return append(tokens, token{offset: end}), nil
}

// blank returns the length of the space or comment that starts src.
func blank(src string, at int) (int, *Problem) {
	switch {
	case strings.IndexByte(" \t\r\n\v\f", src[0]) >= 0:
		return 1, nil
	case strings.HasPrefix(src, "//"):
		line := src
		if n := strings.IndexAny(src, "\r\n"); n >= 0 {
			line = src[:n]
		}
		if strings.HasSuffix(strings.TrimRight(line, " \t"), `\`) {
			return 0, Unsupported(at, "a comment that a backslash continues")
		}
		return len(line), nil
	case strings.HasPrefix(src, "/*"):
		n := strings.Index(src[2:], "*/")
		if n < 0 {
			return 0, Wrong(at, "the comment is never closed")
		}
		return n + len("/**/"), nil
	}
	return 0, nil
}

func nextToken(src string, at int) (token, *Problem) {
	switch c := src[0]; {
	case isLetter(c):
		n := 1
		for n < len(src) && (isLetter(src[n]) || isDigit(src[n])) {
			n++
		}
		if strings.HasPrefix(src[n-1:], `R"`) {
			return token{}, Unsupported(at, "a raw string")
		}
		return token{tokenName, src[:n], at}, nil
	case isDigit(c), c == '.' && len(src) > 1 && isDigit(src[1]):
		return token{tokenNumber, src[:numberLength(src)], at}, nil
	case c == '"' || c == '\'':
		for n := 1; n < len(src) && src[n] != '\n'; n++ {
			switch src[n] {
			case '\\':
				n++
			case c:
				return token{tokenQuoted, src[:n+1], at}, nil
			}
		}
		return token{}, Wrong(at, "the quote is never closed")
	case c == '#' || c == '\\':
		return token{}, Unsupported(at, "the preprocessor")
	case strings.HasPrefix(src, ":="):
		return token{}, Wrong(at, "C++ has no ':='")
	}
	for _, p := range punctuators {
		if strings.HasPrefix(src, p) {
			return token{tokenPunct, p, at}, nil
		}
	}
	r, _ := utf8.DecodeRuneInString(src)
	return token{}, Wrong(at, "unexpected character %#U", r)
}

func numberLength(src string) int {
	for n := 1; n < len(src); n++ {
		c := src[n]
		exponentSign := (c == '+' || c == '-') && strings.IndexByte("eEpP", src[n-1]) >= 0
		if !isLetter(c) && !isDigit(c) && c != '.' && c != '\'' && !exponentSign {
			return n
		}
	}
	return len(src)
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// checkBrackets finds a bracket without its partner.
func checkBrackets(tokens []token) *Problem {
	const openers, closers = "([{", ")]}"
	var open []token
	for _, t := range tokens {
		if t.kind != tokenPunct {
			continue
		}
		if strings.Contains(openers, t.text) {
			open = append(open, t)
		} else if i := strings.Index(closers, t.text); i >= 0 {
			if len(open) == 0 {
				return Wrong(t.offset, "%v closes nothing", t)
			}
			if open[len(open)-1].text != openers[i:i+1] {
				break
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		t := open[len(open)-1]
		return Wrong(t.offset, "%v is never closed", t)
	}
	return nil
}
