// Package frame places the slots of an allocated function on the stack.
//
// A frame has a fixed size, and is addressed from the stack pointer. Upwards
// from there it has the arguments of calls, spills and slots of up to 16 bytes,
// larger slots, the saved
// registers and any return address that the call pushed.
package frame

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

const (
	// MaxSize leaves room for any offset in a frame to fit 32 bits.
	MaxSize = 1<<31 - 1<<26

	wordSize = 8
	// Slots of up to smallSlot bytes come first, where short offsets reach them.
	smallSlot = 16
)

// A Frame is reused from one function to the next.
type Frame struct {
	isel.Frame
	Size    int64   // by which the prologue lowers the stack pointer
	Calls   bool    // the function is not a leaf
	Offsets []int64 // of each slot, from the stack pointer
}

// Place lays out the frame of f.
func (fr *Frame) Place(f *mir.Function, desc *runtime.Description, traits *isel.Traits) error {
	fr.Calls = calls(f, desc)
	fr.Saved = fr.Saved[:0]
	var pushed int64
	if traits.Link == runtime.NoReg {
		pushed = wordSize
	} else if fr.Calls {
		fr.Saved = append(fr.Saved, traits.Link)
	}
	fr.Saved = append(fr.Saved, f.Saved...)
	saved := wordSize * int64(len(fr.Saved))

	fr.Offsets = slices.Grow(fr.Offsets[:0], len(f.Slots))[:len(f.Slots)]
	fr.Locals = fr.placeLocals(f.Slots)
	// Where a call itself leaves the stack misaligned, only slots and further calls need that mended.
	if pushed == 0 || fr.Calls || fr.Locals != 0 {
		fr.Locals = alignUp(pushed+saved+fr.Locals, traits.StackAlign) - pushed - saved
	}
	if fr.Size = saved + fr.Locals; fr.Size > MaxSize {
		return fmt.Errorf("the frame takes %d bytes, and the limit is %d", fr.Size, MaxSize)
	}
	for i, slot := range f.Slots {
		if slot.Kind == mir.Incoming {
			fr.Offsets[i] = fr.Size + pushed + int64(slot.Offset)
		}
	}
	return nil
}

// placeLocals gives an offset to all slots but the incoming ones, and returns where they end.
func (fr *Frame) placeLocals(slots []mir.Slot) (end int64) {
	for i, slot := range slots {
		if slot.Kind == mir.Outgoing {
			fr.Offsets[i] = int64(slot.Offset)
			end = max(end, fr.Offsets[i]+int64(slot.Size))
		}
	}
	for _, small := range [...]bool{true, false} {
		for i, slot := range slots {
			if (slot.Kind == mir.Local || slot.Kind == mir.Spill) && small == (slot.Size <= smallSlot) {
				fr.Offsets[i] = alignUp(end, int64(max(slot.Align, 1)))
				end = fr.Offsets[i] + int64(slot.Size)
			}
		}
	}
	return end
}

func calls(f *mir.Function, desc *runtime.Description) bool {
	for b := range f.Blocks {
		instrs := f.Instrs(runtime.Block(b))
		for i := range instrs {
			if desc.Instruction(instrs[i].Opcode).Properties.Has(runtime.IsCall) {
				return true
			}
		}
	}
	return false
}

func alignUp(n, to int64) int64 { return (n + to - 1) &^ (to - 1) }
