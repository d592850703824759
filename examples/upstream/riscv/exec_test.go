package riscv

import (
	"debug/elf"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

var dags = flag.Int("dags", 1000, "how many random DAGs to run")

func newSelector(t *testing.T, features string) *Selector {
	t.Helper()
	subtarget, err := ParseSubtarget(features)
	if err != nil {
		t.Fatal(err)
	}
	return &Selector{Subtarget: subtarget}
}

// A watched selector notes the instructions that it selects.
type watched struct {
	*Selector
	legalizes bool
	selected  map[string]bool
}

func (w watched) Legalize(dag *runtime.DAG) error {
	if !w.legalizes {
		return nil
	}
	return w.Selector.Legalize(dag)
}

func (w watched) Select(dag *runtime.DAG) error {
	err := w.Selector.Select(dag)
	for _, n := range dag.Nodes() {
		if n.Opcode.IsInstruction() {
			w.selected[dag.Description().OpcodeName(n.Opcode)] = true
		}
	}
	return err
}

func linux(target isel.Target) *exectest.Machine {
	register := func(t runtime.MVT, i int) runtime.Reg {
		return map[runtime.MVT][]runtime.Reg{
			runtime.I64: {X10, X11, X12, X13},
			runtime.F32: {F10_F, F11_F, F12_F, F13_F},
			runtime.F64: {F10_D, F11_D, F12_D, F13_D},
		}[t][i]
	}
	return &exectest.Machine{
		Target: target, Pointer: runtime.I64, Arg: register, Result: register, Cursor: X27,
		Repeat: func(out *isel.List, end runtime.Reg, head isel.Operand) {
			out.Add(BNE, isel.Reg(X27), isel.Reg(end), head)
		},
		ELF: elf.EM_RISCV, Runner: []string{"qemu-riscv64"},
		Syscall: []byte{0x73, 0, 0, 0}, SyscallNumber: X17, Write: 64, Exit: 93,
		SyscallArgs: [3]runtime.Reg{X10, X11, X12},
	}
}

// TestRandomDAGs runs each DAG under QEMU, against the interpreter: as it was
// built, and again legalized and with no compressed instructions.
func TestRandomDAGs(t *testing.T) {
	const fewestInstructions = 150
	functions := make([]*exectest.Function, *dags)
	for i := range functions {
		functions[i] = randomFunction(i)
	}
	for _, setup := range []struct {
		features  string
		legalizes bool
	}{{allFeatures, false}, {"rv64g_zba_zbb_zbs", true}} {
		t.Run(fmt.Sprintf("%s,legalize=%v", setup.features, setup.legalizes), func(t *testing.T) {
			w := watched{newSelector(t, setup.features), setup.legalizes, map[string]bool{}}
			linux(w).Run(t, functions)
			names := slices.Sorted(maps.Keys(w.selected))
			t.Logf("%d DAGs reached %d instructions: %s", *dags, len(names), strings.Join(names, " "))
			if *dags >= 1000 && len(names) < fewestInstructions {
				t.Errorf("reached %d instructions, want at least %d", len(names), fewestInstructions)
			}
		})
	}
}
