package legalize

import (
	"math/bits"

	"github.com/tdgo/tdgo/runtime"
)

// foldInteger applies op to constants, zero-extended from the width of x. The
// result may have bits beyond its width. It declines undefined inputs.
func foldInteger(op runtime.Opcode, width int, x, y uint64) (result uint64, ok bool) {
	sx, sy := signedOf(x, width), signedOf(y, width)
	inRange, spare := y < uint64(width), 64-width
	switch op {
	case runtime.Add, runtime.SAddO, runtime.UAddO:
		return x + y, true
	case runtime.Sub, runtime.SSubO, runtime.USubO:
		return x - y, true
	case runtime.Mul, runtime.SMulO, runtime.UMulO:
		return x * y, true
	case runtime.MulHU:
		high, _ := bits.Mul64(x<<spare, y)
		return high, true
	case runtime.MulHS:
		high, _ := bits.Mul64(x<<spare, y)
		return high - uint64(sx>>63)&y - uint64(sy>>63)&x, true
	case runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem:
		return foldDivision(op, width, x, y)
	case runtime.And:
		return x & y, true
	case runtime.Or:
		return x | y, true
	case runtime.Xor:
		return x ^ y, true
	case runtime.SMin:
		return uint64(min(sx, sy)), true
	case runtime.SMax:
		return uint64(max(sx, sy)), true
	case runtime.UMin:
		return min(x, y), true
	case runtime.UMax:
		return max(x, y), true
	case runtime.Shl:
		return x << y, inRange
	case runtime.Srl:
		return x >> y, inRange
	case runtime.Sra:
		return uint64(sx >> y), inRange
	case runtime.Rotl:
		return x<<(y%uint64(width)) | x>>(-y%uint64(width)), true
	case runtime.Rotr:
		return foldInteger(runtime.Rotl, width, x, -y)
	case runtime.Abs:
		return uint64(max(sx, -sx)), true
	case runtime.BSwap:
		return bits.ReverseBytes64(x) >> (spare &^ 7), true
	case runtime.BitReverse:
		return bits.Reverse64(x) >> spare, true
	case runtime.Ctlz:
		return uint64(bits.LeadingZeros64(x) - spare), true
	case runtime.Cttz:
		return uint64(bits.TrailingZeros64(x | ^lowOnes(width))), true
	case runtime.Ctpop:
		return uint64(bits.OnesCount64(x)), true
	case runtime.ZeroExtend:
		return x, true
	}
	return 0, false
}

func foldDivision(op runtime.Opcode, width int, x, y uint64) (result uint64, ok bool) {
	sx, sy := signedOf(x, width), signedOf(y, width)
	switch {
	case y == 0:
		return 0, false
	case op == runtime.UDiv:
		return x / y, true
	case op == runtime.URem:
		return x % y, true
	case sy == -1 && x == 1<<(width-1):
		return 0, false
	case op == runtime.SDiv:
		return uint64(sx / sy), true
	}
	return uint64(sx % sy), true
}
