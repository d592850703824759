package eval

import (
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
