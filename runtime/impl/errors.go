package impl

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

func (r *Rules) refuse(op runtime.Opcode, why string) error {
	return &isel.InstrError{Instruction: r.Description.OpcodeName(op), Operand: -1, Fault: isel.NotSupported, Err: errors.New(why)}
}

// explain turns a failed check into an error.
func (r *Rules) explain(instr *isel.Instr, v verdict) error {
	sig := r.signature(instr.Opcode)
	e := &isel.InstrError{Instruction: r.Description.OpcodeName(instr.Opcode), Operand: -1, Fault: v.fault}
	switch v.fault {
	case isel.NotSupported:
		e.Err = errors.New(sig.Refusal)
	case isel.MissingFeature:
		e.Err = fmt.Errorf("needs %s, which does not hold on this subtarget", r.Conditions[v.at])
	case isel.WrongCount:
		e.Err = fmt.Errorf("takes %d operands, not %d", len(sig.Params), len(instr.Operands))
	case isel.BrokenTie:
		out := int(sig.Params[v.at].TiedTo) - 1
		e.Operand = v.at
		e.Err = fmt.Errorf("%s is tied to operand %d, which is %s", r.describe(instr.Operands[v.at]), out, r.describe(instr.Operands[out]))
	default:
		e.Operand = v.at
		e.Err = r.misfit(&r.Kinds[sig.Params[v.at].Kind], instr.Operands[v.at], v.fault)
	}
	return e
}

func (r *Rules) misfit(k *Kind, o isel.Operand, fault isel.InstrFault) error {
	got := r.describe(o)
	switch {
	case isUnspellable(&o):
		return fmt.Errorf("the symbol %q is empty or has a control character", o.Symbol)
	case fault == isel.Misaligned:
		return fmt.Errorf("%s is not a multiple of %d, as %s must be", got, uint64(1)<<k.ZeroBits, k.Name)
	case fault == isel.OutOfRange && (o.Imm < k.Min || o.Imm > k.Max) && k.Min != math.MinInt64 && k.Leaf == 0:
		return fmt.Errorf("%s is outside the range of %s, %d to %d", got, k.Name, k.Min, k.Max)
	case fault == isel.OutOfRange:
		return fmt.Errorf("%s is not a value of %s", got, k.Name)
	case fault == isel.WrongClass:
		return fmt.Errorf("%s is not in %s", got, k.Name)
	case k.Class != runtime.NoClass:
		return fmt.Errorf("needs a physical register of %s, not %s", k.Name, got)
	}
	return fmt.Errorf("needs an immediate of %s, not %s", k.Name, got)
}

func (r *Rules) describe(o isel.Operand) string {
	switch info := r.Description.Register(o.Reg); {
	case o.Kind == isel.ImmOperand:
		return strconv.FormatInt(o.Imm, 10)
	case o.Kind != isel.RegOperand:
		return string(appendPlace(nil, o))
	case o.Reg.IsVirtual():
		return fmt.Sprintf("the virtual register %%%d", o.Reg.Number())
	case o.Reg == runtime.NoReg:
		return "NoReg"
	case info == nil:
		return fmt.Sprintf("the unknown register %d", o.Reg)
	case o.SubReg != 0:
		return "a part of " + info.Name
	default:
		return info.Name
	}
}
