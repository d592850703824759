package riscv

import (
	"math"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// These hooks replace the blocks that call LLVM's own C++.

// condition_OptForMinSize allows the patterns that are shorter but slower.
func (s *Selector) condition_OptForMinSize() bool { return s.State.MinSize }

// predicate_riscv_or_disjoint reports whether an Or is also a sum: no bit is set in both operands.
func (s *Selector) predicate_riscv_or_disjoint(n *runtime.SDNode) bool {
	return isel.KnownBits(n.Operand(0)).Zero|isel.KnownBits(n.Operand(1)).Zero == math.MaxUint64
}

// predicate_add_like_non_imm12 leaves to ADDI the sums that it can do.
func (s *Selector) predicate_add_like_non_imm12(_ *runtime.SDNode, operands ...runtime.SDValue) bool {
	addend := operands[1].Node
	return !addend.IsConstant() || !fitsSigned(addend.Imm, 12)
}

// predicate_binop_allwusers would ask whether every user of a node reads only
// its low word. A node does not list its users, and declining is always right.
func (s *Selector) predicate_binop_allwusers(*runtime.SDNode) bool { return false }

// predicate_sexti32_allwusers declines for the same reason.
func (s *Selector) predicate_sexti32_allwusers(*runtime.SDNode) bool { return false }
