package runtime

const chunkSize = 256

// An arena numbers its elements, never moves them, and keeps its memory when reset.
type arena[T any] struct {
	chunks []*[chunkSize]T
	count  uint32
}

// add returns an element that may hold stale contents.
func (a *arena[T]) add() *T {
	i := a.count
	if int(i/chunkSize) == len(a.chunks) {
		a.chunks = append(a.chunks, new([chunkSize]T))
	}
	a.count++
	return &a.chunks[i/chunkSize][i%chunkSize]
}

func (a *arena[T]) at(i uint32) *T { return &a.chunks[i/chunkSize][i%chunkSize] }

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
