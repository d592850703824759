package syntax

import (
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
)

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
