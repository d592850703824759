// Package alloc is a small register allocator for one block, on tdgo's public
// API. It shows what a compiler's own allocator must honour: classes, ties,
// early clobbers, implicit operands, overlapping and reserved registers.
//
// Each virtual register gets one physical register for its whole life, or is
// spilled everywhere. That takes quadratic time, so it suits small blocks.
package alloc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// Options say what surrounds the block.
type Options struct {
	LiveOut   []runtime.Reg // physical registers that are read after the block
	Avoid     []runtime.Reg // never allocated, like the target's reserved ones
	FirstSlot runtime.Slot  // spills take this slot and those after it
}

// Block returns the instructions of list on physical registers. Every virtual
// register in it must be defined in it.
func Block(target isel.Target, list *isel.List, virtuals *isel.VirtualRegs, options Options) (*isel.List, error) {
	a := &allocator{
		Options: options, target: target, desc: target.Description(), copyOp: target.Roles().Copy,
		virtuals: virtuals, spilled: map[runtime.Reg]runtime.Slot{},
	}
	a.Avoid = slices.Concat(a.Avoid, target.Roles().Reserved)
	a.untie(list)
	for {
		a.findRanges()
		stuck := a.assign()
		if stuck == nil {
			return a.rewrite()
		}
		victim := a.victim(stuck)
		if victim == nil {
			return nil, fmt.Errorf("no register of class %s is free for %%%d", stuck.class.Name, stuck.reg.Number())
		}
		a.spill(victim.reg)
	}
}

type allocator struct {
	Options
	target   isel.Target
	desc     *runtime.Description
	copyOp   runtime.Opcode
	virtuals *isel.VirtualRegs

	steps   []step
	ranges  []*liveRange               // of physical registers, then of virtual ones
	rangeOf map[runtime.Reg]*liveRange // virtual ones
	spilled map[runtime.Reg]runtime.Slot
}

// A step is an instruction, or the spill or reload of its one operand.
type step struct {
	isel.Instr
	isSpill, isReload bool
	slot              runtime.Slot
}

// untie gives each tied input the register of its output, after a copy.
func (a *allocator) untie(list *isel.List) {
	lastUse, source := map[runtime.Reg]int{}, map[runtime.Reg]runtime.Reg{}
	for i, instr := range list.Instrs {
		for _, o := range instr.Operands {
			lastUse[o.Reg] = i
		}
		if instr.Opcode == a.copyOp {
			source[instr.Operands[0].Reg] = instr.Operands[1].Reg
		}
	}
	// isStranded reports whether r arrives in a physical register in which no result leaves.
	isStranded := func(r runtime.Reg) bool {
		home, isCopy := source[r]
		_, isRefilled := source[home]
		return isCopy && !home.IsVirtual() && !isRefilled
	}
	for i, instr := range list.Instrs {
		instr.Operands = slices.Clone(instr.Operands)
		if info := a.desc.Instruction(instr.Opcode); info != nil {
			inputs := instr.Operands[len(info.Outs):]
			// The copy is free if its source dies here, and can be where the result is wanted.
			if canSwap(info, inputs) && lastUse[inputs[1].Reg] == i && (lastUse[inputs[0].Reg] > i || isStranded(inputs[0].Reg)) {
				inputs[0], inputs[1] = inputs[1], inputs[0]
			}
			for j, in := range info.Ins {
				if in.TiedTo != 0 {
					out := instr.Operands[in.TiedTo-1]
					a.steps = append(a.steps, step{Instr: isel.Instr{Opcode: a.copyOp, Tag: instr.Tag, Operands: []isel.Operand{out, inputs[j]}}})
					inputs[j] = out
				}
			}
		}
		a.steps = append(a.steps, step{Instr: instr})
	}
}

func canSwap(info *runtime.InstrInfo, inputs []isel.Operand) bool {
	return info.Properties.Has(runtime.Commutative) && len(info.Ins) >= 2 && info.Ins[0].TiedTo != 0 &&
		info.Ins[1].TiedTo == 0 && info.Ins[0].Class == info.Ins[1].Class && inputs[1].Reg.IsVirtual()
}

// assign gives out registers, the least free choices first. It returns a range that got none.
func (a *allocator) assign() *liveRange {
	order := slices.Clone(a.ranges)
	slices.SortStableFunc(order, func(x, y *liveRange) int { return cmp.Compare(x.freedom(), y.freedom()) })
	for _, r := range order {
		if r.physical != runtime.NoReg {
			continue
		}
		taken, wanted := a.neighbours(r)
		// A register that another range hopes for comes last.
		rest := slices.DeleteFunc(slices.Clone(r.class.Registers), func(reg runtime.Reg) bool { return a.overlapsAny(reg, wanted) })
		for _, candidate := range slices.Concat(a.hints(r), rest, r.class.Registers) {
			if !a.overlapsAny(candidate, taken) {
				r.physical = candidate
				break
			}
		}
		if r.physical == runtime.NoReg {
			return r
		}
	}
	return nil
}

// neighbours returns the registers that r cannot have, and those that would spare a range beside it a copy.
func (a *allocator) neighbours(r *liveRange) (taken, wanted []runtime.Reg) {
	if len(r.class.Registers) > 1 {
		taken = slices.Clone(a.Avoid)
	}
	for _, other := range a.ranges {
		switch {
		case other == r || !r.interferes(other):
		case other.physical != runtime.NoReg:
			taken = append(taken, other.physical)
		default:
			for _, partner := range other.partners {
				if partner.physical != runtime.NoReg {
					wanted = append(wanted, partner.physical)
				}
			}
		}
	}
	return taken, wanted
}

func (a *allocator) overlapsAny(reg runtime.Reg, others []runtime.Reg) bool {
	return slices.ContainsFunc(others, func(other runtime.Reg) bool { return a.desc.Overlaps(reg, other) })
}

// hints returns the registers that would make some copy needless, nearest first.
func (a *allocator) hints(r *liveRange) (hints []runtime.Reg) {
	related := []*liveRange{r}
	for i := 0; i < len(related); i++ {
		for _, partner := range related[i].partners {
			if partner.physical != runtime.NoReg {
				hints = append(hints, a.overlapping(r.class, partner.physical)...)
			} else if !slices.Contains(related, partner) && !r.interferes(partner) {
				related = append(related, partner)
			}
		}
	}
	return hints
}

func (a *allocator) overlapping(class *runtime.RegClassInfo, physical runtime.Reg) []runtime.Reg {
	return slices.DeleteFunc(slices.Clone(class.Registers), func(r runtime.Reg) bool { return !a.desc.Overlaps(r, physical) })
}

// victim returns the longest range whose spilling could make room for stuck.
func (a *allocator) victim(stuck *liveRange) (longest *liveRange) {
	candidates := []*liveRange{stuck}
	for _, other := range a.ranges {
		if other.physical != runtime.NoReg && stuck.interferes(other) && a.overlapsAny(other.physical, stuck.class.Registers) {
			candidates = append(candidates, other)
		}
	}
	for _, r := range candidates {
		_, isSpilled := a.spilled[r.reg]
		if r.reg.IsVirtual() && !isSpilled && r.class.CopyCost >= 0 && (longest == nil || r.end-r.start > longest.end-longest.start) {
			longest = r
		}
	}
	return longest
}

// spill keeps reg in a slot, and gives each instruction that names it a short-lived register.
func (a *allocator) spill(reg runtime.Reg) {
	slot, hasValue := a.FirstSlot, false
	a.FirstSlot++
	var steps []step
	for _, s := range a.steps {
		var reads, writes bool
		a.visit(s, func(o isel.Operand, use use) {
			reads = reads || o.Reg == reg && (use == read || o.SubReg != 0)
			writes = writes || o.Reg == reg && use != read
		})
		if !reads && !writes {
			steps = append(steps, s)
			continue
		}
		short := a.virtuals.New(a.virtuals.Class(reg))
		a.spilled[short] = slot
		for i := range s.Operands {
			if s.Operands[i].Reg == reg {
				s.Operands[i].Reg = short
			}
		}
		transfer := func() isel.Instr { return isel.Instr{Tag: s.Tag, Operands: []isel.Operand{isel.Reg(short)}} }
		if reads && hasValue {
			steps = append(steps, step{Instr: transfer(), isReload: true, slot: slot})
		}
		if steps = append(steps, s); writes {
			steps, hasValue = append(steps, step{Instr: transfer(), isSpill: true, slot: slot}), true
		}
	}
	a.steps = steps
}

func (a *allocator) rewrite() (out *isel.List, err error) {
	out = new(isel.List)
	for _, s := range a.steps {
		var class runtime.RegClass
		for i, o := range s.Operands {
			if r := a.rangeOf[o.Reg]; r != nil {
				class, o.Reg = a.virtuals.Class(o.Reg), r.physical
				if o.SubReg != 0 {
					o.Reg = a.desc.SubRegister(o.Reg, o.SubReg)
				}
				s.Operands[i] = isel.Reg(o.Reg)
			}
		}
		out.Tag = s.Tag
		switch {
		case s.isSpill:
			err = a.target.Spill(out, s.Operands[0].Reg, class, s.slot)
		case s.isReload:
			err = a.target.Reload(out, s.Operands[0].Reg, class, s.slot)
		default:
			out.Append(&s.Instr) // Assemble turns a COPY into a move, or into nothing.
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// ResolveSlots puts slot i of a list at base + i*size.
func ResolveSlots(target isel.Target, list *isel.List, base runtime.Reg, size int64) error {
	for i := range list.Instrs {
		instr := &list.Instrs[i]
		for j, o := range instr.Operands {
			if o.Kind != isel.SlotOperand {
				continue
			}
			if err := target.ResolveSlot(instr, j, base, o.Imm*size); err != nil {
				return err
			}
		}
	}
	return nil
}
