package legalize

import "github.com/tdgo/tdgo/runtime"

// isPlain reports, at a glance, that no rule applies to n. It knows the few shapes
// that most of a program has: addresses, accesses, and the comparisons that guard
// them. A wrong answer costs only speed, of the compiler or of its code.
func isPlain(n *runtime.SDNode, use *usage) bool {
	operands := n.Operands
	switch n.Opcode {
	case runtime.Add:
		x, y := operands[0].Node, operands[1].Node
		if ones := term(n.Value()).ones(); use.bits&ones != ones {
			return false
		}
		if y.Opcode == runtime.Constant {
			return y.Imm != 0 && (isOpaque(x) || x.Opcode == runtime.Add && x.Operands[1].Node.Opcode != runtime.Constant)
		}
		return isOpaque(x) && isOpaque(y)
	case runtime.ZeroExtend:
		return isUnknown(operands[0].Node) && use.bits>>operands[0].Type.Bits() != 0 && use.bits&1 != 0
	case runtime.SetCC:
		x, y, isEqual := operands[0].Node, operands[1].Node, isEquality(operands[2].Node.CondCode())
		if y.Opcode == runtime.Constant {
			return isEqual && isUnknown(x) && x.Type != runtime.I1
		}
		return x != y && isUnknown(y) && (isUnknown(x) || !isEqual && !isLiteral(term(operands[0])) && x.Opcode != runtime.Select)
	case runtime.Load:
		if use.user == nil || operands[0].Node.Opcode == runtime.Store {
			return false
		}
		switch use.user.Opcode {
		case runtime.Add, runtime.Sub, runtime.Mul, runtime.Shl, runtime.SetCC, runtime.Store, runtime.CopyToReg, runtime.Load:
			return true
		}
	case runtime.Store:
		op := operands[1].Node.Opcode
		return op != runtime.Truncate && op != runtime.Bitcast && op != runtime.ConstantFP && !term(operands[1]).isExtension()
	case runtime.BrCond:
		return operands[1].Node.Opcode != runtime.Constant
	}
	return false
}

// isOpaque reports whether n is a value from outside the DAG, or one that is only extended with zeros.
func isOpaque(n *runtime.SDNode) bool {
	if n.Opcode == runtime.ZeroExtend {
		if n = n.Operands[0].Node; n.Opcode == runtime.Truncate {
			n = n.Operands[0].Node
		}
	}
	return isFromOutside(n)
}

// isUnknown reports whether nothing is known of any bit of n.
func isUnknown(n *runtime.SDNode) bool {
	return isFromOutside(n) && n.Mem.Ext == runtime.NoExt
}

func isFromOutside(n *runtime.SDNode) bool {
	return n.Opcode == runtime.CopyFromReg || n.Opcode == runtime.Load || n.Opcode == runtime.Register
}
