package isel

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A graph is a selected DAG as the scheduler sees it: without its leaves, and in
// flat slices, since it is gone through several times.
type graph struct {
	items  []item      // each after its inputs; the first stands for every leaf
	index  []itemIndex // by NodeID
	inputs []edge
	// order has the units. A unit is a run of glued nodes, or one node with no glue, and is named by its last item.
	order, unsorted []itemIndex
	stack           []itemWalk
	hasGlue         bool
}

type itemIndex int32

type item struct {
	node       *runtime.SDNode
	op         *opcodeFacts // nil unless it is an instruction
	first, end int32        // of its inputs or, if it names a unit, of the unit's
	unit       itemIndex    // if it is glued to a later one
	ready      cycle        // when its results are
	height     cycle        // of the longest path of latencies that starts at it
	reads      int32        // how many operands of scheduled units it is

	rank     rank
	next     rank  // the earliest that its users can have
	firstUse int32 // 1 + the earliest stretch of its users, or 0

	reg    runtime.Reg      // of its first result
	values int32            // where the registers of its later results start in emitter.values
	class  runtime.RegClass // of reg, unless that is flags

	phase       phase // the earliest that it can be in
	isGlued     bool  // to an earlier one
	givesGlue   bool
	isPure      bool
	isAccess    bool // it is an instruction with a chain
	isDeferred  bool // it is emitted by its users
	isExported  bool // a CopyToReg takes its value
	isConsumer  bool // it stays by the load whose value it uses up
	isShared    bool // it is undefined, but its users must agree on its bits
	isEntered   bool // by orderGlued,
	isOrdered   bool // which has then finished with it
	isScheduled bool
}

type edge struct {
	from       itemIndex
	resNo      uint16
	isOrdering bool
}

type itemWalk struct {
	node *runtime.SDNode
	next int32
}

func (g *graph) itemOf(n *runtime.SDNode) *item { return &g.items[g.index[n.ID]] }

func (g *graph) inputsOf(it *item) []edge { return g.inputs[it.first:it.end] }

func isSelectedLeaf(n *runtime.SDNode) bool {
	return len(n.Operands) == 0 && runtime.EntryToken <= n.Opcode && n.Opcode < runtime.Constant
}

func (s *Scheduler) resetItems() {
	s.items, s.index = append(s.items[:0], item{}), flat.Zeroed(s.index, s.dag.Len())
	s.twins.reset(s.dag.Len())
}

// findUnits fills in the graph, with each unit after those that it uses.
func (s *Scheduler) findUnits() {
	s.resetItems()
	s.inputs, s.order, s.hasGlue = s.inputs[:0], s.order[:0], false
	// The block's work comes before what only its branch needs, such as the step of a loop.
	root := s.dag.Root().Node
	starts := [...]*runtime.SDNode{root, root}
	if i := slices.IndexFunc(root.Operands, func(v runtime.SDValue) bool { return v.Type == runtime.Chain }); i >= 0 {
		starts[0] = root.Operand(i).Node
	}
	for _, n := range starts {
		s.addTree(n)
	}
	for i := 1; i < len(s.items); i++ {
		if it := &s.items[i]; it.op != nil && len(it.op.flagIns) > 0 {
			s.noteDeferred(it)
		}
		s.order = append(s.order, itemIndex(i))
	}
	if s.hasGlue {
		s.joinGlued()
		s.order = s.order[:0]
		for _, n := range starts {
			s.orderGlued(n)
		}
	}
}

// addTree adds the nodes that start depends on, and then start.
func (s *Scheduler) addTree(start *runtime.SDNode) {
	if isSelectedLeaf(start) || s.index[start.ID] != 0 {
		return
	}
	stack := s.stack[:0]
	stack = append(stack, itemWalk{node: start})
walk:
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		for int(top.next) < len(top.node.Operands) {
			n := top.node.Operand(int(top.next)).Node
			if top.next++; s.index[n.ID] == 0 && !isSelectedLeaf(n) {
				stack = append(stack, itemWalk{node: n})
				continue walk
			}
		}
		s.add(top.node)
		stack = stack[:len(stack)-1]
	}
	s.stack = stack
}

// newItem gives n an item, with what can be told from n alone.
func (s *Scheduler) newItem(n *runtime.SDNode) *item {
	s.index[n.ID], s.items = itemIndex(len(s.items)), append(s.items, item{})
	it, op := &s.items[len(s.items)-1], s.factsOf(n.Opcode)
	it.node, it.op = n, op
	orderings, last := len(n.Operands)-len(Values(n)), n.LastResult()
	if orderings > 0 && n.Operands[len(n.Operands)-1].Type == runtime.Glue {
		it.isGlued, it.phase = true, bodyPhase
	}
	it.givesGlue = last.Type == runtime.Glue && last.Uses() > 0
	switch {
	case op != nil:
		it.phase, it.isAccess = op.phase, orderings > 1 || orderings == 1 && !it.isGlued
		it.isPure = op.isPure && orderings == 0 && !isOrdering(last.Type)
		if n.Opcode == s.roles.ImplicitDef {
			it.isDeferred, it.isShared = true, n.Value().Uses() > 1
		}
	case n.Opcode == runtime.CopyToReg:
		if it.phase = bodyPhase; !n.Operand(1).Node.Reg().IsVirtual() {
			it.phase = outputPhase
		}
	case !n.Opcode.IsSelected() || n.Opcode.IsInstruction():
		s.fail(n, "it is not selected")
	}
	return it
}

// add gives n an item and its inputs, unless it has a twin. Its operands have theirs.
func (s *Scheduler) add(n *runtime.SDNode) {
	it := s.newItem(n)
	if it.isPure && s.mergeWithTwin(it) != nil {
		s.items = s.items[:len(s.items)-1]
		return
	}
	it.first = int32(len(s.inputs))
	for i := range n.Operands {
		v := n.Operand(i)
		if from := s.index[v.Node.ID]; from != 0 {
			s.inputs = append(s.inputs, edge{from, v.ResNo, v.Type == runtime.Chain})
		}
	}
	it.end, s.hasGlue = int32(len(s.inputs)), s.hasGlue || it.isGlued
	if n.Opcode == runtime.CopyToReg {
		s.noteWrite(n.Operand(1).Node.Reg())
		s.itemOf(n.Operand(2).Node).isExported = true
	}
}

// joinGlued gives each unit the inputs of all its nodes, and makes every input a unit.
func (s *Scheduler) joinGlued() {
	for i := itemIndex(len(s.items) - 1); i > 0; i-- {
		it := &s.items[i]
		if it.unit == 0 {
			it.unit = i
		}
		if it.isGlued {
			s.itemOf(GlueOperand(it.node).Node).unit = it.unit
		}
	}
	for i := range s.inputs {
		e := &s.inputs[i]
		if unit := s.items[e.from].unit; unit != e.from {
			e.from, e.resNo = unit, 0
		}
	}
	for i := range s.items {
		unit := &s.items[i]
		if !unit.isGlued || unit.unit != itemIndex(i) {
			continue
		}
		first := int32(len(s.inputs))
		for n := unit.node; n != nil; n = GlueOperand(n).Node {
			for _, e := range s.inputsOf(s.itemOf(n)) {
				if e.from != unit.unit {
					s.inputs = append(s.inputs, e)
				}
			}
		}
		unit.first, unit.end = first, int32(len(s.inputs))
	}
}

// orderGlued adds to s.order the units that start depends on, and then its own.
func (s *Scheduler) orderGlued(start *runtime.SDNode) {
	s.stack = s.stack[:0]
	s.enter(s.itemOf(start).unit)
	for len(s.stack) > 0 {
		top := &s.stack[len(s.stack)-1]
		if unit := s.itemOf(top.node); top.next < unit.end {
			top.next++
			s.enter(s.inputs[top.next-1].from)
		} else {
			unit.isOrdered, s.order, s.stack = true, append(s.order, unit.unit), s.stack[:len(s.stack)-1]
		}
	}
}

func (s *Scheduler) enter(i itemIndex) {
	switch unit := &s.items[i]; {
	case i == 0 || unit.isOrdered:
	case unit.isEntered:
		s.fail(unit.node, "another node must come between the nodes that are glued to it")
	default:
		unit.isEntered, s.stack = true, append(s.stack, itemWalk{unit.node, unit.first})
	}
}
