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
