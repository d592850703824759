// Package boundary lists the inputs that tests of arithmetic most need.
package boundary

import (
	"math"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// Values returns those of type t at and around which operations change their ways.
func Values(t runtime.MVT) []interp.Value {
	patterns := integerBoundaries()
	if t == runtime.F32 || t == runtime.F64 {
		patterns = floatBoundaries(t)
	}
	var values []interp.Value
	for _, pattern := range patterns {
		if v := interp.Bits(t, pattern); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

func integerBoundaries() []uint64 {
	patterns := []uint64{0, 3, 7, 0x0123456789abcdef, 0xfedcba9876543210}
	for _, power := range []int{0, 5, 6, 7, 8, 11, 15, 16, 31, 32, 63} {
		patterns = append(patterns, 1<<power-1, 1<<power, 1<<power+1, -(1 << power), -(1<<power)-1)
	}
	return patterns
}

func floatBoundaries(t runtime.MVT) []uint64 {
	infinity := interp.Float(t, math.Inf(1)).Bits
	smallestNormal := infinity & -infinity
	patterns := []uint64{0, 1, smallestNormal, infinity - 1, infinity, infinity + 1, interp.NaN(t).Bits}
	for _, f := range []float64{1.5, 2.5, 3.14159, 127.5, 256, 65535.5, 3e9} {
		patterns = append(patterns, interp.Float(t, f).Bits)
	}
	for _, f := range []float64{0.5, 1, 1 << 23, 1 << 31, 1 << 32, 1 << 52, 1 << 63, 1 << 64} {
		pattern := interp.Float(t, f).Bits
		patterns = append(patterns, pattern-1, pattern, pattern+1)
	}
	for _, pattern := range patterns {
		patterns = append(patterns, pattern|1<<(t.Bits()-1))
	}
	return patterns
}
