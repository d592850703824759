package codegen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/interp"
)

// The interpreter's own addresses, which no process has.
const (
	functionsBase = 0x7e00_0000_0000_0000
	functionsStep = 16
	stackBase     = 0x7f00_0000_0000_0000
)

// An Interpreter runs functions on any host, slowly, with the results and traps of
// compiled code. Where compiled code could crash, as on an access outside memory
// or a call with the wrong signature, it returns an error.
//
// The zero Interpreter is ready to use. It belongs to one goroutine at a time;
// its host functions may call back into it.
type Interpreter struct {
	Funcs     map[string]HostFunc // the Go functions that code calls
	Addresses map[string]uint64   // of the data that code names

	// StackLimit is how many bytes the slots and values of running functions may
	// take before a [StackOverflow]. Zero means 64 MiB.
	StackLimit int

	// Meanings define the target's own nodes, on values as a [HostFunc] sees them.
	Meanings map[runtime.Opcode]func(operands []uint64) uint64

	// Fill, if set, chooses the bits that are undefined, which are otherwise zero.
	// Given random bits, it shows up code that relies on one.
	Fill func() uint64

	routines map[string]*routine
	byIndex  []*routine
	regions  []region // by address
	pinned   [ir.MaxPinned]uint64
	callStack
}

// A routine is a function that has an address.
type routine struct {
	name    string
	address uint64
	body    *ir.Function // nil for a host function

	slots      []int // their offsets in a frame
	slotsBytes int
}

type region struct {
	address uint64
	bytes   []byte
}

func (r region) end() uint64 { return r.address + uint64(len(r.bytes)) }

// Define adds functions, whose names must be new. After an error it has added none.
func (in *Interpreter) Define(functions ...*Function) error {
	names := map[string]bool{}
	for _, f := range functions {
		if f == nil || len(f.body.Blocks) == 0 {
			return errors.New("a function has not been built")
		}
		if _, ok := in.Address(f.Name()); ok || names[f.Name()] {
			return fmt.Errorf("%q is defined twice", f.Name())
		}
		names[f.Name()] = true
	}
	for _, f := range functions {
		r := in.newRoutine(f.Name())
		r.body = &f.body
		for _, slot := range f.body.Slots {
			r.slots = append(r.slots, r.slotsBytes)
			r.slotsBytes += (int(slot.Size) + interpretedSlotAlign - 1) &^ (interpretedSlotAlign - 1)
		}
	}
	return nil
}

func (in *Interpreter) newRoutine(name string) *routine {
	if in.routines == nil {
		in.routines = map[string]*routine{}
	}
	r := &routine{name: name, address: functionsBase + functionsStep*uint64(len(in.byIndex))}
	in.routines[name], in.byIndex = r, append(in.byIndex, r)
	return r
}

// routineNamed returns nil if there is none.
func (in *Interpreter) routineNamed(name string) *routine {
	r := in.routines[name]
	if r == nil && in.Funcs[name].Call != nil {
		return in.newRoutine(name)
	}
	return r
}

func (in *Interpreter) routineAt(address uint64) *routine {
	if offset := address - functionsBase; offset%functionsStep == 0 && offset/functionsStep < uint64(len(in.byIndex)) {
		return in.byIndex[offset/functionsStep]
	}
	return nil
}

func (in *Interpreter) signatureOf(r *routine) Signature {
	if r.body == nil {
		return in.Funcs[r.name].Signature
	}
	return Signature(r.body.Signature)
}

// Address returns what a symbol stands for: a function, a host function or one of Addresses.
func (in *Interpreter) Address(name string) (address uint64, ok bool) {
	if r := in.routineNamed(name); r != nil {
		return r.address, true
	}
	address, ok = in.Addresses[name]
	return address, ok
}

// Map makes bytes the memory from an address on, in place of what was mapped at
// exactly that address. It must overlap no other, and end below 2^62.
func (in *Interpreter) Map(address uint64, bytes []byte) error {
	r := region{address, bytes}
	i, isKnown := slices.BinarySearchFunc(in.regions, address, func(r region, address uint64) int { return cmp.Compare(r.address, address) })
	next := i
	if isKnown {
		next++
	}
	switch {
	case max(address, r.end()) >= 1<<62:
		return fmt.Errorf("memory at %#x does not end below 2^62", address)
	case i > 0 && in.regions[i-1].end() > address, next < len(in.regions) && in.regions[next].address < r.end():
		return fmt.Errorf("the %d bytes at %#x overlap other memory", len(bytes), address)
	}
	in.regions = slices.Replace(in.regions, i, next, r)
	return nil
}

// Bytes returns n bytes of mapped memory or of a running function's slots, so that
// a host function can follow an address. They are valid until the interpreter goes on.
func (in *Interpreter) Bytes(address uint64, n int) ([]byte, error) {
	r := region{stackBase, in.slots}
	if i := sort.Search(len(in.regions), func(i int) bool { return in.regions[i].address > address }); i > 0 && address < stackBase {
		r = in.regions[i-1]
	}
	if address < r.address || address > r.end() || uint64(n) > r.end()-address {
		return nil, fmt.Errorf("there are no %d bytes of memory at %#x", n, address)
	}
	return r.bytes[address-r.address:][:n:n], nil
}

// Call runs the function with a name. Values are as a [HostFunc] sees them. The error
// may be a [*TrapError], that of ctx, or that of a host function.
func (in *Interpreter) Call(ctx context.Context, name string, args ...uint64) ([]uint64, error) {
	r := in.routineNamed(name)
	if r == nil {
		return nil, fmt.Errorf("there is no function %q", name)
	}
	params := in.signatureOf(r).Params
	if len(args) != len(params) {
		return nil, fmt.Errorf("%s takes %s, not %d", name, english.Count(len(params), "argument"), len(args))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	args = slices.Clone(args)
	if truncate(args, params); r.body == nil {
		return in.callHost(ctx, r, args)
	}
	return in.run(ctx, r, args)
}

func (in *Interpreter) callHost(ctx context.Context, r *routine, args []uint64) ([]uint64, error) {
	host := in.Funcs[r.name]
	if host.Call == nil {
		return nil, fmt.Errorf("there is no function %q", r.name)
	}
	results := make([]uint64, len(host.Signature.Results))
	if err := host.Call(ctx, args, results); err != nil {
		return nil, err
	}
	truncate(results, host.Signature.Results)
	return results, ctx.Err()
}

func truncate(values []uint64, types []runtime.MVT) {
	for i, t := range types {
		values[i] = interp.Bits(t, values[i]).Bits
	}
}
