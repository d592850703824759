package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
)

// operation adds anything but a terminator to the outline.
func (l *Lowerer) operation(v ir.Value) {
	in := &l.in.Instrs[v]
	l.tag = in.Tag
	switch op := in.Op; {
	case op == ir.TrapIf:
		l.trapIf(l.condition(in.Args[0]), ir.TrapCode(in.Imm))
	case op == runtime.Call:
		l.call(v)
	case op == ir.Result: // What it follows has defined it.
	case ir.IsDivision(op):
		l.define(v, l.divide(in))
	case ir.IsChecked(op):
		made := l.copy(in)
		l.add(ir.Result, runtime.I1, 1, made, 0, 0)
		l.defineAll(v, made)
	default:
		l.define(v, l.copy(in))
	}
}

// leastUnusual is the least constant that is taken to be one of very many, unless it is a mask.
const leastUnusual = 1 << 24

// copy adds an operation as it is.
func (l *Lowerer) copy(in *ir.Instr) ref {
	var x, y, z ref
	switch {
	case in.Args[0] != 0:
		if x = l.value(in.Args[0]); in.Args[1] != 0 {
			if y = l.value(in.Args[1]); in.Args[2] != 0 {
				z = l.value(in.Args[2])
			}
		}
	case in.Op == runtime.Constant:
		l.isUnusual = l.isUnusual || in.Imm >= leastUnusual && in.Imm&(in.Imm+1) != 0
	case in.Op == runtime.GlobalAddress:
		l.symbols = append(l.symbols, l.in.Symbols[in.Imm])
		return l.add(in.Op, in.Type, 0, 0, 0, 0)
	}
	return l.add(in.Op, in.Type, in.Imm, x, y, z)
}

// condition returns what a branch tests. A comparison has the target's type from the start.
func (l *Lowerer) condition(v ir.Value) ref {
	if in := &l.in.Instrs[v]; in.Op == runtime.SetCC && l.values[v].isRepeated {
		return l.add(runtime.SetCC, l.boolean, in.Imm, l.value(in.Args[0]), l.value(in.Args[1]), 0)
	}
	return l.value(v)
}

func (l *Lowerer) trapIf(condition ref, code ir.TrapCode) {
	l.branchTo(ir.TrapIf, condition, l.out.AddExit(mir.Exit{Code: uint32(code), Tag: l.tag}))
}

// divide keeps from the DAG's division the operands on which that may trap.
func (l *Lowerer) divide(in *ir.Instr) ref {
	t, divisor := in.Type, &l.in.Instrs[in.Args[1]]
	x, y := l.value(in.Args[0]), l.value(in.Args[1])
	isConstant := divisor.Op == runtime.Constant
	if isConstant && divisor.Imm != 0 && divisor.Imm != -1 {
		return l.binary(in.Op, x, y)
	}
	l.trapIf(l.compareImm(runtime.I1, runtime.SetEQ, y, 0), ir.DivideByZero)
	switch {
	case isConstant && divisor.Imm == 0, in.Op == runtime.SRem && t == runtime.I1:
		return l.integer(t, 0)
	case in.Op == runtime.SDiv:
		least := int64(-1) << (t.Bits() - 1)
		either := l.binary(runtime.Or, l.binaryImm(runtime.Xor, x, least), l.binaryImm(runtime.Add, y, 1))
		l.trapIf(l.compareImm(runtime.I1, runtime.SetEQ, either, 0), ir.IntegerOverflow)
	case in.Op == runtime.SRem: // 1 leaves the same remainder as -1.
		y = l.add(runtime.Select, t, 0, l.compareImm(runtime.I1, runtime.SetEQ, y, -1), l.integer(t, 1), y)
	}
	return l.binary(in.Op, x, y)
}

// receiveArguments starts the function.
func (l *Lowerer) receiveArguments() {
	l.tag = l.in.Tag
	if l.builder.own.ResultSize != 0 {
		l.resultsAt.reg = l.out.Virtuals.New(l.carriers[ir.Pointer].class)
		l.resultsAt.step, l.resultsAt.stepIn = l.add(resultAddress, ir.Pointer, 0, 0, 0, 0), l.region
		l.export(l.resultsAt.reg, l.resultsAt.step, false)
	}
	first := ref(len(l.steps))
	for i, t := range l.in.Signature.Params {
		l.add(ir.Param, t, int64(i), 0, 0, 0)
	}
	l.defineAll(l.in.Blocks[ir.Entry].First, first)
}

func (l *Lowerer) returnResults(in *ir.Instr) {
	var address ref
	if l.builder.own.ResultSize != 0 {
		if address = l.resultsAt.step; l.resultsAt.stepIn != l.region {
			address = l.input(ir.Pointer, l.resultsAt.reg, false)
		}
	}
	l.addArguments(in)
	l.add(runtime.Return, runtime.NoType, 0, address, 0, 0)
}

func (l *Lowerer) call(v ir.Value) {
	in := &l.in.Instrs[v]
	name, signature := l.in.Callee(in)
	var address ref
	if in.Args[0] != 0 {
		address = l.value(in.Args[0])
	}
	if l.addArguments(in); address == 0 {
		l.symbols = append(l.symbols, name)
	}
	call := l.add(runtime.Call, runtime.NoType, 0, address, 0, 0)
	for i, t := range signature.Results {
		l.add(ir.Result, t, int64(i), call, 0, 0)
	}
	l.defineAll(v+1, call+1)
}

func (l *Lowerer) addArguments(in *ir.Instr) {
	for _, v := range l.in.List(in) {
		l.add(argument, runtime.NoType, 0, l.value(v), 0, 0)
	}
}
