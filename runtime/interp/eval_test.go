package interp_test

import (
	"errors"
	"math"
	"math/bits"
	"testing"

	"github.com/tdgo/tdgo/internal/boundary"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

func expect(t *testing.T, want interp.Value, op rt.Opcode, operands ...interp.Value) {
	t.Helper()
	if got, err := interp.Eval(op, want.Type, operands...); got != want || err != nil {
		t.Errorf("%s %v = %v, %v; want %v", op, operands, got, err, want)
	}
}

func bit(holds bool) interp.Value {
	if holds {
		return interp.Bits(rt.I8, 1)
	}
	return interp.Bits(rt.I8, 0)
}

func pairs(t rt.MVT, f func(x, y interp.Value)) {
	values := boundary.Values(t)
	for _, x := range values {
		for _, y := range values {
			f(x, y)
		}
	}
}

func checkIntegers[S int8 | int16 | int32 | int64, U uint8 | uint16 | uint32 | uint64](t *testing.T, typ rt.MVT) {
	width := U(typ.Bits())
	pairs(typ, func(x, y interp.Value) {
		a, b, u, v := S(x.Bits), S(y.Bits), U(x.Bits), U(y.Bits)
		want := map[rt.Opcode]U{
			rt.Add: u + v, rt.Sub: u - v, rt.Mul: u * v, rt.And: u & v, rt.Or: u | v, rt.Xor: u ^ v,
			rt.SMin: U(min(a, b)), rt.SMax: U(max(a, b)), rt.UMin: min(u, v), rt.UMax: max(u, v),
			rt.Rotl: u<<(v%width) | u>>(-v%width), rt.Rotr: u>>(v%width) | u<<(-v%width),
		}
		if v < width {
			want[rt.Shl], want[rt.Srl], want[rt.Sra] = u<<v, u>>v, U(a>>v)
		}
		if v != 0 {
			want[rt.UDiv], want[rt.URem] = u/v, u%v
		}
		quotientWraps := b == -1 && a != 0 && a == -a
		if v != 0 && !quotientWraps {
			want[rt.SDiv], want[rt.SRem] = U(a/b), U(a%b)
		}
		if width < 64 {
			want[rt.MulHS], want[rt.MulHU] = U(int64(a)*int64(b)>>width), U(uint64(u)*uint64(v)>>width)
		} else {
			high, _ := bits.Mul64(x.Bits, y.Bits)
			want[rt.MulHU], want[rt.MulHS] = U(high), U(high)-U(a>>(width-1))&v-U(b>>(width-1))&u
		}
		for op := rt.Add; op <= rt.Rotr; op++ {
			if result, ok := want[op]; ok {
				expect(t, interp.Bits(typ, uint64(result)), op, x, y)
			} else if got, err := interp.Eval(op, typ, x, y); got != interp.Undefined(typ) ||
				!errors.Is(err, interp.ErrUndefined) || errors.Is(err, interp.ErrMayTrap) != (op <= rt.URem) {
				t.Errorf("%s %v, %v = %v, %v; want it undefined", op, x, y, got, err)
			}
		}
		for op, wraps := range map[rt.Opcode]bool{
			rt.UAddO: u+v < u, rt.USubO: u < v, rt.UMulO: v != 0 && u*v/v != u,
			rt.SAddO: a+b < a != (b < 0), rt.SSubO: a-b > a != (b < 0), rt.SMulO: b != 0 && a*b/b != a || quotientWraps,
		} {
			if got := interp.Overflows(op, rt.I8, x, y); got != bit(wraps) {
				t.Errorf("the flag of %s %v, %v is %v", op, x, y, got)
			}
		}
		for cc, holds := range []bool{a == b, a != b, a < b, a <= b, a > b, a >= b, u < v, u <= v, u > v, u >= v} {
			checkComparison(t, rt.CondCode(cc), rt.Integer, x, y, holds)
		}
	})
}

func checkComparison(t *testing.T, cc rt.CondCode, kind rt.TypeKind, x, y interp.Value, holds bool) {
	t.Helper()
	expect(t, bit(holds), rt.SetCC, x, y, interp.Condition(cc))
	expect(t, bit(holds), rt.SetCC, y, x, interp.Condition(cc.Swapped()))
	expect(t, bit(!holds), rt.SetCC, x, y, interp.Condition(cc.Inverse(kind)))
}

func TestIntegersAgreeWithGo(t *testing.T) {
	checkIntegers[int8, uint8](t, rt.I8)
	checkIntegers[int32, uint32](t, rt.I32)
	checkIntegers[int64, uint64](t, rt.I64)
	for _, x := range boundary.Values(rt.I16) {
		u := uint16(x.Bits)
		for op, want := range map[rt.Opcode]int{
			rt.Abs: int(math.Abs(float64(int16(u)))), rt.BSwap: int(bits.ReverseBytes16(u)), rt.BitReverse: int(bits.Reverse16(u)),
			rt.Ctlz: bits.LeadingZeros16(u), rt.Cttz: bits.TrailingZeros16(u), rt.Ctpop: bits.OnesCount16(u),
		} {
			expect(t, interp.Int(rt.I16, int64(want)), op, x)
		}
		expect(t, interp.Int(rt.I64, int64(int16(u))), rt.SignExtend, x)
		expect(t, interp.Int(rt.I64, int64(u)), rt.ZeroExtend, x)
		expect(t, interp.Int(rt.I8, int64(int8(u))), rt.Truncate, x)
		expect(t, interp.Int(rt.I16, int64(int8(u))), rt.SignExtendInReg, x, interp.ValueType(rt.I8))
	}
}

func checkFloats[F float32 | float64](t *testing.T, typ rt.MVT) {
	pairs(typ, func(x, y interp.Value) {
		a, b := F(x.Float()), F(y.Float())
		for op, want := range map[rt.Opcode]F{
			rt.FAdd: a + b, rt.FSub: a - b, rt.FMul: a * b, rt.FDiv: a / b, rt.FMinimum: min(a, b), rt.FMaximum: max(a, b),
		} {
			expect(t, interp.Float(typ, float64(want)), op, x, y)
		}
		expect(t, interp.Float(typ, float64(a+b)), rt.FMA, x, interp.Float(typ, 1), y)
		unordered := math.IsNaN(x.Float()) || math.IsNaN(y.Float())
		for cc, holds := range map[rt.CondCode]bool{
			rt.SetOEQ: a == b, rt.SetONE: a < b || a > b, rt.SetOLT: a < b, rt.SetOLE: a <= b, rt.SetUO: unordered,
		} {
			checkComparison(t, cc, rt.Float, x, y, holds)
		}
	})
}

func TestFloatsAgreeWithGo(t *testing.T) {
	checkFloats[float32](t, rt.F32)
	checkFloats[float64](t, rt.F64)
	for _, x := range boundary.Values(rt.I64) {
		expect(t, f32(float64(float32(x.Int()))), rt.SIntToFP, x)
		expect(t, f32(float64(float32(x.Bits))), rt.UIntToFP, x)
		expect(t, f64(float64(x.Int())), rt.SIntToFP, x)
		expect(t, f64(float64(x.Bits)), rt.UIntToFP, x)
	}
}

func f32(f float64) interp.Value { return interp.Float(rt.F32, f) }
func f64(f float64) interp.Value { return interp.Float(rt.F64, f) }
func i32(i int64) interp.Value   { return interp.Int(rt.I32, i) }
func i64(i int64) interp.Value   { return interp.Int(rt.I64, i) }

func TestFloatCorners(t *testing.T) {
	minusZero, signalling := math.Copysign(0, -1), interp.Bits(rt.F32, 0x7f800001)
	expect(t, f64(minusZero), rt.FMinimum, f64(0), f64(minusZero))
	expect(t, f64(0), rt.FMaximum, f64(minusZero), f64(0))
	expect(t, f32(minusZero), rt.FCeil, f32(-0.5))
	expect(t, f32(-1), rt.FFloor, f32(-0.5))
	expect(t, f64(-2), rt.FTrunc, f64(-2.9))
	expect(t, f64(2), rt.FRoundEven, f64(2.5))
	expect(t, f64(3), rt.FSqrt, f64(9))
	expect(t, interp.NaN(rt.F32), rt.FSqrt, f32(-1))
	expect(t, interp.NaN(rt.F64), rt.FPExtend, signalling)
	expect(t, f32(math.Inf(1)), rt.FPRound, f64(1e300))
	expect(t, interp.Bits(rt.F32, 0xff800001), rt.FNeg, signalling)
	expect(t, signalling, rt.FAbs, interp.Bits(rt.F32, 0xff800001))
	expect(t, interp.Bits(rt.F32, 0xff800001), rt.FCopySign, signalling, f64(minusZero))
	expect(t, i32(0x7f800001), rt.Bitcast, signalling)
	expect(t, f64(0x1p-104), rt.FMA, f64(1+0x1p-52), f64(1+0x1p-52), f64(-1-0x1p-51))
	// The product is halfway between two floats, and the addend is too small for a float64 to keep.
	expect(t, f32(1+0x1p-11+0x1p-23), rt.FMA, f32(1+0x1p-12), f32(1+0x1p-12), f32(0x1p-100))
	// Through a float64, this would be rounded twice, to 1<<60.
	expect(t, f32(0x1p60+0x1p37), rt.SIntToFP, i64(1<<60+1<<36+1))

	if nan := interp.NaN(rt.F32); !nan.Allows(0xffc12345) || nan.Allows(signalling.Bits) || nan.Allows(0) {
		t.Errorf("%v should allow just the quiet NaNs", nan)
	}
}

func TestConversionsToIntegers(t *testing.T) {
	for _, c := range []struct {
		op      rt.Opcode
		from    float64
		want    interp.Value
		inRange bool
	}{
		{rt.FPToUInt, math.NaN(), i32(0), false},
		{rt.FPToUInt, -3.5, i32(0), false},
		{rt.FPToUInt, -0.9, i32(0), true},
		{rt.FPToUInt, 3e9, i32(3000000000), true},
		{rt.FPToUInt, 5e9, i32(4294967295), false},
		{rt.FPToUInt, 0x1p64 - 0x1p11, i64(-1 << 11), true},
		{rt.FPToUInt, 0x1p64, i64(-1), false},
		{rt.FPToSInt, -2147483648.9, i32(math.MinInt32), true},
		{rt.FPToSInt, -2147483649, i32(math.MinInt32), false},
		{rt.FPToSInt, -0x1p63, i64(math.MinInt64), true},
		{rt.FPToSInt, 0x1p63, i64(math.MaxInt64), false},
	} {
		expect(t, c.want, c.op-rt.FPToSInt+rt.FPToSIntSat, f64(c.from), interp.ValueType(c.want.Type))
		if c.inRange {
			expect(t, c.want, c.op, f64(c.from))
		} else if got, err := interp.Eval(c.op, c.want.Type, f64(c.from)); !errors.Is(err, interp.ErrUndefined) {
			t.Errorf("%s %v = %v, want it undefined", c.op, c.from, got)
		}
	}
	expect(t, i64(-128), rt.FPToSIntSat, f32(-1000), interp.ValueType(rt.I8))
}

// TestUndefinedBitsAreTracked checks that no choice of an operand's undefined bits changes a bit that is called defined.
func TestUndefinedBitsAreTracked(t *testing.T) {
	const vague = 0x14
	for op := rt.Add; op <= rt.Rotr; op++ {
		pairs(rt.I8, func(x, y interp.Value) {
			open := interp.Value{Type: rt.I8, Bits: x.Bits &^ vague, Undefined: vague}
			for _, in := range [][4]interp.Value{{open, y, x, y}, {y, open, y, x}} {
				tracked, trackedErr := interp.Eval(op, rt.I8, in[0], in[1])
				if got, err := interp.Eval(op, rt.I8, in[2], in[3]); !tracked.Allows(got.Bits) || err != nil && trackedErr == nil {
					t.Fatalf("%s %v = %v, which rules out %v, %v", op, in[:2], tracked, got, err)
				}
			}
		})
	}
	wide, undefinedBit := interp.Value{Type: rt.I32, Bits: 7, Undefined: 0xffffff00}, interp.Value{Type: rt.I8, Undefined: 1}
	expect(t, wide, rt.AnyExtend, interp.Bits(rt.I8, 7))
	expect(t, i32(7), rt.And, wide, i32(255))
	expect(t, i32(0x07000000), rt.Shl, wide, i32(24))
	expect(t, interp.Undefined(rt.F32), rt.SIntToFP, wide)
	expect(t, undefinedBit, rt.SetCC, wide, i32(7), interp.Condition(rt.SetEQ))
	expect(t, undefinedBit, rt.SetCC, interp.NaN(rt.F64), f64(1), interp.Condition(rt.SetLT))
	expect(t, interp.Value{Type: rt.I32, Bits: 4, Undefined: 3}, rt.Select, undefinedBit, i32(5), i32(6))
	if got := interp.Overflows(rt.UAddO, rt.I8, wide, wide); got != undefinedBit {
		t.Errorf("the flag of a vague sum is %v", got)
	}
	if got, want := wide.String(), "i32 0x7 (undefined: 0xffffff00)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEvalRefuses(t *testing.T) {
	for _, c := range []struct {
		op       rt.Opcode
		operands []interp.Value
		want     error
	}{
		{rt.Load, []interp.Value{i32(0)}, interp.ErrNoMeaning},
		{rt.Add, []interp.Value{i32(0)}, interp.ErrNoMeaning},
		{rt.Rotl, []interp.Value{{}, {}}, interp.ErrNoMeaning},
		{rt.Select, []interp.Value{i32(2), i32(0), i32(0)}, interp.ErrMayTrap},
	} {
		if got, err := interp.Eval(c.op, rt.I32, c.operands...); !errors.Is(err, c.want) {
			t.Errorf("%s %v = %v, %v; want %v", c.op, c.operands, got, err, c.want)
		}
	}
}
