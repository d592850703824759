package meaning

import (
	"math"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A Machine is the state that meanings act on.
type Machine struct {
	*Oracle
	Memory interp.Memory

	// Initial gives all the bits of a register that nothing has written. If it is nil, they are undefined.
	Initial func(root runtime.Reg, t runtime.MVT) uint64
	// Fill, if set, chooses each bit that would be undefined, as hardware does.
	Fill func() uint64
	// Choose says which arm of an either is taken: 0 or 1.
	Choose func() int

	registers  map[runtime.Reg]value // by root
	here, next uint64
	further    []value // the operands of the running instruction beyond its ins
	exit       Exit
	orders     stated.Orders
	onCall     func(callee uint64) // if it is nil, a call is an exit

	// guessed is a borrowed meaning that left something open, which its instruction may well define.
	guessed *definition

	returnsForReal bool // so it matters where to
	metUndefined   bool // some operation had undefined inputs
	effects, steps int
	rounding       rounding
	scratch        [3]value
	arena          []value // see take
	stack, slots   []value
}

// An Exit says where control went.
type Exit struct {
	Kind    ExitKind
	Address uint64
}

// An ExitKind is a way to leave some code.
type ExitKind uint8

// The ways to leave.
const (
	FallsThrough ExitKind = iota
	Jumps
	Calls
	Returns
	Traps
)

// NewMachine returns a machine whose registers are undefined.
func (o *Oracle) NewMachine(memory interp.Memory) *Machine {
	return &Machine{Oracle: o, Memory: memory, Choose: func() int { return 0 }, registers: map[runtime.Reg]value{}}
}

// take returns room for values that last as long as the machine.
func (m *Machine) take(n int) []value {
	if len(m.arena)+n > cap(m.arena) {
		m.arena = make([]value, 0, 2*cap(m.arena)+n)
	}
	start := len(m.arena)
	m.arena = m.arena[:start+n]
	return m.arena[start : start+n : start+n]
}

func (m *Machine) keep(values ...value) []value { return append(m.take(len(values))[:0], values...) }

// settle chooses the undefined bits of v, if the machine does that.
func (m *Machine) settle(v value) value {
	if m.Fill == nil || v.Undefined == 0 {
		return v
	}
	return interp.Bits(v.Type, v.Bits|v.Undefined&m.Fill())
}

// Get returns what a register holds, as type t.
func (m *Machine) Get(r runtime.Reg, t runtime.MVT) interp.Value {
	if r == runtime.NoReg {
		return interp.Bits(t, 0)
	}
	if d := m.table.constants[r]; d != nil {
		results, _ := m.results(d, nil, nil, m.resultTypes(d))
		return resize(results[0], t)
	}
	place := m.table.locate(r)
	return m.settle(resize(insert(interp.Undefined(runtime.I64), extract(m.whole(place.root, t), place.Offset, runtime.I64), 0, place.Size), t))
}

func (m *Machine) whole(root runtime.Reg, t runtime.MVT) value {
	v, ok := m.registers[root]
	switch {
	case ok:
		return v
	case m.Initial == nil:
		return interp.Undefined(runtime.I64)
	}
	return interp.Bits(runtime.I64, m.Initial(root, t))
}

// Set writes a register as an instruction does. Its bits beyond the type of v become undefined.
func (m *Machine) Set(r runtime.Reg, v interp.Value) {
	place := m.table.locate(r)
	whole := interp.Bits(runtime.I64, 0)
	if place.root != r {
		whole = m.whole(place.root, runtime.I64)
	}
	if place.ClearsAbove {
		above := place.Offset + place.Size
		whole = insert(whole, number(0), above, 64-above)
	}
	m.registers[place.root] = m.settle(insert(whole, v, place.Offset, place.Size))
}

// A misaligned is the trap of an access whose address is so many bytes past a good one.
type misaligned uint64

func (misaligned) Error() string { return "an address is not aligned" }
func (misaligned) Unwrap() error { return interp.ErrMayTrap }

func (m *Machine) access(op runtime.Opcode, t runtime.MVT, mem runtime.MemOperand, in []value) value {
	for i, v := range in {
		in[i] = m.settle(v)
	}
	alignment := uint64(max(mem.Align, 1))
	if mem.Ordering != runtime.NotAtomic {
		alignment = max(alignment, byteSize(mem.Type))
	}
	if excess := in[addressIndex(op)].Bits % alignment; excess != 0 {
		panic(stop{misaligned(excess)})
	}
	if op != runtime.Load && op != runtime.AtomicLoad {
		m.effects++
	}
	m.orders |= ordersOf(op, mem.Ordering)
	result, err := interp.Access(m.Memory, op, t, mem, in...)
	if err != nil {
		panic(stop{err})
	}
	return result
}

// control runs a fence, or an operation that may leave the block.
func (m *Machine) control(op runtime.Opcode, in []value) {
	m.effects++
	operand := func(i int, limit uint64) uint64 {
		v := m.settle(in[i])
		if v.Undefined != 0 || v.Bits > limit {
			mayTrap("%s is given %v", op, typed(v))
		}
		return v.Bits
	}
	address := func(i int) uint64 {
		at := operand(i, math.MaxUint64)
		if excess := at % max(m.table.header.CodeAlignment, 1); excess != 0 {
			panic(stop{misaligned(excess)})
		}
		return at
	}
	switch op {
	case runtime.AtomicFence:
		// The operands are numbered as in LLVM. Scope 0 is that of one thread.
		const firstAcquiring = 4
		if n := in[0].Bits - firstAcquiring; n < 4 && in[1].Bits != 0 {
			m.orders |= ordersOf(op, runtime.Acquire+runtime.Ordering(n))
		}
	case runtime.Br, runtime.BrInd:
		m.exit = Exit{Jumps, address(0)}
	case runtime.BrCond:
		if operand(0, 1) == 1 {
			m.exit = Exit{Jumps, address(1)}
		}
	case runtime.BrTable:
		if len(m.further) == 0 {
			mayTrap("a br_table has no blocks")
		}
		m.exit = Exit{Jumps, m.further[operand(0, uint64(len(m.further)-1))].Bits}
	case runtime.Call:
		if callee := address(0); m.onCall != nil {
			m.onCall(callee)
		} else {
			m.exit = Exit{Calls, callee}
		}
	case runtime.Return:
		if m.exit = (Exit{Kind: Returns}); len(in) > 0 {
			m.exit.Address = address(0)
		}
	default:
		m.exit = Exit{Kind: Traps}
	}
}
