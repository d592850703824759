package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
)

// maxDisplacement is the largest offset that a memory access is taken to add for nothing.
const maxDisplacement = 1<<11 - 1

// survey looks at an operation, after its operands, to decide how they reach its region.
func (l *Lowerer) survey(v ir.Value, in *ir.Instr) {
	home, x, y := l.values[v].home, in.Args[0], in.Args[1]
	switch in.Op {
	case ir.Param, ir.Result:
	case runtime.Constant, runtime.ConstantFP, runtime.FrameIndex, runtime.GlobalAddress:
		l.values[v].isRepeated = true
	case runtime.CopyFromReg:
		l.values[v].isRepeated, l.values[v].isFleeting = l.memo != nil, true
	case runtime.SetCC, runtime.Add:
		l.restrict(x, in.Op)
		l.restrict(y, in.Op)
		if l.markRepeated(&l.values[v], in); !l.values[v].isRepeated {
			l.noteUse(x, in.Op, home)
			l.noteUse(y, in.Op, home)
		}
	case runtime.Load:
		l.use(x, anAddress, home)
	case runtime.Store:
		l.use(x, in.Op, home)
		l.use(y, anAddress, home)
	case runtime.Call, runtime.Return:
		for _, arg := range l.in.List(in) {
			l.use(arg, in.Op, home)
		}
		fallthrough
	default:
		for i := 0; i < len(in.Args) && in.Args[i] != 0; i++ {
			l.use(in.Args[i], in.Op, home)
		}
		if in.Op == runtime.Call || in.Op == runtime.CopyToReg {
			l.pinnedSince = v
		}
	}
}

// anAddress stands for the user of a value that is the address of an access.
const anAddress = runtime.Load

func (l *Lowerer) use(v ir.Value, user runtime.Opcode, in region) {
	l.restrict(v, user)
	l.noteUse(v, user, in)
}

// markRepeated marks a comparison, or a sum that an access adds for nothing. Their users can fold them, as
// they can constants and pinned registers. Neither has another as an operand, so making one again takes a bounded time.
func (l *Lowerer) markRepeated(state *valueState, in *ir.Instr) {
	if in.Op == runtime.SetCC {
		state.isRepeated = l.in.Instrs[in.Args[0]].Type != runtime.I1
		return
	}
	x, y, offset := &l.values[in.Args[0]], &l.values[in.Args[1]], &l.in.Instrs[in.Args[1]]
	state.isSum, state.isFleeting = true, x.isRepeated && x.isFleeting || y.isRepeated && y.isFleeting
	state.isRepeated = state.isFleeting && l.addsIndex || in.Type == ir.Pointer &&
		offset.Op == runtime.Constant && -maxDisplacement <= offset.Imm && offset.Imm <= maxDisplacement
}

// restrict has a value made only once, where it stands, if a user could not make it again or gains nothing by that.
func (l *Lowerer) restrict(v ir.Value, user runtime.Opcode) {
	if s := &l.values[v]; s.isRepeated && (s.isSum && user != anAddress || s.isFleeting && (v < l.pinnedSince || user == runtime.SetCC)) {
		l.makeOnce(v)
	}
}

func (l *Lowerer) makeOnce(v ir.Value) {
	l.values[v].isRepeated = false
	l.noteOperands(&l.in.Instrs[v], l.values[v].home)
}

// surveyEdges looks at the values that b passes to other blocks.
func (l *Lowerer) surveyEdges(b ir.Block) {
	home := l.values[l.in.Blocks[b].Terminator()].home
	for _, e := range l.in.Successors(b) {
		for _, arg := range l.in.Args(e) {
			if l.restrict(arg, runtime.Br); l.values[arg].isRepeated {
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
		l.noteOperands(def, in)
	} else if ext := l.carriers[def.Type].ext; ext != runtime.NoExt && extends(user, ext) && l.depth(in) >= l.depth(state.home) {
		l.keepExtended(v)
	}
}

// noteOperands is given what is or was repeated, which has two operands or none.
func (l *Lowerer) noteOperands(def *ir.Instr, in region) {
	if def.Args[0] != 0 {
		l.noteUse(def.Args[0], def.Op, in)
		l.noteUse(def.Args[1], def.Op, in)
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
