package invent

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// operand returns any value of type t.
func (b *builder) operand(t runtime.MVT) sample.Ref {
	switch choice := b.below(16); {
	case t == runtime.Other:
		return b.block()
	case choice < 6:
		return b.input(t)
	case choice < 12:
		return b.earlier(t)
	case choice < 14 && isFloat(t):
		return b.leaf(runtime.ConstantFP, t, b.floatBits(t))
	case !b.isInteger(t):
		return b.input(t)
	case choice < 14:
		return b.constant(t, b.integer(t))
	}
	// Some of its bits are known.
	op, k := pick(b.gene, runtime.And, runtime.Or, runtime.Shl, runtime.Srl, runtime.Sra), b.integer(t)
	if op == runtime.And || op == runtime.Or {
		return b.op(op, t, b.earlier(t), b.constant(t, k))
	}
	return b.shift(op, b.earlier(t), int64(uint64(k)%uint64(b.info(t).Bits)))
}

func (b *builder) shift(op runtime.Opcode, x sample.Ref, count int64) sample.Ref {
	return b.op(op, b.Type(x), x, b.constant(b.countType(b.Type(x)), count))
}

// countType returns the type that the patterns have for the count of a shift of t.
func (b *builder) countType(t runtime.MVT) runtime.MVT {
	count, ok := b.counts[t]
	if !ok {
		count = t
		for _, p := range b.byType[t] {
			if p.Source.Op.Number == runtime.Shl && p.Source.Children[1].Types[0].Number != runtime.NoType {
				count = p.Source.Children[1].Types[0].Number
			}
		}
		b.counts[t] = count
	}
	return count
}

// symbolic returns the address of a slot, a symbol or a pool entry.
func (b *builder) symbolic(op runtime.Opcode, t runtime.MVT) sample.Ref {
	switch op {
	case runtime.GlobalAddress, runtime.TargetGlobalAddress:
		offset := pick(b.gene, int64(0), 0, 8, -8, 4096)
		return b.Add(sample.Node{Op: op, Types: []runtime.MVT{t}, Symbol: pick(b.gene, "a", "b"), Imm: offset})
	case runtime.ConstantPool, runtime.TargetConstantPool:
		return b.leaf(op, t, b.integer(runtime.I64))
	default:
		return b.leaf(op, t, int64(b.below(3)))
	}
}

// address returns a sum of the kind that a ComplexPattern takes apart. If op is set, that is at its root.
func (b *builder) address(t runtime.MVT, op runtime.Opcode, depth int) sample.Ref {
	if !b.isInteger(t) {
		return b.operand(t)
	}
	if op == runtime.NoOpcode && depth > 0 {
		op = pick(b.gene, runtime.NoOpcode, runtime.Add, runtime.Add, runtime.Add, runtime.Add, runtime.Shl, runtime.Mul, runtime.Or)
	}
	if op == runtime.NoOpcode && t == b.sub.Pointer && b.oneIn(4) {
		op = pick(b.gene, runtime.FrameIndex, runtime.GlobalAddress, runtime.ConstantPool)
	}
	term := func() sample.Ref { return b.address(t, runtime.NoOpcode, depth-1) }
	switch op {
	case runtime.NoOpcode:
		return b.operand(t)
	case runtime.Shl:
		return b.shift(op, term(), int64(1+b.below(4)))
	case runtime.Mul:
		return b.op(op, t, term(), b.constant(t, int64(2+b.below(9))))
	case runtime.Or:
		return b.op(op, t, b.shift(runtime.Shl, term(), int64(1+b.below(3))), b.constant(t, int64(1+b.below(8))))
	case runtime.Constant:
		return b.constant(t, b.integer(t))
	case runtime.Add:
		if !b.oneIn(2) {
			return b.op(op, t, term(), b.constant(t, b.integer(t)))
		}
	}
	if op.IsLeaf() {
		return b.symbolic(op, t)
	}
	info, _ := b.sub.Desc.Node(op)
	n := sample.Node{Op: op, Types: []runtime.MVT{t}}
	for range info.Operands {
		n.Operands = append(n.Operands, term())
	}
	if info.Properties.Has(runtime.HasMemOperand) {
		n.Mem.Type = t
	}
	return b.node(n)
}
