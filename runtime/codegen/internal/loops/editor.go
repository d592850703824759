package loops

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// An editor collects changes to a function's operations, and then makes a copy
// with all of them. The graph of blocks stays as it is.
type editor struct {
	source   *ir.Function
	instrs   []ir.Instr // the source's until the first change; then a copy, with the new ones at the end
	isEdited bool
	tag      runtime.Tag // of what is added

	own        []ir.Instr
	uses       []int32 // by value
	isPlaced   []bool  // by value: it is among insertions
	insertions []addition
	arguments  []addition
	pending    []ir.Value

	number []ir.Value // what each value is in result
	result ir.Function
}

// An addition is a value to go before an operation of the source, or at the end of an edge's arguments.
type addition struct {
	where int32
	value ir.Value
}

// maxShared is how many of the latest additions share looks at.
const maxShared = 64

func (e *editor) begin(f *ir.Function) {
	e.source, e.instrs, e.isEdited = f, f.Instrs, false
	e.insertions, e.arguments = e.insertions[:0], e.arguments[:0]
}

func (e *editor) edit() {
	if e.isEdited {
		return
	}
	e.instrs, e.isEdited = append(slices.Grow(e.own[:0], len(e.instrs)+maxShared), e.instrs...), true
	e.uses, e.isPlaced = flat.Zeroed(e.uses, len(e.instrs)), flat.Zeroed(e.isPlaced, len(e.instrs))
	for v := range e.instrs {
		e.use(e.instrs[v].Operands()...)
	}
	e.use(e.source.Lists...)
}

func (e *editor) use(values ...ir.Value) {
	for _, v := range values {
		e.uses[v]++
	}
}

func (e *editor) isConstant(v ir.Value) bool { return e.instrs[v].Op == runtime.Constant }

func (e *editor) isMoved(v ir.Value) bool { return e.isEdited && e.isPlaced[v] }

// isDropped reports whether v is address arithmetic that has lost its last use.
func (e *editor) isDropped(v ir.Value) bool {
	switch e.instrs[v].Op {
	case runtime.Constant, runtime.Add, runtime.Sub, runtime.Mul, runtime.Shl:
		return e.isEdited && e.uses[v] == 0
	}
	return false
}

// count changes the uses of values. An operation's operands count as used only while it is not dropped.
func (e *editor) count(change int32, values ...ir.Value) {
	for e.pending = append(e.pending[:0], values...); len(e.pending) > 0; {
		v := e.pending[len(e.pending)-1]
		e.pending = e.pending[:len(e.pending)-1]
		wasDropped := e.isDropped(v)
		if e.uses[v] += change; e.isDropped(v) != wasDropped {
			e.pending = append(e.pending, e.instrs[v].Operands()...)
		}
	}
}

func (e *editor) replace(v ir.Value, in ir.Instr) {
	e.edit()
	e.count(+1, in.Operands()...)
	e.count(-1, e.instrs[v].Operands()...)
	e.instrs[v] = in
}

// move puts v, which must not have been moved, just before an operation of the source.
func (e *editor) move(v, before ir.Value) {
	e.edit()
	e.isPlaced[v], e.insertions = true, append(e.insertions, addition{int32(before), v})
}

// add returns a new parameter or piece of address arithmetic.
func (e *editor) add(in ir.Instr, before ir.Value) ir.Value {
	e.edit()
	v := ir.Value(len(e.instrs))
	in.Tag = e.tag
	e.instrs, e.uses, e.isPlaced = append(e.instrs, in), append(e.uses, 0), append(e.isPlaced, false)
	e.move(v, before)
	return v
}

// share is add, unless the same has lately been put in the same place.
func (e *editor) share(in ir.Instr, before ir.Value) ir.Value {
	for _, a := range e.insertions[max(0, len(e.insertions)-maxShared):] {
		if in.Tag = e.instrs[a.value].Tag; a.where == int32(before) && e.instrs[a.value] == in {
			return a.value
		}
	}
	return e.add(in, before)
}

// pass adds an argument to an edge.
func (e *editor) pass(edge int32, v ir.Value) {
	e.count(+1, v)
	e.arguments = append(e.arguments, addition{edge, v})
}

func (e *editor) finish() *ir.Function {
	f, out := e.source, &e.result
	if e.isEdited {
		old := *out
		*out = *f
		out.Blocks, out.Edges, out.Lists, out.Instrs = old.Blocks, old.Edges, old.Lists, old.Instrs
		out.Blocks, out.Edges = append(out.Blocks[:0], f.Blocks...), append(out.Edges[:0], f.Edges...)
		out.Lists, out.Instrs = append(out.Lists[:0], f.Lists...), append(out.Instrs[:0], ir.Instr{})
		e.copyInstrs()
		e.copyArguments()
		f, e.own = out, e.instrs
	}
	e.source, e.instrs = nil, nil
	return f
}

func inOrder(additions []addition) []addition {
	slices.SortStableFunc(additions, func(x, y addition) int { return cmp.Compare(x.where, y.where) })
	return additions
}

func (e *editor) copyInstrs() {
	out, pending := &e.result, inOrder(e.insertions)
	e.number, out.Instrs = flat.Zeroed(e.number, len(e.instrs)), slices.Grow(out.Instrs, len(e.instrs))
	for b, from := range e.source.Blocks {
		to := &out.Blocks[b]
		to.First = ir.Value(len(out.Instrs))
		to.Body = to.First
		for v := from.First; v < from.End; v++ {
			for ; len(pending) > 0 && pending[0].where == int32(v); pending = pending[1:] {
				e.copyInstr(pending[0].value, to)
			}
			if !e.isPlaced[v] {
				e.copyInstr(v, to)
			}
		}
		to.End = ir.Value(len(out.Instrs))
	}
}

func (e *editor) copyInstr(v ir.Value, block *ir.BasicBlock) {
	if e.isDropped(v) {
		return
	}
	in := e.instrs[v]
	if in.Op == ir.Param {
		block.Body++
	}
	in.Args = [3]ir.Value{e.number[in.Args[0]], e.number[in.Args[1]], e.number[in.Args[2]]}
	e.number[v], e.result.Instrs = ir.Value(len(e.result.Instrs)), append(e.result.Instrs, in)
}

func (e *editor) copyArguments() {
	out := &e.result
	for i, a := range inOrder(e.arguments) {
		edge := &out.Edges[a.where]
		if i == 0 || e.arguments[i-1].where != a.where { // Its list moves to the end, where it can grow.
			start := int32(len(out.Lists))
			out.Lists = append(out.Lists, out.Args(*edge)...)
			edge.Args.Start = start
		}
		out.Lists = append(out.Lists, a.value)
		edge.Args.End = int32(len(out.Lists))
	}
	for i, v := range out.Lists {
		out.Lists[i] = e.number[v]
	}
}
