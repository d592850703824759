package randomfunc

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// A function is one being generated.
type function struct {
	*generator
	routine
	callees []routine
	calls   int // how many more it may have

	blocks    []block // the last returns
	variables []variable
	slots     []area
	fuel      codegen.Variable // how many more edges may lead backwards
	checksum  codegen.Variable
	stop      codegen.Block // one that only traps, or the entry if there is none yet
	depth     int           // of counted loops

	pool   []value // what the current block can use
	unused []value // of those, what nothing has used
}

type block struct {
	codegen.Block
	params []runtime.MVT
}

type variable struct {
	codegen.Variable
	typ runtime.MVT
}

// function fills blocks in order. Edges lead forwards at will, and backwards while
// there is fuel, so loops overlap and have several entries.
func (g *generator) function(r routine, callees []routine) (*codegen.Function, error) {
	g.Reset(r.name, r.signature)
	f := &function{generator: g, routine: r, callees: callees, calls: g.IntN(5)}
	f.prologue()
	for range 1 + g.IntN(g.size/2) {
		params := g.typeList(pick(g, 0, 0, 2, 6))
		f.blocks = append(f.blocks, block{g.NewBlock(params...), params})
	}
	first := f.edge(0)
	f.settle()
	g.Jump(first.Block, first.Args...)

	everywhere := slices.Clip(f.pool)
	for i, b := range f.blocks {
		g.SetBlock(b.Block)
		f.pool = everywhere
		for j, t := range b.params {
			f.keep(value{Value: g.BlockParam(b.Block, j), typ: t})
		}
		f.statements()
		f.terminate(i)
	}
	return g.Finish()
}

func (f *function) prologue() {
	f.fuel, f.checksum = f.NewVariable(runtime.I32), f.NewVariable(runtime.I64)
	f.Set(f.fuel, f.Constant(runtime.I32, f.Int64N(9)))
	for i := 0; f.name == Main && i < f.Pinned; i++ {
		f.WritePinned(i, f.constant(runtime.I64).Value)
	}
	for i, t := range f.signature.Params {
		f.keep(value{f.Param(i), t, true})
	}
	for range f.IntN(3) {
		f.newSlot()
	}
	for range f.IntN(f.size + 1) {
		t := f.anyType()
		v := variable{f.NewVariable(t), t}
		if f.variables = append(f.variables, v); !f.oneIn(8) {
			f.Set(v.Variable, pick(f.generator, f.operand, f.load)(t).Value)
		}
	}
	f.statements()
}

func (f *function) statements() {
	for range f.IntN(pick(f.generator, 1, 4, 8, f.size+1)) {
		f.tag++
		f.SetTag(f.tag)
		switch n := f.IntN(42); {
		case n == 40:
			f.divide()
		case n == 41 && f.depth < maxDepth:
			f.countedLoop()
		case n < 3:
			f.store()
		case n < 4:
			f.atomic()
		case n < 7 && f.calls > 0 && len(f.callees) > 0:
			f.call()
		case n < 8:
			f.TrapIf(f.seldom(), codegen.FirstUserTrap+codegen.TrapCode(f.IntN(3)))
		case n < 9 && f.Pinned > 0:
			f.keep(value{f.ReadPinned(f.IntN(f.Pinned)), runtime.I64, true})
			f.WritePinned(f.IntN(f.Pinned), f.operand(runtime.I64).Value)
		case n < 10 && f.Pinned > 0:
			f.throughPinned()
		case n < 11:
			f.permute()
		case n < 12:
			f.checkLimit()
		case n < 14 && f.Pinned > 0: // With no write near it, what follows may read the register itself.
			f.keep(value{f.ReadPinned(f.IntN(f.Pinned)), runtime.I64, true})
			f.keep(f.compute(f.anyType()))
		case n < 20 && len(f.variables) > 0:
			v := pick(f.generator, f.variables...)
			f.Set(v.Variable, f.compute(v.typ).Value)
		default:
			f.keep(f.compute(f.anyType()))
		}
	}
}

// permute passes values round among variables, which makes cycles of moves on edges.
func (f *function) permute() {
	t := f.anyType()
	var last codegen.Variable
	for _, v := range f.variables {
		if v.typ != t || f.oneIn(3) {
			continue
		}
		if last != 0 {
			x, y := f.Get(last), f.Get(v.Variable)
			f.Set(last, y)
			f.Set(v.Variable, x)
		}
		last = v.Variable
	}
}

// seldom returns a condition that is usually 0.
func (f *function) seldom() codegen.Value {
	t := pick(f.generator, runtime.I32, runtime.I64)
	x := f.operand(t).Value
	if f.oneIn(16) {
		return f.compare().Value
	}
	if f.oneIn(2) {
		return f.SetCC(runtime.SetUGT, f.BinaryImm(runtime.And, f.BinaryImm(runtime.Xor, x, 0x55), 0xff), f.Constant(t, 0xf8))
	}
	return f.SetCC(runtime.SetEQ, x, f.ConstantBits(t, f.Uint64()))
}

func (f *function) call() {
	f.calls--
	callee := pick(f.generator, f.callees...)
	args := f.exactOperands(callee.signature.Params)
	var results []codegen.Value
	if f.oneIn(3) {
		results = f.CallIndirect(f.GlobalAddress(callee.name), callee.signature, args...)
	} else {
		results = f.Call(callee.name, callee.signature, args...)
	}
	for i, v := range results {
		f.keep(value{v, callee.signature.Results[i], true})
	}
}

func (f *function) exactOperands(types []runtime.MVT) (values []codegen.Value) {
	for _, t := range types {
		values = append(values, f.exact(f.operand(t)))
	}
	return values
}

// settle adds most unused values to the checksum, so that a wrong one is seen.
func (f *function) settle() {
	for _, v := range f.unused {
		if !f.oneIn(8) {
			f.observe(v)
		}
	}
	f.unused = f.unused[:0]
}

func (f *function) observe(v value) {
	x := f.exact(v)
	if isFloat(v.typ) {
		x = f.Convert(runtime.Bitcast, sameWidth(v.typ), x)
	}
	sum := f.BinaryImm(runtime.Mul, f.Get(f.checksum), 31)
	f.Set(f.checksum, f.Binary(runtime.Add, sum, f.resize(x, runtime.I64)))
}

func (f *function) edge(to int) codegen.Edge {
	e := codegen.Edge{Block: f.blocks[to].Block}
	for _, t := range f.blocks[to].params {
		e.Args = append(e.Args, f.operand(t).Value)
	}
	return e
}

// terminate ends block i.
func (f *function) terminate(i int) {
	remaining := len(f.blocks) - 1 - i
	if remaining == 0 || f.oneIn(24) {
		f.epilogue()
		return
	}
	forwards := func() codegen.Edge { return f.edge(i + 1 + f.IntN(min(remaining, pick(f.generator, 1, 2, 3, 8)))) }
	backwards := func() codegen.Edge { return f.edge(i - f.IntN(min(i+1, pick(f.generator, 1, 3, 8)))) }
	next := f.edge(i + 1)
	switch f.IntN(10) {
	case 0:
		f.settle()
		f.Jump(next.Block, next.Args...)
	case 1:
		condition := f.seldom()
		if f.settle(); f.oneIn(2) {
			f.BranchWith(condition, f.trapEdge(), next)
		} else {
			f.BranchWith(f.BinaryImm(runtime.Xor, condition, 1), next, f.trapEdge())
		}
	case 2, 3:
		f.switchTo(next, forwards, backwards)
	case 4, 5, 6:
		condition, back := f.burnFuel(), backwards()
		if f.oneIn(3) {
			condition = f.Binary(runtime.And, condition, f.compare().Value)
		}
		f.settle()
		f.BranchWith(condition, back, next)
	default:
		condition, edges := f.operand(runtime.I1), [2]codegen.Edge{next, forwards()}
		if !f.oneIn(3) {
			condition = f.compare()
		}
		f.settle()
		first := f.IntN(2)
		f.BranchWith(condition.Value, edges[first], edges[1-first])
	}
}

// trapEdge returns one to a block that only traps, which others may lead to.
func (f *function) trapEdge() codegen.Edge {
	if f.stop == codegen.Entry || f.oneIn(2) {
		here := f.Block()
		f.stop = f.NewBlock()
		f.SetBlock(f.stop)
		f.Trap(codegen.FirstUserTrap)
		f.SetBlock(here)
	}
	return codegen.Edge{Block: f.stop}
}

// burnFuel returns whether an edge may lead backwards.
func (f *function) burnFuel() codegen.Value {
	left := f.BinaryImm(runtime.Sub, f.Get(f.fuel), 1)
	f.Set(f.fuel, left)
	f.pool = append(f.pool, value{left, runtime.I32, true})
	return f.SetCC(runtime.SetGT, left, f.Constant(runtime.I32, 0))
}

func (f *function) switchTo(otherwise codegen.Edge, forwards, backwards func() codegen.Edge) {
	t := f.integerType()
	index, loops := f.operand(t).Value, t != runtime.I1 && f.oneIn(2)
	if t != runtime.I1 && !f.oneIn(6) {
		index = f.BinaryImm(runtime.And, index, pick[int64](f.generator, 3, 7, 15))
	}
	if loops {
		index = f.Select(f.burnFuel(), index, f.Constant(t, -1))
	}
	var table []codegen.Edge
	for i := range f.IntN(pick(f.generator, 4, 4, 10, 10, 20, 80)) {
		switch {
		case f.oneIn(32):
			table = append(table, f.trapEdge())
		case i > 0 && f.oneIn(3):
			table = append(table, pick(f.generator, table...))
		case loops && f.oneIn(3):
			table = append(table, backwards())
		default:
			table = append(table, forwards())
		}
	}
	if len(table) > 0 && !loops && f.oneIn(4) {
		table[0], otherwise = otherwise, f.trapEdge()
	}
	f.settle()
	f.SwitchWith(index, table, otherwise)
}

func (f *function) epilogue() {
	results := f.exactOperands(f.signature.Results)
	f.settle()
	for _, v := range f.variables {
		if !f.oneIn(4) {
			f.observe(value{Value: f.Get(v.Variable), typ: v.typ})
		}
	}
	memory := f.GlobalAddress(MemorySymbol)
	f.Store(f.Binary(runtime.Add, f.Load(runtime.I64, memory, 0), f.Get(f.checksum)), memory, 0)
	f.Return(results...)
}
