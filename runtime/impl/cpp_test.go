package impl_test

import (
	"math"
	"testing"

	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
)

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

const f16, bf16, v4i32 = rt.FirstTargetType, rt.FirstTargetType + 1, rt.FirstTargetType + 2

func newDAG() *rt.DAG {
	return rt.NewDAG(&rt.Description{Types: []rt.TypeInfo{
		{Name: "f16", Kind: rt.Float, Bits: 16}, {Name: "bf16", Kind: rt.Float, Bits: 16},
		{Name: "v4i32", Kind: rt.Integer, Bits: 128, Lanes: 4, Element: rt.I32},
	}})
}

func TestNodes(t *testing.T) {
	d := newDAG()
	x := d.Input(rt.I32, rt.Virtual(0))
	high := d.BinaryImm(rt.Shl, x, 4)
	sum, overlap := d.BinaryImm(rt.Or, high, 15), d.BinaryImm(rt.Or, high, 16)
	_, flag := d.Checked(rt.SAddO, rt.I1, x, x)
	want(t, impl.CppOperand(sum, 0), high)
	want(t, impl.CppExists(impl.CppOperand(sum, 2)), false)
	want(t, [2]bool{impl.CppHasSoleValue(x), impl.CppHasSoleValue(flag)}, [2]bool{true, false})
	want(t, [2]bool{impl.CppHasOneUse(x), impl.CppHasOneUse(d.Constant(rt.I32, 15))}, [2]bool{false, true})
	want(t, impl.CppResult(flag, 1), flag)
	want(t, [2]rt.SDValue{impl.CppKeep(x, true), impl.CppKeep(x, false)}, [2]rt.SDValue{x, {}})
	want(t, [4]uint32{impl.CppResNo(flag), impl.CppNumOperands(sum), impl.CppUses(high), impl.CppNodeUses(x)}, [4]uint32{1, 2, 2, 3})
	want(t, [3]bool{impl.CppIsBasePlusConstant(sum), impl.CppIsAddLike(overlap), impl.CppIsAddLike(d.BinaryImm(rt.Xor, x, math.MinInt32))}, [3]bool{true, false, true})
	want(t, [2]uint64{impl.CppKnownZero(high), impl.CppKnownOne(sum)}, [2]uint64{15, 15})
	want(t, impl.CppSignBits(d.SignExtendInReg(x, rt.I8)), 25)
	want(t, impl.CppSigned(d.Constant(rt.I8, -1)), -1)
	want(t, impl.CppUnsigned(d.Constant(rt.I8, -1)), 255)
	want(t, impl.CppNamedType(d.ValueType(rt.I16)), rt.I16)
	want(t, impl.CppCondition(d.Condition(rt.SetULT)), 12)
	want(t, impl.CppTargetFrameIndex(d, 3, rt.I64), d.Immediate(d.FrameIndex(rt.I64, 3)))
}

func TestNullIsHarmless(t *testing.T) {
	var null rt.SDValue
	want(t, impl.CppOperand(null, 0), null)
	want(t, impl.CppUses(null)+impl.CppNodeUses(null)+impl.CppCondition(null), 0)
	want(t, impl.CppKnownZero(null)+impl.CppUnsigned(null), 0)
	want(t, impl.CppSignBits(null), 1)
	want(t, impl.CppIsAddLike(null) || impl.CppIsAtomic(null) || impl.CppIsInteger(newDAG(), impl.CppType(null)), false)
}

func TestAccesses(t *testing.T) {
	d := newDAG()
	p := d.Input(rt.I64, rt.Virtual(0))
	load, swap := d.ExtLoad(d.Entry(), rt.I64, p, rt.I16, rt.SignExt), d.AtomicCmpSwap(d.Entry(), p, p, p, rt.AcquireRelease)
	want(t, impl.CppMemoryType(load), rt.I16)
	want(t, [2]uint64{impl.CppAlign(load), impl.CppAlign(swap)}, [2]uint64{1, 8})
	want(t, [4]uint32{impl.CppExtension(load), impl.CppAddressSpace(load), impl.CppOrdering(swap), impl.CppFailureOrdering(swap)}, [4]uint32{2, 0, 6, 4})
	want(t, [2]bool{impl.CppIsVolatile(load), impl.CppIsAtomic(swap)}, [2]bool{false, true})
}

func TestTypes(t *testing.T) {
	d := newDAG()
	want(t, [4]bool{impl.CppIsNamed(d, f16, "f16"), impl.CppIsInteger(d, v4i32), impl.CppIsFloat(d, v4i32), impl.CppIsFloat(d, bf16)}, [4]bool{true, true, false, true})
	want(t, impl.CppBits(d, v4i32), 128)
	want(t, impl.CppLanes(d, v4i32), 4)
	want(t, [3]rt.MVT{impl.CppScalar(d, v4i32), impl.CppIntegerType(16), impl.CppIntegerType(17)}, [3]rt.MVT{rt.I32, rt.I16, rt.NoType})
}

func TestFloats(t *testing.T) {
	d := newDAG()
	for _, test := range []struct {
		typ   rt.MVT
		bits  uint64
		value float64
	}{
		{f16, 0x3c00, 1}, {f16, 0xb800, -0.5}, {f16, 1, 0x1p-24}, {f16, 0x8000, math.Copysign(0, -1)}, {f16, 0x7bff, 65504}, {f16, 0xfc00, math.Inf(-1)},
		{bf16, 0x4040, 3}, {rt.F32, 0x3fc00000, 1.5},
	} {
		want(t, impl.CppDouble(d, d.ConstantFPBits(test.typ, test.bits)), math.Float64bits(test.value))
	}
	want(t, [2]int32{impl.CppExactLog2(math.Float64bits(-0.25)), impl.CppExactLog2(math.Float64bits(3))}, [2]int32{-2, math.MinInt32})
}
