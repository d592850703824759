package lower

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An edgeState holds the edges of the block being ended.
type edgeState struct {
	routes []route
	passed []runtime.Reg

	destinations []runtime.Block
}

// A route is how an edge is taken: straight to its destination, or through an
// empty block. That is needed if another edge has the same destination, and gives
// a loop a place for its constants.
type route struct {
	edge ir.Edge
	via  runtime.Block
}

// terminator ends b. Unless b has a continuation, that ends the lowered block too.
func (l *Lowerer) terminator(b ir.Block) {
	in, edges := &l.in.Instrs[l.in.Blocks[b].Terminator()], l.in.Successors(b)
	l.tag = in.Tag
	if l.err != nil {
		return
	}
	switch in.Op {
	case runtime.Br:
		l.jump(b, edges[0])
	case runtime.BrCond:
		l.branch(b, l.condition(in.Args[0]), edges[0], edges[1])
	case runtime.BrTable:
		l.dispatch(b, in, edges)
	case runtime.Return:
		l.returnResults(in)
		l.finishRegion()
		l.end(mir.NoBlock)
	default:
		l.finishRegion()
		l.end(l.out.AddExit(mir.Exit{Code: uint32(in.Imm), Tag: in.Tag}))
	}
}

func (l *Lowerer) jump(b ir.Block, e ir.Edge) {
	if l.blocks[b].next == ir.NoBlock {
		l.inRegisters(l.in.Args(e))
		l.finishRegion()
		l.end(l.route(e))
	}
}

func (l *Lowerer) branch(b ir.Block, condition ref, then, otherwise ir.Edge) {
	if l.blocks[otherwise.To].role == trap {
		condition, then, otherwise = l.binaryImm(runtime.Xor, condition, 1), otherwise, then
	}
	if exit := &l.blocks[then.To]; exit.role == trap {
		l.branchTo(ir.TrapIf, condition, exit.lowered)
		l.jump(b, otherwise)
		return
	}
	l.inRegisters(l.in.Args(then))
	l.inRegisters(l.in.Args(otherwise))
	l.endWithBranch(condition, l.route(then), l.route(otherwise))
}

// dispatch lowers a switch to a test of its index, and then a block with a jump table.
func (l *Lowerer) dispatch(b ir.Block, in *ir.Instr, edges []ir.Edge) {
	cases := l.in.Table(in)
	if len(cases) == 0 {
		l.jump(b, edges[0])
		return
	}
	index := l.value(in.Args[0])
	if l.steps[index].Type != ir.Pointer {
		index = l.add(runtime.ZeroExtend, ir.Pointer, 0, index, 0, 0)
	}
	isBeyond := l.compareImm(l.boolean, runtime.SetUGT, index, int64(len(cases)-1))
	if !slices.ContainsFunc(cases, func(c int32) bool { return c != cases[0] }) {
		l.branch(b, isBeyond, edges[0], edges[cases[0]])
		return
	}
	for _, e := range edges {
		l.inRegisters(l.in.Args(e))
	}
	indexReg, table := l.out.Virtuals.New(l.carriers[ir.Pointer].class), l.out.AddBlock()
	l.export(indexReg, index, false)
	l.routes = append(l.routes, route{ir.Edge{To: ir.NoBlock}, table})
	l.endWithBranch(isBeyond, l.route(edges[0]), table)

	l.begin(table, b)
	l.startRegion(noRegion)
	l.destinations = flat.Zeroed(l.destinations, len(edges))
	for _, c := range cases {
		if l.destinations[c] == 0 { // Nothing leads to the entry.
			l.destinations[c] = l.route(edges[c])
		}
		l.targets = append(l.targets, l.destinations[c])
	}
	l.add(runtime.BrTable, runtime.NoType, int64(len(cases)), l.input(ir.Pointer, indexReg, false), 0, 0)
	l.finishRegion()
	l.end(mir.NoBlock)
}

// endWithBranch ends the block. If the condition proves to be constant, one of its routes goes.
func (l *Lowerer) endWithBranch(condition ref, then, otherwise runtime.Block) {
	l.branchTo(runtime.BrCond, condition, then)
	l.finishRegion()
	instrs := l.out.List.Instrs[l.out.Blocks[l.block].Instrs.Start:]
	var last []isel.Operand
	if len(instrs) > 0 {
		last = instrs[len(instrs)-1].Operands
	}
	untaken := mir.NoBlock
	switch {
	case !slices.Contains(last, isel.Block(then)):
		untaken = then
	case len(last) == 1:
		l.out.List.Instrs = l.out.List.Instrs[:len(l.out.List.Instrs)-1]
		untaken, otherwise = otherwise, then
	}
	l.routes = slices.DeleteFunc(l.routes, func(r route) bool { return r.via == untaken })
	l.end(otherwise)
}

// route returns what the current block must name to take an edge.
func (l *Lowerer) route(e ir.Edge) runtime.Block {
	if l.blocks[e.To].role == passage {
		e = l.in.Successors(e.To)[0]
	}
	to := &l.blocks[e.To]
	if to.role == trap {
		return to.lowered
	}
	via := to.lowered
	if hoists := l.entersHoistingLoop(e); hoists || to.namedBy == l.block+1 {
		via = l.out.AddBlock()
		l.describe(via, e.From)
		if hoists {
			l.addPreheader(e.To, via)
		}
	}
	to.namedBy, l.routes = l.block+1, append(l.routes, route{e, via})
	return via
}

// end ends the current block, and adds the edges of its routes.
func (l *Lowerer) end(next runtime.Block) {
	l.out.End(l.block, next)
	isDirect := func(r route) bool { return r.edge.To == ir.NoBlock || r.via == l.blocks[r.edge.To].lowered }
	for _, r := range l.routes {
		if isDirect(r) {
			l.out.AddEdge(l.block, r.via, l.arguments(r.edge)...)
		} else {
			l.out.AddEdge(l.block, r.via)
		}
	}
	for _, r := range l.routes {
		if !isDirect(r) {
			to := l.blocks[r.edge.To].lowered
			l.out.Begin(r.via)
			l.out.End(r.via, to)
			l.out.AddEdge(r.via, to, l.arguments(r.edge)...)
		}
	}
	l.routes = l.routes[:0]
}

func (l *Lowerer) arguments(e ir.Edge) []runtime.Reg {
	l.passed = l.passed[:0]
	for _, v := range l.in.Args(e) {
		l.passed = append(l.passed, l.values[v].reg)
	}
	return l.passed
}
