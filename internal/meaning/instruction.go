package meaning

import (
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// An operand is an input of an instruction or node.
type operand struct {
	value
	isImmediate bool // its Bits are those of an int64, whatever its type
	isAddress   bool // of a block, label, slot, symbol or pool entry
	origin      []value
}

// instruction runs one, and returns its outs and Defs, of which its meaning gave so many.
// Types are those of its node's results, which may differ from those of its classes.
func (m *Machine) instruction(d *definition, operands []operand, types []runtime.MVT) (results []value, given int) {
	if len(operands) < d.width {
		mayTrap("%s has %d operands, not %d", d.Name, len(operands), d.width)
	}
	inputs := m.take(len(d.Params))
	var origins [][]value
	for i, p := range d.Params {
		if whole := d.operands[i]; whole != nil {
			parts := m.take(p.Parts)
			for j := range parts {
				parts[j] = m.input(operands[j], whole.Params[j])
			}
			values, _ := m.results(whole, parts, nil, m.resultTypes(whole))
			inputs[i] = values[0]
		} else {
			inputs[i] = m.input(operands[0], p)
		}
		if d.Kind == stated.Node {
			origins = append(origins, operands[0].origin)
		}
		operands = operands[max(p.Parts, 1):]
	}
	m.further = m.further[:0]
	for _, o := range operands {
		m.further = append(m.further, o.value)
	}
	want := types
	if d.Kind == stated.Instruction {
		want = m.resultTypes(d)
		for i, t := range types[:min(len(types), len(want))] {
			if d.Borrowed || want[i] == runtime.NoType {
				want[i] = t
			}
		}
	}
	earlier := m.guessed
	if d.Borrowed {
		m.guessed, m.metUndefined = d, false // It stays so if the meaning traps or fails.
	}
	results, given = m.results(d, inputs, origins, want)
	used := results[:min(len(types), len(results))]
	if d.Borrowed && !m.metUndefined && !slices.ContainsFunc(used, func(v value) bool { return v.Undefined != 0 }) {
		m.guessed = earlier
	}
	for i, v := range results {
		results[i] = m.settle(typed(v))
	}
	return results, given
}

// input gives an operand the type that its instruction declares.
func (m *Machine) input(o operand, p stated.Param) value {
	t := m.types[p.Type]
	switch {
	case o.isAddress:
		return o.value
	case o.isImmediate && p.Relative:
		return interp.Bits(m.pointer, m.here+o.Bits)
	case o.isImmediate && t != runtime.NoType:
		return interp.Bits(t, o.Bits)
	case o.isImmediate:
		return resize(number(int64(o.Bits)), typed(o.value).Type)
	case t == runtime.NoType:
		return o.value
	}
	return m.settle(resize(o.value, t))
}
