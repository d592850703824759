// Package flat holds containers that hot paths reuse without allocating.
package flat

import (
	"iter"
	"slices"
)

// A Table maps keys other than 0 to values. It is asked about most nodes, and
// with open addressing answers several times as fast as a Go map.
type Table[K ~uint64, V any] struct {
	slots []keySlot[K, V] // a power of two of them
	count int
}

type keySlot[K ~uint64, V any] struct {
	key   K
	value V
}

// slot returns the one that has key, or else the empty one where it belongs.
func (t *Table[K, V]) slot(key K) *keySlot[K, V] {
	mask := uint64(len(t.slots) - 1)
	for i := uint64(key) * 0x9e3779b97f4a7c15 >> 40; ; i++ {
		if s := &t.slots[i&mask]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// Get returns the value of key, if it has one.
func (t *Table[K, V]) Get(key K) (value V, ok bool) {
	if t.count == 0 {
		return value, false
	}
	s := t.slot(key)
	return s.value, s.key != 0
}

// Set gives key a value. Setting a key again only makes the table grow sooner.
func (t *Table[K, V]) Set(key K, value V) {
	if t.count++; 4*t.count > len(t.slots) {
		old := t.slots
		t.slots = make([]keySlot[K, V], max(64, 2*len(old)))
		for _, s := range old {
			if s.key != 0 {
				*t.slot(s.key) = s
			}
		}
	}
	*t.slot(key) = keySlot[K, V]{key, value}
}

// Values yields the value of each key, in no particular order.
func (t *Table[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, s := range t.slots {
			if s.key != 0 && !yield(s.value) {
				return
			}
		}
	}
}

// Zeroed returns n zeros, in the memory of s if that is enough.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
