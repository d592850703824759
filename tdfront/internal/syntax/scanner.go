package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"github.com/tdgo/tdgo/internal/suggest"
)

// A Host serves a parser with files and takes its diagnostics.
type Host interface {
	// Include opens the file that an include at pos names.
	Include(name string, pos Pos) (*File, error)
	Report(Diagnostic)
}

// An input is a file that is being scanned.
type input struct {
	file         *File
	text         string
	offset       int
	conditionals []conditional
}

type scanner struct {
	input
	includers []input
	host      Host
	macros    Macros
	// stopped is set after a mistake that leaves the rest of the input
	// meaningless. Only tokEOF follows.
	stopped bool

	tok       token
	pos       Pos
	startLine bool   // no other token comes before tok on its line
	lit       string // of a name, a $name, a string or a code block
	number    int64
	width     int // of tokBinary
	op        Op  // of tokBang
}

func (s *scanner) posAt(offset int) Pos { return s.file.Base + Pos(offset) }

func (s *scanner) byteAt(offset int) byte {
	if offset < len(s.text) {
		return s.text[offset]
	}
	return 0
}

func (s *scanner) report(d Diagnostic) {
	if !s.stopped {
		s.host.Report(d)
	}
}

// bad reports a mistake in the current token.
func (s *scanner) bad(format string, args ...any) token {
	s.report(Errorf(s.pos, format, args...))
	return tokBad
}

// stop reports a mistake and drops the rest of the input.
func (s *scanner) stop(d Diagnostic) token {
	s.report(d)
	s.stopped, s.offset, s.includers, s.conditionals = true, len(s.text), nil, nil
	return tokEOF
}

func (s *scanner) next() {
	for s.tok = s.scan(); s.tok == tokInclude; {
		s.include()
		s.tok = s.scan()
	}
}

// Include = "include" String .
func (s *scanner) include() {
	if tok := s.scan(); tok != tokQuoted {
		s.stopped = s.stopped || tok == tokBad // which has been reported
		s.stop(Errorf(s.pos, `expected a file name in double quotes after include`))
		return
	}
	if len(s.includers) == MaxIncludeDepth {
		s.stop(s.includeDepthError())
		return
	}
	file, err := s.host.Include(s.lit, s.pos)
	if err != nil {
		s.stop(Errorf(s.pos, "%v", err))
		return
	}
	s.includers = append(s.includers, s.input)
	s.input = input{file: file, text: file.Text}
}

func (s *scanner) includeDepthError() Diagnostic {
	d := Errorf(s.pos, "includes are nested deeper than the limit of %d", MaxIncludeDepth)
	for _, outer := range s.includers {
		if outer.text == s.text {
			d.Message += fmt.Sprintf(": %s includes itself", outer.file.Name)
			break
		}
	}
	return d
}

func (s *scanner) scan() token {
	s.startLine = s.offset == 0
	for {
		s.skipSpace()
		s.pos = s.posAt(s.offset)
		if s.offset >= len(s.text) {
			s.checkConditionalsClosed()
			if len(s.includers) == 0 {
				return tokEOF
			}
			last := len(s.includers) - 1
			s.input, s.includers = s.includers[last], s.includers[:last]
			continue
		}
		switch c := s.text[s.offset]; {
		case isLetter(c):
			s.lit = s.word(s.offset)
			return keyword(s.lit)
		case isDigit(c):
			return s.numberOrName()
		case c == '#' && s.startLine && s.directive():
		case c >= utf8.RuneSelf || c < ' ':
			if tok, ok := s.foreignCharacter(); ok {
				return tok
			}
		default:
			return s.symbol(c)
		}
	}
}

func (s *scanner) symbol(c byte) token {
	following := s.byteAt(s.offset + 1)
	switch {
	case c == '"':
		return s.quoted()
	case c == '[' && following == '{':
		return s.codeBlock()
	case (c == '-' || c == '+') && isDigit(following):
		return s.decimal()
	case c == '$' && isLetter(following):
		s.lit = s.word(s.offset + 1)
		return tokVarName
	case c == '!' && isLetter(following):
		return s.bang()
	case c == '.' && following == '.':
		if s.offset += 2; s.byteAt(s.offset) != '.' {
			return s.bad("a range is written with three dots")
		}
		s.offset++
		return tokEllipsis
	}
	s.offset++
	switch {
	case punctuation[c] != tokEOF:
		return punctuation[c]
	case c == '\'':
		s.skipQuotation("'")
		return s.bad("a string is written in double quotes")
	case c == '$' || c == '!':
		return s.bad("expected a name straight after %c", c)
	}
	return s.bad("unexpected character %q", c)
}

// skipSpace skips blanks, line ends and comments.
func (s *scanner) skipSpace() {
	for s.offset < len(s.text) {
		switch s.text[s.offset] {
		case '\n':
			s.startLine = true
			s.offset++
		case ' ', '\t':
			s.offset++
		case '/':
			if !s.skipComment() {
				return
			}
		default:
			return
		}
	}
}

// skipComment skips a comment, if one starts here. Block comments nest.
func (s *scanner) skipComment() bool {
	rest := s.text[s.offset:]
	if strings.HasPrefix(rest, "//") {
		s.skipToLineEnd()
		return true
	}
	if !strings.HasPrefix(rest, "/*") {
		return false
	}
	for i, depth := 2, 1; i+1 < len(rest); i++ {
		switch rest[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			i++
			if depth--; depth == 0 {
				s.offset += i + 1
				return true
			}
		}
	}
	s.stop(Errorf(s.posAt(s.offset), "this comment has no closing */"))
	return true
}

func (s *scanner) skipToLineEnd() {
	if i := strings.IndexByte(s.text[s.offset:], '\n'); i >= 0 {
		s.offset += i
	} else {
		s.offset = len(s.text)
	}
}

func isLetter(c byte) bool   { return c|0x20-'a' < 26 || c == '_' }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isHexDigit(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }
func isBinDigit(c byte) bool { return c == '0' || c == '1' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

// runEnd returns the end of the run of bytes, from start, that accept takes.
func (s *scanner) runEnd(start int, accept func(byte) bool) int {
	for start < len(s.text) && accept(s.text[start]) {
		start++
	}
	return start
}

func (s *scanner) word(start int) string {
	s.offset = s.runEnd(start, isWordByte)
	return s.text[start:s.offset]
}

// numberOrName scans a token that starts with a digit, as the name 8bit does.
func (s *scanner) numberOrName() token {
	start := s.offset
	end := s.runEnd(start, isDigit)
	letter, following := s.byteAt(end), s.byteAt(end+1)
	hex, binary := letter == 'x' && isHexDigit(following), letter == 'b' && isBinDigit(following)
	switch {
	case hex && s.text[start:end] == "0":
		s.offset = s.runEnd(end+1, isHexDigit)
		return s.unsigned(s.text[end+1:s.offset], 16, tokInteger)
	case binary && s.text[start:end] == "0":
		s.offset = s.runEnd(end+1, isBinDigit)
		s.width = s.offset - end - 1
		return s.unsigned(s.text[end+1:s.offset], 2, tokBinary)
	case isLetter(letter) && !hex && !binary:
		s.lit = s.word(start)
		return tokName
	}
	return s.decimal()
}

func (s *scanner) decimal() token {
	start := s.offset
	s.offset = s.runEnd(start+1, isDigit)
	digits := strings.TrimPrefix(s.text[start:s.offset], "+")
	if digits[0] != '-' {
		return s.unsigned(digits, 10, tokInteger)
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	return s.integer(n, err, tokInteger)
}

func (s *scanner) unsigned(digits string, base int, tok token) token {
	n, err := strconv.ParseUint(digits, base, 64)
	return s.integer(int64(n), err, tok)
}

func (s *scanner) integer(n int64, err error, tok token) token {
	if err != nil {
		return s.bad("this number does not fit in 64 bits")
	}
	s.number = n
	return tok
}

func (s *scanner) bang() token {
	name := s.word(s.offset + 1)
	op, ok := lookupOp(name)
	if !ok {
		return s.bad("unknown operator !%s%s", name, suggest.Hint("!"+name, bangOperators()))
	}
	s.op = op
	return tokBang
}

func (s *scanner) quoted() token {
	start := s.offset + 1
	var unescaped []byte
	tok := tokQuoted
	for s.offset = start; s.offset < len(s.text) && s.text[s.offset] != '\n'; s.offset++ {
		switch s.text[s.offset] {
		case '"':
			if s.lit = s.text[start:s.offset]; unescaped != nil {
				s.lit = string(append(unescaped, s.lit...))
			}
			s.offset++
			return tok
		case '\\':
			i := strings.IndexByte(`\'"tn`, s.byteAt(s.offset+1))
			if i < 0 {
				s.report(Errorf(s.posAt(s.offset), `unknown escape; a string can hold \\, \', \", \t and \n`))
				tok = tokBad
				continue
			}
			unescaped = append(append(unescaped, s.text[start:s.offset]...), "\\'\"\t\n"[i])
			s.offset++
			start = s.offset + 1
		}
	}
	if i := strings.IndexAny(s.text[start:s.offset], curlyQuotes); i >= 0 {
		s.offset = start + i
		s.reportCharacter()
		return tokBad
	}
	if i := strings.LastIndexByte(s.text[start:s.offset], ';'); i >= 0 {
		s.offset = start + i // the string was most likely meant to end before it
	}
	if tok == tokBad {
		return tok
	}
	return s.bad("this string has no closing quote on its line")
}

func (s *scanner) codeBlock() token {
	start := s.offset + 2
	length := strings.Index(s.text[start:], "}]")
	if length < 0 {
		return s.stop(Errorf(s.pos, "this code block has no closing }]"))
	}
	s.lit, s.offset = s.text[start:start+length], start+length+2
	return tokCodeBlock
}

const curlyQuotes = "“”„‘’"

// foreignCharacter reports a character that no token holds. If it passes for
// a space, scanning goes on as if it were one, and there is no token.
func (s *scanner) foreignCharacter() (token, bool) {
	switch s.text[s.offset] {
	case '\x1b':
		return s.stop(Errorf(s.pos, "unexpected escape character; the file seems to hold a terminal's colour codes")), true
	case 0:
		return s.stop(Errorf(s.pos, "unexpected NUL byte; the file is not text, or is UTF-16 without a byte-order mark")), true
	}
	r := s.reportCharacter()
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
		return tokEOF, false
	}
	if strings.ContainsRune(curlyQuotes, r) {
		s.skipQuotation(curlyQuotes + `"`)
		return tokBad, true
	}
	s.offset = s.runEnd(s.offset, func(c byte) bool { return c >= utf8.RuneSelf || isWordByte(c) })
	return tokBad, true
}

// skipQuotation skips past the next of the quotes on this line, since what
// follows a wrong opening quote is part of the same mistake.
func (s *scanner) skipQuotation(quotes string) {
	rest := s.text[s.offset:]
	if i := strings.IndexAny(rest, quotes+"\n"); i >= 0 && rest[i] != '\n' {
		_, size := utf8.DecodeRuneInString(rest[i:])
		s.offset += i + size
	}
}

// reportCharacter names the next character in an error, and skips it.
func (s *scanner) reportCharacter() rune {
	pos := s.posAt(s.offset)
	r, size := utf8.DecodeRuneInString(s.text[s.offset:])
	if r == utf8.RuneError && size == 1 {
		r = rune(s.text[s.offset])
		s.report(Errorf(pos, "unexpected byte 0x%02X, which in Latin-1 is %s", r, runenames.Name(r)))
		s.offset++
		return r
	}
	advice := ""
	switch {
	case unicode.IsSpace(r):
		advice = "; write a plain space"
	case strings.ContainsRune(curlyQuotes, r):
		advice = `; write a plain "`
	}
	s.report(Errorf(pos, "unexpected character %U %s%s", r, runenames.Name(r), advice))
	s.offset += size
	return r
}
