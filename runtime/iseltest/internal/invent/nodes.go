package invent

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

func (b *builder) leaf(op runtime.Opcode, t runtime.MVT, imm int64) sample.Ref {
	return b.Add(sample.Node{Op: op, Types: []runtime.MVT{t}, Imm: imm})
}

func (b *builder) op(op runtime.Opcode, t runtime.MVT, operands ...sample.Ref) sample.Ref {
	return b.Add(sample.Node{Op: op, Types: []runtime.MVT{t}, Operands: operands})
}

func (b *builder) info(t runtime.MVT) *runtime.TypeInfo { return b.sub.Desc.Type(t) }

func (b *builder) isInteger(t runtime.MVT) bool {
	return b.info(t).Kind == runtime.Integer && b.info(t).Lanes == 0
}

func isFloat(t runtime.MVT) bool { return t == runtime.F32 || t == runtime.F64 }

func (b *builder) constant(t runtime.MVT, value int64) sample.Ref {
	return b.leaf(runtime.Constant, t, wrap(value, b.info(t).Bits))
}

func (b *builder) virtual(t runtime.MVT) sample.Ref {
	b.registers++
	return b.leaf(runtime.Register, t, int64(runtime.Virtual(b.registers-1)))
}

// isPromoted reports whether values of t enter and leave the DAG in a wider register.
func (b *builder) isPromoted(t runtime.MVT) bool {
	return runtime.I1 <= t && t < b.sub.Pointer && b.sub.ClassOf(t) == runtime.NoClass && b.Legalizes
}

func (b *builder) input(t runtime.MVT) sample.Ref {
	if b.isPromoted(t) {
		return b.op(runtime.Truncate, t, b.input(b.sub.Pointer))
	}
	return b.share(b.Add(sample.Node{Op: runtime.CopyFromReg, Types: []runtime.MVT{t, runtime.Chain}, Operands: []sample.Ref{{}, b.virtual(t)}}))
}

func (b *builder) share(v sample.Ref) sample.Ref {
	b.values = append(b.values, v)
	return v
}

// earlier returns a value that something has made already, the newest for the simplest choice.
func (b *builder) earlier(t runtime.MVT) sample.Ref {
	var found []sample.Ref
	for _, v := range slices.Backward(b.values) {
		if b.Type(v) == t {
			found = append(found, v)
		}
	}
	back := b.byte()
	if len(found) == 0 {
		return b.input(t)
	}
	v := found[min(int(back%8), int(back/32))%len(found)]
	if back&8 == 0 { // Otherwise it is an output too, and so has a second use.
		b.outputs = slices.DeleteFunc(b.outputs, func(o sample.Ref) bool { return o == v })
	}
	return v
}

// give makes the values of a piece's root available.
func (b *builder) give(root sample.Ref) {
	for i, t := range b.Nodes[root.Node].Types {
		if v := (sample.Ref{Node: root.Node, Result: i}); t > runtime.Other && (i == 0 || !b.oneIn(4)) {
			b.outputs = append(b.outputs, b.share(v))
		}
	}
}

// flush copies the outputs to registers.
func (b *builder) flush() {
	for _, v := range b.outputs {
		if b.isPromoted(b.Type(v)) {
			v = b.op(pick(b.gene, runtime.ZeroExtend, runtime.SignExtend, runtime.AnyExtend), b.sub.Pointer, v)
		}
		b.chain = b.op(runtime.CopyToReg, runtime.Chain, b.join(), b.virtual(b.Type(v)), v)
	}
	b.outputs = nil
}

// join returns a chain that follows all that has been made.
func (b *builder) join() sample.Ref {
	switch len(b.reads) {
	case 0:
	case 1:
		b.chain = b.reads[0]
	default:
		b.chain = b.op(runtime.TokenFactor, runtime.Chain, b.reads...)
	}
	b.reads = nil
	return b.chain
}

func endsBlock(op runtime.Opcode) bool {
	return op == runtime.Br || op == runtime.BrInd || op == runtime.BrTable || op == runtime.Return || op == runtime.Trap
}

// node adds n, with the chain, glue and list of operands that its opcode calls for.
func (b *builder) node(n sample.Node) sample.Ref {
	props := b.sub.Desc.Properties(n.Op)
	if endsBlock(n.Op) || n.Op == runtime.BrCond && b.mayEnd {
		b.flush()
		b.hasEnded, b.isBroken = true, b.isBroken || !b.mayEnd
	}
	var glue []sample.Ref
	switch {
	case n.Op == runtime.BrTable:
		for range 1 + b.below(4) {
			n.Operands = append(n.Operands, b.block())
		}
	case n.Op == runtime.Call || n.Op == runtime.Return:
		var registers []sample.Ref
		registers, glue = b.pass(b.below(3))
		n.Operands = append(n.Operands, registers...)
	case props.Has(runtime.InGlue) || props.Has(runtime.OptInGlue) && b.oneIn(2):
		glue = b.glued(b.virtual(b.sub.Pointer), b.input(b.sub.Pointer), nil)
	}
	n.Types = slices.Clone(n.Types)
	chain := sample.Ref{Node: -1, Result: len(n.Types)}
	isRead := n.Op == runtime.Load && !n.Mem.Volatile && b.oneIn(2)
	if props.Has(runtime.HasChain) {
		if !isRead {
			b.join()
		}
		n.Operands, n.Types = slices.Insert(n.Operands, 0, b.chain), append(n.Types, runtime.Chain)
	}
	if props.Has(runtime.OutGlue) {
		n.Types = append(n.Types, runtime.Glue)
	}
	n.Operands = append(n.Operands, glue...)
	b.isBroken = b.isBroken || len(n.Types) == 0
	if len(n.Types) == 0 {
		return sample.Ref{}
	}
	made := b.Add(n)
	if chain.Node = made.Node; isRead {
		b.reads = append(b.reads, chain)
	} else if props.Has(runtime.HasChain) {
		b.chain = chain
	}
	if n.Op == runtime.Call && b.oneIn(2) {
		b.takeResult(made)
	}
	return made
}

func (b *builder) block() sample.Ref {
	return b.leaf(runtime.BasicBlock, runtime.Other, int64(1+b.below(4)))
}

// glued copies v to a register, and returns the glue of that.
func (b *builder) glued(register, v sample.Ref, glue []sample.Ref) []sample.Ref {
	operands := append([]sample.Ref{b.join(), register, v}, glue...)
	b.chain = b.Add(sample.Node{Op: runtime.CopyToReg, Types: []runtime.MVT{runtime.Chain, runtime.Glue}, Operands: operands})
	return []sample.Ref{{Node: b.chain.Node, Result: 1}}
}

// argumentRegisters returns some physical registers that can hold a pointer.
func (b *builder) argumentRegisters() (registers []runtime.Reg) {
	if class := b.sub.Desc.Class(b.sub.ClassOf(b.sub.Pointer)); class != nil {
		for _, r := range class.Registers {
			if len(registers) < 3 && !slices.Contains(b.sub.Selector.Roles().Reserved, r) && !b.sub.Desc.Register(r).Constant {
				registers = append(registers, r)
			}
		}
	}
	return registers
}

// pass puts values in physical registers, for a call or a return.
func (b *builder) pass(count int) (registers, glue []sample.Ref) {
	t, physical := b.sub.Pointer, b.argumentRegisters()
	var values []sample.Ref
	for _, r := range physical[:min(count, len(physical))] {
		values, registers = append(values, b.earlier(t)), append(registers, b.leaf(runtime.Register, t, int64(r)))
	}
	for i, v := range values {
		glue = b.glued(registers[i], v, glue)
	}
	return registers, glue
}

func (b *builder) takeResult(call sample.Ref) {
	t, physical := b.sub.Pointer, b.argumentRegisters()
	if len(physical) == 0 {
		return
	}
	result := b.Add(sample.Node{
		Op: runtime.CopyFromReg, Types: []runtime.MVT{t, runtime.Chain, runtime.Glue},
		Operands: []sample.Ref{b.chain, b.leaf(runtime.Register, t, int64(physical[0])), {Node: call.Node, Result: 1}},
	})
	b.chain, b.outputs = sample.Ref{Node: result.Node, Result: 1}, append(b.outputs, b.share(result))
}

func (b *builder) store(address sample.Ref) {
	t := b.sub.Pointer
	b.node(sample.Node{Op: runtime.Store, Operands: []sample.Ref{b.earlier(t), address}, Mem: runtime.MemOperand{Type: t}})
}

// interlude adds an effect that folds must not be moved across.
func (b *builder) interlude() {
	switch b.below(4) {
	case 0, 1:
		b.store(b.earlier(b.sub.Pointer))
	case 2:
		b.flush()
	default:
		b.node(sample.Node{Op: runtime.Call, Operands: []sample.Ref{b.earlier(b.sub.Pointer)}})
	}
}
