package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/patterns/internal/typeset"
	"github.com/tdgo/tdgo/tdfront"
)

// maxNotes bounds how far the cause of a clash is traced.
const maxNotes = 6

// explainClash says what a step demands and why its values cannot comply.
func (w *worker) explainClash(s step) tdfront.Diagnostic {
	var facts []string
	var culprits []value
	for _, v := range []*value{&s.a, &s.b} {
		switch {
		case v.node == nil:
		case *v.types() == nil:
			facts = append(facts, "no register class holds such a type for "+v.String())
		default:
			if origin := w.origin(*v, s.owner); s.reason == byOperator && origin != s.other(*v) {
				*v = origin
			}
			culprits = append(culprits, *v)
			facts = append(facts, fmt.Sprintf("%s is %s", v, *v.types()))
		}
	}
	switch {
	case s.reason == byName && s.rule == typeset.Within:
		facts = []string{fmt.Sprintf("it is %s here and %s in the source", *s.a.types(), *s.b.types())}
	case s.reason == byName:
		facts = []string{fmt.Sprintf("it is %s here and %s before", *s.b.types(), *s.a.types())}
	case s.reason == byRoot:
		facts = []string{fmt.Sprintf("the source is %s and the result is %s", *s.a.types(), *s.b.types())}
	}
	d := errorf(s.owner, "%s, but %s", s.demand(), strings.Join(facts, " and "))
	for _, v := range culprits {
		d.Notes = append(d.Notes, w.trace(v, len(w.history), nil)...)
	}
	return d
}

// lastNarrowing returns the index of the last change to v before end, or -1.
func (w *worker) lastNarrowing(v value, end int) int {
	for end--; end >= 0 && w.history[end].value != v; {
		end--
	}
	return end
}

// origin returns the operand of owner from which v merely copied its types.
func (w *worker) origin(v value, owner *node) value {
	for i := w.lastNarrowing(v, len(w.history)); i >= 0; i = w.lastNarrowing(v, i) {
		s := w.history[i].step
		if s.owner != owner || s.rule != typeset.Same || w.history[i].before != nil {
			break
		}
		if other := s.other(v); (*other.types()).Key() == (*v.types()).Key() {
			v = other
		}
	}
	return v
}

func (s *step) other(v value) value {
	if v == s.a {
		return s.b
	}
	return s.a
}

// trace adds notes on how v came to have the types that it had at end.
func (w *worker) trace(v value, end int, notes []tdfront.Diagnostic) []tdfront.Diagnostic {
	note := func(pos tdfront.Pos, types *typeset.Set, cause string) {
		d := tdfront.Notef(pos, "%s is %s because %s", v, types, cause)
		if len(notes) < maxNotes && !slices.ContainsFunc(notes, func(n tdfront.Diagnostic) bool { return n.Message == d.Message }) {
			notes = append(notes, d)
		}
	}
	types := *v.types()
	if i := slices.IndexFunc(w.history[end:], func(n narrowing) bool { return n.value == v }); i >= 0 {
		types = w.history[end+i].before
	}
	i := w.lastNarrowing(v, end)
	switch {
	case types == nil || len(notes) >= maxNotes:
		return notes
	case i < 0 && v.node.fragment != nil:
		note(v.node.pos, types, "of the fragment "+v.node.fragment.Name)
		return notes
	case i < 0:
		note(v.node.pos, types, "of its cast")
		return notes
	}
	last := w.history[i]
	s, count := last.step, len(notes)
	note(s.owner.pos, types, s.cause(v))
	if len(notes) == count {
		return notes
	}
	if other := s.other(v); other.node != nil {
		notes = w.trace(other, i, notes)
	}
	// Earlier steps matter unless this one would have given the same alone.
	copied := s.b.node != nil && s.rule <= typeset.Same && last.after.Exact()
	if !copied && s.fixed.Key() != last.after.Key() {
		notes = w.trace(v, i, notes)
	}
	return notes
}

// demand says what a step asks for.
func (s *step) demand() string {
	who := operatorName(s.owner)
	if f := s.owner.fragment; f != nil && s.reason != byCast {
		who += " in " + f.Name
	}
	switch s.reason {
	case byCast:
		return fmt.Sprintf("the cast asks for %s", s.fixed)
	case byLeaf:
		if s.rule == typeset.Integer {
			return "a constant must have an integer type"
		}
		return fmt.Sprintf("%s holds %s", who, s.fixed)
	case byOperand:
		return fmt.Sprintf("%s needs %s for its operand $%s", who, s.fixed, s.operand.Name)
	case byResult:
		return fmt.Sprintf("%s gives %s", who, s.fixed)
	case byName:
		return fmt.Sprintf("$%s must have one type", s.owner.name)
	case byRoot:
		return "a result must have the type of its source"
	case byNecessity:
		return "nothing else decides it"
	}
	return who + " needs " + s.need()
}

// need spells the rule of a type profile or signature.
func (s *step) need() string {
	second := s.fixed.String()
	if s.b.node != nil {
		second = s.b.String()
	}
	kind := func(adjective string) string {
		if s.owner.op.SDNode.NumOperands == 0 || s.a.node == s.owner && !sharesTypeWithOperand(s.owner, s.a.result) {
			return "a result of " + adjective + " type"
		}
		return adjective + " operands"
	}
	switch s.rule {
	case typeset.Within:
		return fmt.Sprintf("%s to be %s", s.a, second)
	case typeset.Same:
		return fmt.Sprintf("%s and %s to have one type", s.a, second)
	case typeset.Integer:
		return kind("integer")
	case typeset.Float:
		return kind("floating-point")
	case typeset.Vector:
		return kind("vector")
	case typeset.Larger:
		return fmt.Sprintf("%s to be of the same kind as %s, and wider", s.a, second)
	case typeset.HasElement:
		return fmt.Sprintf("%s to be a vector with lanes of the same type as %s", s.a, second)
	case typeset.HasSubVector:
		return fmt.Sprintf("%s to be a shorter vector than %s, with the same type of lane", second, s.a)
	case typeset.SameLanes:
		return fmt.Sprintf("%s and %s to have as many lanes", s.a, second)
	}
	return fmt.Sprintf("%s and %s to have as many bits", s.a, second)
}

func sharesTypeWithOperand(n *node, result int) bool {
	for _, c := range n.op.Constraints {
		if c.Rule == typeset.Same && min(c.A, c.B) == result && max(c.A, c.B) >= len(n.types) {
			return true
		}
	}
	return false
}

// cause completes "v has its types because".
func (s *step) cause(v value) string {
	switch {
	case s.reason == byCast:
		return "of its cast"
	case s.reason == byLeaf && v.node.op.Kind == model.ClassLeaf && v.node.name != "":
		return "it is in " + v.node.op.Spelling
	case s.reason == byLeaf && v.node.op.Kind == model.RegisterLeaf:
		return "of the classes that hold it"
	case s.reason == byLeaf && s.fixed != nil && s.fixed == v.node.op.Unnamed:
		return "it has no name, and so stands for itself and not for a value"
	case s.reason == byLeaf && s.fixed != nil:
		return "it is written as " + v.node.op.Spelling
	case s.reason == byName && s.rule == typeset.Within:
		return "it is that in the source"
	}
	return s.demand()
}

func (w *worker) failUnbound(n *node, source *system) {
	names := slices.Sorted(maps.Keys(source.named))
	if hint, ok := suggest.Closest(n.name, slices.Values(names)); ok && len(n.name) > 2 {
		w.failf(n.pos, "$%s is in the result but not in the source; did you mean $%s?", n.name, hint)
	}
	if len(names) == 0 {
		w.failf(n.pos, "$%s is in the result but not in the source, which names nothing", n.name)
	}
	w.failf(n.pos, "$%s is in the result but not in the source, which names $%s", n.name, strings.Join(names[:min(len(names), 12)], ", $"))
}
