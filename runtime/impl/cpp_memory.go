package impl

import "github.com/tdgo/tdgo/runtime"

// CppMemoryType returns the type that an access has in memory.
func CppMemoryType(v runtime.SDValue) runtime.MVT { return node(v).Mem.Type }

// CppAlign returns what the address of an access is known to be a multiple of.
func CppAlign(v runtime.SDValue) uint64 {
	mem, least := node(v).Mem, 1
	if mem.Ordering != runtime.NotAtomic {
		least = max(mem.Type.Bits()/8, 1)
	}
	return uint64(max(int(mem.Align), least))
}

// CppAddressSpace returns that of an access.
func CppAddressSpace(v runtime.SDValue) uint32 { return uint32(node(v).Mem.AddrSpace) }

// CppIsVolatile reports whether an access is.
func CppIsVolatile(v runtime.SDValue) bool { return node(v).Mem.Volatile }

// CppExtension returns the ISD::LoadExtType of a load.
func CppExtension(v runtime.SDValue) uint32 {
	return [...]uint32{runtime.NoExt: 0, runtime.AnyExt: 1, runtime.SignExt: 2, runtime.ZeroExt: 3}[node(v).Mem.Ext]
}

// CppOrdering returns the AtomicOrdering of an access.
func CppOrdering(v runtime.SDValue) uint32 {
	return [...]uint32{
		runtime.Monotonic: 2, runtime.Acquire: 4, runtime.Release: 5, runtime.AcquireRelease: 6, runtime.SequentiallyConsistent: 7,
	}[node(v).Mem.Ordering]
}

// CppFailureOrdering returns that of a compare-and-swap that does not store: its
// CppOrdering without the release.
func CppFailureOrdering(v runtime.SDValue) uint32 {
	return [...]uint32{
		runtime.Monotonic: 2, runtime.Acquire: 4, runtime.Release: 2, runtime.AcquireRelease: 4, runtime.SequentiallyConsistent: 7,
	}[node(v).Mem.Ordering]
}
