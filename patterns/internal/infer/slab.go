package infer

// A slab hands out zeroed slices from large blocks.
type slab[T any] struct{ block []T }

func (s *slab[T]) take(n int) []T {
	if n == 0 {
		return nil
	}
	used := len(s.block)
	if used+n > cap(s.block) {
		s.block, used = make([]T, 0, max(n, 32, min(2*cap(s.block), 4096))), 0
	}
	s.block = s.block[:used+n]
	return s.block[used : used+n : used+n]
}

// reset makes the last block free again.
func (s *slab[T]) reset() {
	clear(s.block)
	s.block = s.block[:0]
}
