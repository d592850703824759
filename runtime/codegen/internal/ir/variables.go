package ir

import (
	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

type variableState struct {
	typ runtime.MVT

	// During one visit to a block, value is what the variable holds and access its latest access.
	visit, access int32
	value         Value
}

// A variableAccess is the first read, or the last write, of a variable during one visit to a block.
type variableAccess struct {
	variable Variable
	block    Block
	value    Value // for a read, the Instr that stands in for it
	isWrite  bool
}

// NewVariable adds a variable, which holds zero until it is set.
func (d *Draft) NewVariable(t runtime.MVT) Variable {
	d.checkTypes(t)
	d.variables = append(d.variables, variableState{typ: t})
	return Variable(len(d.variables))
}

func (d *Draft) stateOf(v Variable) *variableState {
	if uint(v-1) >= uint(len(d.variables)) {
		d.Failf("this function has no variable %d", v)
	}
	if !d.isOpen() {
		return nil
	}
	return &d.variables[v-1]
}

// Get returns what v holds at this point.
func (d *Draft) Get(v Variable) Value {
	state := d.stateOf(v)
	if state == nil {
		return 0
	}
	if state.visit != d.visit {
		state.visit, state.access = d.visit, int32(len(d.accesses))
		state.value, _ = d.place(variable, state.typ, d.current)
		d.accesses = append(d.accesses, variableAccess{v - 1, d.current, state.value, false})
	}
	return state.value
}

// Set makes v hold value from this point.
func (d *Draft) Set(v Variable, value Value) {
	state := d.stateOf(v)
	if state == nil {
		return
	}
	if t := d.Type(value); t != state.typ {
		d.Failf("a variable of type %s cannot be set to a value of type %s", state.typ, t)
		return
	}
	if d.operand(value); state.visit == d.visit && d.accesses[state.access].isWrite {
		d.accesses[state.access].value = value
	} else {
		state.visit, state.access = d.visit, int32(len(d.accesses))
		d.accesses = append(d.accesses, variableAccess{v - 1, d.current, value, true})
	}
	state.value = value
}

// A merge is a parameter that a variable needs.
type merge struct {
	variable Variable
	param    Value
}

// A renamer holds the memory that turns variables into values.
type renamer struct {
	frontier            frontier
	byVariable, byBlock groups // of accesses
	merges              []merge
	mergesByBlock       groups
	marks               []blockMarks
	work                []Block
	undo                []overwritten
}

type blockMarks struct {
	writes, merges Variable // 1 + the last variable that the block was found to write, and to merge
	earliest       int32    // no path from it leads to a block that has an earlier place
}

// An overwritten is a value that a variable gets back on leaving a subtree of dominators.
type overwritten struct {
	variable Variable
	value    Value
	until    int32
}

// placeMerges adds parameters at the iterated dominance frontier of each variable's writes.
func (d *Draft) placeMerges() {
	d.merges, d.marks = d.merges[:0], flat.Zeroed(d.marks, len(d.blocks))
	d.frontier.reset(&d.flow)
	d.findEarliest()
	d.byVariable.sort(len(d.variables), len(d.accesses), func(i int) int32 {
		if !d.flow.isReached(d.accesses[i].block) {
			return -1
		}
		return int32(d.accesses[i].variable)
	})
	for v := range Variable(len(d.variables)) {
		scope, lastRead, work := d.scopeOf(v)
		for len(work) > 0 && d.err == nil {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; b == scope || d.marks[b].earliest > lastRead {
				continue // Its frontier is outside the scope, or leads to no read.
			}
			for _, join := range d.frontier.take(b) {
				marks := &d.marks[join]
				if marks.merges == v+1 || marks.earliest > lastRead || join == scope || !d.flow.dominates(scope, join) {
					continue
				}
				param, _ := d.place(Param, d.variables[v].typ, join)
				d.reserveIncoming(param)
				marks.merges, d.merges = v+1, append(d.merges, merge{v, param})
				if marks.writes != v+1 {
					work = append(work, join)
				}
			}
		}
		d.work = work
		d.frontier.restore()
	}
}

// findEarliest takes each run of blocks that backward edges span to be one cycle.
func (d *Draft) findEarliest() {
	g := &d.flow
	for end := len(g.order); end > 0; {
		start := int32(end - 1)
		for i := start; i >= start; i-- {
			out := g.nodes[g.order[i]].out
			for _, e := range d.edges[out.Start:out.End] {
				start = min(start, g.nodes[e.To].place)
			}
		}
		for _, b := range g.order[start:end] {
			d.marks[b].earliest = start
		}
		end = int(start)
	}
}

// scopeOf returns a block that writes v and strictly dominates its reads, so that
// v is dead elsewhere, or else the entry; the place of the last block that reads it;
// and, if there is one, the blocks that write it.
func (d *Draft) scopeOf(v Variable) (scope Block, lastRead int32, writers []Block) {
	scope, lastRead, writers = NoBlock, -1, d.work[:0]
	accesses := d.byVariable.of(int32(v))
	for _, i := range accesses {
		a := &d.accesses[i]
		if !a.isWrite {
			lastRead = max(lastRead, d.flow.nodes[a.block].place)
		} else if d.marks[a.block].writes != v+1 {
			d.marks[a.block].writes, writers = v+1, append(writers, a.block)
			if scope == NoBlock || d.flow.dominates(a.block, scope) {
				scope = a.block
			}
		}
	}
	if lastRead < 0 || scope == NoBlock {
		return Entry, lastRead, writers[:0]
	}
	for _, i := range accesses {
		if a := &d.accesses[i]; !a.isWrite && (a.block == scope || !d.flow.dominates(scope, a.block)) {
			return Entry, lastRead, writers
		}
	}
	return scope, lastRead, writers
}

// rename walks the dominator tree, forwards each read to the value last written,
// and gives the merges their arguments.
func (d *Draft) rename() {
	g := &d.flow
	d.byBlock.sort(len(d.blocks), len(d.accesses), func(i int) int32 { return int32(d.accesses[i].block) })
	d.mergesByBlock.sort(len(d.blocks), len(d.merges), func(i int) int32 { return int32(d.home[d.merges[i].param]) })
	for i := range d.variables {
		d.variables[i].value = d.zeros + Value(d.variables[i].typ-runtime.I1)
	}
	undo := d.undo[:0]
	for _, b := range g.treeOrder {
		subtree := g.nodes[b].dominated
		for ; len(undo) > 0 && undo[len(undo)-1].until <= subtree.Start; undo = undo[:len(undo)-1] {
			d.variables[undo[len(undo)-1].variable].value = undo[len(undo)-1].value
		}
		write := func(v Variable, value Value) {
			undo = append(undo, overwritten{v, d.variables[v].value, subtree.End})
			d.variables[v].value = value
		}
		for _, i := range d.mergesByBlock.of(int32(b)) {
			write(d.merges[i].variable, d.merges[i].param)
		}
		for _, i := range d.byBlock.of(int32(b)) {
			if a := &d.accesses[i]; a.isWrite {
				write(a.variable, d.resolve(a.value))
			} else {
				d.forward[a.value] = d.variables[a.variable].value
			}
		}
		for e := d.blocks[b].out.Start; e < d.blocks[b].out.End; e++ {
			for _, i := range d.mergesByBlock.of(int32(d.edges[e].To)) {
				m := d.merges[i]
				d.incoming[d.instrs[m.param].Imm+int64(d.rank[e])] = d.variables[m.variable].value
			}
		}
	}
	d.undo = undo
}
