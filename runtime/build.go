package runtime

// Node returns a node or instruction with one result. A constant on the left of
// a commutative node is moved to the right.
func (d *DAG) Node(op Opcode, t MVT, operands ...SDValue) SDValue {
	return d.MemNode(op, []MVT{t}, MemOperand{}, operands...).Value()
}

// MultiNode returns a node or instruction with several results: its values,
// then Chain and Glue if it gives them.
func (d *DAG) MultiNode(op Opcode, types []MVT, operands ...SDValue) *SDNode {
	return d.MemNode(op, types, MemOperand{}, operands...)
}

// MemNode is MultiNode for a node that accesses memory.
func (d *DAG) MemNode(op Opcode, types []MVT, mem MemOperand, operands ...SDValue) *SDNode {
	for i, v := range operands {
		if d.isCurrent(v) {
			continue
		}
		if v.Node != nil && v.Node.Opcode == replaced {
			return d.resolvedNode(op, types, mem, operands)
		}
		if !d.owns(v) {
			return d.fail("operand %d of %s is not a value of this DAG", i, d.desc.OpcodeName(op))
		}
	}
	if !d.isPlain(op, types, mem, operands) {
		if problem := d.check(op, types, mem, operands); problem != "" {
			return d.fail("%s: %s", d.typedCall(op, types, operands), problem)
		}
	}
	return d.checkedNode(op, types, mem, operands)
}

// checkedNode makes or finds a node that is known to be well-formed.
func (d *DAG) checkedNode(op Opcode, types []MVT, mem MemOperand, operands []SDValue) *SDNode {
	if !d.selecting || !op.IsInstruction() {
		d.noteGuards(op, operands)
		if at, ok := d.leadingConstant(op, operands); ok {
			operands = append(d.operands.take(len(operands))[:0], operands...)
			operands[at], operands[at+1] = operands[at+1], operands[at]
		}
		if isMergeable(op, types, mem) {
			return d.intern(op, types, operands)
		}
	}
	n := d.newNode(op, types, operands)
	n.Mem = mem
	return n
}

// isMergeable reports whether equal nodes may be one. Each access or effect must
// happen, and may trap with its own tag; glue has only one user.
func isMergeable(op Opcode, types []MVT, mem MemOperand) bool {
	last := types[len(types)-1]
	return mem.Type == NoType && last != Glue && (last != Chain || op == TokenFactor || op == CopyFromReg)
}

// leadingConstant finds a constant on the left of a commutative node. Patterns look for one only on the right.
func (d *DAG) leadingConstant(op Opcode, operands []SDValue) (at int, ok bool) {
	if len(operands) > 0 && operands[0].Type == Chain {
		at = 1
	}
	if len(operands) < at+2 || operands[at].Node.Opcode != Constant || op.IsInstruction() {
		return 0, false
	}
	x, y := operands[at], operands[at+1]
	return at, y.Node.Opcode != Constant && x.Type == y.Type && d.desc.Properties(op).Has(Commutative)
}

// resolvedNode is MemNode with the replacements of operands, which belong to the caller.
func (d *DAG) resolvedNode(op Opcode, types []MVT, mem MemOperand, operands []SDValue) *SDNode {
	resolved := d.operands.take(len(operands))
	for i, v := range operands {
		resolved[i] = v.Resolve()
	}
	return d.MemNode(op, types, mem, resolved...)
}

// Unary returns op(x), which has the type of x.
func (d *DAG) Unary(op Opcode, x SDValue) SDValue { return d.Node(op, x.Type, x) }

// BinaryImm returns op(x, y) for a constant y, which has the type of x.
func (d *DAG) BinaryImm(op Opcode, x SDValue, y int64) SDValue {
	return d.Binary(op, x, d.Constant(x.Type, y))
}

// Binary returns op(x, y), which has the type of x.
func (d *DAG) Binary(op Opcode, x, y SDValue) SDValue { return d.Node(op, x.Type, x, y) }

// SetCC returns an integer of type t: 1 if x and y compare as cc says, else 0.
func (d *DAG) SetCC(t MVT, x, y SDValue, cc CondCode) SDValue {
	return d.Node(SetCC, t, x, y, d.Condition(cc))
}

// SignExtendInReg returns the low bits of x, as many as from has, sign-extended to the type of x.
func (d *DAG) SignExtendInReg(x SDValue, from MVT) SDValue {
	return d.Node(SignExtendInReg, x.Type, x, d.ValueType(from))
}

// Select returns x if condition, which must be 0 or 1, is 1, and y if it is 0.
func (d *DAG) Select(condition, x, y SDValue) SDValue { return d.Node(Select, x.Type, condition, x, y) }

// Checked returns the two results of an operation such as SAddO. The second has the type flag.
func (d *DAG) Checked(op Opcode, flag MVT, x, y SDValue) (result, overflow SDValue) {
	n := d.MultiNode(op, []MVT{x.Type, flag}, x, y)
	return n.Value(), n.Result(1)
}

// Saturate returns FPToSIntSat or FPToUIntSat of x, to the whole range of t.
func (d *DAG) Saturate(op Opcode, t MVT, x SDValue) SDValue { return d.Node(op, t, x, d.ValueType(t)) }

// Load returns the value at an address. Pass its Chain to whatever must come after it.
func (d *DAG) Load(chain SDValue, t MVT, address SDValue) SDValue {
	return d.ExtLoad(chain, t, address, t, NoExt)
}

// ExtLoad is Load of a value of the narrower type from, widened to t.
func (d *DAG) ExtLoad(chain SDValue, t MVT, address SDValue, from MVT, ext Extension) SDValue {
	return d.MemNode(Load, []MVT{t, Chain}, MemOperand{Type: from, Ext: ext}, chain, address).Value()
}

// Store writes value to an address, and returns the chain after that.
func (d *DAG) Store(chain, value, address SDValue) SDValue {
	return d.TruncStore(chain, value, address, value.Type)
}

// TruncStore is Store of value narrowed to the type to.
func (d *DAG) TruncStore(chain, value, address SDValue, to MVT) SDValue {
	return d.MemNode(Store, []MVT{Chain}, MemOperand{Type: to}, chain, value, address).Value()
}

// AtomicLoad is Load as one indivisible access.
func (d *DAG) AtomicLoad(chain SDValue, t MVT, address SDValue, order Ordering) SDValue {
	return d.MemNode(AtomicLoad, []MVT{t, Chain}, MemOperand{Type: t, Ordering: order}, chain, address).Value()
}

// AtomicStore is Store as one indivisible access.
func (d *DAG) AtomicStore(chain, value, address SDValue, order Ordering) SDValue {
	return d.MemNode(AtomicStore, []MVT{Chain}, MemOperand{Type: value.Type, Ordering: order}, chain, value, address).Value()
}

// Atomic applies AtomicSwap or one of AtomicLoadAdd to AtomicLoadUMax to
// memory, and returns what was there before.
func (d *DAG) Atomic(op Opcode, chain, address, value SDValue, order Ordering) SDValue {
	mem := MemOperand{Type: value.Type, Ordering: order}
	return d.MemNode(op, []MVT{value.Type, Chain}, mem, chain, address, value).Value()
}

// AtomicCmpSwap writes value to an address that holds expected, and returns what was there before.
func (d *DAG) AtomicCmpSwap(chain, address, expected, value SDValue, order Ordering) SDValue {
	mem := MemOperand{Type: value.Type, Ordering: order}
	return d.MemNode(AtomicCmpSwap, []MVT{value.Type, Chain}, mem, chain, address, expected, value).Value()
}

// Fence orders the accesses before it and after it, and returns the chain after
// that. Its operands are immediates of the type of a pointer, numbered as LLVM's
// patterns expect: 4 for Acquire to 7 for SequentiallyConsistent, then 1 for all threads.
func (d *DAG) Fence(chain SDValue, pointer MVT, order Ordering) SDValue {
	if order < Acquire || order > SequentiallyConsistent {
		return d.fail("a fence must acquire or release").Value()
	}
	return d.Node(AtomicFence, Chain, chain, d.TargetConstant(pointer, 4+int64(order-Acquire)), d.TargetConstant(pointer, 1))
}

// TokenFactor returns a chain that comes after all of chains.
func (d *DAG) TokenFactor(chains ...SDValue) SDValue {
	switch {
	case len(chains) == 0:
		return d.Entry()
	case len(chains) == 1 && chains[0].Type == Chain:
		return chains[0]
	}
	return d.Node(TokenFactor, Chain, chains...)
}

// Input returns what r holds at the start of the block.
func (d *DAG) Input(t MVT, r Reg) SDValue { return d.CopyFromReg(d.Entry(), t, r) }

// ExtendedInput is Input of an integer whose upper bits the caller vouches for:
// it is the extension of its low bits, as many as from has. Extending it again costs nothing.
func (d *DAG) ExtendedInput(t MVT, r Reg, from MVT, ext Extension) SDValue {
	return d.MemNode(CopyFromReg, []MVT{t, Chain}, MemOperand{Type: from, Ext: ext}, d.Entry(), d.Register(t, r)).Value()
}

// CopyFromReg returns what r holds after chain.
func (d *DAG) CopyFromReg(chain SDValue, t MVT, r Reg) SDValue {
	return d.MultiNode(CopyFromReg, []MVT{t, Chain}, chain, d.Register(t, r)).Value()
}

// CopyToReg puts value in r, and returns the chain after that.
func (d *DAG) CopyToReg(chain SDValue, r Reg, value SDValue) SDValue {
	if !value.IsValid() {
		return d.fail("CopyToReg was given no value").Value()
	}
	return d.Node(CopyToReg, Chain, chain, d.Register(value.Type, r), value)
}
