package tdfront

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
)

// Sets evaluates the algebra of ordered sets in which register classes are
// written: add, sub, and, shl, trunc, rotl, rotr, decimate, interleave and
// sequence. E is the caller's type of element. It is not safe for concurrent
// use. Its own errors are of the type [Diagnostic].
type Sets[E comparable] struct {
	records    *Records
	element    func(*Record) E
	expanders  map[*Record]func(*Record) ([]E, error) // by class
	expansions map[*Record]*expansion[E]              // by def
	dags       map[Dag][]E
}

type expansion[E comparable] struct {
	members []E
	err     error
}

// NewSets returns an evaluator in which a def stands for element(def),
// unless it has been told to expand the def's class.
func NewSets[E comparable](records *Records, element func(*Record) E) *Sets[E] {
	return &Sets[E]{records, element, map[*Record]func(*Record) ([]E, error){}, map[*Record]*expansion[E]{}, map[Dag][]E{}}
}

// ExpandField makes each def of class stand for the set in its field.
func (s *Sets[E]) ExpandField(class, field string) {
	s.Expand(class, func(def *Record) ([]E, error) {
		if !def.IsSet(field) {
			return nil, Errorf(def.Pos(), "%s needs a value for its field %s", def, field).In(def)
		}
		return s.Evaluate(def.Value(field), def.Pos())
	})
}

// Expand makes each def of class stand for what expand returns. It is called
// once for a def, and may call Evaluate.
func (s *Sets[E]) Expand(class string, expand func(*Record) ([]E, error)) {
	s.expanders[s.records.Class(class)] = expand
	clear(s.dags)
}

// Evaluate returns the members of a def, a list or a dag, in order and without
// repeats. An error that v has no position for is located at pos.
func (s *Sets[E]) Evaluate(v Value, pos Pos) ([]E, error) {
	members, err := s.evaluate(Arg{Value: v, Pos: pos})
	return slices.Clone(members), err
}

func (s *Sets[E]) evaluate(arg Arg) ([]E, error) {
	switch v := arg.Value.(type) {
	case *Record:
		return s.expand(v, arg.Pos)
	case List:
		args := make([]Arg, v.Len())
		for i, element := range v.All() {
			args[i] = Arg{Value: element, Pos: arg.Pos}
		}
		return s.union(args)
	case Dag:
		if members, ok := s.dags[v]; ok {
			return members, nil
		}
		members, err := s.apply(v)
		if err == nil {
			s.dags[v] = members
		}
		return members, err
	}
	return nil, Errorf(arg.Pos, "a set is a def, a list or a dag, not %v", arg.Value)
}

func (s *Sets[E]) expand(def *Record, pos Pos) ([]E, error) {
	if x, ok := s.expansions[def]; ok && x == nil {
		return nil, Errorf(pos, "the set %s contains itself", def)
	} else if ok {
		return x.members, x.err
	}
	for _, class := range def.record.Lineage.Ancestors {
		if expand := s.expanders[s.records.wrap(class)]; expand != nil {
			s.expansions[def] = nil
			members, err := expand(def)
			s.expansions[def] = &expansion[E]{distinct(slices.Clone(members)), err}
			return s.expand(def, pos)
		}
	}
	return []E{s.element(def)}, nil
}

func distinct[E comparable](list []E) []E {
	seen := make(map[E]bool, len(list))
	return slices.DeleteFunc(list, func(e E) bool {
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
}

func (s *Sets[E]) each(args []Arg) (sets [][]E, err error) {
	sets = make([][]E, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		sets[i], err = s.evaluate(args[i])
	}
	return sets, err
}

func (s *Sets[E]) union(args []Arg) ([]E, error) {
	var members []E
	seen := map[E]bool{}
	for _, arg := range args {
		set, err := s.evaluate(arg)
		if err != nil {
			return nil, err
		}
		for _, e := range set {
			if !seen[e] {
				seen[e], members = true, append(members, e)
			}
		}
	}
	return members, nil
}

func (s *Sets[E]) apply(dag Dag) ([]E, error) {
	args := make([]Arg, dag.Len())
	for i, arg := range dag.Args() {
		args[i] = arg
	}
	switch op := dag.Head().Value.String(); op {
	case "add":
		return s.union(args)
	case "sub", "and":
		if len(args) < 2 || op == "and" && len(args) > 2 {
			return nil, Errorf(dag.Pos(), "%s needs two sets", op)
		}
		return s.sift(args[0], args[1:], op == "and")
	case "shl", "trunc", "rotl", "rotr", "decimate":
		if len(args) != 2 {
			return nil, Errorf(dag.Pos(), "%s needs a set and a number", op)
		}
		return s.rearrange(op, args[0], args[1])
	case "interleave":
		sets, err := s.each(args)
		return interleave(sets), err
	case "sequence":
		if len(args) != 3 && len(args) != 4 {
			return nil, Errorf(dag.Pos(), "sequence needs a format, a first and a last number, and may have a step")
		}
		return s.sequence(args[0], args[1:])
	default:
		known := strings.FieldsSeq("add sub and shl trunc rotl rotr decimate interleave sequence")
		return nil, Errorf(dag.Pos(), "unknown set operator %s%s", op, suggest.Hint(op, known))
	}
}

// sift returns the members of first that are, or are not, among the others.
func (s *Sets[E]) sift(first Arg, others []Arg, among bool) ([]E, error) {
	members, err := s.evaluate(first)
	if err != nil {
		return nil, err
	}
	sieve, err := s.union(others)
	in := make(map[E]bool, len(sieve))
	for _, e := range sieve {
		in[e] = true
	}
	return slices.DeleteFunc(slices.Clone(members), func(e E) bool { return in[e] != among }), err
}

func (s *Sets[E]) rearrange(op string, set, amount Arg) ([]E, error) {
	members, err := s.evaluate(set)
	if err != nil {
		return nil, err
	}
	n, ok := amount.Value.(Int)
	if !ok || n < 0 && op != "rotl" && op != "rotr" || n == 0 && op == "decimate" {
		return nil, Errorf(amount.Pos, "%s cannot take %v as its number", op, amount.Value)
	}
	size := Int(len(members))
	switch {
	case size == 0:
		return nil, nil
	case op == "shl":
		return members[min(n, size):], nil
	case op == "trunc":
		return members[:min(n, size)], nil
	case op == "decimate":
		var kept []E
		for chunk := range slices.Chunk(members, int(min(n, size))) {
			kept = append(kept, chunk[0])
		}
		return kept, nil
	case op == "rotr":
		n = -(n % size)
	}
	n = (n%size + size) % size
	return slices.Concat(members[n:], members[:n]), nil
}

func interleave[E comparable](sets [][]E) (members []E) {
	for i := 0; len(sets) > 0; i++ {
		sets = slices.DeleteFunc(sets, func(set []E) bool { return len(set) <= i })
		for _, set := range sets {
			members = append(members, set[i])
		}
	}
	return distinct(members)
}

// sequenceFormat matches a printf format of one number, and splits it at the verb.
var sequenceFormat = regexp.MustCompile(`^((?:[^%]|%%)*%\d{0,2})([udixXo])((?:[^%]|%%)*)$`)

// sequence returns the defs that a format names, for a range of numbers.
func (s *Sets[E]) sequence(format Arg, bounds []Arg) ([]E, error) {
	text, _ := format.Value.(String)
	parts := sequenceFormat.FindStringSubmatch(text.Text)
	if parts == nil {
		return nil, Errorf(format.Pos, `sequence needs a format of one number, such as "R%%u", not %v`, format.Value)
	}
	goFormat := parts[1] + strings.NewReplacer("u", "d", "i", "d").Replace(parts[2]) + parts[3]
	numbers := [...]Int{0, 0, 1}
	for i, bound := range bounds {
		n, ok := bound.Value.(Int)
		if !ok || n < numbers[i] || n >= 1<<30 {
			return nil, Errorf(bound.Pos, "sequence needs a number from %d to %d here, not %v", numbers[i], 1<<30-1, bound.Value)
		}
		numbers[i] = n
	}
	first, last, step := numbers[0], numbers[1], numbers[2]
	if last < first {
		step = -step
	}
	var defs []Arg
	for n := first; min(first, last) <= n && n <= max(first, last); n += step {
		name := fmt.Sprintf(goFormat, int64(n))
		def := s.records.Def(name)
		if def == nil {
			return nil, Errorf(format.Pos, "this sequence names %s, but there is no such def", name)
		}
		defs = append(defs, Arg{Value: def, Pos: format.Pos})
	}
	return s.union(defs)
}
