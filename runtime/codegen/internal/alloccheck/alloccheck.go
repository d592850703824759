// Package alloccheck proves that an allocated function reads, at each use, the
// value that was defined for it. It shares no code or analysis with the allocator,
// and takes a function's Origins only as claims to be checked.
//
// It runs each block on symbols. A use finds in its register either a value that the
// block made, which settles the matter, or what some place held at the block's start.
// That becomes a demand on each predecessor, until every path has reached a definition.
//
// No byte may be lost on the way. It also checks flags, classes, ties, reserved and callee-saved
// registers, and that no instruction is lost or reordered. Its cost is the sum of the live ranges.
package alloccheck

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A place is a register unit or, after those, a spill slot.
type place int32

type checker struct {
	target        isel.Target
	desc          *runtime.Description
	before, after *mir.Function
	err           error

	units                   int
	isReserved, isPreserved []bool // by unit
	isSaved, isConstant     []bool
	widths                  []int32 // by register

	meaning
	run
	proof
}

// Check compares a function with a copy from before its allocation, and returns the first fault.
func Check(target isel.Target, registers mir.Registers, before, after *mir.Function) error {
	c := &checker{target: target, desc: target.Description(), before: before, after: after}
	c.describe(registers)
	if len(after.Origins) != len(after.List.Instrs) || len(after.Blocks) < len(before.Blocks) {
		c.err = errors.New("it lacks origins or blocks")
	}
	for _, pass := range [...]func(){c.followControl, c.findMeaning, c.runBlocks, c.meetDemands} {
		if c.err == nil {
			pass()
		}
	}
	if c.err != nil {
		return fmt.Errorf("wrong register allocation: %w", c.err)
	}
	return nil
}

func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) describe(registers mir.Registers) {
	var constants []runtime.Reg
	for i, info := range c.desc.Registers {
		for _, unit := range info.Units {
			c.units = max(c.units, int(unit)+1)
		}
		if info.Constant {
			constants = append(constants, runtime.Reg(i+1))
		}
	}
	unitsOf := func(registers []runtime.Reg) []bool {
		set := make([]bool, c.units)
		for _, r := range registers {
			for _, unit := range c.unitsOf(r) {
				set[unit] = true
			}
		}
		return set
	}
	c.isReserved = unitsOf(slices.Concat(c.target.Roles().Reserved, registers.Reserved))
	c.isPreserved, c.isSaved, c.isConstant = unitsOf(registers.CalleeSaved), unitsOf(c.after.Saved), unitsOf(constants)
	c.widths = make([]int32, len(c.desc.Registers)+1)
	for _, class := range c.desc.Classes {
		for _, r := range class.Registers {
			c.widths[r] = max(c.widths[r], int32(class.SpillSize))
		}
	}
}

func (c *checker) unitsOf(r runtime.Reg) []runtime.RegUnit {
	if info := c.desc.Register(r); info != nil {
		return info.Units
	}
	return nil
}

func (c *checker) reserves(r runtime.Reg) bool {
	return slices.ContainsFunc(c.unitsOf(r), func(u runtime.RegUnit) bool { return c.isReserved[u] })
}

func (c *checker) placeName(p place) string {
	if int(p) >= c.units {
		return fmt.Sprintf("slot%d", int(p)-c.units)
	}
	name := ""
	for _, info := range c.desc.Registers {
		if slices.Contains(info.Units, runtime.RegUnit(p)) {
			name = info.Name
		}
	}
	return name
}
