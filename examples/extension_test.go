package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// TestExtension follows the example's own instructions, on a copy.
func TestExtension(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	bin, module := t.TempDir(), t.TempDir()
	goCommand(t, root, "build", "-o", bin, "./gen/tdgo")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if err := os.CopyFS(module, os.DirFS("extension")); err != nil {
		t.Fatal(err)
	}
	goCommand(t, module, "mod", "edit", "-replace", "github.com/tdgo/tdgo="+root)

	if out := goCommand(t, module, "generate"); out != "" {
		t.Errorf("go generate said:\n%s", out)
	}
	const want = `t2: i64,ch = CopyFromReg entry, X10
t4: i64,ch = CopyFromReg entry, X11
t11: i64 = AVGU t2, t4
t6: i64,ch = CopyFromReg entry, X12
t12: i64 = AVGU t11, t6
x.avgu a0, a0, a1 is 0b 05 b5 00
`
	if got := goCommand(t, module, "run", "."); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	generator := regexp.MustCompile(`^github.com/tdgo/tdgo/(gen|tdfront|patterns|emit|targets)\b`)
	for dep := range strings.Lines(goCommand(t, module, "list", "-deps")) {
		if generator.MatchString(dep) {
			t.Errorf("the program depends on %s", dep)
		}
	}
}
