package oracle

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/tdfront"
)

// A description is a root file and the folders in which its includes are.
type description struct {
	root string
	dirs []string
}

func upstream(source, path string) description {
	root := filepath.Join(source, path)
	return description{root, []string{filepath.Join(source, "llvm", "include"), filepath.Dir(root)}}
}

func (d description) args(action string) []string {
	args := []string{action}
	for _, dir := range d.dirs {
		args = append(args, "-I", dir)
	}
	return append(args, d.root)
}

func (d description) records(t testing.TB) *tdfront.Records {
	t.Helper()
	records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: d.root}}, IncludeDirs: d.dirs})
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// print returns the patterns of d and the output of -print-patterns.
func (d description) print(t *testing.T) ([]*model.Pattern, string) {
	t.Helper()
	target, warnings, err := patterns.Load(t.Context(), d.records(t))
	if err != nil {
		t.Fatal(err)
	}
	if len(warnings) > 0 {
		t.Logf("%d warnings, the first of them: %v", len(warnings), warnings[0])
	}
	var printed strings.Builder
	if err := target.WritePatterns(&printed); err != nil {
		t.Fatal(err)
	}
	return opaque.Open(target).Patterns, printed.String()
}

func (d description) load(t *testing.T) ([]*model.Pattern, []entry) {
	t.Helper()
	all, printed := d.print(t)
	return entriesOf(printed, all)
}

// compare checks the patterns of d, their conditions and their order against
// LLVM 22, and returns how many LLVM prints.
func (d description) compare(t *testing.T) int {
	t.Helper()
	theirs := parseTable(string(testenv.Run(t, "llvm-tblgen-22", d.args("-gen-dag-isel")...)))
	all, ours := d.load(t)
	places := pair(t, ours, theirs)
	extras := checkExtras(t, all, ours, places)
	swapped := checkOrder(t, all, ours, places)
	t.Logf("LLVM prints %d patterns; we have %d duplicates more; %d pairs of one opcode are swapped", len(theirs), extras, swapped)
	return len(theirs)
}

func TestUpstream(t *testing.T) {
	source := testenv.LLVMSource(t)
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			if printed := upstream(source, root.Path).compare(t); printed != root.Patterns {
				t.Errorf("read %d patterns from LLVM's table, want %d", printed, root.Patterns)
			}
		})
	}
}

func largeRoots() []testenv.Root {
	return slices.DeleteFunc(testenv.Roots(), func(r testenv.Root) bool { return r.Target != "RISCV" && r.Target != "X86" })
}

func TestSameOnAnyNumberOfCores(t *testing.T) {
	source := testenv.LLVMSource(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, root := range largeRoots() {
		outputs := map[string]bool{}
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			_, printed := upstream(source, root.Path).print(t)
			outputs[printed] = true
		}
		if len(outputs) != 1 {
			t.Errorf("%s gives %d different outputs", root.Target, len(outputs))
		}
	}
}

func TestLLVM16(t *testing.T) {
	source := testenv.LLVM16Source(t)
	for _, name := range []string{"RISCV", "X86"} {
		t.Run(name, func(t *testing.T) {
			d := upstream(source, filepath.Join("llvm", "lib", "Target", name, name+".td"))
			theirs := parseTable(string(testenv.Run(t, "llvm-tblgen-16", d.args("-gen-dag-isel")...)))
			if len(theirs) == 0 {
				t.Fatal("read no pattern from LLVM's table")
			}
			_, ours := d.load(t)
			results := map[string]bool{}
			for _, e := range ours {
				results[e.dst] = true
			}
			missing := tally{t: t, kind: "missing"}
			for _, e := range theirs {
				if !results[e.dst] {
					missing.add("%v", e)
				}
			}
			missing.close()
			t.Logf("LLVM prints %d patterns; we have %d", len(theirs), len(ours))
		})
	}
}
