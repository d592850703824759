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

// An access is a node with a chain, as it was before selection.
type access struct {
	id     runtime.NodeID
	chain  runtime.SDValue
	mem    runtime.MemOperand
	effect runtime.Properties
	after  []int // the accesses that it must follow
}

func (c *Checker) noteOrder() (order []access) {
	indexOf := map[*runtime.SDNode]int{}
	for _, n := range c.dag.Nodes() {
		if n.Opcode == runtime.EntryToken || n.Opcode == runtime.TokenFactor || n.Opcode == runtime.CopyFromReg || !n.Chain().IsValid() {
			continue
		}
		a := access{id: n.ID, chain: n.Chain(), mem: n.Mem, effect: c.sub.Desc.Properties(n.Opcode)}
		for pending := []*runtime.SDNode{n}; len(pending) > 0; pending = pending[1:] {
			for _, v := range pending[0].Operands {
				if i, ok := indexOf[v.Node]; ok && v.Type == runtime.Chain {
					a.after = append(a.after, i)
				} else if v.Type == runtime.Chain && !slices.Contains(pending, v.Node) {
					pending = append(pending, v.Node)
				}
			}
		}
		indexOf[n], order = len(order), append(order, a)
	}
	return order
}

// checkWhole looks for a cycle, a node that is left unselected, and an access that is lost or out of order.
func (c *Checker) checkWhole(order []access) *Failure {
	fail := func(id runtime.NodeID, problem string, n *runtime.SDNode) *Failure {
		return c.blameNode(id, &Failure{Oracle: Structure, Problem: problem, Details: []string{"selected: " + c.dag.NodeString(n)}})
	}
	// Nodes come after their operands, unless those are on a cycle.
	nodes := c.dag.Nodes()
	place := make([]int, c.dag.Len())
	for i, n := range nodes {
		if place[n.ID] = i + 1; !n.Opcode.IsSelected() {
			return fail(n.ID, "a generic node is left", n)
		}
		for _, v := range n.Operands {
			if place[v.Node.ID] == 0 || v.Node == n {
				return fail(n.ID, "the selected DAG has a cycle", n)
			}
			if v.Node.Result(int(v.ResNo)) != v {
				return fail(v.Node.ID, "a result has changed its type under its user", v.Node)
			}
		}
	}
	for _, a := range order {
		n := a.chain.Resolve().Node
		if n == nil || place[n.ID] == 0 {
			if a.effect.Has(runtime.MayStore|runtime.SideEffect) || a.mem.Volatile {
				return c.blameNode(a.id, &Failure{Oracle: Structure, Problem: "an effect is lost"})
			}
			continue
		}
		for _, i := range a.after {
			if earlier := order[i].chain.Resolve().Node; earlier == nil || !follows(n, earlier, make([]bool, c.dag.Len())) {
				return fail(a.id, "an access no longer follows one that it was chained to", n)
			}
		}
		if a.effect.Has(runtime.MayStore) && n.Opcode.IsInstruction() && !c.sub.Table.IsPartial && !c.mayStore(n) {
			return fail(a.id, "a store is selected as instructions that are not said to store", n)
		}
	}
	return nil
}

// mayStore looks at n, and at the instructions that were made with it.
func (c *Checker) mayStore(n *runtime.SDNode) bool {
	for id, at := range c.stepOf {
		if at == c.stepOf[n.ID] && c.sub.Desc.Properties(c.dag.At(id).Opcode).Has(runtime.MayStore|runtime.SideEffect) {
			return true
		}
	}
	return false
}

func follows(n, earlier *runtime.SDNode, seen []bool) bool {
	if n == earlier {
		return true
	}
	if seen[n.ID] {
		return false
	}
	seen[n.ID] = true
	return slices.ContainsFunc(n.Operands, func(v runtime.SDValue) bool { return v.Type <= runtime.Glue && follows(v.Node, earlier, seen) })
}

// blameNode blames the step that selected or made a node, or that took its place.
func (c *Checker) blameNode(id runtime.NodeID, f *Failure) *Failure {
	at, ok := c.stepOf[id]
	if !ok {
		// It was covered by the pattern of a user, and users come later in the DAG and earlier in the steps.
		at = -1
		for i, step := range c.steps {
			if step.node > id && (at < 0 || step.node < c.steps[at].node) {
				at = i
			}
		}
	}
	if at >= 0 && f.Oracle == Meaning {
		f.Details = slices.Insert(f.Details, 0, fmt.Sprintf("selected: t%d = %s", c.steps[at].node, c.steps[at].Result))
	}
	return c.blameStep(at, f)
}

// checkSchedule puts the instructions in order, which also checks the classes between them, and the flags.
func (c *Checker) checkSchedule() *Failure {
	if c.sub.Table.IsPartial {
		return nil
	}
	var classes []runtime.RegClass
	for _, n := range c.dag.Nodes() {
		if n.Opcode == runtime.Register && n.Reg().IsVirtual() {
			number := int(n.Reg().Number())
			classes = append(classes, make([]runtime.RegClass, max(0, number+1-len(classes)))...)
			if classes[number] = c.sub.ClassOf(n.Type); classes[number] == runtime.NoClass {
				return nil
			}
		}
	}
	c.list.Reset()
	c.virtuals.Reset()
	for _, class := range classes {
		c.virtuals.New(class)
	}
	if err := c.scheduler.Schedule(&c.list, c.sub.Selector, c.dag, &c.virtuals); err != nil {
		f := &Failure{Oracle: Structure, Problem: "the selected DAG cannot be scheduled", Details: []string{err.Error()}}
		return c.blameStep(min(len(c.steps)-1, 0), f)
	}
	return nil
}
