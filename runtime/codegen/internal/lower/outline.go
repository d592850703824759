package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// An outline is a region as a program of its own: all that its DAG is built from.
// The steps say what it does, and the names how it fits into its function.
type outline struct {
	steps []step // from index 1
	names

	isUnusual bool // it has a constant that looks like an address, so it is not likely to come again
}

// A step is an operation of package ir, with no tag, or one of those below. Its Args
// are earlier steps. One that needs a register, a block or a symbol takes the next of the names.
//
//	Param     all of the function's come first, after any resultAddress
//	Call      takes the arguments since the last call; Args: the address, or else a symbol is taken
//	Return    takes them likewise; Args: the address for results in memory
//	TrapIf    takes an exit
//	BrCond    takes a block
//	BrTable   takes the remaining blocks
type step = ir.Instr

// A ref is the index of a step. 0 is none.
type ref = ir.Value

// The steps that no function has.
const (
	input         = ir.FirstLowered + iota // what a register holds; Imm: 1 if that is extended
	export                                 // fills a register with Args[0]; Imm: 1 to extend it
	argument                               // Args[0] is passed by the next Call or Return
	resultAddress                          // where the caller wants the results
)

type names struct {
	tags    []runtime.Tag // by step
	regs    []runtime.Reg
	targets []runtime.Block
	symbols []string
}

func (o *outline) resetOutline(tag runtime.Tag) {
	o.steps, o.tags = append(o.steps[:0], step{}), append(o.tags[:0], tag)
	o.regs, o.targets, o.symbols, o.isUnusual = o.regs[:0], o.targets[:0], o.symbols[:0], false
}

// add appends a step that has the current tag.
func (l *Lowerer) add(op runtime.Opcode, t runtime.MVT, imm int64, x, y, z ref) ref {
	l.steps, l.tags = append(l.steps, step{}), append(l.tags, l.tag)
	s := &l.steps[len(l.steps)-1]
	s.Op, s.Type, s.Args[0], s.Args[1], s.Args[2], s.Imm = op, t, x, y, z, imm
	return ref(len(l.steps) - 1)
}

func (l *Lowerer) integer(t runtime.MVT, value int64) ref {
	return l.add(runtime.Constant, t, ir.SignExtend(t, value), 0, 0, 0)
}

func (l *Lowerer) binary(op runtime.Opcode, x, y ref) ref {
	return l.add(op, l.steps[x].Type, 0, x, y, 0)
}

func (l *Lowerer) binaryImm(op runtime.Opcode, x ref, y int64) ref {
	return l.binary(op, x, l.integer(l.steps[x].Type, y))
}

func (l *Lowerer) compareImm(t runtime.MVT, cc runtime.CondCode, x ref, y int64) ref {
	return l.add(runtime.SetCC, t, int64(cc), x, l.integer(l.steps[x].Type, y), 0)
}

// branchTo adds a TrapIf or a BrCond.
func (l *Lowerer) branchTo(op runtime.Opcode, condition ref, to runtime.Block) {
	l.add(op, runtime.NoType, 0, condition, 0, 0)
	l.targets = append(l.targets, to)
}
