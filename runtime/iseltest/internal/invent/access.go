package invent

import (
	"slices"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// access returns a MemOperand for n that meets the built-in checks, or does but for one thing.
func (in *instance) access(n *sample.Node, checks []*plain.Check, misses bool) runtime.MemOperand {
	value := in.sub.Pointer
	if len(n.Types) > 0 {
		value = n.Types[0]
	} else if len(n.Operands) > 0 {
		value = in.Type(n.Operands[0])
	}
	mem := runtime.MemOperand{Volatile: in.oneIn(16), Align: pick(in.gene, uint16(0), 0, 1, 8, 64)}
	orderings, narrows := orderingsOf(n.Op), false
	for _, c := range checks {
		m := c.Memory
		if m == nil {
			continue
		}
		if len(m.Extensions) > 0 {
			mem.Ext = m.Extensions[0]
		}
		narrows = narrows || mem.Ext != runtime.NoExt || slices.Contains(m.Truncates, true)
		if m.Type.Name != "" {
			mem.Type = in.retyped(m.Type)
		} else if m.Scalar.Name != "" {
			mem.Type = in.withLanes(in.sub.Type(m.Scalar), value)
		}
		if len(m.AddressSpaces) > 0 {
			mem.AddrSpace = pick(in.gene, m.AddressSpaces...)
		}
		if len(m.Orderings) > 0 {
			orderings = slices.DeleteFunc(orderings, func(o runtime.Ordering) bool { return !slices.Contains(m.Orderings, o) })
			if len(orderings) == 0 {
				orderings = append(orderings, m.Orderings[0])
			}
		}
		mem.Align = max(mem.Align, uint16(m.Alignment))
	}
	if mem.Type == runtime.NoType && narrows {
		mem.Type = in.withLanes(pick(in.gene, runtime.I8, runtime.I16, runtime.I32, runtime.F32), value)
	} else if mem.Type == runtime.NoType {
		mem.Type = value
	}
	if mem.Ordering = pick(in.gene, orderings...); misses {
		switch in.below(4) {
		case 0:
			mem.Type = pick(in.gene, value, runtime.I8, runtime.I16, runtime.I32)
		case 1:
			mem.Ext = runtime.NoExt
		case 2:
			mem.Ordering = pick(in.gene, orderingsOf(n.Op)...)
		default:
			mem.Align, mem.AddrSpace, mem.Volatile = mem.Align/2, runtime.AddrSpace(in.below(2)*int(1-min(mem.AddrSpace, 1))), true
		}
	}
	if n.Op == runtime.Load || n.Op == runtime.AtomicLoad {
		if mem.Type == value {
			mem.Ext = runtime.NoExt
		} else if mem.Ext == runtime.NoExt {
			mem.Ext = pick(in.gene, runtime.AnyExt, runtime.SignExt, runtime.ZeroExt)
		}
	}
	return mem
}

// withLanes returns the type of the shape of like whose lanes are scalar, or else scalar.
func (b *builder) withLanes(scalar, like runtime.MVT) runtime.MVT {
	shape := b.info(like)
	for i, t := range b.sub.Desc.Types {
		if shape.Lanes > 0 && t.Lanes == shape.Lanes && t.Scalable == shape.Scalable && t.Element == scalar {
			return runtime.FirstTargetType + runtime.MVT(i)
		}
	}
	return scalar
}

// orderingsOf returns those that make sense for an access.
func orderingsOf(op runtime.Opcode) []runtime.Ordering {
	switch {
	case op == runtime.AtomicLoad:
		return []runtime.Ordering{runtime.Monotonic, runtime.Acquire, runtime.SequentiallyConsistent}
	case op == runtime.AtomicStore:
		return []runtime.Ordering{runtime.Monotonic, runtime.Release, runtime.SequentiallyConsistent}
	case runtime.AtomicCmpSwap <= op && op <= runtime.AtomicLoadUMax:
		return []runtime.Ordering{runtime.Monotonic, runtime.Acquire, runtime.Release, runtime.AcquireRelease, runtime.SequentiallyConsistent}
	}
	return []runtime.Ordering{runtime.NotAtomic}
}
