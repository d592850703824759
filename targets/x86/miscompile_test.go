package x86_test

import (
	"math"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/targets/x86"
)

func i8(v int64) interp.Value    { return interp.Int(runtime.I8, v) }
func i32(v int64) interp.Value   { return interp.Int(runtime.I32, v) }
func i64(v int64) interp.Value   { return interp.Int(runtime.I64, v) }
func f64(v float64) interp.Value { return interp.Float(runtime.F64, v) }

// gives returns the example in which args give one result.
func gives(result interp.Value, args ...interp.Value) exectest.Example {
	return exectest.Example{Args: args, Results: []interp.Value{result}}
}

// known returns the function of a line, whose arguments are in the order of their names.
func known(line string, integer runtime.MVT, examples ...exectest.Example) *exectest.Function {
	f := exectest.Parse(line, integer, runtime.F64)
	f.Examples = examples
	return f
}

// Faults that other back ends have shipped.
func TestKnownMiscompiles(t *testing.T) {
	nan, minusZero := f64(math.NaN()), f64(math.Copysign(0, -1))
	// The remainder of the minimum by -1 may trap, so a language that defines it divides by 1 instead.
	const definedRemainder = "(srem a (select (eq b -1) 1:T b))"

	kinds := map[string][]*exectest.Function{
		"a bit set in memory wraps around": {
			// The harness checks the words beside the one that changes.
			known("(store (or (load:T p) (shl 1:T (and a 31))) p)", runtime.I32, exectest.Example{Args: []interp.Value{i32(35), i64(0)}}),
			known("(or a (shl 1:T (and b 31)))", runtime.I32, gives(i32(8), i32(0), i32(35))),
		},
		"a select on float equality keeps its operands": {
			known("(add (add (mul (select (oeq x y) a b) 100) (mul a 10)) b)", runtime.I64,
				gives(i64(334), i64(3), i64(4), f64(1.5), f64(1.5)),
				gives(i64(434), i64(3), i64(4), f64(1.5), f64(2.5)),
				gives(i64(434), i64(3), i64(4), nan, nan)),
		},
		"flags survive until their use": {
			known("(sra (select (ult b 64) (shl a (and b 63)) 0) (select (ult b 64) b 63))", runtime.I64,
				gives(i64(-45), i64(-45), i64(20)), gives(i64(-1), i64(-45), i64(63)), gives(i64(0), i64(-45), i64(64))),
		},
		"min does not commute": {
			known("(select (olt x y) x y)", runtime.I64,
				gives(minusZero, f64(0), minusZero), gives(f64(0), minusZero, f64(0)), gives(f64(2), nan, f64(2)), gives(nan, f64(2), nan)),
			// The result is wanted in the register of the second operand, which invites a swap.
			known("(select (olt y x) y x)", runtime.I64,
				gives(f64(0), f64(0), minusZero), gives(minusZero, minusZero, f64(0)), gives(nan, nan, f64(2)), gives(f64(2), f64(2), nan)),
		},
		"a guarded remainder does not trap": {
			known(definedRemainder, runtime.I32, gives(i32(0), i32(math.MinInt32), i32(-1))),
			known(definedRemainder, runtime.I64, gives(i64(0), i64(math.MinInt64), i64(-1))),
		},
		"the low bytes of RSI and RDI are not DH and BH": {
			known("(or (or (zext:i32 (udiv a b)) (shl (zext:i32 (udiv a c)) 8)) (shl (zext:i32 (udiv a d)) 16))", runtime.I8,
				gives(i32(28|22<<8|18<<16), i8(200), i8(7), i8(9), i8(11))),
		},
		"an immediate is sign-extended from 32 bits": {
			known("(sub a 0x7FFFFFFF)", runtime.I64, gives(i64(-2147483637), i64(10))),
			known("(sub a 0x80000000)", runtime.I64, gives(i64(-2147483638), i64(10))),
			known("(sub a 0x100000000)", runtime.I64, gives(i64(-4294967286), i64(10))),
			known("(add a 0x80000000)", runtime.I64, gives(i64(2147483658), i64(10))),
		},
		"a saturating conversion makes 0 of NaN": {
			known("(fp_to_uint_sat:i32 x)", runtime.I64,
				gives(i32(0), nan), gives(i32(0), f64(-3.5)), gives(i32(3000000000), f64(3e9)), gives(i32(4294967295), f64(5e9))),
		},
		"a wide shift of an extended value stays wide": {
			known("(srl (zext:i64 v) 40)", runtime.I64, gives(i64(0), i32(0x12345678))),
			known("(sra (sext:i64 v) 40)", runtime.I64, gives(i64(-1), i32(-0x12345678))),
		},
	}
	onHost(t, func(t *testing.T, s *x86.Selector) {
		for kind, functions := range kinds {
			t.Run(kind, func(t *testing.T) { systemV(s).Run(t, functions) })
		}
	})
}
