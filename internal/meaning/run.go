package meaning

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/internal/meaning/stated"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

// A run is one graph run in one world.
type run struct {
	*Machine
	world  *world
	graph  *graph
	style  style
	random rand.PCG

	limits []uint64        // by node; see graph.limits
	values [][]value       // by node
	kept   []stated.Orders // by node
	node   *node           // that is running
	err    error

	stored   map[uint64]write      // since the last call
	copied   map[runtime.Reg]write // by CopyToReg
	accesses []access
	stages   []checkpoint
	operands []operand // of the node that is running
}

// A style is how a run settles what a DAG leaves open.
type style struct {
	fills   bool // undefined bits are random, and not tracked
	expands bool // a pseudo-instruction runs as its expansion, even if it has a meaning
	variant int  // 0 or 1: which order of the nodes, and which choice of registers for an expansion
}

type write struct {
	value value
	by    *node
}

// An access is a read or write of memory or of a register. A call has every size.
type access struct {
	cell
	size             uint64
	writes, register bool
	by               *node
}

// A checkpoint is what can be seen from outside at a call, or at the end.
type checkpoint struct {
	exit   Exit
	by     *node
	passed []value // in the registers that the call or return lists
	stored map[uint64]write
}

// newRun returns a run in which nothing has happened, with the memory of a recycled one if there is any.
func (o *Oracle) newRun() *run {
	if len(o.spare) == 0 {
		r := &run{stored: map[uint64]write{}, copied: map[runtime.Reg]write{}}
		r.Machine = o.NewMachine(r)
		r.Initial, r.onCall, r.Choose = r.initial, r.call, r.choice
		return r
	}
	r := o.spare[len(o.spare)-1]
	o.spare = o.spare[:len(o.spare)-1]
	m := r.Machine
	clear(m.registers)
	clear(r.stored)
	clear(r.copied)
	*m = Machine{
		Oracle: o, Memory: r, Initial: m.Initial, Choose: m.Choose, onCall: m.onCall,
		registers: m.registers, further: m.further[:0], arena: m.arena[:0], stack: m.stack[:0], slots: m.slots[:0],
	}
	*r = run{Machine: m, stored: r.stored, copied: r.copied, values: r.values[:0], kept: r.kept[:0], accesses: r.accesses[:0], stages: r.stages[:0], operands: r.operands}
	return r
}

func (o *Oracle) recycle(runs ...*run) { o.spare = append(o.spare, runs...) }

// choice takes the second arm of an either one time in four, so that a loop that retries soon ends.
func (r *run) choice() int {
	if r.style.fills && r.random.Uint64()%4 == 0 {
		return 1
	}
	return 0
}

func (w *world) run(g *graph, s style, limits []uint64) *run {
	r := w.newRun()
	r.world, r.graph, r.style, r.limits = w, g, s, limits
	r.values = append(r.values, make([][]value, len(g.nodes))...)
	r.kept = append(r.kept, make([]stated.Orders, len(g.nodes))...)
	if s.fills {
		r.random.Seed(w.seed, uint64(s.variant))
		r.Fill = r.random.Uint64
	}
	func() {
		defer catch(&r.err)
		for _, n := range g.orders[s.variant] {
			r.node, r.here, r.next, r.further = n, codeBase, codeBase, r.further[:0]
			earlier := r.orders
			r.orders = 0
			r.values[n.index] = r.execute(n)
			if r.kept[n.index], r.orders = r.orders, r.orders|earlier; r.exit.Kind != FallsThrough {
				break
			}
		}
		r.checkpoint(r.exit)
	}()
	return r
}

func (r *run) limit() uint64 {
	if r.limits == nil {
		return 0
	}
	return r.limits[r.node.index]
}

func (r *run) initial(root runtime.Reg, t runtime.MVT) uint64 {
	if root.IsVirtual() {
		return r.world.register(cell{0, uint64(root)}, t, r.limit())
	}
	return r.world.register(cell{len(r.stages), uint64(root)}, t, r.limit())
}

func (r *run) checkpoint(exit Exit) {
	c := checkpoint{exit: exit, by: r.node, stored: r.stored}
	if exit.Kind == Calls || exit.Kind == Returns {
		c.passed = slices.Clone(r.further)
	}
	r.stages = append(r.stages, c)
}

// call stands for a callee that changes all of memory and every physical register.
func (r *run) call(callee uint64) {
	r.accesses = append(r.accesses, access{writes: true, by: r.node})
	r.checkpoint(Exit{Calls, callee})
	r.stored = map[uint64]write{}
	maps.DeleteFunc(r.registers, func(reg runtime.Reg, _ value) bool { return !reg.IsVirtual() })
	maps.DeleteFunc(r.copied, func(reg runtime.Reg, _ write) bool { return !reg.IsVirtual() })
}

func (r *run) wrap(address uint64) uint64 { return address & ones(r.pointer.Bits()) }

// Load implements interp.Memory.
func (r *run) Load(address uint64, t runtime.MVT) (interp.Value, error) {
	if address-poolBase < poolSize {
		return r.world.pooled(address, t), nil
	}
	r.world.prepare(r.touch(address, t, false), t, r.limit())
	v := interp.Bits(runtime.I64, 0)
	for i := range byteSize(t) {
		v = insert(v, r.byteAt(r.stored, cell{len(r.stages), address + i}), 8*int(i), 8)
	}
	if t == runtime.I1 && v.Bits|v.Undefined > 1 {
		return interp.Undefined(t), nil
	}
	return resize(v, t), nil
}

func (r *run) byteAt(stored map[uint64]write, c cell) value {
	if w, ok := stored[c.at]; ok {
		return w.value
	}
	r.world.prepare(c, runtime.I8, 0)
	return interp.Bits(runtime.I8, uint64(r.world.bytes[c]))
}

// Store implements interp.Memory.
func (r *run) Store(address uint64, v interp.Value) error {
	if address-poolBase < poolSize {
		mayTrap("it writes to the constant pool")
	}
	r.touch(address, v.Type, true)
	v = r.settle(v)
	for i := range byteSize(v.Type) {
		r.stored[address+i] = write{partly(runtime.I8, v.Bits>>(8*i), v.Undefined>>(8*i)), r.node}
	}
	return nil
}

func (r *run) touch(address uint64, t runtime.MVT, writes bool) cell {
	if r.wrap(address+byteSize(t)-1) < address {
		mayTrap("an access wraps around the end of memory")
	}
	c := cell{len(r.stages), address}
	r.accesses = append(r.accesses, access{cell: c, size: byteSize(t), writes: writes, by: r.node})
	return c
}

func (r *run) touchRegister(reg runtime.Reg, writes bool) {
	if reg != runtime.NoReg && r.table.constants[reg] == nil {
		at := cell{at: uint64(r.table.locate(reg).root)}
		r.accesses = append(r.accesses, access{cell: at, size: 1, writes: writes, register: true, by: r.node})
	}
}

// isAmbiguous reports whether the outcome depends on an order that no chain fixes.
func (r *run) isAmbiguous() bool {
	for i, a := range r.accesses {
		for _, b := range r.accesses[:i] {
			if a.conflicts(b) && !isOrdered(a.by, b.by) {
				return true
			}
		}
	}
	return r.exit.Kind != FallsThrough && slices.ContainsFunc(r.graph.nodes, func(n *node) bool {
		return len(n.chains) > 0 && n.op != runtime.TokenFactor && n.op != runtime.CopyFromReg && !isOrdered(n, r.node)
	})
}

func (a access) conflicts(b access) bool {
	isPrivate := func(x access) bool { return x.register && runtime.Reg(x.at).IsVirtual() }
	if a.size == 0 || b.size == 0 {
		return !isPrivate(a) && !isPrivate(b)
	}
	return (a.writes || b.writes) && a.register == b.register && (a.at-b.at < b.size || b.at-a.at < a.size)
}
