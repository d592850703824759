package isel

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// A usage sums up what the users of a node's first result do with it.
type usage struct {
	bits        uint64          // that some user depends on
	user        *runtime.SDNode // one of them, and one that extends it if there is such
	users       int32
	isLive      bool
	isCondition bool // of a select or branch, or part of one
}

// survey finds the usage of each node.
func (c *Combiner) survey() {
	c.usage = slices.Grow(c.usage[:0], c.dag.Len())[:c.dag.Len()]
	clear(c.usage)
	c.usage[c.dag.Root().Node.ID] = usage{bits: math.MaxUint64, users: 1, isLive: true}
	for id := len(c.usage) - 1; id > 0; id-- {
		if !c.usage[id].isLive {
			continue
		}
		n := term(c.dag.At(runtime.NodeID(id)).Value())
		for i, v := range n.Node.Operands {
			use := &c.usage[v.Node.ID]
			if use.isLive = true; v.ResNo != 0 {
				continue
			}
			use.bits |= demandedBits(n, i, c.usage[id].bits&n.ones())
			use.users++
			isLogic := runtime.And <= n.op() && n.op() <= runtime.Xor
			if n.op() == runtime.Select && i == 0 || n.op() == runtime.BrCond || isLogic && c.usage[id].isCondition {
				use.isCondition = true
			}
			if use.user == nil || n.isExtension() || n.op() == runtime.SignExtendInReg {
				use.user = n.Node
			}
		}
	}
}

// demandedBits returns the bits of operand i on which the wanted bits of n depend.
// It goes by constants alone: other facts may not hold once operands have been simplified.
func demandedBits(n term, i int, wanted uint64) uint64 {
	const all = math.MaxUint64
	op := n.op()
	if mem := n.Node.Mem.Type; mem != runtime.NoType && op <= runtime.AtomicLoadUMax {
		address := 1 + int(bitOf(op == runtime.Store || op == runtime.AtomicStore))
		if i != address && mem.Bits() != 0 {
			return lowOnes(mem.Bits())
		}
	}
	if !n.isInteger() {
		return all
	}
	k, isConstant := n.y().constant()
	switch op {
	case runtime.And, runtime.Or:
		if op == runtime.Or {
			k = ^k
		}
		if isConstant && i == 0 {
			return wanted & k
		}
		return wanted
	case runtime.Xor, runtime.Truncate, runtime.ZeroExtend, runtime.AnyExtend:
		return wanted
	case runtime.Add, runtime.Sub, runtime.Mul:
		return lowOnes(bits.Len64(wanted))
	case runtime.SignExtend:
		return beforeSignExtension(wanted, n.x().width())
	case runtime.SignExtendInReg:
		return beforeSignExtension(wanted, n.named().Bits())
	case runtime.Select:
		if i > 0 {
			return wanted
		}
	case runtime.Rotl, runtime.Rotr:
		if i == 1 {
			return uint64(n.width() - 1)
		}
	case runtime.Shl, runtime.Srl, runtime.Sra:
		if i == 0 {
			return beforeShift(n, wanted)
		}
	}
	return all
}

func beforeSignExtension(wanted uint64, from int) uint64 {
	return wanted&lowOnes(from) | bitOf(wanted>>from != 0)<<(from-1)
}

func beforeShift(n term, wanted uint64) uint64 {
	_, count, isConstant := n.shifted(n.op())
	switch op := n.op(); {
	case op == runtime.Shl && isConstant:
		return wanted >> count
	case op == runtime.Shl:
		return lowOnes(bits.Len64(wanted))
	case !isConstant:
		return math.MaxUint64
	case op == runtime.Srl:
		return wanted << count
	}
	return beforeSignExtension(wanted, n.width()-count) << count
}
