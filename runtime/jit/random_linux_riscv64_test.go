package jit_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/tdgo/tdgo/internal/test/qemutest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/riscv"
)

const quickSeeds = 100

// hostMachine has RV64G, and those of the host's other features that keep agrees to.
func hostMachine(t *testing.T, keep func() bool) machine {
	s, err := riscv.HostSubtarget()
	if err != nil || *randomFeatures != "" { // Linux needs RV64GC.
		s, err = riscv.ParseSubtarget(cmp.Or(*randomFeatures, "rv64gc"))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, has := range []*bool{&s.HasStdExtC, &s.HasStdExtZba, &s.HasStdExtZbb, &s.HasStdExtZbs, &s.HasStdExtZicond} {
		*has = keep() && *has
	}
	return machine{qemutest.RISCV{Selector: &riscv.Selector{Subtarget: s}}, codegen.Options{Check: true}, true, fmt.Sprintf("%+v", s)}
}

// spareRegisters returns callee-saved registers that the JIT leaves free.
func spareRegisters() []runtime.Reg {
	return []runtime.Reg{riscv.X8, riscv.X9, riscv.X18, riscv.X19, riscv.X20, riscv.X21, riscv.X22, riscv.X23, riscv.X24, riscv.X25}
}

// jumpLimits returns the reach of C.BEQZ, C.J, BEQ and JAL.
func jumpLimits() []int { return []int{256, 2 << 10, 4 << 10, 1 << 20} }
