package meaning

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A Fault is a mistake in a meaning or in an expand hook, as against one in a pattern.
type Fault struct{ Message string }

func (f *Fault) Error() string { return f.Message }

// A frame is one use of a definition.
type frame struct {
	*definition
	slots   []value
	origins [][]value // by Param of a node: all that the operand's own node gave
}

// A stop ends a run. It unwinds the evaluator as a panic, which catch recovers.
type stop struct{ err error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case stop:
		*err = r.err
	default:
		panic(r)
	}
}

func mayTrap(format string, args ...any) {
	panic(stop{fmt.Errorf("%w: %s", interp.ErrMayTrap, fmt.Sprintf(format, args...))})
}

func (f *frame) fail(format string, args ...any) {
	panic(stop{&Fault{fmt.Sprintf("%s: in the meaning of %s, %s", f.At, f.Name, fmt.Sprintf(format, args...))}})
}

// maxSteps limits the meanings that one run applies, so that a loop ends.
const maxSteps = 100_000

var errEndless = errors.New("it does not end")

// apply pushes what d gives for some inputs.
func (m *Machine) apply(d *definition, inputs []value, origins [][]value, want []runtime.MVT) {
	if m.steps++; m.steps > maxSteps {
		panic(stop{errEndless})
	}
	// A frame keeps its slots even if the stack moves, since nothing else reaches them.
	base := len(m.slots)
	m.slots = append(m.slots, inputs...)
	for range d.Slots - len(inputs) {
		m.slots = append(m.slots, value{Type: runtime.Other})
	}
	m.eval(&frame{d, m.slots[base:], origins}, d.body, want)
	m.slots = m.slots[:base]
}

// results returns what d gives, in the types that are wanted. Those that it leaves out are undefined.
func (m *Machine) results(d *definition, inputs []value, origins [][]value, want []runtime.MVT) (results []value, given int) {
	base := len(m.stack)
	m.apply(d, inputs, origins, want)
	given = len(m.stack) - base
	results = m.take(max(given, len(want)))
	copy(results, m.stack[base:])
	m.stack = m.stack[:base]
	for i, t := range want {
		if i >= given {
			results[i] = interp.Undefined(t)
		} else if v, ok := convert(results[i], t); ok {
			results[i] = v
		} else {
			(&frame{definition: d}).fail("result %d is %s, but must be %s", i, results[i].Type, t)
		}
	}
	return results, given
}

// one returns the first value of e.
func (m *Machine) one(f *frame, e *expr, want runtime.MVT) value {
	base := len(m.stack)
	m.eval(f, e, m.only(want))
	if len(m.stack) == base {
		f.fail("%s gives no value, but one is needed", e.spelling())
	}
	v := m.stack[base]
	m.stack = m.stack[:base]
	return v
}

func (o *Oracle) only(t runtime.MVT) []runtime.MVT { return o.everyType[t : t+1] }

func (e *expr) spelling() string {
	if e.Op == stated.Generic {
		return e.opcode.String()
	}
	return cmp.Or(e.Name, string(e.Op))
}

func first(want []runtime.MVT) runtime.MVT {
	if len(want) == 0 {
		return runtime.NoType
	}
	return want[0]
}

func (m *Machine) push(values ...value) { m.stack = append(m.stack, values...) }

// eval pushes the values of e. Want has the types that they should have, where e leaves those open.
func (m *Machine) eval(f *frame, e *expr, want []runtime.MVT) {
	base := len(m.stack)
	switch e.Op {
	case stated.Variable:
		if f.slots[e.Int].Type == runtime.Other && int(e.Int) >= len(f.Params) {
			f.fail("a name is used, but what it names was not evaluated")
		}
		m.push(f.slots[e.Int])
	case stated.Number:
		m.push(number(e.Int))
	case stated.Generic:
		m.generic(f, e, want)
	case stated.Read:
		m.push(m.Get(e.register, m.types[e.Type]))
	case stated.Condition:
		m.push(interp.Condition(e.cc))
	case stated.TypeName:
		m.push(interp.ValueType(m.types[e.Type]))
	case stated.Cast:
		m.push(f.cast(m.one(f, e.args[0], m.types[e.Type]), m.types[e.Type]))
	case stated.Call:
		m.call(f, e, want)
	case stated.Hook:
		m.hook(f, e)
	case stated.Outs:
		for _, arg := range e.args {
			m.eval(f, arg, want[min(len(m.stack)-base, len(want)):])
		}
	default:
		m.special(f, e, want)
	}
	if e.Bind != 0 {
		if len(m.stack) == base {
			f.fail("%s has a name, but gives no value", e.spelling())
		}
		f.slots[e.Bind-1] = m.stack[base]
	}
}

func (f *frame) cast(v value, t runtime.MVT) value {
	if converted, ok := convert(v, t); ok {
		return converted
	}
	if !isInteger(t) || !isInteger(v.Type) || v.Type.Bits() < t.Bits() {
		f.fail("%s is cast to %s; say how to convert it", v.Type, t)
	}
	return resize(v, t)
}

func (m *Machine) call(f *frame, e *expr, want []runtime.MVT) {
	d := e.callee
	var few [6]value
	inputs := few[:0]
	for i, arg := range e.args {
		t := m.types[d.Params[i].Type]
		v := m.one(f, arg, t)
		if t != runtime.NoType {
			v = f.cast(v, t)
		}
		inputs = append(inputs, v)
	}
	if d.Kind == stated.Formula || d.Kind == stated.Node {
		m.apply(d, inputs, nil, want)
		return
	}
	results, given := m.results(d, inputs, nil, m.resultTypes(d))
	m.push(results[:given]...)
}

func (o *Oracle) resultTypes(d *definition) []runtime.MVT {
	types := make([]runtime.MVT, len(d.Results))
	for i, t := range d.Results {
		types[i] = o.types[t]
	}
	return types
}
