package meaning_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

var (
	blocks   = flag.Int("blocks", 40, "how many random blocks to check")
	variants = flag.Int("variants", 48, "check one in this many operations with a constant operand")
)

// agree checks every promised operation, and random blocks, which other tests run on real machines.
func agree(t *testing.T, o *meaning.Oracle, m *exectest.Machine, functions []*exectest.Function) {
	t.Helper()
	dag, checked, failures := runtime.NewDAG(m.Target.Description()), 0, 0
	functions = slices.Concat(functions, m.Random(*blocks, 25, slices.Compact([]runtime.MVT{
		runtime.I8, runtime.I16, runtime.I32, m.Pointer, runtime.F32, runtime.F64,
	})...))
	for i, f := range functions {
		if strings.Contains(f.Name, "with argument") && i%*variants != 0 {
			continue
		}
		dag.Reset()
		b := &exectest.Builder{DAG: dag, Machine: m, Chain: dag.Entry()}
		var args []runtime.SDValue
		for j, t := range f.Args {
			args = append(args, dag.Input(t, runtime.Virtual(uint32(j))))
		}
		for j, v := range f.Build(b, args) {
			b.Chain = dag.CopyToReg(b.Chain, runtime.Virtual(uint32(10+j)), v)
		}
		dag.SetRoot(b.Chain)
		original := dag.String()
		switch r := check(t, o, m.Target, dag, uint64(i), 8); {
		case r.Mismatch != nil:
			t.Errorf("%s:\n%s\n%s\n%v", f.Name, original, dag, r.Mismatch)
			if failures++; failures > 2 {
				t.FailNow()
			}
		case r.Unchecked == "":
			checked++
		case !strings.Contains(f.Name, "with argument") && !strings.Contains(f.Name, "undef"):
			t.Errorf("%s: %s\n%s", f.Name, r.Unchecked, original)
		}
	}
	t.Logf("%d DAGs agree", checked)
}

func TestRISCVComputesTheSame(t *testing.T) {
	for features, mode := range map[string]string{"rv64g": "RV64", "rv64gcb_zicond": "RV64", "rv32g": "", "rv32gcb_zicond": ""} {
		t.Run(features, func(t *testing.T) {
			s := newRISCV(t, features)
			register := func(t runtime.MVT, i int) runtime.Reg {
				if t == runtime.F32 || t == runtime.F64 {
					return riscv.F10 + runtime.Reg(i)
				}
				return riscv.X10 + runtime.Reg(i)
			}
			o := riscvMeanings(t).Oracle(s, mode)
			m := &exectest.Machine{Target: s, Pointer: o.ClassType(riscv.GPR), Arg: register, Result: register}
			agree(t, o, m, m.Operations(s.Promised()))
		})
	}
}
