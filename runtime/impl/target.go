package impl

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// CheckAllocated reports an instruction that is not one of the target's, lacks
// an operand, still has a virtual register, or breaks a constraint on its registers,
// which nothing could tell once it is expanded.
func CheckAllocated(desc *runtime.Description, instr *isel.Instr) error {
	info := desc.Instruction(instr.Opcode)
	switch {
	case info == nil:
		return fmt.Errorf("%s is not an instruction of %s", desc.OpcodeName(instr.Opcode), desc.Name)
	case len(instr.Operands) < len(info.Outs)+len(info.Ins):
		return fmt.Errorf("%s has %d operands, not %d", info.Name, len(info.Outs)+len(info.Ins), len(instr.Operands))
	case slices.ContainsFunc(instr.Operands, func(o isel.Operand) bool { return o.Reg.IsVirtual() || o.SubReg != 0 }):
		return fmt.Errorf("%s still has a virtual register, or a part of one", info.Name)
	}
	return checkConstraints(desc, info, instr.Operands)
}

func checkConstraints(desc *runtime.Description, info *runtime.InstrInfo, operands []isel.Operand) error {
	fail := func(i int, fault isel.InstrFault, format string, args ...any) error {
		return &isel.InstrError{Instruction: info.Name, Operand: i, Fault: fault, Err: fmt.Errorf(format, args...)}
	}
	for i, o := range operands {
		var wanted runtime.OperandInfo
		if i < len(info.Outs) {
			wanted = info.Outs[i]
		} else if j := i - len(info.Outs); j < len(info.Ins) {
			wanted = info.Ins[j]
		}
		register := desc.Register(o.Reg)
		if register == nil {
			continue
		}
		tie := int(wanted.TiedTo) - 1
		if class := desc.Class(wanted.Class); class != nil && !class.Contains(o.Reg) {
			return fail(i, isel.WrongClass, "%s is not in the class %s", register.Name, class.Name)
		}
		if i >= len(info.Outs) && tie >= 0 && operands[tie] != o {
			return fail(i, isel.BrokenTie, "%s is tied to operand %d, which is another register", register.Name, tie)
		}
		for j, out := range info.Outs {
			if out.EarlyClobber && j != i && j != tie && desc.Register(operands[j].Reg) != nil && desc.Overlaps(operands[j].Reg, o.Reg) {
				return fail(i, isel.Clobbered, "%s overlaps operand %d, which is written early", register.Name, j)
			}
		}
	}
	return nil
}

// CheckSlot reports an index that is not that of an isel.SlotOperand of instr.
func CheckSlot(desc *runtime.Description, instr *isel.Instr, operand int) error {
	if operand < 0 || operand >= len(instr.Operands) || instr.Operands[operand].Kind != isel.SlotOperand {
		return &isel.InstrError{Instruction: desc.OpcodeName(instr.Opcode), Operand: operand, Fault: isel.WrongKind, Err: errors.New("it is not a slot")}
	}
	return nil
}

// Cannot returns an isel.UnsupportedError about some registers.
func Cannot(desc *runtime.Description, what string, registers ...runtime.Reg) error {
	names := make([]any, len(registers))
	for i, r := range registers {
		names[i] = fmt.Sprintf("virtual register %d", r.Number())
		if info := desc.Register(r); info != nil {
			names[i] = info.Name
		}
	}
	return &isel.UnsupportedError{Target: desc.Name, What: fmt.Sprintf(what, names...)}
}
