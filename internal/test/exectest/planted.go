package exectest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

// A Misencoding is a fault that tests the harness: one instruction is encoded as another.
type Misencoding struct {
	Right, Wrong runtime.Opcode
	Want         string // a part of the failure that it must cause
}

// ExpectNoticed plants the fault in m, and fails t unless check then fails as the fault says.
func (f Misencoding) ExpectNoticed(t *testing.T, m *Machine, check func(testing.TB)) {
	t.Helper()
	m.Target = misencoder{m.Target, f}
	log := &failureLog{TB: t}
	if check(log); !strings.Contains(log.text, f.Want) {
		t.Errorf("%s: got %q, want %q", m.Target.Description().OpcodeName(f.Right), log.text, f.Want)
	}
}

// ExpectNoticed fails t unless Check, of the one instruction, notices a fault.
func (m *Meanings) ExpectNoticed(t *testing.T, fault Misencoding) {
	t.Helper()
	m.Skip = func(op runtime.Opcode) bool { return op != fault.Right }
	fault.ExpectNoticed(t, m.Machine, func(log testing.TB) { m.Check(log) })
}

type misencoder struct {
	isel.Target
	fault Misencoding
}

func (m misencoder) Encode(code []byte, instr *isel.Instr) ([]byte, error) {
	changed := *instr
	if changed.Opcode == m.fault.Right {
		changed.Opcode = m.fault.Wrong
	}
	return m.Target.Encode(code, &changed)
}

// A failureLog keeps the errors that would have failed a test.
type failureLog struct {
	testing.TB
	text string
}

func (l *failureLog) Error(args ...any)                 { l.text += fmt.Sprintln(args...) }
func (l *failureLog) Errorf(format string, args ...any) { l.Error(fmt.Sprintf(format, args...)) }
