package lower

import (
	"slices"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A hoister moves the instructions that make constants out of loops. It works
// after selection, which alone shows the constants that are not immediates.
// It leaves a loop that calls alone, as few registers would last through that.
type hoister struct {
	loop       ir.Block // the innermost around the current block
	totalCalls int32

	loops   []hoistingLoop
	hoisted isel.List
	earlier []int32 // for each of hoisted: 1 + the one before it from the same loop, or 0
	order   []int32

	// By the number of a virtual register.
	demand   []demand
	constant []runtime.Reg // the hoisted register that it copies, or NoReg
	operands []isel.Operand
}

// A demand says how the instructions of its region read a register.
type demand uint8

const (
	unread demand = iota
	copied        // only to another register, which costs as much as making it there
	wanted        // where it is
)

type hoistingLoop struct {
	preheader runtime.Block
	last      int32 // 1 + the last of its instructions in hoisted, or 0
}

// registerShare is how many of a class's registers there must be for each hoisted instruction.
const registerShare = 3

func (h *hoister) resetHoisting() {
	h.hoisted.Reset()
	h.loops, h.earlier, h.demand, h.constant = h.loops[:0], h.earlier[:0], h.demand[:0], h.constant[:0]
}

// entersHoistingLoop reports whether e is the only way into a loop that has no call.
func (l *Lowerer) entersHoistingLoop(e ir.Edge) bool {
	header, state := &l.in.Blocks[e.To], &l.blocks[e.To]
	if header.Loop != e.To || e.From >= e.To || state.entries > 0 {
		return false
	}
	for _, i := range l.in.Predecessors(e.To) {
		if from := l.in.Edges[i].From; from < e.To || from >= header.LoopEnd { // The latter, if flow is irreducible.
			state.entries++
		}
	}
	// A switch takes its default edge from two blocks if its table has that too.
	isDefault := l.in.Instrs[l.in.Blocks[e.From].Terminator()].Op == runtime.BrTable && e == l.in.Successors(e.From)[0]
	return state.entries == 1 && l.callsBefore(header.LoopEnd) == state.calls && !isDefault
}

func (l *Lowerer) addPreheader(header ir.Block, preheader runtime.Block) {
	l.loops = append(l.loops, hoistingLoop{preheader: preheader})
	l.blocks[header].hoists = int32(len(l.loops))
}

// hoistConstants is given the instructions of a region. It turns each that it hoists into a COPY.
func (l *Lowerer) hoistConstants(instrs []isel.Instr) {
	if l.loop == ir.NoBlock || l.blocks[l.loop].hoists == 0 {
		return
	}
	more := l.out.Virtuals.Len() - len(l.demand)
	l.demand, l.constant = append(l.demand, make([]demand, more)...), append(l.constant, make([]runtime.Reg, more)...)
	l.findDemands(instrs)
	loop := &l.loops[l.blocks[l.loop].hoists-1]
	for i := range instrs {
		instr := &instrs[i]
		if !l.makesConstant(instr) {
			continue
		}
		if r := l.hoist(loop, instr); r != runtime.NoReg {
			l.constant[instr.Operands[0].Reg.Number()] = r
			*instr = isel.Instr{Opcode: l.roles.Copy, Tag: instr.Tag, Operands: append(instr.Operands[:1], isel.Reg(r))}
		}
	}
	for i := range instrs { // Another region that reads one of these may be in another loop.
		if o := instrs[i].Operands; len(o) > 0 && o[0].Reg.IsVirtual() {
			l.constant[o[0].Reg.Number()] = runtime.NoReg
		}
	}
}

func (l *Lowerer) findDemands(instrs []isel.Instr) {
	for i := len(instrs) - 1; i >= 0; i-- {
		instr := &instrs[i]
		info := l.desc.Instruction(instr.Opcode)
		for j, o := range instr.Operands[len(info.Outs):] {
			if !o.Reg.IsVirtual() {
				continue
			}
			d := copied
			if instr.Opcode == l.roles.Copy {
				if to := instr.Operands[0].Reg; to.IsVirtual() {
					d = max(d, l.demand[to.Number()])
				}
			} else if j < len(info.Ins) && info.Ins[j].TiedTo == 0 && l.isChoice(l.out.Virtuals.Class(o.Reg)) {
				d = wanted
			}
			l.demand[o.Reg.Number()] = max(l.demand[o.Reg.Number()], d)
		}
	}
}

// isChoice reports whether a class is more than a fixed register or flags.
func (l *Lowerer) isChoice(class runtime.RegClass) bool {
	return len(l.desc.Class(class).Registers) > 1
}

// makesConstant reports whether instr is worth hoisting and may be. If so, l.operands has its operands, with the inputs
// as they are outside the loop.
func (l *Lowerer) makesConstant(instr *isel.Instr) bool {
	info := l.desc.Instruction(instr.Opcode)
	if len(info.Outs) == 0 || len(info.Defs)+len(info.Uses) > 0 || len(instr.Operands) < 2 || instr.Opcode == l.roles.Copy ||
		info.Properties.Has(runtime.MayStore|runtime.SideEffect|runtime.IsCall|runtime.IsBranch|runtime.IsTerminator) {
		return false
	}
	outs := instr.Operands[:len(info.Outs)]
	isNeeded := func(o isel.Operand) bool {
		return l.demand[o.Reg.Number()] != unread || !l.isChoice(l.out.Virtuals.Class(o.Reg))
	}
	if l.demand[outs[0].Reg.Number()] != wanted || slices.ContainsFunc(outs[1:], isNeeded) { // Further outputs must be scratch.
		return false
	}
	readsPool := false
	l.operands = append(l.operands[:0], outs...)
	for _, o := range instr.Operands[len(outs):] {
		switch {
		case o.Kind == isel.SlotOperand:
			return false
		case o.Reg.IsVirtual():
			if o.Reg = l.constant[o.Reg.Number()]; o.Reg == runtime.NoReg {
				return false
			}
		case o.Reg != runtime.NoReg && (o.Reg == l.roles.StackPointer || !slices.Contains(l.roles.Reserved, o.Reg)):
			return false
		}
		readsPool, l.operands = readsPool || o.Kind == isel.PoolOperand, append(l.operands, o)
	}
	return readsPool || !info.Properties.Has(runtime.MayLoad)
}

// hoist returns a register that holds instr's constant all through the loop, or NoReg if the loop has too many.
func (l *Lowerer) hoist(loop *hoistingLoop, instr *isel.Instr) runtime.Reg {
	class := l.out.Virtuals.Class(instr.Operands[0].Reg)
	registers, rivals, outs := l.desc.Class(class).Registers, 0, len(l.desc.Instruction(instr.Opcode).Outs)
	for i := loop.last; i != 0; i = l.earlier[i-1] {
		other := &l.hoisted.Instrs[i-1]
		r := other.Operands[0].Reg
		if other.Opcode == instr.Opcode && slices.Equal(other.Operands[outs:], l.operands[outs:]) {
			return r
		}
		if l.desc.Overlaps(registers[0], l.desc.Class(l.out.Virtuals.Class(r)).Registers[0]) {
			rivals++
		}
	}
	if rivals >= len(registers)/registerShare {
		return runtime.NoReg
	}
	l.operands[0], l.hoisted.Tag = isel.Reg(l.out.Virtuals.New(class)), instr.Tag
	l.hoisted.Add(instr.Opcode, l.operands...).Mem = instr.Mem
	l.earlier, loop.last = append(l.earlier, loop.last), int32(len(l.hoisted.Instrs))
	return l.operands[0].Reg
}

func (l *Lowerer) fillPreheaders() {
	for _, loop := range l.loops {
		l.order = l.order[:0]
		for i := loop.last; i != 0; i = l.earlier[i-1] {
			l.order = append(l.order, i-1)
		}
		l.out.Begin(loop.preheader)
		for _, i := range slices.Backward(l.order) {
			l.out.List.Append(&l.hoisted.Instrs[i])
		}
		l.out.End(loop.preheader, l.out.Blocks[loop.preheader].Next)
	}
}
