package regalloc

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A loc is a register together with all that overlap it. Those below maxLocs
// can be allocated, and lower ones are preferred.
type loc uint8

const (
	maxLocs     = 64
	noLoc   loc = 255 // of a value: it is in memory, or is a constant yet to be made
)

// A locSet holds locs that can be allocated.
type locSet uint64

// set is empty for a loc that cannot be allocated.
func (l loc) set() locSet { return 1 << l }

func (s locSet) has(l loc) bool { return s&l.set() != 0 }
func (s locSet) first() loc     { return loc(bits.TrailingZeros64(uint64(s))) }
func (s locSet) count() int     { return bits.OnesCount64(uint64(s)) }
func (s locSet) isSingle() bool { return s&(s-1) == 0 }

// prefer returns those of s that are in t, or all of s if none is.
func (s locSet) prefer(t locSet) locSet {
	if s&t != 0 {
		return s & t
	}
	return s
}

// A class is what the allocator knows of a register class.
type class struct {
	locs  locSet
	regs  *[int(noLoc) + 1]runtime.Reg // by loc
	flags runtime.Reg                  // the register of a class that cannot be copied
	size  int32
	bank  bankID

	// mover is the narrowest class that has the whole bank and holds a value
	// of this one. It is NoClass if this one cannot be allocated.
	mover runtime.RegClass

	isInUse bool // in the current function
}

// A bank is the locs of some classes that overlap, such as all integer registers.
type bank struct {
	locs locSet

	// wide is the widest mover in the current function. Every move and spill uses it,
	// so that a value can stand for any part of itself, and for its own extension.
	wide runtime.RegClass
}

type bankID uint8

// An opcode is what the allocator knows of an instruction. It is small, to stay in the cache.
type opcode struct {
	reads, writes  locSet // implicitly
	rules          int32  // where those of its operands start in machine.rules
	outs, operands int16  // the least number
	isCall         bool
	isPure         bool // it has one result, and no effect but on flags
	isCommutative  bool
	changesFlags   bool
	writesReserved bool
}

// A rule is the part of an operand's description that is seldom set.
type rule struct {
	tiedTo  uint8
	isEarly bool
}

// A machine is the tables that depend only on the target.
type machine struct {
	target isel.Target
	desc   *runtime.Description
	roles  *isel.Roles

	locOf   []loc   // by Reg
	classes []class // by RegClass
	banks   []bank
	opcodes []opcode // from FirstInstruction
	rules   []rule

	all, calleeSaved locSet
	savedRegs        []runtime.Reg
}

func (m *machine) describe(target isel.Target, registers mir.Registers) error {
	m.target, m.desc, m.roles = target, target.Description(), target.Roles()
	m.savedRegs = slices.Clone(registers.CalleeSaved)
	reserved := slices.Concat(m.roles.Reserved, registers.Reserved)
	for _, r := range slices.Concat(reserved, m.savedRegs) {
		if m.desc.Register(r) == nil {
			return fmt.Errorf("%s has no register numbered %d", m.desc.Name, r)
		}
	}
	m.numberLocs(reserved)
	for _, r := range m.savedRegs {
		m.calleeSaved |= m.locOf[r].set()
	}
	m.describeClasses()
	m.describeOpcodes()
	return nil
}

// overlapGroups returns, for each register, one that stands for all that overlap it, however indirectly.
func (m *machine) overlapGroups() []runtime.Reg {
	groups := newUnionFind[runtime.Reg](nil, len(m.desc.Registers)+1)
	owners := map[runtime.RegUnit]runtime.Reg{}
	for i, info := range m.desc.Registers {
		r := runtime.Reg(i + 1)
		for _, unit := range info.Units {
			groups.join(r, cmp.Or(owners[unit], r))
			owners[unit] = r
		}
	}
	for r := range groups {
		groups[r] = groups.find(runtime.Reg(r))
	}
	return groups
}

// numberLocs follows the allocation order of the largest classes. Registers past maxLocs are left alone.
func (m *machine) numberLocs(reserved []runtime.Reg) {
	groups, numbers := m.overlapGroups(), map[runtime.Reg]loc{}
	next, limit := loc(maxLocs), noLoc
	number := func(registers []runtime.Reg) {
		for _, r := range registers {
			if _, done := numbers[groups[r]]; !done && next < limit {
				numbers[groups[r]] = next
				next++
			}
		}
	}
	number(reserved)
	next, limit = 0, maxLocs
	bySize := slices.Clone(m.desc.Classes)
	slices.SortStableFunc(bySize, func(x, y runtime.RegClassInfo) int { return len(y.Registers) - len(x.Registers) })
	for _, info := range bySize {
		if info.Allocatable && info.CopyCost >= 0 {
			number(info.Registers)
		}
	}
	m.locOf = slices.Repeat([]loc{noLoc}, len(groups))
	for r, group := range groups {
		if l, ok := numbers[group]; ok {
			m.locOf[r] = l
			m.all |= l.set()
		}
	}
}

func (m *machine) describeClasses() {
	m.classes = make([]class, len(m.desc.Classes)+1)
	for i := range m.classes {
		m.classes[i].regs = new([int(noLoc) + 1]runtime.Reg)
	}
	for i, info := range m.desc.Classes {
		c := &m.classes[i+1]
		c.size = int32(info.SpillSize)
		for _, r := range info.Registers {
			if l := m.locOf[r]; info.CopyCost < 0 {
				c.flags = r
			} else if l != noLoc && c.regs[l] == runtime.NoReg {
				c.regs[l], c.locs = r, c.locs|l.set()
			}
		}
		if joined := c.locs; joined != 0 {
			m.banks = slices.DeleteFunc(m.banks, func(b bank) bool {
				if b.locs&c.locs != 0 {
					joined |= b.locs
				}
				return b.locs&c.locs != 0
			})
			m.banks = append(m.banks, bank{locs: joined})
		}
	}
	for i := range m.classes {
		c := &m.classes[i]
		if c.locs == 0 {
			continue
		}
		c.bank = bankID(slices.IndexFunc(m.banks, func(b bank) bool { return b.locs&c.locs != 0 }))
		for j := range m.classes {
			other := &m.classes[j]
			if other.locs == m.banks[c.bank].locs && other.size >= c.size && (c.mover == runtime.NoClass || other.size < m.classes[c.mover].size) {
				c.mover = runtime.RegClass(j)
			}
		}
	}
}

func (m *machine) describeOpcodes() {
	// Flags that only operands read are all that a repeated constant may overwrite.
	isFlags := make([]bool, len(m.locOf))
	for i := range m.classes {
		isFlags[m.classes[i].flags] = true
	}
	for _, info := range m.desc.Instructions {
		for _, r := range info.Uses {
			isFlags[r] = false
		}
	}
	const effects = runtime.MayLoad | runtime.MayStore | runtime.SideEffect | runtime.IsBranch | runtime.IsCall | runtime.IsTerminator
	m.opcodes = make([]opcode, len(m.desc.Instructions))
	for i := range m.opcodes {
		op, info := &m.opcodes[i], &m.desc.Instructions[i]
		op.isCall, op.isCommutative = info.Properties.Has(runtime.IsCall), info.Properties.Has(runtime.Commutative)
		op.outs, op.operands, op.changesFlags = int16(len(info.Outs)), int16(len(info.Outs)+len(info.Ins)), len(info.Defs) > 0
		op.rules = unlearnt
		op.isPure = len(info.Outs) == 1 && len(info.Uses) == 0 && !info.Properties.Has(effects)
		for _, r := range info.Uses {
			op.reads |= m.locOf[r].set()
		}
		for _, r := range info.Defs {
			op.writes |= m.locOf[r].set()
			op.isPure = op.isPure && isFlags[r]
			op.writesReserved = op.writesReserved || m.isReserved(r)
		}
		if op.isCall {
			op.writes, op.writesReserved = op.writes|m.all&^m.calleeSaved, true
		}
	}
}

// unlearnt is the rules of an opcode that has not been met.
const unlearnt = -1

func (m *machine) learnRules(op *opcode, info *runtime.InstrInfo) {
	op.rules = int32(len(m.rules))
	for _, out := range info.Outs {
		m.rules = append(m.rules, rule{isEarly: out.EarlyClobber})
	}
	for _, in := range info.Ins {
		m.rules = append(m.rules, rule{tiedTo: in.TiedTo})
	}
}

func (m *machine) isReserved(r runtime.Reg) bool { return m.locOf[r] >= maxLocs && m.locOf[r] != noLoc }

// A unionFind holds disjoint sets of numbers. The least of each stands for it.
type unionFind[T ~int32 | ~uint32] []T

func newUnionFind[T ~int32 | ~uint32](u unionFind[T], n int) unionFind[T] {
	u = flat.Zeroed(u, n)
	for i := range u {
		u[i] = T(i)
	}
	return u
}

func (u unionFind[T]) find(x T) T {
	for u[x] != x {
		u[x] = u[u[x]]
		x = u[x]
	}
	return x
}

func (u unionFind[T]) join(x, y T) {
	x, y = u.find(x), u.find(y)
	u[max(x, y)] = min(x, y)
}
