// Package assemble turns a stream of instructions, labels and data into bytes or text.
//
// An instruction that names no place is encoded as it comes. One that does
// leaves a gap, whose size is settled when all places are known.
//
// Sizes settle in a bounded number of passes, so the time is linear. If growth has not ended after
// 12, a few branches may be longer than they need be. A conditional branch that no form of its own
// can hold is inverted over a jump.
package assemble

import (
	"fmt"
	"math"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Label is a place in the output.
type Label int32

// Operand returns l as an instruction names it.
func (l Label) Operand() isel.Operand { return isel.Block(runtime.Block(l)) }

// A position is an offset in the fixed bytes, and the number of gaps before it.
type position struct{ fixed, gaps int32 }

var unmarked = position{-1, -1}

// A Span says that the code from a label on has a tag.
type Span struct {
	Start Label
	Tag   runtime.Tag
}

// A Use is a call of a symbol, or 8 bytes that are to hold its address.
type Use struct {
	At     Label
	IsCall bool
	Symbol runtime.Symbol
}

// An Assembler is reused from one function to the next. After a mistake it goes
// on, and Finish reports the first.
type Assembler struct {
	Spans []Span
	Uses  []Use // in order

	// KeepsText makes AppendText possible.
	KeepsText bool

	target isel.Target
	desc   *runtime.Description
	move   runtime.Opcode // COPY
	framer isel.Framer
	traits isel.Traits
	jumps  []jump // ever longer

	fixed   []byte
	labels  []position
	gaps    []gap
	growth  []int32   // growth[i] is the size of the gaps before gaps[i]
	pending isel.List // the instructions of gaps, unless the caller keeps them
	data    data
	lines   []line
	listed  isel.List // the instructions of lines
	tag     int64     // of the last span, or -1
	err     error

	reach  int32 // the least that a conditional branch has had, with no jump
	island int   // the estimated offset of the last one

	scratch isel.Instr
	moves   isel.List
	probe   []byte
	memo    *memo
}

// New returns an Assembler, which needs a Reset.
func New(target isel.Target, framer isel.Framer) *Assembler {
	a := &Assembler{target: target, desc: target.Description(), move: target.Roles().Copy, framer: framer, traits: framer.Traits(), memo: new(memo)}
	for _, op := range [...]runtime.Opcode{a.traits.Jump, a.traits.FarJump} {
		if op == runtime.NoOpcode {
			continue
		}
		for _, reach := range framer.Reaches(&isel.Instr{Opcode: op, Operands: []isel.Operand{isel.Imm(0)}}) {
			a.jumps = append(a.jumps, jump{op, reach})
		}
	}
	return a
}

// Reset starts a function, with the labels from 0 up to count.
func (a *Assembler) Reset(count int) {
	a.Spans, a.Uses, a.fixed, a.labels, a.gaps, a.lines = a.Spans[:0], a.Uses[:0], a.fixed[:0], a.labels[:0], a.gaps[:0], a.lines[:0]
	a.pending.Reset()
	a.listed.Reset()
	a.data.reset()
	a.tag, a.err, a.reach, a.island = -1, nil, math.MaxInt32, 0
	a.labels = slices.Grow(a.labels, count)[:count]
	for i := range a.labels {
		a.labels[i] = unmarked
	}
}

// Fail records a mistake about what has a tag.
func (a *Assembler) Fail(tag runtime.Tag, err error) {
	if a.err == nil {
		a.err = fmt.Errorf("%w (tag %d)", err, tag)
	}
}

// NewLabel returns a label that is yet to be marked.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unmarked)
	return Label(len(a.labels) - 1)
}

// Mark puts l at the next byte.
func (a *Assembler) Mark(l Label) {
	a.labels[l] = a.position()
	a.note(labelLine, int(l))
}

func (a *Assembler) position() position { return position{int32(len(a.fixed)), int32(len(a.gaps))} }

// Here returns a new label at the next byte.
func (a *Assembler) Here() Label {
	l := Label(len(a.labels))
	a.labels = append(a.labels, a.position())
	a.note(labelLine, int(l))
	return l
}

func (a *Assembler) setTag(tag runtime.Tag) {
	if a.tag != int64(tag) {
		a.startSpan(tag)
	}
}

func (a *Assembler) startSpan(tag runtime.Tag) {
	a.Spans, a.tag = append(a.Spans, Span{a.Here(), tag}), int64(tag)
}

// AddFixed adds an instruction whose operands are registers and integers.
func (a *Assembler) AddFixed(instr *isel.Instr) {
	a.setTag(instr.Tag)
	a.fixed = a.encode(a.fixed, instr)
	a.list(instr)
}

// AddEncoded adds such instructions with another tag, given their bytes.
func (a *Assembler) AddEncoded(instrs []isel.Instr, bytes []byte, tag runtime.Tag) {
	a.setTag(tag)
	a.fixed = append(a.fixed, bytes...)
	for i := range instrs {
		a.list(&instrs[i])
	}
}

// AddList adds instructions, which it may change, with labels of the list's own.
func (a *Assembler) AddList(list *isel.List) {
	first := len(a.labels) - 1 // A list numbers its labels from 1.
	for i := range list.Instrs {
		for j := range list.Instrs[i].Operands {
			if o := &list.Instrs[i].Operands[j]; o.Kind == isel.LabelOperand {
				for *o = Label(first + int(o.Imm)).Operand(); int(o.Imm) >= len(a.labels); {
					a.NewLabel()
				}
			}
		}
	}
	for i := range list.Instrs {
		if instr := &list.Instrs[i]; instr.Opcode == runtime.NoOpcode {
			a.Mark(Label(instr.Operands[0].Imm))
		} else {
			a.Add(instr)
		}
	}
}

// Add adds an instruction, which it may change. It may name one Label, symbol or constant.
func (a *Assembler) Add(instr *isel.Instr) {
	at := 0
	for at < len(instr.Operands) && !instr.Operands[at].IsRelative() {
		at++
	}
	if at == len(instr.Operands) {
		a.AddFixed(instr)
		return
	}
	a.setTag(instr.Tag)
	switch o := &instr.Operands[at]; {
	case o.Kind == isel.PoolOperand:
		*o = a.constant(o.Imm).Operand()
	case o.Kind != isel.SymbolOperand:
	case instr.Opcode == a.traits.Call:
		a.Uses = append(a.Uses, Use{a.Here(), true, runtime.Symbol{Name: o.Symbol, Offset: o.Imm}})
		a.list(instr)
		*o = isel.Imm(0)
		a.fixed = a.encode(a.fixed, instr)
		return
	case a.framer.LoadAddress(instr):
		*o = a.address(runtime.Symbol{Name: o.Symbol, Offset: o.Imm}).Operand()
	default:
		a.Fail(instr.Tag, fmt.Errorf("%s cannot reach the symbol %q at any distance", a.target.Description().OpcodeName(instr.Opcode), o.Symbol))
		return
	}
	a.addReference(a.pending.Append(instr), at)
}

// AddBranch adds an instruction that names a Label at an index, and no other place.
// The instruction is the Assembler's until Reset.
func (a *Assembler) AddBranch(instr *isel.Instr, at int) {
	a.setTag(instr.Tag)
	a.addReference(instr, at)
}

// Jump adds a jump.
func (a *Assembler) Jump(to Label, tag runtime.Tag) {
	a.pending.Tag = tag
	a.AddBranch(a.pending.Add(a.traits.Jump, to.Operand()), 0)
}

// Align adds instructions that do nothing, up to a multiple of size.
func (a *Assembler) Align(size int) { a.addGap(padding, Label(size)) }

// TakeIsland reports whether what conditional branches lead to had better come
// now than later, when it may be beyond their reach. If so, it counts from here.
func (a *Assembler) TakeIsland() bool {
	const usualGap = 4
	offset := len(a.fixed) + usualGap*len(a.gaps)
	if offset-a.island < int(a.reach/2) {
		return false
	}
	a.island = offset
	return true
}

// Offset returns where a label is, after Finish.
func (a *Assembler) Offset(l Label) int32 {
	p := a.labels[l]
	return p.fixed + a.growth[p.gaps]
}
