package isel

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// Values returns the operands of a node or instruction without its chain and glue.
func Values(n *runtime.SDNode) []runtime.SDValue {
	values := n.Operands
	for len(values) > 0 && isOrdering(values[len(values)-1].Type) {
		values = values[:len(values)-1]
	}
	if len(values) > 0 && values[0].Type == runtime.Chain {
		values = values[1:]
	}
	return values
}

// NumValueResults returns how many results n has before its chain and glue.
func NumValueResults(n *runtime.SDNode) int {
	count := n.NumResults()
	for count > 0 && isOrdering(n.Result(count-1).Type) {
		count--
	}
	return count
}

func isOrdering(t runtime.MVT) bool { return t == runtime.Chain || t == runtime.Glue }

// MemoryScalar returns the type of the lanes that n accesses, or of the whole if it has none.
func MemoryScalar(dag *runtime.DAG, n *runtime.SDNode) runtime.MVT {
	if info := dag.Description().Type(n.Mem.Type); info != nil && info.Lanes > 0 {
		return info.Element
	}
	return n.Mem.Type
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
	for _, lane := range Values(v.Node) {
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
