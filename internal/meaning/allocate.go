package meaning

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// An allocation is the operands of the node of one instruction, while their registers are chosen.
type allocation struct {
	*Oracle
	node   *node
	info   *runtime.InstrInfo
	shares bool // one register is used twice wherever the instruction's constraints allow that

	// These have the outs, and then the ins.
	infos    []runtime.OperandInfo
	operands []isel.Operand
	isTied   []bool
}

func (o *Oracle) allocate(n *node, shares bool) []isel.Operand {
	info := o.table.desc.Instruction(n.op)
	if len(n.operands) < len(info.Ins) {
		mayTrap("%s has %d operands, not %d", info.Name, len(n.operands), len(info.Ins))
	}
	count := len(info.Outs) + len(n.operands)
	a := &allocation{
		Oracle: o, node: n, info: info, shares: shares,
		infos: slices.Concat(info.Outs, info.Ins), operands: make([]isel.Operand, count), isTied: make([]bool, count),
	}
	open := a.fillGiven()
	slices.SortStableFunc(open, func(i, j int) int { return cmp.Compare(len(a.members(i)), len(a.members(j))) })
	for _, i := range open {
		a.operands[i] = isel.Reg(a.choose(i))
	}
	for i := len(info.Outs); i < len(a.infos); i++ {
		if a.isTied[i] {
			a.operands[i] = a.operands[a.infos[i].TiedTo-1]
		}
	}
	return a.operands
}

// fillGiven sets the operands that the node decides, and returns those that need a register of their own.
func (a *allocation) fillGiven() (open []int) {
	for i := range a.info.Outs {
		open = append(open, i)
	}
	for j, e := range a.node.operands {
		i := len(a.info.Outs) + j
		place, isAddress := e.place()
		switch {
		case i < len(a.infos) && a.infos[i].TiedTo != 0:
			a.isTied[i], a.isTied[a.infos[i].TiedTo-1] = true, true
		case isAddress:
			a.operands[i] = place
		case e.isImmediate():
			a.operands[i] = isel.Imm(e.imm)
		case e.op == runtime.Register && !runtime.Reg(e.imm).IsVirtual():
			a.operands[i] = isel.Reg(runtime.Reg(e.imm))
		default:
			open = append(open, i)
		}
	}
	return open
}

// members returns the registers of the class of operand i.
func (a *allocation) members(i int) []runtime.Reg {
	if i < len(a.infos) {
		if class := a.table.desc.Class(a.infos[i].Class); class != nil && len(class.Registers) > 0 {
			return class.Registers
		}
	}
	panic(stop{unstated("an operand of " + a.info.Name + " with no class")})
}

// A suitability says how well a register suits an operand, given those that have been chosen.
type suitability uint8

const (
	clashes suitability = iota
	sharedUnasked
	unshared
	sharedAsAsked
)

func (a *allocation) choose(i int) runtime.Reg {
	members := a.members(i)
	if len(members) == 1 {
		return members[0]
	}
	best, bestSuit := runtime.NoReg, clashes
	for _, r := range members {
		if suit := a.suitability(i, r); suit > bestSuit && a.isFree(r) {
			best, bestSuit = r, suit
		}
	}
	if best == runtime.NoReg {
		panic(stop{unstated(a.info.Name + ", for want of registers,")})
	}
	return best
}

func (a *allocation) suitability(i int, r runtime.Reg) suitability {
	suit, outs := unshared, len(a.info.Outs)
	for j, other := range a.operands {
		switch {
		case other.Reg == runtime.NoReg || !a.table.desc.Overlaps(r, other.Reg):
		case !a.mayShare(min(i, j), max(i, j)) || j >= outs && a.node.operands[j-outs].op == runtime.Register:
			return clashes
		case a.shares:
			suit = sharedAsAsked
		default:
			suit = sharedUnasked
		}
	}
	return suit
}

// mayShare reports whether operand i can be in the register of the later operand j.
func (a *allocation) mayShare(i, j int) bool {
	switch outs := len(a.info.Outs); {
	case a.isTied[i] || a.isTied[j]:
		return false
	case i >= outs:
		return a.node.operands[i-outs] == a.node.operands[j-outs]
	default:
		return j >= outs && !a.infos[i].EarlyClobber
	}
}

// isFree reports whether r is neither reserved nor among the instruction's Defs and Uses.
func (a *allocation) isFree(r runtime.Reg) bool {
	overlaps := func(other runtime.Reg) bool { return a.table.desc.Overlaps(r, other) }
	return !a.isReserved(r) && !slices.ContainsFunc(a.info.Defs, overlaps) && !slices.ContainsFunc(a.info.Uses, overlaps)
}
