package meaning_test

import (
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	rt "github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

func TestX86ComputesTheSame(t *testing.T) {
	table := load(t, read(t, "x86/X86.td", nil), new(x86.Selector))
	for _, features := range []string{"x86-64-v1", "x86-64-v3"} {
		t.Run(features, func(t *testing.T) {
			subtarget, err := x86.ParseSubtarget(features)
			if err != nil {
				t.Fatal(err)
			}
			s := &x86.Selector{Subtarget: subtarget}
			register := func(t rt.MVT, i int) rt.Reg {
				if t == rt.F32 || t == rt.F64 {
					return []rt.Reg{x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3}[i]
				}
				part := map[rt.MVT]rt.SubRegIndex{rt.I1: x86.Sub_8bit, rt.I8: x86.Sub_8bit, rt.I16: x86.Sub_16bit, rt.I32: x86.Sub_32bit}[t]
				return s.Description().SubRegister([]rt.Reg{x86.RDI, x86.RSI, x86.RDX, x86.RCX}[i], part)
			}
			m := &exectest.Machine{Target: s, Pointer: rt.I64, Arg: register, Result: register}
			agree(t, table.Oracle(s, ""), m, m.Operations(s.Promised()))
		})
	}

	// BSF may leave its destination alone, so the upper half is clear only if the tied input's was.
	t.Run("MayKeepAbove", func(t *testing.T) {
		for target, isWrong := range map[isel.Target]bool{new(x86.Selector): false, truncatesTied{new(x86.Selector)}: true} {
			d := x86.NewDAG()
			d.SetRoot(d.Node(rt.ZeroExtend, rt.I64, d.Node(rt.Cttz, rt.I32, d.Input(rt.I32, rt.Virtual(0)))))
			if r := check(t, table.Oracle(target, ""), target, d, 1, 24); (r.Mismatch != nil) != isWrong || r.Unchecked != "" {
				t.Errorf("%T: got %v%s in\n%s", target, r.Mismatch, r.Unchecked, d)
			}
		}
	})
}

// truncatesTied passes the tied input of a BSF through a copy, which may come to nothing.
type truncatesTied struct{ *x86.Selector }

func (s truncatesTied) Select(dag *rt.DAG) error {
	err := s.Selector.Select(dag)
	for _, n := range dag.Nodes() {
		if n.Opcode == x86.MOV32ri {
			n.Opcode = x86.COPY
		}
	}
	return err
}
