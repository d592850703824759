package alloc

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A point is a moment in the block: step i reads at 2i, and writes at 2i+1.
type point int

// A liveRange is the life of a virtual register, or of one value in a physical one.
type liveRange struct {
	reg        runtime.Reg
	class      *runtime.RegClassInfo
	physical   runtime.Reg
	start, end point

	writes   int
	source   *liveRange   // of the copy that writes it
	isPart   bool         // that copy is of part of a register
	partners []*liveRange // at the other end of each copy
}

// freedom orders ranges: those of small classes must choose first.
func (r *liveRange) freedom() int {
	if r.class == nil {
		return 0
	}
	return min(len(r.class.Registers), 5)
}

// isCopyOf reports whether r keeps what a copy from source put in it, and source does too.
func (r *liveRange) isCopyOf(source *liveRange) bool {
	return source != nil && r.source == source && r.writes == 1 && source.writes <= 1 && r.reg.IsVirtual()
}

// original returns the range of which r is a whole and unchanged copy, or r.
func (r *liveRange) original() *liveRange {
	for r.isCopyOf(r.source) && !r.isPart {
		r = r.source
	}
	return r
}

// interferes is false for ranges that hold the same bits, which can share a register. A part
// shares only with its own source, so that no move is needed: one might clear the other bits.
func (r *liveRange) interferes(other *liveRange) bool {
	return r.start <= other.end && other.start <= r.end && r.original() != other.original() && !r.isCopyOf(other) && !other.isCopyOf(r)
}

type use uint8

const (
	read use = iota
	written
	writtenEarly
)

// visit calls f on each register that a step reads, then on each that it writes.
func (a *allocator) visit(s step, f func(isel.Operand, use)) {
	info := a.desc.Instruction(s.Opcode)
	switch {
	case s.isReload:
		info = &runtime.InstrInfo{Outs: make([]runtime.OperandInfo, 1)}
	case info == nil:
		info = new(runtime.InstrInfo)
	}
	for _, o := range s.Operands[len(info.Outs):] {
		if o.Reg != runtime.NoReg {
			f(o, read)
		}
	}
	for _, r := range info.Uses {
		f(isel.Reg(r), read)
	}
	for i, out := range info.Outs {
		if out.EarlyClobber {
			f(s.Operands[i], writtenEarly)
		} else {
			f(s.Operands[i], written)
		}
	}
	for _, r := range info.Defs {
		f(isel.Reg(r), written)
	}
}

func (a *allocator) findRanges() {
	a.ranges, a.rangeOf = nil, map[runtime.Reg]*liveRange{}
	var virtual []*liveRange
	lastCall := point(0)
	for i, s := range a.steps {
		var touched []*liveRange
		a.visit(s, func(o isel.Operand, use use) {
			at := point(2 * i)
			if use == written {
				at++
			}
			var r *liveRange
			if !o.Reg.IsVirtual() {
				r = a.physicalRange(o.Reg, use, at, lastCall)
			} else if r = a.rangeOf[o.Reg]; r == nil {
				r = &liveRange{reg: o.Reg, class: a.desc.Class(a.virtuals.Class(o.Reg)), start: at}
				a.rangeOf[o.Reg], virtual = r, append(virtual, r)
			}
			if r.end = max(r.end, at); use != read {
				r.end, r.writes = point(2*i+1), r.writes+1
			}
			touched = append(touched, r)
		})
		if s.Opcode == a.copyOp && len(touched) == 2 {
			from, to := touched[0], touched[1]
			from.partners, to.partners, to.source = append(from.partners, to), append(to.partners, from), from
			to.isPart = s.Operands[0].SubReg != 0 || s.Operands[1].SubReg != 0
		}
		if a.desc.Properties(s.Opcode).Has(runtime.IsCall) {
			lastCall = point(2*i + 1)
			a.clobberAll(lastCall)
		}
	}
	for _, reg := range a.LiveOut {
		a.physicalRange(reg, read, 0, lastCall).end = point(2 * len(a.steps))
	}
	a.ranges = append(a.ranges, virtual...)
}

// physicalRange returns the range that a write starts, or that a read continues.
func (a *allocator) physicalRange(reg runtime.Reg, use use, at, lastCall point) *liveRange {
	if use == read {
		for i := len(a.ranges) - 1; i >= 0; i-- {
			if r := a.ranges[i]; r.reg == reg && r.start >= lastCall {
				return r
			}
		}
		at = lastCall // It comes from before the block, or from a callee.
	}
	r := &liveRange{reg: reg, physical: reg, start: at, end: at}
	a.ranges = append(a.ranges, r)
	return r
}

// clobberAll stands for a calling convention in which the callee saves nothing.
func (a *allocator) clobberAll(at point) {
	for i := range a.desc.Registers {
		a.physicalRange(runtime.Reg(i+1), written, at, 0)
	}
}
