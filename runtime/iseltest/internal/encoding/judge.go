package encoding

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
)

// collide judges two samples, where b's bytes are the first size of a's.
func (s *subtarget) collide(a, b sample, code string, size int) {
	if a.equals(b) || s.blamed[[2]*form{a.form, b.form}] || s.blamed[[2]*form{b.form, a.form}] || s.mayCollide(a, b) {
		return
	}
	both := fmt.Sprintf("\n%s\t% x\t%s\n%s\t% x\t%s", s.spell(a), code, s.text(a), s.spell(b), code[:size], s.text(b))
	switch {
	case size < len(code):
		s.fail(a, b, "%s starts with the bytes of %s, and no SharedEncoding allows it%s", a.info.Name, b.info.Name, both)
	case a.form == b.form:
		s.fail(a, b, "%s of %s cannot be read back from its bytes%s", a.operandName(s.difference(a, b)), a.info.Name, both)
	default:
		s.fail(a, b, "%s has the bytes of %s, and no SharedEncoding allows it%s", a.info.Name, b.info.Name, both)
	}
}

func (s *subtarget) mayCollide(a, b sample) bool {
	if a.form != b.form {
		isShared := func(group []runtime.Opcode) bool { return slices.Contains(group, a.op) && slices.Contains(group, b.op) }
		if slices.ContainsFunc(s.Shared, isShared) {
			return true
		}
	} else if s.difference(a, b) < 0 || a.commutesTo(b) {
		return true
	}
	text := s.text(a)
	return text != "" && text == s.text(b)
}

// difference returns the first operand in which samples of one instruction differ and that is not lossy, or -1.
func (s *subtarget) difference(a, b sample) int {
	for i := range a.values {
		if a.values[i] != b.values[i] && !s.isLossy(a.form, i) {
			return i
		}
	}
	return -1
}

func (s *subtarget) isLossy(f *form, operand int) bool {
	return slices.ContainsFunc(s.Lossy[f.op], func(lossy uint8) bool { return f.owner(int(lossy)) == f.owner(operand) })
}

func (a sample) commutesTo(b sample) bool {
	first := len(a.info.Outs)
	return a.info.Properties.Has(runtime.Commutative) && len(a.info.Ins) >= 2 && a.swapped(first, first+1).equals(b)
}

// checkCompression checks that a is encoded as itself or as a CompressPat says, and that this loses no operand.
func (s *subtarget) checkCompression(a sample, plain string) {
	if len(a.Shorter) == 0 {
		return
	}
	code := string(s.encode(s.Encoder, a))
	if code == plain {
		return
	}
	for i := range a.Shorter {
		c := &a.Shorter[i]
		if short, ok := s.compress(a, c); ok && s.gives(short, code) {
			s.checkDropped(a, short, c, code)
			return
		}
	}
	s.fail(a, a, "%s is encoded as % x, which is neither its own % x nor what a CompressPat gives", s.spell(a), code, plain)
}

// compress applies c, if it matches.
func (s *subtarget) compress(a sample, c *impl.Compression) (short sample, ok bool) {
	fixed := func(arg impl.Arg) value { return value(arg.Reg) | value(arg.Imm) }
	for i, arg := range c.Match {
		v := a.values[i]
		if arg.Same != 0 && v != a.values[arg.Same-1] || arg.Fixed && v != fixed(arg) || arg.Kind != 0 && !s.holdsValue(s.domainOf(arg.Kind-1), v) {
			return short, false
		}
	}
	at, ok := slices.BinarySearchFunc(s.forms, c.To, func(f *form, op runtime.Opcode) int { return int(f.op) - int(op) })
	if !ok || !s.allHold(c.Conditions) {
		return short, false
	}
	short.form = s.forms[at]
	for _, arg := range c.Build {
		if arg.Fixed {
			short.values = append(short.values, fixed(arg))
		} else {
			short.values = append(short.values, a.values[arg.Same-1])
		}
	}
	return short, true
}

// checkDropped looks for another value of an operand that c leaves out.
func (s *subtarget) checkDropped(a, short sample, c *impl.Compression, code string) {
	for i, arg := range c.Match {
		isKept := slices.ContainsFunc(c.Build, func(out impl.Arg) bool { return int(out.Same) == i+1 })
		if isKept || arg.Kind == 0 || arg.Same != 0 || s.isLossy(a.form, i) {
			continue
		}
		for _, v := range s.domainOf(arg.Kind - 1).swept {
			if b := a.with(i, v); !b.equals(a) && string(s.encode(s.Encoder, b)) == code {
				s.fail(a, short, "a CompressPat loses %s of %s\n%s and %s both become %s",
					a.operandName(i), a.info.Name, s.spell(a), s.spell(b), s.spell(short))
			}
		}
	}
}
