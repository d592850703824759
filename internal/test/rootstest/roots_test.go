// Package rootstest takes each of LLVM's own descriptions through tdgo as a user would.
package rootstest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var all = flag.Bool("roots", false, "generate, build and test a back end from each of LLVM's descriptions")

var (
	totals = regexp.MustCompile(`left out (\d+) of (\d+) patterns: \d+ for want of (\d+) hooks?, and (\d+) that`)
	fired  = regexp.MustCompile(`(\d+) DAGs; (\d+) of (\d+) patterns fired`)
)

// TestRoots prints the table of LLVM's back ends in docs/evidence.md.
func TestRoots(t *testing.T) {
	source := testenv.LLVMSource(t)
	if !*all {
		t.Skip("needs -roots")
	}
	checkout, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	tdgo := filepath.Join(t.TempDir(), "tdgo.exe")
	run(t, checkout, "go", "build", "-o", tdgo, "./gen/tdgo")

	table := []string{
		"| description | patterns | usable with no hook | hooks missing | beyond any hook | written patterns fired |",
		"|---|--:|--:|--:|--:|--:|",
	}
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			dir := newModule(t, checkout)
			path := filepath.Join(source, root.Path)
			notes := run(t, dir, tdgo, "-target", path, "-I", filepath.Join(source, "llvm/include"), "-pkg", "backend", "-skip-unsupported")
			counts := numbers(t, totals, notes)
			skipped, patterns, hooks, beyond := counts[0], counts[1], counts[2], counts[3]
			counts = numbers(t, fired, run(t, dir, "go", "test", "-v", "-timeout=30m", "."))
			if counts[1] == 0 {
				t.Error("no pattern fired")
			}
			row := fmt.Sprintf("| %s | %d | %d (%d%%) | %d | %d | %d of %d |",
				root.Target, patterns, patterns-skipped, 100*(patterns-skipped)/patterns, hooks, beyond, counts[1], counts[2])
			t.Log(row)
			table = append(table, row)
		})
	}
	fmt.Println(strings.Join(table, "\n"))
}

// newModule returns a module outside the checkout that requires tdgo.
func newModule(t *testing.T, checkout string) string {
	t.Helper()
	dir := t.TempDir()
	text := fmt.Sprintf("module example.com/backend\n\ngo 1.24.0\n\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n", "github.com/tdgo/tdgo", checkout)
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		const shown = 4000
		t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, out[max(0, len(out)-shown):])
	}
	return string(out)
}

func numbers(t *testing.T, pattern *regexp.Regexp, text string) (found []int) {
	t.Helper()
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing like %s in:\n%s", pattern, text)
	}
	for _, digits := range match[1:] {
		n, err := strconv.Atoi(digits)
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, n)
	}
	return found
}
