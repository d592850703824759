package runtime_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/runtime"
)

func TestRebuildDropsDeadNodesAndKeepsTheRest(t *testing.T) {
	d := runtime.NewDAG(nil)
	x := d.Input(runtime.I64, runtime.Virtual(0))
	d.BinaryImm(runtime.Mul, x, 3)
	d.SetTag(4)
	call := d.Call(d.Store(d.Entry(), x, d.ConstantPool(runtime.I64, 1)), x, runtime.Arg{Reg: runtime.Virtual(1), Value: x})
	d.SetRoot(d.BrTable(call.Chain(), x, 1, 2))
	for range 2 {
		if err := opaque.Open(d).Rebuild(nil, opaque.Open(d).Clone); err != nil {
			t.Fatal(err)
		}
	}
	want := `t2: i64,ch = CopyFromReg entry, %0
t5: i64 = constpool pool(0x1) ; tag 4
t6: ch = store<i64> entry, t2, t5 ; tag 4
t8: ch,glue = CopyToReg t6, %1, t2 ; tag 4
t9: ch,glue = call t8, t2, %1, t8:1 ; tag 4
t12: ch = br_table t9, t2, bb1, bb2 ; tag 4
`
	if got := d.String(); got != want || d.At(2).Value().Uses() != 4 {
		t.Errorf("got %d uses of t2 in\n%swant 4 in\n%s", d.At(2).Value().Uses(), got, want)
	}
}

func TestRebuildVisitsOnlyWhatAChangeReaches(t *testing.T) {
	d := runtime.NewDAG(nil)
	x := d.Input(runtime.I64, runtime.Virtual(0))
	doubled := d.Binary(runtime.Add, x, x)
	first := d.Store(d.Entry(), d.Unary(runtime.Abs, doubled), x)
	shifted := d.BinaryImm(runtime.Shl, x, 1) // It comes after its future user.
	d.SetRoot(d.Store(first, shifted, x))
	wanted, visited := make([]bool, d.Len()), ""
	wanted[doubled.Node.ID] = true
	err := opaque.Open(d).Rebuild(wanted, func(old *runtime.SDNode, operands, results []runtime.SDValue) {
		if visited += old.Opcode.String() + " "; old == doubled.Node {
			results[0] = d.BinaryImm(runtime.Shl, x, 1)
		} else {
			opaque.Open(d).Clone(old, operands, results)
		}
	})
	if err != nil || visited != "add abs store " || first.Node.Operands[1].Node.Operands[0] != shifted || shifted.Uses() != 2 {
		t.Errorf("visited %s(%v), and made\n%s", visited, err, d)
	}
	for i, n := range opaque.Open(d).Ordered() {
		for _, v := range n.Operands {
			if !slices.Contains(opaque.Open(d).Ordered()[:i], v.Node) {
				t.Errorf("t%d is not before its user t%d", v.Node.ID, n.ID)
			}
		}
	}
}

func TestRebuildAndOperationMistakes(t *testing.T) {
	for want, build := range map[string]func(d *runtime.DAG, x runtime.SDValue){
		"has no root": func(*runtime.DAG, runtime.SDValue) {},
		"does not depend on": func(d *runtime.DAG, x runtime.SDValue) {
			d.Store(d.Entry(), x, x)
			d.SetRoot(x)
		},
		"nothing took the place": func(d *runtime.DAG, x runtime.SDValue) {
			d.SetRoot(x)
			_ = opaque.Open(d).Rebuild(nil, func(*runtime.SDNode, []runtime.SDValue, []runtime.SDValue) {})
		},
		"have been selected": func(d *runtime.DAG, x runtime.SDValue) { opaque.Open(d).Focus(x.Node) },
		"must list a block":  func(d *runtime.DAG, x runtime.SDValue) { d.BrTable(d.Entry(), x) },
		"must be a Register": func(d *runtime.DAG, x runtime.SDValue) { d.Node(runtime.Return, runtime.Chain, d.Entry(), x) },
		"acquire or release": func(d *runtime.DAG, x runtime.SDValue) { d.Fence(d.Entry(), x.Type, runtime.Monotonic) },
		"was given no call":  func(d *runtime.DAG, x runtime.SDValue) { d.CallResult(nil, x.Type, runtime.Virtual(0)) },
		"must saturate to an": func(d *runtime.DAG, _ runtime.SDValue) {
			d.Node(runtime.FPToSIntSat, runtime.I32, d.ConstantFP(runtime.F32, 1), d.ValueType(runtime.I64))
		},
	} {
		d := runtime.NewDAG(nil)
		build(d, d.Input(runtime.I64, runtime.Virtual(0)))
		if err := opaque.Open(d).Rebuild(nil, opaque.Open(d).Clone); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
