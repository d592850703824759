package lower

import (
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/flat"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A builder makes the DAG of an outline.
type builder struct {
	dag        *runtime.DAG
	convention *isel.Convention
	carriers   *carriers
	pinned     []runtime.Reg
	translate  Translator
	function   *mir.Function // whose frame may be used, or nil

	outline                   // without the names that have been taken
	nodes   []runtime.SDValue // by step
	uses    []int32           // likewise

	chain   runtime.SDValue   // after the latest effect or possible trap
	reads   []runtime.SDValue // the chains of what must come before the next effect
	exports []runtime.SDValue // the chains of the copies to virtual registers since the last call

	readsFollowChain, exportFollowsChain bool // the latest of them does

	changesPinned bool // some step may

	frameState
}

// lower adds the instructions for an outline to out.
func (b *builder) lower(o *outline, block runtime.Block, out *mir.Function) error {
	b.dag.Reset()
	b.outline, b.nodes = *o, flat.Zeroed(b.nodes, len(o.steps))
	b.reads, b.exports, b.listed = b.reads[:0], b.exports[:0], b.listed[:0]
	b.advance(b.dag.Entry())
	b.countUses()
	for at := ref(1); int(at) < len(o.steps) && b.dag.Err() == nil; at++ {
		b.dag.SetTag(o.tags[at])
		b.build(at)
	}
	root := b.settled()
	if err := b.dag.Err(); err != nil || root == b.dag.Entry() {
		return err
	}
	b.dag.SetRoot(root)
	return b.translate(b.dag, block, out)
}

func (b *builder) countUses() {
	b.uses, b.changesPinned = flat.Zeroed(b.uses, len(b.steps)), false
	for i := range b.steps {
		s := &b.steps[i]
		for _, arg := range &s.Args {
			b.uses[arg]++
		}
		b.changesPinned = b.changesPinned || s.Op == runtime.Call || s.Op == runtime.CopyToReg
	}
}

// take removes the first of some names, and returns it.
func take[T any](names *[]T) T {
	first := (*names)[0]
	*names = (*names)[1:]
	return first
}

func (b *builder) build(at ref) {
	d, s, made := b.dag, &b.steps[at], &b.nodes[at]
	x, y := b.nodes[s.Args[0]], b.nodes[s.Args[1]]
	switch op := s.Op; op {
	case input:
		*made = b.input(s)
	case export:
		b.export(s, x)
	case runtime.Load:
		mem := s.Mem()
		*made = b.read(d.ExtLoad(b.chain, s.Type, b.offset(x, s.Offset()), mem.Type, mem.Ext))
	case runtime.Store:
		b.store(x, b.offset(y, s.Offset()), s.Mem().Type)
	case runtime.AtomicFence:
		b.advance(d.Fence(b.afterReads(), ir.Pointer, s.Mem().Ordering))
	case runtime.CopyFromReg:
		if *made = d.Register(s.Type, b.pinnedRegister(s)); b.changesPinned {
			*made = b.read(d.CopyFromReg(b.chain, s.Type, b.pinnedRegister(s)))
		}
	case runtime.CopyToReg:
		b.advance(d.CopyToReg(b.afterReads(), b.pinnedRegister(s), x))

	case ir.TrapIf:
		b.forgetLimit(s.Args[0])
		b.advance(d.BrCond(b.chain, x, take(&b.targets)))
	case runtime.BrCond:
		b.advance(d.BrCond(b.settled(), x, take(&b.targets)))
	case runtime.BrTable:
		b.advance(d.BrTable(b.chain, x, b.targets...))

	case resultAddress:
		*made = b.receive(b.own.ResultAddress, s.Type)
	case ir.Param:
		*made = b.unpack(b.receive(b.own.Arguments[s.Imm], s.Type), s.Type)
	case argument:
		b.listed = append(b.listed, x)
	case runtime.Return:
		b.returnResults(x)
	case runtime.Call:
		if s.Args[0] == 0 {
			x = d.GlobalAddress(ir.Pointer, runtime.Symbol{Name: take(&b.symbols)})
		}
		b.call(at, x)
	case ir.Result: // What it follows has made it.

	default:
		switch {
		case ir.IsChecked(op):
			*made, b.nodes[at+1] = d.Checked(op, runtime.I1, x, y)
		case runtime.AtomicLoad <= op && op <= runtime.AtomicLoadUMax:
			*made = b.atomic(s)
		default:
			*made = b.pure(s)
		}
	}
}

// pure returns the value of an operation that has no effect and reads no memory.
func (b *builder) pure(s *step) runtime.SDValue {
	operands := [...]runtime.SDValue{b.nodes[s.Args[0]], b.nodes[s.Args[1]], b.nodes[s.Args[2]]}
	switch s.Op {
	case runtime.Constant:
		return b.dag.Constant(s.Type, s.Imm)
	case runtime.ConstantFP:
		return b.dag.ConstantFPBits(s.Type, uint64(s.Imm))
	case runtime.FrameIndex:
		return b.dag.FrameIndex(s.Type, runtime.Slot(s.Imm))
	case runtime.GlobalAddress:
		return b.dag.GlobalAddress(s.Type, runtime.Symbol{Name: take(&b.symbols), Far: true})
	case runtime.SetCC:
		return b.dag.SetCC(s.Type, operands[0], operands[1], runtime.CondCode(s.Imm))
	case runtime.SignExtendInReg:
		return b.dag.SignExtendInReg(operands[0], runtime.MVT(s.Imm))
	case runtime.FPToSIntSat, runtime.FPToUIntSat:
		return b.dag.Saturate(s.Op, s.Type, operands[0])
	}
	return b.dag.Node(s.Op, s.Type, operands[:len(s.Operands())]...)
}

func (b *builder) input(s *step) runtime.SDValue {
	if s.Imm == 0 {
		return b.dag.Input(s.Type, take(&b.regs))
	}
	c := b.carriers[s.Type]
	return b.dag.Node(runtime.Truncate, s.Type, b.dag.ExtendedInput(c.wide, take(&b.regs), s.Type, c.ext))
}

// export fills a virtual register. It does so after the traps so far, since they may guard a division.
func (b *builder) export(s *step, value runtime.SDValue) {
	switch c := b.carriers[value.Type]; {
	case s.Imm == 0:
	case c.ext == runtime.SignExt:
		value = b.dag.Node(runtime.SignExtend, c.wide, value)
	default:
		value = b.dag.Node(runtime.ZeroExtend, c.wide, value)
	}
	b.exports, b.exportFollowsChain = append(b.exports, b.dag.CopyToReg(b.chain, take(&b.regs), value)), true
}

func (b *builder) offset(address runtime.SDValue, by int32) runtime.SDValue {
	if by == 0 {
		return address
	}
	return b.dag.BinaryImm(runtime.Add, address, int64(by))
}

func (b *builder) store(value, address runtime.SDValue, as runtime.MVT) {
	b.advance(b.dag.TruncStore(b.afterReads(), value, address, as))
}

// atomic treats even a load as an effect, so that nothing passes it.
func (b *builder) atomic(s *step) runtime.SDValue {
	operands := append(make([]runtime.SDValue, 0, 1+len(s.Args)), b.afterReads())
	for _, arg := range s.Operands() {
		operands = append(operands, b.nodes[arg])
	}
	types := []runtime.MVT{s.Type, runtime.Chain}
	if s.Type == runtime.NoType {
		types = types[1:]
	}
	n := b.dag.MemNode(s.Op, types, s.Mem(), operands...)
	b.advance(n.Chain())
	return n.Value()
}

func (b *builder) pinnedRegister(s *step) runtime.Reg {
	if s.Imm >= int64(len(b.pinned)) {
		b.dag.Fail(fmt.Sprintf("there is no pinned register %d: Options.Pinned has %d", s.Imm, len(b.pinned)))
		return runtime.NoReg
	}
	return b.pinned[s.Imm]
}

// advance makes chain the one that later operations follow.
func (b *builder) advance(chain runtime.SDValue) {
	b.chain, b.readsFollowChain, b.exportFollowsChain = chain, false, false
}

// read notes a value that was read after b.chain, and returns it.
func (b *builder) read(v runtime.SDValue) runtime.SDValue {
	b.reads, b.readsFollowChain = append(b.reads, v.Chain()), true
	return v
}

// forgetLimit is told of the condition of a trap. If that alone needs the latest
// load, the load will come before the trap, and later effects need not name it.
func (b *builder) forgetLimit(condition ref) {
	test, last := &b.steps[condition], len(b.reads)-1
	if limit := test.Args[1]; test.Op == runtime.SetCC && b.uses[condition] == 1 && b.uses[limit] == 1 &&
		b.steps[limit].Op == runtime.Load && last >= 0 && b.reads[last].Node == b.nodes[limit].Node {
		b.reads = b.reads[:last]
	}
}

// afterReads returns the chain for an effect, which may change what was read before it.
func (b *builder) afterReads() runtime.SDValue {
	if !b.readsFollowChain {
		b.reads = append(b.reads, b.chain)
	}
	b.advance(b.dag.TokenFactor(b.reads...))
	b.reads = b.reads[:0]
	return b.chain
}

// settled returns a chain that follows every effect and export so far.
func (b *builder) settled() runtime.SDValue {
	if len(b.exports) > 0 {
		if b.chain != b.dag.Entry() && (len(b.exports) > 1 || !b.exportFollowsChain) {
			b.exports = slices.Insert(b.exports, 0, b.chain)
		}
		b.advance(b.dag.TokenFactor(b.exports...))
		b.exports = b.exports[:0]
	}
	return b.chain
}
