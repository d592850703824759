package riscv_test

import (
	"debug/elf"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/riscv"
)

// linux returns a selector with the standard calling convention, under QEMU.
func linux(s *riscv.Selector) *exectest.Machine {
	register := func(t runtime.MVT, i int) runtime.Reg {
		if t == runtime.F32 || t == runtime.F64 {
			return []runtime.Reg{riscv.F10, riscv.F11, riscv.F12, riscv.F13}[i]
		}
		return []runtime.Reg{riscv.X10, riscv.X11, riscv.X12, riscv.X13}[i]
	}
	m := rv32
	if s.Subtarget.IsRV64 {
		m = rv64
	}
	return &exectest.Machine{
		Target: s, Pointer: m.word, Arg: register, Result: register, Cursor: riscv.X27,
		ELF: elf.EM_RISCV, Runner: []string{"qemu-" + m.name},
		Syscall: []byte{0x73, 0, 0, 0}, SyscallNumber: riscv.X17, Write: 64, Exit: 93,
		SyscallArgs: [3]runtime.Reg{riscv.X10, riscv.X11, riscv.X12},
	}
}

// The fewest features that promise anything, and the most that every QEMU has.
var runnableFeatures = []string{"rv64g", "rv64gcb,sifive-7", "rv32g", "rv32gcb,rocket"}

func TestPromisedOperationsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute")
	}
	for _, features := range runnableFeatures {
		t.Run(features, func(t *testing.T) {
			t.Parallel()
			s := newSelector(t, features)
			if len(s.Promised()) == 0 {
				t.Fatal("nothing is promised")
			}
			m := linux(s)
			m.Run(t, m.Operations(s.Promised()))
			m.RunTrap(t)
			if s.Subtarget.IsRV64 {
				m.Run(t, exectest.Corpus())
			}
		})
	}
}

// This needs no tool, and covers Zicond too.
func TestPromisedOperationsCompile(t *testing.T) {
	for _, features := range []string{"rv64g", "rv64gcb_zicond", "rv32gcb_zicond"} {
		s := newSelector(t, features)
		m := linux(s)
		for form := range slices.Chunk(s.Promised(), 1) {
			functions := m.Operations(form)
			if len(functions) == 0 || functions[0].Exits > 0 || form[0].Op == runtime.Call { // These need a whole program.
				continue
			}
			f := functions[0]
			if _, _, err := m.Compile(f); err != nil {
				t.Fatalf("%s: %s: %v", features, f.Name, err)
			}
		}
	}
}

func TestInstructionCountsAreCloseToLLC(t *testing.T) {
	linux(newSelector(t, "rv64gc_zba_zbb_zbs")).CompareWithLLC(t, "riscv64", "-mattr=+m,+a,+f,+d,+c,+zba,+zbb,+zbs")
}
