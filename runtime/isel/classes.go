package isel

import (
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
)

// A classTable answers questions about a target's register classes, and remembers the answers.
type classTable struct {
	desc     *runtime.Description
	reserved []runtime.Reg
	answers  flat.Table[classQuestion, runtime.RegClass]
}

// A classQuestion is a kind of question, and the numbers that it is about.
type classQuestion uint64

func ask[X, Y ~uint16 | ~uint32](kind classQuestion, x X, y Y, size int) classQuestion {
	return kind<<60 | classQuestion(x)<<36 | classQuestion(y)<<16 | classQuestion(uint16(size))
}

const (
	askWithin classQuestion = iota + 1
	askWidest
	askHolder
	askPart
	askWhole
	askWithPart
)

// best returns the allocatable, copyable class that suits and has the most
// registers; of those, the one that spills the most bytes.
func (t *classTable) best(q classQuestion, suits func(*runtime.RegClassInfo) bool) runtime.RegClass {
	answer, ok := t.answers.Get(q)
	if ok {
		return answer
	}
	for i := range t.desc.Classes {
		c, best := &t.desc.Classes[i], t.desc.Class(answer)
		if c.Allocatable && c.CopyCost >= 0 && suits(c) && (best == nil || len(c.Registers) > len(best.Registers) ||
			len(c.Registers) == len(best.Registers) && c.SpillSize > best.SpillSize) {
			answer = runtime.RegClass(i + 1)
		}
	}
	t.answers.Set(q, answer)
	return answer
}

// holdsAll reports whether c holds each of registers that can be allocated.
func (t *classTable) holdsAll(c *runtime.RegClassInfo, registers []runtime.Reg) bool {
	return !slices.ContainsFunc(registers, func(r runtime.Reg) bool {
		return !c.Contains(r) && (len(registers) == 1 || !slices.ContainsFunc(t.reserved, func(reserved runtime.Reg) bool {
			return t.desc.Overlaps(r, reserved)
		}))
	})
}

// within reports whether outer holds every register of inner.
func (t *classTable) within(inner, outer runtime.RegClass) bool {
	if inner == outer {
		return true
	}
	q := ask(askWithin, inner, outer, 0)
	answer, ok := t.answers.Get(q)
	if !ok {
		if t.holdsAll(t.desc.Class(outer), t.desc.Class(inner).Registers) {
			answer = outer
		}
		t.answers.Set(q, answer)
	}
	return answer != runtime.NoClass
}

// widest returns the class to which a value is moved so that it does not hold a fixed register.
func (t *classTable) widest(class runtime.RegClass) runtime.RegClass {
	info := t.desc.Class(class)
	return t.best(ask(askWidest, class, runtime.NoClass, 0), func(c *runtime.RegClassInfo) bool {
		return c.SpillSize >= info.SpillSize && t.holdsAll(c, info.Registers)
	})
}

// holder returns the class for a copy of size bytes in the physical register r.
func (t *classTable) holder(r runtime.Reg, size int) runtime.RegClass {
	return t.best(ask(askHolder, r, runtime.NoClass, size), func(c *runtime.RegClassInfo) bool {
		return c.SpillSize >= size && c.Contains(r)
	})
}

// part returns the class for one part of the registers of a class.
func (t *classTable) part(class runtime.RegClass, index runtime.SubRegIndex) runtime.RegClass {
	return t.best(ask(askPart, class, index, 0), func(c *runtime.RegClassInfo) bool {
		return t.hasParts(t.desc.Class(class), index, c)
	})
}

// whole returns the class of size bytes whose registers have a part in class.
func (t *classTable) whole(class runtime.RegClass, index runtime.SubRegIndex, size int) runtime.RegClass {
	return t.best(ask(askWhole, class, index, size), func(c *runtime.RegClassInfo) bool {
		return c.SpillSize == size && t.hasParts(c, index, t.desc.Class(class))
	})
}

// withPart returns a class of size bytes whose registers have a part at index.
func (t *classTable) withPart(index runtime.SubRegIndex, size int) runtime.RegClass {
	return t.best(ask(askWithPart, runtime.NoClass, index, size), func(c *runtime.RegClassInfo) bool {
		return c.SpillSize == size && !slices.ContainsFunc(c.Registers, func(r runtime.Reg) bool {
			return t.desc.SubRegister(r, index) == runtime.NoReg
		})
	})
}

func (t *classTable) hasParts(whole *runtime.RegClassInfo, index runtime.SubRegIndex, parts *runtime.RegClassInfo) bool {
	return slices.ContainsFunc(whole.Registers, func(r runtime.Reg) bool {
		return parts.Contains(t.desc.SubRegister(r, index))
	})
}

// isFixed reports whether a class stands for one register, other than flags.
func (t *classTable) isFixed(class runtime.RegClass) bool {
	info := t.desc.Class(class)
	return info != nil && len(info.Registers) == 1 && info.CopyCost >= 0
}

// isFlags reports whether values of a class can be neither copied nor spilled.
func (t *classTable) isFlags(class runtime.RegClass) bool {
	info := t.desc.Class(class)
	return info != nil && info.CopyCost < 0
}

// holdsFlags reports whether r is in such a class.
func (t *classTable) holdsFlags(r runtime.Reg) bool {
	for i := range t.desc.Classes {
		if c := &t.desc.Classes[i]; c.CopyCost < 0 && c.Contains(r) {
			return true
		}
	}
	return false
}
