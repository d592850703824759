// Package encode writes out an allocated function: its frame, its blocks in
// order, and after them what seldom runs.
package encode

import (
	"fmt"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/assemble"
	"github.com/tdgo/tdgo/runtime/codegen/internal/frame"
	"github.com/tdgo/tdgo/runtime/codegen/internal/layout"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An Encoder is reused from one function to the next.
type Encoder struct {
	Asm   *assemble.Assembler // a block's label is its number
	Traps []Trap              // in order

	target isel.Target
	desc   *runtime.Description
	framer isel.Framer
	traits isel.Traits
	move   runtime.Opcode
	guard  *isel.Guard // may be nil

	trap, yield snippet

	f      *mir.Function
	frame  *frame.Frame
	plan   *layout.Plan
	exits  []exit           // that are named, and yet to be added
	labels []assemble.Label // by exit, or 0
	yields []yield
	list   isel.List // what a hook adds
}

// New returns an Encoder. guard may be nil.
func New(target isel.Target, framer isel.Framer, guard *isel.Guard) (*Encoder, error) {
	e := &Encoder{
		Asm:    assemble.New(target, framer),
		target: target, desc: target.Description(), framer: framer, traits: framer.Traits(), move: target.Roles().Copy, guard: guard,
	}
	return e, e.prepareSnippets()
}

// Add gives all of f to Asm, which is then ready to finish, and changes its instructions.
// entry is the tag of the prologue, and the trap of a stack overflow.
func (e *Encoder) Add(f *mir.Function, fr *frame.Frame, plan *layout.Plan, entry mir.Exit) {
	e.f, e.frame, e.plan = f, fr, plan
	e.Traps = e.Traps[:0]
	e.labels = flat.Zeroed(e.labels, len(f.Exits))
	e.Asm.Reset(len(f.Blocks))

	e.addPrologue(entry)
	for i, b := range plan.Order {
		following := mir.NoBlock
		if i+1 < len(plan.Order) {
			following = plan.Order[i+1]
		}
		e.addBlock(b, following)
	}
	e.addStubs()
}

// begin returns an empty list for a hook, which flush passes on.
func (e *Encoder) begin(tag runtime.Tag) *isel.List {
	e.list.Reset()
	e.list.Tag = tag
	return &e.list
}

func (e *Encoder) flush() {
	if len(e.list.Instrs) > 0 {
		e.Asm.AddList(&e.list)
	}
}

func (e *Encoder) addBlock(b, following runtime.Block) {
	block, planned := &e.f.Blocks[b], &e.plan.Blocks[b]
	if planned.IsLoopTop && e.traits.LoopAlign != 0 {
		e.Asm.Align(e.traits.LoopAlign)
	}
	e.Asm.Mark(assemble.Label(b))
	if planned.Poll != 0 {
		e.addPoll(planned.Poll, block.Tag)
	}
	instrs, next := e.f.Instrs(b), e.plan.Destination(block.Next)
	for i := 0; i < len(instrs); i++ {
		if i += e.Asm.AddRun(instrs[i:]); i == len(instrs) {
			break
		}
		instr := &instrs[i]
		properties := e.desc.Instruction(instr.Opcode).Properties
		switch {
		case instr.Opcode == e.move:
			e.addMove(instr)
		case i == len(instrs)-1 && properties.Has(runtime.IsBranch) && (properties.Has(runtime.IsPseudo) || blockOperand(instr) >= 0):
			next = e.addLastBranch(instr, properties, next, following)
		default:
			e.addInstr(instr, properties)
		}
	}
	switch {
	case next == mir.NoBlock:
	case next == following:
		return
	case mir.IsExit(next):
		e.addTrap(e.f.Exits[mir.ExitIndex(next)])
	default:
		e.Asm.Jump(assemble.Label(next), block.Tag)
	}
	if e.Asm.TakeIsland() {
		e.addStubs()
	}
}

func (e *Encoder) addMove(instr *isel.Instr) {
	to, from := instr.Operands[0].Reg, instr.Operands[1].Reg
	if to == from {
		return
	}
	if err := e.target.Copy(e.begin(instr.Tag), to, from); err != nil {
		e.Asm.Fail(instr.Tag, err)
	}
	e.flush()
}

// addLastBranch adds the branch that ends a block, the way round that is best,
// and returns where control must go if it is not taken.
func (e *Encoder) addLastBranch(instr *isel.Instr, properties runtime.Properties, next, following runtime.Block) runtime.Block {
	if next == mir.NoBlock {
		e.addJumpTable(instr)
		return next
	}
	if at := blockOperand(instr); at >= 0 {
		taken := e.plan.Destination(runtime.Block(instr.Operands[at].Imm))
		isBackwards := taken == following || next != following && e.plan.Heat(next) > e.plan.Heat(taken)
		if isBackwards && e.framer.Invert(instr) {
			instr.Operands[at].Imm, next = int64(next), taken
		}
	}
	e.addInstr(instr, properties)
	return next
}

// blockOperand returns the index of the first, or -1.
func blockOperand(instr *isel.Instr) int {
	for i := range instr.Operands {
		if instr.Operands[i].Kind == isel.BlockOperand {
			return i
		}
	}
	return -1
}

func (e *Encoder) addJumpTable(instr *isel.Instr) {
	table := e.Asm.NewTable()
	for i := range instr.Operands {
		if o := &instr.Operands[i]; o.Kind == isel.BlockOperand {
			e.Asm.AddEntry(e.label(runtime.Block(o.Imm)))
		}
	}
	if !e.framer.JumpThrough(e.begin(instr.Tag), instr, table.Operand()) {
		e.cannot(instr, "jump through a table")
	}
	e.flush()
}

func (e *Encoder) cannot(instr *isel.Instr, what string) {
	e.Asm.Fail(instr.Tag, &isel.UnsupportedError{Target: e.desc.Name, What: fmt.Sprintf("%s with %s", what, e.desc.OpcodeName(instr.Opcode))})
}

// addInstr adds any instruction.
func (e *Encoder) addInstr(instr *isel.Instr, properties runtime.Properties) {
	out, branchAt := e.begin(instr.Tag), -1
	for i := range instr.Operands {
		switch o := &instr.Operands[i]; o.Kind {
		case isel.BlockOperand:
			o.Imm, branchAt = int64(e.label(runtime.Block(o.Imm))), i
		case isel.SlotOperand:
			if !e.framer.ReachSlot(out, instr, i, e.frame.Offsets[o.Imm]) {
				e.cannot(instr, "reach that slot")
			}
		}
	}
	if properties.Has(runtime.IsReturn) {
		e.framer.Leave(out, &e.frame.Frame)
	}
	if properties.Has(runtime.IsPseudo) {
		if err := e.target.Expand(out, instr); err != nil {
			e.Asm.Fail(instr.Tag, err)
		}
		e.flush()
		return
	}
	if e.flush(); branchAt >= 0 {
		e.Asm.AddBranch(instr, branchAt)
	} else {
		e.Asm.Add(instr)
	}
}

// label returns where a branch to a block or an exit goes.
func (e *Encoder) label(b runtime.Block) assemble.Label {
	if b = e.plan.Destination(b); mir.IsBlock(b) {
		return assemble.Label(b)
	}
	i := mir.ExitIndex(b)
	if e.labels[i] == 0 {
		e.labels[i] = e.newExit(e.f.Exits[i])
	}
	return e.labels[i]
}
