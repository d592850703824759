package typeset

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// A Rule relates the types of two values a and b, or restricts those of a.
type Rule uint8

// The rules.
const (
	Within       Rule = iota // a has one of the types of b, which is left as it is
	Same                     // a and b have one type
	Integer                  // a is an integer, a vector of them or a pointer
	Float                    // a is a floating-point number or a vector of them
	Vector                   // a is a vector
	Larger                   // a is wider than b, and of the same kind
	HasElement               // a is a vector whose lanes have the type b
	HasSubVector             // a is a vector with lanes like those of b, but more of them
	SameLanes                // a and b are scalars, or vectors of one length
	SameSize                 // a and b have as many bits
	Lowest                   // a has the first of its types
)

// A Narrower applies rules and remembers the outcomes. Each goroutine needs
// its own.
type Narrower struct {
	universe *Universe
	known    [Lowest + 1]map[uint64][2]*Set
}

// NewNarrower returns a Narrower for the sets of u.
func (u *Universe) NewNarrower() *Narrower {
	n := &Narrower{universe: u}
	for rule := range n.known {
		n.known[rule] = map[uint64][2]*Set{}
	}
	return n
}

// Apply returns what is left of a and b under a rule.
func (n *Narrower) Apply(rule Rule, a, b *Set) (*Set, *Set) {
	if rule <= Same {
		switch {
		case a == nil:
			return b, b
		case b == nil && rule == Same:
			return a, a
		case b == nil || a.plain == b.plain:
			return a, b
		}
	}
	var key uint64
	if a != nil {
		key = uint64(a.id) << 32
	}
	if b != nil {
		key |= uint64(b.id)
	}
	left, ok := n.known[rule][key]
	if !ok {
		left[0], left[1] = n.universe.apply(rule, a, b)
		n.known[rule][key] = left
	}
	return left[0], left[1]
}

func (u *Universe) apply(rule Rule, a, b *Set) (*Set, *Set) {
	switch rule {
	case Within:
		return u.within(a, b), b
	case Same:
		a = u.within(a, b)
		return a, u.within(b, a)
	case Integer:
		return u.each(a, func(ts Types) Types { return ts.where(isInt) }), b
	case Float:
		return u.each(a, func(ts Types) Types { return ts.where(isFloat) }), b
	case Vector:
		return u.each(a, func(ts Types) Types { return ts.where(isVector) }), b
	case Lowest:
		return u.each(a, func(ts Types) Types { return ts[:min(1, len(ts))] }), b
	case Larger:
		return u.eachPair(a, b, larger)
	case HasElement:
		return u.eachPair(a, b, related(hasElement))
	case HasSubVector:
		return u.eachPair(a, b, related(hasSubVector))
	case SameLanes:
		return u.eachPair(a, b, related(sameLanes))
	default:
		return u.eachPair(a, b, related(sameSize))
	}
}

// orLegal returns s, or if nothing is known of it, all that a register can hold.
func (u *Universe) orLegal(s *Set) *Set {
	if s == nil {
		return u.inAllModes(u.legal)
	}
	return s
}

func (u *Universe) each(s *Set, narrow func(Types) Types) *Set {
	modes := slices.Clone(u.orLegal(s).modes)
	for i, m := range modes {
		modes[i].Value = narrow(m.Value)
	}
	return u.intern(modes)
}

func (u *Universe) eachPair(a, b *Set, narrow func(a, b Types) (Types, Types)) (*Set, *Set) {
	a, b = u.orLegal(a), u.orLegal(b)
	left := withModesOf(a.modes, b.modes)
	right := slices.Clone(left)
	for i, m := range left {
		left[i].Value, right[i].Value = narrow(a.modes.In(m.Mode), b.modes.In(m.Mode))
	}
	return u.intern(left), u.intern(right)
}

func (u *Universe) within(a, b *Set) *Set {
	if a.plain == b.plain {
		return a
	}
	modes := slices.Clone(a.modes)
	if len(modes) > 0 && modes[0].Mode.IsDefault() {
		modes = withModesOf(modes, b.modes)
	}
	for i, m := range modes {
		modes[i].Value = u.common(a.modes.In(m.Mode), b.modes.In(m.Mode))
	}
	return u.intern(modes)
}

// A wildcard is a pointer type, which is one of the types that it covers; the
// description does not say which.
type wildcard struct {
	name   *model.ValueType
	covers func(*model.ValueType) bool
}

// common returns the types that are in both a and b. A wildcard on one side
// gives way to a single type on the other, and is more exact than several.
func (u *Universe) common(a, b Types) Types {
	both := a.where(b.has)
	for _, w := range u.wildcards {
		if a.has(w.name) == b.has(w.name) {
			continue
		}
		concrete := a
		if a.has(w.name) {
			concrete = b
		}
		matches := concrete.where(func(t *model.ValueType) bool { return w.covers(t) && !both.has(t) })
		if len(matches) > 1 {
			matches = Types{w.name}
		}
		both = both.with(matches...)
	}
	return both
}

// related returns a rule that keeps each type that has a partner on the other side.
func related(holds func(a, b *model.ValueType) bool) func(a, b Types) (Types, Types) {
	return func(a, b Types) (Types, Types) {
		a = a.where(func(x *model.ValueType) bool {
			return slices.ContainsFunc(b, func(y *model.ValueType) bool { return holds(x, y) })
		})
		b = b.where(func(y *model.ValueType) bool {
			return slices.ContainsFunc(a, func(x *model.ValueType) bool { return holds(x, y) })
		})
		return a, b
	}
}

func hasElement(vector, element *model.ValueType) bool { return vector.Element == element }

func hasSubVector(whole, part *model.ValueType) bool {
	return whole.IsVector() && whole.Element == part.Element && whole.Scalable == part.Scalable && whole.Lanes > part.Lanes
}

func sameLanes(a, b *model.ValueType) bool {
	return a.Lanes == b.Lanes && (!a.IsVector() || a.Scalable == b.Scalable)
}

func sameSize(a, b *model.ValueType) bool {
	return isPointer(a) || isPointer(b) || a.Bits == b.Bits && a.Scalable == b.Scalable
}

// larger keeps to integers if both sides can be, and else to floats. Types are
// ordered by the width of a lane, and then by their whole width.
func larger(big, small Types) (Types, Types) {
	inBoth := func(is func(*model.ValueType) bool) bool {
		return slices.ContainsFunc(big, is) && slices.ContainsFunc(small, is)
	}
	kind := isInt
	if !inBoth(isInt) {
		kind = isFloat
	}
	return related(func(b, s *model.ValueType) bool {
		if b.IsVector() != s.IsVector() {
			return false
		}
		return isPointer(b) || isPointer(s) || b.Scalable != s.Scalable ||
			cmp.Or(cmp.Compare(b.Scalar().Bits, s.Scalar().Bits), cmp.Compare(b.Bits, s.Bits)) > 0
	})(big.where(kind), small.where(kind))
}

func isInt(t *model.ValueType) bool       { return t.Kind == model.IntType || isPointer(t) }
func isScalarInt(t *model.ValueType) bool { return t.Kind == model.IntType && !t.IsVector() }
func isFloat(t *model.ValueType) bool     { return t.Kind == model.FloatType }
func isVector(t *model.ValueType) bool    { return t.IsVector() }
func isPointer(t *model.ValueType) bool   { return t.Kind == model.PointerType }

func isCapability(t *model.ValueType) bool { return t.Capability }
