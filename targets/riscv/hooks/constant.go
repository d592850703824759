package hooks

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// SelectConstant selects zero as X0, and a constant that is too large for one
// ADDI as a sequence of up to eight instructions.
func (s *Selector) SelectConstant(n *runtime.SDNode) *runtime.SDNode {
	switch {
	case n.Type != s.registerType():
		return nil
	case n.Imm == 0:
		return s.DAG.Register(n.Type, X0).Node
	case fitsSimm12(n.Imm):
		return nil
	}
	r := recipe{isRV64: s.Subtarget.IsRV64}
	r.findShortest(n.Imm)

	var value runtime.SDValue
	for i, next := range r.steps[:r.length] {
		imm := s.DAG.TargetConstant(n.Type, int64(next.imm))
		switch {
		case next.op == LUI:
			value = s.DAG.Node(LUI, n.Type, imm)
		case i == 0:
			value = s.DAG.Node(next.op, n.Type, s.DAG.Register(n.Type, X0), imm)
		default:
			value = s.DAG.Node(next.op, n.Type, value, imm)
		}
	}
	return value.Node
}

// A recipe builds a constant. Each step works on the result of the one before
// it, and the first on zero.
type recipe struct {
	steps  [9]recipeStep // eight for any constant, and one that tryEnding adds
	length int
	isRV64 bool
}

type recipeStep struct {
	op  runtime.Opcode
	imm int32
}

func (r *recipe) add(op runtime.Opcode, imm int64) {
	r.steps[r.length] = recipeStep{op, int32(imm)}
	r.length++
}

// findShortest fills r with the best of a few ways to build value.
func (r *recipe) findShortest(value int64) {
	r.build(value)
	if zeros := bits.TrailingZeros64(uint64(value)); zeros > 0 {
		r.tryEnding(value>>zeros, SLLI, zeros)
	}
	if zeros := bits.LeadingZeros64(uint64(value)); zeros > 0 {
		// The bits that are shifted out may be whatever is cheapest.
		r.tryEnding(value<<zeros|(1<<zeros-1), SRLI, zeros)
		r.tryEnding(value<<zeros, SRLI, zeros)
	}
	r.tryEnding(^value, XORI, -1)
}

// tryEnding replaces r if it is shorter to build from, then apply op to that.
func (r *recipe) tryEnding(from int64, op runtime.Opcode, imm int) {
	if r.length <= 2 {
		return
	}
	other := recipe{isRV64: r.isRV64}
	other.build(from)
	other.add(op, int64(imm))
	if other.length < r.length {
		*r = other
	}
}

// build works from the top: 32 bits at once, then 12 or more at a time.
func (r *recipe) build(value int64) {
	low := low12(value)
	upper := value - low
	switch {
	case upper == 0:
		r.add(ADDI, low)
	case fitsInt32(value):
		r.add(LUI, upper>>12&0xfffff)
		if r.isRV64 && !fitsInt32(upper) {
			r.add(ADDIW, low) // LUI made 2^31 negative, and a 32-bit sum wraps back.
		} else if low != 0 {
			r.add(ADDI, low)
		}
	case low != 0:
		r.build(upper)
		r.add(ADDI, low)
	default:
		zeros := bits.TrailingZeros64(uint64(value))
		if !fitsSimm12(value>>zeros) && fitsInt32(value>>(zeros-12)) {
			zeros -= 12 // LUI supplies these.
		}
		r.build(value >> zeros)
		r.add(SLLI, int64(zeros))
	}
}
