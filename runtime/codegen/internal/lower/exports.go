package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// maxDisplacement is the largest offset that a memory access is taken to add for nothing.
const maxDisplacement = 1<<11 - 1

// survey looks at an operation, after its operands, to decide how they reach its region.
func (l *Lowerer) survey(v ir.Value, in *ir.Instr) {
	state, operands := &l.values[v], in.Operands()
	address := -1 // among the operands
	switch in.Op {
	case ir.Result:
		return
	case runtime.Load, runtime.Store:
		address = len(operands) - 1
	case runtime.Call, runtime.Return:
		for _, arg := range l.in.List(in) {
			l.restrict(arg, in.Op, false)
			l.noteUse(arg, in.Op, state.home)
		}
	}
	for i, operand := range operands {
		if l.values[operand].isRepeated {
			l.restrict(operand, in.Op, i == address)
		}
	}
	if l.markRepeated(state, in); !state.isRepeated {
		for _, operand := range operands {
			l.noteUse(operand, in.Op, state.home)
		}
	}
	if in.Op == runtime.Call || in.Op == runtime.CopyToReg {
		l.pinnedSince = v
	}
}

// markRepeated marks a value that its users can fold: a constant, a comparison, a pinned
// register, or a sum that an access adds for nothing. No such sum or comparison has another
// as an operand, so making one again takes a bounded time.
func (l *Lowerer) markRepeated(state *valueState, in *ir.Instr) {
	switch in.Op {
	case runtime.Constant, runtime.ConstantFP, runtime.FrameIndex, runtime.GlobalAddress:
		state.isRepeated = true
	case runtime.CopyFromReg:
		state.isRepeated, state.isFleeting = l.memo != nil, true
	case runtime.SetCC:
		state.isRepeated = l.in.Instrs[in.Args[0]].Type != runtime.I1
	case runtime.Add:
		x, y, offset := &l.values[in.Args[0]], &l.values[in.Args[1]], &l.in.Instrs[in.Args[1]]
		state.isFleeting = x.isRepeated && x.isFleeting || y.isRepeated && y.isFleeting
		state.isRepeated = state.isFleeting && l.addsIndex || in.Type == ir.Pointer &&
			offset.Op == runtime.Constant && -maxDisplacement <= offset.Imm && offset.Imm <= maxDisplacement
	}
}

// restrict has a value made only once, where it stands, if a user could not make it again or gains nothing by that.
func (l *Lowerer) restrict(v ir.Value, user runtime.Opcode, isAddress bool) {
	state, def := &l.values[v], &l.in.Instrs[v]
	if !state.isRepeated {
		return
	}
	if def.Op == runtime.Add && !isAddress || state.isFleeting && (v < l.pinnedSince || user == runtime.SetCC) {
		state.isRepeated = false
		for _, operand := range def.Operands() {
			l.noteUse(operand, def.Op, state.home)
		}
	}
}

// surveyEdges looks at the values that b passes to other blocks.
func (l *Lowerer) surveyEdges(b ir.Block) {
	home := l.values[l.in.Blocks[b].Terminator()].home
	for _, e := range l.in.Successors(b) {
		for _, arg := range l.in.Args(e) {
			if l.restrict(arg, runtime.Br, false); l.values[arg].isRepeated {
				l.noteUse(arg, runtime.Br, home)
			}
			l.values[arg].isExported = true
		}
	}
}

func (l *Lowerer) noteUse(v ir.Value, user runtime.Opcode, in region) {
	state, def := &l.values[v], &l.in.Instrs[v]
	if state.home != in {
		state.isExported = true
	}
	if state.isRepeated {
		for _, operand := range def.Operands() {
			l.noteUse(operand, def.Op, in)
		}
	} else if ext := l.carriers[def.Type].ext; ext != runtime.NoExt && extends(user, ext) && l.depth(in) >= l.depth(state.home) {
		l.keepExtended(v)
	}
}

func (l *Lowerer) depth(r region) int32 { return l.in.Blocks[l.heads[r]].LoopDepth }

// extends reports whether an operation is likely to need a narrow operand extended in this way.
func extends(op runtime.Opcode, ext runtime.Extension) bool {
	switch op {
	case runtime.SetCC, runtime.UMin, runtime.UMax:
		return true
	case runtime.SignExtend, runtime.SMin, runtime.SMax, runtime.Abs, runtime.Call, runtime.Return:
		return ext == runtime.SignExt
	case runtime.ZeroExtend, runtime.Srl, runtime.Select, runtime.BrCond, runtime.BrTable, ir.TrapIf:
		return ext == runtime.ZeroExt
	}
	return false
}

func (l *Lowerer) keepExtended(v ir.Value) {
	if state := &l.values[v]; !state.isExtended {
		if state.isExtended = true; l.in.Instrs[v].Op == ir.Param {
			l.pending = append(l.pending, v)
		}
	}
}

// extendArguments sees to it that whatever an extended parameter is given is extended.
func (l *Lowerer) extendArguments() {
	for len(l.pending) > 0 {
		param := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		b := l.heads[l.values[param].home]
		for _, e := range l.in.Predecessors(b) {
			l.keepExtended(l.in.Args(l.in.Edges[e])[param-l.in.Blocks[b].First])
		}
	}
}
