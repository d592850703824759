package runtime_test

import (
	"strings"
	"testing"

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
		if err := d.Rebuild(d.Clone); err != nil {
			t.Fatal(err)
		}
	}
	want := `t2: i64,ch = CopyFromReg entry, %0
t3: i64 = constpool pool(0x1) ; tag 4
t4: ch = store<i64> entry, t2, t3 ; tag 4
t6: ch,glue = CopyToReg t4, %1, t2 ; tag 4
t7: ch,glue = call t6, t2, %1, t6:1 ; tag 4
t10: ch = br_table t7, t2, bb1, bb2 ; tag 4
`
	if got := d.String(); got != want || d.At(2).Value().Uses() != 4 {
		t.Errorf("got %d uses of t2 in\n%swant 4 in\n%s", d.At(2).Value().Uses(), got, want)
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
			_ = d.Rebuild(func(*runtime.SDNode, []runtime.SDValue, []runtime.SDValue) {})
		},
		"have been selected": func(d *runtime.DAG, x runtime.SDValue) { d.Focus(x.Node) },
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
		if err := d.Rebuild(d.Clone); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
