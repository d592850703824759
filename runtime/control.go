package runtime

import "slices"

// Br jumps to a block, and returns the chain after that.
func (d *DAG) Br(chain SDValue, to Block) SDValue {
	return d.Node(Br, Chain, chain, d.BasicBlock(to))
}

// BrCond jumps to a block if condition, which must be 0 or 1, is 1. It returns
// the chain after that.
func (d *DAG) BrCond(chain, condition SDValue, to Block) SDValue {
	return d.Node(BrCond, Chain, chain, condition, d.BasicBlock(to))
}

// BrInd jumps to an address, and returns the chain after that.
func (d *DAG) BrInd(chain, address SDValue) SDValue { return d.Node(BrInd, Chain, chain, address) }

// BrTable jumps to blocks[index], which must exist. It returns the chain after that.
func (d *DAG) BrTable(chain, index SDValue, blocks ...Block) SDValue {
	operands := d.operands.take(2 + len(blocks))[:0]
	operands = append(operands, chain, index)
	for _, b := range blocks {
		operands = append(operands, d.BasicBlock(b))
	}
	return d.Node(BrTable, Chain, operands...)
}

// Trap stops the program, and returns the chain after that.
func (d *DAG) Trap(chain SDValue) SDValue { return d.Node(Trap, Chain, chain) }

// An Arg is a value that a call or return passes in a register.
type Arg struct {
	Reg   Reg
	Value SDValue
}

// Call puts args in their registers and calls callee: a GlobalAddress, or any
// other address. What else the callee reads or overwrites is for the caller's
// convention to say. Pass the node to CallResult, or its Chain to what follows.
func (d *DAG) Call(chain, callee SDValue, args ...Arg) *SDNode {
	if callee.IsValid() && callee.Node.Opcode == GlobalAddress {
		callee = d.Immediate(callee)
	}
	return d.MultiNode(Call, []MVT{Chain, Glue}, d.pass(args, chain, callee)...)
}

// CallResult returns what a call has left in r. After is the call, or the node
// of its last CallResult. The Chain of the last result follows them all.
func (d *DAG) CallResult(after *SDNode, t MVT, r Reg) SDValue {
	if after == nil {
		return d.fail("CallResult was given no call").Value()
	}
	return d.MultiNode(CopyFromReg, []MVT{t, Chain, Glue}, after.Chain(), d.Register(t, r), after.Glue()).Value()
}

// Return puts values in their registers and returns to the caller. Its result is the last chain.
func (d *DAG) Return(chain SDValue, values ...Arg) SDValue {
	return d.Node(Return, Chain, d.pass(values, chain)...)
}

func (d *DAG) noteGuards(op Opcode, operands []SDValue) {
	switch op {
	case SDiv, UDiv, SRem, URem:
		d.hasDivision = true
	case Br:
	default:
		for i := 0; i < len(operands) && !d.goesOnAfterBranch; i++ {
			d.goesOnAfterBranch = operands[i].Type == Chain && operands[i].Node.Opcode == BrCond
		}
	}
}

// MayGuardDivision reports whether d has a division, and does more than jump
// after a BrCond. A division has no chain, so nothing that is ordered before
// the branch may then be made to wait for a value that it did not need.
func (d passes) MayGuardDivision() bool { return d.hasDivision && d.goesOnAfterBranch }

// pass copies args to their registers, all glued together. It returns the
// operands of their user: first, which starts with a chain, the registers and the glue.
func (d *DAG) pass(args []Arg, first ...SDValue) []SDValue {
	operands := d.operands.take(len(first) + len(args) + 1)[:0]
	operands = append(operands, first...)
	copied := make([]SDValue, 3, 4) // and then the glue
	for i, arg := range args {
		if slices.ContainsFunc(args[:i], func(earlier Arg) bool { return earlier.Reg == arg.Reg || d.desc.Overlaps(earlier.Reg, arg.Reg) }) {
			d.fail("two values are passed in %s", d.desc.registerName(arg.Reg))
		}
		copied[0], copied[1], copied[2] = operands[0], d.Register(arg.Value.Type, arg.Reg), arg.Value
		n := d.MultiNode(CopyToReg, []MVT{Chain, Glue}, copied...)
		operands[0], copied = n.Chain(), append(copied[:3], n.Glue())
		operands = append(operands, copied[1])
	}
	return append(operands, copied[3:]...)
}
