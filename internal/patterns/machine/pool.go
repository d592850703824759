package machine

import (
	"fmt"
	"slices"
)

// A pool holds one of each row of a table.
type pool[T any] struct {
	all   []T
	index map[string]uint32
}

func (p *pool[T]) add(row T) uint32 {
	key := fmt.Sprintf("%#v", row)
	i, ok := p.index[key]
	if !ok {
		if p.index == nil {
			p.index = map[string]uint32{}
		}
		i, p.all = uint32(len(p.all)), append(p.all, row)
		p.index[key] = i
	}
	return i
}

// place returns the index of x in a list, to which it is added if need be.
func place[T comparable](list *[]T, x T) int {
	if i := slices.Index(*list, x); i >= 0 {
		return i
	}
	*list = append(*list, x)
	return len(*list) - 1
}
