// Package regalloc gives physical registers to a function in SSA form.
//
// It walks the blocks once, forwards, with each loop in one piece, and tracks
// which value is in which register. A value has no one register for life: it is
// moved, or dropped and loaded again, wherever that is needed, and moves on the
// edges make the blocks agree. Since a value never changes, where to store it
// can be settled at the end, and only if something loads it.
//
// It makes these choices:
//
//   - No copy between virtual registers remains: both name one value. Moves and spills take
//     the widest class in use, so a value also stands for its parts and its extension.
//   - A value gets the register of the parameter, tied result or fixed use that it leads to.
//     A new callee-saved register is taken for more than one expected call, or rather than spill.
//   - What is dropped is the value whose next use is furthest, counting round the loop.
//     Constants, which are made again, and values already in memory go sooner.
//   - A loop starts with the values that it uses most in registers. If one does not last until
//     the back edge, a small loop is walked again without it, at most twice.
//   - A value is stored at its definition or wherever it is dropped, whichever runs less often.
//
// Registers that overlap count as one, and at most 64 are allocated. A register cannot be
// assembled from several parts.
package regalloc

import (
	"fmt"

	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An Allocator belongs to one goroutine, and keeps its memory from one function to the next.
type Allocator struct {
	// KeepOrigins makes Allocate fill a function's Origins, for the checker.
	KeepOrigins bool

	machine
	f   *mir.Function
	err error

	graph
	program
	walk
	plan
	emitter
}

// New returns an allocator for a target.
func New(target isel.Target, registers mir.Registers) (*Allocator, error) {
	a := new(Allocator)
	if err := a.describe(target, registers); err != nil {
		return nil, err
	}
	return a, nil
}

// Allocate rewrites f in place. After an error f is of no use.
func (a *Allocator) Allocate(f *mir.Function) error {
	a.f, a.err = f, nil
	for _, pass := range [...]func(*Allocator){
		(*Allocator).orderBlocks,
		(*Allocator).findLoops,
		(*Allocator).weighBlocks,
		(*Allocator).findValues,
		(*Allocator).findLiveness,
		(*Allocator).assignRegisters,
		(*Allocator).planEdges,
		(*Allocator).placeStores,
		(*Allocator).assignSlots,
		(*Allocator).emit,
	} {
		if pass(a); a.err != nil {
			return fmt.Errorf("allocating registers: %w", a.err)
		}
	}
	return nil
}

func (a *Allocator) fail(format string, args ...any) { a.check(fmt.Errorf(format, args...)) }

// check keeps the first error.
func (a *Allocator) check(err error) {
	if a.err == nil {
		a.err = err
	}
}

// newest returns the address of what was just appended to s. Filling a struct in place is
// much faster than copying one whose small fields have just been written.
func newest[T any](s []T) *T { return &s[len(s)-1] }
