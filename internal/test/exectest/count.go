package exectest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// CompareWithLLC compiles the corpus with m and with llc-22 -O2, and counts the
// instructions of each function, apart from its return, by disassembling both.
// Ours must be no more in 90% of them, and within 5% in total. The flags give
// llc and llvm-mc the same features as m, such as -mcpu=x86-64-v3.
func (m *Machine) CompareWithLLC(t *testing.T, triple string, flags ...string) {
	t.Helper()
	testenv.Tool(t, "llc-22")
	functions := Corpus()
	var ir, hex strings.Builder
	sizes, listings := make([]int, len(functions)), make([]string, len(functions))
	for i, f := range functions {
		text, err := m.llvmIR(f, fmt.Sprint("f", i))
		if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		ir.WriteString(text)
		code, listing, err := m.Compile(f)
		if err != nil {
			t.Errorf("%s: %v", f.Name, err)
			continue
		}
		sizes[i], listings[i] = code.Size, listing
		for _, b := range code.Bytes[:code.Size] {
			fmt.Fprintf(&hex, "%#x ", b)
		}
	}
	ours := countOurs(t, hex.String(), sizes, append([]string{"-triple=" + triple}, flags...))
	theirs := compileWithLLC(t, ir.String(), append([]string{"-mtriple=" + triple}, flags...))
	if len(theirs) != len(functions) {
		t.Fatalf("llc gave %d functions, not %d", len(theirs), len(functions))
	}

	var ourTotal, theirTotal, higher, lower int
	for i, f := range functions {
		ourTotal, theirTotal = ourTotal+ours[i]-1, theirTotal+len(theirs[i])-1
		if ours[i] < len(theirs[i]) {
			lower++
		} else if ours[i] > len(theirs[i]) {
			higher++
			t.Logf("%s: %d against %d\n ours: %s\n llc:  %s", f.Name, ours[i]-1, len(theirs[i])-1,
				oneLine(strings.Split(strings.TrimSpace(listings[i]), "\n")), oneLine(theirs[i]))
		}
	}
	t.Logf("%d functions: %d higher than llc, %d lower; %d instructions against %d", len(functions), higher, lower, ourTotal, theirTotal)
	if 10*higher > len(functions) || 100*ourTotal > 105*theirTotal {
		t.Error("want at most 10% higher, and at most 5% more in total")
	}
}

func oneLine(instructions []string) string {
	return strings.Join(strings.Fields(strings.Join(instructions, "; ")), " ")
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// countOurs returns the number of instructions in each of the runs of bytes that have the given sizes.
func countOurs(t *testing.T, hex string, sizes []int, flags []string) []int {
	t.Helper()
	out := testenv.Run(t, "llvm-mc-22", append(flags, "-disassemble", "-show-encoding", tempFile(t, "code.txt", hex))...)
	counts, i, done := make([]int, len(sizes)), 0, 0
	for line := range strings.Lines(string(out)) {
		_, encoding, ok := strings.Cut(line, "encoding: [")
		if !ok {
			continue
		}
		for i < len(sizes) && done == sizes[i] {
			i, done = i+1, 0
		}
		if done += strings.Count(encoding, ",") + 1; i == len(sizes) || done > sizes[i] {
			t.Fatalf("llvm-mc's instructions do not end where function %d does, at: %s", i, line)
		}
		counts[i]++
	}
	if i < len(sizes)-1 && !t.Failed() {
		t.Fatalf("llvm-mc stopped in function %d", i)
	}
	return counts
}

// compileWithLLC returns the instructions of each function.
func compileWithLLC(t *testing.T, ir string, flags []string) (functions [][]string) {
	t.Helper()
	source := tempFile(t, "corpus.ll", ir)
	object := source + ".o"
	testenv.Run(t, "llc-22", append(flags, "-O2", "-function-sections", "-filetype=obj", "-o", object, source)...)
	for line := range strings.Lines(string(testenv.Run(t, "llvm-objdump-22", "-d", "--no-show-raw-insn", "--no-leading-addr", object))) {
		switch last := len(functions) - 1; {
		case strings.HasPrefix(line, "<f"):
			functions = append(functions, nil)
		case last >= 0 && strings.Contains(line, "\t"):
			functions[last] = append(functions[last], strings.TrimSpace(line))
		}
	}
	return functions
}
