package randomfunc

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// maxDepth is how deep counted loops nest.
const maxDepth = 2

// countedLoop makes a loop of the shape that a compiler improves: it has one way in and
// one way back, invariants, and accesses at addresses that are linear in its counter.
func (f *function) countedLoop() {
	rounds, start, step := 1+f.Int64N(4), f.Int64N(5)-2, pick[int64](f.generator, 1, 1, 2, -1)
	// Each of these is a constant, or a value that only a run shows to be the same.
	number := func(n int64) codegen.Value {
		if f.oneIn(2) {
			return f.Constant(runtime.I64, n)
		}
		memory := f.GlobalAddress(MemorySymbol)
		f.Store(f.Constant(runtime.I64, n), memory, 16)
		return f.ExtLoad(runtime.I64, memory, 16, runtime.I8, runtime.SignExt)
	}
	first, by, scale := number(start), number(step), number(pick[int64](f.generator, 1, 3, 4, 8, 24, -8))
	x, y := f.operand(runtime.I64).Value, f.operand(runtime.I64).Value
	top, done := f.NewBlock(runtime.I64), f.NewBlock()
	f.Jump(top, first)
	f.SetBlock(top)
	counter := f.BlockParam(top, 0)
	f.pool = append(slices.Clip(f.pool), value{counter, runtime.I64, true})
	f.keep(value{f.Binary(pick(f.generator, runtime.Mul, runtime.Xor, runtime.Sub), x, y), runtime.I64, true})
	for range f.IntN(4) {
		f.stepThrough(counter, scale)
	}
	if f.depth++; f.oneIn(2) {
		f.statements()
	}
	f.depth--
	f.settle()
	next := f.Binary(runtime.Add, counter, by)
	last, end := pick(f.generator, next, counter), start+step*rounds
	f.BranchWith(f.SetCC(runtime.SetNE, last, f.Constant(runtime.I64, end)), codegen.Edge{Block: top, Args: []codegen.Value{next}}, codegen.Edge{Block: done})
	f.SetBlock(done)
}

// stepThrough loads or stores near the middle of memory, at a multiple of a small counter.
func (f *function) stepThrough(counter, scale codegen.Value) {
	index := f.BinaryImm(runtime.Add, counter, f.Int64N(3)-1)
	if f.oneIn(2) {
		index = f.Binary(runtime.Mul, index, scale)
	} else {
		index = f.BinaryImm(runtime.Shl, index, f.Int64N(5))
	}
	offset := pick[int64](f.generator, 0, 8, 2040, MemorySize/2, -2048)
	address := f.Binary(runtime.Add, f.BinaryImm(runtime.Add, f.GlobalAddress(MemorySymbol), MemorySize/2-offset), index)
	if t := max(f.anyType(), runtime.I8); f.oneIn(2) {
		f.Store(f.exact(f.operand(t)), address, offset)
	} else {
		f.keep(value{f.Load(t, address, offset), t, true})
	}
}
