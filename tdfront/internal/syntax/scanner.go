package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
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
