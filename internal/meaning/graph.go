package meaning

import (
	"math/big"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A graph is a copy of a DAG, which outlasts the changes of the next stage.
type graph struct {
	nodes []*node // each after its operands
	root  edge

	// orders has two ways to run the nodes, which differ where the DAG leaves a choice.
	orders     [2][]*node
	isSelected bool
}

type node struct {
	index     int
	op        runtime.Opcode
	imm       int64
	mem       runtime.MemOperand
	symbol    runtime.Symbol
	types     []runtime.MVT // of its values
	operands  []edge        // its values
	chains    []*node       // whose chains it takes
	glue      *node
	isOrdered bool // it gives a chain or glue

	id      runtime.NodeID
	results []runtime.SDValue // in the DAG

	follows    *big.Int // the nodes that chains put before it; see earlier
	expansions [2]*expansion
}

type edge struct {
	*node
	result int
}

func isData(t runtime.MVT) bool { return t != runtime.Chain && t != runtime.Glue }

// snapshot copies a DAG. The error is an unstated if something in it cannot be run.
func (o *Oracle) snapshot(dag *runtime.DAG) (*graph, error) {
	g, copies := &graph{isSelected: true}, make([]*node, dag.Len())
	live := dag.Nodes()
	nodes := make([]node, len(live))
	for i, from := range live {
		n := &nodes[i]
		*n = node{index: i, op: from.Opcode, imm: from.Imm, mem: from.Mem, id: from.ID}
		n.symbol, _ = dag.Symbol(from)
		for j := range from.NumResults() {
			v := from.Result(j)
			n.results = append(n.results, v)
			switch {
			case !isData(v.Type):
				n.isOrdered = true
			case v.Type.Bits() == 0 && (v.Type != runtime.Other || !n.op.IsLeaf()):
				return nil, unstated("the type " + o.table.desc.Type(v.Type).Name)
			default:
				n.types = append(n.types, v.Type)
			}
		}
		for j := range from.Operands {
			v := from.Operand(j)
			if v.Node == nil || copies[v.Node.ID] == nil {
				return nil, unstated("a DAG with a cycle")
			}
			switch operand := copies[v.Node.ID]; v.Type {
			case runtime.Chain:
				n.chains = append(n.chains, operand)
			case runtime.Glue:
				n.glue = operand
			default:
				n.operands = append(n.operands, edge{operand, int(v.ResNo)})
			}
		}
		if n.op >= runtime.FirstTargetNode && o.table.opcodes[n.op] == nil && !o.isStandard(n.op) && !o.expands(n.op) {
			return nil, unstated(o.table.desc.OpcodeName(n.op))
		}
		copies[from.ID], g.nodes, g.isSelected = n, append(g.nodes, n), g.isSelected && n.op.IsSelected()
	}
	g.root = edge{copies[dag.Root().Node.ID], int(dag.Root().ResNo)}
	g.orders = [2][]*node{g.order(false), g.order(true)}
	return g, nil
}

// order puts what has a chain as early as it can, so that a branch guards each division that it does not need.
func (g *graph) order(backward bool) []*node {
	order := make([]*node, 0, len(g.nodes))
	seen := make([]bool, len(g.nodes))
	var visit func(n *node)
	visit = func(n *node) {
		if n == nil || seen[n.index] {
			return
		}
		seen[n.index] = true
		nth := func(i, count int) int {
			if backward {
				return count - 1 - i
			}
			return i
		}
		for i := range n.chains {
			visit(n.chains[nth(i, len(n.chains))])
		}
		for i := range n.operands {
			visit(n.operands[nth(i, len(n.operands))].node)
		}
		visit(n.glue)
		order = append(order, n)
	}
	visit(g.root.node)
	everything := order
	order = make([]*node, 0, len(everything))
	clear(seen)
	for _, n := range everything {
		if len(n.chains) > 0 || n == g.root.node {
			visit(n)
		}
	}
	return order
}

// isOrdered reports whether chains put one of two nodes before the other.
func isOrdered(a, b *node) bool {
	return a == b || a.earlier().Bit(b.index) == 1 || b.earlier().Bit(a.index) == 1
}

func (n *node) earlier() *big.Int {
	if n.follows == nil {
		n.follows = new(big.Int)
		for _, before := range append(slices.Clone(n.chains), n.glue) {
			if before != nil {
				n.follows.Or(n.follows, before.earlier()).SetBit(n.follows, before.index, 1)
			}
		}
	}
	return n.follows
}

// place returns the operand that a leaf is in a List, if it stands for an address.
func (n *node) place() (o isel.Operand, ok bool) {
	switch n.op {
	case runtime.BasicBlock:
		return isel.Operand{Kind: isel.BlockOperand, Imm: n.imm}, true
	case runtime.FrameIndex, runtime.TargetFrameIndex:
		return isel.Operand{Kind: isel.SlotOperand, Imm: n.imm}, true
	case runtime.ConstantPool, runtime.TargetConstantPool:
		return isel.Operand{Kind: isel.PoolOperand, Imm: n.imm}, true
	case runtime.GlobalAddress, runtime.TargetGlobalAddress:
		return isel.Operand{Kind: isel.SymbolOperand, Symbol: n.symbol.Name, Imm: n.symbol.Offset}, true
	}
	return isel.Operand{}, false
}

func (n *node) isImmediate() bool {
	return n.op == runtime.TargetConstant || n.op == runtime.TargetConstantFP
}

// isStandard reports whether op is one of the instructions that every target has.
func (o *Oracle) isStandard(op runtime.Opcode) bool {
	r := o.target.Roles()
	return slices.Contains([]runtime.Opcode{r.Copy, r.ImplicitDef, r.CopyToClass, r.ExtractSubReg, r.InsertSubReg, r.SubRegToReg}, op)
}

func (o *Oracle) expands(op runtime.Opcode) bool {
	info := o.table.desc.Instruction(op)
	return info != nil && o.table.header.Expanders[info.Name] != ""
}
