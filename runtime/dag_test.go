package runtime_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/test/dagtext"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
)

const (
	opAny = runtime.FirstInstruction + iota
	opPair
)

func newSmallDAG() *runtime.DAG {
	return runtime.NewDAG(&runtime.Description{
		Registers: []runtime.RegInfo{{Name: "R0"}},
		Instructions: []runtime.InstrInfo{
			{Name: "ANY", Properties: runtime.Variadic},
			{Name: "PAIR", Ins: make([]runtime.OperandInfo, 2)},
		},
	})
}

func wantMistake(t *testing.T, err error, want string) {
	t.Helper()
	if mistake := (*runtime.BuildError)(nil); !errors.As(err, &mistake) || !strings.Contains(mistake.Error(), want) {
		t.Errorf("got the error %v, want a BuildError with %q", err, want)
	}
}

func TestEqualNodesAreOne(t *testing.T) {
	for text, want := range map[string]bool{
		"(add a 1) (add a 1)":             true,
		"(add a 1) (add 1 a)":             true,
		"255:i8 -1:i8":                    true,
		"@f @f":                           true,
		"(saddo a b) (saddo a b)":         true,
		"(sub a 1) (sub 1 a)":             false,
		"1 1:i64":                         false,
		"1 #1":                            false,
		"0.0 -0.0":                        false,
		"@f @g":                           false,
		"(saddo a b) (saddo:i32,i1 a b)":  false,
		"x=(saddo a b) (abs x) (abs x.1)": false,
		"(load p) (load p)":               false,
		"(store v p) (store v p)":         false,
		"(CopyFromReg:glue %R0) (CopyFromReg:glue %R0)": false,
	} {
		dag := newSmallDAG()
		values := dagtext.Build(dag, text)
		if got := values[0] == values[1]; got != want || dag.Err() != nil {
			t.Errorf("%s: merged is %v, want %v (%v)", text, got, want, dag.Err())
		}
	}
}

func TestMergingKeepsTheFirstTagAsTheTableGrows(t *testing.T) {
	dag := newSmallDAG()
	for round := range 2 {
		for i := range 5000 {
			dag.SetTag(runtime.Tag(round*10000 + i))
			if v := dag.Constant(runtime.I32, int64(i)); v.Node.Tag != runtime.Tag(i) || v.Node.Imm != int64(i) {
				t.Fatalf("round %d: %d gives %s with tag %d", round, i, dag.NodeString(v.Node), v.Node.Tag)
			}
		}
	}
	if dag.Reset(); dag.Constant(runtime.I32, 7).Node.Tag != 0 || dag.Len() != 2 {
		t.Error("a node has outlived Reset")
	}
}

func TestTextForm(t *testing.T) {
	dag := newSmallDAG()
	x := dag.ExtLoad(dag.Entry(), runtime.I32, dag.Input(runtime.I64, runtime.Virtual(3)), runtime.I8, runtime.SignExt)
	dag.SetTag(7)
	sum, overflow := dag.Checked(runtime.SAddO, runtime.I1, x, dag.Constant(runtime.I32, -2))
	dag.SetTag(0)
	dag.Unary(runtime.Abs, sum) // dead
	dag.SetRoot(dag.BrCond(dag.CopyToReg(x.Chain(), 1, sum), overflow, 4))
	const want = `t2: i64,ch = CopyFromReg entry, %3
t3: i32,ch = load<sext i8> entry, t2
t4: i32 = imm -2 ; tag 7
t5: i32,i1 = saddo t3, t4 ; tag 7
t8: ch = CopyToReg t3:1, R0, t5
t10: ch = brcond t8, t5:1, bb4
`
	if got := dag.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestResultsAndTheirUses(t *testing.T) {
	dag := newSmallDAG()
	n := dagtext.Build(dag, "x=(CopyFromReg:f32,glue %R0:f32) x y=(fadd:f32 x x) (store x.ch y p)")[0].Node
	if n.NumResults() != 3 || n.Chain() != n.Result(1) || n.Glue() != n.Result(2) || n.Result(3).IsValid() || n.Result(-1).IsValid() {
		t.Errorf("the results of %s are wrong", dag.NodeString(n))
	}
	if got, want := [3]int{n.Value().Uses(), n.Chain().Uses(), n.Glue().Uses()}, [3]int{3, 1, 0}; got != want || n.HasOneUse() {
		t.Errorf("got the uses %v, want %v", got, want)
	}
	if (runtime.SDValue{}).Chain().IsValid() || dag.Constant(runtime.I8, -1).Node.Uint() != 255 ||
		dag.Constant(runtime.I64, -1).Node.Uint() != 1<<64-1 || dag.ValueType(runtime.I8).Node.ValueType() != runtime.I8 ||
		dag.ConstantFP(runtime.F32, 1.5).Node.Float() != 1.5 || dag.ConstantFP(runtime.F64, 0.1).Node.Float() != 0.1 {
		t.Error("a leaf reads back wrong")
	}
}

func TestMistakesInBuilding(t *testing.T) {
	for text, want := range map[string]string{
		"(add a b:i64)":             "i32 = add(i32, i64): value 1 must be i32",
		"(add a)":                   "it takes 2 values, not 1",
		"(add:f32 a:f32 b:f32)":     "must be an integer",
		"(sext a)":                  "must be wider",
		"(setcc a b c)":             "must be a Condition",
		"(add a entry)":             "a value cannot have type ch",
		"(load<i8> p)":              "must have an extension",
		"(TokenFactor a)":           "it takes only chains",
		"256:i8":                    "256 does not fit i8",
		"(abs (add a (abs b:i64)))": "abs(i64)", // The first mistake is the one that counts.
		"x=(CopyToReg:glue %R0 a) (return x.glue) (return x.glue)": "its glue already has a user",
	} {
		dag := newSmallDAG()
		dagtext.Build(dag, text)
		wantMistake(t, dag.Err(), want)
	}

	dag, other := newSmallDAG(), newSmallDAG()
	for want, build := range map[string]func(){
		"operand 0 of abs is not a value of this DAG (tag 9)": func() { dag.Unary(runtime.Abs, other.Constant(runtime.I32, 1)) },
		"operand 0 of ANY is not a value":                     func() { dag.Node(opAny, runtime.I32, other.Constant(runtime.I32, 1)) },
		"operand 1 of PAIR is not a value":                    func() { dag.Node(opPair, runtime.I32, dag.Undef(runtime.I32), runtime.SDValue{}) },
		"PAIR(i32): it takes 2 values, not 1":                 func() { dag.Node(opPair, runtime.I32, dag.Undef(runtime.I32)) },
		"PAIR(ch, i32): a value cannot have":                  func() { dag.Node(opPair, runtime.I32, dag.Entry(), dag.Undef(runtime.I32)) },
		"a value cannot have type MVT(99)":                    func() { dag.Node(opAny, 99) },
		"no such opcode":                                      func() { dag.Node(opPair+1, runtime.I32) },
		"the root is not a value":                             func() { dag.SetRoot(other.Entry()) },
		"not made by the NewDAG":                              func() { opaque.Open(dag).Expect(other.Description()) },
	} {
		// Mistakes are caught alike before selection and in a hook.
		for _, inHook := range []bool{false, true} {
			if dag.Reset(); inHook {
				opaque.Open(dag).Focus(dag.Undef(runtime.I32).Node)
			}
			dag.SetTag(9)
			build()
			wantMistake(t, dag.Err(), want)
		}
	}
}

func buildDeepChain(dag *runtime.DAG, depth int) {
	dag.Reset()
	chain, p := dag.Entry(), dag.Input(runtime.I32, runtime.Virtual(0))
	for i := range depth {
		x := dag.Load(chain, runtime.I32, p)
		chain = dag.Store(x.Chain(), dag.BinaryImm(runtime.Add, x, int64(i)), p)
	}
	dag.SetRoot(chain)
}

func TestDeepChain(t *testing.T) {
	const depth = 100_000
	dag := newSmallDAG()
	buildDeepChain(dag, depth)
	if err := dag.SelectWith(morphToAny(dag)); err != nil {
		t.Fatal(err)
	}
	seen := make([]bool, dag.Len())
	nodes := dag.Nodes()
	for _, n := range nodes {
		for _, v := range n.Operands {
			if !seen[v.Node.ID] || !n.Opcode.IsSelected() {
				t.Fatalf("%s is unselected, or comes before an operand", dag.NodeString(n))
			}
		}
		seen[n.ID] = true
	}
	if len(nodes) != 4*depth+3 {
		t.Errorf("%d nodes are live, want %d", len(nodes), 4*depth+3)
	}
}

func TestReuseDoesNotAllocate(t *testing.T) {
	dag := newSmallDAG()
	selectCode := morphToAny(dag)
	round := func() {
		buildDeepChain(dag, 1000)
		if err := dag.SelectWith(selectCode); err != nil {
			t.Fatal(err)
		}
	}
	round()
	if got := testenv.AllocsPerRun(t, 3, round); got != 0 {
		t.Errorf("%v allocations, want none", got)
	}
}

func TestAVectorSaturatesEachLane(t *testing.T) {
	const floats, integers = runtime.FirstTargetType, runtime.FirstTargetType + 1
	desc := &runtime.Description{Types: []runtime.TypeInfo{
		{Name: "v4f32", Kind: runtime.Float, Bits: 128, Lanes: 4, Element: runtime.F32},
		{Name: "v4i32", Kind: runtime.Integer, Bits: 128, Lanes: 4, Element: runtime.I32},
	}}
	for limits, want := range map[runtime.MVT]bool{runtime.I16: true, runtime.I32: true, runtime.I64: false, integers: false} {
		dag := runtime.NewDAG(desc)
		if dag.Node(runtime.FPToSIntSat, integers, dag.Undef(floats), dag.ValueType(limits)); (dag.Err() == nil) != want {
			t.Errorf("saturating to %s: got the error %v", desc.Type(limits).Name, dag.Err())
		}
	}
}
