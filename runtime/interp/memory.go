package interp

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/runtime"
)

// Memory is what loads and stores act on.
type Memory interface {
	Load(address uint64, t runtime.MVT) (Value, error)
	Store(address uint64, v Value) error
}

// A Region is little-endian Memory of which only the bytes from Base on exist.
type Region struct {
	Base  uint64
	Bytes []Value // each an I8
}

// NewRegion returns a Region with a copy of contents at the address base.
func NewRegion(base uint64, contents []byte) *Region {
	r := &Region{base, make([]Value, len(contents))}
	for i, b := range contents {
		r.Bytes[i] = Bits(runtime.I8, uint64(b))
	}
	return r
}

// Load returns the value at an address.
func (r *Region) Load(address uint64, t runtime.MVT) (Value, error) {
	bytes, err := r.slice(address, t)
	var pattern, undefined uint64
	for i, b := range bytes {
		pattern |= b.Bits << (8 * i)
		undefined |= b.Undefined << (8 * i)
	}
	if t == runtime.I1 && pattern|undefined > 1 {
		return Undefined(t), err
	}
	return partly(t, pattern, undefined), err
}

// Store writes v to an address. An I1 takes a whole byte, which is 0 or 1.
func (r *Region) Store(address uint64, v Value) error {
	bytes, err := r.slice(address, v.Type)
	for i := range bytes {
		bytes[i] = partly(runtime.I8, v.Bits>>(8*i), v.Undefined>>(8*i))
	}
	return err
}

func (r *Region) slice(address uint64, t runtime.MVT) ([]Value, error) {
	offset, end := address-r.Base, uint64(len(r.Bytes))
	if offset > end || size(t) > end-offset {
		return nil, fmt.Errorf("%w: there is no %s at %#x", ErrMayTrap, t, address)
	}
	return r.Bytes[offset:][:size(t)], nil
}

func size(t runtime.MVT) uint64 { return uint64(t.Bits()+7) / 8 }

const (
	poolBase  = 0xf000_0000
	poolEntry = 16
)

// poolAddress adds an entry to the constant pool.
func (m *Machine) poolAddress(contents int64) (uint64, error) {
	address := poolBase + uint64(len(m.pool.Bytes))
	m.pool.Bytes = append(m.pool.Bytes, slices.Repeat([]Value{Bits(runtime.I8, 0)}, poolEntry)...)
	return address, m.pool.Store(address, Int(runtime.I64, contents))
}

// access runs the node of a load, store or atomic operation.
func (m *Machine) access(n *runtime.SDNode, operands []Value) (Value, error) {
	memory := m.Memory
	if n.Opcode == runtime.Load && operands[0].Bits-poolBase < uint64(len(m.pool.Bytes)) {
		memory = &m.pool
	}
	return Access(memory, n.Opcode, n.Type, n.Mem, operands...)
}

// Access runs a load, store or atomic operation on the operands of its node, and
// returns its value, of type result, if it has one.
func Access(memory Memory, op runtime.Opcode, result runtime.MVT, mem runtime.MemOperand, operands ...Value) (Value, error) {
	info, _ := new(runtime.Description).Node(op)
	t := mem.Type
	if !info.Properties.Has(runtime.HasMemOperand) || len(operands) != info.Operands || t.Bits() == 0 {
		return Value{}, ErrNoMeaning
	}
	isStore := op == runtime.Store || op == runtime.AtomicStore
	address := operands[0]
	if isStore {
		address = operands[1]
	}
	alignment := uint64(max(mem.Align, 1))
	if mem.Ordering != runtime.NotAtomic {
		alignment = max(alignment, size(t))
	}
	switch {
	case memory == nil || address.Undefined != 0 || address.Bits%alignment != 0:
		return Value{}, fmt.Errorf("%w: the address is %v", ErrMayTrap, address)
	case isStore:
		return Value{}, memory.Store(address.Bits, convert(operands[0], t, runtime.NoExt))
	}
	old, err := memory.Load(address.Bits, t)
	if err == nil && len(operands) > 1 {
		err = memory.Store(address.Bits, Modified(op, old, operands[1].resize(t), operands[len(operands)-1].resize(t)))
	}
	return convert(old, result, mem.Ext), err
}

// convert takes a value between its types in memory and in a register.
func convert(v Value, t runtime.MVT, ext runtime.Extension) Value {
	switch {
	case v.Type == t:
		return v
	case isFloat(t):
		return total(runtime.FPRound, t, v, Value{})
	case ext == runtime.SignExt:
		return total(runtime.SignExtend, t, v, Value{})
	case ext == runtime.ZeroExt:
		return total(runtime.ZeroExtend, t, v, Value{})
	}
	return v.resize(t)
}

// total evaluates an operation that is defined for all inputs.
func total(op runtime.Opcode, t runtime.MVT, x, y Value) Value {
	result, _ := eval(op, t, x, y, Value{})
	return result
}

// Modified returns what an atomic operation with the operand value leaves in memory
// that held old. Only AtomicCmpSwap looks at expected. All have the type in memory.
func Modified(op runtime.Opcode, old, expected, value Value) Value {
	t := old.Type
	switch op {
	case runtime.AtomicSwap:
		return value
	case runtime.AtomicLoadNand:
		return total(runtime.Xor, t, total(runtime.And, t, old, value), Int(t, -1))
	case runtime.AtomicCmpSwap:
		switch {
		case old.Undefined|expected.Undefined != 0:
			return Undefined(t)
		case old == expected:
			return value
		}
		return old
	}
	return total(map[runtime.Opcode]runtime.Opcode{
		runtime.AtomicLoadAdd: runtime.Add, runtime.AtomicLoadSub: runtime.Sub,
		runtime.AtomicLoadAnd: runtime.And, runtime.AtomicLoadOr: runtime.Or, runtime.AtomicLoadXor: runtime.Xor,
		runtime.AtomicLoadMin: runtime.SMin, runtime.AtomicLoadMax: runtime.SMax,
		runtime.AtomicLoadUMin: runtime.UMin, runtime.AtomicLoadUMax: runtime.UMax,
	}[op], t, old, value)
}
