package meaning

import (
	"errors"
	"reflect"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A hookFunc is the method of a MeaningHook.
type hookFunc = func(operands []interp.Value) ([]interp.Value, error)

func (m *Machine) hook(f *frame, e *expr) {
	var hook hookFunc
	if method := reflect.ValueOf(m.target).MethodByName(e.Name); method.IsValid() {
		hook, _ = method.Interface().(hookFunc)
	}
	if hook == nil {
		f.fail("there is no exported hook: func (s *Selector) %s(operands []interp.Value) ([]interp.Value, error)", e.Name)
	}
	operands, isVague := make([]value, len(e.args)), false
	for i, arg := range e.args {
		operands[i] = m.settle(typed(m.one(f, arg, runtime.NoType)))
		isVague = isVague || operands[i].Undefined != 0
	}
	results, err := hook(operands)
	isUndefined := errors.Is(err, interp.ErrUndefined)
	switch {
	case errors.Is(err, interp.ErrMayTrap):
		mayTrap("so says %s", e.Name)
	case err != nil && !isUndefined:
		f.fail("the hook %s fails: %v", e.Name, err)
	case slices.ContainsFunc(results, func(v value) bool { return v.Type.Bits() == 0 }):
		f.fail("the hook %s gives a value that is not a scalar", e.Name)
	}
	m.metUndefined = m.metUndefined || isUndefined
	for _, v := range results {
		// The hook need not know of undefined bits.
		if isVague || isUndefined {
			v = interp.Undefined(v.Type)
		}
		m.push(partly(v.Type, v.Bits, v.Undefined))
	}
}

// index returns the value of e, on which it depends what happens next.
func (m *Machine) index(f *frame, e *expr, limit int) int {
	v := m.settle(m.one(f, e, runtime.NoType))
	if v.Undefined != 0 || v.Bits >= uint64(limit) {
		mayTrap("%s of %s gives %v", e.spelling(), f.Name, typed(v))
	}
	return int(v.Bits)
}

// special evaluates a MeaningOperator.
func (m *Machine) special(f *frame, e *expr, want []runtime.MVT) {
	args, base := e.args, len(m.stack)
	switch e.Op {
	case stated.Given:
		for _, arg := range args[:len(args)-1] {
			m.eval(f, arg, nil)
		}
		m.stack = m.stack[:base]
		m.eval(f, args[len(args)-1], want)
	case stated.Pick:
		m.eval(f, args[1+m.index(f, args[0], len(args)-1)], want)
	case stated.Either:
		m.eval(f, args[m.Choose()], want)
	case stated.NthResult:
		if x := args[0]; x.Op == stated.Variable && int(x.Int) < len(f.origins) {
			m.push(f.origins[x.Int]...)
		} else {
			m.eval(f, x, nil)
		}
		v := m.stack[base+m.index(f, args[1], len(m.stack)-base)]
		m.stack = append(m.stack[:base], v)
	case stated.BitWidth:
		m.push(number(int64(typed(m.one(f, args[0], runtime.NoType)).Type.Bits())))
	case stated.ThisAddress:
		m.push(interp.Bits(m.pointer, m.here))
	case stated.NextAddress:
		m.push(interp.Bits(m.pointer, m.next))
	case stated.WithRounding:
		outer := m.rounding
		m.rounding = rounding(m.index(f, args[0], int(roundings)))
		m.eval(f, args[1], want)
		m.rounding = outer
	case stated.UDivRemWide, stated.SDivRemWide:
		var in [3]value
		m.peers(f, e, args, in[:], first(want))
		m.push(divideWide(e.Op == stated.SDivRemWide, typed(in[0]), typed(in[1]), typed(in[2])))
	case stated.KeepOrders:
		m.orders |= stated.Orders(m.index(f, args[0], int(everyOrder)+1))
	default:
		f.fail("%s is not an operator that tdgo knows", e.Op)
	}
}
