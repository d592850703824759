// Package rootstest takes each of LLVM's own descriptions through tdgo as a user would.
package rootstest

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var all = flag.Bool("roots", false, "generate, build and test a back end from each of LLVM's descriptions")

// usual lists the descriptions that are tried without -roots, the quickest first.
var usual = []string{"BPF", "X86", "AArch64", "RISCV"}

var (
	totals = regexp.MustCompile(`left out (\d+) of (\d+) patterns: \d+ for want of (\d+) hooks?, and (\d+) that`)
	fired  = regexp.MustCompile(`(\d+) DAGs; (\d+) of (\d+) patterns fired`)
)

// TestRoots prints the table of LLVM's back ends in docs/evidence.md.
func TestRoots(t *testing.T) {
	source := testenv.LLVMSource(t)
	tdgo := filepath.Join(t.TempDir(), "tdgo.exe")
	testenv.RunIn(t, testenv.Checkout(t), "go", "build", "-o", tdgo, "./gen/tdgo")

	table := []string{
		"| description | patterns | usable with no hook | hooks missing | beyond any hook | written patterns fired |",
		"|---|--:|--:|--:|--:|--:|",
	}
	for _, root := range testenv.Roots() {
		t.Run(root.Target, func(t *testing.T) {
			if !*all && !slices.Contains(usual, root.Target) {
				t.Skip("needs -roots")
			} else if testing.Short() && root.Target != usual[0] {
				t.Skip("takes a minute")
			}
			dir := testenv.Module(t, "example.com/backend")
			path := filepath.Join(source, root.Path)
			notes := testenv.RunIn(t, dir, tdgo, "-target", path, "-I", filepath.Join(source, "llvm/include"), "-pkg", "backend", "-skip-unsupported")
			counts := numbers(t, totals, notes)
			skipped, patterns, hooks, beyond := counts[0], counts[1], counts[2], counts[3]
			counts = numbers(t, fired, testenv.RunIn(t, dir, "go", "test", "-v", "-vet=all", "-timeout=30m", "."))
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
