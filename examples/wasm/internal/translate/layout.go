package translate

import "github.com/tdgo/tdgo/examples/wasm/internal/module"

// An Offset is a distance in bytes from an address.
type Offset = int64

// WordSize is the size of everything that code and the engine share.
const WordSize = 8

// The limits are words that lie just below a memory's first byte. Each holds the
// memory's size less some reach: the last address at which so many bytes fit. So
// a bounds check compares the address itself with one of them, and the size
// needs no register and is never stale. They are few enough for a 12-bit offset.
const (
	denseReaches = 64 // each below this has a limit, and then each multiple of reachStep
	reachStep    = 4
	numLimits    = 208
)

func hasLimit(reach uint64) bool {
	return reach < denseReaches || reach%reachStep == 0 && reach < denseReaches+(numLimits-denseReaches)*reachStep
}

// limitOffset returns where, from a memory's first byte, the limit for a reach is.
func limitOffset(reach uint64) Offset {
	if reach > denseReaches {
		reach = denseReaches + (reach-denseReaches)/reachStep
	}
	return -WordSize * Offset(reach+1)
}

// Limits yields where each limit is, and its reach.
func Limits(yield func(Offset, uint64) bool) {
	for reach := range uint64(numLimits * reachStep) {
		if hasLimit(reach) && !yield(limitOffset(reach), reach) {
			return
		}
	}
}

// The words of a table.
const (
	TableElements Offset = iota * WordSize // the address of the references
	TableLength
	tableSize
)

// The words of a function's record. A funcref is the address of one, or 0.
const (
	RecordCode Offset = iota * WordSize
	RecordHome        // of the instance that the code runs in
	RecordType        // a number that only equal types share
	recordSize
)

// A Layout says where an instance's state is, as offsets from its home: the
// address in the one pinned register. The state lies below the home and the
// instance's own memory above it, so that one register reaches both:
//
//	records | type numbers | tables | globals | memory's address | limits | memory ...
//	                                                                      ^ home
//
// The place of an imported global or table holds the address of the real one.
type Layout struct {
	tables, types, records, end Offset
}

// MemoryAddress is where the address of an imported memory is.
const MemoryAddress Offset = -WordSize * (numLimits + 1)

// NewLayout returns the layout of m's instances.
func NewLayout(m *module.Module) Layout {
	var l Layout
	l.tables = MemoryAddress - WordSize*Offset(len(m.Globals))
	l.types = l.tables - tableSize*Offset(len(m.Tables))
	l.records = l.types - WordSize*Offset(len(m.Types))
	l.end = l.records - recordSize*Offset(len(m.Funcs))
	return l
}

// Size returns the number of bytes below the home.
func (l Layout) Size() int { return int(-l.end) }

// Global returns where a global is.
func (l Layout) Global(i uint32) Offset { return MemoryAddress - WordSize*Offset(i+1) }

// Table returns where a table is.
func (l Layout) Table(i uint32) Offset { return l.tables - tableSize*Offset(i+1) }

// Type returns where the number of a type is.
func (l Layout) Type(i uint32) Offset { return l.types - WordSize*Offset(i+1) }

// Record returns where a function's record is.
func (l Layout) Record(i uint32) Offset { return l.records - recordSize*Offset(i+1) }
