package legalize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

// A usage sums up what the users of a node's first result do with it.
type usage struct {
	bits        uint64          // that some user depends on
	user        *runtime.SDNode // one of them, and one that extends it if there is such
	users       int32
	isCondition bool // of a select or branch, or part of one
}

// A usageSummary tells apart the usages under which the rules may decide differently. It is never 0.
type usageSummary uint32

func (u *usage) summary() usageSummary {
	h := uint64(min(u.users, 2))<<1 | bitOf(u.isCondition)
	if u.user != nil {
		h |= uint64(u.user.Opcode) << 3
	}
	const golden = 0x9e3779b97f4a7c15
	return usageSummary((h*golden^u.bits^u.bits>>31)*golden>>32) | 1
}

// A note is what the combiner keeps of a node from pass to pass.
type note struct {
	users    int32        // how many its first result is expected to have
	seenWith usageSummary // when the rules last left it alone, or 0
	// freed is positive if the node, or an operand not far below, has just come to have one user.
	freed int8
}

// ruleReach is how far below its node a rule asks whether an operand has other users.
const ruleReach = 2

// survey finds the usage of each node. It notes in c.wanted those that the rules
// should see, and reports whether there is one.
func (c *Combiner) survey() (found bool) {
	nodes, count := opaque.Open(c.dag).Ordered()[1:], c.dag.Len()
	c.usage, c.wanted = flat.Zeroed(c.usage, count), flat.Zeroed(c.wanted, count)
	c.notes = append(c.notes, make([]note, count-len(c.notes))...)
	c.usage[c.dag.Root().Node.ID] = usage{bits: math.MaxUint64, users: 1}
	isAnyFreed := false
	for _, n := range slices.Backward(nodes) {
		own, note := &c.usage[n.ID], &c.notes[n.ID]
		if len(n.Operands) == 0 {
			note.users = own.users
			continue
		}
		if note.freed = 0; own.users <= 1 && note.users > 1 {
			note.freed, isAnyFreed = ruleReach, true
		}
		note.users = own.users
		if hasRules(n.Opcode) && !isPlain(n, own) && note.seenWith != own.summary() {
			c.wanted[n.ID], found = true, true
		}
		if n.Opcode != runtime.CopyFromReg && n.Opcode != runtime.TokenFactor {
			c.passDown(term(n.Value()), own)
		}
	}
	if !isAnyFreed {
		return found
	}
	for _, n := range nodes {
		for _, v := range n.Operands {
			if freed := c.notes[v.Node.ID].freed; freed > 0 && hasRules(n.Opcode) {
				c.wanted[n.ID], found, c.notes[n.ID].freed = true, true, max(c.notes[n.ID].freed, freed-1)
			}
		}
	}
	return found
}

func hasRules(op runtime.Opcode) bool {
	return runtime.Add <= op && op <= runtime.AtomicLoad || op == runtime.BrCond
}

// passDown adds to the usage of n's operands.
func (c *Combiner) passDown(n term, own *usage) {
	op, wanted := n.op(), own.bits&n.ones()
	for i, v := range n.Node.Operands {
		if v.ResNo != 0 || v.Type < runtime.Untyped {
			continue
		}
		use := &c.usage[v.Node.ID]
		if use.users++; !hasRules(v.Node.Opcode) {
			continue
		}
		if use.bits != math.MaxUint64 {
			use.bits |= demandedBits(n, i, wanted)
		}
		if op == runtime.Select && i == 0 || op == runtime.BrCond || runtime.And <= op && op <= runtime.Xor && own.isCondition {
			use.isCondition = true
		}
		if use.user == nil || n.isExtension() || op == runtime.SignExtendInReg {
			use.user = n.Node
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
	switch op {
	case runtime.And, runtime.Or:
		k, isConstant := n.y().constant()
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
