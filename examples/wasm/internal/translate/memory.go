package translate

import (
	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// A check records that a bounds check has raised a local's reach. A memory never
// shrinks, so that holds until the local is written or a path without the check joins.
type check struct {
	offset int // of the instruction
	local  *local
	before uint64 // the local's reach, while it had so many writes
	writes uint32
}

// forgetChecks undoes the checks from an offset on.
func (t *Translator) forgetChecks(offset int) {
	for n := len(t.checks); n > 0 && t.checks[n-1].offset >= offset; n-- {
		if c := t.checks[n-1]; c.local.writes == c.writes {
			c.local.reach = c.before
		}
		t.checks = t.checks[:n-1]
	}
}

// forgetWrittenInLoop is told that a loop starts. A later iteration may find other values in the locals that it writes.
func (t *Translator) forgetWrittenInLoop() {
	const deepest = 6 // so that no instruction is read more often than that
	if len(t.checks) == 0 || t.loopDepth > deepest {
		t.forgetChecks(0)
		return
	}
	for body, depth := t.body, 0; depth >= 0; {
		switch body.Next(&t.ahead); t.ahead.Op {
		case module.Block, module.Loop, module.If:
			depth++
		case module.End:
			depth--
		case module.LocalSet, module.LocalTee:
			if l := &t.locals[t.ahead.Index]; l.reach > 0 {
				l.reach, l.writes = 0, l.writes+1
			}
		}
	}
}

// raiseReach notes that from here on so many bytes at l are in bounds.
func (t *Translator) raiseReach(l *local, reach uint64) {
	t.checks = append(t.checks, check{t.in.Offset, l, l.reach, l.writes})
	l.reach = reach
}

// base returns the address of the memory's first byte.
func (t *Translator) base() codegen.Value {
	if t.unit.Imported(module.MemoryKind) > 0 {
		return t.b.Load(i64, t.home(), MemoryAddress)
	}
	return t.home()
}

// limit returns the memory's size less reach, which has a limit.
func (t *Translator) limit(reach uint64) codegen.Value {
	return t.b.Load(i64, t.base(), limitOffset(reach))
}

// pointer traps unless width bytes at address + offset are in the memory, and returns where they are.
func (t *Translator) pointer(address operand, offset, width uint64) (codegen.Value, Offset) {
	isSafe := address.most+offset+width <= t.unit.leastSize
	if isSafe && address.isConstant() {
		return t.base(), Offset(address.most + offset)
	}
	l := t.source(address)
	if l != nil && l.reach > 0 && t.unit.sparesLastPage { // The addend cannot make it wrap around.
		offset, address.addend = offset+uint64(address.addend), 0
	}
	if l == nil || address.addend != 0 {
		l, t.unnamed = &t.unnamed, local{}
	}
	if l.home != t.home() {
		l.home, l.wide = t.home(), t.widen(address)
		l.pointer = t.b.Binary(runtime.Add, t.base(), l.wide)
	}
	if reach := offset + width; !isSafe && reach > l.reach {
		t.checkBounds(l.wide, reach)
		if l != &t.unnamed {
			t.raiseReach(l, reach)
		}
	}
	return l.pointer, Offset(offset)
}

func (t *Translator) checkBounds(address codegen.Value, reach uint64) {
	if !hasLimit(reach) {
		address, reach = t.b.BinaryImm(runtime.Add, address, int64(reach)), 0
	}
	// The comparison is signed, as the limits of an empty memory are negative.
	t.b.TrapIf(t.b.SetCC(runtime.SetGT, address, t.limit(reach)), MemoryBounds)
}

func integerOfWidth(bytes uint64) runtime.MVT {
	return [...]runtime.MVT{1: runtime.I8, 2: runtime.I16, 4: i32, 8: i64}[bytes]
}

// access translates a load or a store.
func (t *Translator) access(in *module.Instr) {
	width := in.Op.Width()
	if in.Op >= module.I32Store {
		value := t.popValue()
		pointer, offset := t.pointer(t.pop(), in.Bits, width)
		if in.Op <= module.F64Store {
			t.b.Store(value, pointer, offset)
		} else {
			t.b.TruncStore(value, pointer, offset, integerOfWidth(width))
		}
		return
	}
	pointer, offset := t.pointer(t.pop(), in.Bits, width)
	op, typ := in.Op, machineType(in.Op.Result())
	if op == module.I64Load && t.body.OpAt(t.body.Offset()) == module.I32WrapI64 { // as for each of Go's pointers
		t.body.Next(in)
		typ = i32
	}
	switch op {
	case module.I32Load, module.I64Load, module.F32Load, module.F64Load:
		t.push(t.b.Load(typ, pointer, offset))
	case module.I32Load8S, module.I32Load16S, module.I64Load8S, module.I64Load16S, module.I64Load32S:
		t.push(t.b.ExtLoad(typ, pointer, offset, integerOfWidth(width), runtime.SignExt))
	default:
		t.pushAtMost(t.b.ExtLoad(typ, pointer, offset, integerOfWidth(width), runtime.ZeroExt), 1<<(8*width)-1)
	}
}
