package legalize

import rt "github.com/tdgo/tdgo/runtime"

// resize returns the integer v, extended or truncated to t.
func (l *Legalizer) resize(extend rt.Opcode, t rt.MVT, v rt.SDValue) rt.SDValue {
	if v.Type == t || !isIntegerType(v.Type) || !isIntegerType(t) {
		return v
	}
	if t < v.Type {
		extend = rt.Truncate
	}
	c, args := l.plan.choose(Form{Op: extend, Type: t, From: v.Type}), operandValues{v}
	if simple := l.simplify(c, &args); simple.IsValid() {
		return simple
	}
	return l.make(c, args)[0]
}

// held returns v in the type that a register holds it in, ready to be an operand.
func (l *Legalizer) held(v rt.SDValue) rt.SDValue {
	return l.force(l.resize(rt.AnyExtend, l.types.holder(v.Type), v))
}

// simplify returns the result of a form that needs no instruction, or else the
// zero SDValue. The combiner would find the same, but too late: the choice of a
// node or shortcut depends on which operands are constants and comparisons.
func (l *Legalizer) simplify(c *choice, args *operandValues) rt.SDValue {
	x, y := args[0], args[1]
	switch c.Op {
	case rt.SignExtend, rt.ZeroExtend, rt.AnyExtend, rt.Truncate:
		if !l.types.isMissing(c.Type) {
			return l.simplifyResize(c.Op, c.Type, x)
		}
	case rt.Bitcast:
		if c.Type == c.From {
			return x
		}
		if x.Node.Opcode == rt.ConstantFP && c.cost != impossible {
			return l.dag.Constant(c.Type, x.Node.Imm)
		}
		if x.Node.Opcode == rt.Bitcast && x.Node.Operands[0].Type == c.Type {
			return x.Node.Operands[0]
		}
	case rt.Sub, rt.And:
		if x.Node.Opcode == rt.Constant && y.Node.Opcode == rt.Constant {
			if c.Op == rt.And {
				return l.dag.Constant(c.Type, x.Node.Imm&y.Node.Imm)
			}
			return l.dag.Constant(c.Type, wrapTo(c.Type, x.Node.Imm-y.Node.Imm))
		}
	}
	return rt.SDValue{}
}

func (l *Legalizer) simplifyResize(op rt.Opcode, t rt.MVT, x rt.SDValue) rt.SDValue {
	switch n := x.Node; {
	case n.IsConstant() && (op == rt.ZeroExtend || op == rt.AnyExtend && x.Type == rt.I1):
		return l.dag.Constant(t, int64(n.Uint()))
	case n.IsConstant():
		return l.dag.Constant(t, wrapTo(t, n.Imm))
	case n.Opcode == rt.Undef && (op == rt.AnyExtend || op == rt.Truncate):
		return l.dag.Undef(t)
	case op == rt.Truncate:
		return l.simplifyTruncate(t, x)
	case !l.types.isNarrow(x.Type):
	case n.Opcode == rt.Truncate:
		if holder := n.Operands[0]; op == rt.AnyExtend || isExtended(op, holder, x.Type) {
			return l.resize(op, t, holder)
		}
	case op == rt.AnyExtend:
		// Either a hook has yet to see x, or it is the target's own and must be matched so.
		return l.dag.Node(op, t, x)
	}
	return rt.SDValue{}
}

func (l *Legalizer) simplifyTruncate(t rt.MVT, x rt.SDValue) rt.SDValue {
	switch op := x.Node.Opcode; {
	case op == rt.Truncate && l.types.isNarrow(x.Type),
		(op == rt.SignExtend || op == rt.ZeroExtend || op == rt.AnyExtend) && x.Node.Operands[0].Type >= t:
		return l.resize(rt.Truncate, t, x.Node.Operands[0])
	case l.types.isNarrow(t) || l.types.isNarrow(x.Type):
		return l.dag.Node(rt.Truncate, t, x)
	}
	return rt.SDValue{}
}

// isExtended reports whether v is known to be the extension of its own low bits, as many as from has.
func isExtended(op rt.Opcode, v rt.SDValue, from rt.MVT) bool {
	spare := v.Type.Bits() - from.Bits()
	if op == rt.SignExtend {
		return SignBits(v) > spare
	}
	upper := (uint64(1)<<spare - 1) << from.Bits()
	return KnownBits(v).Zero&upper == upper
}
