package codegen

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// CodeAlign is what the address of a [Code] must be a multiple of.
const CodeAlign = 16

// Code is a compiled function, which starts at its first byte. It shares no
// memory that its compiler will change.
type Code struct {
	Name      string
	Signature Signature

	// What it was compiled for, and with. A [Linker] checks that its codes agree.
	Target           string // the name of its description
	Convention       string // the name of its calling convention
	Reserved, Pinned []runtime.Reg
	Guard            *Guard // or nil

	// Callees has the functions that it calls by name, as it expects them to be. A name may repeat.
	Callees []Callee

	Bytes     []byte
	Size      int // of the instructions; constants, addresses and jump tables follow them
	FrameSize int // by which it lowers the stack pointer

	// Each of these is in the order of offsets.
	Relocations []Relocation
	Spans       []Span
	Traps       []TrapSite
}

// A Callee is a function that a [Code] calls directly.
type Callee struct {
	Name      string
	Signature Signature
}

// A Relocation is a place in [Code.Bytes] that needs the address Symbol + Addend.
type Relocation struct {
	Offset int32
	Kind   RelocationKind
	Symbol string
	Addend int64
}

// A RelocationKind says what is at the offset of a [Relocation].
type RelocationKind uint8

// The kinds of relocation.
const (
	AddressRelocation RelocationKind = iota // 8 bytes of zeros, for the address in little-endian order
	CallRelocation                          // the start of the target's direct call, which now calls itself
)

// A Span gives the tag of the instructions from an offset up to the next Span.
type Span struct {
	Offset int32
	Tag    runtime.Tag
}

// A TrapSite is a place where code stops. With a [Guard] its offset is that of
// the return address of the handler's call, and without one that of a trap instruction.
type TrapSite struct {
	Offset int32
	Tag    runtime.Tag
	Code   TrapCode
}

// TagAt returns the tag of the instruction that holds an offset, if there is one.
func (c *Code) TagAt(offset int) (runtime.Tag, bool) {
	after, _ := slices.BinarySearchFunc(c.Spans, offset+1, func(s Span, offset int) int { return cmp.Compare(int(s.Offset), offset) })
	if after == 0 || offset >= c.Size {
		return 0, false
	}
	return c.Spans[after-1].Tag, true
}

// TrapAt returns the site with an offset, if there is one.
func (c *Code) TrapAt(offset int) (TrapSite, bool) {
	i, ok := slices.BinarySearchFunc(c.Traps, offset, func(t TrapSite, offset int) int { return cmp.Compare(int(t.Offset), offset) })
	if !ok {
		return TrapSite{}, false
	}
	return c.Traps[i], true
}
