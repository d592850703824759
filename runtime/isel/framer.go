package isel

import "github.com/tdgo/tdgo/runtime"

// A Framer is what a target adds so that whole functions can be compiled: the
// code that no pattern selects. Its methods work on physical registers, add no
// pseudo-instructions, and may overwrite the Scratch registers.
//
// Hooks implement it, so it will gain no method. [Traits], [Frame] and [Guard] may gain fields.
type Framer interface {
	// Traits returns the facts that need no code.
	Traits() Traits

	// Enter adds a prologue, and Leave what precedes each return.
	Enter(out *List, frame *Frame)
	Leave(out *List, frame *Frame)
	// ReachSlot makes the slot at an index of instr's operands mean the stack
	// pointer plus offset, and first adds what instr needs to reach that far.
	// It leaves the flags alone.
	ReachSlot(out *List, instr *Instr, operand int, offset int64) bool
	// LoadAddress turns an instruction that only takes the address of a symbol
	// into one that loads an address from the place of that same operand.
	LoadAddress(instr *Instr) bool

	// Reaches returns the encodings of a direct branch or jump, shortest first.
	// It returns none for any other instruction, whose size must then not
	// depend on a distance.
	Reaches(instr *Instr) []Reach
	// Invert makes a conditional branch be taken just when it was not.
	Invert(instr *Instr) bool
	// JumpThrough adds what stands for a selected BrTable, given a table of
	// 32-bit distances from its own start to each block.
	JumpThrough(out *List, instr *Instr, table Operand) bool
	// JumpVia adds a jump to the address that is stored at entry.
	JumpVia(out *List, entry Operand)
	// AppendPadding appends size bytes of instructions that do nothing.
	AppendPadding(code []byte, size int) []byte

	// CheckStack adds a branch to overflow if the stack pointer, less size, is below the guard's limit.
	CheckStack(out *List, guard *Guard, size int64, overflow Operand)
	// Poll takes cost from the guard's fuel, and branches to exhausted if that leaves it negative.
	Poll(out *List, guard *Guard, cost int32, exhausted Operand)
	// CallGuard adds a call of the address at an offset from the guard's
	// context. The call changes no register that may be allocated.
	CallGuard(out *List, guard *Guard, offset int32)
}

// Traits are facts about a Framer's target, whose addresses have 64 bits.
type Traits struct {
	Scratch []runtime.Reg // never to be allocated
	Link    runtime.Reg   // where a call leaves its return address; NoReg if it pushes that

	// Each of these has a place as its one operand. FarJump reaches further
	// than Jump, or is NoOpcode. Call has one size, whatever the distance.
	Jump, FarJump, Call runtime.Opcode
	Trap                runtime.Opcode // has no operand

	StackAlign int64  // of the stack pointer before a call
	LoopAlign  int    // of the top of an inner loop: a power of two up to 16, or 0
	MaxScale   int64  // an access adds a second register times any power of two up to this; 0 if it adds none
	Directives string // lines that start a file of assembly text
}

// A Frame is a function's part of the stack. From the top, it has any return
// address that the call pushed, 8 bytes for each of Saved, and Locals.
type Frame struct {
	Saved  []runtime.Reg // with Traits.Link, if the function calls
	Locals int64         // in bytes, with the padding that aligns the stack
}

// A Reach is an encoding of a branch, and the distances from its start that it can hold.
type Reach struct {
	Size     int32
	Min, Max int32

	// If Tail is not 0, the distance shows only in so many last bytes: from the
	// end of the branch, and in little-endian order. That spares encoding each one.
	Tail int32
}

// A Guard makes code safe to run as a guest: it checks its stack, reports traps
// by a call, and yields from time to time. Each offset is that of 8 bytes from
// the address in Context.
type Guard struct {
	Context    runtime.Reg // never allocated or written
	StackLimit int32       // the least address that a frame may take, with 4 KiB usable below it
	Fuel       int32       // counts down, by about one for each instruction
	Trap       int32       // is called at a trap, and must not return
	Yield      int32       // is called when Fuel is negative, and must preserve all that may be allocated
}
