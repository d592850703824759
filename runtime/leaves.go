package runtime

import "math"

// A Block is the user's number for a basic block.
type Block uint32

// A Slot is the user's number for a stack slot.
type Slot int32

// A Symbol is an address that the linker knows.
type Symbol struct {
	Name   string
	Offset int64
	Far    bool // it may be at any distance, so it is never a part of a memory operand
}

// Constant returns an integer. The value must fit t, as signed or as unsigned.
func (d *DAG) Constant(t MVT, value int64) SDValue {
	bits, ok := d.scalarBits(Constant, t, Integer)
	if !ok {
		return d.invalid.Value()
	}
	imm := signExtend(value, bits)
	if imm != value && value>>bits != 0 {
		return d.fail("%d does not fit %s", value, d.desc.typeName(t)).Value()
	}
	return d.leaf(Constant, t, imm)
}

// TargetConstant returns an immediate operand for an instruction: the low bits
// of value, as many as t has. It is never selected into a register.
func (d *DAG) TargetConstant(t MVT, value int64) SDValue {
	if d.selecting && t.isScalarInteger() {
		return d.newOperand(TargetConstant, t, signExtend(value, t.Bits()))
	}
	if t != I64 {
		bits, ok := d.scalarBits(TargetConstant, t, Integer)
		if !ok {
			return d.invalid.Value()
		}
		value = signExtend(value, bits)
	}
	return d.leaf(TargetConstant, t, value)
}

func signExtend(value int64, bits int) int64 {
	shift := max(64-bits, 0)
	return value << shift >> shift
}

// ConstantFP returns an F64, or the nearest F32.
func (d *DAG) ConstantFP(t MVT, value float64) SDValue {
	switch t {
	case F32:
		return d.ConstantFPBits(t, uint64(math.Float32bits(float32(value))))
	case F64:
		return d.ConstantFPBits(t, math.Float64bits(value))
	}
	return d.fail("ConstantFP makes f32 or f64, not %s", d.desc.typeName(t)).Value()
}

// ConstantFPBits returns the float with these bits, so a NaN keeps its payload.
func (d *DAG) ConstantFPBits(t MVT, pattern uint64) SDValue {
	bits, ok := d.scalarBits(ConstantFP, t, Float)
	if !ok {
		return d.invalid.Value()
	}
	if pattern>>bits != 0 {
		return d.fail("%#x does not fit %s", pattern, d.desc.typeName(t)).Value()
	}
	return d.leaf(ConstantFP, t, int64(pattern))
}

// Immediate returns the operand form of a constant or of the address of a slot,
// symbol or pool entry, which is never selected into a register. It returns
// any other value as it is.
func (d *DAG) Immediate(v SDValue) SDValue {
	if v.Node == nil {
		return v
	}
	switch n := v.Node; n.Opcode {
	case Constant:
		return d.leaf(TargetConstant, n.Type, n.Imm)
	case ConstantFP:
		return d.leaf(TargetConstantFP, n.Type, n.Imm)
	case FrameIndex:
		return d.leaf(TargetFrameIndex, n.Type, n.Imm)
	case GlobalAddress:
		return d.leaf(TargetGlobalAddress, n.Type, n.Imm)
	case ConstantPool:
		return d.leaf(TargetConstantPool, n.Type, n.Imm)
	}
	return v
}

// Undef returns a value whose bits do not matter.
func (d *DAG) Undef(t MVT) SDValue { return d.dataLeaf(Undef, t, 0) }

// Register names r as an operand. Its contents are read when the user runs,
// which suits a register that never changes; see CopyFromReg for the others.
func (d *DAG) Register(t MVT, r Reg) SDValue {
	if d.selecting && r == NoReg && t.isScalarInteger() {
		return d.newOperand(Register, t, int64(r))
	}
	if r != NoReg && !r.IsVirtual() && d.desc.Register(r) == nil {
		return d.fail("the target has no register %d; use Virtual for your own", r).Value()
	}
	return d.dataLeaf(Register, t, int64(r))
}

// FrameIndex returns the address of a stack slot.
func (d *DAG) FrameIndex(t MVT, slot Slot) SDValue {
	if _, ok := d.scalarBits(FrameIndex, t, Integer); !ok {
		return d.invalid.Value()
	}
	return d.leaf(FrameIndex, t, int64(slot))
}

// GlobalAddress returns the address of a symbol.
func (d *DAG) GlobalAddress(t MVT, symbol Symbol) SDValue {
	if _, ok := d.scalarBits(GlobalAddress, t, Integer); !ok {
		return d.invalid.Value()
	}
	index, ok := d.symbolIndex[symbol]
	if !ok {
		index = len(d.symbols)
		d.symbols, d.symbolIndex[symbol] = append(d.symbols, symbol), index
	}
	return d.leaf(GlobalAddress, t, int64(index))
}

// ConstantPool returns the address of 8 bytes that hold contents and never
// change. They are aligned to 16 bytes, and 8 bytes of zeros follow them.
func (d *DAG) ConstantPool(t MVT, contents uint64) SDValue {
	if _, ok := d.scalarBits(ConstantPool, t, Integer); !ok {
		return d.invalid.Value()
	}
	return d.leaf(ConstantPool, t, int64(contents))
}

// Symbol returns what a GlobalAddress or TargetGlobalAddress node names.
func (d *DAG) Symbol(n *SDNode) (Symbol, bool) {
	if n.Opcode != GlobalAddress && n.Opcode != TargetGlobalAddress {
		return Symbol{}, false
	}
	return d.symbols[n.Imm], true
}

// BasicBlock names the destination of a branch as an operand.
func (d *DAG) BasicBlock(b Block) SDValue { return d.leaf(BasicBlock, Other, int64(b)) }

// Condition names a comparison as an operand.
func (d *DAG) Condition(cc CondCode) SDValue {
	if cc >= numCondCodes {
		return d.fail("there is no condition code %d", cc).Value()
	}
	return d.leaf(Condition, Other, int64(cc))
}

// ValueType names a type as an operand.
func (d *DAG) ValueType(t MVT) SDValue {
	if !d.isDataType(t) {
		return d.fail("%s is not the type of any data", d.desc.typeName(t)).Value()
	}
	return d.leaf(ValueType, Other, int64(t))
}

func (d *DAG) isDataType(t MVT) bool { return t.isData() && d.desc.Type(t) != nil }

func (d *DAG) scalarBits(op Opcode, t MVT, kind TypeKind) (bits int, ok bool) {
	info := d.desc.Type(t)
	if info == nil || info.Kind != kind || info.Lanes != 0 {
		d.failLeafType(op, t)
		return 0, false
	}
	return info.Bits, true
}

func (d *DAG) dataLeaf(op Opcode, t MVT, imm int64) SDValue {
	if !d.isDataType(t) {
		return d.failLeafType(op, t)
	}
	return d.leaf(op, t, imm)
}

func (d *DAG) failLeafType(op Opcode, t MVT) SDValue {
	return d.fail("%s cannot have type %s", genericNodes[op].ident, d.desc.typeName(t)).Value()
}

func (d *DAG) leaf(op Opcode, t MVT, imm int64) SDValue {
	if d.selecting && op.IsSelected() {
		return d.newOperand(op, t, imm)
	}
	if d.selecting {
		return SDValue{Node: d.newLeaf(op, t, imm), Type: t}
	}
	return SDValue{Node: d.internLeaf(op, t, imm), Type: t}
}
