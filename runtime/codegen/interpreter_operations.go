package codegen

import (
	"encoding/binary"
	"errors"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/interp"
)

// execute runs an operation that stays in its block, or traps.
func (in *Interpreter) execute(fr *activation, values []uint64) (err error) {
	instr := &fr.body.Instrs[fr.at]
	var storage [3]interp.Value
	operands := storage[:0]
	for _, v := range instr.Operands() {
		operands = append(operands, interp.Value{Type: fr.body.Instrs[v].Type, Bits: values[v]})
	}
	var result uint64
	switch op := instr.Op; {
	case op == runtime.Constant, op == runtime.ConstantFP:
		result = uint64(instr.Imm)
	case op == runtime.FrameIndex:
		result = stackBase + uint64(fr.slots+fr.routine.slots[instr.Imm])
	case op == runtime.GlobalAddress:
		result, err = in.symbolAddress(fr, fr.body.Symbols[instr.Imm])
	case op == runtime.CopyFromReg:
		result = in.pinned[instr.Imm]
	case op == runtime.CopyToReg:
		in.pinned[instr.Imm] = operands[0].Bits
	case op == runtime.Trap, op == ir.TrapIf && operands[0].Bits == 1:
		err = fr.trap(TrapCode(instr.Imm))
	case op == ir.TrapIf, op == runtime.AtomicFence:
	case op == ir.Result:
		return nil // Its operation has set it.
	case runtime.Load <= op && op < runtime.AtomicFence:
		result, err = in.access(fr, instr, operands)
	case ir.IsTargetNode(op):
		meaning := in.Meanings[op]
		if meaning == nil {
			return fr.errorf("%w for %s", interp.ErrNoMeaning, op)
		}
		result = meaning(gather(nil, values, instr.Operands()))
	default:
		if ir.IsChecked(op) {
			values[fr.at+1] = interp.Overflows(op, runtime.I1, operands[0], operands[1]).Bits
		}
		result, err = in.compute(fr, instr, operands)
	}
	values[fr.at] = interp.Bits(instr.Type, result).Bits
	return err
}

func (in *Interpreter) compute(fr *activation, instr *ir.Instr, operands []interp.Value) (uint64, error) {
	switch instr.Op {
	case runtime.SetCC:
		operands = append(operands, interp.Condition(runtime.CondCode(instr.Imm)))
	case runtime.SignExtendInReg:
		operands = append(operands, interp.ValueType(runtime.MVT(instr.Imm)))
	case runtime.FPToSIntSat, runtime.FPToUIntSat:
		operands = append(operands, interp.ValueType(instr.Type))
	}
	result, err := interp.Eval(instr.Op, instr.Type, operands...)
	if errors.Is(err, interp.ErrMayTrap) { // Only a division can.
		switch {
		case operands[1].Bits == 0:
			return 0, fr.trap(DivideByZero)
		case instr.Op == runtime.SDiv:
			return 0, fr.trap(IntegerOverflow)
		}
		return 0, nil
	}
	return in.choose(result), nil
}

// choose settles the undefined bits of v.
func (in *Interpreter) choose(v interp.Value) uint64 {
	if v.Undefined != 0 && in.Fill != nil {
		return v.Bits | v.Undefined&in.Fill()
	}
	return v.Bits
}

// access runs a load, store or atomic operation.
func (in *Interpreter) access(fr *activation, instr *ir.Instr, operands []interp.Value) (uint64, error) {
	mem, address := instr.Mem(), operands[0].Bits
	isStore := instr.Op == runtime.Store || instr.Op == runtime.AtomicStore
	if isStore {
		address = operands[1].Bits
	}
	address += uint64(instr.Offset())
	bytes, err := in.Bytes(address, (mem.Type.Bits()+7)/8)
	if err != nil {
		return 0, fr.errorf("%w", err)
	}
	if mem.Ordering != runtime.NotAtomic && address%uint64(len(bytes)) != 0 {
		return 0, fr.errorf("the atomic access to an %s at %#x is not aligned", mem.Type, address)
	}
	var word [8]byte
	copy(word[:], bytes)
	old := interp.Bits(mem.Type, binary.LittleEndian.Uint64(word[:]))
	switch {
	case isStore:
		binary.LittleEndian.PutUint64(word[:], interp.Bits(mem.Type, operands[0].Bits).Bits)
		copy(bytes, word[:])
	case len(operands) > 1:
		binary.LittleEndian.PutUint64(word[:], interp.Modified(instr.Op, old, operands[1], operands[len(operands)-1]).Bits)
		copy(bytes, word[:])
	case mem.Type == runtime.I1 && word[0] > 1:
		return in.choose(interp.Undefined(instr.Type)), nil
	case mem.Ext == runtime.SignExt:
		return uint64(old.Int()), nil
	}
	return old.Bits, nil
}
