package isel

import (
	"errors"
	"math"
	"slices"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

// With no latency to hide, most blocks need no graph. Their effects are emitted in the order
// in which they were built, and each value just before its first user. That order is only a
// guess: whatever is emitted first emits what it depends on, and a block for which the
// result would break a rule of the phases is taken back and scheduled in full.

type directState struct {
	leaders  []*runtime.SDNode // what may be emitted before it is needed, in the order of building
	reads    []*runtime.SDNode // of registers, as they are on entry
	exports  []*runtime.SDNode // that wait for the next branch
	exported int               // how many of those have been taken
	reached  rank              // the latest of what has been emitted

	hasOutputs bool // a physical register has been filled
}

const (
	// maxDirectNodes bounds the depth of the recursion.
	maxDirectNodes = 1 << 14
	// underway is the next rank of an item whose operands are being emitted.
	underway rank = math.MaxInt32
)

var errNeedsGraph = errors.New("the block needs a graph")

// emitDirectly adds nothing and returns false if the block needs a graph, or has a mistake.
func (s *Scheduler) emitDirectly() bool {
	if s.hasLatencies || s.dag.Len() > maxDirectNodes || opaque.Open(s.dag).MayGuardDivision() {
		return false
	}
	instrs, virtuals := len(s.out.Instrs), s.virtuals.Len()
	s.resetItems()
	s.items = slices.Grow(s.items, s.dag.Len()) // so that no item moves
	s.leaders, s.reads, s.exports, s.members = s.leaders[:0], s.reads[:0], s.exports[:0], s.members[:0]
	s.exported, s.reached = 0, 0
	if s.findLeaders(); s.err == nil {
		s.followLeaders()
	}
	if s.hasOutputs = false; s.err != nil {
		s.out.Instrs, s.virtuals.classes = s.out.Instrs[:instrs], s.virtuals.classes[:virtuals]
	}
	return s.err == nil
}

func (s *Scheduler) findLeaders() {
	for _, n := range opaque.Open(s.dag).Ordered() {
		if len(n.Operands) == 0 {
			continue
		}
		if n.IsDead() {
			// Selection leaves nothing dead but what it has replaced, and what replaces a node takes its turn.
			v := n.Value().Resolve()
			if v.Node == n {
				s.err = errNeedsGraph
			} else if v.Node != nil && v.Node.Opcode.IsInstruction() && !v.Node.IsDead() {
				s.leaders = append(s.leaders, v.Node)
			}
			continue
		}
		switch n.Opcode {
		case runtime.TokenFactor:
			continue
		case runtime.CopyFromReg:
			if n.Operands[0].Node.Opcode == runtime.EntryToken && len(n.Operands) == 2 {
				s.reads = append(s.reads, n)
				continue
			}
		case runtime.CopyToReg:
			s.noteWrite(n.Operand(1).Node.Reg())
		}
		s.leaders = append(s.leaders, n)
	}
}

func (s *Scheduler) followLeaders() {
	root := s.dag.Root().Node
	for _, n := range s.reads {
		if s.mustCopy(n.Operand(1).Node.Reg()) {
			s.ensure(n)
		}
	}
	for _, n := range s.leaders {
		if s.index[n.ID] != 0 || n == root || givesGlue(n) {
			continue
		}
		switch op := s.factsOf(n.Opcode); {
		case n.Opcode == runtime.CopyToReg:
			// What it exports may be the next count of a loop, which had best not be made while the last is in use.
			s.exports = append(s.exports, n)
		case op == nil:
			s.need(n, false)
		case op.givesFlags && len(op.info.Outs) == 1: // A comparison waits for its user.
		case n.Type == runtime.Chain || n.NumResults() > 1:
			s.need(n, false)
		case s.consumesLoad(n):
			s.need(n, false).isConsumer = true
		}
	}
	s.emitExports()
	if !isSelectedLeaf(root) {
		s.ensure(root)
	}
}

// emitExports may be entered again, by an export that needs a branch.
func (s *Scheduler) emitExports() {
	for s.exported < len(s.exports) {
		s.exported++
		s.ensure(s.exports[s.exported-1])
	}
}

// consumesLoad reports whether n is the only user of a value that was loaded, or that in turn consumes one.
func (s *Scheduler) consumesLoad(n *runtime.SDNode) bool {
	for _, v := range n.Operands {
		if v.ResNo == 0 && s.itemOf(v.Node).isConsumedBy(0) {
			return true
		}
	}
	return false
}

func (s *Scheduler) ensure(n *runtime.SDNode) {
	if s.index[n.ID] == 0 {
		s.need(n, false)
	}
}

// need emits n, which has no item yet, after what it depends on.
func (s *Scheduler) need(n *runtime.SDNode, isDeferred bool) *item {
	it := s.newItem(n)
	it.next, it.isDeferred = underway, it.isDeferred || isDeferred
	switch {
	case it.givesGlue:
		s.err = errNeedsGraph
		return it
	case it.isGlued:
		s.needGlued(it)
		return it
	case it.op != nil && len(it.op.flagIns) > 0:
		s.needFlags(it)
	}
	var earliest rank
	for i := range n.Operands {
		if input := n.Operands[i].Node; !isSelectedLeaf(input) {
			s.ensure(input)
			earliest = max(earliest, s.itemOf(input).next)
		}
	}
	if !s.admit(it, earliest) {
		return it
	}
	if it.isPure {
		if twin := s.mergeWithTwin(it); twin != nil {
			// The twin has been emitted, and knows nothing of these users.
			if twin.NumResults() > 1 || it.op.givesFlags {
				s.err = errNeedsGraph
			}
			return it
		}
	}
	s.emit(it)
	return it
}

// needFlags emits what the makers of a user's flags depend on. They themselves wait for it, if they can.
func (s *Scheduler) needFlags(user *item) {
	for _, i := range user.op.flagIns {
		if i < len(user.node.Operands) {
			if maker := user.node.Operands[i].Node; s.index[maker.ID] == 0 && s.mayDefer(maker, user) {
				s.need(maker, true)
			}
		}
	}
}

// needGlued emits the run of nodes that ends with last.
func (s *Scheduler) needGlued(last *item) {
	start, unit := len(s.members), s.index[last.node.ID]
	last.unit, s.members = unit, append(s.members, last)
	for n := GlueOperand(last.node).Node; n != nil; n = GlueOperand(n).Node {
		if s.index[n.ID] != 0 {
			s.err = errNeedsGraph
			break
		}
		member := s.newItem(n)
		member.unit, member.next, s.members = unit, underway, append(s.members, member)
	}
	var earliest rank
	end := len(s.members)
	for i := end - 1; i >= start; i-- {
		for _, v := range s.members[i].node.Operands {
			if !isSelectedLeaf(v.Node) && s.itemOf(v.Node).unit != unit {
				s.ensure(v.Node)
				earliest = max(earliest, s.itemOf(v.Node).next)
			}
		}
	}
	if s.admit(last, earliest) {
		for i := end - 1; i >= start && s.err == nil; i-- {
			s.members[i].next = last.next
			s.emit(s.members[i])
		}
	}
	s.members = s.members[:start]
}

// admit places a unit that can have no rank before earliest, and reports whether it may be emitted now.
func (s *Scheduler) admit(unit *item, earliest rank) bool {
	if unit.place(earliest); unit.phase == exitPhase {
		s.emitExports()
	}
	if earliest == underway || unit.rank < s.reached && !s.mayBeLate(unit) {
		s.err = errNeedsGraph
	}
	if unit.phase != inputPhase {
		s.reached, s.hasOutputs = max(s.reached, unit.next), s.hasOutputs || unit.phase == outputPhase
	}
	return s.err == nil
}

// mayBeLate reports whether a unit can follow a branch or an output that it does not depend on.
func (s *Scheduler) mayBeLate(unit *item) bool {
	n, op := unit.node, unit.op
	isSameStretch := unit.rank.stretch() == s.reached.stretch()
	switch {
	case unit.isGlued:
		return false
	case n.Opcode == runtime.CopyFromReg:
		return !s.mustCopy(n.Operand(1).Node.Reg())
	case op == nil:
		return n.Opcode == runtime.TokenFactor || isSameStretch
	case s.reached.phase() == outputPhase && (op.fixesRegisters || len(op.info.Uses) > 0 || op.info.Properties.Has(runtime.IsCall)):
		return false
	case s.hasOutputs && slices.ContainsFunc(n.Operands, isRegister):
		return false
	}
	return isSameStretch || unit.isPure || unit.isDeferred
}

func givesGlue(n *runtime.SDNode) bool {
	last := n.LastResult()
	return last.Type == runtime.Glue && last.Uses() > 0
}

func isRegister(v runtime.SDValue) bool {
	return v.Node.Opcode == runtime.Register && v.Node.Reg() != runtime.NoReg
}
