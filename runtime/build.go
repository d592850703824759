package runtime

import "slices"

// Node returns a node or instruction with one result.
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
		if v.Node != nil && v.Node.Opcode == replaced {
			return d.resolvedNode(op, types, mem, operands)
		}
		if !d.owns(v) {
			return d.fail("operand %d of %s is not a value of this DAG", i, d.desc.OpcodeName(op))
		}
	}
	if problem := d.check(op, types, mem, operands); problem != "" {
		return d.fail("%s: %s", d.typedCall(op, types, operands), problem)
	}
	// Each access or effect must happen, and may trap with its own tag; glue has only one user.
	mergeable := op == TokenFactor || op == CopyFromReg || !slices.Contains(types, Chain)
	if mergeable && mem.Type == NoType && types[len(types)-1] != Glue {
		return d.intern(op, types, 0, operands)
	}
	n := d.newNode(op, types, 0, operands)
	n.Mem = mem
	return n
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

// Br jumps to a block, and returns the chain after that.
func (d *DAG) Br(chain SDValue, to Block) SDValue {
	return d.Node(Br, Chain, chain, d.BasicBlock(to))
}

// BrCond jumps to a block if condition, which must be 0 or 1, is 1. It returns
// the chain after that.
func (d *DAG) BrCond(chain, condition SDValue, to Block) SDValue {
	return d.Node(BrCond, Chain, chain, condition, d.BasicBlock(to))
}
