package meaning

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Code is instructions on physical registers, each at an address.
type Code struct {
	Instrs []isel.Instr
	// Addresses has that of each instruction, and of the end.
	Addresses []uint64
	// Place gives the address of a block, slot, symbol or pool entry. It may be nil if there is none.
	Place func(isel.Operand) uint64
}

// An unstated error names what has no meaning.
type unstated string

func (u unstated) Error() string { return string(u) + " has no meaning" }

// Run runs code from its start until control leaves it. The error is an
// interp.ErrMayTrap if the meanings leave open what happens.
func (m *Machine) Run(code *Code) (exit Exit, err error) {
	defer catch(&err)
	m.exit, m.steps, m.returnsForReal = Exit{}, 0, true
	m.runCode(code)
	return m.exit, nil
}

func (m *Machine) runCode(code *Code) {
	for i := 0; i < len(code.Instrs); {
		m.here, m.next = code.Addresses[i], code.Addresses[i+1]
		if instr := &code.Instrs[i]; instr.Opcode != runtime.NoOpcode {
			m.step(code, instr)
		}
		if i++; m.exit.Kind == FallsThrough {
			continue
		}
		if i = slices.Index(code.Addresses, m.exit.Address); i < 0 || m.exit.Kind != Jumps {
			return
		}
		m.exit = Exit{}
	}
}

func (m *Machine) step(code *Code, instr *isel.Instr) {
	desc := m.table.desc
	info, d := desc.Instruction(instr.Opcode), m.table.opcodes[instr.Opcode]
	if info == nil || d == nil {
		panic(stop{unstated(desc.OpcodeName(instr.Opcode))})
	}
	if len(instr.Operands) < len(info.Outs) {
		mayTrap("%s lacks an operand", info.Name)
	}
	operands := make([]operand, len(instr.Operands)-len(info.Outs))
	for i, o := range instr.Operands[len(info.Outs):] {
		switch o.Kind {
		case isel.RegOperand:
			t := m.pointer
			if i < len(info.Ins) {
				t = m.ClassType(info.Ins[i].Class)
			}
			operands[i].value = m.Get(o.Reg, t)
		case isel.ImmOperand:
			operands[i] = operand{value: number(o.Imm), isImmediate: true}
		default:
			operands[i] = operand{value: interp.Bits(m.pointer, code.address(o)), isAddress: true}
		}
	}
	results, given := m.instruction(d, operands, nil)
	for i, r := range info.Defs {
		m.Set(r, results[len(info.Outs)+i])
	}
	for i, o := range instr.Operands[:len(info.Outs)] {
		place := m.table.locate(o.Reg)
		if i < given && (i > 0 || !place.ClearsAbove || !m.table.header.MayKeepAbove[info.Name]) {
			m.Set(o.Reg, results[i])
			continue
		}
		// The bits above may not have been cleared. An out that the meaning leaves out is scratch, in all its bits.
		old := m.whole(place.root, runtime.I64)
		unknown := interp.Value{Type: runtime.I64, Undefined: old.Bits | old.Undefined}
		if i >= given {
			unknown = interp.Undefined(runtime.I64)
		}
		m.registers[place.root] = m.settle(insert(unknown, results[i], place.Offset, place.Size))
	}
}

func (c *Code) address(o isel.Operand) uint64 {
	for i, instr := range c.Instrs {
		if instr.Opcode == runtime.NoOpcode && slices.Contains(instr.Operands, o) {
			return c.Addresses[i]
		}
	}
	if o.Kind == isel.LabelOperand || c.Place == nil {
		panic(stop{fmt.Errorf("the place %v is not marked", o)})
	}
	return c.Place(o)
}
