package hooks

import "github.com/tdgo/tdgo/runtime"

const (
	minSimm12 = -1 << 11
	maxSimm12 = 1<<11 - 1
)

func fitsSimm12(value int64) bool { return value == low12(value) }

func fitsInt32(value int64) bool { return value == int64(int32(value)) }

// low12 returns the low 12 bits of value, sign-extended as an instruction reads them.
func low12(value int64) int64 { return value << 52 >> 52 }

// registerType returns what XLenVT stands for on this subtarget.
func (s *Selector) registerType() runtime.MVT {
	if s.Subtarget.IsRV64 {
		return runtime.I64
	}
	return runtime.I32
}

// SplitDistance gives the 20 bits of an AUIPC above the 12 of the instruction
// after it. Those are signed, so the upper part makes up for a negative one.
func (s *Selector) SplitDistance(distance int64) (fields uint64, ok bool) {
	upper := distance - low12(distance)
	// On RV32 addresses wrap around, so every distance is in reach.
	ok = fitsInt32(upper) || fitsInt32(distance) && !s.Subtarget.IsRV64
	return uint64(uint32(upper | distance&0xfff)), ok
}

// ShortenUpper gives the 6 bits that C.LUI sign-extends to the 20 of a LUI. They may not be 0.
func (s *Selector) ShortenUpper(upper int64) (field uint64, ok bool) {
	return uint64(upper & 0x3f), 1 <= upper && upper <= 0x1f || 0xfffe0 <= upper && upper <= 0xfffff
}
