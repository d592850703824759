package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// checkInstruction says what is wrong with the features, types, registers or immediates of n, if it is an instruction.
func (c *Checker) checkInstruction(n *runtime.SDNode) (problem string) {
	info := c.sub.Desc.Instruction(n.Opcode)
	if info == nil {
		return ""
	}
	operands := isel.Values(n)
	if len(operands) < len(info.Ins) {
		return fmt.Sprintf("%s has %d operands, not %d", info.Name, len(operands), len(info.Ins))
	}
	// The rest of a description that is only partly read was written for a selector that does more.
	if c.sub.Table.IsPartial {
		return ""
	}
	rules := c.sub.Instruction(n.Opcode)
	if need := c.sub.Unmet(rules.Needs); need != nil {
		return fmt.Sprintf("%s is selected, but it needs %s", info.Name, need.Conditions[0].Record)
	}
	for i, out := range info.Outs[:min(len(info.Outs), isel.NumValueResults(n))] {
		if t := n.Result(i).Type; out.Class != runtime.NoClass && !c.sub.ClassHolds(out.Class, t) {
			return fmt.Sprintf("%s gives %s in $%s, which %s does not hold", info.Name, c.sub.Desc.Type(t).Name, out.Name, c.sub.Desc.Class(out.Class).Name)
		}
	}
	for i, in := range info.Ins {
		v, want := operands[i].Resolve(), ""
		switch class, rule := c.sub.Desc.Class(in.Class), rules.Ins[i]; {
		case class != nil && isImmediate(v) && v.Node.Opcode != runtime.TargetFrameIndex:
			want = "a register"
		case class != nil && v.Node.Opcode == runtime.Register:
			if r := v.Node.Reg(); r != runtime.NoReg && !r.IsVirtual() && !class.Contains(r) {
				want = "a register of " + class.Name
			}
		case class != nil && !c.sub.ClassHolds(in.Class, v.Type):
			want = "a type that " + class.Name + " holds"
		case rule.IsImmediate && !isImmediate(v) && v.Node.Opcode != runtime.Register:
			want = "an immediate"
		case rule.Accepts != nil && v.Node.Opcode == runtime.TargetConstant && !c.sub.Accepts(rule.Accepts, v.Node):
			want = "in the range of " + c.sub.Where(rule.Accepts)
		}
		if want != "" {
			return fmt.Sprintf("$%s of %s must be %s", in.Name, info.Name, want)
		}
	}
	return cmp.Or(c.checkEncodable(n, info, operands), c.checkReach(n, info, operands))
}

func isImmediate(v runtime.SDValue) bool {
	op := v.Node.Opcode
	return op.IsLeaf() && op.IsSelected() && op != runtime.Register
}

// checkEncodable asks the encoder about the immediates of n, with any registers.
func (c *Checker) checkEncodable(n *runtime.SDNode, info *runtime.InstrInfo, operands []runtime.SDValue) (problem string) {
	if !slices.ContainsFunc(operands, func(v runtime.SDValue) bool { return v.Node.Opcode == runtime.TargetConstant }) {
		return ""
	}
	instr := c.standIn(n.Opcode, info, operands)
	_, err := c.sub.Selector.Encode(make([]byte, 0, 16), &instr)
	var refusal *isel.InstrError
	if errors.As(err, &refusal) && (refusal.Fault == isel.OutOfRange || refusal.Fault == isel.Misaligned) {
		if at := refusal.Operand - len(info.Outs); at >= 0 && operands[at].Node.Opcode == runtime.TargetConstant {
			return "an immediate cannot be encoded: " + err.Error()
		}
	}
	return ""
}

// standIn returns an instruction with the constants among operands, any registers, and 0 for all else.
func (c *Checker) standIn(op runtime.Opcode, info *runtime.InstrInfo, operands []runtime.SDValue) isel.Instr {
	instr := isel.Instr{Opcode: op}
	for i, o := range slices.Concat(info.Outs, info.Ins) {
		operand := isel.Imm(0)
		if class := c.sub.Desc.Class(o.Class); o.TiedTo > 0 {
			operand = instr.Operands[o.TiedTo-1]
		} else if class != nil && len(class.Registers) > 0 {
			operand = isel.Reg(class.Registers[i%len(class.Registers)])
		} else if i >= len(info.Outs) && operands != nil && operands[i-len(info.Outs)].Node.Opcode == runtime.TargetConstant {
			operand = isel.Imm(operands[i-len(info.Outs)].Node.Imm)
		}
		instr.Operands = append(instr.Operands, operand)
	}
	return instr
}

// checkReach finds an offset that has been folded into a symbol, and leaves no room for the distance to it.
func (c *Checker) checkReach(n *runtime.SDNode, info *runtime.InstrInfo, operands []runtime.SDValue) (problem string) {
	const distance = 1 << 30
	for i, v := range operands[:len(info.Ins)] {
		symbol, ok := c.dag.Symbol(v.Node)
		if !ok || slices.ContainsFunc(c.sample.Nodes, func(given sample.Node) bool { return given.Symbol == symbol.Name && given.Imm == symbol.Offset }) {
			continue
		}
		fits := func(value int64) bool {
			instr := c.standIn(n.Opcode, info, operands)
			instr.Operands[len(info.Outs)+i] = isel.Imm(value)
			_, err := c.sub.Selector.Encode(nil, &instr)
			return err == nil
		}
		for _, away := range []int64{distance, -distance} {
			if fits(away) && !fits(away+symbol.Offset&^15) {
				return fmt.Sprintf("$%s of %s has an offset that puts a symbol 1 GiB away out of reach", info.Ins[i].Name, info.Name)
			}
		}
	}
	return ""
}
