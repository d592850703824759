package exectest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/internal/boundary"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

const (
	tangledExits = 6
	lastExits    = 2  // those that the end of the block leads to
	tangledBytes = 16 // of memory that the steps reach; the word after them gets a summary
)

// Tangled is Random with what a compiler puts around its arithmetic: branches in the middle that
// guard divisions, virtual registers that are read and written, narrow, volatile and atomic accesses
// by addresses of many shapes, chains that are only as tight as they need be, and truth values as data.
func (m *Machine) Tangled(count, size int, types ...runtime.MVT) []*Function {
	functions := make([]*Function, count)
	for seed := range functions {
		f := &Function{
			Name: fmt.Sprint("tangled function ", seed), Address: 1, Inputs: 24, Exits: tangledExits, Delivers: lastExits,
			Args: []runtime.MVT{m.Pointer, m.Pointer, types[seed%len(types)], types[seed/len(types)%len(types)]},
		}
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		for _, t := range []runtime.MVT{m.Pointer, types[rng.IntN(len(types))], types[rng.IntN(len(types))]} {
			choices := boundary.Values(t)
			f.Variables = append(f.Variables, choices[rng.IntN(len(choices))])
		}
		f.Build = func(b *Builder, args values) values {
			g := &generator{Builder: b, Rand: rand.New(rand.NewPCG(uint64(seed), 2)), types: types, address: args[0], pool: slices.Clone(args[1:])}
			(&tangler{generator: g, variables: f.Variables}).build(size)
			return nil
		}
		functions[seed] = f
	}
	return functions
}

type tangler struct {
	*generator
	variables  []interp.Value
	strand     *strand // while there are two chains
	wasCrowded bool
	aside      values // the chains of writes to variables, which only a branch or a read waits for
}

func (g *tangler) build(size int) {
	g.load(g.Pointer, 0)
	for slot := range runtime.Slot(firstSpillSlot) {
		for offset := 0; offset < slotSize; offset += g.Pointer.Bits() / 8 {
			g.Chain = g.Store(g.Chain, g.operand(g.Pointer), g.BinaryImm(runtime.Add, g.FrameIndex(g.Pointer, slot), int64(offset)))
		}
	}
	// Each block favours a few kinds of step, so that those meet often.
	kinds := []func(){g.step, g.step, g.step, g.read, g.write, g.update, g.atomic, g.variable, g.leave, g.divide, g.truth, g.compareLoaded, g.call, g.mix, g.mix, g.fork, g.crowd}
	steps := []func(){g.step}
	for range 2 + g.IntN(6) {
		steps = append(steps, choose(g.generator, kinds...))
	}
	for range 1 + g.IntN(size) {
		choose(g.generator, steps...)()
	}
	g.end()
}

func (g *tangler) push(v runtime.SDValue) { g.pool = append(g.pool, v) }

func (g *tangler) anyType() runtime.MVT { return choose(g.generator, g.types...) }

// integerType returns one that is no wider than limit.
func (g *tangler) integerType(limit runtime.MVT) runtime.MVT {
	return runtime.I8 + runtime.MVT(g.IntN(int(limit-runtime.I8)+1))
}

// join waits for everything so far.
func (g *tangler) join() {
	g.loads, g.aside = append(g.loads, g.aside...), nil
	g.settle()
}

// place returns an address that suits a value of type t.
func (g *tangler) place(t runtime.MVT) runtime.SDValue {
	size, base := t.Bits()/8, g.address
	if g.strand == nil && g.IntN(5) == 0 || g.strand != nil && g.strand.ownsSlots {
		base = g.FrameIndex(g.Pointer, runtime.Slot(g.IntN(firstSpillSlot)))
	}
	offset := g.Constant(g.Pointer, int64(g.IntN(tangledBytes)&^(size-1)))
	switch g.IntN(6) {
	case 0:
		index := g.BinaryImm(runtime.And, g.value(g.Pointer), int64(tangledBytes/size-1))
		offset = g.BinaryImm(runtime.Mul, index, int64(size))
	case 1:
		// The compiler does not know that the variable and the constant cancel.
		scale := choose[int64](g.generator, 1, 2, 3, 4, 8, 9)
		base = g.Binary(runtime.Add, base, g.BinaryImm(runtime.Mul, g.Input(g.Pointer, runtime.Virtual(0)), scale))
		offset = constant(g.Builder, interp.Int(g.Pointer, offset.Node.Imm-g.variables[0].Int()*scale))
	}
	return g.Binary(runtime.Add, base, offset)
}

// access describes one of a t, which may be narrower in memory.
func (g *tangler) access(t runtime.MVT, isLoad bool) runtime.MemOperand {
	mem := runtime.MemOperand{Type: t, Volatile: g.IntN(6) == 0}
	if !isFloat(t) && g.IntN(3) == 0 {
		mem.Type = g.integerType(t)
	}
	if isLoad && mem.Type != t {
		mem.Ext = choose(g.generator, runtime.SignExt, runtime.ZeroExt)
	}
	return mem
}

func (g *tangler) loadFrom(t runtime.MVT, mem runtime.MemOperand, address runtime.SDValue) runtime.SDValue {
	v := g.MemNode(runtime.Load, []runtime.MVT{t, runtime.Chain}, mem, g.Chain, address).Value()
	if g.loads = append(g.loads, v.Chain()); g.IntN(2) == 0 {
		g.after()
	}
	return v
}

// after is settle, with no token factor where the one load will do.
func (g *tangler) after() {
	if len(g.loads) == 1 {
		g.Chain, g.loads = g.loads[0], nil
	}
	g.settle()
}

func (g *tangler) loaded(t runtime.MVT) runtime.SDValue {
	mem := g.access(t, true)
	return g.loadFrom(t, mem, g.place(mem.Type))
}

func (g *tangler) storeTo(v runtime.SDValue, mem runtime.MemOperand, address runtime.SDValue) {
	g.after()
	mem.Ext = runtime.NoExt
	g.Chain = g.MemNode(runtime.Store, []runtime.MVT{runtime.Chain}, mem, g.Chain, v, address).Value()
}

func (g *tangler) read() { g.push(g.loaded(g.anyType())) }

// exact returns a value with no undefined bit, which the payload of a NaN would be.
func (g *tangler) exact(t runtime.MVT) runtime.SDValue {
	v := g.operand(t)
	if isFloat(t) {
		return g.Select(g.SetCC(runtime.I1, v, v, runtime.SetO), v, g.ConstantFP(t, 1))
	}
	return v
}

func (g *tangler) write() {
	t := g.anyType()
	mem := g.access(t, false)
	address := g.place(mem.Type)
	if g.storeTo(g.exact(t), mem, address); g.IntN(3) == 0 {
		g.push(g.loadFrom(mem.Type, g.access(mem.Type, true), address))
	}
}

// meanwhile puts something, now and then, between two operations that a pattern could join.
func (g *tangler) meanwhile() {
	switch {
	case g.IntN(2) == 0:
	case g.strand != nil:
		g.crossOver()
		choose(g.generator, g.write, g.read, g.call)()
		g.crossOver()
	default:
		choose(g.generator, g.write, g.write, g.read, g.atomic, g.leave, g.variable, g.call, g.step)()
	}
}

// update reads, changes and writes back.
func (g *tangler) update() {
	t := g.integerType(g.Pointer)
	mem := g.access(t, true)
	address := g.place(mem.Type)
	old := g.loadFrom(t, mem, address)
	g.meanwhile()
	op := choose(g.generator, runtime.Add, runtime.Sub, runtime.And, runtime.Or, runtime.Xor, runtime.Shl, runtime.Sra, runtime.Rotl)
	operand := g.operand(t)
	if op >= runtime.Shl {
		operand = g.BinaryImm(runtime.And, operand, int64(t.Bits()-1))
	}
	changed := g.Binary(op, old, operand)
	if g.storeTo(changed, mem, address); g.IntN(4) == 0 {
		g.push(choose(g.generator, old, changed))
	}
}

// compareLoaded makes a condition of a load that has no other user.
func (g *tangler) compareLoaded() {
	t := g.anyType()
	x := g.loaded(t)
	g.meanwhile()
	y, cc := g.operand(t), runtime.CondCode(g.IntN(int(runtime.SetUGE)+1))
	if isFloat(t) {
		cc = runtime.SetULT + runtime.CondCode(g.IntN(int(runtime.SetUO-runtime.SetULT)+1))
	}
	if g.IntN(3) == 0 {
		x, y = y, x
	}
	condition := g.SetCC(g.truthType(), x, y, cc)
	g.meanwhile()
	g.use(condition)
}

func (g *tangler) atomic() {
	t := g.integerType(g.Pointer)
	mem := g.access(t, true)
	address := g.place(mem.Type)
	mem.Ordering = choose(g.generator, runtime.Monotonic, runtime.SequentiallyConsistent)
	op, operands := runtime.AtomicLoad, values{address}
	switch g.IntN(6) {
	case 0:
	case 1:
		g.after()
		g.Chain = g.Fence(g.Chain, g.Pointer, choose(g.generator, runtime.Acquire, runtime.SequentiallyConsistent))
		return
	case 2:
		g.after()
		g.Chain = g.AtomicStore(g.Chain, g.operand(mem.Type), address, mem.Ordering)
		return
	case 3:
		op, operands = runtime.AtomicCmpSwap, values{address, choose(g.generator, g.operand(t), g.loadFrom(t, runtime.MemOperand{Type: mem.Type, Ext: mem.Ext}, address)), g.operand(t)}
	default:
		op = choose(g.generator, runtime.AtomicSwap, runtime.AtomicLoadAdd+runtime.Opcode(g.IntN(int(runtime.AtomicLoadUMax-runtime.AtomicLoadAdd)+1)))
		operands = append(operands, g.operand(t))
	}
	if op != runtime.AtomicLoad {
		mem.Ext = runtime.NoExt
	}
	g.after()
	v := g.MemNode(op, []runtime.MVT{t, runtime.Chain}, mem, append(values{g.Chain}, operands...)...).Value()
	if g.Chain = v.Chain(); mem.Ext == runtime.NoExt && mem.Type != t {
		v = g.Node(runtime.Truncate, mem.Type, v)
	}
	if g.IntN(3) > 0 {
		g.push(v)
	}
}

// variable reads a virtual register as it was or as it is, or writes it.
func (g *tangler) variable() {
	i := g.IntN(len(g.variables))
	t, r := g.variables[i].Type, runtime.Virtual(uint32(i))
	switch g.IntN(3) {
	case 0:
		g.push(g.Input(t, r))
	case 1:
		g.join()
		v := g.CopyFromReg(g.Chain, t, r)
		g.Chain = v.Chain()
		g.push(v)
	default:
		g.join()
		g.aside = append(g.aside, g.CopyToReg(g.Chain, r, g.operand(t)))
	}
}

// call passes its arguments in either order, and may drop the result.
func (g *tangler) call() {
	args := []runtime.Arg{{Reg: g.Arg(g.Pointer, 0), Value: g.operand(g.Pointer)}, {Reg: g.Arg(g.Pointer, 1), Value: g.operand(g.Pointer)}}
	if t := g.anyType(); g.IntN(2) == 0 {
		args = append(args, runtime.Arg{Reg: g.Arg(t, 2+g.IntN(2)), Value: g.operand(t)})
	}
	g.Shuffle(len(args), func(i, j int) { args[i], args[j] = args[j], args[i] })
	callee := g.symbol(calleeSymbol, 0)
	if g.IntN(3) == 0 {
		callee = g.Binary(runtime.Add, g.Binary(runtime.Xor, g.Input(g.Pointer, runtime.Virtual(0)), constant(g.Builder, g.variables[0])), callee)
	}
	g.after()
	call := g.Call(g.Chain, callee, args...)
	if g.Chain = call.Chain(); g.IntN(5) > 0 {
		t := g.integerType(g.Pointer)
		v := g.CallResult(call, t, g.Result(t, 0))
		g.Chain = choose(g.generator, g.Chain, v.Chain())
		g.push(v)
	}
}

func (g *tangler) truthType() runtime.MVT {
	return choose(g.generator, runtime.I1, g.integerType(g.Pointer))
}

// truth computes with truth values, or makes one of any width.
func (g *tangler) truth() {
	var v runtime.SDValue
	switch t := g.integerType(g.Pointer); g.IntN(6) {
	case 0:
		op := choose(g.generator, runtime.And, runtime.Or, runtime.Xor, runtime.Add, runtime.Sub, runtime.Mul, runtime.SMin, runtime.UMax)
		v = g.Binary(op, g.condition(), g.condition())
	case 1:
		v = g.Select(g.condition(), g.condition(), g.condition())
	case 2:
		v = g.SetCC(g.truthType(), g.condition(), g.condition(), runtime.CondCode(g.IntN(int(runtime.SetUGE)+1)))
	case 3:
		v = g.Node(runtime.Truncate, runtime.I1, choose(g.generator, g.value, g.loaded)(t))
	default:
		op := choose(g.generator, runtime.SAddO, runtime.UAddO, runtime.SSubO, runtime.USubO, runtime.SMulO, runtime.UMulO)
		var result runtime.SDValue
		result, v = g.Checked(op, g.truthType(), choose(g.generator, g.value, g.loaded)(t), g.operand(t))
		g.push(result)
		g.meanwhile()
	}
	for range 1 + g.IntN(2) {
		g.use(v)
	}
}

// use gives a truth value of any width a user.
func (g *tangler) use(condition runtime.SDValue) {
	switch t := g.anyType(); g.IntN(5) {
	case 0:
		if g.strand == nil {
			g.branch(condition)
			break
		}
		fallthrough
	case 1:
		g.push(g.Select(condition, g.operand(t), g.operand(t)))
	case 2:
		address := g.place(runtime.I8)
		if g.storeTo(condition, runtime.MemOperand{Type: min(condition.Type, runtime.I8)}, address); g.IntN(2) == 0 {
			g.conditions = append(g.conditions, g.loadFrom(runtime.I1, runtime.MemOperand{Type: runtime.I1}, address))
		}
	default:
		if g.push(condition); condition.Type == runtime.I1 {
			g.conditions = append(g.conditions, condition)
		}
	}
}

func (g *tangler) branch(condition runtime.SDValue) {
	if len(g.aside) > 0 || g.IntN(2) == 0 {
		g.join()
	}
	g.after()
	g.Chain = g.BrCond(g.Chain, condition, g.FirstExit+runtime.Block(lastExits+g.IntN(tangledExits-lastExits)))
}

// leave branches, but seldom, so that what follows is run too.
func (g *tangler) leave() {
	t := g.integerType(g.Pointer)
	g.branch(g.SetCC(g.truthType(), g.value(t), g.operand(t), runtime.SetEQ))
}

// divide guards a division whose divisor is often 0.
func (g *tangler) divide() {
	t := g.integerType(g.Pointer)
	x, y := choose(g.generator, g.value, g.loaded)(t), g.BinaryImm(runtime.And, choose(g.generator, g.value, g.loaded)(t), 7)
	term := g.loaded(t)
	g.branch(g.SetCC(g.truthType(), y, g.Constant(t, 0), runtime.SetEQ))
	g.meanwhile()
	for range 1 + g.IntN(2) {
		v := g.Binary(choose(g.generator, runtime.SDiv, runtime.UDiv, runtime.SRem, runtime.URem), x, y)
		g.push(choose(g.generator, v, g.Binary(runtime.Add, v, term)))
	}
}

// end stores a summary of the values, and passes one to the last exits in a register that a multiplication may need.
func (g *tangler) end() {
	g.join()
	for i, v := range g.variables {
		g.push(g.CopyFromReg(g.Chain, v.Type, runtime.Virtual(uint32(i))))
	}
	condition, passed := g.condition(), g.operand(g.Pointer)
	sum := g.results()[1]
	g.Chain = g.Store(g.Chain, sum, g.at(tangledBytes))
	g.Chain = g.CopyToReg(g.Chain, g.Result(g.Pointer, 0), passed)
	if g.IntN(4) == 0 {
		g.Chain = g.BrTable(g.Chain, condition, g.FirstExit+1, g.FirstExit)
		return
	}
	g.Chain = g.Br(g.BrCond(g.Chain, condition, g.FirstExit), g.FirstExit+1)
}
