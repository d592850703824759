package isel

import (
	"errors"
	"fmt"

	"github.com/tdgo/tdgo/internal/nilcheck"
	"github.com/tdgo/tdgo/runtime"
)

// A Target is a back end with its features chosen: the Selector of a generated package.
// Code that an earlier release generated implements it, so it will gain no method.
type Target interface {
	// Description returns the target's tables.
	Description() *runtime.Description
	// Roles says which registers have a fixed job.
	Roles() *Roles
	// Model returns the scheduling model of the chosen processor.
	Model() *runtime.SchedModel

	// BooleanType returns the type of a comparison's result after Legalize.
	// Building comparisons with that type spares Legalize some work.
	BooleanType() runtime.MVT
	// Legalize simplifies dag, and leaves only nodes that Select can take.
	Legalize(dag *runtime.DAG) error
	// Select turns every live node of dag into instructions.
	Select(dag *runtime.DAG) error

	// Copy adds a move between physical registers. Like Spill and Reload, it
	// leaves the flags alone.
	Copy(out *List, to, from runtime.Reg) error
	// Spill adds a store of r to a slot of the class's SpillSize.
	Spill(out *List, r runtime.Reg, class runtime.RegClass, slot runtime.Slot) error
	// Reload adds the load that undoes a Spill.
	Reload(out *List, r runtime.Reg, class runtime.RegClass, slot runtime.Slot) error
	// ResolveSlot makes the SlotOperand at an index mean the address base+offset.
	ResolveSlot(instr *Instr, operand int, base runtime.Reg, offset int64) error

	// Expand adds instr to out or, if it is a pseudo-instruction, what it stands
	// for. Its registers must be physical.
	Expand(out *List, instr *Instr) error
	// Encode appends the bytes of an instruction whose operands are physical
	// registers and integers.
	Encode(code []byte, instr *Instr) ([]byte, error)
	// AppendAsm appends an instruction as assembly text.
	AppendAsm(text []byte, instr *Instr) ([]byte, error)
}

func checkTarget(target Target) error {
	if nilcheck.IsNil(target) {
		return errors.New("there is no target")
	}
	return nil
}

// Roles lists what a register allocator must know beyond classes. It must not be changed.
type Roles struct {
	Reserved     []runtime.Reg // never to be allocated, nor what overlaps them
	StackPointer runtime.Reg

	// The instructions that every target has, or NoOpcode where one lacks them.
	// A scheduled List holds only the first two.
	Copy, ImplicitDef                                                  runtime.Opcode
	CopyToClass, ExtractSubReg, InsertSubReg, SubRegToReg, RegSequence runtime.Opcode
}

// An UnsupportedError says that a target has no way to do what it was asked.
type UnsupportedError struct{ Target, What string }

// Error names the target and what it cannot do.
func (e *UnsupportedError) Error() string { return fmt.Sprintf("%s cannot %s", e.Target, e.What) }

// VirtualRegs holds the class of each virtual register. The zero value has none.
type VirtualRegs struct{ classes []runtime.RegClass }

// New returns a new virtual register. They are numbered from 0.
func (v *VirtualRegs) New(class runtime.RegClass) runtime.Reg {
	v.classes = append(v.classes, class)
	return runtime.Virtual(uint32(len(v.classes) - 1))
}

// Class returns the class of r, or NoClass if New did not make it.
func (v *VirtualRegs) Class(r runtime.Reg) runtime.RegClass {
	if !r.IsVirtual() || int(r.Number()) >= len(v.classes) {
		return runtime.NoClass
	}
	return v.classes[r.Number()]
}

// Len returns how many registers there are.
func (v *VirtualRegs) Len() int { return len(v.classes) }

// Reset forgets every register.
func (v *VirtualRegs) Reset() { v.classes = v.classes[:0] }
