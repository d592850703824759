package legalize

import "github.com/tdgo/tdgo/runtime"

// isPlain reports, at a glance, that no rule applies to n. It knows the few shapes
// that most of a program has: addresses, accesses, and the comparisons that guard
// them. A wrong answer costs only speed, of the compiler or of its code.
func isPlain(n *runtime.SDNode, use *usage) bool {
	operands := n.Operands
	switch n.Opcode {
	case runtime.Add, runtime.Mul, runtime.And, runtime.Shl, runtime.Srl, runtime.Sra:
		ones := term(n.Value()).ones()
		return use.bits&ones == ones && isPlainArithmetic(n, operands[0].Node, operands[1].Node)
	case runtime.ZeroExtend:
		x := operands[0].Node
		return (isUnknown(x) || x.Opcode == runtime.Add) && use.bits>>x.Type.Bits() != 0 && use.bits&1 != 0
	case runtime.SetCC:
		x, y, cc := operands[0].Node, operands[1].Node, operands[2].Node.CondCode()
		if y.Opcode == runtime.Constant {
			return isUnknown(x) && x.Type != runtime.I1 && (isEquality(cc) || isStrict(cc) && x.Type >= runtime.I32 && isMiddling(y.Imm))
		}
		return x != y && isUnknown(y) && (isUnknown(x) || !isEquality(cc) && !isLiteral(term(operands[0])) && x.Opcode != runtime.Select)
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

// isPlainArithmetic is isPlain of n, whose operands are x and y, where all its bits matter.
func isPlainArithmetic(n, x, y *runtime.SDNode) bool {
	switch op := n.Opcode; {
	case y.Opcode != runtime.Constant:
		return op == runtime.Add && isOpaque(x) && isOpaque(y) || op == runtime.Mul && isUnknown(x) && isUnknown(y)
	case op == runtime.Add:
		return y.Imm != 0 && (isOpaque(x) || x.Opcode == runtime.Add && x.Operands[1].Node.Opcode != runtime.Constant)
	case op == runtime.And:
		return isUnknown(x) && y.Imm > 0 && isShort(y.Uint(), 64)
	}
	return n.Opcode != runtime.Mul && isUnknown(x) && 0 < y.Imm && y.Imm < int64(n.Type.Bits()-1)
}

func isStrict(cc runtime.CondCode) bool {
	return cc == runtime.SetLT || cc == runtime.SetGT || cc == runtime.SetULT || cc == runtime.SetUGT
}

// isMiddling reports whether k is clear of the values at which a comparison has a simpler form.
func isMiddling(k int64) bool { return 1 < k && k < 1<<30 }

// isOpaque reports whether n is a value from outside the DAG, or such a value or a sum extended with zeros.
func isOpaque(n *runtime.SDNode) bool {
	if n.Opcode != runtime.ZeroExtend {
		return isFromOutside(n)
	}
	if n = n.Operands[0].Node; n.Opcode == runtime.Truncate {
		n = n.Operands[0].Node
	}
	return isFromOutside(n) || n.Opcode == runtime.Add
}

// isUnknown reports whether nothing is known of any bit of n.
func isUnknown(n *runtime.SDNode) bool {
	return isFromOutside(n) && n.Mem.Ext == runtime.NoExt
}

func isFromOutside(n *runtime.SDNode) bool {
	return n.Opcode == runtime.CopyFromReg || n.Opcode == runtime.Load || n.Opcode == runtime.Register
}
