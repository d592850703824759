package invent

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// An instance is a pattern's source on its way to being nodes.
type instance struct {
	*builder
	named map[string]sample.Ref
	depth int // how many instances it is within

	shifted  int     // the width of what is shifted, while its count is made
	previous []int64 // the constants that were chosen freely

	rival  *plain.Node // what another pattern has at the next place, or nil
	rivals *instance   // makes that where this pattern leaves the place open

	// A near miss goes wrong at the node of one number, parents first, or has one type for another.
	countdown int
	from, to  runtime.MVT
}

const maxDepth = 2

func (b *builder) pattern(p, rival *plain.Pattern, misses bool) {
	in := &instance{builder: b, named: map[string]sample.Ref{}, countdown: -1}
	if nodes := slices.Collect(p.Source.All()); misses {
		in.countdown = b.below(len(nodes))
		if n := nodes[in.countdown]; b.oneIn(4) && len(n.Types) > 0 && len(b.sub.Types) > 0 {
			in.countdown, in.from, in.to = -1, b.sub.Type(n.Types[0]), pick(b.gene, b.sub.Types...)
		}
	}
	if rival != nil {
		in.rival, in.rivals = rival.Source, &instance{builder: b, named: map[string]sample.Ref{}, countdown: -1}
	}
	root := in.value(p.Source, true)
	// No DAG asks for an immediate operand to be selected.
	if b.isBroken = b.isBroken || p.Source.Op.Number.IsSelected(); b.isBroken || b.hasEnded {
		return
	}
	if n := b.Nodes[root.Node]; n.Op >= runtime.FirstTargetNode && slices.Contains(n.Types, runtime.Glue) && (len(n.Types) == 1 || b.oneIn(2)) {
		b.glued(b.virtual(b.sub.Pointer), b.input(b.sub.Pointer), []sample.Ref{{Node: root.Node, Result: len(n.Types) - 1}})
	}
	switch {
	case misses:
		b.give(root)
	case slices.ContainsFunc(p.Source.Checks, isUnused) || len(p.Results) > 0 && p.Results[0] < 0:
	case slices.Contains(p.Results, -1):
		b.outputs = append(b.outputs, b.share(root))
	default:
		b.give(root)
	}
}

func isUnused(c *plain.Check) bool { return slices.Equal(c.Uses, []int{0}) }

func (in *instance) retyped(t plain.Type) runtime.MVT {
	if number := in.sub.Type(t); number != in.from || number == runtime.Other {
		return number
	}
	return in.to
}

func (in *instance) value(n *plain.Node, isRoot bool) sample.Ref {
	misses := in.countdown == 0
	in.countdown--
	if v, ok := in.named[n.Name]; ok && !misses {
		return v
	}
	var types []runtime.MVT
	for _, t := range n.Types {
		types = append(types, in.retyped(t))
	}
	var v sample.Ref
	rival := in.rival
	switch {
	case rival != nil && (isOpen(n) && !isOpen(rival) || n.Op.Number == runtime.Constant && rival.Kind == plain.Integer):
		v = in.rivals.value(rival, false)
	case n.Kind == plain.Operation && !n.Op.Number.IsLeaf():
		v = in.operation(n, types, isRoot, misses)
	case len(types) == 0:
		in.isBroken = true
	default:
		v = in.terminal(n, types[0], isRoot, misses)
	}
	if n.Name != "" {
		in.named[n.Name] = v
	}
	if rival != nil && rival.Name != "" {
		in.rivals.named[rival.Name] = v
	}
	return v
}

func (in *instance) terminal(n *plain.Node, t runtime.MVT, isRoot, misses bool) sample.Ref {
	switch n.Kind {
	case plain.Operation:
		return in.leafOperation(n, t, misses)
	case plain.Integer:
		return in.number(n, t, misses)
	case plain.Condition:
		if misses {
			return in.condition()
		}
		return in.leaf(runtime.Condition, runtime.Other, n.Int)
	case plain.ValueType:
		if misses {
			return in.valueType()
		}
		return in.leaf(runtime.ValueType, runtime.Other, int64(in.sub.Type(n.Named)))
	case plain.AllOnes, plain.AllZeros:
		return in.splat(t, n.Kind == plain.AllOnes, misses)
	case plain.Complex:
		op := runtime.NoOpcode
		if len(n.Roots) > 0 && (isRoot || !in.oneIn(2)) {
			op = pick(in.gene, n.Roots...).Number
		} else if n.HasChain {
			op = runtime.Load
		}
		return in.address(t, op, 2)
	default:
	}
	// Code may want anything of a value, so try what other patterns make.
	if len(n.Checks) > 0 && in.depth < maxDepth && !in.oneIn(4) {
		if p := in.enabled(in.byType[t]); p != nil && !p.Source.Op.Number.IsSelected() {
			inner := &instance{builder: in.builder, named: map[string]sample.Ref{}, depth: in.depth + 1, countdown: -1}
			return inner.value(p.Source, false)
		}
	}
	return in.operand(t)
}

func (in *instance) number(n *plain.Node, t runtime.MVT, misses bool) sample.Ref {
	switch {
	case !in.isInteger(t):
		in.isBroken = in.isBroken || t == in.to
		return in.leaf(runtime.TargetConstant, in.sub.Pointer, n.Int)
	case misses && in.oneIn(4):
		return in.input(t)
	case misses && in.oneIn(2):
		return in.constant(t, n.Int^1<<in.below(min(in.info(t).Bits, 64)))
	case misses:
		return in.constant(t, n.Int+pick(in.gene, int64(1), -1))
	}
	return in.constant(t, n.Int)
}

func (b *builder) condition() sample.Ref {
	last := runtime.SetUGE
	if b.oneIn(3) {
		last = runtime.SetUO
	}
	return b.leaf(runtime.Condition, runtime.Other, int64(b.below(int(last)+1)))
}

func (b *builder) valueType() sample.Ref {
	return b.leaf(runtime.ValueType, runtime.Other, int64(pick(b.gene, runtime.I8, runtime.I16, runtime.I32, runtime.I64, runtime.I1)))
}

func (in *instance) leafOperation(n *plain.Node, t runtime.MVT, misses bool) sample.Ref {
	switch op := n.Op.Number; op {
	case runtime.Constant, runtime.TargetConstant:
		if !in.isInteger(t) {
			in.isBroken = in.isBroken || t == in.to
			return in.leaf(op, in.sub.Pointer, 0)
		}
		if misses && op == runtime.Constant && in.oneIn(4) {
			return in.input(t)
		}
		value := wrap(in.related(n, t, misses), in.info(t).Bits)
		in.previous = append(in.previous, value)
		return in.leaf(op, t, value)
	case runtime.ConstantFP, runtime.TargetConstantFP:
		return in.leaf(op, t, in.floatBits(t))
	case runtime.Condition:
		if n == in.pin {
			return in.leaf(op, runtime.Other, in.pinned)
		}
		return in.condition()
	case runtime.ValueType:
		return in.valueType()
	case runtime.BasicBlock:
		return in.block()
	case runtime.Register:
		return in.virtual(t)
	case runtime.Undef:
		return in.leaf(op, t, 0)
	default:
		return in.symbolic(op, t)
	}
}

// related returns a value for a constant. One with no predicate of its own may have to
// suit an earlier one, as the two counts of a funnel shift do.
func (in *instance) related(n *plain.Node, t runtime.MVT, misses bool) int64 {
	width := int64(cmp.Or(in.shifted, in.info(t).Bits))
	switch {
	case len(n.Checks) > 0 || n == in.pin || misses:
	case len(in.previous) > 0 && !in.oneIn(2):
		x := pick(in.gene, in.previous...)
		return pick(in.gene, width-x, x, width-1-x, ^x, -x, x+1, 1<<(x&63)-1, -1<<(x&63))
	case in.shifted > 0 && !in.oneIn(8):
		return int64(1+in.below(in.shifted)) % width
	}
	return in.immediate(n, t, misses)
}

func (in *instance) splat(t runtime.MVT, isOnes, misses bool) sample.Ref {
	info := in.info(t)
	if len(in.sub.Table.Splats) == 0 || info.Lanes == 0 {
		return in.input(t)
	}
	fill := int64(0)
	if isOnes != misses {
		fill = -1
	}
	var lane sample.Ref
	if in.isInteger(info.Element) {
		lane = in.constant(info.Element, fill)
	} else {
		lane = in.leaf(runtime.ConstantFP, info.Element, int64(uint64(fill)>>max(64-in.info(info.Element).Bits, 0)))
	}
	op := pick(in.gene, in.sub.Table.Splats...).Number
	if in.sub.Desc.Properties(op).Has(runtime.Variadic) {
		return in.op(op, t, slices.Repeat([]sample.Ref{lane}, info.Lanes)...)
	}
	return in.op(op, t, lane)
}

// The ways in which an operation can be a near miss.
const (
	usedTwice = iota
	storedAcross
	swapped
	sibling
	otherAccess
	missKinds
)

func (in *instance) operation(p *plain.Node, types []runtime.MVT, isRoot, misses bool) sample.Ref {
	n, miss := sample.Node{Op: p.Op.Number, Types: types}, missKinds
	props := in.sub.Desc.Properties(n.Op)
	if misses && props.Has(runtime.HasMemOperand) {
		miss = pick(in.gene, usedTwice, storedAcross, otherAccess)
	} else if misses {
		miss = pick(in.gene, usedTwice, swapped, sibling)
	}
	rival := in.rival
	for i, child := range p.Children {
		if in.rival = nil; rival != nil && len(rival.Children) == len(p.Children) && !isOpen(rival) {
			in.rival = rival.Children[i]
		}
		if in.shifted = 0; i == 1 && runtime.Shl <= n.Op && n.Op <= runtime.Rotr {
			in.shifted = in.info(types[0]).Bits
		}
		n.Operands = append(n.Operands, in.value(child, false))
	}
	if in.isBroken {
		return sample.Ref{}
	}
	in.settle(&n)
	if props.Has(runtime.HasMemOperand) || slices.ContainsFunc(p.Checks, func(c *plain.Check) bool { return c.Memory != nil }) {
		n.Mem = in.access(&n, p.Checks, miss == otherAccess)
	} else if n.Op >= runtime.FirstTargetNode && props.Has(runtime.HasChain) && len(p.Checks) > 0 {
		// An intrinsic does not say that it has an access, but its predicate may ask about one.
		n.Mem.Type = pick(in.gene, runtime.I32, runtime.I8, runtime.I16, runtime.I64)
	}
	switch {
	case miss == swapped && len(n.Operands) > 1 && n.Op != runtime.AtomicFence: // A fence has no such form.
		n.Operands[0], n.Operands[1] = n.Operands[1], n.Operands[0]
	case miss == sibling && runtime.Add < n.Op && n.Op < runtime.Bitcast:
		n.Op += pick(in.gene, 1, ^runtime.Opcode(0))
	}
	v := in.node(n)
	switch {
	case isRoot || in.isBroken:
	case miss == storedAcross && len(n.Operands) > 0 && in.Type(n.Operands[0]) == in.sub.Pointer:
		in.store(n.Operands[0])
	case miss == usedTwice:
		in.outputs = append(in.outputs, v)
	case !props.Has(runtime.HasChain):
		in.share(v)
	}
	return v
}

// settle makes the operands that were chosen freely agree with what the DAG asks of n.
func (b *builder) settle(n *sample.Node) {
	switch n.Op {
	case runtime.SetCC:
		if cc := &b.Nodes[n.Operands[2].Node]; cc.Op == runtime.Condition && b.info(b.Type(n.Operands[0])).Kind != runtime.Float {
			cc.Imm %= int64(runtime.SetUGE) + 1
		}
	case runtime.AtomicFence:
		for i, r := range n.Operands {
			value := []int64{4 + b.Nodes[r.Node].Imm&3, 1}[i]
			if b.Nodes[r.Node].Op == runtime.Constant && i == 1 {
				value = b.Nodes[r.Node].Imm & 1
			}
			n.Operands[i] = b.leaf(runtime.TargetConstant, b.Type(r), value)
		}
	}
}
