package encoding

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A subtarget is the target with its features chosen. Only its own instructions can collide.
type subtarget struct {
	*Oracle
	features string
	hooks    impl.EncodeHooks
	printing impl.PrintHooks
	holds    []bool // for each impl.Condition

	available []*form
	domains   map[uint32]*domain // by kind
	rivalsOf  map[*form][]*form

	scratch impl.Scratch
	instr   isel.Instr
	buffer  []byte
}

// subtarget returns the one with some features and all that they imply.
func (o *Oracle) subtarget(features []impl.Feature) *subtarget {
	const kept = 1024
	has := make([]bool, len(o.Catalog.Implies))
	for todo := slices.Clone(features); len(todo) > 0; todo = todo[1:] {
		if !has[todo[0]] {
			has[todo[0]], todo = true, append(todo, o.Catalog.Implies[todo[0]]...)
		}
	}
	key := fmt.Sprint(has)
	if s := o.subtargets[key]; s != nil {
		return s
	}
	if len(o.subtargets) == kept {
		clear(o.subtargets)
	}
	s := &subtarget{Oracle: o, features: o.spellFeatures(has), domains: map[uint32]*domain{}, rivalsOf: map[*form][]*form{}}
	s.hooks, s.printing = o.Hooks(impl.Choice{Has: has})
	for c := range o.rules.Conditions {
		s.holds = append(s.holds, s.hooks.Holds(impl.Condition(c)))
	}
	for _, f := range o.forms {
		if s.allHold(f.Conditions) {
			s.available = append(s.available, f)
		}
	}
	o.subtargets[key] = s
	return s
}

func (s *subtarget) allHold(conditions []impl.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c impl.Condition) bool { return !s.holds[c] })
}

func (o *Oracle) spellFeatures(has []bool) string {
	var names []string
	named := map[impl.Feature]bool{}
	for _, name := range o.Catalog.Names {
		if len(name.Features) == 1 && has[name.Features[0]] && !named[name.Features[0]] {
			named[name.Features[0]], names = true, append(names, name.Text)
		}
	}
	return cmp.Or(strings.Join(names, ","), "none")
}

// richest returns subtargets with nearly all features or nearly none, less
// those in which the conditions that hold also hold in another.
func (o *Oracle) richest() []*subtarget {
	var all []impl.Feature
	for f := range o.Catalog.Implies {
		all = append(all, impl.Feature(f))
	}
	var kept []*subtarget
	offer := func(features ...impl.Feature) {
		s := o.subtarget(features)
		if !slices.ContainsFunc(kept, s.isWithin) {
			kept = append(slices.DeleteFunc(kept, func(other *subtarget) bool { return other.isWithin(s) }), s)
		}
	}
	offer(all...)
	offer()
	for _, f := range all {
		offer(slices.DeleteFunc(slices.Clone(all), func(g impl.Feature) bool { return o.implies(g, f, map[impl.Feature]bool{}) })...)
		offer(f)
	}
	for _, name := range o.Catalog.Names {
		offer(name.Features...)
	}
	return kept
}

func (o *Oracle) implies(from, to impl.Feature, seen map[impl.Feature]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(o.Catalog.Implies[from], func(next impl.Feature) bool { return o.implies(next, to, seen) })
}

func (s *subtarget) isWithin(other *subtarget) bool {
	for c, holds := range s.holds {
		if holds && !other.holds[c] {
			return false
		}
	}
	return true
}

// earlier is the code that each instruction is appended to, as a hook might mistake the start.
const earlier = "\xa5\x5a\xa5"

// encode returns the bytes of a, which last until the next call, or nil if it is refused.
func (s *subtarget) encode(by *impl.Encoder, a sample) (code []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			s.scratch = impl.Scratch{}
			s.fail(a, a, "encoding %s panics: %v", s.spell(a), cause)
		}
	}()
	longer, err := by.Encode(s.hooks, &s.scratch, append(s.buffer[:0], earlier...), s.fill(&s.instr, a))
	if s.buffer = longer; err != nil {
		return nil
	}
	code, ok := bytes.CutPrefix(longer, []byte(earlier))
	if !ok {
		s.fail(a, a, "encoding %s changes the code before it", s.spell(a))
		return nil
	}
	return code
}

// gives reports whether a has exactly some bytes when it is not compressed.
func (s *subtarget) gives(a sample, code string) bool {
	own := s.encode(&s.plain, a)
	return own != nil && string(own) == code
}

// text returns the assembly of a, or "" if it has none.
func (s *subtarget) text(a sample) string {
	text, _ := s.Printer.Append(s.printing, nil, s.fill(new(isel.Instr), a))
	return string(text)
}

// fail records a fault, unless a and b's instructions have one already. It blames the later.
func (s *subtarget) fail(a, b sample, format string, args ...any) {
	if a.op < b.op {
		a, b = b, a
	}
	pair := [2]*form{a.form, b.form}
	if s.blamed[pair] {
		return
	}
	s.blamed[pair] = true
	report := fmt.Sprintf(format, args...) + fmt.Sprintf("\nfeatures: %s\nblame: %s: %s", s.features, a.place, a.info.Name)
	if a.form != b.form {
		report += fmt.Sprintf(", or %s: %s", b.place, b.info.Name)
	}
	s.faults = append(s.faults, report)
}
