package isel

import "github.com/tdgo/tdgo/runtime"

// isCopy reports whether op is one of the standard instructions that only move
// a value, or part of one, between registers.
func (s *Scheduler) isCopy(op runtime.Opcode) bool {
	r := s.roles
	return op == r.Copy || op == r.CopyToClass || op == r.ExtractSubReg || op == r.InsertSubReg ||
		op == r.SubRegToReg || op == r.RegSequence
}

// emitCopy turns such an instruction into COPYs, and returns the register of its result.
func (s *Scheduler) emitCopy(n *runtime.SDNode) runtime.Reg {
	number := func(i int) int64 { return n.Operand(i).Node.Imm }
	part := func(r runtime.Reg, i int) location { return location{r, runtime.SubRegIndex(number(i))} }
	var to runtime.Reg
	if len(Values(n)) < len(s.desc.Instruction(n.Opcode).Ins) {
		s.fail(n, "it has too few operands")
		return to
	}
	switch n.Opcode {
	case s.roles.Copy:
		to = s.inRegister(n, n.Operand(0))

	case s.roles.CopyToClass: // (value, class)
		to = s.newRegister(n, runtime.RegClass(number(1)))
		s.copyValue(n, whole(to), n.Operand(0))

	case s.roles.ExtractSubReg: // (whole, index)
		if v := n.Operand(0); s.isUndefined(v) {
			s.define(v, s.classes.withPart(runtime.SubRegIndex(number(1)), s.sizeOf(v.Type)))
		}
		if from := part(s.inRegister(n, n.Operand(0)), 1); s.err == nil {
			to = s.newRegister(n, s.classes.part(s.virtuals.Class(from.reg), from.part))
			s.copy(n, whole(to), from)
		}

	case s.roles.InsertSubReg, s.roles.SubRegToReg: // (whole or what the other bits are known to be, part, index)
		index := runtime.SubRegIndex(number(2))
		if v := n.Operand(1); s.isUndefined(v) {
			if class := s.classes.withPart(index, s.sizeOf(n.Type)); class != runtime.NoClass {
				s.define(v, s.classes.part(class, index))
			}
		}
		from := s.inRegister(n, n.Operand(1))
		if s.err != nil {
			break
		}
		to = s.newRegister(n, s.classes.whole(s.virtuals.Class(from), index, s.sizeOf(n.Type)))
		if n.Opcode == s.roles.InsertSubReg && !s.isUndefined(n.Operand(0)) {
			s.copyValue(n, whole(to), n.Operand(0))
		}
		s.copy(n, part(to, 2), whole(from))

	default: // (class, part, index, part, index, ...)
		to = s.newRegister(n, runtime.RegClass(number(0)))
		for i := 1; i+1 < len(Values(n)); i += 2 {
			s.copyValue(n, part(to, i+1), n.Operand(i))
		}
	}
	return to
}

// inRegister returns a virtual register that holds v.
func (s *Scheduler) inRegister(user *runtime.SDNode, v runtime.SDValue) runtime.Reg {
	if it := s.itemOf(v.Node); it.class != runtime.NoClass && v.ResNo == 0 {
		return it.reg
	}
	o := s.plainOperand(user, v)
	switch {
	case o.Kind != RegOperand:
		s.fail(user, "it needs a register, not an immediate operand")
	case !o.Reg.IsVirtual():
		return s.read(user, o.Reg, v.Type)
	}
	return o.Reg
}
