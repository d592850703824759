package x86_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/x86"
)

// A faultyTarget encodes one instruction as another.
type faultyTarget struct {
	*x86.Selector
	right, wrong runtime.Opcode
}

func (f faultyTarget) Encode(code []byte, instr *isel.Instr) ([]byte, error) {
	changed := *instr
	if changed.Opcode == f.right {
		changed.Opcode = f.wrong
	}
	return f.Selector.Encode(code, &changed)
}

type errorLog struct {
	testing.TB
	text string
}

func (l *errorLog) Error(args ...any) { l.text += fmt.Sprintln(args...) }

func TestPromisedOperationsNoticeAPlantedFault(t *testing.T) {
	onHost(t, func(t *testing.T, s *x86.Selector) {
		for _, fault := range []struct {
			op           runtime.Opcode
			right, wrong runtime.Opcode
			want         string
		}{
			{runtime.MulHS, x86.IMUL64r, x86.MUL64r, "result 0 is"},
			{runtime.AtomicLoadXor, x86.XOR64rr, x86.OR64rr, "of memory is"},
			{runtime.UDiv, x86.DIV64r, x86.IDIV64r, "udiv i64"},
		} {
			m, log := systemV(s), &errorLog{TB: t}
			m.Target = faultyTarget{s, fault.right, fault.wrong}
			forms := slices.DeleteFunc(slices.Clone(s.Promised()), func(f isel.Form) bool { return f.Op != fault.op || f.Type != runtime.I64 })
			m.Run(log, m.Operations(forms)[:1])
			if !strings.Contains(log.text, fault.want) {
				t.Errorf("%s: got %q, want %q", fault.op, log.text, fault.want)
			}
		}
	})
}
