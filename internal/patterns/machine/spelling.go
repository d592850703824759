package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/optional"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/tdfront"
)

func (r *reader) startPrinter() {
	p := &r.Printer
	for _, index := range r.target.SubRegIndices {
		p.SubRegIndices = append(p.SubRegIndices, index.Name)
	}
	if r.assembler == nil {
		return
	}
	p.RegisterPrefix, p.ImmediatePrefix = r.Text(r.assembler, "RegisterPrefix"), r.Text(r.assembler, "ImmediatePrefix")
	p.Here = r.Text(r.assembler, "Here")
	scheme := r.Def(r.assembler, "RegisterNames")
	if scheme == nil || scheme.Name() == "NoRegAltName" {
		return
	}
	for _, register := range r.target.Registers {
		name := register.AsmName
		if i := slices.Index(optional.Defs(register.Record, "RegAltNameIndices"), scheme); i >= 0 && i < len(register.AltNames) {
			name = register.AltNames[i]
		}
		p.Registers = append(p.Registers, name)
	}
}

// variant returns which alternative of {a|b} is printed.
func (r *reader) variant() int {
	if writers := optional.Defs(r.target.Record, "AssemblyWriters"); len(writers) > 0 {
		return optional.Int(writers[0], "Variant", 0)
	}
	return 0
}

func (r *reader) spelling(instr *model.Instruction, sig *signature, variant int) impl.Spelling {
	head, tail, why := r.readSpelling(instr, sig, variant)
	if why != nil {
		head, tail = "", impl.Tail{Refusal: r.refuse(instr, "printed", why)}
	}
	return impl.Spelling{Head: head, Tail: r.tails.add(tail)}
}

func (r *reader) readSpelling(instr *model.Instruction, sig *signature, variant int) (head string, tail impl.Tail, why *gap) {
	switch {
	case sig.Refusal != "":
		return "", impl.Tail{Refusal: sig.Refusal}, nil
	case isStandard(instr) || instr.AsmString == "" && isPseudo(instr):
		return "", impl.Tail{Listed: true}, nil
	case instr.AsmString == "":
		return "", tail, gapAt(instr.Pos, "it has no AsmString")
	}
	source, _ := instr.Record.Value("AsmString").(tdfront.String)
	s := asmScanner{source: source, fallback: instr.Pos, variant: variant}
	if why := s.scan(); why != nil {
		return "", tail, why
	}
	for _, ref := range s.refs {
		piece, why := r.piece(sig, ref)
		if why != nil {
			return "", tail, why
		}
		tail.Pieces = append(tail.Pieces, piece)
	}
	return s.head, tail, nil
}

func (r *reader) piece(sig *signature, ref asmRef) (impl.Piece, *gap) {
	first, count := sig.named(ref.name)
	if count == 0 {
		return impl.Piece{}, gapAt(ref.pos, "its AsmString has $%s, which names no operand%s", ref.name, suggest.Hint(ref.name, sig.names))
	}
	piece := impl.Piece{Operand: uint8(first), After: ref.after}
	of := sig.parts[first].Whole.Kind
	if sig.parts[first].Whole.Name != ref.name {
		of = sig.parts[first].Kind
	}
	switch method := optional.Text(of.Record, "PrintMethod"); {
	case of.Is("PrintedBy"):
		piece.Parts, piece.Modifier = uint8(count), ref.modifier
		piece.Hook = r.hook(&r.PrintHooks, &of.Def, "PrintedBy", "PrintHook", "(text []byte, parts []isel.Operand, modifier string) []byte")
	case method != "" && method != "printOperand" && !of.Is("ImmNames"):
		return piece, gapAt(of.Pos, "%s has the C++ PrintMethod %s, and no PrintedBy", of.Name, method)
	case count > 1:
		return piece, gapAt(of.Pos, "%s has %d parts, and no PrintedBy", of.Name, count)
	case ref.modifier != "":
		return piece, gapAt(ref.pos, "its AsmString has the modifier %s, but %s has no PrintedBy", ref.modifier, of.Name)
	}
	return piece, nil
}

// An asmScanner cuts an AsmString into text and references to operands.
type asmScanner struct {
	source   tdfront.String
	fallback tdfront.Pos
	variant  int

	head string
	refs []asmRef
}

// An asmRef is $name, ${name} or ${name:modifier}, and the text after it.
type asmRef struct {
	name, modifier, after string
	pos                   tdfront.Pos
}

func (s *asmScanner) pos(offset int) tdfront.Pos { return cmp.Or(s.source.PosAt(offset), s.fallback) }

func (s *asmScanner) scan() *gap {
	text := s.source.Text
	var literal []byte
	flush := func() {
		if len(s.refs) == 0 {
			s.head = string(literal)
		} else {
			s.refs[len(s.refs)-1].after = string(literal)
		}
		literal = literal[:0]
	}
	opened, alternative := -1, 0 // of the {a|b} that i is in
	for i := 0; i < len(text); i++ {
		c, printed := text[i], opened < 0 || alternative == s.variant
		switch rest := text[i+1:]; {
		case c == '{' && opened >= 0:
			return gapAt(s.pos(i), "its AsmString has one {a|b} inside another")
		case c == '{':
			opened, alternative = i, 0
			continue
		case c == '|' && opened >= 0:
			alternative++
			continue
		case c == '}' && opened >= 0:
			opened = -1
			continue
		case c == '\\':
			k := strings.IndexAny(`${|}\nt`, rest[:min(len(rest), 1)])
			if k < 0 {
				return gapAt(s.pos(i), `its AsmString has a \ that is not before one of $ { | } \ n t`)
			}
			c, i = "${|}\\\n\t"[k], i+1
		case c == '$' && strings.HasPrefix(rest, "$"):
			i++
		case c == '$':
			ref, length := cutRef(rest)
			if ref.pos = s.pos(i); length == 0 {
				return gapAt(ref.pos, "its AsmString has a $ that is not $name, ${name} or $$")
			}
			if i += length; printed {
				flush()
				s.refs = append(s.refs, ref)
			}
			continue
		}
		if printed {
			literal = append(literal, c)
		}
	}
	if opened >= 0 {
		return gapAt(s.pos(opened), "its AsmString has a { with no }")
	}
	flush()
	return nil
}

// cutRef reads what follows a $. The length is 0 if that is no reference.
func cutRef(text string) (ref asmRef, length int) {
	if braced, ok := strings.CutPrefix(text, "{"); ok {
		inside, _, closed := strings.Cut(braced, "}")
		if ref.name, ref.modifier, _ = strings.Cut(inside, ":"); !closed || ref.name == "" {
			return ref, 0
		}
		return ref, len(inside) + len("{}")
	}
	length = len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool {
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}))
	return asmRef{name: text[:length]}, length
}
