package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/isel"
)

type valueState struct {
	home region

	stepIn region // the last region to have a step for it
	step   ref

	isRepeated bool // each region that uses it makes it
	isExported bool // it is needed in a register, unless it is repeated
	isExtended bool // there, as its carrier says; if not, the upper bits are undefined
	isSum      bool // it is an Add, so it can be repeated only as an address
	isFleeting bool // it depends on a pinned register, so it can be repeated only until that may change

	reg   runtime.Reg
	regIn region // of a repeated value, the region that filled reg
}

// A carrier says how the values of a type travel from region to region. One that
// is narrower than any register is kept extended if that spares its users from
// extending it at least as often.
type carrier struct {
	wide  runtime.MVT
	class runtime.RegClass
	ext   runtime.Extension
}

type carriers [runtime.FirstTargetType]carrier

func carrierOf(t runtime.MVT, convention *isel.Convention) carrier {
	wide := t
	for wide < ir.Pointer && convention.Classes[wide] == runtime.NoClass {
		wide++
	}
	c := carrier{wide: wide, class: convention.Classes[wide]}
	switch {
	case wide == t:
	case t <= runtime.I8: // A mask this small is an immediate.
		c.ext = runtime.ZeroExt
	default:
		c.ext = runtime.SignExt
	}
	return c
}

func (l *Lowerer) newRegister(v ir.Value) runtime.Reg {
	in := &l.in.Instrs[v]
	class := l.carriers[in.Type].class
	if class == runtime.NoClass {
		l.fail(in.Tag, "no register holds an "+in.Type.String())
	}
	l.values[v].reg = l.out.Virtuals.New(class)
	return l.values[v].reg
}

// value returns v in the current outline.
func (l *Lowerer) value(v ir.Value) ref {
	if state := &l.values[v]; state.stepIn == l.region {
		return state.step
	}
	return l.fetch(v)
}

// fetch brings a value into the current outline.
func (l *Lowerer) fetch(v ir.Value) ref {
	state, in := &l.values[v], &l.in.Instrs[v]
	if state.isRepeated {
		state.step = l.copy(in)
	} else {
		state.step = l.input(in.Type, state.reg, state.isExtended)
	}
	state.stepIn = l.region
	return state.step
}

// define says what v is in its own region.
func (l *Lowerer) define(v ir.Value, made ref) {
	state := &l.values[v]
	if state.stepIn, state.step = l.region, made; state.isExported {
		l.export(l.newRegister(v), made, state.isExtended)
	}
}

// defineAll says that the values from v on are the steps from first to the last.
func (l *Lowerer) defineAll(v ir.Value, first ref) {
	for i := range ref(len(l.steps)) - first {
		l.define(v+i, first+i)
	}
}

func (l *Lowerer) input(t runtime.MVT, r runtime.Reg, isExtended bool) ref {
	l.regs = append(l.regs, r)
	return l.add(input, t, oneIf(isExtended), 0, 0, 0)
}

func (l *Lowerer) export(r runtime.Reg, value ref, isExtended bool) {
	l.regs = append(l.regs, r)
	l.add(export, runtime.NoType, oneIf(isExtended), value, 0, 0)
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// inRegisters sees to it that each of values is in its register when the region ends.
func (l *Lowerer) inRegisters(values []ir.Value) {
	for _, v := range values {
		if state := &l.values[v]; state.isRepeated && state.regIn != l.region {
			state.regIn = l.region
			l.export(l.newRegister(v), l.value(v), state.isExtended)
		}
	}
}

func (l *Lowerer) receiveParams(block *ir.BasicBlock) {
	l.passed = l.passed[:0]
	for v := block.First; v < block.Body; v++ {
		l.passed = append(l.passed, l.newRegister(v))
	}
	l.out.SetParams(l.block, l.passed...)
}
