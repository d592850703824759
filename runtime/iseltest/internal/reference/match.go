package reference

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/isel"
)

// fits reports whether a value has the shape of a node of the pattern, and notes the meetings.
func (a *attempt) fits(m meeting) bool {
	if !a.hasShape(m) || !a.hasTypes(m) || !a.note(m) {
		return false
	}
	if m.Kind != plain.Operation {
		return true
	}
	at := len(a.met) - 1
	operands := values(make([]runtime.SDValue, 0, 8), m.value.Node)
	if len(operands) < len(m.Children) || len(operands) > len(m.Children) && (m.above >= 0 || !m.IsVariadic) {
		return false
	}
	for i, child := range m.Children {
		if !a.fits(meeting{Node: child, value: operands[i], above: at}) {
			return false
		}
	}
	return true
}

// note records a meeting, unless its name stands for another value or a built-in check fails.
func (a *attempt) note(m meeting) bool {
	if m.Name != "" {
		if first := a.first(m.Name); first != nil && first.value != m.value && !areEqualOutputs(*first, m) {
			return false
		}
	}
	n := m.value.Node
	for _, check := range m.Checks {
		if !allows(check.Uses, n.Value().Uses()) || check.Memory != nil && !a.accesses(n, check.Memory) {
			return false
		}
	}
	a.met = append(a.met, m)
	return true
}

// areEqualOutputs reports whether two meetings are with equal leaves, of which a hook has made at least one.
func areEqualOutputs(x, y meeting) bool {
	a, b := x.value.Node, y.value.Node
	return (x.isOutput || y.isOutput) && a.Opcode.IsLeaf() && a.Opcode == b.Opcode && a.Type == b.Type && a.Imm == b.Imm
}

func allows[T comparable](allowed []T, have T) bool {
	return len(allowed) == 0 || slices.Contains(allowed, have)
}

func (a *attempt) accesses(n *runtime.SDNode, want *plain.Memory) bool {
	mem, scalar := n.Mem, n.Mem.Type
	if info := a.Desc.Type(mem.Type); info.Lanes > 0 {
		scalar = info.Element
	}
	return allows(want.Extensions, mem.Ext) && allows(want.AddressSpaces, mem.AddrSpace) && allows(want.Orderings, mem.Ordering) &&
		(len(want.Truncates) == 0 || want.Truncates[0] == (n.Operands[1].Type != mem.Type)) &&
		(want.Type.Name == "" || a.Type(want.Type) == mem.Type) && (want.Scalar.Name == "" || a.Type(want.Scalar) == scalar) &&
		(want.Alignment <= 1 || int(mem.Align) >= want.Alignment)
}

func (a *attempt) hasShape(m meeting) bool {
	switch n := m.value.Node; m.Kind {
	case plain.Operation:
		return n.Opcode == m.Op.Number && m.value.ResNo == 0 && countValues(n) == len(m.Types)
	case plain.Integer:
		return n.IsConstant() && a.equals(m)
	case plain.Condition:
		return n.Opcode == runtime.Condition && n.Imm == m.Int
	case plain.ValueType:
		return n.Opcode == runtime.ValueType && n.ValueType() == a.Type(m.Named)
	case plain.AllOnes:
		return a.isSplat(m.value, -1)
	case plain.AllZeros:
		return a.isSplat(m.value, 0)
	default:
		return true
	}
}

func (a *attempt) hasTypes(m meeting) bool {
	for i, t := range m.Types {
		have := m.value.Type
		if i > 0 {
			have = m.value.Node.Result(i).Type
		}
		// A number whose type is left open, such as the ID of an intrinsic, may have any.
		isOpen := m.Kind == plain.Integer && m.above >= 0 && t.IsPointer() || t.Number == runtime.Other && m.Kind != plain.Value && m.Kind != plain.Complex
		if have != a.Type(t) && !isOpen {
			return false
		}
	}
	return true
}

// equals compares a constant with a number of the pattern. A mask that no code looks at need only do the same.
func (a *attempt) equals(m meeting) bool {
	differ := uint64(m.value.Node.Imm ^ m.Int)
	if bits := a.Desc.Type(m.value.Type).Bits; bits < 64 && !m.Types[0].IsPointer() {
		differ &= 1<<bits - 1
	}
	if differ == 0 || m.above < 0 || m.Name != "" || m.isOutput {
		return differ == 0
	}
	parent := a.met[m.above]
	if len(parent.Children) != 2 || parent.Children[1] != m.Node || hasCode(parent.Node) || hasCode(m.Node) {
		return false
	}
	switch n := parent.value.Node; n.Opcode {
	case runtime.And:
		return n.Operand(1) == m.value && differ&^isel.KnownBits(n.Operand(0)).Zero == 0
	case runtime.Or:
		return n.Operand(1) == m.value && differ&^isel.KnownBits(n.Operand(0)).One == 0
	default:
		return false
	}
}

func hasCode(p *plain.Node) bool {
	return slices.ContainsFunc(p.Checks, func(check *plain.Check) bool { return check.Code != nil })
}

func (a *attempt) isSplat(v runtime.SDValue, fill int64) bool {
	for v.Node.Opcode == runtime.Bitcast {
		v = v.Node.Operand(0)
	}
	info := a.Desc.Type(v.Type)
	if info.Lanes == 0 || !slices.ContainsFunc(a.Table.Splats, func(op plain.Opcode) bool { return op.Number == v.Node.Opcode }) {
		return false
	}
	lanes := slices.DeleteFunc(values(nil, v.Node), func(lane runtime.SDValue) bool { return lane.Node.Opcode == runtime.Undef })
	return len(lanes) > 0 && !slices.ContainsFunc(lanes, func(lane runtime.SDValue) bool {
		n := lane.Node
		return !n.IsConstant() && n.Opcode != runtime.ConstantFP || (n.Imm^fill)<<max(64-a.Desc.Type(info.Element).Bits, 0) != 0
	})
}

// runCode calls the predicates, operands first, and then each ComplexPattern and the predicates on what it gives.
func (a *attempt) runCode() bool {
	checked := 0
	for i := 0; i <= len(a.met); i++ {
		for j := len(a.met) - 1; j >= checked; j-- {
			if !a.accepts(a.met[j]) {
				return false
			}
		}
		if checked = len(a.met); i < len(a.met) && a.met[i].Kind == plain.Complex && !a.split(i) {
			return false
		}
	}
	return true
}

func (a *attempt) accepts(m meeting) bool {
	n := m.value.Node
	for _, check := range m.Checks {
		if check.Code == nil {
			continue
		}
		if m.isOutput && check.IsImmediate && !n.IsConstant() {
			// The value of a symbol is not yet known.
			if impl.IsSymbolic(m.value) {
				continue
			}
			return false
		}
		var operands []runtime.SDValue
		for _, mark := range check.Operands {
			operands = append(operands, a.met[slices.IndexFunc(a.met, func(m meeting) bool { return m.Mark == mark })].value)
		}
		if !a.Accepts(check.Code, n, operands...) {
			return false
		}
	}
	return true
}

func (a *attempt) split(at int) bool {
	m := a.met[at]
	for _, earlier := range a.met[:at] {
		// Each call makes its own nodes, so two that must give the same are one call.
		if earlier.Kind == plain.Complex && earlier.Method == m.Method && (m.Name != "" && m.Name == earlier.Name || !m.WantsParent && namesSame(earlier.Node, m.Node)) {
			a.met[at].parts = earlier.parts
			return earlier.value == m.value
		}
	}
	var parent *runtime.SDNode
	if m.above >= 0 {
		parent = a.met[m.above].value.Node
	}
	if m.HasChain && !m.value.Chain().IsValid() {
		return false
	}
	outputs, ok := a.Split(m.Node, a.root, parent, m.value)
	if !ok {
		return false
	}
	a.met[at].parts = outputs
	for _, child := range m.Children {
		below := meeting{Node: child, value: outputs[0], above: at, isOutput: true, parts: outputs}
		if onlyNames(child) && !a.note(below) || !onlyNames(child) && !a.fits(below) {
			return false
		}
		if isConstant(child) && !outputs[0].Node.IsConstant() && transforms(a.pattern.Result, child.Name) {
			return false
		}
		outputs = outputs[max(child.Width, 1):]
	}
	return true
}

// transforms reports whether a result gives what a name stands for to a transform.
func transforms(p *plain.Node, name string) bool {
	return slices.ContainsFunc(p.Children, func(child *plain.Node) bool {
		return p.Kind == plain.Transform && child.Kind == plain.Bound && child.Name == name || transforms(child, name)
	})
}

func isConstant(p *plain.Node) bool {
	return p.Kind == plain.Operation && strings.HasSuffix(p.Op.Name, "Constant")
}

func namesSame(x, y *plain.Node) bool {
	return len(x.Children) > 0 && slices.EqualFunc(x.Children, y.Children, func(a, b *plain.Node) bool {
		return a.Name != "" && a.String() == b.String()
	})
}

// onlyNames reports whether a child of a ComplexPattern says nothing of the shape of an output.
func onlyNames(p *plain.Node) bool {
	if isConstant(p) {
		return true
	}
	return len(p.Checks) == 0 && (p.Kind == plain.Value || p.Kind == plain.ValueType || p.Kind == plain.Operation && len(p.Children) == 0)
}
