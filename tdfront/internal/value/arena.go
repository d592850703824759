package value

import (
	"slices"
	"strings"
)

// The arenas grow by whole pages, so nothing is ever copied or moved.
const (
	nodePageBits = 11
	runPageBits  = 16
	runPageSize  = 1 << runPageBits
)

type nodeArena[T any] struct {
	pages []*[1 << nodePageBits]T
	count uint32
}

func (a *nodeArena[T]) at(i uint32) *T { return &a.pages[i>>nodePageBits][i%(1<<nodePageBits)] }

func (a *nodeArena[T]) add(node T) uint32 {
	if a.count%(1<<nodePageBits) == 0 {
		a.pages = append(a.pages, new([1 << nodePageBits]T))
	}
	*a.at(a.count) = node
	a.count++
	return a.count - 1
}

// ownPage is the length from which a run gets a page to itself, which bounds
// the waste at the end of a shared page.
const ownPage = runPageSize / 8

// An operandArena holds runs of values. A run is known by its page and offset.
type operandArena struct {
	pages   [][]Value
	current int
}

func (a *operandArena) slice(start, count uint32) []Value {
	offset := start % runPageSize
	return a.pages[start>>runPageBits][offset : offset+count : offset+count]
}

func (a *operandArena) add(run []Value) (start uint32) {
	if len(run) >= ownPage {
		a.pages = append(a.pages, append([]Value(nil), run...))
		return uint32(len(a.pages)-1) << runPageBits
	}
	if len(a.pages) == 0 || len(a.pages[a.current])+len(run) >= runPageSize {
		a.current = len(a.pages)
		a.pages = append(a.pages, make([]Value, 0, runPageSize))
	}
	page := &a.pages[a.current]
	start = uint32(a.current<<runPageBits | len(*page))
	*page = append(*page, run...)
	return start
}

// A textArena is an [operandArena] of bytes, which it hands out as strings.
type textArena struct {
	pages   []string
	current int
	builder strings.Builder // of the current page
}

func (a *textArena) slice(start, count uint32) string {
	offset := start % runPageSize
	return a.pages[start>>runPageBits][offset : offset+count]
}

func (a *textArena) add(text []byte) (start uint32) {
	if len(text) >= ownPage {
		a.pages = append(a.pages, string(text))
		return uint32(len(a.pages)-1) << runPageBits
	}
	if a.builder.Cap() == 0 || a.builder.Len()+len(text) >= runPageSize {
		a.current = len(a.pages)
		a.pages = append(a.pages, "")
		a.builder.Reset()
		a.builder.Grow(runPageSize)
	}
	start = uint32(a.current<<runPageBits | a.builder.Len())
	a.builder.Write(text)
	a.pages[a.current] = a.builder.String()
	return start
}

// Append is like append, but doubles a long slice where append would grow it
// by a quarter and so leave four times its length as garbage.
func Append[T any](list []T, added ...T) []T {
	if len(list)+len(added) > cap(list) {
		list = slices.Grow(list, len(list)+len(added))
	}
	return append(list, added...)
}
