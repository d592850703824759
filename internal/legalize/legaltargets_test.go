package legalize

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/tdgo/tdgo/internal/boundary"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/interp"
)

var legalInputs = flag.Int("legal.inputs", 100, "how many lists of boundary values each legalized operation is run on")

func everyScalar() []rt.MVT { return []rt.MVT{rt.I1, rt.I8, rt.I16, rt.I32, rt.I64, rt.F32, rt.F64} }

// A tinyTarget is a table of legal forms, with the meanings of its own nodes.
type tinyTarget struct {
	name     string
	table    LegalTable
	holds    []bool
	desc     rt.Description
	meanings map[rt.Opcode]interp.Meaning
	types    []rt.MVT // on which it can do everything but FMA
	lower    func(*rt.DAG, *rt.SDNode) Results

	legalizer Legalizer
	dag       *rt.DAG
}

func (m *tinyTarget) Lower(_ int, n *rt.SDNode) Results { return m.lower(m.dag, n) }
func (m *tinyTarget) Accepts(_ int, n *rt.SDNode) bool  { return n.Imm == 0 }

func (m *tinyTarget) state(fact Fact, forms ...Form) {
	fact.Forms = forms
	m.table.Facts = append(m.table.Facts, fact)
}

// selects makes the forms of ops legal on types.
func (m *tinyTarget) selects(types []rt.MVT, ops ...rt.Opcode) {
	m.state(Fact{Kind: Selected}, FormsOf(Promise{Types: types, Only: ops})...)
}

func (m *tinyTarget) compares(fact Fact, types []rt.MVT, codes ...rt.CondCode) {
	for _, t := range types {
		for _, cc := range codes {
			m.state(fact, Form{Op: rt.SetCC, From: t, Cond: cc})
		}
	}
}

// widens gives m a node of its own for f, a form on I32.
func (m *tinyTarget) widens(f Form) {
	op, types := rt.FirstTargetNode+rt.Opcode(len(m.desc.Nodes)), OperandTypes(f, rt.I64)
	m.desc.Nodes = append(m.desc.Nodes, rt.NodeInfo{Name: f.Op.String() + "w", Results: 1, Operands: len(types)})
	m.state(Fact{Kind: Widened, With: rt.I64, Wide: op}, f)
	m.meanings[op] = func(_ *interp.Machine, n *rt.SDNode, operands []interp.Value) ([]interp.Value, error) {
		for i, t := range types {
			operands[i] = interp.Bits(t, operands[i].Bits)
		}
		if f.saturates() {
			operands = append(operands, interp.ValueType(f.Type))
		}
		v, err := interp.Eval(f.Op, f.Type, operands...)
		if err == nil && n.Type != f.Type {
			v, err = interp.Eval(rt.AnyExtend, n.Type, v)
		}
		return []interp.Value{v}, err
	}
}

// leastTarget has little more than a target must have.
func leastTarget(name string, integers ...rt.MVT) *tinyTarget {
	m := &tinyTarget{name: name, meanings: map[rt.Opcode]interp.Meaning{}}
	widest := slices.Max(integers)
	m.types = slices.DeleteFunc(everyScalar(), func(t rt.MVT) bool { return t == rt.I64 && widest != rt.I64 })
	all, word := slices.Concat(integers, []rt.MVT{rt.F32, rt.F64}), []rt.MVT{widest, rt.F32, rt.F64}
	for _, t := range all {
		m.state(Fact{Kind: InRegisters}, Form{Type: t})
	}
	m.selects(all, rt.Constant, rt.Undef, rt.AnyExtend, rt.Truncate, rt.Bitcast)
	m.selects(word, rt.FrameIndex, rt.GlobalAddress, rt.Br, rt.BrCond, rt.BrInd, rt.Call, rt.Return, rt.Trap, rt.AtomicFence,
		rt.Add, rt.Sub, rt.Mul, rt.SDiv, rt.UDiv, rt.And, rt.Or, rt.Xor, rt.Shl, rt.Srl, rt.Sra,
		rt.FAdd, rt.FSub, rt.FMul, rt.FDiv, rt.FSqrt, rt.FPExtend, rt.FPRound, rt.SIntToFP, rt.FPToSInt)
	for _, t := range word[1:] {
		m.state(Fact{Kind: Selected}, Form{Op: rt.Load, Type: t, From: t}, Form{Op: rt.Store, Type: t, From: t})
	}
	for op := rt.Load; op <= rt.AtomicLoadUMax; op++ {
		for inMemory := rt.I8; inMemory <= widest && op != rt.AtomicLoadSub; inMemory++ {
			f := Form{Op: op, Type: widest, From: inMemory}
			if f.shape() == shapeLoad && inMemory != widest {
				f.Ext = rt.SignExt
			}
			m.state(Fact{Kind: Selected}, f)
		}
	}
	return m
}

func bare64() *tinyTarget {
	m := leastTarget("bare64", rt.I64)
	m.compares(Fact{Kind: Selected}, []rt.MVT{rt.I64}, rt.SetLT)
	m.compares(Fact{Kind: Selected}, []rt.MVT{rt.F32, rt.F64}, rt.SetOEQ, rt.SetOLT)
	m.widens(Form{Op: rt.Bitcast, Type: rt.I32, From: rt.F32})
	m.widens(Form{Op: rt.Bitcast, Type: rt.F32, From: rt.I32})
	return m
}

func rich64() *tinyTarget {
	m, word := bare64(), []rt.MVT{rt.I64, rt.F32, rt.F64}
	m.name = "rich64"
	m.selects(word, rt.ConstantPool, rt.MulHS, rt.Rotr, rt.Ctlz, rt.BSwap, rt.SMax, rt.UMin, rt.FCopySign, rt.UIntToFP, rt.FPToUInt, rt.FPToSIntSat)
	m.compares(Fact{Kind: Selected}, word[:1], rt.SetULT)
	m.compares(Fact{Kind: Selected}, word[1:], rt.SetOLE)
	m.compares(Fact{Kind: SelectedUnder, Under: Form{Op: rt.BrCond}}, word[:1], rt.SetEQ, rt.SetNE, rt.SetLT, rt.SetGE, rt.SetULT, rt.SetUGE)
	m.state(Fact{Kind: Tested}, Form{Op: rt.ConstantFP, Type: rt.F64})
	m.state(Fact{Kind: Selected}, Form{Op: rt.SignExtendInReg, Type: rt.I64, From: rt.I32})
	for _, op := range []rt.Opcode{rt.Shl, rt.Srl, rt.Sra, rt.Rotr, rt.SDiv, rt.URem, rt.Ctlz} {
		m.widens(Form{Op: op, Type: rt.I32})
	}
	m.widens(Form{Op: rt.FPToUInt, Type: rt.I32, From: rt.F64})
	m.widens(Form{Op: rt.FPToUIntSat, Type: rt.I32, From: rt.F32})
	m.state(Fact{Kind: Widened, With: rt.I64, Wide: rt.FPToSIntSat}, Form{Op: rt.FPToSIntSat, Type: rt.I32, From: rt.F64})
	return m
}

// bare32 cannot move an f64 to an integer.
func bare32() *tinyTarget {
	m := leastTarget("bare32", rt.I32)
	m.selects([]rt.MVT{rt.F64}, rt.ConstantPool, rt.Select, rt.FCopySign, rt.FNeg)
	m.selects([]rt.MVT{rt.I32}, rt.MulHU, rt.Ctpop)
	m.compares(Fact{Kind: Selected}, []rt.MVT{rt.I32}, rt.SetULT)
	m.compares(Fact{Kind: Selected}, []rt.MVT{rt.F32, rt.F64}, rt.SetOLE)
	return m
}

// everyWidth has all the integers, and lacks many operations on the narrow ones.
func everyWidth() *tinyTarget {
	integers, floats := []rt.MVT{rt.I8, rt.I16, rt.I32, rt.I64}, []rt.MVT{rt.F32, rt.F64}
	m := leastTarget("everyWidth", integers...)
	m.state(Fact{Kind: BooleanType}, Form{Type: rt.I8})
	m.state(Fact{Kind: ShiftCountType}, Form{Type: rt.I8})
	m.selects(integers, rt.ConstantPool, rt.Add, rt.And, rt.Or, rt.Xor, rt.Shl, rt.Rotl, rt.SignExtend, rt.ZeroExtend, rt.UAddO)
	m.selects(integers[2:], rt.Select, rt.Mul, rt.Cttz, rt.Srl, rt.BSwap)
	m.selects(floats[1:], rt.FTrunc)
	m.compares(Fact{Kind: Selected}, integers, rt.SetEQ, rt.SetGT, rt.SetULE)
	m.compares(Fact{Kind: Selected}, floats, rt.SetOGT, rt.SetUEQ, rt.SetUO)
	m.compares(Fact{Kind: SelectedUnder, Under: Form{Op: rt.Select, Type: rt.I32}}, integers, rt.SetLT, rt.SetULT)
	m.compares(Fact{Kind: SelectedUnder, Under: Form{Op: rt.Select, Type: rt.I32}}, floats, rt.SetOGE)
	return m
}

// hooked is everyWidth with hooks that see every operation, and take only subtraction.
func hooked() *tinyTarget {
	m := everyWidth()
	m.name = "hooked"
	m.state(Fact{Kind: Taken}, Form{Op: rt.Sub})
	for op := rt.Constant; op < rt.FirstTargetNode; op++ {
		m.state(Fact{Kind: Offered}, Form{Op: op})
	}
	m.lower = func(d *rt.DAG, n *rt.SDNode) Results {
		if n.Opcode != rt.Sub {
			return Results{}
		}
		return Results{d.BinaryImm(rt.Xor, d.Binary(rt.Add, d.BinaryImm(rt.Xor, n.Operands[0], -1), n.Operands[1]), -1)}
	}
	return m
}

func eachTinyTarget(t *testing.T, test func(*testing.T, *tinyTarget)) {
	for _, m := range []*tinyTarget{bare64(), rich64(), bare32(), everyWidth(), hooked()} {
		t.Run(m.name, func(t *testing.T) { test(t, m) })
	}
}

func (m *tinyTarget) plan() *Plan { return NewPlan(&m.table, m.holds) }

func (m *tinyTarget) legalize(dag *rt.DAG) error {
	m.dag = dag
	return m.legalizer.Legalize(dag, &m.table, m.holds, m)
}

// legalizeOnly leaves out the combiner, which could hide a fault.
func (m *tinyTarget) legalizeOnly(dag *rt.DAG) error {
	m.dag = dag
	m.legalizer.bind(dag, &m.table, m.holds, m)
	return m.legalizer.settle()
}

// illegalNode returns a node of a legalized DAG that m's facts do not allow, or nil.
func (m *tinyTarget) illegalNode(dag *rt.DAG) *rt.SDNode {
	p := m.legalizer.plan
	for _, user := range dag.Nodes() {
		if t := user.Type; t.Bits() > 0 && !p.types.isLegal(t) {
			return user
		}
		f := FormOf(user)
		switch {
		case f.shape() == shapeShift && user.Operands[1].Type != p.ShiftType(f.Type),
			f.Op == rt.Select && user.Operands[0].Type != p.types.boolean,
			f.Op == rt.SetCC && f.Type != p.types.boolean,
			f.Op == rt.SetCC && user == dag.Root().Node && !p.choose(f).isNative,
			f.Op == rt.ConstantFP && p.Support(f) != Native && (len(p.tests) == 0 || user.Imm != 0),
			f.isScalar() && f.Op != rt.SetCC && f.Op != rt.ConstantFP && p.Support(f) != Native:
			return user
		}
		for i, v := range user.Operands {
			isCondition := f.Op == rt.Select && i == 0 || f.Op == rt.BrCond
			if inner := FormOf(v.Node); inner.Op == rt.SetCC && !p.choose(inner).isNative &&
				(!isCondition || !p.contexts[[2]formKey{f.key(), inner.key()}]) {
				return v.Node
			}
		}
	}
	return nil
}

const (
	cellAddress           = 0x1000
	firstInput, firstSink = 1, 100
)

// A legalCase is a block with inputs of some types, and one cell of memory.
type legalCase struct {
	inputs []rt.MVT
	build  func(d *rt.DAG, cell rt.SDValue, inputs []rt.SDValue) (chain rt.SDValue, results []rt.SDValue)
}

func (c legalCase) dag(desc *rt.Description, pointer rt.MVT) *rt.DAG {
	d := rt.NewDAG(desc)
	var inputs []rt.SDValue
	for i, t := range c.inputs {
		inputs = append(inputs, d.Input(t, rt.Virtual(uint32(firstInput+i))))
	}
	chain, results := c.build(d, d.Constant(pointer, cellAddress), inputs)
	if !chain.IsValid() {
		chain = d.Entry()
	}
	for i, v := range results {
		chain = d.CopyToReg(chain, rt.Virtual(uint32(firstSink+i)), v)
	}
	d.SetRoot(chain)
	return d
}

// formCase does f by do, on operands of the given types. NoType stands for the cell's address.
func formCase(types []rt.MVT, do func(d *rt.DAG, operands []rt.SDValue) (rt.SDValue, []rt.SDValue)) legalCase {
	inputs := slices.DeleteFunc(slices.Clone(types), func(t rt.MVT) bool { return t == rt.NoType })
	return legalCase{inputs, func(d *rt.DAG, cell rt.SDValue, operands []rt.SDValue) (rt.SDValue, []rt.SDValue) {
		if i := slices.Index(types, rt.NoType); i >= 0 {
			operands = slices.Insert(operands, i, cell)
		}
		return do(d, operands)
	}}
}

func buildForm(d *rt.DAG, f Form, operands []rt.SDValue) (chain rt.SDValue, results []rt.SDValue) {
	n := Build(f, d, d.Entry(), rt.SequentiallyConsistent, operands...)
	for i := range n.NumResults() {
		if v := n.Result(i); v.Type != rt.Chain {
			results = append(results, v)
		}
	}
	return n.Chain(), results
}

var scalarBoundaries = sync.OnceValue(func() (byType [rt.FirstTargetType][]interp.Value) {
	for _, t := range everyScalar() {
		byType[t] = boundary.Values(t)
	}
	return byType
})

func boundaryOf(rng *rand.Rand, t rt.MVT) interp.Value {
	values := scalarBoundaries()[t]
	switch rng.IntN(8) {
	case 0:
		return interp.Bits(t, rng.Uint64())
	case 1:
		return interp.Bits(t, rng.Uint64N(uint64(t.Bits())+1))
	}
	return values[rng.IntN(len(values))]
}

// differ runs both DAGs on boundary values, and reports the first on which got does not do what want does.
func differ(want, got *rt.DAG, inputs []rt.MVT, meanings map[rt.Opcode]interp.Meaning, runs int) error {
	rng := rand.New(rand.NewPCG(1, uint64(want.Len())))
	for range runs {
		var values []interp.Value
		for i, t := range inputs {
			if values = append(values, boundaryOf(rng, t)); i > 0 && inputs[i-1] == t && rng.IntN(8) == 0 {
				values[i] = values[i-1]
			}
		}
		cell := boundaryOf(rng, []rt.MVT{rt.I64, rt.I64, rt.I1, rt.F32}[rng.IntN(4)]).Bits
		if len(values) > 0 && rng.IntN(4) == 0 {
			cell = values[0].Bits
		}
		machine := func(fill func() uint64) (*interp.Machine, *interp.Region) {
			memory := interp.NewRegion(cellAddress, make([]byte, 8))
			_ = memory.Store(cellAddress, interp.Bits(rt.I64, cell))
			m := &interp.Machine{Registers: map[rt.Reg]interp.Value{}, Memory: memory, Meanings: meanings, Fill: fill}
			for i, v := range values {
				m.Registers[rt.Virtual(uint32(firstInput+i))] = v
			}
			return m, memory
		}
		original, wantMemory := machine(nil)
		wantOutcome, err := original.Run(want)
		if errors.Is(err, interp.ErrMayTrap) {
			continue
		} else if err != nil {
			return err
		}
		changed, gotMemory := machine(rng.Uint64)
		gotOutcome, err := changed.Run(got)
		if err != nil || gotOutcome.Exit != wantOutcome.Exit || gotOutcome.Block != wantOutcome.Block {
			return fmt.Errorf("on %v and cell %#x: got %+v, %w; want %+v", values, cell, gotOutcome, err, wantOutcome)
		}
		for _, r := range wantOutcome.Written {
			if w, g := original.Registers[r], changed.Registers[r]; !w.Allows(g.Bits) {
				return fmt.Errorf("on %v and cell %#x: got %v, want %v", values, cell, g, w)
			}
		}
		for i, w := range wantMemory.Bytes {
			if !w.Allows(gotMemory.Bytes[i].Bits) {
				return fmt.Errorf("on %v and cell %#x: memory is %v, want %v", values, cell, gotMemory.Bytes, wantMemory.Bytes)
			}
		}
	}
	return nil
}

// check legalizes c with and without the combiner, and compares what it does.
func (m *tinyTarget) check(t *testing.T, name string, c legalCase, runs int) {
	t.Helper()
	pointer := m.types[len(m.types)-3]
	want := c.dag(&m.desc, pointer)
	for _, legalize := range []func(*rt.DAG) error{m.legalizeOnly, m.legalize} {
		got := c.dag(&m.desc, pointer)
		if err := legalize(got); err != nil {
			t.Errorf("%s: %v", name, err)
			return
		}
		if n := m.illegalNode(got); n != nil {
			t.Errorf("%s: %v is not legal in\n%v", name, FormOf(n), got)
			return
		}
		if err := differ(want, got, c.inputs, m.meanings, runs); err != nil {
			t.Errorf("%s: %v\n%v\nbecame\n%v", name, err, want, got)
			return
		}
	}
}
