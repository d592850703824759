package isel

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

// A Scheduler puts the instructions of selected DAGs in order. The zero
// Scheduler is ready; it can be reused, by one goroutine at a time.
//
// It starts from an order in which each value is made just before its first
// use, which needs few registers, and lets an instruction move up a short way
// to fill a cycle that the processor's model says would be idle. If no cycle can
// be, loads and effects mostly keep the order in which they were built.
type Scheduler struct {
	dag     *runtime.DAG
	desc    *runtime.Description
	roles   *Roles
	model   *runtime.SchedModel
	classes classTable
	opcodes []*opcodeFacts // of the instructions, filled in when asked for
	err     error

	graph
	ranks   []int32 // where each phase of each stretch starts in order
	clock   clock
	isTimed bool // the model describes a processor, so it is worth a search in every cycle
	twins   twinTable

	hasLatencies bool // some result is not ready in the next cycle

	directState
	emitter
}

// A phase is a part of a stretch. A unit is in none earlier than the units that it uses.
type phase uint8

const (
	inputPhase  phase = iota // reads registers before anything can overwrite them
	bodyPhase                // in any order that the operands allow
	outputPhase              // fills physical registers, once nothing can overwrite them
	exitPhase                // leaves the block
	phases      = int32(iota)
)

// A rank is a phase of a stretch, which is what follows some number of branches.
type rank int32

func rankOf(stretch int32, p phase) rank { return rank(stretch*phases) + rank(p) }
func (r rank) stretch() int32            { return int32(uint32(r) / uint32(phases)) }
func (r rank) phase() phase              { return phase(uint32(r) % uint32(phases)) }

// window is how many places an instruction may move up.
const window = 16

// Schedule adds the instructions of a selected DAG to out. Each virtual
// register that the DAG names must be one of virtuals, which gets more.
// Equal instructions in the DAG are merged.
//
// A virtual register that it makes is defined once, or part by part. An operand
// that needs a narrower class than its value has gets a COPY, and so does a
// result in a fixed register. Ties are left to the allocator. Flags are never
// live across an instruction that changes them. A division that is needed
// only after a branch comes after it.
func (s *Scheduler) Schedule(out *List, target Target, dag *runtime.DAG, virtuals *VirtualRegs) error {
	if err := checkTarget(target); err != nil {
		return err
	}
	if err := dag.Err(); err != nil {
		return err
	}
	if opaque.Open(dag).Expect(target.Description()); dag.Err() != nil {
		return dag.Err()
	}
	s.start(target, dag)
	s.emitter.start(out, virtuals)
	if s.emitDirectly() {
		return nil
	}
	if s.err != nil {
		s.err = nil
		s.emitter.start(out, virtuals)
	}
	if s.findUnits(); s.err == nil {
		s.placeUnits()
		s.clock.start(s.model)
		if s.isTimed {
			s.measure()
		}
		s.pickAll()
	}
	return s.err
}

func (s *Scheduler) start(target Target, dag *runtime.DAG) {
	desc, model := target.Description(), target.Model()
	if s.desc != desc || s.model != model {
		s.desc, s.roles, s.model = desc, target.Roles(), model
		s.classes, s.opcodes = classTable{desc: desc, reserved: s.roles.Reserved}, make([]*opcodeFacts, len(desc.Instructions))
		s.isTimed = len(model.Timings) > 0
		s.hasLatencies = s.isTimed || model.LoadLatency > 1
		s.classFits, s.registerFits = make([]fit, len(desc.Classes)+1), make([]fit, len(desc.Registers)+1)
	}
	s.dag, s.err = dag, nil
}

func (s *Scheduler) fail(n *runtime.SDNode, format string, args ...any) {
	if s.err == nil {
		message := fmt.Sprintf("cannot schedule t%d, %s: ", n.ID, s.desc.OpcodeName(n.Opcode)) + fmt.Sprintf(format, args...)
		s.err = &runtime.BuildError{Tag: n.Tag, Message: message}
	}
}

// placeUnits sorts s.order by stretch and phase.
func (s *Scheduler) placeUnits() {
	var last int32
	hasGuards := opaque.Open(s.dag).MayGuardDivision()
	for _, i := range s.order {
		unit := &s.items[i]
		s.placeEarliest(unit, !hasGuards)
		last = max(last, unit.rank.stretch())
	}
	if last > 0 {
		s.sink(hasGuards)
	}
	s.unsorted, s.ranks = append(s.unsorted[:0], s.order...), flat.Zeroed(s.ranks, int((last+1)*phases+1))
	for _, i := range s.unsorted {
		s.ranks[s.items[i].rank+1]++
	}
	for i := 1; i < len(s.ranks); i++ {
		s.ranks[i] += s.ranks[i-1]
	}
	for _, i := range s.unsorted {
		next := &s.ranks[s.items[i].rank]
		s.order[*next] = i
		*next++
	}
}

// place gives a unit the first rank, from earliest on, that is not before its phase.
func (it *item) place(earliest rank) {
	it.rank = max(earliest, rankOf(earliest.stretch(), it.phase))
	if it.next = it.rank; it.phase == exitPhase {
		it.next++
	}
}

// isConsumedBy reports whether the user of a result should stay by it. The only users of loaded values do, and
// theirs in turn. Otherwise a sum of many guarded loads would keep every term in a register until the last branch.
func (it *item) isConsumedBy(resNo uint16) bool {
	if !it.isConsumer && !it.isAccess {
		return false
	}
	v := it.node.Result(int(resNo))
	return v.Type != runtime.Chain && v.Uses() == 1
}

func (s *Scheduler) placeEarliest(unit *item, mayConsume bool) {
	var earliest rank
	for _, e := range s.inputsOf(unit) {
		input := &s.items[e.from]
		earliest = max(earliest, input.next)
		if mayConsume && !e.isOrdering && input.isConsumedBy(e.resNo) {
			unit.isConsumer = true
		}
	}
	unit.place(earliest)
}

// sink moves each pure instruction down to the first stretch that uses it. Where branches
// may guard a division, it moves all that have no chain: any of them may be or need that division.
func (s *Scheduler) sink(hasGuards bool) {
	for i := len(s.order) - 1; i >= 0; i-- {
		unit := &s.items[s.order[i]]
		if unit.firstUse-1 > unit.rank.stretch() && (unit.isPure && !unit.isConsumer || hasGuards && s.hasNoChain(unit)) {
			unit.rank = rankOf(unit.firstUse-1, bodyPhase)
		}
		use := unit.rank.stretch() + 1
		for _, e := range s.inputsOf(unit) {
			if input := &s.items[e.from]; input.firstUse == 0 || input.firstUse > use {
				input.firstUse = use
			}
		}
	}
}

// hasNoChain reports whether a unit is instructions that only their operands put in order.
func (s *Scheduler) hasNoChain(unit *item) bool {
	for n := unit.node; n != nil; n = GlueOperand(n).Node {
		if it := s.itemOf(n); it.op == nil || it.isAccess {
			return false
		}
	}
	return true
}

func (it *item) takesTime() bool { return it.op != nil && !it.isDeferred && !it.op.isCopy }

// isFree reports whether a unit emits nothing that could get in another's way.
func (it *item) isFree() bool { return it.isDeferred || it.node.Opcode == runtime.TokenFactor }

func (s *Scheduler) measure() {
	for _, i := range slices.Backward(s.order) {
		unit := &s.items[i]
		if unit.takesTime() {
			unit.height += unit.op.latency
		}
		for _, e := range s.inputsOf(unit) {
			s.items[e.from].height = max(s.items[e.from].height, unit.height)
		}
	}
}

func (s *Scheduler) pickAll() {
	lookedAt := 0
	for first := 0; first < len(s.order) && s.err == nil; {
		unit := &s.items[s.order[first]]
		if unit.isScheduled {
			first++
			continue
		}
		if first >= lookedAt && unit.rank.phase() == outputPhase {
			lookedAt = first + s.prepareExit(s.order[first:])
		}
		at, _ := s.readyAt(unit)
		if unit.rank.phase() == bodyPhase && !unit.isFree() && (s.isTimed || at > s.clock.now || len(s.flags.live) > 0) {
			unit, at = s.pick(first)
		}
		if unit.isScheduled, unit.ready = true, at; unit.takesTime() {
			s.clock.issue(unit.op.usage, at)
			unit.ready += unit.op.latency
		}
		for _, e := range s.inputsOf(unit) {
			if !e.isOrdering {
				s.items[e.from].reads++
			}
		}
		s.emitUnit(unit)
	}
}

// pick returns the unit to go next, of those in the window that starts at
// s.order[first], and the cycle in which it can.
func (s *Scheduler) pick(first int) (best *item, bestAt cycle) {
	seen := 0
	for _, i := range s.order[first:min(first+4*window, len(s.order))] {
		unit := &s.items[i]
		if seen == window || unit.rank.phase() != bodyPhase {
			break
		}
		if unit.takesTime() {
			seen++
		}
		if unit.isScheduled {
			continue
		}
		switch at, ok := s.readyAt(unit); {
		case !ok:
		case unit.isFree() || s.usesLiveFlags(unit):
			return unit, at
		case best != nil && unit.isExported && s.outlivesOperand(unit):
		case best == nil || at < bestAt || at == bestAt && unit.height > best.height:
			best, bestAt = unit, at
		}
	}
	return best, bestAt
}

// outlivesOperand reports whether a unit reads an input that others have yet to. If it
// steps a loop's counter, then to move it up would cost a copy of the old count.
func (s *Scheduler) outlivesOperand(unit *item) bool {
	for _, e := range s.inputsOf(unit) {
		input := &s.items[e.from]
		if !e.isOrdering && input.node.Opcode == runtime.CopyFromReg && input.node.Value().Uses()-int(input.reads) > 1 {
			return true
		}
	}
	return false
}

func (s *Scheduler) readyAt(unit *item) (at cycle, ok bool) {
	at = s.clock.now
	for _, e := range s.inputsOf(unit) {
		input := &s.items[e.from]
		if !input.isScheduled {
			return 0, false
		}
		// What follows only by a chain does not wait for the result.
		if !e.isOrdering {
			at = max(at, input.ready)
		}
	}
	if unit.takesTime() {
		at = s.clock.earliest(unit.op.usage, at)
	}
	return at, true
}
