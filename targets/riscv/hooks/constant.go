package hooks

import (
	"math"
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// selectConstant selects zero as X0, and a constant that is too large for one
// ADDI as a sequence of up to eight instructions.
func (s *Selector) selectConstant(n *runtime.SDNode) *runtime.SDNode {
	switch {
	case n.Type != s.registerType():
		return nil
	case n.Imm == 0:
		return s.DAG.Register(n.Type, X0).Node
	case fitsSimm12(n.Imm):
		return nil
	}
	r := s.recipeFor(n.Imm)

	var value, earlier runtime.SDValue
	if r.steps[0].op != LUI {
		value = s.DAG.Register(n.Type, X0)
	}
	for i := 0; ; i++ {
		step := r.steps[i]
		operands := []runtime.SDValue{value, earlier}
		if step.op != ADD {
			operands[1] = s.DAG.TargetConstant(n.Type, int64(step.imm))
		}
		if step.op == LUI {
			operands = operands[1:]
		}
		if i == r.length-1 {
			return s.DAG.Morph(n, step.op, operands...)
		}
		value, earlier = s.DAG.Node(step.op, n.Type, operands...), value
	}
}

// longestInline is how many instructions a constant may take before a load,
// which is two and a wait, is better.
const longestInline = 4

// poolConstant has the legalizer put a costly constant in the pool.
func (s *Selector) poolConstant(n *runtime.SDNode) isel.Results {
	if s.recipeFor(n.Imm).length <= longestInline {
		return isel.Results{}
	}
	entry := s.DAG.Immediate(s.DAG.ConstantPool(n.Type, uint64(n.Imm)))
	return isel.Results{s.DAG.Node(RISCVISD_POOLED, n.Type, entry)}
}

// A recipe builds a constant. Each step works on the result of the one before
// it, and the first on zero. An ADD sums the last two results.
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

// recipeFor returns the shortest of a few ways to build value.
func (s *Selector) recipeFor(value int64) recipe {
	r := recipe{isRV64: s.Subtarget.IsRV64}
	if s.Subtarget.HasStdExtZbs && bits.OnesCount64(uint64(value)) == 1 && (value == 1<<11 || !fitsInt32(value)) {
		r.add(BSETI, int64(bits.TrailingZeros64(uint64(value))))
		return r
	}
	if r.build(value); r.length <= 2 {
		return r
	}

	if zeros := bits.TrailingZeros64(uint64(value)); zeros > 0 {
		r.tryEnding(value>>zeros, SLLI, zeros)
	}
	if zeros := bits.LeadingZeros64(uint64(value)); zeros > 0 {
		// The bits that are shifted out may be whatever is cheapest.
		r.tryEnding(value<<zeros|(1<<zeros-1), SRLI, zeros)
		r.tryEnding(value<<zeros, SRLI, zeros)
	}

	if zeros := bits.TrailingZeros64(uint64(value)); s.Subtarget.HasStdExtZba && uint64(value)>>zeros>>32 == 0 {
		r.tryEnding(int64(int32(uint64(value)>>zeros)), SLLI_UW, zeros)
	}
	if s.Subtarget.HasStdExtZbs {
		// The highest bit that differs from the sign, and the sign itself.
		top := bits.Len64(uint64(value^value>>63)) - 1
		r.tryEnding(value^1<<top, BINVI, top)
		r.tryEnding(value^math.MinInt64, BINVI, 63)
	}
	if half := int64(int32(value)); half<<32+half == value && r.length > 4 {
		r.length = 0
		r.build(half)
		r.add(SLLI, 32)
		r.add(ADD, 0)
	}
	return r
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
