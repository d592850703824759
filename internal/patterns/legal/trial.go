package legal

import (
	"slices"

	"github.com/tdgo/tdgo/internal/legalize"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A trial legalizes operations on one subtarget. That also shows whether it has
// what a plan takes for granted: constants, and the conversions of operands.
type trial struct {
	table     *Table
	holds     []bool
	plan      *legalize.Plan
	dag       *runtime.DAG
	legalizer legalize.Legalizer
}

func (t *Table) newTrial(holds []bool) *trial {
	desc := new(runtime.Description)
	for _, kind := range t.tree.Nodes {
		desc.Nodes = append(desc.Nodes, kind.NodeInfo)
	}
	return &trial{table: t, holds: holds, plan: legalize.NewPlan(&t.LegalTable, holds), dag: runtime.NewDAG(desc)}
}

func (t *trial) canDo(f legalize.Form) bool {
	if t.plan.Support(f) == legalize.Unsupported {
		return false
	}
	types := legalize.OperandTypes(f, t.plan.PointerType())
	if types == nil {
		return true
	}
	d := t.dag
	d.Reset()
	var operands []runtime.SDValue
	for i, typ := range types {
		operands = append(operands, d.Input(typ, runtime.Virtual(uint32(i))))
	}
	n := legalize.Build(f, d, d.Entry(), runtime.SequentiallyConsistent, operands...)
	chain := d.Entry()
	if n.Chain().IsValid() {
		chain = n.Chain()
	}
	for i := range isel.NumValueResults(n) {
		chain = d.CopyToReg(chain, runtime.Virtual(uint32(i)), n.Result(i))
	}
	d.SetRoot(chain)
	return t.legalizer.Legalize(d, &t.table.LegalTable, t.holds, t) == nil && !slices.ContainsFunc(d.Nodes(), func(n *runtime.SDNode) bool {
		return n.Opcode == runtime.Constant && t.plan.Support(legalize.FormOf(n)) == legalize.Unsupported
	})
}

// Lower stands in for a hook. One that may decline does; what a total one makes is taken to be legal.
func (t *trial) Lower(_ int, n *runtime.SDNode) (results legalize.Results) {
	if t.plan.Support(legalize.FormOf(n)) != legalize.Lowered {
		return results
	}
	for i := range min(n.NumResults(), len(results)) {
		if results[i] = t.dag.Entry(); n.Result(i).Type != runtime.Chain {
			results[i] = t.dag.Input(n.Result(i).Type, runtime.Virtual(uint32(i)))
		}
	}
	return results
}

// Accepts stands in for a predicate, which may refuse any constant.
func (*trial) Accepts(int, *runtime.SDNode) bool { return false }
