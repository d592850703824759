package interp_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

const base = 0x1000

func newMachine(inputs ...interp.Value) *interp.Machine {
	m := &interp.Machine{
		Registers: map[rt.Reg]interp.Value{},
		Memory:    interp.NewRegion(base, []byte{1, 0, 0, 0x90, 0, 0, 0, 0, 0xff, 0, 0, 0, 0, 0, 0, 0}),
		Slots:     map[rt.Slot]uint64{3: base + 8},
		Symbols:   map[string]uint64{"cell": base},
	}
	for i, v := range inputs {
		m.Registers[rt.Virtual(uint32(i))] = v
	}
	return m
}

func run(t *testing.T, m *interp.Machine, dag *rt.DAG, root rt.SDValue) interp.Outcome {
	t.Helper()
	dag.SetRoot(root)
	outcome, err := m.Run(dag)
	if err != nil {
		t.Fatalf("%v\n%s", err, dag)
	}
	return outcome
}

func ExampleMachine_Run() {
	dag := rt.NewDAG(nil)
	x := dag.Input(rt.I32, rt.Virtual(0))
	sum, overflow := dag.Checked(rt.SAddO, rt.I1, x, x)
	dag.SetRoot(dag.Br(dag.BrCond(dag.CopyToReg(dag.Entry(), rt.Virtual(1), sum), overflow, 7), 8))

	m := interp.Machine{Registers: map[rt.Reg]interp.Value{rt.Virtual(0): interp.Int(rt.I32, 1<<30)}}
	outcome, err := m.Run(dag)
	fmt.Println(m.Registers[rt.Virtual(1)], "block", outcome.Block, err)
	// Output: i32 0x80000000 block 7 <nil>
}

func TestRangeCheckedShiftIsDefined(t *testing.T) {
	for count, want := range map[int64]int64{20: -45, 63: -1, 64: 0} {
		d := rt.NewDAG(nil)
		x, n := d.Input(rt.I64, rt.Virtual(0)), d.Input(rt.I64, rt.Virtual(1))
		shifted := d.Binary(rt.Sra, d.Binary(rt.Shl, x, n), n)
		root := d.Select(d.SetCC(rt.I1, n, d.Constant(rt.I64, 64), rt.SetULT), shifted, d.Constant(rt.I64, 0))
		if got := run(t, newMachine(i64(-45), i64(count)), d, root); got.Root != i64(want) || (got.Undefined != nil) != (count == 64) {
			t.Errorf("by %d: got %+v, want %d", count, got, want)
		}
	}
}

func TestFloatChoiceIsNoMinimum(t *testing.T) {
	zero, minusZero, two, nan := f64(0), f64(math.Copysign(0, -1)), f64(2), interp.Bits(rt.F64, 0x7ff0000000000001)
	for _, c := range [][3]interp.Value{{zero, minusZero, minusZero}, {minusZero, zero, zero}, {nan, two, two}, {two, nan, nan}} {
		d := rt.NewDAG(nil)
		a, b := d.Input(rt.F64, rt.Virtual(0)), d.Input(rt.F64, rt.Virtual(1))
		if got := run(t, newMachine(c[0], c[1]), d, d.Select(d.SetCC(rt.I1, a, b, rt.SetOLT), a, b)); got.Root != c[2] {
			t.Errorf("%v gives %v", c, got.Root)
		}
	}
}

func TestLoadsAndStores(t *testing.T) {
	d := rt.NewDAG(nil)
	slot := d.FrameIndex(rt.I64, 3)
	stored := d.TruncStore(d.Entry(), d.ConstantFP(rt.F64, 1.5), slot, rt.F32)
	for root, want := range map[rt.SDValue]interp.Value{
		d.Load(d.Entry(), rt.I8, d.GlobalAddress(rt.I64, rt.Symbol{Name: "cell", Offset: 3})): interp.Bits(rt.I8, 0x90),

		d.ExtLoad(d.Entry(), rt.I32, slot, rt.I8, rt.SignExt):                       i32(-1),
		d.ExtLoad(d.Entry(), rt.I32, slot, rt.I8, rt.ZeroExt):                       i32(255),
		d.ExtLoad(d.Entry(), rt.I16, slot, rt.I8, rt.AnyExt):                        {Type: rt.I16, Bits: 0xff, Undefined: 0xff00},
		d.Load(d.Entry(), rt.I1, slot):                                              interp.Undefined(rt.I1),
		d.ExtLoad(stored, rt.F64, slot, rt.F32, rt.AnyExt):                          f64(1.5),
		d.Load(d.Store(d.Entry(), d.Undef(rt.I8), slot), rt.I16, slot):              {Type: rt.I16, Undefined: 0xff},
		d.Load(d.Entry(), rt.F64, d.ConstantPool(rt.I32, f64(0.1).Bits)):            f64(0.1),
		d.Saturate(rt.FPToUIntSat, rt.I32, d.ConstantFP(rt.F64, 5e9)):               i32(-1),
		d.AtomicLoad(d.Fence(stored, rt.I64, rt.Acquire), rt.I32, slot, rt.Acquire): i32(0x3fc00000),
	} {
		if got := run(t, newMachine(), d, root).Root; got != want {
			t.Errorf("got %v, want %v\n%s", got, want, d)
		}
	}
}

func TestAtomics(t *testing.T) {
	const old, order = 0x90000001, rt.SequentiallyConsistent
	d := rt.NewDAG(nil)
	cell, seven := d.Constant(rt.I64, base), d.Constant(rt.I32, 7)
	cases := map[rt.SDValue]int64{
		d.AtomicCmpSwap(d.Entry(), cell, d.Constant(rt.I32, old), seven, order): 7,
		d.AtomicCmpSwap(d.Entry(), cell, d.Constant(rt.I32, 1), seven, order):   old,
	}
	for op, want := range map[rt.Opcode]int64{
		rt.AtomicSwap: 7, rt.AtomicLoadAdd: old + 7, rt.AtomicLoadSub: old - 7, rt.AtomicLoadAnd: 1, rt.AtomicLoadOr: old | 7,
		rt.AtomicLoadXor: old ^ 7, rt.AtomicLoadNand: ^1, rt.AtomicLoadMin: old, rt.AtomicLoadMax: 7, rt.AtomicLoadUMin: 7, rt.AtomicLoadUMax: old,
	} {
		cases[d.Atomic(op, d.Entry(), cell, seven, order)] = want
	}
	// In a wider register, the expected value matches however it was extended.
	narrow := rt.MemOperand{Type: rt.I32, Ordering: order}
	cases[d.MemNode(rt.AtomicCmpSwap, []rt.MVT{rt.I64, rt.Chain}, narrow, d.Entry(), cell, d.Constant(rt.I64, old), cell).Value()] = base
	for root, want := range cases {
		m := newMachine()
		got := run(t, m, d, root).Root
		if left, _ := m.Memory.Load(base, rt.I32); got.Bits != old || uint32(got.Undefined) != 0 || left != i32(want) {
			t.Errorf("it gave %v and left %v, want %#x\n%s", got, left, want, d)
		}
	}
}

func TestExits(t *testing.T) {
	d := rt.NewDAG(nil)
	d.SetTag(9)
	one := d.Constant(rt.I64, 1)
	for root, want := range map[rt.SDValue]interp.Outcome{
		d.BrCond(d.Entry(), d.Constant(rt.I1, 0), 4): {},
		d.Trap(d.BrCond(d.Entry(), one, 4)):          {Exit: interp.Jump, Block: 4, Tag: 9},
		d.BrTable(d.Entry(), one, 5, 6, 7):           {Exit: interp.Jump, Block: 6, Tag: 9},
		d.BrInd(d.Entry(), one):                      {Exit: interp.IndirectJump, Address: 1, Tag: 9},
		d.Trap(d.Entry()):                            {Exit: interp.Trap, Tag: 9},
		d.Return(d.Entry()):                          {Exit: interp.Return, Tag: 9},
	} {
		if got := run(t, newMachine(), d, root); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %+v, want %+v\n%s", got, want, d)
		}
	}
}

func TestCall(t *testing.T) {
	a, b := rt.Virtual(0), rt.Virtual(1)
	d := rt.NewDAG(nil)
	callee := d.GlobalAddress(rt.I64, rt.Symbol{Name: "cell"})
	call := d.Call(d.Entry(), callee, rt.Arg{Reg: a, Value: d.Input(rt.I64, b)}, rt.Arg{Reg: b, Value: d.Input(rt.I64, a)})
	result := d.CallResult(call, rt.I64, a)
	m := newMachine(i64(3), i64(10))
	m.Call = func(m *interp.Machine, callee uint64) error {
		m.Registers[a] = interp.Bits(rt.I64, callee+m.Registers[a].Bits-m.Registers[b].Bits)
		return nil
	}
	outcome := run(t, m, d, d.Return(result.Chain(), rt.Arg{Reg: b, Value: result}))
	if got := m.Registers[b]; got != i64(base+7) || outcome.Exit != interp.Return || len(outcome.Written) != 3 {
		t.Errorf("got %v, %+v\n%s", got, outcome, d)
	}
}

func TestResultIsReadBeforeTheNextCall(t *testing.T) {
	a, b := rt.Virtual(0), rt.Virtual(1)
	d := rt.NewDAG(nil)
	callee := d.GlobalAddress(rt.I64, rt.Symbol{Name: "cell"})
	first := d.Call(d.Entry(), callee)
	result := d.CallResult(first, rt.I64, a)
	m, calls := newMachine(i64(0), i64(0)), int64(0)
	m.Call = func(m *interp.Machine, _ uint64) error {
		calls++
		m.Registers[a] = i64(calls)
		return nil
	}
	run(t, m, d, d.Return(d.Call(first.Chain(), callee).Chain(), rt.Arg{Reg: b, Value: result}))
	if got := m.Registers[b]; got != i64(1) {
		t.Errorf("the first call gave %v, want 1", got)
	}
}

func TestArgumentIsPassedAfterAnEarlierCall(t *testing.T) {
	a, b := rt.Virtual(0), rt.Virtual(1)
	d := rt.NewDAG(nil)
	callee := d.GlobalAddress(rt.I64, rt.Symbol{Name: "cell"})
	pass := func(x, y rt.SDValue) rt.SDValue {
		return d.CallResult(d.Call(d.Entry(), callee, rt.Arg{Reg: a, Value: x}, rt.Arg{Reg: b, Value: y}), rt.I64, a)
	}
	m := newMachine(i64(0), i64(0))
	m.Call = func(m *interp.Machine, _ uint64) error {
		m.Registers[a] = interp.Bits(rt.I64, m.Registers[a].Bits-m.Registers[b].Bits)
		return nil
	}
	if got := run(t, m, d, pass(d.Constant(rt.I64, 100), pass(d.Constant(rt.I64, 10), d.Constant(rt.I64, 3)))).Root; got != i64(93) {
		t.Errorf("100 - (10 - 3) is %v", got)
	}
}

func TestFillChoosesUndefinedBitsOnce(t *testing.T) {
	d := rt.NewDAG(nil)
	wide := d.Input(rt.I64, rt.Virtual(0))
	m, fill := newMachine(i32(5)), uint64(0)
	m.Fill = func() uint64 { fill += 1 << 32; return fill }
	if got := run(t, m, d, d.Binary(rt.Add, wide, wide)).Root; got != i64(2<<32|10) {
		t.Errorf("got %v", got)
	}
}

func TestMeanings(t *testing.T) {
	const twice = rt.FirstTargetNode
	d := rt.NewDAG(&rt.Description{Nodes: []rt.NodeInfo{{Name: "twice", Results: 1, Operands: 1}}})
	root := d.Node(twice, rt.I32, d.Constant(rt.I32, 21))
	d.SetRoot(root)
	m := new(interp.Machine)
	if _, err := m.Run(d); !errors.Is(err, interp.ErrNoMeaning) || !strings.HasPrefix(err.Error(), "twice") {
		t.Errorf("without a meaning: %v", err)
	}
	resultType := rt.I32
	m.Meanings = map[rt.Opcode]interp.Meaning{twice: func(_ *interp.Machine, _ *rt.SDNode, in []interp.Value) ([]interp.Value, error) {
		return []interp.Value{interp.Int(resultType, 2*in[0].Int())}, nil
	}}
	if got := run(t, m, d, root).Root; got != i32(42) {
		t.Errorf("got %v", got)
	}
	resultType = rt.I64
	if _, err := m.Run(d); err == nil {
		t.Error("a result of the wrong type was accepted")
	}
}

func TestRunStops(t *testing.T) {
	d := rt.NewDAG(nil)
	k := func(value int64) rt.SDValue { return d.Constant(rt.I64, value) }
	for root, want := range map[rt.SDValue]string{
		d.Binary(rt.SRem, k(math.MinInt64), k(-1)):            "may trap",
		d.Load(d.Entry(), rt.I64, k(base+9)):                  "there is no i64 at 0x1009",
		d.Store(d.Entry(), k(0), k(base-1)):                   "there is no i64 at 0xfff",
		d.Load(d.Entry(), rt.I64, d.Undef(rt.I64)):            "the address is",
		d.AtomicStore(d.Entry(), k(0), k(base+4), rt.Release): "the address is i64 0x1004",
		d.BrTable(d.Entry(), k(2), 0, 1):                      "where it goes",
		d.BrCond(d.Entry(), k(2), 0):                          "where it goes",
		d.Call(d.Entry(), k(0)).Chain():                       "no Call function",
		d.FrameIndex(rt.I64, 4):                               "no slot 4",
		d.GlobalAddress(rt.I64, rt.Symbol{Name: "elsewhere"}): `no symbol "elsewhere"`,
	} {
		d.SetRoot(root)
		if _, err := newMachine().Run(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q\n%s", err, want, d)
		}
	}
}
