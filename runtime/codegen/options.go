package codegen

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Options say how a [Compiler] works. The zero Options give code that C can call.
type Options struct {
	// Reserved registers, and those that overlap them, are never read or written.
	// These can be neither reserved nor pinned: a register that the convention passes
	// values in, the stack pointer, and on RISC-V ra, and t6, which frames and far jumps use.
	Reserved []runtime.Reg

	// Pinned registers each hold one I64 that all functions share, and are
	// otherwise left alone. [Builder.ReadPinned] names them by their index here.
	// None is saved or restored, so C code on either side of a call must leave it alone.
	Pinned []runtime.Reg

	// Guard, if set, adds stack checks and polls, and makes traps calls.
	Guard *Guard

	// Memoize keeps the instructions of small DAGs, and uses them again for a DAG that
	// differs only in its tags, blocks, virtual registers and symbol. The target's hooks
	// and Inspect are then shown placeholders for those, and are not shown the repeats.
	// Leave it off if a hook looks at tags or symbols, or keeps state.
	//
	// It saves much of the time for a large program, and does not make the code depend
	// on what was compiled before.
	Memoize bool

	// Check verifies each function, and proves of its allocation that every use
	// reads the value that was defined for it.
	Check bool

	// TimePasses makes [Compiler.Times] report where the time goes.
	TimePasses bool

	// Inspect, if set, is shown each DAG at each stage, and must not change or
	// keep it. A block has one DAG, but an empty one has none and a long one several.
	Inspect func(stage Stage, block runtime.Block, dag *runtime.DAG)
}

// A Stage says how far a DAG has come.
type Stage uint8

// The stages, in order.
const (
	Built Stage = iota
	Legalized
	Selected
)

// registers checks the registers that o names, and says which the allocator may use.
func (o *Options) registers(target Target, convention *isel.Convention) (mir.Registers, error) {
	desc := target.Description()
	overlaps := func(list []runtime.Reg, r runtime.Reg) bool {
		return slices.ContainsFunc(list, func(other runtime.Reg) bool { return desc.Overlaps(r, other) })
	}
	reserved := slices.Concat(target.Framer().Traits().Scratch, o.Reserved)
	if o.Guard != nil {
		reserved = append(reserved, o.Guard.Context)
	}
	for _, r := range slices.Concat(reserved, o.Pinned) {
		if desc.Register(r) == nil {
			return mir.Registers{}, fmt.Errorf("%s has no register %d", desc.Name, r)
		}
		passes := func(p isel.Passing) bool { return overlaps(p.Registers, r) }
		if slices.ContainsFunc(convention.Arguments, passes) || slices.ContainsFunc(convention.Results, passes) {
			return mir.Registers{}, fmt.Errorf("%s cannot be set aside: %s passes values in it", desc.Register(r).Name, convention.Name)
		}
	}
	for _, r := range o.Reserved {
		if overlaps(target.Framer().Traits().Scratch, r) {
			return mir.Registers{}, fmt.Errorf("%s cannot be reserved: frames and far jumps overwrite it", desc.Register(r).Name)
		}
		if overlaps([]runtime.Reg{target.Roles().StackPointer, target.Framer().Traits().Link}, r) {
			return mir.Registers{}, fmt.Errorf("%s cannot be reserved: calls change it", desc.Register(r).Name)
		}
	}
	for _, r := range o.Pinned {
		switch name := desc.Register(r).Name; {
		case !desc.Class(convention.Classes[ir.Pointer]).Contains(r):
			return mir.Registers{}, fmt.Errorf("%s cannot be pinned: it does not hold an i64", name)
		case overlaps(reserved, r) || overlaps(target.Roles().Reserved, r):
			return mir.Registers{}, fmt.Errorf("%s cannot be pinned: it is reserved, or pinned already", name)
		}
		reserved = append(reserved, r)
	}
	// To save a pinned register would undo what the function writes to it.
	saved := slices.DeleteFunc(slices.Clone(convention.CalleeSaved), func(r runtime.Reg) bool { return overlaps(reserved, r) })
	return mir.Registers{Reserved: reserved, CalleeSaved: saved}, nil
}
