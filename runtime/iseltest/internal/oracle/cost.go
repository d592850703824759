package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// checkCost holds the selected DAG to the cost that s states.
func (c *Checker) checkCost(s *sample.Sample, isSelected bool) *Failure {
	f := &Failure{Oracle: Cost, Problem: "a DAG that has a cost cannot be selected"}
	if isSelected {
		spent := c.spent()
		if len(spent) <= s.Cost {
			return nil
		}
		f.Problem = fmt.Sprintf("a DAG takes %d instructions, and should take at most %d", len(spent), s.Cost)
		f.Details = []string{"selected: " + strings.Join(spent, ", ")}
	}
	var taken, declined []string
	add := func(list *[]string, places ...string) {
		for _, place := range places {
			if !slices.Contains(*list, place) {
				*list = append(*list, place)
			}
		}
	}
	for _, step := range c.steps {
		if step.Hook != nil {
			add(&taken, "the select hook "+c.sub.Where(step.Hook.Method))
		} else if step.Pattern != nil {
			add(&taken, step.Pattern.At...)
			add(&f.Via, c.Code(step.Pattern)...)
		}
		for _, p := range step.declined {
			add(&declined, c.Code(p)...)
		}
	}
	var culprits []string
	if len(taken) > 0 {
		culprits = append(culprits, "what took it: "+strings.Join(taken, ", "))
	}
	if len(declined) > 0 {
		culprits = append(culprits, "what declined it: "+strings.Join(declined, ", "))
	}
	f.Blame, f.InHook = strings.Join(culprits, "; or "), true
	return f
}

// spent names the instructions of the DAG, and the copies that save what their tied inputs would lose.
func (c *Checker) spent() (names []string) {
	roles := c.sub.Selector.Roles()
	free := []runtime.Opcode{roles.Copy, roles.ImplicitDef, roles.CopyToClass, roles.ExtractSubReg, roles.InsertSubReg, roles.SubRegToReg, roles.RegSequence}
	for _, n := range c.dag.Nodes() {
		info := c.sub.Desc.Instruction(n.Opcode)
		if info == nil || slices.Contains(free, n.Opcode) {
			continue
		}
		for i, v := range isel.Values(n)[:len(info.Ins)] {
			if v = v.Resolve(); info.Ins[i].TiedTo != 0 && (v.Uses() > 1 || v.Node.Opcode == runtime.CopyFromReg) {
				names = append(names, "a copy")
			}
		}
		code, isExpanded := c.compared.Expansion(n.ID)
		if !isExpanded {
			names = append(names, info.Name)
		}
		for _, instr := range code {
			if instr.Opcode != runtime.NoOpcode {
				names = append(names, c.sub.Desc.OpcodeName(instr.Opcode))
			}
		}
	}
	return names
}
