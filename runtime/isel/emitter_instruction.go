package isel

import "github.com/tdgo/tdgo/runtime"

// plainOperand returns a value that has been emitted, or that needs no instruction.
func (s *Scheduler) plainOperand(user *runtime.SDNode, v runtime.SDValue) Operand {
	switch n := v.Node; n.Opcode {
	case runtime.Register:
		if n.Reg().IsVirtual() && !s.hasClass(user, n.Reg()) {
			return Operand{}
		}
		return Reg(n.Reg())
	case runtime.TargetConstant, runtime.TargetConstantFP, runtime.Condition, runtime.ValueType:
		return Imm(n.Imm)
	case runtime.TargetFrameIndex:
		return Operand{Kind: SlotOperand, Imm: n.Imm}
	case runtime.BasicBlock:
		return Block(runtime.Block(n.Imm))
	case runtime.TargetConstantPool:
		return Operand{Kind: PoolOperand, Imm: n.Imm}
	case runtime.TargetGlobalAddress:
		symbol, _ := s.dag.Symbol(n)
		return Operand{Kind: SymbolOperand, Symbol: symbol.Name, Imm: symbol.Offset}
	}
	switch it := s.itemOf(v.Node); {
	case it.isDeferred:
		s.fail(user, "t%d is flags or undefined, which it cannot take there", v.Node.ID)
	case v.ResNo == 0:
		return Reg(it.reg)
	case s.err == nil:
		return Reg(s.values[int(it.values)+int(v.ResNo)-1])
	}
	return Operand{}
}

// operand returns v as an instruction takes it, after any copy into its class.
func (s *Scheduler) operand(user *runtime.SDNode, v runtime.SDValue, info *runtime.OperandInfo) Operand {
	if !s.isUndefined(v) {
		switch o := s.plainOperand(user, v); {
		case o.Kind != RegOperand || o.Reg == runtime.NoReg:
			return o // A slot, or a missing register, in an address.
		case o.Reg.IsVirtual() && s.classes.within(s.virtuals.Class(o.Reg), info.Class):
			return o
		case !o.Reg.IsVirtual() && info.TiedTo == 0 && s.desc.Class(info.Class).Contains(o.Reg):
			return o
		}
	}
	to := s.newRegister(user, info.Class)
	s.copyValue(user, whole(to), v)
	return Reg(to)
}

// emitInstruction adds it. If it is a repeat, only its flags are wanted.
func (s *Scheduler) emitInstruction(it *item, isRepeat bool) {
	n, op := it.node, it.op
	inputs := Values(n)
	if len(inputs) < len(op.ins) {
		s.fail(n, "it takes %d values, not %d", len(op.ins), len(inputs))
		return
	}
	// Flags come first, lest repeating their maker need a fixed register that a copy below holds.
	for _, i := range op.flagIns {
		s.makeFlags(n, inputs[i].Resolve())
	}
	// Copies may yet be added before it, but they leave this room alone.
	operands := s.out.reserve(len(op.info.Outs) + len(inputs))
	outs := operands[:len(op.info.Outs)]
	for i := s.fillKnown(operands[len(outs):], inputs, op.ins); i < len(inputs); {
		s.fillInput(&operands[len(outs)+i], it, i, inputs[i].Resolve(), isRepeat)
		i++
		i += s.fillKnown(operands[len(outs)+i:], inputs[i:], op.ins[min(i, len(op.ins)):])
	}
	for i := range outs {
		outs[i].setReg(s.newRegister(n, op.info.Outs[i].Class))
	}
	s.out.Tag = n.Tag
	s.out.push(n.Opcode, operands).Mem = n.Mem
	if op.givesFlags || len(s.flags.live)+len(s.flags.loads) > 0 {
		s.noteFlags(it, outs)
	}
	switch {
	case isRepeat || isOrdering(n.Type):
	case op.result != runtime.NoClass && (n.NumResults() == 1 || n.NumResults() == 2 && isOrdering(n.LastResult().Type)):
		it.reg, it.class = outs[0].Reg, op.result
	case s.err == nil:
		s.keepResults(it, outs)
	}
}

// fillKnown fills in operands for as long as they are of the commonest kinds, and returns how many
// those are. It makes no call, so that its loop stays in registers.
func (s *Scheduler) fillKnown(operands []Operand, inputs []runtime.SDValue, ins []inputFacts) int {
	operands = operands[:len(inputs)]
	for i := range inputs {
		switch o, n := &operands[i], inputs[i].Node; {
		case n.Opcode == runtime.TargetConstant:
			o.setNumber(ImmOperand, n.Imm)
		case n.Opcode == runtime.Register:
			// Those beyond the Ins are what a call or return passes.
			r := n.Reg()
			if r != runtime.NoReg && (i < len(ins) && r != ins[i].register || r.IsVirtual()) {
				return i
			}
			o.setReg(r)
		case n.Opcode == runtime.BasicBlock:
			o.setNumber(BlockOperand, n.Imm)
		case i < len(ins) && inputs[i].ResNo == 0 && ins[i].suited.has(s.itemOf(n).class):
			o.setReg(s.itemOf(n).reg)
		default:
			return i
		}
	}
	return len(inputs)
}

// fillInput makes o the input of it at an index, which is v.
func (s *Scheduler) fillInput(o *Operand, it *item, i int, v runtime.SDValue, isRepeat bool) {
	switch op := it.op; {
	case i >= len(op.ins) || op.info.Ins[i].Class == runtime.NoClass:
		*o = s.plainOperand(it.node, v)
	case op.ins[i].isFlags:
		o.setReg(s.useFlags(it.node, v, isRepeat))
	default:
		*o = s.operand(it.node, v, &op.info.Ins[i])
		if maker := s.itemOf(v.Node); o.Reg == maker.reg {
			op.ins[i].suited.add(maker.class)
		} else if v.Node.Opcode == runtime.Register && o.Reg == v.Node.Reg() {
			op.ins[i].register = o.Reg
		}
	}
}

// keepResults notes where the results are, and moves those in fixed registers out of them.
func (s *Scheduler) keepResults(it *item, outs []Operand) {
	n, info := it.node, it.op.info
	it.values = int32(len(s.values))
	for i := range NumValueResults(n) {
		r := runtime.NoReg
		switch {
		case n.Result(i).Uses() == 0:
		case i >= len(outs)+len(info.Defs):
			s.fail(n, "it has no output for result %d", i)
		case i >= len(outs):
			r = s.read(n, info.Defs[i-len(outs)], n.Result(i).Type)
		default:
			r = outs[i].Reg
			if class := info.Outs[i].Class; s.classes.isFixed(class) {
				r = s.newRegister(n, s.classes.widest(class))
				s.copy(n, whole(r), whole(outs[i].Reg))
			}
		}
		if i == 0 {
			s.keep(it, r)
		} else {
			s.values = append(s.values, r)
		}
	}
}
