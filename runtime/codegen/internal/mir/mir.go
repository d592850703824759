// Package mir holds a function between selection and layout: blocks of a
// target's instructions, first on virtual registers and then on physical ones.
//
// # Control
//
// Block 0 is the entry, and nothing jumps to it. The order of the other blocks
// means nothing. An unconditional jump is not an instruction: control that runs
// off the end of a block goes to its Next. Only the last instruction of a block
// may name other blocks, as a conditional branch or a jump table does. Any
// instruction may name an Exit, which is not a block, and where nothing is live.
//
// # Before allocation
//
// The function is in SSA form. A virtual register is defined once, by an
// instruction or as a parameter of a block, and that dominates its uses. A COPY
// between virtual registers costs nothing. The bits of a register beyond the
// size of its class are not kept from one block to the next.
//
// A physical register that could be allocated holds a value only within a block:
// from the function's entry or a call to the COPY that reads it, and from a COPY
// to the call or return that lists it. Reserved registers may be anywhere.
//
// # After allocation
//
// There are no virtual registers, parameters or arguments. There may be new
// blocks and slots, and COPY is the only standard pseudo-instruction.
package mir

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Function is reused from one compilation to the next. The zero value is empty.
type Function struct {
	List     isel.List // every block's instructions, with no marks
	Virtuals isel.VirtualRegs
	Blocks   []Block // by runtime.Block
	Slots    []Slot  // by runtime.Slot
	Exits    []Exit  // see AddExit

	// Saved lists the callee-saved registers that the allocated function writes,
	// as and in the order that the allocator was given them.
	Saved []runtime.Reg
	// Origins says where each instruction of an allocated function came from,
	// if the allocator was asked to keep that.
	Origins []Origin

	edges []Edge
	regs  []runtime.Reg
}

// A Span is the indices from Start up to End of one of a Function's tables.
type Span struct{ Start, End int32 }

// Len returns how many indices s has.
func (s Span) Len() int { return int(s.End - s.Start) }

// A Block is a sequence of instructions with one entry.
type Block struct {
	Instrs Span          // of List.Instrs
	Next   runtime.Block // a block, an exit, or NoBlock after a return or jump table
	Depth  int32         // how many loops it is in
	Cold   bool          // it seldom runs
	Tag    runtime.Tag   // for what is added to it, such as its jump

	params, edges Span
}

// An Edge leads to a block. A block has one Edge for each other block that it
// names, however often it does, and none for exits.
type Edge struct {
	To   runtime.Block
	args Span
}

// An Exit is a destination that traps.
type Exit struct {
	Code uint32 // a trap code
	Tag  runtime.Tag
}

const (
	// NoBlock is the Next of a block whose end is never passed.
	NoBlock   runtime.Block = 1<<31 - 1
	firstExit runtime.Block = 1 << 30
)

// IsBlock reports whether b is neither an exit nor NoBlock.
func IsBlock(b runtime.Block) bool { return b < firstExit }

// IsExit reports whether b came from AddExit.
func IsExit(b runtime.Block) bool { return b >= firstExit && b != NoBlock }

// ExitIndex returns the index in Exits of an exit.
func ExitIndex(b runtime.Block) int { return int(b - firstExit) }

// A Slot is a piece of the stack.
type Slot struct {
	Kind        SlotKind
	Size, Align int32
	Offset      int32 // of an Incoming or Outgoing slot, from the first byte of the stack arguments
}

// A SlotKind says whose a Slot is.
type SlotKind uint8

// The kinds of slot.
const (
	Local    SlotKind = iota // the user's
	Spill                    // the allocator's
	Incoming                 // among the arguments that the caller put on the stack
	Outgoing                 // among those of a call, which start at the stack pointer
)

// An Origin is the index that an instruction had before allocation, or says why it was added.
// A constant that is made again has the index of the instruction that first made it.
type Origin int32

// The origins of added instructions.
const (
	Moved    Origin = -1 - iota // a COPY
	Spilled                     // from Target.Spill
	Reloaded                    // from Target.Reload
)

// Swapped is added to an index if the first two inputs of a commutative instruction have changed places.
const Swapped Origin = 1 << 30

// Reset empties f and keeps its memory.
func (f *Function) Reset() {
	f.List.Reset()
	f.Virtuals.Reset()
	f.Blocks, f.Slots, f.Exits = f.Blocks[:0], f.Slots[:0], f.Exits[:0]
	f.Saved, f.Origins, f.edges, f.regs = f.Saved[:0], f.Origins[:0], f.edges[:0], f.regs[:0]
}

// AddBlock adds an empty block that leads nowhere.
func (f *Function) AddBlock() runtime.Block {
	f.Blocks = append(f.Blocks, Block{Next: NoBlock})
	return runtime.Block(len(f.Blocks) - 1)
}

// AddSlot adds a slot.
func (f *Function) AddSlot(s Slot) runtime.Slot {
	f.Slots = append(f.Slots, s)
	return runtime.Slot(len(f.Slots) - 1)
}

// AddExit returns a destination for a branch, or for a block's Next.
func (f *Function) AddExit(e Exit) runtime.Block {
	f.Exits = append(f.Exits, e)
	return firstExit + runtime.Block(len(f.Exits)-1)
}

// Begin starts the instructions of b at the end of f.List.
func (f *Function) Begin(b runtime.Block) {
	at := int32(len(f.List.Instrs))
	f.Blocks[b].Instrs = Span{at, at}
}

// End gives b what was added to f.List since Begin, and says where it goes on.
// If next is a block, b needs an edge to it too.
func (f *Function) End(b, next runtime.Block) {
	f.Blocks[b].Instrs.End, f.Blocks[b].Next = int32(len(f.List.Instrs)), next
}

// SetParams gives b a copy of some virtual registers as its parameters.
func (f *Function) SetParams(b runtime.Block, params ...runtime.Reg) {
	f.Blocks[b].params = f.keep(params)
}

// AddEdge adds an edge, with a virtual register for each parameter of to. The
// edges of one block must be added one after another.
func (f *Function) AddEdge(from, to runtime.Block, args ...runtime.Reg) {
	edges := &f.Blocks[from].edges
	if edges.Len() == 0 {
		edges.Start = int32(len(f.edges))
	}
	f.edges = append(f.edges, Edge{to, f.keep(args)})
	edges.End = int32(len(f.edges))
}

func (f *Function) keep(regs []runtime.Reg) Span {
	start := len(f.regs)
	f.regs = append(f.regs, regs...)
	return Span{int32(start), int32(len(f.regs))}
}

// Instrs returns the instructions of b.
func (f *Function) Instrs(b runtime.Block) []isel.Instr {
	s := f.Blocks[b].Instrs
	return f.List.Instrs[s.Start:s.End]
}

// Params returns the parameters of b.
func (f *Function) Params(b runtime.Block) []runtime.Reg {
	s := f.Blocks[b].params
	return f.regs[s.Start:s.End]
}

// Edges returns the edges that leave b. The caller may change where they lead.
func (f *Function) Edges(b runtime.Block) []Edge {
	s := f.Blocks[b].edges
	return f.edges[s.Start:s.End]
}

// Args returns what an edge passes to the parameters of its block.
func (f *Function) Args(e Edge) []runtime.Reg { return f.regs[e.args.Start:e.args.End] }

// Clear makes b an empty block that leads nowhere.
func (f *Function) Clear(b runtime.Block) { f.Blocks[b] = Block{Next: NoBlock} }

// DropParams removes all parameters and arguments.
func (f *Function) DropParams() {
	for i := range f.Blocks {
		f.Blocks[i].params = Span{}
	}
	for i := range f.edges {
		f.edges[i].args = Span{}
	}
}

// CopyFrom makes f a copy of g that shares no memory with it.
func (f *Function) CopyFrom(g *Function) {
	f.Reset()
	for i := range g.List.Instrs {
		f.List.Append(&g.List.Instrs[i])
	}
	for i := range g.Virtuals.Len() {
		f.Virtuals.New(g.Virtuals.Class(runtime.Virtual(uint32(i))))
	}
	f.Blocks, f.Slots, f.Exits = append(f.Blocks, g.Blocks...), append(f.Slots, g.Slots...), append(f.Exits, g.Exits...)
	f.Saved, f.Origins = append(f.Saved, g.Saved...), append(f.Origins, g.Origins...)
	f.edges, f.regs = append(f.edges, g.edges...), append(f.regs, g.regs...)
}

// Registers says which of a target's registers a function may use. A register
// stands for all that overlap it.
type Registers struct {
	// Reserved are never allocated, nor are those of the target's Roles. Pinned registers are among them.
	Reserved []runtime.Reg
	// CalleeSaved keep their values across a call, which overwrites all others that can be allocated.
	CalleeSaved []runtime.Reg
}
