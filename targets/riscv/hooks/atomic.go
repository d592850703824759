package hooks

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// The operands of a fence, and the ordering bits of LR and SC.
const (
	fenceWrites = 1
	fenceReads  = 2
	fenceBoth   = fenceReads | fenceWrites

	releaseBit = 1
	acquireBit = 2
)

func addFence(out *isel.List, before, after int64) { out.Add(FENCE, isel.Imm(before), isel.Imm(after)) }

// expandAtomicLoad puts a load between the fences that its ordering needs. One
// that has no ordering gets the strongest.
func (s *Selector) expandAtomicLoad(out *isel.List, instr *isel.Instr) {
	order := instr.Mem.Ordering
	if order != runtime.Monotonic && order != runtime.Acquire {
		addFence(out, fenceBoth, fenceBoth)
	}
	load, _ := integerAccess(instr.Operands[2].Imm)
	out.Add(load, instr.Operands[0], instr.Operands[1], isel.Imm(0)).Mem = instr.Mem
	if order != runtime.Monotonic {
		addFence(out, fenceReads, fenceBoth)
	}
}

// expandAtomicStore is expandAtomicLoad for a store.
func (s *Selector) expandAtomicStore(out *isel.List, instr *isel.Instr) {
	order := instr.Mem.Ordering
	if order != runtime.Monotonic {
		addFence(out, fenceBoth, fenceWrites)
	}
	_, store := integerAccess(instr.Operands[2].Imm)
	out.Add(store, instr.Operands[0], instr.Operands[1], isel.Imm(0)).Mem = instr.Mem
	if order != runtime.Monotonic && order != runtime.Release {
		addFence(out, fenceBoth, fenceBoth)
	}
}

// A retryLoop is a loop around LR and SC. It is sure to end only if it is at
// most 16 instructions of the base set, with no other access to memory.
type retryLoop struct {
	out            *isel.List
	store          runtime.Opcode
	address, start isel.Operand
}

// beginLoop reads so many bits at address into old.
func beginLoop(out *isel.List, size int64, old, address isel.Operand) retryLoop {
	loop, load := retryLoop{out, SC_W, address, out.NewLabel()}, LR_W
	if size == 64 {
		loop.store, load = SC_D, LR_D
	}
	out.Mark(loop.start)
	out.Add(load, old, address, isel.Imm(acquireBit|releaseBit))
	return loop
}

// end writes value, or starts again if the memory may have changed. It overwrites failed.
func (l retryLoop) end(value, failed isel.Operand) {
	l.out.Add(l.store, failed, l.address, value, isel.Imm(releaseBit))
	l.out.Add(BNE, failed, isel.Reg(X0), l.start)
}

// expandNand expands the one update of a word or doubleword that has no instruction.
func (s *Selector) expandNand(out *isel.List, instr *isel.Instr) {
	o := instr.Operands
	old, updated, size, address, value := o[0], o[1], o[2].Imm, o[3], o[4]

	loop := beginLoop(out, size, old, address)
	out.Add(AND, updated, old, value)
	out.Add(XORI, updated, updated, isel.Imm(-1))
	loop.end(updated, updated)
}

// expandCmpSwap expands compare-and-swap of a word or doubleword.
func (s *Selector) expandCmpSwap(out *isel.List, instr *isel.Instr) {
	o := instr.Operands
	old, scratch, size, address, expected, value := o[0], o[1], o[2].Imm, o[3], o[4], o[5]

	done := out.NewLabel()
	loop := beginLoop(out, size, old, address)
	out.Add(BNE, old, expected, done)
	loop.end(value, scratch)
	out.Mark(done)
}

// expandPartLoop expands any update of a byte or halfword. It works on that
// part at the top of a register, where sums and comparisons need no masks.
func (s *Selector) expandPartLoop(out *isel.List, instr *isel.Instr) {
	o := instr.Operands
	part, updated, old, word, shift, raised, address := o[0], o[1], o[2], o[3], o[4], o[5], o[7]
	toTop := isel.Imm(int64(s.registerType().Bits()) - o[6].Imm)
	// These read only five bits of the count, which is the part's place in its word.
	left, right := SLL, SRL
	if s.Subtarget.IsRV64 {
		left, right = SLLW, SRLW
	}

	out.Add(ANDI, word, address, isel.Imm(-4))
	out.Add(SLLI, shift, address, isel.Imm(3))
	out.Add(SLLI, raised, o[8], toTop)

	done := out.NewLabel()
	loop := beginLoop(out, 32, old, word)
	out.Add(right, part, old, shift)
	out.Add(SLLI, part, part, toTop)
	if instr.Opcode == PseudoPartCmpSwap {
		out.Add(BNE, part, raised, done)
		out.Add(SLLI, updated, o[9], toTop)
	} else {
		addUpdate(out, instr.Opcode, updated, part, raised)
	}
	// Flip the bits of the word in which the new part differs from the old.
	out.Add(XOR, updated, updated, part)
	out.Add(SRLI, updated, updated, toTop)
	out.Add(left, updated, updated, shift)
	out.Add(XOR, updated, updated, old)
	loop.end(updated, updated)

	out.Mark(done)
	out.Add(SRLI, part, part, toTop)
}

// addUpdate works out what a pseudo-instruction makes of old and value.
func addUpdate(out *isel.List, pseudo runtime.Opcode, result, old, value isel.Operand) {
	keepOldIf := func(branch runtime.Opcode) {
		chosen := out.NewLabel()
		out.Add(ADDI, result, old, isel.Imm(0))
		out.Add(branch, old, value, chosen)
		out.Add(ADDI, result, value, isel.Imm(0))
		out.Mark(chosen)
	}
	switch pseudo {
	case PseudoPartSwap:
		out.Add(ADDI, result, value, isel.Imm(0))
	case PseudoPartAdd:
		out.Add(ADD, result, old, value)
	case PseudoPartXor:
		out.Add(XOR, result, old, value)
	case PseudoPartOr:
		out.Add(OR, result, old, value)
	case PseudoPartAnd:
		out.Add(AND, result, old, value)
	case PseudoPartNand:
		out.Add(AND, result, old, value)
		out.Add(XORI, result, result, isel.Imm(-1))
	case PseudoPartMin:
		keepOldIf(BLT)
	case PseudoPartMax:
		keepOldIf(BGE)
	case PseudoPartMinU:
		keepOldIf(BLTU)
	case PseudoPartMaxU:
		keepOldIf(BGEU)
	}
}
