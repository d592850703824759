package value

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
