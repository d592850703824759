package impl

import (
	"math"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

func node(v runtime.SDValue) *runtime.SDNode {
	if v.Node == nil {
		return &runtime.SDNode{}
	}
	return v.Node
}

// CppExists reports whether v is not null.
func CppExists(v runtime.SDValue) bool { return v.IsValid() }

// CppOperand returns an operand of v's node, or null.
func CppOperand(v runtime.SDValue, i uint32) runtime.SDValue {
	if n := node(v); uint64(i) < uint64(len(n.Operands)) {
		return n.Operand(int(i))
	}
	return runtime.SDValue{}
}

// CppResult returns a result of v's node, or null.
func CppResult(v runtime.SDValue, i uint32) runtime.SDValue { return node(v).Result(int(i)) }

// CppHasSoleValue reports whether v's node has no value but the first. A predicate
// is given a node, and cannot tell which of several values was matched.
func CppHasSoleValue(v runtime.SDValue) bool { return isel.NumValueResults(node(v)) <= 1 }

// CppKeep returns v if ok, and else null.
func CppKeep(v runtime.SDValue, ok bool) runtime.SDValue {
	if ok {
		return v
	}
	return runtime.SDValue{}
}

// CppIs reports whether v's node has an opcode.
func CppIs(v runtime.SDValue, op runtime.Opcode) bool { return node(v).Opcode == op }

// CppIsAtomic reports whether v's node is an atomic access.
func CppIsAtomic(v runtime.SDValue) bool { return node(v).Mem.Ordering != runtime.NotAtomic }

// CppNumOperands counts the operands of v's node.
func CppNumOperands(v runtime.SDValue) uint32 { return uint32(len(node(v).Operands)) }

// CppResNo returns which result v is.
func CppResNo(v runtime.SDValue) uint32 { return uint32(v.ResNo) }

// CppUses counts the uses of v.
func CppUses(v runtime.SDValue) uint32 {
	if !v.IsValid() {
		return 0
	}
	return uint32(v.Uses())
}

// CppNodeUses counts the uses of all the results of v's node.
func CppNodeUses(v runtime.SDValue) (uses uint32) {
	for i := range node(v).NumResults() {
		uses += CppUses(v.Node.Result(i))
	}
	return uses
}

// CppHasOneUse reports whether the results of v's node, its chain included, have one use in all.
func CppHasOneUse(v runtime.SDValue) bool { return CppNodeUses(v) == 1 }

// CppType returns the type of v.
func CppType(v runtime.SDValue) runtime.MVT { return v.Type }

// CppSigned returns the value of a constant, extended by its sign.
func CppSigned(v runtime.SDValue) int64 { return node(v).Imm }

// CppUnsigned returns the bits of a constant.
func CppUnsigned(v runtime.SDValue) uint64 { return node(v).Uint() }

// CppNamedType returns the type that a ValueType node names.
func CppNamedType(v runtime.SDValue) runtime.MVT { return node(v).ValueType() }

// CppCondition returns the ISD::CondCode of a Condition node.
func CppCondition(v runtime.SDValue) uint32 {
	numbers := [...]uint32{
		runtime.SetOEQ: 1, runtime.SetOGT: 2, runtime.SetOGE: 3, runtime.SetOLT: 4, runtime.SetOLE: 5, runtime.SetONE: 6, runtime.SetO: 7,
		runtime.SetUO: 8, runtime.SetUEQ: 9, runtime.SetUGT: 10, runtime.SetUGE: 11, runtime.SetULT: 12, runtime.SetULE: 13, runtime.SetUNE: 14,
		runtime.SetEQ: 17, runtime.SetGT: 18, runtime.SetGE: 19, runtime.SetLT: 20, runtime.SetLE: 21, runtime.SetNE: 22,
	}
	if !CppIs(v, runtime.Condition) {
		return 0
	}
	return numbers[v.Node.CondCode()]
}

// CppDouble returns the bits of the float64 that equals a float constant, or of a
// NaN if it is not zero and its type is not one of f16, bf16, f32 and f64.
func CppDouble(dag *runtime.DAG, v runtime.SDValue) uint64 {
	n := node(v)
	if n.Imm == 0 {
		return 0
	}
	switch typeInfo(dag, n.Type).Name {
	case "f32", "f64":
		return math.Float64bits(n.Float())
	case "bf16":
		return math.Float64bits(float64(math.Float32frombits(uint32(n.Imm) << 16)))
	case "f16":
		exponent, fraction := int(n.Imm>>10&31), float64(n.Imm&1023)
		magnitude := math.Ldexp(1024+fraction, exponent-25)
		switch {
		case exponent == 0:
			magnitude = math.Ldexp(fraction, -24)
		case exponent == 31 && fraction == 0:
			magnitude = math.Inf(1)
		case exponent == 31:
			magnitude = math.NaN()
		}
		return math.Float64bits(magnitude) | uint64(n.Imm>>15&1)<<63
	}
	return math.Float64bits(math.NaN())
}

// CppKnownZero returns the bits of v that are always 0.
func CppKnownZero(v runtime.SDValue) uint64 { return isel.KnownBits(v).Zero }

// CppKnownOne returns the bits of v that are always 1.
func CppKnownOne(v runtime.SDValue) uint64 { return isel.KnownBits(v).One }

// CppSignBits returns how many of the highest bits of v are known to be equal.
func CppSignBits(v runtime.SDValue) uint32 { return uint32(isel.SignBits(v)) }

// CppExactLog2 returns k if the float64 with these bits is 2ᵏ or its negation, and else the least int32.
func CppExactLog2(double uint64) int32 {
	if fraction, exponent := math.Frexp(math.Float64frombits(double)); math.Abs(fraction) == 0.5 {
		return int32(exponent - 1)
	}
	return math.MinInt32
}

// CppIsAddLike reports whether v is an or whose operands are known to share no bit,
// or an xor that flips the sign.
func CppIsAddLike(v runtime.SDValue) bool {
	x, y, width := CppOperand(v, 0), CppOperand(v, 1), v.Type.Bits()
	switch {
	case width == 0:
		return false
	case CppIs(v, runtime.Xor):
		return CppIs(y, runtime.Constant) && CppUnsigned(y) == 1<<(width-1)
	}
	return CppIs(v, runtime.Or) && CppKnownZero(x)|CppKnownZero(y) == math.MaxUint64>>(64-width)
}

// CppIsBasePlusConstant reports whether v adds a constant to its first operand.
func CppIsBasePlusConstant(v runtime.SDValue) bool {
	return CppIs(CppOperand(v, 1), runtime.Constant) && (CppIs(v, runtime.Add) || CppIsAddLike(v))
}

// CppTargetFrameIndex returns the address of a slot as an operand.
func CppTargetFrameIndex(dag *runtime.DAG, slot int32, t runtime.MVT) runtime.SDValue {
	return opaque.Open(dag).Leaf(runtime.TargetFrameIndex, t, int64(slot))
}
