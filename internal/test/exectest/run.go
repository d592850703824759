package exectest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
)

// maxData is about how many bytes of records one program holds.
const maxData = 8 << 20

// maxFailures is how many functions are reported in full.
const maxFailures = 12

// A loop is a function in a program.
type loop struct {
	f        *Function
	inMemory bool
	listing  string
	start    int // of its records in the data
	trials   []*trial
}

type runner struct {
	testing.TB
	*program
	loops            []*loop
	trials, failures int
}

// Run compiles each function, with its arguments in registers and again in
// memory, runs it on boundary values, and checks it against the interpreter.
func (m *Machine) Run(t testing.TB, functions []*Function) {
	t.Helper()
	m.needRunner(t)
	r := &runner{TB: t, program: &program{compiler: newCompiler(m)}}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, f := range functions {
		for _, inMemory := range []bool{false, true} {
			// Memory does not hold a bit among random ones.
			if inMemory && slices.Contains(f.Args, runtime.I1) {
				continue
			}
			if err := r.add(f, inMemory, rng); err != nil {
				r.failf("%s: %v", f.Name, err)
				break
			}
		}
		if len(r.data) > maxData {
			r.flush()
		}
	}
	r.flush()
	t.Logf("%d functions, %d runs, %d failures", len(functions), r.trials, r.failures)
}

func (r *runner) failf(format string, args ...any) {
	r.Helper()
	text := fmt.Sprintf(format, args...)
	if r.failures++; r.failures > maxFailures {
		text, _, _ = strings.Cut(text, "\n")
	}
	if r.failures <= 8*maxFailures {
		r.Error(text)
	}
}

func (r *runner) add(f *Function, inMemory bool, rng *rand.Rand) error {
	if inMemory && (f.Inputs == 0 || f.Inputs > 200) {
		sampled := *f
		sampled.Inputs = 200
		f = &sampled
	}
	o, err := newOracle(r.compiler, f)
	if err != nil {
		return err
	}
	l := &loop{f: f, inMemory: inMemory, start: len(r.data)}
	for i, args := range inputs(f, rng) {
		t, err := o.trial(args, uint64(dataAddress+l.start+len(l.trials)*recordSize), rng)
		if err != nil {
			return fmt.Errorf("interpreting %v: %w", args, err)
		}
		if f.Examples != nil && (t == nil || !slices.Equal(t.results, f.Examples[i].Results)) {
			return fmt.Errorf("on %v the interpreter does not give %v", args, f.Examples[i].Results)
		}
		if t != nil {
			l.trials = append(l.trials, t)
		}
	}
	switch {
	case len(l.trials) > 0:
	case f.isVariant:
		return nil // As for a division by the constant 0.
	default:
		return errors.New("none of its inputs has a defined result")
	}
	for _, t := range l.trials {
		r.data = append(r.data, t.record...)
	}
	length := len(r.code.Instrs)
	if l.listing, err = r.addLoop(f, o.types, l.start, inMemory); err != nil {
		r.code.Instrs = r.code.Instrs[:length]
		return err
	}
	r.loops = append(r.loops, l)
	return nil
}

// flush runs the program so far, and starts another.
func (r *runner) flush() {
	r.Helper()
	loops := r.loops
	out, err := r.execute()
	r.program, r.loops = &program{compiler: r.compiler}, nil
	switch {
	case err == nil:
		for _, l := range loops {
			r.check(l, out[l.start:])
		}
	case len(loops) == 1:
		r.failf("%s: %v\n%s", loops[0].f.Name, err, loops[0].listing)
	case len(loops) == 0 || r.failures > maxFailures:
		r.failf("a program of %d functions: %v", len(loops), err)
	default:
		// Halve the program until the function that breaks it stands alone.
		before := r.failures
		for half := range slices.Chunk(loops, (len(loops)+1)/2) {
			for _, l := range half {
				if err := r.add(l.f, l.inMemory, rand.New(rand.NewPCG(1, 2))); err != nil {
					r.failf("%s: %v", l.f.Name, err)
				}
			}
			r.flush()
		}
		if r.failures == before {
			r.failf("a program of %d functions, but none of its halves: %v", len(loops), err)
		}
	}
}

// execute links and runs the program, and returns its records afterwards.
func (r *runner) execute() ([]byte, error) {
	image, err := r.link()
	if err != nil {
		return nil, err
	}
	return r.runImage(r.TB, image, len(r.data))
}

// runImage runs an executable that is to write so many bytes, and returns them.
func (m *Machine) runImage(t testing.TB, image []byte, size int) ([]byte, error) {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "program")
	if err := testenv.WriteExecutable(path, image); err != nil {
		t.Fatal(err)
	}
	command := append(slices.Clone(m.Runner), path)
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir // for a core dump
	out, err := cmd.Output()
	if err == nil && len(out) != size {
		err = fmt.Errorf("the program wrote %d bytes, not %d", len(out), size)
	}
	return out, err
}

// needRunner skips the test if the machine's emulator is not installed.
func (m *Machine) needRunner(t testing.TB) {
	t.Helper()
	if len(m.Runner) > 0 {
		testenv.Tool(t, m.Runner[0])
	}
}

func (r *runner) check(l *loop, records []byte) {
	r.Helper()
	for i, t := range l.trials {
		r.trials++
		record := records[i*recordSize:]
		for j, want := range t.results {
			if got := binary.LittleEndian.Uint64(record[resultsOffset+8*j:]); !want.Allows(got) {
				r.failf("%s on %v: result %d is %#x, want %v\nmemory was % x\n%s", l.f.Name, t.args, j, got, want, t.record[cellOffset+8:][:8], l.listing)
				return
			}
		}
		for j, want := range t.cell {
			if got := record[cellOffset+j]; !want.Allows(uint64(got)) {
				r.failf("%s on %v: byte %d of memory is %#x, want %v\nmemory was % x\n%s", l.f.Name, t.args, j-8, got, want, t.record[cellOffset+8:][:8], l.listing)
				return
			}
		}
	}
}

// RunTrap checks that a Trap stops the program with a signal.
func (m *Machine) RunTrap(t *testing.T) {
	t.Helper()
	m.needRunner(t)
	r := &runner{TB: t, program: &program{compiler: newCompiler(m)}}
	b := r.begin()
	b.Chain = b.Trap(b.Chain)
	if err := r.finish(&r.code, b); err != nil {
		t.Fatal(err)
	}
	var exit *exec.ExitError
	if _, err := r.execute(); !errors.As(err, &exit) || exit.Exited() {
		t.Errorf("a trap ended with %v, want a signal", err)
	}
}
