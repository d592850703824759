// Package loops takes work out of a function's inner loops, before it is lowered.
//
// Arithmetic that is the same in every iteration moves before the loop, and an
// address that grows by a fixed step gets a parameter of its own. Both cost a
// register, so only loops with no call are changed, and only what they always run.
// A function that offers neither is read once and not copied.
//
// The loop must have one way in and one way back, and its counter must be an i64. An address
// is stepped only if that takes fewer instructions on the target. The two changes take at
// most a quarter of the registers.
package loops

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// A Machine says what a change is worth.
type Machine struct {
	Registers int   // that can hold an address
	MaxScale  int64 // as in isel.Traits
}

// registerShare is how many registers there must be for each that a loop's changes take.
const registerShare = 4

// An Improver works on one function after another, and keeps its memory.
type Improver struct {
	Machine Machine

	editor
	loop
	facts    []fact // of the loop's values, from its first
	pointers []pointer
}

// A loop is an innermost one with no call, one way in and one way back.
type loop struct {
	header      ir.Block
	first, end  ir.Value
	entry, back int32 // in Edges
	budget      int   // how many more registers it may take
}

// A fact says how a value changes from one iteration to the next.
type fact struct {
	course course
	depth  uint8 // of its expression within the loop
	cost   uint8 // of a linear value: its operations, but for sums with constants
}

type course uint8

const (
	varying course = iota
	invariant
	linear // an i64 that grows by an invariant step
)

// maxDepth bounds the expressions that are followed.
const maxDepth = 12

// Improve returns f, or an equivalent that is valid until the next call. It does not change f.
func (m *Improver) Improve(f *ir.Function) *ir.Function {
	m.begin(f)
	for b := range ir.Block(len(f.Blocks)) {
		if f.Blocks[b].Loop == b && m.enter(b) {
			m.classify()
			m.stepAddresses()
			m.hoistInvariants()
		}
	}
	return m.finish()
}

// enter makes the loop of a header the current one, if it is of the right shape.
func (m *Improver) enter(header ir.Block) bool {
	f := m.source
	block, edges := &f.Blocks[header], f.Predecessors(header)
	if len(edges) != 2 {
		return false
	}
	m.loop = loop{header, block.First, f.Blocks[block.LoopEnd-1].End, edges[0], edges[1], m.Machine.Registers / registerShare}
	// What is hoisted goes in the block that enters the loop, which must not be in another beside it.
	if from := f.Edges[m.entry].From; from >= header || f.Blocks[from].Loop != block.OuterLoop {
		return false
	}
	for b := header; b < block.LoopEnd; b++ {
		if f.Blocks[b].Loop != header {
			return false
		}
	}
	return !f.HasCalls || !slices.ContainsFunc(f.Instrs[m.first:m.end], func(in ir.Instr) bool { return in.Op == runtime.Call })
}

func (m *Improver) isInside(v ir.Value) bool { return m.first <= v && v < m.end }

func (m *Improver) fact(v ir.Value) fact {
	if !m.isInside(v) {
		return fact{course: invariant}
	}
	return m.facts[v-m.first]
}

func (m *Improver) classify() {
	m.facts = flat.Zeroed(m.facts, int(m.end-m.first))
	body := m.source.Blocks[m.header].Body
	for v := body; v < m.end; v++ {
		m.facts[v-m.first] = m.invariance(&m.instrs[v])
	}
	hasCounter := false
	for param := m.first; param < body; param++ {
		if m.instrs[param].Type == ir.Pointer && m.stride(param) != 0 {
			m.facts[param-m.first].course, hasCounter = linear, true
		}
	}
	for v := body; hasCounter && v < m.end; v++ {
		if in := &m.instrs[v]; in.Type == ir.Pointer && m.fact(v).course == varying {
			m.facts[v-m.first] = m.linearity(in)
		}
	}
}

func (m *Improver) invariance(in *ir.Instr) fact {
	switch in.Op {
	case runtime.Constant, runtime.ConstantFP, runtime.FrameIndex, runtime.GlobalAddress,
		runtime.Add, runtime.Sub, runtime.Mul, runtime.And, runtime.Or, runtime.Xor, runtime.Shl, runtime.Srl, runtime.Sra,
		runtime.SignExtend, runtime.ZeroExtend, runtime.Truncate, runtime.FAdd, runtime.FSub, runtime.FMul, runtime.FDiv:
	default:
		return fact{}
	}
	result := fact{course: invariant}
	for _, operand := range in.Operands() {
		f := m.fact(operand)
		if f.course != invariant || f.depth == maxDepth {
			return fact{}
		}
		result.depth = max(result.depth, f.depth+1)
	}
	return result
}

// alwaysRun yields the values of the blocks that every full iteration passes.
func (m *Improver) alwaysRun(yield func(ir.Value) bool) {
	f := m.source
	for b := m.header; b < f.Blocks[m.header].LoopEnd; b++ {
		if !f.Dominates(b, f.Edges[m.back].From) {
			continue
		}
		for v := f.Blocks[b].Body; v < f.Blocks[b].End; v++ {
			if !yield(v) {
				return
			}
		}
	}
}

// endOf returns the terminator from which an edge leaves.
func (m *Improver) endOf(edge int32) ir.Value {
	return m.source.Blocks[m.source.Edges[edge].From].Terminator()
}

// hoistInvariants moves the largest invariant expressions that are worth a register.
func (m *Improver) hoistInvariants() {
	for v := range m.alwaysRun {
		if m.fact(v).course == invariant || m.isDropped(v) {
			continue
		}
		for _, operand := range m.instrs[v].Operands() {
			if m.budget > 0 && m.isInside(operand) && m.fact(operand).course == invariant && m.isWork(operand) {
				m.hoist(operand)
				m.budget--
			}
		}
	}
}

// isWork reports whether an invariant is in the loop, and is more than its users are likely to fold.
func (m *Improver) isWork(v ir.Value) bool {
	if !m.isInside(v) || m.isMoved(v) {
		return false
	}
	switch in := &m.instrs[v]; in.Op {
	case runtime.SignExtend, runtime.ZeroExtend, runtime.Truncate:
		return m.isWork(in.Args[0])
	case runtime.Add:
		return !m.isConstant(in.Args[1]) || m.isWork(in.Args[0])
	default:
		return in.Type != runtime.I1 && slices.ContainsFunc(in.Operands(), func(v ir.Value) bool { return !m.isConstant(v) })
	}
}

// hoist makes an invariant available before the loop, and returns it.
func (m *Improver) hoist(v ir.Value) ir.Value {
	if m.isInside(v) && !m.isMoved(v) {
		for _, operand := range m.instrs[v].Operands() {
			m.hoist(operand)
		}
		m.move(v, m.endOf(m.entry))
	}
	return v
}
