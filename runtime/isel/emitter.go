package isel

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// An emitter is the part of a Scheduler that turns nodes into Instrs on virtual registers.
type emitter struct {
	out      *List
	virtuals *VirtualRegs

	values  []runtime.Reg // see item.values
	written []bool        // by number, the caller's virtual registers that the block changes
	writes  []uint32      // the numbers that are set in written
	members []*item       // of glued runs, each from its last

	classFits, registerFits []fit // by RegClass, and by physical Reg

	flags flagState
}

// A fit is the last type that was found to suit some registers, and the class of a copy of it.
type fit struct {
	t     runtime.MVT
	class runtime.RegClass
}

func (e *emitter) start(out *List, virtuals *VirtualRegs) {
	e.out, e.virtuals, e.values = out, virtuals, e.values[:0]
	for _, number := range e.writes {
		e.written[number] = false
	}
	e.writes = e.writes[:0]
	e.flags.reset()
}

// noteWrite is told of the register of a CopyToReg.
func (s *Scheduler) noteWrite(r runtime.Reg) {
	if s.virtuals.Class(r) == runtime.NoClass {
		return
	}
	if int(r.Number()) >= len(s.written) {
		s.written = append(s.written, make([]bool, 2*s.virtuals.Len()-len(s.written))...)
	}
	s.written[r.Number()], s.writes = true, append(s.writes, r.Number())
}

// mustCopy reports whether r may change while the value that it has now is needed.
func (s *Scheduler) mustCopy(r runtime.Reg) bool {
	return !r.IsVirtual() || int(r.Number()) < len(s.written) && s.written[r.Number()]
}

func (s *Scheduler) emitUnit(unit *item) {
	if !unit.isGlued {
		s.emit(unit)
		return
	}
	s.members = s.members[:0]
	for n := unit.node; n != nil; n = GlueOperand(n).Node {
		s.members = append(s.members, s.itemOf(n))
	}
	for _, member := range slices.Backward(s.members) {
		s.emit(member)
	}
}

func (s *Scheduler) emit(it *item) {
	n := it.node
	s.out.Tag = n.Tag
	switch {
	case it.isDeferred:
	case it.op != nil && !it.op.isCopy:
		s.emitInstruction(it, false)
	case it.op != nil:
		s.keep(it, s.emitCopy(n))
	case n.Opcode == runtime.CopyFromReg:
		r, class := s.registerOf(n)
		if s.mustCopy(r) {
			from := r
			r = s.newRegister(n, class)
			s.copy(n, whole(r), whole(from))
		}
		it.reg, it.class = r, class
		if s.classes.isFlags(class) {
			it.class = runtime.NoClass
		}
	case n.Opcode == runtime.CopyToReg:
		r, _ := s.registerOf(n)
		s.copyValue(n, whole(r), n.Operand(2))
	}
}

// keep notes the register of the first result.
func (s *Scheduler) keep(it *item, r runtime.Reg) {
	if it.reg, it.class = r, s.virtuals.Class(r); s.classes.isFlags(it.class) {
		it.class = runtime.NoClass
	}
}

// registerOf returns the register of a CopyFromReg or CopyToReg, and the class for a copy of its value.
func (s *Scheduler) registerOf(n *runtime.SDNode) (runtime.Reg, runtime.RegClass) {
	register := n.Operands[1]
	r := register.Node.Reg()
	var known *fit
	switch {
	case r.IsVirtual() && s.hasClass(n, r):
		known = &s.classFits[s.virtuals.Class(r)]
	case uint(r) < uint(len(s.registerFits)):
		known = &s.registerFits[r]
	default:
		return r, runtime.NoClass
	}
	if known.t != register.Type {
		if s.checkWidth(n); s.err != nil {
			return r, runtime.NoClass
		}
		*known = fit{register.Type, s.classOf(r, s.sizeOf(register.Type))}
	}
	return r, known.class
}

// hasClass refuses a virtual register that is not one of the caller's.
func (s *Scheduler) hasClass(n *runtime.SDNode, r runtime.Reg) bool {
	if s.desc.Class(s.virtuals.Class(r)) == nil {
		s.fail(n, "%%%d has no class; make it with VirtualRegs.New", r.Number())
		return false
	}
	return true
}

// read returns a register that keeps the value of type t that r holds now.
func (s *Scheduler) read(n *runtime.SDNode, r runtime.Reg, t runtime.MVT) runtime.Reg {
	if !s.mustCopy(r) {
		return r
	}
	to := s.newRegister(n, s.classOf(r, s.sizeOf(t)))
	s.copy(n, whole(to), whole(r))
	return to
}

// classOf returns the class of r, or for a physical r one that holds size bytes.
func (s *Scheduler) classOf(r runtime.Reg, size int) runtime.RegClass {
	if r.IsVirtual() {
		return s.virtuals.Class(r)
	}
	return s.classes.holder(r, size)
}

func (s *Scheduler) sizeOf(t runtime.MVT) int { return (s.desc.Type(t).Bits + 7) / 8 }

// checkWidth refuses a CopyFromReg or CopyToReg whose register is too narrow for the
// value, which a move or spill would cut short, or has a part that fits it exactly.
func (s *Scheduler) checkWidth(n *runtime.SDNode) {
	register := n.Operand(1)
	r, size := register.Node.Reg(), s.sizeOf(register.Type)
	class := s.desc.Class(s.classOf(r, size))
	if class == nil {
		class = s.desc.Class(s.classOf(r, 0))
	}
	if class == nil || class.SpillSize == size || class.CopyCost < 0 {
		return
	}
	refuse := func(why, advice string) {
		name := fmt.Sprintf("%%%d, of class %s,", r.Number(), class.Name)
		if !r.IsVirtual() {
			name = s.desc.Register(r).Name
		}
		s.fail(n, "%s is too %s for an %s%s", name, why, s.desc.Type(register.Type).Name, advice)
	}
	if class.SpillSize < size {
		refuse("narrow", "")
		return
	}
	example := r
	if r.IsVirtual() {
		example = class.Registers[0]
	}
	for _, part := range s.desc.Register(example).SubRegs {
		if c := s.desc.Class(s.classes.holder(part.Reg, size)); c != nil && c.SpillSize == size {
			instead := s.desc.Register(part.Reg).Name
			if r.IsVirtual() {
				instead = c.Name
			}
			refuse("wide", "; use "+instead+", or change the value's type")
		}
	}
}

func (s *Scheduler) newRegister(n *runtime.SDNode, class runtime.RegClass) runtime.Reg {
	if s.desc.Class(class) == nil {
		s.fail(n, "no register class suits one of its values")
		return runtime.NoReg
	}
	return s.virtuals.New(class)
}

// A location is a register, or a part of one.
type location struct {
	reg  runtime.Reg
	part runtime.SubRegIndex
}

func whole(r runtime.Reg) location { return location{reg: r} }

func (s *Scheduler) copy(n *runtime.SDNode, to, from location) {
	switch {
	case s.roles.Copy == runtime.NoOpcode:
		s.fail(n, "the target has no COPY")
	case s.classes.isFlags(s.virtuals.Class(to.reg)) || s.classes.isFlags(s.virtuals.Class(from.reg)):
		s.fail(n, "flags cannot be copied")
	}
	operands := s.out.reserve(2)
	operands[0].setReg(to.reg)
	operands[1].setReg(from.reg)
	operands[0].SubReg, operands[1].SubReg = to.part, from.part
	s.out.push(s.roles.Copy, operands)
}

func (s *Scheduler) copyValue(n *runtime.SDNode, to location, v runtime.SDValue) {
	it := s.itemOf(v.Node)
	if it.class != runtime.NoClass && v.ResNo == 0 {
		s.copy(n, to, whole(it.reg))
		return
	}
	if s.isUndefined(v) && it.isShared && to.part == 0 {
		s.define(v, s.classOf(to.reg, s.sizeOf(v.Type)))
	}
	if s.isUndefined(v) {
		s.out.Add(s.roles.ImplicitDef, Operand{Reg: to.reg, SubReg: to.part})
	} else if from := s.plainOperand(n, v); from.Kind != RegOperand {
		s.fail(n, "an immediate operand cannot be copied to a register")
	} else {
		s.copy(n, to, whole(from.Reg))
	}
}

// isUndefined reports whether v is an IMPLICIT_DEF that has no register.
func (s *Scheduler) isUndefined(v runtime.SDValue) bool {
	return v.Node.Opcode == s.roles.ImplicitDef && s.itemOf(v.Node).isDeferred
}

// define gives an undefined value a register, for a user that wants one of class.
func (s *Scheduler) define(v runtime.SDValue, class runtime.RegClass) {
	if s.classes.isFixed(class) {
		class = s.classes.widest(class)
	}
	r := s.newRegister(v.Node, class)
	s.out.Add(s.roles.ImplicitDef, Reg(r))
	it := s.itemOf(v.Node)
	it.isDeferred = false
	s.keep(it, r)
}
