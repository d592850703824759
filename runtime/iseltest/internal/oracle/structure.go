package oracle

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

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
