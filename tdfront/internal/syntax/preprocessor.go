package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Macros is the set of names that are defined for #ifdef.
type Macros map[string]bool

// IsMacroName reports whether #define would take name.
func IsMacroName(name string) bool {
	s := scanner{input: input{text: name}}
	return name != "" && isLetter(name[0]) && s.word(0) == name
}

// A conditional is an #ifdef or #ifndef whose #endif has not come yet.
type conditional struct {
	pos     Pos
	taken   bool // the current arm's condition holds
	sawElse bool
}

// directive obeys the directive that starts here, if one does, and skips the
// lines that it turns off.
func (s *scanner) directive() bool {
	if !s.readDirective(true) {
		return false
	}
	level := len(s.conditionals)
	for level > 0 && len(s.conditionals) >= level && !s.conditionals[level-1].taken && s.offset < len(s.text) {
		s.skipToLineEnd()
		s.skipSpace()
		if s.byteAt(s.offset) == '#' {
			s.readDirective(false)
		}
	}
	return true
}

// Directive = ( "#define" | "#ifdef" | "#ifndef" ) Name | "#else" | "#endif" .
func (s *scanner) readDirective(live bool) bool {
	pos := s.posAt(s.offset)
	end := s.runEnd(s.offset+1, isWordByte)
	name := s.text[s.offset:end]
	if rest := s.text[end:]; rest != "" && !startsWithSpace(rest) &&
		!strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "/*") {
		return false
	}
	switch name {
	case "#define":
		if !live {
			return false
		}
		s.offset = end
		s.define(pos, s.macroName(name))
	case "#ifdef", "#ifndef":
		s.offset = end
		defined := s.macros[s.macroName(name)]
		s.conditionals = append(s.conditionals, conditional{pos: pos, taken: defined == (name == "#ifdef")})
	case "#else", "#endif":
		s.offset = end
		s.endArm(pos, name)
	default:
		return false
	}
	s.endDirective(name)
	return true
}

func (s *scanner) define(pos Pos, macro string) {
	if s.macros[macro] {
		s.report(Warningf(pos, "macro %s is already defined", macro))
	}
	s.macros[macro] = true
}

func (s *scanner) endArm(pos Pos, directive string) {
	last := len(s.conditionals) - 1
	switch {
	case last < 0:
		s.stop(Errorf(pos, "%s has no #ifdef or #ifndef in this file", directive))
	case directive == "#endif":
		s.conditionals = s.conditionals[:last]
	case s.conditionals[last].sawElse:
		s.stop(Errorf(pos, "second #else").WithNote(s.conditionals[last].pos, "the first is here"))
	default:
		s.conditionals[last] = conditional{pos: pos, taken: !s.conditionals[last].taken, sawElse: true}
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func startsWithSpace(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(r)
}

// skipBlanks skips the spaces within a line, and reports those that are not plain.
func (s *scanner) skipBlanks() {
	for {
		if s.offset = s.runEnd(s.offset, isBlank); s.byteAt(s.offset) == '\n' || !startsWithSpace(s.text[s.offset:]) {
			return
		}
		s.reportCharacter()
	}
}

func (s *scanner) macroName(directive string) string {
	s.skipBlanks()
	if !isLetter(s.byteAt(s.offset)) {
		s.stop(Errorf(s.posAt(s.offset), "expected a macro name after %s", directive))
		return ""
	}
	return s.word(s.offset)
}

// endDirective skips to the end of the line, which may hold only comments.
func (s *scanner) endDirective(directive string) {
	for {
		s.skipBlanks()
		if s.offset == len(s.text) || s.text[s.offset] == '\n' {
			return
		}
		if !s.skipComment() {
			s.stop(Errorf(s.posAt(s.offset), "only a comment may follow %s on its line", directive))
		}
	}
}

func (s *scanner) checkConditionalsClosed() {
	if n := len(s.conditionals); n > 0 {
		s.stop(Errorf(s.conditionals[n-1].pos, "this directive has no #endif").
			WithNote(s.posAt(len(s.text)), "the file ends here"))
	}
}
