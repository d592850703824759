package exectest

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgo/tdgo/internal/meaning"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/isel"
)

var samplesFlag = flag.Int("samples", 0, "with how many choices of operands each instruction runs against its meaning, if not a few")

const inputsPerSample = 24

// Meanings says how to compare a target's instructions, one at a time, with their meanings.
type Meanings struct {
	*Machine
	Oracle *meaning.Oracle

	// The rest may be left out.

	// Samples is how many choices of operands an instruction has, if not 10 or what -samples says.
	Samples int
	// Skip leaves out an instruction, and Allows a choice of operands that the target would encode or expand.
	Skip   func(op runtime.Opcode) bool
	Allows func(instr *isel.Instr) bool
	// Avoid lists registers that are never an operand, besides the cursor.
	Avoid []runtime.Reg
	// Watch lists registers that are compared after every instruction, even one that does not name them.
	Watch []runtime.Reg
	// Prepare returns the contents of a whole register, given random ones whose low bits are an operand of type t.
	Prepare func(root runtime.Reg, t runtime.MVT, bits uint64) uint64
	// Transfer returns code that loads or stores a register that cannot be spilled, at an offset from the cursor.
	// Such a register is loaded first and stored last, so the code may overwrite the stack pointer.
	Transfer func(root runtime.Reg, offset int64, loads bool) []byte
	// Before returns instructions to run first, which must change no register and no memory.
	Before func(instr *isel.Instr) []isel.Instr
}

// ExpectRun fails t for each instruction that has a meaning, but is neither skipped nor among those checked.
func (m *Meanings) ExpectRun(t *testing.T, checked []runtime.Opcode) {
	t.Helper()
	for i, info := range m.Target.Description().Instructions {
		if op := runtime.FirstInstruction + runtime.Opcode(i); m.covers(op) && !slices.Contains(checked, op) {
			t.Errorf("%s was not run; if its feature is new, add it to this test's feature strings", info.Name)
		}
	}
}

func (m *Meanings) covers(op runtime.Opcode) bool {
	return m.Oracle.Table().States(op) && (m.Skip == nil || !m.Skip(op))
}

// Check runs each instruction that the target's features allow, and returns those that it ran.
// One that has no meaning is a failure.
func (m *Meanings) Check(t testing.TB) (checked []runtime.Opcode) {
	t.Helper()
	m.needRunner(t)
	b := &bench{Meanings: m, TB: t, desc: m.Target.Description(), compiler: newCompiler(m.Machine), random: rand.New(rand.NewPCG(1, 2))}
	b.makeTails()
	table := m.Oracle.Table()
	for _, name := range table.Unstated() {
		t.Errorf("%s has no meaning", name)
	}
	var snippets []*snippet
	runs := 0
	for i, info := range m.Target.Description().Instructions {
		op := runtime.FirstInstruction + runtime.Opcode(i)
		if !m.covers(op) {
			continue
		}
		found, err := b.snippets(op)
		if fault := (*isel.InstrError)(nil); errors.As(err, &fault) && fault.Fault == isel.MissingFeature {
			continue
		} else if err != nil {
			t.Errorf("%s: %v", info.Name, err)
			continue
		}
		for _, s := range found {
			runs += len(s.trials)
		}
		checked, snippets = append(checked, op), append(snippets, found...)
		if len(b.data) > maxRecords || len(b.code) > maxCode {
			b.run(snippets)
			snippets, b.data, b.code = nil, nil, nil
		}
	}
	b.run(snippets)
	t.Logf("%d instructions, %d runs", len(checked), runs)
	return checked
}
