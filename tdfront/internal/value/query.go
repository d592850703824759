package value

import "github.com/tdgo/tdgo/tdfront/internal/syntax"

// IsComplete reports whether v is not ?, and has no element or bit that is.
func (s *Store) IsComplete(v Value) bool { return !v.hasNode() || s.Node(v).flags&incomplete == 0 }

// Fault returns a shift in v whose count is out of range, or nil. Such a shift
// stays unevaluated, so that it is no error in an arm that is not taken.
func (s *Store) Fault(v Value) *Node {
	if !v.IsOpen() || s.Open(v).flags&faulty == 0 {
		return nil
	}
	n := s.Node(v)
	for _, operand := range s.Operands(n) {
		if fault := s.Fault(operand); fault != nil {
			return fault
		}
	}
	return n
}

// IsGround reports whether v waits for no variable and has no fault.
func (s *Store) IsGround(v Value) bool {
	return !v.IsOpen() || s.Open(v).flags&(unnamed|faulty) == 0 && !s.hasFreeVariable(v, nil)
}

func (s *Store) hasFreeVariable(v Value, bound []Value) bool {
	if !v.IsOpen() || s.Open(v).Mask&variables == 0 {
		return false
	}
	s.Charge(1 + len(bound))
	n := s.Node(v)
	if bound == nil && n.flags&hasBinder == 0 {
		return true
	}
	if n.Kind == KindVar {
		for _, name := range bound {
			if name == Small(n.Symbol()) {
				return false
			}
		}
		return true
	}
	operands := s.Operands(n)
	body := BodyOf(n)
	for i, operand := range operands {
		if i == body {
			return s.hasFreeVariable(operand, append(bound, operands[i+1:]...))
		}
		if s.hasFreeVariable(operand, bound) {
			return true
		}
	}
	return false
}

// BodyOf returns the index of the operand in which n binds variables, or -1.
// The variables are the operands after it.
func BodyOf(n *Node) int {
	if n.Kind == KindOp {
		switch n.Op() {
		case syntax.Foreach, syntax.Filter:
			return 1
		case syntax.Foldl:
			return 2
		}
	}
	return -1
}

// Uses reports whether the variable called name occurs in v.
func (s *Store) Uses(v Value, name Symbol) bool {
	if !v.IsOpen() || s.Open(v).Mask&name.Mask() == 0 {
		return false
	}
	s.Charge(1)
	n := s.Node(v)
	for _, operand := range s.Operands(n) {
		if s.Uses(operand, name) {
			return true
		}
	}
	return n.Kind == KindVar && n.Symbol() == name
}

// Hash returns a number that [Store.Equal] values share.
func (s *Store) Hash(v Value) uint32 {
	if v.hasNode() {
		return s.Node(v).hash
	}
	return uint32(v)
}

// Equal reports whether a and b differ in nothing but positions.
func (s *Store) Equal(a, b Value) bool {
	if a == b || !a.hasNode() || !b.hasNode() {
		return a == b
	}
	x, y := s.Node(a), s.Node(b)
	if x.hash != y.hash || x.Kind != y.Kind || x.Type != y.Type || x.aux != y.aux || x.count != y.count {
		return false
	}
	s.Charge(int(x.count))
	if x.Kind == KindString {
		return s.texts.slice(x.start, x.count) == s.texts.slice(y.start, y.count)
	}
	xs, ys := s.Operands(x), s.Operands(y)
	for i := range xs {
		if isPosition := x.Kind == KindLabels && i%2 == 1; !isPosition && !s.Equal(xs[i], ys[i]) {
			return false
		}
	}
	return true
}
