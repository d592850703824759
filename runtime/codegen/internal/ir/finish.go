package ir

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A finisher holds the memory that Finish works in.
type finisher struct {
	flow flow
	renamer

	rank     []int32 // of each edge, among those that enter its destination
	params   []Value // of all blocks but the entry
	incoming []Value // from the Imm of such a parameter, its argument on each edge
	forward  []Value // what has replaced each value, or 0

	watchers []watcher
	watched  []int32 // 1 + the first watcher of each value
	pending  []Value
	swept    Value   // markLive has passed those after it
	number   []Value // what each value is in the Function; 0 if it is dead
	extents  []extent
	renumber []int32 // 1 + what each symbol is in the Function
}

// A watcher is a parameter that may become trivial when some value is replaced.
type watcher struct {
	param Value
	next  int32
}

// An extent counts a block's live Instrs, and then says where the next goes.
type extent struct{ params, body Value }

// Finish checks the draft, and overwrites f with it. The draft then needs a Reset.
func (d *Draft) Finish(f *Function) *runtime.BuildError {
	if d.isUsable() {
		d.flow.analyze(len(d.blocks), d.edges, func(b Block) Span { return d.blocks[b].out })
		d.checkEdges()
	}
	if d.err == nil {
		d.checkDominance()
	}
	if d.err == nil {
		d.gatherArguments()
		d.placeMerges()
	}
	if d.err != nil {
		return d.err
	}
	d.forward = flat.Zeroed(d.forward, len(d.instrs))
	d.rename()
	d.removeTrivialParams()
	d.markLive()
	d.emit(f)
	d.instrs, d.home, d.blocks, d.room = d.instrs[:0], d.home[:0], d.blocks[:0], 0
	return nil
}

func (d *Draft) checkEdges() {
	for _, b := range d.flow.order {
		if d.blocks[b].terminator == 0 {
			which := "the entry block"
			if b != Entry {
				which = fmt.Sprintf("block %d can be reached, but", b)
			}
			d.failAt(d.blocks[b].tag, "%s does not end with a jump, branch, switch, return or trap", which)
		}
	}
	for _, e := range d.edges {
		span := d.blocks[e.To].params
		params, args := d.instrs[span.Start:span.End], d.tables.Args(e)
		if !slices.EqualFunc(args, params, func(v Value, param Instr) bool { return d.Type(v) == param.Type }) {
			want := make([]runtime.MVT, len(params))
			for i := range params {
				want[i] = params[i].Type
			}
			given, _ := haveTypes(d.instrs, args, want)
			d.failAt(d.blocks[e.From].tag, "%s is passed to a block that takes %s", given, TypeList(want))
			return
		}
	}
}

func (d *Draft) checkDominance() {
	for _, c := range d.crossings {
		if d.flow.isReached(c.block) && !d.flow.dominates(d.home[c.value], c.block) {
			d.failAt(c.tag, "a value is used in a block that can be reached without passing its definition")
		}
	}
}

// gatherArguments files the arguments of edges under their parameters.
func (d *Draft) gatherArguments() {
	d.rank, d.params, d.incoming = flat.Zeroed(d.rank, len(d.edges)), d.params[:0], d.incoming[:0]
	for _, b := range d.flow.order[1:] {
		params := d.blocks[b].params
		for p := params.Start; p < params.End; p++ {
			d.reserveIncoming(Value(p))
		}
		if d.err != nil {
			return
		}
		for rank, e := range d.flow.in.of(int32(b)) {
			d.rank[e] = int32(rank)
			for i, arg := range d.tables.Args(d.edges[e]) {
				d.incoming[int(d.instrs[int(params.Start)+i].Imm)+rank] = arg
			}
		}
	}
}

func (d *Draft) reserveIncoming(param Value) {
	start, n := len(d.incoming), len(d.flow.in.of(int32(d.home[param])))
	if start+n > d.maxPassed {
		d.failAt(d.firstTag, "a function is limited to %d values passed between its blocks", d.maxPassed)
		return
	}
	d.instrs[param].Imm, d.params = int64(start), append(d.params, param)
	d.incoming = slices.Grow(d.incoming, n)[:start+n]
}

func (d *Draft) argumentsOf(param Value) []Value {
	return d.incoming[d.instrs[param].Imm:][:len(d.flow.in.of(int32(d.home[param])))]
}

// resolve returns what v has become.
func (d *Draft) resolve(v Value) Value {
	for d.forward[v] != 0 {
		if further := d.forward[d.forward[v]]; further != 0 {
			d.forward[v] = further
		}
		v = d.forward[v]
	}
	return v
}

// removeTrivialParams replaces each parameter whose arguments are itself and one
// other value. One with two others is looked at again only if either is replaced.
func (d *Draft) removeTrivialParams() {
	d.watchers, d.watched = d.watchers[:0], flat.Zeroed(d.watched, len(d.instrs))
	d.pending = append(d.pending[:0], d.params...)
	pending := d.pending
	for i := 0; i < len(pending); i++ {
		param := pending[i]
		if d.forward[param] != 0 {
			continue
		}
		first, second := d.twoArguments(param)
		if second == 0 {
			d.forward[param] = first
			for w := d.watched[param]; w != 0; w = d.watchers[w-1].next {
				pending = append(pending, d.watchers[w-1].param)
			}
			continue
		}
		for _, v := range [...]Value{first, second} {
			// If param is looked at again, it may still be the latest watcher of one of them.
			if w := d.watched[v]; d.instrs[v].Op == Param && (w == 0 || d.watchers[w-1].param != param) {
				d.watchers = append(d.watchers, watcher{param, w})
				d.watched[v] = int32(len(d.watchers))
			}
		}
	}
	d.pending = pending
}

func (d *Draft) twoArguments(param Value) (first, second Value) {
	for _, v := range d.argumentsOf(param) {
		if v = d.resolve(v); v != param && v != first {
			if first != 0 {
				return first, v
			}
			first = v
		}
	}
	return first, 0
}

// markLive gives a nonzero number to what effects depend on, resolves the operands of that,
// and counts it. Going backwards it meets most values after all their users.
func (d *Draft) markLive() {
	d.number, d.extents, d.pending = flat.Zeroed(d.number, len(d.instrs)), flat.Zeroed(d.extents, len(d.blocks)), d.pending[:0]
	instrs, number := d.instrs, d.number
	for v := Value(len(instrs) - 1); v > 0; v-- {
		if number[v] == 0 && (v >= d.zeros && !instrs[v].HasEffect() || !d.flow.isReached(d.home[v])) {
			continue
		}
		d.swept, number[v] = v, 1
		for d.keep(v); len(d.pending) > 0; {
			passed := d.pending[len(d.pending)-1]
			d.pending = d.pending[:len(d.pending)-1]
			d.keep(passed)
		}
	}
}

// keep counts a live value, and marks what it needs.
func (d *Draft) keep(v Value) {
	in, extent := &d.instrs[v], &d.extents[d.home[v]]
	if in.Op == Param {
		if extent.params++; v >= d.zeros {
			d.markAll(d.argumentsOf(v))
		}
		return
	}
	extent.body++
	for i, operand := range &in.Args {
		if operand == 0 {
			break
		}
		if operand < d.swept && d.forward[operand] == 0 {
			d.number[operand] = 1
		} else {
			in.Args[i] = d.mark(operand)
		}
	}
	if in.hasList() {
		d.markAll(d.tables.List(in))
	}
	if in.Op == runtime.Call || IsChecked(in.Op) {
		for r := v + 1; int(r) < len(d.instrs) && d.instrs[r].Op == Result; r++ {
			d.mark(r)
		}
	}
}

// mark makes what v has become live, and returns that.
func (d *Draft) mark(v Value) Value {
	if v = d.resolve(v); d.number[v] == 0 && v != 0 {
		if d.number[v] = 1; v > d.swept {
			d.pending = append(d.pending, v)
		}
	}
	return v
}

func (d *Draft) markAll(values []Value) {
	for i, v := range values {
		values[i] = d.mark(v)
	}
}
