package translate

import (
	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// Compilers use memory.copy and memory.fill for every size, so there are three ways to do them.
const (
	mostInline    = 64  // a constant length up to this is a few loads and stores
	mostInRoutine = 512 // any up to this is a loop; beyond it Go's speed repays the call
)

// BulkOps returns the instructions that have a routine; see [Translator.Routine].
func BulkOps() []module.Op { return []module.Op{module.MemoryCopy, module.MemoryFill} }

func routineName(op module.Op) string {
	if op == module.MemoryCopy {
		return "memory.copy"
	}
	return "memory.fill"
}

func routineSignature() codegen.Signature {
	return codegen.Signature{Params: []runtime.MVT{i64, i64, i64}}
}

func (t *Translator) bulk(op module.Op) {
	b := &t.b
	length, source, destination := t.pop(), t.pop(), t.pop()
	if length.isConstant() && 0 < length.most && length.most <= mostInline {
		t.inlineBulk(op, destination, source, length.most)
		return
	}
	to, from, n := t.widen(destination), t.widen(source), t.widen(length)
	last := to
	if op == module.MemoryCopy {
		last = b.Binary(runtime.UMax, to, from)
	}
	b.TrapIf(b.SetCC(runtime.SetGT, b.Binary(runtime.Add, last, n), t.limit(0)), MemoryBounds)
	t.returned(b.Call(routineName(op), routineSignature(), to, from, n))
}

// repeatByte returns an i64 whose every byte is the lowest of x.
func (t *Translator) repeatByte(x codegen.Value) codegen.Value {
	return t.b.BinaryImm(runtime.Mul, t.b.BinaryImm(runtime.And, x, 0xff), 0x0101010101010101)
}

func (t *Translator) loadBytes(address codegen.Value, offset Offset, width uint64) codegen.Value {
	if width == WordSize {
		return t.b.Load(i64, address, offset)
	}
	return t.b.ExtLoad(i64, address, offset, integerOfWidth(width), runtime.ZeroExt)
}

// inlineBulk moves pieces of one width, of which the last may overlap the one before.
// It loads them all first, as the source may overlap the destination.
func (t *Translator) inlineBulk(op module.Op, destination, source operand, length uint64) {
	width := uint64(WordSize)
	for width > length {
		width /= 2
	}
	var buffer [mostInline / WordSize]codegen.Value
	pieces := buffer[:(length+width-1)/width]
	offset := func(piece int) Offset { return Offset(min(uint64(piece)*width, length-width)) }
	to, toOffset := t.pointer(destination, 0, length)
	if op == module.MemoryCopy {
		from, fromOffset := t.pointer(source, 0, length)
		for i := range pieces {
			pieces[i] = t.loadBytes(from, fromOffset+offset(i), width)
		}
	} else {
		pattern := t.repeatByte(t.widen(source))
		for i := range pieces {
			pieces[i] = pattern
		}
	}
	for i, v := range pieces {
		t.b.TruncStore(v, to, toOffset+offset(i), integerOfWidth(width))
	}
}

// Routine builds, in the memory of out, the function that the module's code calls for one
// of [BulkOps]. It takes the instruction's operands, which are in bounds.
func (t *Translator) Routine(op module.Op, out *codegen.Function) error {
	t.reset(routineName(op), routineSignature())
	b := &t.b
	destination, source, length := b.Param(0), b.Param(1), b.Param(2)
	when := func(cc runtime.CondCode, x, y codegen.Value, then func()) {
		yes, no := b.NewBlock(), b.NewBlock()
		b.Branch(b.SetCC(cc, x, y), yes, no)
		t.continueIn(yes)
		then()
		b.Return()
		t.continueIn(no)
	}
	when(runtime.SetUGT, length, b.Constant(i64, mostInRoutine), func() {
		t.push(destination)
		t.push(source)
		t.push(length)
		t.callBuiltin(op, 0, 0, 3)
	})
	for _, width := range []uint64{WordSize, 1} {
		when(runtime.SetUGE, length, b.ConstantBits(i64, width), func() {
			to := b.Binary(runtime.Add, t.base(), destination)
			first, last := b.Constant(i64, 0), b.BinaryImm(runtime.Sub, length, int64(width))
			if op == module.MemoryFill {
				pattern := t.repeatByte(source)
				t.storePieces(to, first, last, int64(width), func(codegen.Value) codegen.Value { return pattern })
				return
			}
			from := b.Binary(runtime.Add, t.base(), source)
			load := func(at codegen.Value) codegen.Value { return t.loadBytes(b.Binary(runtime.Add, from, at), 0, width) }
			when(runtime.SetULT, b.Binary(runtime.Sub, destination, source), length, func() {
				t.storePieces(to, last, first, -int64(width), load)
			})
			t.storePieces(to, first, last, int64(width), load)
		})
	}
	b.Return()
	return b.FinishInto(out)
}

// storePieces builds a loop that stores a piece at each step from the offset start
// towards end, and then one at end, which it gets before any store can change it.
func (t *Translator) storePieces(to, start, end codegen.Value, step int64, piece func(at codegen.Value) codegen.Value) {
	b, before := &t.b, runtime.SetLT
	if step < 0 {
		before = runtime.SetGT
	}
	store := func(value, at codegen.Value) {
		b.TruncStore(value, b.Binary(runtime.Add, to, at), 0, integerOfWidth(uint64(max(step, -step))))
	}
	final, loop, done := piece(end), b.NewBlock(i64), b.NewBlock()
	goOn := func(at codegen.Value) {
		b.BranchWith(b.SetCC(before, at, end), codegen.Edge{Block: loop, Args: []codegen.Value{at}}, codegen.Edge{Block: done})
	}
	goOn(start)
	t.continueIn(loop)
	at := b.BlockParam(loop, 0)
	store(piece(at), at)
	goOn(b.BinaryImm(runtime.Add, at, step))
	t.continueIn(done)
	store(final, end)
}
