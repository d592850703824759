package x86_test

import (
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

func TestPromisedOperationsNoticeAPlantedFault(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		for op, fault := range map[runtime.Opcode]exectest.Misencoding{
			runtime.MulHS:         {Right: x86.IMUL64r, Wrong: x86.MUL64r, Want: "result 0 is"},
			runtime.AtomicLoadXor: {Right: x86.XOR64rr, Wrong: x86.OR64rr, Want: "of memory is"},
			runtime.UDiv:          {Right: x86.DIV64r, Wrong: x86.IDIV64r, Want: "udiv i64"},
		} {
			m := systemV(s)
			forms := slices.DeleteFunc(slices.Clone(s.Promised()), func(f isel.Form) bool { return f.Op != op || f.Type != runtime.I64 })
			fault.ExpectNoticed(t, m, func(log testing.TB) { m.Run(log, m.Operations(forms)[:1]) })
		}
	})
}
