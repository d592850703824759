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
	case op == runtime.SetCC:
		holds, err := compare(runtime.CondCode(z.Bits), x, y)
		return boolean(t, holds), err
	case isFloat(t) && isFloat(x.Type):
		return Float(t, floatArithmetic(op, t, x.Float(), y.Float(), z.Float())), nil
	case isFloat(t):
		return toFloat(op == runtime.SIntToFP, t, x), nil
	case isFloat(x.Type):
		return toInteger(op, t, x.Float(), y)
	}
	return Of(t, arithmetic(op, x, y)), nil
}

func choose(condition, x, y Value) (Value, error) {
	switch {
	case condition.Undefined != 0 || condition.Bits > 1:
		return Value{}, ErrUndefined
	case condition.Bits == 1:
		return x, nil
	}
	return y, nil
}

// compare takes operands whose undefined bits do not matter.
func compare(cc runtime.CondCode, x, y Value) (bool, error) {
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
			return false, ErrUndefined
		}
		return cc.IsUnsigned() || cc == runtime.SetUEQ || cc == runtime.SetUNE || cc == runtime.SetUO, nil
	}
	switch cc {
	case runtime.SetEQ, runtime.SetOEQ, runtime.SetUEQ:
		return !less && !greater, nil
	case runtime.SetNE, runtime.SetONE, runtime.SetUNE:
		return less || greater, nil
	case runtime.SetLT, runtime.SetOLT, runtime.SetULT:
		return less, nil
	case runtime.SetLE, runtime.SetOLE, runtime.SetULE:
		return !greater, nil
	case runtime.SetGT, runtime.SetOGT, runtime.SetUGT:
		return greater, nil
	case runtime.SetGE, runtime.SetOGE, runtime.SetUGE:
		return !less, nil
	}
	return cc == runtime.SetO, nil
}
