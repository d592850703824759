package translate

import (
	"slices"

	"github.com/tdgo/tdgo/examples/wasm/internal/module"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// noBlock stands for a block that has not been made. Nothing can jump to the entry.
const noBlock = codegen.Entry

// A frame is an open block, loop or if.
type frame struct {
	op     module.Op
	offset int // of the instruction that opened it
	height int // of the operands below it
	module.FuncType

	label       codegen.Block // where branches to it go; made by the first
	firstBranch int           // the offset of that branch

	otherwise codegen.Block // of an if
	params    []operand     // of an if, for its else
	dispatch  *dispatch     // of a loop
}

// labelTypes returns those of the values that a branch to f carries.
func (f *frame) labelTypes() []module.Type {
	if f.op == module.Loop {
		return f.Params
	}
	return f.Results
}

func (t *Translator) frame(depth uint32) *frame { return &t.frames[len(t.frames)-1-int(depth)] }

func (t *Translator) control(in *module.Instr) {
	switch in.Op {
	case module.Unreachable:
		t.b.Trap(Unreachable)
	case module.Block:
		t.open(in.Op, t.unit.BlockType(in))
	case module.Loop:
		f := t.open(in.Op, t.unit.BlockType(in))
		t.jump(f)
		t.land(f)
		t.loopDepth++
		t.forgetWrittenInLoop()
	case module.If:
		condition, then := t.popCondition(), t.b.NewBlock()
		f := t.open(in.Op, t.unit.BlockType(in))
		f.otherwise, f.params = t.b.NewBlock(), slices.Clone(t.operands[f.height:])
		t.b.Branch(condition, then, f.otherwise)
		t.continueIn(then)
	case module.Else:
		t.startElse(t.frame(0))
	case module.End:
		t.end(t.frame(0))
		t.frames = t.frames[:len(t.frames)-1]
	case module.Br:
		t.jump(t.frame(in.Index))
	case module.BrIf:
		t.branchIf(t.frame(in.Index))
	case module.BrTable:
		t.branchTable(in.Labels)
	case module.Return:
		t.b.Return(t.popValues(len(t.frames[0].Results))...)
	}
}

func (t *Translator) open(op module.Op, typ module.FuncType) *frame {
	t.frames = append(t.frames, frame{op: op, offset: t.in.Offset, height: len(t.operands) - len(typ.Params), FuncType: typ})
	return t.frame(0)
}

// continueIn goes on in a block that only the current one leads to.
func (t *Translator) continueIn(block codegen.Block) {
	t.b.SetBlock(block)
	t.homeValue = 0
}

// label returns the block that a branch from here to f goes to.
func (t *Translator) label(f *frame) codegen.Block {
	if block := t.shortcut(f.dispatch); block != noBlock {
		return block
	}
	if f.label == noBlock {
		f.label, f.firstBranch = t.b.NewBlock(machineTypes(f.labelTypes())...), t.in.Offset
	}
	return f.label
}

// carried returns the values that a branch to f carries, and leaves them on the stack.
func (t *Translator) carried(f *frame) []codegen.Value { return t.topValues(len(f.labelTypes())) }

func (t *Translator) jump(f *frame) {
	if !t.b.Ended() {
		t.b.Jump(t.label(f), t.carried(f)...)
	}
}

// land goes on at f's label, with the values that the branches carry.
func (t *Translator) land(f *frame) {
	t.continueIn(f.label)
	t.stretch++
	t.operands = t.operands[:f.height]
	for i := range f.labelTypes() {
		t.push(t.b.BlockParam(f.label, i))
	}
}

func (t *Translator) startElse(f *frame) {
	t.jump(f)
	t.continueIn(f.otherwise)
	t.stretch++
	t.forgetChecks(f.offset)
	f.op, t.operands = module.Else, append(t.operands[:f.height], f.params...)
}

// dropEmptyElse is told that f is about to end. If it is an if, its missing else may serve as its label.
func (f *frame) dropEmptyElse() {
	if f.op == module.If && f.label == noBlock && len(f.Results) == 0 {
		f.op, f.label, f.firstBranch = module.Block, f.otherwise, f.offset
	}
}

func (t *Translator) end(f *frame) {
	if f.dropEmptyElse(); f.op == module.If {
		t.startElse(f)
	}
	if f.op == module.Loop {
		t.loopDepth--
	}
	if f.op == module.Loop || f.label == noBlock {
		return
	}
	t.jump(f)
	t.land(f)
	t.forgetChecks(f.firstBranch)
}

func (t *Translator) branchIf(f *frame) {
	condition, taken := t.popCondition(), codegen.Edge{Block: t.label(f), Args: t.carried(f)}
	// If a block that others branch to ends here, what follows needs no block of its own.
	if inner := t.frame(0); t.body.OpAt(t.body.Offset()) == module.End && inner.op != module.Loop && len(inner.Results) == 0 {
		if inner.dropEmptyElse(); inner.label != noBlock {
			t.b.BranchWith(condition, taken, codegen.Edge{Block: inner.label})
			return
		}
	}
	next := t.b.NewBlock()
	t.b.BranchWith(condition, taken, codegen.Edge{Block: next})
	t.continueIn(next)
}

func (t *Translator) branchTable(labels []uint32) {
	index, last := t.pop(), len(labels)-1
	args, start := t.carried(t.frame(labels[last])), len(t.edges)
	for _, depth := range labels {
		t.edges = append(t.edges, codegen.Edge{Block: t.label(t.frame(depth)), Args: args})
	}
	edges := t.edges[start:]
	if loop := t.dispatchingLoop(index); loop != nil {
		loop.dispatch = &dispatch{index.local - 1, edges}
		t.tryFirstCase(index, edges)
	}
	t.b.SwitchWith(t.value(index), edges[:last], edges[last])
}

// skipDeadCode reads on to the else or end of the innermost frame.
func (t *Translator) skipDeadCode() {
	for depth := 0; ; t.body.Next(&t.in) {
		switch t.in.Op {
		case module.Block, module.Loop, module.If:
			depth++
		case module.Else:
			if depth == 0 {
				return
			}
		case module.End:
			if depth--; depth < 0 {
				return
			}
		}
	}
}
