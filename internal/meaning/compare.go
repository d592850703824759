package meaning

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// A difference is the first thing in which two runs disagree, with the node of each that had a part in it.
type difference struct {
	what, want, got string
	earlier, later  *node
}

// root returns the value of the DAG, if it has one and got that far.
func (r *run) root() (v value, ok bool) {
	if root := r.graph.root; r.exit.Kind == FallsThrough && root.result < len(root.types) && root.types[root.result] != runtime.Other {
		return r.value(root), true
	}
	return value{}, false
}

// definesSomething reports whether a wrong translation could disagree with r.
func (r *run) definesSomething() bool {
	isDefined := func(w write) bool { return w.value.Undefined != ones(w.value.Type.Bits()) }
	root, hasRoot := r.root()
	last := r.stages[len(r.stages)-1]
	return !r.metUndefined || len(r.stages) > 1 || r.exit.Kind != FallsThrough || hasRoot && isDefined(write{value: root}) ||
		slices.ContainsFunc(slices.Collect(maps.Values(last.stored)), isDefined) ||
		slices.ContainsFunc(slices.Collect(maps.Values(r.copied)), isDefined)
}

// compare returns how got does something that want does not allow, or nil.
func compare(want, got *run) *difference {
	if got.err != nil {
		return &difference{what: "the run", want: "without fault", got: got.err.Error(), later: got.node}
	}
	// Each run's last checkpoint is its only one that is not a call.
	for i, w := range want.stages {
		if d := compareCheckpoints(want, got, i, w, got.stages[i]); d != nil {
			return d
		}
	}
	if w, ok := want.root(); ok {
		g, ok := got.root()
		if !ok || !allows(w, g) {
			return &difference{"the result", show(w), show(g), want.graph.root.node, got.graph.root.node}
		}
	}
	for _, reg := range slices.Sorted(maps.Keys(want.copied)) {
		t := want.copied[reg].value.Type
		if w, g := want.Get(reg, t), got.Get(reg, t); !allows(w, g) {
			return &difference{want.registerName(reg), show(w), show(g), want.copied[reg].by, got.copied[reg].by}
		}
	}
	if d := compareFootprints(want, got); d != nil {
		return d
	}
	if kept := got.orders | got.table.header.Kept; want.orders&^kept != 0 {
		d := &difference{what: orderKept, want: spellOrders(want.orders), got: spellOrders(kept)}
		if i := slices.IndexFunc(want.graph.nodes, (*node).mayKeepOrders); i >= 0 {
			d.earlier = want.graph.nodes[i]
		}
		return d
	}
	return nil
}

func (w *world) spellExit(e Exit) string {
	if e.Kind == Jumps || e.Kind == Calls {
		return [...]string{Jumps: "a jump to ", Calls: "a call of "}[e.Kind] + w.spell(e.Address)
	}
	return [...]string{FallsThrough: "the end of the block", Returns: "a return", Traps: "a trap"}[e.Kind]
}

func compareCheckpoints(want, got *run, calls int, w, g checkpoint) *difference {
	if w.exit != g.exit {
		d := &difference{"the way out", want.world.spellExit(w.exit), want.world.spellExit(g.exit), w.by, g.by}
		if g.exit.Kind == FallsThrough {
			d.later = nil
		}
		return d
	}
	if !slices.EqualFunc(w.passed, g.passed, allows) {
		return &difference{"what " + want.world.spellExit(w.exit) + " passes", fmt.Sprint(w.passed), fmt.Sprint(g.passed), w.by, g.by}
	}
	addresses := slices.AppendSeq(slices.Collect(maps.Keys(w.stored)), maps.Keys(g.stored))
	slices.Sort(addresses)
	for _, at := range addresses {
		if x, y := want.byteAt(w.stored, cell{calls, at}), got.byteAt(g.stored, cell{calls, at}); !allows(x, y) {
			return &difference{fmt.Sprintf("the byte at %#x", at), show(x), show(y), w.stored[at].by, g.stored[at].by}
		}
	}
	return nil
}

// compareFootprints finds an access to memory that want does not touch, and so need not be mapped.
func compareFootprints(want, got *run) *difference {
	for _, a := range got.accesses {
		if a.register {
			continue
		}
		for i := range a.size {
			if at := a.at + i; !slices.ContainsFunc(want.accesses, func(b access) bool { return b.covers(at, a.writes) }) {
				verb := "read"
				if a.writes {
					verb = "written"
				}
				return &difference{what: fmt.Sprintf("the byte at %#x", at), want: "not " + verb, got: verb, later: a.by}
			}
		}
	}
	return nil
}

// covers reports whether a makes it safe to read or write a byte. An atomic update may take in its whole aligned word.
func (a access) covers(at uint64, writes bool) bool {
	const word = 8
	if a.by.mem.Ordering != runtime.NotAtomic && a.by.op != runtime.AtomicLoad && !a.register && a.at/word == at/word {
		return true
	}
	return !a.register && at-a.at < a.size && (a.writes || !writes)
}
