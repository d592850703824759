package iseltest

import (
	"fmt"
	"os"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/impl"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/encoding"
)

// Encodings checks an encoder: no two instructions have the same bytes unless
// the description says so, and each operand can be read back from them. A
// generated test file fills it in.
type Encodings struct {
	Encoder *impl.Encoder
	Printer *impl.Printer
	Catalog *impl.Catalog
	// Hooks returns those of a new selector with some features.
	Hooks func(impl.Choice) (impl.EncodeHooks, impl.PrintHooks)

	Places impl.ByInstruction[string] // as file:line
	Shared [][]runtime.Opcode         // the SharedEncoding records
	Lossy  map[runtime.Opcode][]uint8 // the operands that LossyOperand records name
}

// Test tries each instruction with every register and the boundaries of every immediate.
func (e *Encodings) Test(t testing.TB) {
	t.Helper()
	defer reportPanic(t)
	const shown = 10
	survey := encoding.New(encoding.Tables(*e)).Survey()
	for _, fault := range survey.Faults[:min(len(survey.Faults), shown)] {
		t.Error(fault)
	}
	if more := len(survey.Faults) - shown; more > 0 {
		t.Errorf("and %d more faults", more)
	}
	for _, why := range survey.Unchecked {
		t.Log("unchecked:", why)
	}
	if count := len(survey.Unchecked); count > 0 && !t.Failed() {
		// A test's log is not shown if it passes.
		fmt.Fprintf(os.Stdout, "tdgo: instructions with no checked encoding: %d; go test -v lists them\n", count)
	}
	t.Logf("%d encodings of %d instructions", survey.Encodings, survey.Instructions)
}

// Fuzz tries any operands under any features.
func (e *Encodings) Fuzz(f *testing.F) {
	f.Helper()
	defer reportPanic(f)
	oracle := encoding.New(encoding.Tables(*e))
	for _, seed := range encoding.Seeds() {
		f.Add(seed)
	}
	fuzz(f, func(t *testing.T, data []byte) {
		defer reportPanic(t)
		if faults := oracle.Try(data); len(faults) > 0 {
			t.Error(faults[0])
		}
	})
}
