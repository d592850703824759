package runtime

// A MemOperand describes the access that a node makes to memory.
type MemOperand struct {
	Type      MVT    // of the value in memory; NoType if the node makes no access
	Align     uint16 // in bytes; 0 if unknown
	AddrSpace AddrSpace
	Ext       Extension
	Ordering  Ordering
	Volatile  bool
}

// An AddrSpace tells apart the memories of a target that has several.
type AddrSpace uint16

// An Extension says how a load widens the value in memory to its result.
type Extension uint8

// The extensions.
const (
	NoExt   Extension = iota
	AnyExt            // the new bits are undefined; a float keeps its value
	SignExt           // integers only
	ZeroExt           // integers only
)

// GoString returns e as a Go expression.
func (e Extension) GoString() string {
	return "runtime." + nth(int(e), "NoExt", "AnyExt", "SignExt", "ZeroExt")
}

// An Ordering is the memory order of an atomic access, as in C11.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Monotonic
	Acquire
	Release
	AcquireRelease
	SequentiallyConsistent
)

// Acquires reports whether o is Acquire or stronger.
func (o Ordering) Acquires() bool { return o == Acquire || o >= AcquireRelease }

// Releases reports whether o is Release or stronger.
func (o Ordering) Releases() bool { return o >= Release }
