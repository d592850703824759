package vet

// formula is a statement about the subtarget: true, an atom, the negation of x,
// or x and y. Equal formulas are one value, which remembers what is known of it.
type formula struct {
	atom *atom
	x, y *formula

	// vague says that an atom may depend on others in a way that we cannot see.
	vague bool

	negation          *formula
	strictly, roughly answer // is it satisfiable, without and with the atoms' meanings?
}

// atom is a field of the subtarget, or a whole condition that is unchecked.
type atom struct {
	implies map[*atom]bool // transitively

	// meaning is what the assembler takes the atom for, in terms of features.
	// It is a good guide but no proof, so it only ever withholds a finding.
	meaning *formula
}

type answer uint8

const (
	unasked answer = iota
	yes
	no
	undecided
)

// logic makes formulas.
type logic struct {
	truth        *formula
	conjunctions map[[2]*formula]*formula
}

func newLogic() logic {
	return logic{truth: &formula{}, conjunctions: map[[2]*formula]*formula{}}
}

func not(x *formula) *formula {
	if x.negation == nil {
		x.negation = &formula{x: x, vague: x.vague, negation: x}
	}
	return x.negation
}

func (l logic) and(x, y *formula) *formula {
	switch {
	case x == l.truth || x == y:
		return y
	case y == l.truth:
		return x
	}
	f := l.conjunctions[[2]*formula{x, y}]
	if f == nil {
		f = &formula{x: x, y: y, vague: x.vague || y.vague}
		l.conjunctions[[2]*formula{x, y}] = f
	}
	return f
}

func (l logic) or(x, y *formula) *formula { return not(l.and(not(x), not(y))) }

// implies reports whether y is proved to hold whenever x does.
func (l logic) implies(x, y *formula) bool { return x == y || l.and(x, not(y)).never() }

// never reports whether f is proved to hold on no subtarget.
func (f *formula) never() bool {
	if f.strictly == unasked {
		f.strictly = (&solver{values: map[*atom]bool{}}).satisfiable(f)
	}
	return f.strictly == no
}

// sometimes reports whether a subtarget was found on which f holds. If f is
// vague, that subtarget may not exist.
func (f *formula) sometimes() bool {
	if f.roughly == unasked {
		f.roughly = (&solver{values: map[*atom]bool{}, useMeanings: true}).satisfiable(f)
	}
	return f.roughly == yes
}

// solver tries both values of each atom that it meets.
type solver struct {
	values      map[*atom]bool
	useMeanings bool
	steps       int
}

const maxSolverSteps = 100_000

func (s *solver) satisfiable(f *formula) answer {
	holds, open := s.eval(f)
	switch {
	case open == nil && holds:
		return yes
	case open == nil:
		return no
	case s.steps > maxSolverSteps:
		return undecided
	}
	for _, value := range [...]bool{true, false} {
		if !s.allows(open, value) {
			continue
		}
		s.values[open] = value
		result := s.satisfiable(f)
		delete(s.values, open)
		if result != no {
			return result
		}
	}
	return no
}

func (s *solver) allows(a *atom, value bool) bool {
	for other, otherValue := range s.values {
		if value && !otherValue && a.implies[other] || !value && otherValue && other.implies[a] {
			return false
		}
	}
	return true
}

// eval returns f's value, or else an atom on which it still depends.
func (s *solver) eval(f *formula) (holds bool, open *atom) {
	s.steps++
	switch {
	case f.atom != nil && f.atom.meaning != nil && s.useMeanings:
		return s.eval(f.atom.meaning)
	case f.atom != nil:
		if value, ok := s.values[f.atom]; ok {
			return value, nil
		}
		return false, f.atom
	case f.x == nil:
		return true, nil
	}
	holds, open = s.eval(f.x)
	if f.y == nil {
		return !holds, open
	}
	if open == nil && !holds {
		return false, nil
	}
	holds, openY := s.eval(f.y)
	if open == nil || openY == nil && !holds {
		return holds, openY
	}
	return false, open
}
