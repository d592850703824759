package kernels

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// A kernel is a function being built, with its parameters. Its methods are C's statements.
type kernel struct {
	*codegen.Builder
	a, b, c, n value
}

func (k *kernel) long(n int64) value { return k.Constant(i64, n) }

func (k *kernel) variable(initial value) codegen.Variable {
	v := k.NewVariable(k.Type(initial))
	k.Set(v, initial)
	return v
}

func (k *kernel) update(v codegen.Variable, op runtime.Opcode, operand value) {
	k.Set(v, k.Binary(op, k.Get(v), operand))
}

func (k *kernel) at(array, index value, element runtime.MVT) value {
	if element != i8 {
		index = k.BinaryImm(runtime.Mul, index, int64(element.Bits()/8))
	}
	return k.Binary(runtime.Add, array, index)
}

func (k *kernel) get(array, index value, t runtime.MVT) value {
	return k.Load(t, k.at(array, index, t), 0)
}

func (k *kernel) byteAt(array, index value, t runtime.MVT) value {
	return k.ExtLoad(t, k.at(array, index, i8), 0, i8, runtime.ZeroExt)
}

func (k *kernel) set(array, index, v value) { k.Store(v, k.at(array, index, k.Type(v)), 0) }

func (k *kernel) leaveUnless(condition value, done codegen.Block) {
	next := k.NewBlock()
	k.Branch(condition, next, done)
	k.SetBlock(next)
}

func (k *kernel) while(condition func() value, body func(done codegen.Block)) {
	test, done := k.NewBlock(), k.NewBlock()
	k.Jump(test)
	k.SetBlock(test)
	k.leaveUnless(condition(), done)
	body(done)
	k.Jump(test)
	k.SetBlock(done)
}

func (k *kernel) count(from, to value, body func(i value)) {
	i := k.variable(from)
	k.while(func() value { return k.SetCC(runtime.SetLT, k.Get(i), to) }, func(codegen.Block) {
		body(k.Get(i))
		k.update(i, runtime.Add, k.long(1))
	})
}

func (k *kernel) when(condition value, then, otherwise func()) {
	other, done := k.NewBlock(), k.NewBlock()
	k.leaveUnless(condition, other)
	then()
	k.Jump(done)
	k.SetBlock(other)
	otherwise()
	k.Jump(done)
	k.SetBlock(done)
}
