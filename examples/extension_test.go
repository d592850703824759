package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// copyOfExample copies an example that is a module of its own, and puts tdgo on the PATH.
func copyOfExample(t *testing.T, name string) string {
	t.Helper()
	root := testenv.Checkout(t)
	bin, module := t.TempDir(), t.TempDir()
	testenv.RunIn(t, root, "go", "build", "-o", bin, "./gen/tdgo")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if err := os.CopyFS(module, os.DirFS(name)); err != nil {
		t.Fatal(err)
	}
	testenv.RunIn(t, module, "go", "mod", "edit", "-replace", "github.com/tdgo/tdgo="+root)
	return module
}

// TestExtension follows the example's own instructions, on a copy.
func TestExtension(t *testing.T) {
	module := copyOfExample(t, "extension")
	if out := testenv.RunIn(t, module, "go", "generate"); out != "" {
		t.Errorf("go generate said:\n%s", out)
	}
	const want = `t2: i64,ch = CopyFromReg entry, X10
t4: i64,ch = CopyFromReg entry, X11
t8: i64 = SUBSU t2, t4
t6: i64,ch = CopyFromReg entry, X12
t9: i64 = SUBSU t8, t6
x.subsu a0, a0, a1 is 0b 05 b5 00
`
	if got := testenv.RunIn(t, module, "go", "run", "."); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	generator := regexp.MustCompile(`^github.com/tdgo/tdgo/(gen|tdfront|patterns|emit|targets)\b`)
	for dep := range strings.Lines(testenv.RunIn(t, module, "go", "list", "-deps")) {
		if generator.MatchString(dep) {
			t.Errorf("the program depends on %s", dep)
		}
	}

	testenv.RunIn(t, module, "go", "test", "-run", "TestSelectorPatterns")
	t.Run("swapped operands", func(t *testing.T) { testSwappedOperands(t, module) })
}

// testSwappedOperands takes the steps of docs/fuzzing.md, which must show the report as it is.
func testSwappedOperands(t *testing.T, module string) {
	t.Helper()
	path := filepath.Join(module, "Saturate.td")
	right, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const idiom = "GPR:$b), GPR:$b), "
	wrong := strings.Replace(string(right), idiom+"(SUBSU GPR:$a, GPR:$b)", idiom+"(SUBSU GPR:$b, GPR:$a)", 1)
	if err := os.WriteFile(path, []byte(wrong), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.RunIn(t, module, "go", "generate")
	cmd := exec.CommandContext(t.Context(), "go", "test", "-run", "TestSelectorPatterns")
	cmd.Dir = module
	out, err := cmd.CombinedOutput()
	if err == nil || strings.Count(string(out), "\n") > 20 {
		t.Fatalf("want a failure of at most 20 lines, got %v:\n%s", err, out)
	}
	docs, err := os.ReadFile("../docs/fuzzing.md")
	if err != nil {
		t.Fatal(err)
	}
	_, report, _ := strings.Cut(string(out), "blame: ")
	report, _, isWhole := strings.Cut(report, "inputs: ")
	if !isWhole || !strings.Contains(strings.Join(strings.Fields(string(docs)), " "), strings.Join(strings.Fields(report), " ")) {
		t.Errorf("docs/fuzzing.md does not show this report:\n%s", out)
	}
}
