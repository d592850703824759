package translate

import (
	"math"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// An operand is an entry of WebAssembly's stack, with what is known of it.
type operand struct {
	// most is a constant's bits. For any other integer it is a bound on the low 32 bits.
	most  uint64
	value codegen.Value // none for a constant, which is built where it is used
	typ   runtime.MVT   // i1 for a comparison that has not yet been needed as an i32

	// Steps of an address's computation are put off, as an access may absorb them.
	extended bool   // value is an i32 or i1, to be zero-extended
	addend   uint16 // to be added after that

	// If local is not 0, value has the low half of what that local held after so many writes.
	local, writes uint32 // local is 1 + its index
}

func (o operand) isConstant() bool { return o.value == 0 }

// A local is the state of one of the function's locals.
type local struct {
	held     operand // what it holds, during stretch
	stretch  int32
	variable codegen.Variable
	writes   uint32
	reach    uint64 // so many bytes from the address that it holds are known to be in bounds

	// That address as an i64, and in the process, while Translator.homeValue is home.
	wide, pointer, home codegen.Value
}

func (t *Translator) push(v codegen.Value) { t.pushAtMost(v, math.MaxUint32) }

func (t *Translator) pushAtMost(v codegen.Value, most uint64) {
	t.operands = append(t.operands, operand{value: v, typ: t.b.Type(v), most: most})
}

func (t *Translator) pushConstant(typ runtime.MVT, bits uint64) {
	t.operands = append(t.operands, operand{typ: typ, most: bits})
}

func (t *Translator) pop() operand {
	o := t.operands[len(t.operands)-1]
	t.operands = t.operands[:len(t.operands)-1]
	return o
}

func (t *Translator) value(o operand) codegen.Value {
	switch {
	case o.isConstant():
		return t.b.ConstantBits(o.typ, o.most)
	case o.typ == i1:
		return t.b.Convert(runtime.ZeroExtend, i32, o.value)
	case o.extended:
		o.value = t.b.Convert(runtime.ZeroExtend, i64, o.value)
	}
	if o.addend != 0 {
		return t.b.BinaryImm(runtime.Add, o.value, int64(o.addend))
	}
	return o.value
}

// widen returns an i32 as an unsigned i64.
func (t *Translator) widen(o operand) codegen.Value {
	if o.isConstant() {
		return t.b.ConstantBits(i64, o.most)
	}
	if o.typ == i1 {
		return t.b.Convert(runtime.ZeroExtend, i64, o.value)
	}
	return t.b.Convert(runtime.ZeroExtend, i64, t.value(o))
}

func (t *Translator) popValue() codegen.Value { return t.value(t.pop()) }

// topValues returns the last n operands. The slice is valid until the next call.
func (t *Translator) topValues(n int) []codegen.Value {
	t.args = t.args[:0]
	for _, o := range t.operands[len(t.operands)-n:] {
		t.args = append(t.args, t.value(o))
	}
	return t.args
}

func (t *Translator) popValues(n int) []codegen.Value {
	values := t.topValues(n)
	t.operands = t.operands[:len(t.operands)-n]
	return values
}

// popCondition pops an i32 and returns whether it is not zero.
func (t *Translator) popCondition() codegen.Value {
	o := t.pop()
	if o.typ == i1 {
		return o.value
	}
	return t.b.SetCC(runtime.SetNE, t.value(o), t.b.Constant(i32, 0))
}

func (t *Translator) local(index uint32) *local {
	l := &t.locals[index]
	if l.variable == 0 {
		l.variable = t.b.NewVariable(machineType(t.body.Local(index)))
		t.touched = append(t.touched, index)
	}
	return l
}

func (t *Translator) getLocal(index uint32) {
	l := t.local(index)
	if l.stretch != t.stretch {
		t.push(t.b.Get(l.variable))
		l.held, l.stretch = t.pop(), t.stretch
	}
	l.held.local, l.held.writes = index+1, l.writes
	t.operands = append(t.operands, l.held)
}

func (t *Translator) setLocal(index uint32) {
	l := t.local(index)
	o := t.pop()
	v, reach := t.value(o), t.reachOf(o)
	if t.b.Set(l.variable, v); o.extended && t.b.Type(o.value) != i1 || o.addend != 0 {
		o = operand{value: v, typ: o.typ, most: o.most}
	}
	*l = local{held: o, stretch: t.stretch, variable: l.variable, writes: l.writes + 1}
	if reach > 0 {
		t.raiseReach(l, reach)
	}
}

// reachOf returns how many bytes from the address in o are known to be in bounds.
func (t *Translator) reachOf(o operand) uint64 {
	if l := t.source(o); l != nil && l.reach > uint64(o.addend) {
		return l.reach - uint64(o.addend)
	}
	return 0
}

// source returns the local that still holds o.value, or nil.
func (t *Translator) source(o operand) *local {
	if o.local == 0 || t.locals[o.local-1].writes != o.writes {
		return nil
	}
	return &t.locals[o.local-1]
}
