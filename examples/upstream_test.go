package examples_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

var dags = flag.Int("dags", 1000, "how many random DAGs TestUpstreamRuns runs")

// TestUpstreamRuns follows the example's own instructions, on a copy.
func TestUpstreamRuns(t *testing.T) {
	testenv.LLVMSource(t)
	testenv.Tool(t, "qemu-riscv64")
	module := copyOfExample(t, "upstream")
	testenv.RunIn(t, module, "go", "generate", "./...")
	t.Log(testenv.RunIn(t, module, "go", "test", "-vet=off", "./bpf"))
	t.Log(testenv.RunIn(t, module, "go", "test", "-vet=off", "-v", "./riscv", fmt.Sprint("-dags=", *dags)))
}

func TestUpstreamHooksSuffice(t *testing.T) {
	llvm := filepath.Join(testenv.LLVMSource(t), "llvm")
	for _, test := range []struct {
		root, ours, features string
		percent              int
	}{
		{"BPF/BPF.td", "upstream/bpf/Hooks.td", "", 97},
		{"RISCV/RISCV.td", "upstream/riscv/Scalar.td", "rv64gc_zba_zbb_zbs", 95},
	} {
		t.Run(filepath.Dir(test.root), func(t *testing.T) {
			records, err := tdfront.Load(t.Context(), tdfront.Options{
				Roots:       []tdfront.Root{{Name: filepath.Join(llvm, "lib/Target", test.root)}, {Name: test.ours}},
				IncludeDirs: []string{filepath.Join(llvm, "include")}, Fallback: targets.FS(),
			})
			if err != nil {
				t.Fatal(err)
			}
			hasHook := hooksIn(t, filepath.Dir(test.ours))
			target, _, err := patterns.Load(t.Context(), records)
			if err == nil && test.features != "" {
				target, err = target.Narrow(test.features, hasHook)
			}
			if err != nil {
				t.Fatal(err)
			}
			scalar := opaque.Open(target)
			scalar.Patterns = slices.DeleteFunc(scalar.Patterns, func(p *model.Pattern) bool { return holdsVector(p.Source) || holdsVector(p.Result) })
			skipped := tree.Build(scalar, hasHook).Skipped
			for _, s := range skipped {
				t.Logf("left out: the pattern at %v", s.Pattern.Pos)
			}
			all := len(scalar.Patterns)
			t.Logf("%d of %d patterns with no vector type are usable", all-len(skipped), all)
			if all == 0 || 100*(all-len(skipped)) < test.percent*all {
				t.Errorf("want %d%%", test.percent)
			}
		})
	}
}

// hooksIn returns a function that knows the hand-written methods of a package.
func hooksIn(t *testing.T, dir string) func(method string) bool {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(filepath.Base(path), "tdgo_") {
			source.Write(text)
		}
	}
	return func(method string) bool { return strings.Contains(source.String(), "func (s *Selector) "+method+"(") }
}

func holdsVector(n *model.Node) bool {
	isVector := func(t *model.ValueType) bool { return t.Lanes > 0 || t.TupleFields > 0 }
	return slices.ContainsFunc(n.Types, isVector) || slices.ContainsFunc(n.Children, holdsVector)
}
