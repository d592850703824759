package meaning

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

func (r *run) operand(e edge) operand {
	switch {
	case e.op == runtime.Register:
		r.touchRegister(runtime.Reg(e.imm), false)
		return operand{value: r.Get(runtime.Reg(e.imm), e.types[0])}
	case e.isImmediate():
		return operand{value: value{Type: e.types[0], Bits: uint64(e.imm)}, isImmediate: true}
	}
	_, isAddress := e.place()
	values := r.values[e.index]
	return operand{value: values[e.result], isAddress: isAddress, origin: values}
}

func (r *run) value(e edge) value {
	if e.isImmediate() {
		return r.values[e.index][0]
	}
	return r.operand(e).value
}

// execute returns the values of n, and then any that its meaning hides.
func (r *run) execute(n *node) (results []value) {
	switch {
	case n.op == runtime.EntryToken || n.op == runtime.TokenFactor || n.op == runtime.Register:
		return nil
	case n.op.IsLeaf():
		results = r.keep(r.leaf(n))
	case n.op == runtime.CopyFromReg:
		results = r.keep(r.copyFrom(n))
	case n.op == runtime.CopyToReg:
		reg, v := runtime.Reg(n.operands[0].imm), r.value(n.operands[1])
		r.touchRegister(reg, true)
		r.Set(reg, v)
		r.copied[reg] = write{v, n}
	case n.op < runtime.FirstTargetNode:
		results = r.genericNode(n)
	case r.isStandard(n.op):
		results = r.keep(r.standard(n))
	default:
		results = r.targetNode(n)
	}
	for i, t := range n.types {
		if i == len(results) {
			results = append(results, interp.Undefined(t))
		}
		if t != runtime.Other {
			results[i] = r.settle(resize(results[i], t))
		}
	}
	return results
}

func (r *run) leaf(n *node) value {
	t := n.types[0]
	if place, ok := n.place(); ok {
		return interp.Bits(r.pointer, r.world.address(place))
	}
	switch {
	case n.op == runtime.Undef:
		return interp.Undefined(t)
	case t == runtime.Other:
		return value{Type: t, Bits: uint64(n.imm)}
	}
	return interp.Int(t, n.imm)
}

func (r *run) copyFrom(n *node) value {
	reg := runtime.Reg(n.operands[0].imm)
	if n.chains[0].op != runtime.EntryToken || n.glue != nil {
		r.touchRegister(reg, false)
		return r.Get(reg, n.types[0])
	}
	// It reads what the register held at the start, whenever it runs.
	registers, stages := r.registers, r.stages
	r.registers, r.stages = nil, nil
	v := r.Get(reg, n.types[0])
	r.registers, r.stages = registers, stages
	return v
}

func (r *run) genericNode(n *node) []value {
	in := r.take(len(n.operands))
	for i, e := range n.operands {
		in[i] = r.value(e)
	}
	switch op := n.op; {
	case isChecked(op):
		return r.keep(r.operate(op, n.types[0], in), interp.Overflows(op, n.types[1], in[0], in[1]))
	case op <= runtime.Select:
		return r.keep(r.operate(op, n.types[0], in))
	case op < runtime.AtomicFence:
		return r.keep(r.access(op, first(n.types), n.mem, in))[:len(n.types)]
	}
	info, _ := r.table.desc.Node(n.op)
	r.further = append(r.further, in[info.Operands:]...)
	r.control(n.op, in[:info.Operands])
	return nil
}

// standard runs one of the instructions that every target has.
func (r *run) standard(n *node) value {
	roles, t := r.target.Roles(), first(n.types)
	if n.op == roles.ImplicitDef || len(n.operands) == 0 {
		return interp.Undefined(t)
	}
	x := r.value(n.operands[0])
	if n.op == roles.Copy || n.op == roles.CopyToClass {
		return x
	}
	index := n.operands[len(n.operands)-1].imm - 1
	if index < 0 || index >= int64(len(r.table.header.SubRegs)) || !isWithinWord(r.table.header.SubRegs[index]) {
		panic(stop{unstated("a part of a register whose size and offset are not known")})
	}
	part := r.table.header.SubRegs[index]
	if n.op == roles.ExtractSubReg {
		return extract(x, part.Offset, t)
	}
	whole, from := resize(x, t), n.operands[1]
	if n.op == roles.SubRegToReg {
		// It only claims that the other bits are so. A copy may come to nothing, and then clears none.
		whole = interp.Undefined(t)
		if r.isWrittenWhole(from) && (part.ClearsAbove || !r.hasClearingPart) {
			whole = interp.Bits(t, 0)
		}
	}
	return insert(whole, r.value(from), part.Offset, part.Size)
}

// isWrittenWhole reports whether a real instruction has written the register that holds e.
func (r *run) isWrittenWhole(e edge) bool {
	info := r.table.desc.Instruction(e.op)
	if info == nil || r.isStandard(e.op) {
		return false
	}
	if e.result > 0 || !r.table.header.MayKeepAbove[info.Name] {
		return true
	}
	tied := slices.IndexFunc(info.Ins, func(in runtime.OperandInfo) bool { return in.TiedTo == 1 })
	return tied >= 0 && tied < len(e.operands) && r.isWrittenWhole(e.operands[tied])
}

func (r *run) targetNode(n *node) []value {
	operands := r.operands[:0]
	for _, e := range n.operands {
		operands = append(operands, r.operand(e))
	}
	r.operands = operands
	d := r.table.opcodes[n.op]
	if r.expands(n.op) && (d == nil || r.style.expands) {
		return r.expand(n, operands)
	}
	results, given := r.instruction(d, operands, n.types)
	if info := r.table.desc.Instruction(n.op); info != nil && n.results[len(n.results)-1].Type == runtime.Glue {
		for i := len(info.Outs); i < min(given, len(info.Outs)+len(info.Defs)); i++ {
			if info.Properties&runtime.IsCall == 0 {
				r.Set(info.Defs[i-len(info.Outs)], results[i])
			}
		}
	}
	return results
}
