package meaning

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An expansion is the node of a pseudo-instruction with registers chosen, and what its hook makes of that.
type expansion struct {
	instr isel.Instr
	code  Code
}

// Expansion returns what a pseudo-instruction that the last stage made was run as. The Check may be nil.
func (c *Check) Expansion(id runtime.NodeID) (code []isel.Instr, ok bool) {
	if c == nil || c.previous == nil {
		return nil, false
	}
	for _, n := range c.previous.nodes {
		if n.id == id && n.expansions[0] != nil {
			return n.expansions[0].code.Instrs, true
		}
	}
	return nil, false
}

// expand runs the expansion of n on registers of its own.
func (r *run) expand(n *node, operands []operand) []value {
	if n.expansions[r.style.variant] == nil {
		n.expansions[r.style.variant] = r.newExpansion(n, r.style.variant == 1)
	}
	e, info := n.expansions[r.style.variant], r.table.desc.Instruction(n.op)
	outs, ins := e.instr.Operands[:len(info.Outs)], e.instr.Operands[len(info.Outs):]

	outer := r.registers
	r.registers = maps.Clone(outer)
	for i, o := range ins {
		if o.Kind == isel.RegOperand && o.Reg != runtime.NoReg {
			r.Set(o.Reg, operands[i].value)
		}
	}
	before, calls := maps.Clone(r.registers), len(r.stages)
	code := e.code
	code.Place = r.world.address
	r.runCode(&code)

	results := make([]value, 0, len(n.types))
	for i, t := range n.types {
		if i < len(outs) {
			results = append(results, r.Get(outs[i].Reg, t))
		} else if i-len(outs) < len(info.Defs) {
			results = append(results, r.Get(info.Defs[i-len(outs)], t))
		}
	}
	if calls != len(r.stages) {
		return results
	}
	for _, root := range slices.Sorted(maps.Keys(r.registers)) {
		isDeclared := slices.ContainsFunc(info.Defs, func(def runtime.Reg) bool { return r.table.desc.Overlaps(def, root) }) ||
			slices.ContainsFunc(outs, func(o isel.Operand) bool { return r.table.desc.Overlaps(o.Reg, root) })
		if old, ok := before[root]; (!ok || old != r.registers[root]) && !isDeclared && r.table.constants[root] == nil && !r.isReserved(root) {
			r.failExpansion(n, fmt.Errorf("it changes %s, which is not among its outs or Defs", r.registerName(root)))
		}
	}
	r.registers = outer
	return results
}

func (o *Oracle) isReserved(r runtime.Reg) bool {
	return slices.ContainsFunc(o.target.Roles().Reserved, func(other runtime.Reg) bool { return o.table.desc.Overlaps(r, other) })
}

func (o *Oracle) expander(n *node) string {
	name := o.table.desc.OpcodeName(n.op)
	return o.table.header.Expanders[name] + ", which expands " + name
}

func (o *Oracle) failExpansion(n *node, err error) {
	panic(stop{&Fault{fmt.Sprintf("%s: %v", o.expander(n), err)}})
}

func (o *Oracle) newExpansion(n *node, shares bool) *expansion {
	e := &expansion{instr: isel.Instr{Opcode: n.op, Mem: n.mem, Operands: o.allocate(n, shares)}}
	var list isel.List
	if err := o.target.Expand(&list, &e.instr); err != nil {
		o.failExpansion(n, err)
	}
	e.code = Code{Instrs: list.Instrs, Addresses: []uint64{codeBase}}
	for i, instr := range list.Instrs {
		if instr.Opcode == n.op {
			o.failExpansion(n, errors.New("it declines these operands"))
		}
		e.code.Addresses = append(e.code.Addresses, e.code.Addresses[i]+o.size(n, instr))
	}
	return e
}

// size returns how many bytes an instruction of the expansion of n takes, if what it names is near.
func (o *Oracle) size(n *node, instr isel.Instr) uint64 {
	const unknown = 4
	if instr.Opcode == runtime.NoOpcode {
		return 0
	}
	given := instr.Operands
	instr.Operands = slices.Clone(given)
	for i, operand := range instr.Operands {
		switch {
		case operand.Kind == isel.SlotOperand:
			instr.Operands[i] = isel.Reg(o.target.Roles().StackPointer)
		case operand.IsRelative():
			instr.Operands[i] = isel.Imm(0)
		}
	}
	code, err := o.target.Encode(nil, &instr)
	if fault := (*isel.InstrError)(nil); errors.As(err, &fault) && o.isHooksFault(fault, instr.Opcode, given) {
		o.failExpansion(n, err)
	} else if err != nil {
		return unknown
	}
	return uint64(len(code))
}

// isHooksFault reports whether the encoder would refuse operands wherever their slots and places came to be.
func (o *Oracle) isHooksFault(fault *isel.InstrError, op runtime.Opcode, operands []isel.Operand) bool {
	if fault.Fault != isel.WrongKind && fault.Fault != isel.WrongClass {
		return slices.Contains([]isel.InstrFault{isel.BrokenTie, isel.OutOfRange, isel.MissingFeature, isel.WrongCount}, fault.Fault)
	}
	info := o.table.desc.Instruction(op)
	wanted := slices.Concat(info.Outs, info.Ins)
	for i, operand := range operands {
		isRegisterWanted := i < len(wanted) && wanted[i].Class != runtime.NoClass
		if operand.IsRelative() && isRegisterWanted {
			return true
		}
	}
	return !slices.ContainsFunc(operands, func(o isel.Operand) bool { return o.Kind == isel.SlotOperand || o.IsRelative() })
}
