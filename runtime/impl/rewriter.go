package impl

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Rewriter builds the result of a pattern that cannot simply morph its root:
// one that folds a load, threads a chain through several instructions, or
// fills a fixed register. Generated code calls Begin or Fold, then any of
// Ordered and CopyIn, and last Finish or Forward. The zero Rewriter is ready.
type Rewriter struct {
	dag   *runtime.DAG
	nodes []*runtime.SDNode // the root, then the nodes folded into it

	chains []runtime.SDValue // what the next instruction must come after
	glue   runtime.SDValue
	mem    runtime.MemOperand

	// Scratch space, kept so that a warm selector does not allocate.
	values  []runtime.SDValue
	targets []*runtime.SDNode
}

// Begin starts to rewrite root alone.
func (r *Rewriter) Begin(dag *runtime.DAG, root *runtime.SDNode) {
	r.start(dag, root)
	if len(root.Operands) > 0 && root.Operands[0].Type == runtime.Chain {
		r.chains = append(r.chains, root.Operand(0))
	}
}

func (r *Rewriter) start(dag *runtime.DAG, root *runtime.SDNode) {
	r.dag, r.nodes, r.chains = dag, append(r.nodes[:0], root), r.chains[:0]
	r.glue, r.mem = isel.GlueOperand(root), root.Mem
}

// CopyIn puts v in a register just before the last instruction.
func (r *Rewriter) CopyIn(reg runtime.Reg, v runtime.SDValue) {
	r.values = append(r.values[:0], r.dag.Entry(), r.dag.Register(v.Type, reg), v)
	if r.glue.IsValid() {
		r.values = append(r.values, r.glue)
	}
	r.glue = r.dag.MultiNode(runtime.CopyToReg, []runtime.MVT{runtime.Chain, runtime.Glue}, r.values...).Glue()
}

// Ordered adds an inner instruction that accesses memory or has an effect, and
// returns its first result.
func (r *Rewriter) Ordered(op runtime.Opcode, types []runtime.MVT, operands ...runtime.SDValue) runtime.SDValue {
	// Nothing can come between the copies that are glued to the last instruction and it, so go before them.
	for v := r.glue; v.IsValid() && v.Node.Opcode == runtime.CopyToReg; v = isel.GlueOperand(v.Node) {
		if i := slices.Index(r.chains, v.Chain()); i >= 0 {
			r.chains[i] = v.Node.Operand(0)
		}
	}
	r.values = append(r.values[:0], operands...)
	return r.instruction(op, types, runtime.SDValue{}, false).Value()
}

// A Root describes the last instruction of a result.
type Root struct {
	Opcode runtime.Opcode
	Types  []runtime.MVT // of its values

	// Results says which of those replaces each value of the matched root, or
	// holds -1 for one that is unused. Nil means the same index.
	Results []int

	// If Variadic, the matched root's values from index Fixed on are operands too.
	Variadic bool
	Fixed    int
}

// Finish adds the last instruction, and puts it in the place of the matched nodes.
func (r *Rewriter) Finish(last Root, operands ...runtime.SDValue) *runtime.SDNode {
	root := r.nodes[0]
	r.values = append(r.values[:0], operands...)
	if last.Variadic {
		r.values = append(r.values, isel.Values(root)[last.Fixed:]...)
	}
	if last.Results == nil && r.keepsResults(last.Types) {
		r.addOrdering(r.glue)
		return opaque.Open(r.dag).Absorb(root, r.nodes[1:], last.Opcode, r.memOf(last.Opcode), r.values...)
	}
	n := r.instruction(last.Opcode, last.Types, r.glue, root.Glue().IsValid())

	r.values = r.values[:0]
	for i := range isel.NumValueResults(root) {
		if last.Results != nil {
			i = last.Results[i]
		}
		r.values = append(r.values, n.Result(i))
	}
	r.replace(n.Glue())
	return n
}

// keepsResults reports whether the root can itself become an instruction that gives values of these types.
func (r *Rewriter) keepsResults(types []runtime.MVT) bool {
	root := r.nodes[0]
	for i, t := range types {
		if root.Result(i).Type != t {
			return false
		}
	}
	switch root.Result(len(types)).Type {
	case runtime.NoType:
		return len(r.chains) == 0 || !r.glue.IsValid()
	case runtime.Glue:
		return len(r.chains) == 0
	default:
		return root.Result(len(types)).Type == runtime.Chain
	}
}

// Forward ends a result that is the existing value v, with no instruction of its own.
func (r *Rewriter) Forward(v runtime.SDValue) *runtime.SDNode {
	r.values = append(r.values[:0], v)
	r.replace(r.glue)
	return cmp.Or(v.Node, r.nodes[0]) // If there is no value, Select says so.
}

// instruction makes a node whose values are in r.values.
func (r *Rewriter) instruction(op runtime.Opcode, types []runtime.MVT, glue runtime.SDValue, givesGlue bool) *runtime.SDNode {
	all := append(make([]runtime.MVT, 0, 4), types...)
	if len(r.chains) > 0 {
		all = append(all, runtime.Chain)
	}
	if givesGlue {
		all = append(all, runtime.Glue)
	}
	r.addOrdering(glue)
	n := r.dag.MemNode(op, all, r.memOf(op), r.values...)
	if len(r.chains) > 0 {
		r.chains = append(r.chains[:0], n.Chain())
	}
	return n
}

// addOrdering ends r.values with the chain and the glue that an instruction takes.
func (r *Rewriter) addOrdering(glue runtime.SDValue) {
	if len(r.chains) == 1 {
		r.values = append(r.values, r.chains[0])
	} else if len(r.chains) > 1 {
		r.values = append(r.values, r.dag.TokenFactor(r.chains...))
	}
	if glue.IsValid() {
		r.values = append(r.values, glue)
	}
}

func (r *Rewriter) memOf(op runtime.Opcode) (mem runtime.MemOperand) {
	if instr := r.dag.Description().Instruction(op); instr != nil && instr.Properties.Has(runtime.MayLoad|runtime.MayStore) {
		mem = r.mem
	}
	return mem
}

// replace forwards the root's values to r.values, its glue to glue, and every
// chain of the pattern to the last one made.
func (r *Rewriter) replace(glue runtime.SDValue) {
	var chain runtime.SDValue
	if len(r.chains) > 0 {
		chain = r.dag.TokenFactor(r.chains...)
	}
	for i, n := range r.nodes {
		if r.dag.Err() != nil {
			return
		}
		if i > 0 {
			if !n.Chain().IsValid() {
				continue // It dies with its user.
			}
			r.values, glue = r.values[:0], runtime.SDValue{}
		}
		r.values = r.values[:min(len(r.values), isel.NumValueResults(n))]
		for j := len(r.values); j < n.NumResults(); j++ {
			var with runtime.SDValue
			switch n.Result(j).Type {
			case runtime.Chain:
				with = chain
			case runtime.Glue:
				with = glue
			}
			r.values = append(r.values, with)
		}
		r.dag.Replace(n, r.values...)
	}
}
