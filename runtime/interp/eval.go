package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

var (
	// ErrUndefined reports inputs for which an operation has no defined result.
	ErrUndefined = errors.New("undefined inputs")

	// ErrMayTrap is the ErrUndefined of inputs for which anything may happen,
	// as in a division by zero, and not only the result is arbitrary.
	ErrMayTrap = fmt.Errorf("%w, which may trap", ErrUndefined)

	// ErrNoMeaning reports an operation or type that the interpreter does not know.
	ErrNoMeaning = errors.New("no meaning is known")
)

// Eval returns the result, of type t, of an operation that neither touches
// memory nor branches. The operands are those of its node. On undefined inputs it
// returns ErrUndefined, and a value with no defined bit. Of a checked operation
// it returns the first result; see [Overflows] for the second.
func Eval(op runtime.Opcode, t runtime.MVT, operands ...Value) (Value, error) {
	info, _ := new(runtime.Description).Node(op)
	isOpaque := func(v Value) bool { return v.Type.Bits() == 0 && v.Type != runtime.Other }
	if op < runtime.Add || op > runtime.Select || len(operands) != info.Operands ||
		t.Bits() == 0 || operands[0].Type.Bits() == 0 || slices.ContainsFunc(operands, isOpaque) {
		return Value{}, fmt.Errorf("%w for %s = %s %v", ErrNoMeaning, t, op, operands)
	}
	var in [3]Value
	copy(in[:], operands)
	result, err := eval(op, t, in[0], in[1], in[2])
	if err != nil {
		return Undefined(t), err
	}
	return result, nil
}

func eval(op runtime.Opcode, t runtime.MVT, x, y, z Value) (Value, error) {
	switch op {
	case runtime.Select:
		return choose(x, y, z)
	case runtime.SetCC:
		if holds, ok := compare(runtime.CondCode(z.Bits), x, y); ok && !x.isVague() && !y.isVague() {
			return boolean(t, holds), nil
		}
		return partly(t, 0, 1), nil
	case runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem:
		return divide(op, x, y)
	case runtime.Shl, runtime.Srl, runtime.Sra, runtime.Rotl, runtime.Rotr:
		return shift(op, x, y)
	}
	if result, ok := bitwise(op, t, x, y); ok {
		return result, nil
	}
	switch {
	case x.isVague() || y.isVague() || z.isVague():
		return Undefined(t), nil
	case isFloat(t) && isFloat(x.Type):
		return Float(t, floatArithmetic(op, t, x.Float(), y.Float(), z.Float())), nil
	case isFloat(t):
		return toFloat(op == runtime.SIntToFP, t, x), nil
	case isFloat(x.Type):
		return toInteger(op, t, x.Float(), y)
	}
	return Bits(t, arithmetic(op, x, y)), nil
}

func choose(condition, x, y Value) (Value, error) {
	switch {
	case condition.Bits|condition.Undefined > 1:
		return Value{}, ErrMayTrap
	case condition.Undefined != 0:
		return partly(x.Type, x.Bits, x.Undefined|y.Undefined|(x.Bits^y.Bits)), nil
	case condition.Bits == 1:
		return x, nil
	}
	return y, nil
}

// compare declines a NaN if cc does not say what to make of one.
func compare(cc runtime.CondCode, x, y Value) (holds, ok bool) {
	less, greater := x.Int() < y.Int(), x.Int() > y.Int()
	unordered := false
	if isFloat(x.Type) {
		less, greater = x.Float() < y.Float(), x.Float() > y.Float()
		unordered = !less && !greater && x.Float() != y.Float()
	} else if cc.IsUnsigned() {
		less, greater = x.Bits < y.Bits, x.Bits > y.Bits
	}
	if unordered {
		if cc <= runtime.SetGE {
			return false, false
		}
		return cc.IsUnsigned() || cc == runtime.SetUEQ || cc == runtime.SetUNE || cc == runtime.SetUO, true
	}
	switch cc {
	case runtime.SetEQ, runtime.SetOEQ, runtime.SetUEQ:
		return !less && !greater, true
	case runtime.SetNE, runtime.SetONE, runtime.SetUNE:
		return less || greater, true
	case runtime.SetLT, runtime.SetOLT, runtime.SetULT:
		return less, true
	case runtime.SetLE, runtime.SetOLE, runtime.SetULE:
		return !greater, true
	case runtime.SetGT, runtime.SetOGT, runtime.SetUGT:
		return greater, true
	case runtime.SetGE, runtime.SetOGE, runtime.SetUGE:
		return !less, true
	}
	return cc == runtime.SetO, true
}
