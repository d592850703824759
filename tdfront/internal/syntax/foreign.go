package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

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
