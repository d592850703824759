package isel_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// slowLoads is x86-64 with a latency to hide, so that every block gets a graph.
type slowLoads struct {
	*x86.Selector
	model *runtime.SchedModel
}

func (s slowLoads) Model() *runtime.SchedModel { return s.model }

func withGraph(target *x86.Selector) isel.Target {
	model := *target.Model()
	model.LoadLatency = 4
	return slowLoads{target, &model}
}

func TestWithNoLatencyEachValueIsMadeJustBeforeItsStore(t *testing.T) {
	target, dag := new(x86.Selector), x86.NewDAG()
	p, x := dag.Input(runtime.I64, x86.RDI), dag.Input(runtime.I64, x86.RSI)
	first, second := dag.BinaryImm(runtime.Xor, x, 5), dag.Binary(runtime.Mul, x, x)
	dag.SetRoot(dag.Store(dag.Store(dag.Entry(), first, p), second, x))

	got := opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))
	if diff := cmp.Diff([]string{"XOR64ri", "MOV64mr", "IMUL64rr", "MOV64mr"}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestWithNoLatencyASumOfGuardedLoadsKeepsOneTerm(t *testing.T) {
	target, dag := new(x86.Selector), x86.NewDAG()
	p, sum, chain := dag.Input(runtime.I64, x86.RDI), dag.Input(runtime.I64, x86.RSI), dag.Entry()
	for i := range int64(3) {
		chain = dag.BrCond(chain, dag.SetCC(runtime.I1, p, dag.Constant(runtime.I64, 7+i), runtime.SetEQ), 1)
		term := dag.Load(chain, runtime.I64, dag.BinaryImm(runtime.Add, p, 8*i))
		sum = dag.Binary(runtime.Sub, term, sum)
	}
	dag.SetRoot(dag.Return(chain, runtime.Arg{Reg: x86.RAX, Value: sum}))

	got := opcodes(target, schedule(t, target, dag, new(isel.VirtualRegs)))
	want := append(slices.Repeat([]string{"CMP64ri", "JCC", "MOV64rm", "SUB64rr"}, 3), "RET")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// Each block is built in an order that would be wrong.
func TestTheOrderOfBuildingIsNotTrusted(t *testing.T) {
	for _, test := range []struct {
		name        string
		build       func(dag *runtime.DAG, x, y runtime.SDValue) runtime.SDValue
		early, late string
	}{
		{"a store after a jump", func(dag *runtime.DAG, x, y runtime.SDValue) runtime.SDValue {
			return dag.TokenFactor(dag.Br(dag.Entry(), 1), dag.Store(dag.Entry(), x, y))
		}, "movq", "jmp"},
		{"an output after a jump", func(dag *runtime.DAG, x, _ runtime.SDValue) runtime.SDValue {
			return dag.TokenFactor(dag.Br(dag.Entry(), 1), dag.CopyToReg(dag.Entry(), x86.RAX, x))
		}, "COPY %rax", "jmp"},
		{"a product after the output that it overwrites", func(dag *runtime.DAG, x, y runtime.SDValue) runtime.SDValue {
			output := dag.CopyToReg(dag.Entry(), x86.RAX, x)
			return dag.Store(dag.Store(output, x, y), dag.Binary(runtime.MulHU, x, y), y)
		}, "mul", "COPY %rax"},
		{"an input after the product that overwrites it", func(dag *runtime.DAG, x, y runtime.SDValue) runtime.SDValue {
			stored := dag.Store(dag.Entry(), dag.Binary(runtime.MulHU, x, y), y)
			return dag.Store(stored, dag.Input(runtime.I64, x86.RDX), x)
		}, ", %rdx", "mul"},
		{"a chained input after the product that overwrites it", func(dag *runtime.DAG, x, y runtime.SDValue) runtime.SDValue {
			stored := dag.Store(dag.Entry(), dag.Binary(runtime.MulHU, x, y), y)
			return dag.Store(stored, dag.CopyFromReg(x.Chain(), runtime.I64, x86.RDX), x)
		}, ", %rdx", "mul"},
	} {
		for _, target := range []isel.Target{new(x86.Selector), withGraph(new(x86.Selector))} {
			dag := x86.NewDAG()
			dag.SetRoot(test.build(dag, dag.Input(runtime.I64, x86.RDI), dag.Input(runtime.I64, x86.RSI)))
			text := listing(t, target, schedule(t, target, dag, new(isel.VirtualRegs)))
			if early := strings.Index(text, test.early); early < 0 || early > strings.Index(text, test.late) {
				t.Errorf("%s: want %q before %q:\n%s", test.name, test.early, test.late, text)
			}
		}
	}
}

func TestABlockThatNeedsAGraphLeavesNoTraceOfTheFirstAttempt(t *testing.T) {
	result := func(target isel.Target) (string, int) {
		dag, list, virtuals := x86.NewDAG(), new(isel.List), new(isel.VirtualRegs)
		list.Add(x86.UD2)
		x := dag.Input(runtime.I64, x86.RDI)
		dag.SetRoot(dag.TokenFactor(dag.Br(dag.Entry(), 1), dag.Store(dag.Entry(), dag.Binary(runtime.Mul, x, x), x)))
		if err := errors.Join(target.Legalize(dag), target.Select(dag), new(isel.Scheduler).Schedule(list, target, dag, virtuals)); err != nil {
			t.Fatal(err)
		}
		return listing(t, target, list), virtuals.Len()
	}
	got, gotRegs := result(new(x86.Selector))
	if want, wantRegs := result(withGraph(new(x86.Selector))); got != want || gotRegs != wantRegs {
		t.Errorf("got %d registers and\n%swant %d and\n%s", gotRegs, got, wantRegs, want)
	}
}
