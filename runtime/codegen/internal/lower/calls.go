package lower

import (
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/mir"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A frameState is what the calling convention adds to a function.
type frameState struct {
	own, callee isel.Placement

	// One slot of each serves the whole function. They are made when first needed.
	incoming, outgoing, results runtime.Slot

	listed    []runtime.SDValue // by argument steps
	args      []runtime.Arg
	signature ir.Signature
}

const noSlot runtime.Slot = -1

// startFunction gives out the slots of in.
func (b *builder) startFunction(in *ir.Function, out *mir.Function) error {
	for _, slot := range in.Slots {
		out.AddSlot(mir.Slot{Kind: mir.Local, Size: slot.Size, Align: slot.Align})
	}
	b.incoming, b.outgoing, b.results = noSlot, noSlot, noSlot
	if err := b.convention.Place(&b.own, b.dag.Description(), in.Signature.Params, in.Signature.Results); err != nil {
		return &runtime.BuildError{Tag: in.Tag, Message: err.Error()}
	}
	return nil
}

// shared returns the address of a slot that it makes or grows as needed.
func (b *builder) shared(slot *runtime.Slot, kind mir.SlotKind, size int32) runtime.SDValue {
	if b.function == nil {
		return b.dag.Fail("a region that needs the frame cannot be shared")
	}
	if *slot == noSlot {
		*slot = b.function.AddSlot(mir.Slot{Kind: kind, Align: int32(ir.Pointer.Bits() / 8)})
	}
	b.function.Slots[*slot].Size = max(b.function.Slots[*slot].Size, size)
	return b.dag.FrameIndex(ir.Pointer, *slot)
}

// receive returns an argument of the function.
func (b *builder) receive(at isel.Location, t runtime.MVT) runtime.SDValue {
	switch {
	case at.Reg == runtime.NoReg:
	case b.arrivesExtended(at, t):
		return b.dag.ExtendedInput(at.As, at.Reg, t, runtime.SignExt)
	default:
		return b.dag.Input(at.As, at.Reg)
	}
	return b.dag.Load(b.dag.Entry(), at.As, b.offset(b.shared(&b.incoming, mir.Incoming, b.own.StackSize), at.Offset))
}

// returnResults is given the address for them, if they go in memory.
func (b *builder) returnResults(address runtime.SDValue) {
	b.args = b.args[:0]
	for i, v := range b.listed {
		b.pass(v, b.own.Results[i], address)
	}
	if b.own.ReturnedAddress != runtime.NoReg {
		b.args = append(b.args, runtime.Arg{Reg: b.own.ReturnedAddress, Value: address})
	}
	b.advance(b.dag.Return(b.settled(), b.args...))
}

// placeCall finds the signature of the call at a step, and where its values go.
func (b *builder) placeCall(call ref) bool {
	s := &b.signature
	s.Params, s.Results = s.Params[:0], s.Results[:0]
	for _, v := range b.listed {
		s.Params = append(s.Params, v.Type)
	}
	for r := int(call) + 1; r < len(b.steps) && b.steps[r].Op == ir.Result; r++ {
		s.Results = append(s.Results, b.steps[r].Type)
	}
	err := b.convention.Place(&b.callee, b.dag.Description(), s.Params, s.Results)
	if err != nil {
		b.dag.Fail(err.Error())
	}
	return err == nil
}

// call makes the call at a step, and the results that follow it.
func (b *builder) call(call ref, callee runtime.SDValue) {
	if !b.placeCall(call) {
		return
	}
	p := &b.callee
	var stack, results runtime.SDValue
	if b.args = b.args[:0]; p.StackSize != 0 {
		stack = b.shared(&b.outgoing, mir.Outgoing, p.StackSize)
	}
	if p.ResultSize != 0 {
		results = b.shared(&b.results, mir.Local, p.ResultSize)
		b.pass(results, p.ResultAddress, stack)
	}
	for i, arg := range b.listed {
		b.pass(arg, p.Arguments[i], stack)
	}
	b.listed = b.listed[:0]
	// What is exported is made first, so that it lives through the call, and not its operands.
	b.settled()
	last := b.dag.Call(b.afterReads(), callee, b.args...)

	received := b.nodes[call+1:]
	for i, at := range p.Results {
		if at.Reg != runtime.NoReg {
			received[i] = b.callResult(last, at, b.signature.Results)
			last = received[i].Node
		}
	}
	b.advance(last.Chain())
	for i, at := range p.Results {
		if at.Reg == runtime.NoReg {
			received[i] = b.read(b.dag.Load(b.chain, at.As, b.offset(results, at.Offset)))
		}
		received[i] = b.unpack(received[i], b.signature.Results[i])
	}
}

func (b *builder) arrivesExtended(at isel.Location, t runtime.MVT) bool {
	return b.convention.ExtendsI32 && t == runtime.I32 && at.As == runtime.I64
}

// callResult reads one of results. If they are several they are a struct, whose members C does not widen.
func (b *builder) callResult(after *runtime.SDNode, at isel.Location, results []runtime.MVT) runtime.SDValue {
	t := results[0]
	if len(results) > 1 || !b.arrivesExtended(at, t) {
		return b.dag.CallResult(after, at.As, at.Reg)
	}
	types, known := []runtime.MVT{at.As, runtime.Chain, runtime.Glue}, runtime.MemOperand{Type: t, Ext: runtime.SignExt}
	return b.dag.MemNode(runtime.CopyFromReg, types, known, after.Chain(), b.dag.Register(at.As, at.Reg), after.Glue()).Value()
}

// pass adds a value to b.args, or stores it at its offset from base.
func (b *builder) pass(value runtime.SDValue, at isel.Location, base runtime.SDValue) {
	if value = b.pack(value, at.As); at.Reg != runtime.NoReg {
		b.args = append(b.args, runtime.Arg{Reg: at.Reg, Value: value})
	} else {
		b.store(value, b.offset(base, at.Offset), at.As)
	}
}

// pack converts a value to the type that it is passed as.
func (b *builder) pack(v runtime.SDValue, as runtime.MVT) runtime.SDValue {
	switch v.Type {
	case as:
		return v
	case runtime.I1:
		v = b.dag.Node(runtime.ZeroExtend, integerLike(as), v)
	default:
		if v = b.reinterpret(v, integerLike(v.Type)); v.Type != integerLike(as) {
			v = b.dag.Node(runtime.SignExtend, integerLike(as), v)
		}
	}
	return b.reinterpret(v, as)
}

// unpack undoes pack.
func (b *builder) unpack(v runtime.SDValue, t runtime.MVT) runtime.SDValue {
	if v.Type == t {
		return v
	}
	if v = b.reinterpret(v, integerLike(v.Type)); v.Type != integerLike(t) {
		v = b.dag.Node(runtime.Truncate, integerLike(t), v)
	}
	return b.reinterpret(v, t)
}

func (b *builder) reinterpret(v runtime.SDValue, as runtime.MVT) runtime.SDValue {
	if v.Type == as {
		return v
	}
	return b.dag.Node(runtime.Bitcast, as, v)
}

// integerLike returns the integer type that is as wide as t.
func integerLike(t runtime.MVT) runtime.MVT {
	switch t {
	case runtime.F32:
		return runtime.I32
	case runtime.F64:
		return runtime.I64
	}
	return t
}
