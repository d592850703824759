package runtime

// isPlain is a quick form of check, for the commonest nodes: scalar instructions, and
// operations on integers. What it does not accept may still be well-formed.
func (d *DAG) isPlain(op Opcode, types []MVT, mem MemOperand, operands []SDValue) bool {
	if len(types) == 0 || len(types) > 2 || len(operands) == 0 {
		return false
	}
	t, x, last := types[0], operands[0], operands[len(operands)-1]
	switch {
	case op.IsInstruction():
		return t.isScalar() && (len(types) == 1 || types[1] == Chain) && takesPlainly(d.desc.Instruction(op), operands)
	case len(types) == 2:
		if x.Type != Chain || len(operands) != 2 || types[1] != Chain || !t.isScalarInteger() {
			return false
		}
		return op == CopyFromReg && last.is(Register) && mem == MemOperand{} ||
			op == Load && last.Type.isScalarInteger() && mem.isPlain(t) && (mem.Ext == NoExt) == (mem.Type == t)
	case op == Store:
		return t == Chain && x.Type == Chain && len(operands) == 3 && last.Type.isScalarInteger() &&
			operands[1].Type.isScalarInteger() && mem.isPlain(operands[1].Type) && mem.Ext == NoExt
	case mem.Type != NoType:
		return false
	case t == Chain:
		return x.Type == Chain && isPlainEffect(op, operands)
	}
	return t.isScalarInteger() && x.Type.isScalarInteger() && isPlainArithmetic(op, t, operands)
}

func takesPlainly(instr *InstrInfo, operands []SDValue) bool {
	if last := len(operands) - 1; operands[last].Type == Chain {
		operands = operands[:last]
	}
	for _, v := range operands {
		if !v.Type.isData() {
			return false
		}
	}
	return instr != nil && len(operands) == len(instr.Ins)
}

// isPlainEffect is isPlain of a node that takes a chain first, and gives only one.
func isPlainEffect(op Opcode, operands []SDValue) bool {
	switch op {
	case TokenFactor:
		return checkTokenFactor([]MVT{Chain}, operands) == ""
	case Br:
		return len(operands) == 2 && operands[1].is(BasicBlock)
	case BrCond:
		return len(operands) == 3 && operands[1].Type.isScalarInteger() && operands[2].is(BasicBlock)
	case CopyToReg:
		return len(operands) == 3 && operands[1].is(Register) && operands[2].Type.isScalar()
	}
	return false
}

// isPlainArithmetic is isPlain of a node whose result and first operand are integers.
func isPlainArithmetic(op Opcode, t MVT, operands []SDValue) bool {
	switch x := operands[0]; len(operands) {
	case 1:
		return op == Truncate && t < x.Type || SignExtend <= op && op <= AnyExtend && t > x.Type
	case 2:
		y := operands[1]
		return Add <= op && op <= Rotr && x.Type == t && (y.Type == t || op >= Shl && y.Type.isScalarInteger())
	case 3:
		y, z := operands[1], operands[2]
		return op == SetCC && y.Type == x.Type && z.is(Condition) && !z.Node.CondCode().isFloatOnly()
	}
	return false
}

// isPlain reports whether m is an ordinary access to an integer of type t, or to its low part.
func (m MemOperand) isPlain(t MVT) bool {
	return I1 <= m.Type && m.Type <= t && m.Ext <= ZeroExt && m.Ordering == NotAtomic && m.Align&(m.Align-1) == 0
}

func (v SDValue) is(op Opcode) bool { return v.Node != nil && v.Node.Opcode == op }

func (t MVT) isScalar() bool { return I1 <= t && t <= F64 }

func (t MVT) isScalarInteger() bool { return I1 <= t && t <= I64 }
