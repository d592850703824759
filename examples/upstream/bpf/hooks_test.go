package bpf

import (
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

func TestAddresses(t *testing.T) {
	const i64 = runtime.I64
	for _, test := range []struct {
		name           string
		isSlot, isLoad bool
		offset         int64
		want           string
	}{
		{"no offset", false, true, 0, "%1 = *(u64 *)(%0 + 0)"},
		{"greatest", false, true, 32767, "%1 = *(u64 *)(%0 + 32767)"},
		{"least", false, true, -32768, "%1 = *(u64 *)(%0 - 32768)"},
		{"too far", false, true, 32768, "%1 += 32768; %2 = *(u64 *)(%1 + 0)"},
		{"load from a slot", true, true, 8, "%1 = *(u64 *)(%slot3 + 8)"},
		{"address in a slot", true, false, 8, "lea %1, %slot3 + 8"},
		{"address of a slot", true, false, 0, "lea %1, %slot3 + 0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var virtuals isel.VirtualRegs
			dag := NewDAG()
			v := dag.Input(i64, virtuals.New(GPR))
			if test.isSlot {
				v = dag.FrameIndex(i64, 3)
			}
			if test.offset != 0 {
				v = dag.BinaryImm(runtime.Add, v, test.offset)
			}
			if test.isLoad {
				v = dag.Load(dag.Entry(), i64, v)
			}
			dag.SetRoot(dag.CopyToReg(dag.Entry(), R0, v))
			if got := listing(t, dag, &virtuals); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// listing selects dag, and returns its instructions apart from copies.
func listing(t *testing.T, dag *runtime.DAG, virtuals *isel.VirtualRegs) string {
	t.Helper()
	s := &Selector{Subtarget: Subtarget{IsLittleEndian: true}}
	if err := s.Select(dag); err != nil {
		t.Fatal(err)
	}
	var list isel.List
	if err := new(isel.Scheduler).Schedule(&list, s, dag, virtuals); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for i := range list.Instrs {
		text, err := s.AppendAsm(nil, &list.Instrs[i])
		if err != nil {
			t.Fatal(err)
		}
		if list.Instrs[i].Opcode != s.Roles().Copy {
			lines = append(lines, strings.Join(strings.Fields(string(text)), " "))
		}
	}
	return strings.Join(lines, "; ")
}

func TestFeatureReachesItsPredicate(t *testing.T) {
	subtarget, err := ParseSubtarget("v3")
	if err != nil {
		t.Fatal(err)
	}
	if s := (&Selector{Subtarget: subtarget}); !s.condition_BPFHasALU32() {
		t.Error("v3 lacks the 32-bit instructions")
	}
}
