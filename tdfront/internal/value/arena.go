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

// A Table is a hash set of values with open addressing. The caller hashes and
// compares, and the table keeps the hashes so that it can grow without looking
// at a node.
type Table struct {
	slots []slot
	count int
}

type slot struct {
	hash  uint32
	value Value
}

// Find returns the value with the given hash that matches, or None.
func (t *Table) Find(hash uint32, matches func(Value) bool) Value {
	mask := uint32(len(t.slots) - 1)
	for i := hash; t.count > 0 && t.slots[i&mask].value != None; i++ {
		if s := t.slots[i&mask]; s.hash == hash && matches(s.value) {
			return s.value
		}
	}
	return None
}

// Add adds a value that Find did not find.
func (t *Table) Add(hash uint32, v Value) {
	if t.count++; t.count*4 > len(t.slots)*3 {
		old := t.slots
		t.slots = make([]slot, max(2*len(old), 256))
		for _, s := range old {
			if s.value != None {
				t.put(s)
			}
		}
	}
	t.put(slot{hash, v})
}

func (t *Table) put(s slot) {
	mask := uint32(len(t.slots) - 1)
	i := s.hash
	for t.slots[i&mask].value != None {
		i++
	}
	t.slots[i&mask] = s
}

// A nodeCache remembers recent nodes by their hash, so that most repeats are
// shared. A table of all nodes would share a few more, but would not fit in
// the processor's cache, and looking there took a fifth of the time.
type nodeCache [1 << 13]slot

func (c *nodeCache) find(hash uint32) Value {
	if s := c[hash%uint32(len(c))]; s.hash == hash {
		return s.value
	}
	return None
}

func (c *nodeCache) add(hash uint32, v Value) Value {
	c[hash%uint32(len(c))] = slot{hash, v}
	return v
}

// A Hasher mixes numbers into a hash.
type Hasher uint64

// Add returns h with x mixed in.
func (h Hasher) Add(x uint32) Hasher {
	h = (h ^ Hasher(x)) * 0x9E3779B97F4A7C15
	return h>>32 | h<<32
}

// Sum returns the hash.
func (h Hasher) Sum() uint32 { return uint32(h * 0xD6E8FEB86659FD93 >> 32) }
