package runtime

const chunkSize = 256

// An arena numbers its elements, never moves them, and keeps its memory when reset.
type arena[T any] struct {
	all []*T // up to its capacity, it points to those that are yet to be used
}

// add returns an element that may hold stale contents.
func (a *arena[T]) add() *T {
	if a.isFull() {
		a.grow()
	}
	return a.next()
}

func (a *arena[T]) isFull() bool { return len(a.all) == cap(a.all) }

// next is add for an arena that is not full. Unlike that, it is inlined.
func (a *arena[T]) next() *T {
	all := a.all[:len(a.all)+1]
	a.all = a.all[:len(all)]
	return all[len(all)-1]
}

func (a *arena[T]) grow() {
	chunk := make([]T, max(chunkSize, len(a.all)/4))
	all := append(make([]*T, 0, len(a.all)+len(chunk)), a.all...)
	for i := range chunk {
		all = append(all, &chunk[i])
	}
	a.all = all[:len(a.all)]
}

func (a *arena[T]) reset() { a.all = a.all[:0] }

// An operandSlab hands out operand lists, and keeps its memory when reset.
type operandSlab struct {
	chunk []SDValue // the newest and largest
	used  int
	total int // of the lists handed out from older chunks since the last reset
}

// take returns a list that may hold stale contents.
func (s *operandSlab) take(n int) []SDValue {
	if s.used+n > len(s.chunk) {
		s.grow(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *operandSlab) grow(n int) {
	s.total += s.used
	s.chunk, s.used = make([]SDValue, max(n, 2*len(s.chunk), chunkSize)), 0
}

// reset leaves one chunk that would have held all that was handed out.
func (s *operandSlab) reset() {
	if need := s.total + s.used; need > len(s.chunk) {
		s.chunk = make([]SDValue, need)
	}
	s.used, s.total = 0, 0
}
