package impl

import (
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// MemoryScalar returns the type of the lanes that n accesses, or of the whole if it has none.
func MemoryScalar(dag *runtime.DAG, n *runtime.SDNode) runtime.MVT {
	return CppScalar(dag, n.Mem.Type)
}

// IsSplat reports whether every lane of the vector v is the constant fill, 0 or
// -1, or is undefined while some other is not. The nodes that make a vector
// from its lanes are the target's own, so the caller names them.
func IsSplat(dag *runtime.DAG, v runtime.SDValue, fill int64, builders ...runtime.Opcode) bool {
	for v.Node.Opcode == runtime.Bitcast {
		v = v.Node.Operand(0)
	}
	desc := dag.Description()
	if !slices.Contains(builders, v.Node.Opcode) || desc.Type(v.Type).Lanes == 0 {
		return false
	}
	// A lane is made of the low bits of its operand.
	mask := ^uint64(0) >> max(64-desc.Type(desc.Type(v.Type).Element).Bits, 0)
	found := false
	for _, lane := range isel.Values(v.Node) {
		switch n := lane.Node; {
		case n.Opcode == runtime.Undef:
		case (n.IsConstant() || n.Opcode == runtime.ConstantFP) && uint64(n.Imm^fill)&mask == 0:
			found = true
		default:
			return false
		}
	}
	return found
}

// IsSymbolic reports whether v is an immediate operand whose value is settled
// only when the code is laid out or linked.
func IsSymbolic(v runtime.SDValue) bool {
	switch v.Node.Opcode {
	case runtime.TargetGlobalAddress, runtime.TargetFrameIndex, runtime.TargetConstantPool, runtime.BasicBlock:
		return true
	default:
		return false
	}
}

// MatchesAndMask reports whether x & actual always equals x & wanted, so that a pattern for the one suits the other.
func MatchesAndMask(x runtime.SDValue, actual, wanted int64) bool {
	return actual == wanted || legalize.MatchesAndMask(x, actual, wanted)
}

// MatchesOrMask reports whether x | actual always equals x | wanted.
func MatchesOrMask(x runtime.SDValue, actual, wanted int64) bool {
	return actual == wanted || legalize.MatchesOrMask(x, actual, wanted)
}
