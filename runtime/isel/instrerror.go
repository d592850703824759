package isel

import "fmt"

// An InstrError says why an instruction cannot be encoded or printed.
type InstrError struct {
	Instruction string
	Operand     int // an index in Instr.Operands, or -1 if the fault is not in one
	Fault       InstrFault
	Err         error // the particulars
}

// Error names the instruction, the operand and the fault.
func (e *InstrError) Error() string {
	if e.Operand < 0 {
		return fmt.Sprintf("%s: %v", e.Instruction, e.Err)
	}
	return fmt.Sprintf("%s: operand %d: %v", e.Instruction, e.Operand, e.Err)
}

// Unwrap returns e.Err.
func (e *InstrError) Unwrap() error { return e.Err }

// An InstrFault is a kind of InstrError.
type InstrFault uint8

// The faults of an instruction.
const (
	NotSupported   InstrFault = iota // the description gives no encoding or syntax, as for a pseudo-instruction
	MissingFeature                   // a predicate of the instruction fails on this subtarget
	WrongCount                       // of operands
	WrongKind                        // such as a symbol or virtual register that is yet to be resolved
	WrongClass                       // the register is not in the operand's class
	BrokenTie                        // tied operands differ
	OutOfRange                       // the immediate is not one that the operand takes
	Misaligned                       // the immediate is not a multiple of the operand's step
	RefusedByHook                    // Err is what an encode hook returned
	Clobbered                        // the register overlaps an early clobber
)
