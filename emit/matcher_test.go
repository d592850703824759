package emit_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tdgo/tdgo/gen"
	"github.com/tdgo/tdgo/internal/test/randomtd"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

// newModule returns the folder of an empty module that uses this checkout.
func newModule(t *testing.T) string {
	t.Helper()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	const goMod = "module example.com/matcher\ngo 1.24.0\nrequire github.com/tdgo/tdgo v0.0.0\nreplace github.com/tdgo/tdgo => %q\n"
	writeFile(t, filepath.Join(dir, "go.mod"), fmt.Sprintf(goMod, checkout))
	return dir
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, options gen.Options) *gen.Report {
	t.Helper()
	report, err := gen.Run(t.Context(), options)
	if err != nil {
		t.Fatalf("%v\n%v", err, report.Diagnostics.Err())
	}
	return report
}

func runGo(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

// TestGeneratedMatchers does what testdata/matcher/README.md says.
func TestGeneratedMatchers(t *testing.T) {
	dir := newModule(t)
	for to, from := range map[string]string{".": "../testdata/matcher", "dagtext": "../internal/test/dagtext"} {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, filepath.Join(dir, "random", "target.td"), randomtd.Description(1, 250))
	roots, _ := filepath.Glob(filepath.Join(dir, "*", "target.td"))
	generated := t.Run("generate", func(t *testing.T) {
		for _, root := range roots {
			t.Run(filepath.Base(filepath.Dir(root)), func(t *testing.T) {
				t.Parallel()
				isLarge := filepath.Base(filepath.Dir(root)) == "large" // It has a quicker test of its own.
				generate(t, gen.Options{Target: root, Output: filepath.Dir(root), IncludeDirs: []string{"../testdata"}, NoTests: isLarge})
				if !isLarge {
					addMatcherTest(t, filepath.Dir(root))
				}
			})
		}
	})
	if generated {
		runGo(t, dir, "test", "-vet=all", "-skip=TestSelectorPatterns", "./...")
	}
}

// addMatcherTest runs the generated tests on made-up patterns, which mean nothing and may hide one another.
func addMatcherTest(t *testing.T, dir string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(dir, "testdata", "tdgo"), 0o777); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "testdata", "tdgo", "waived.txt"), "*")
	writeFile(t, filepath.Join(dir, "reference_test.go"), "package "+filepath.Base(dir)+`

import gotesting "testing"

func TestAgainstTheReference(t *gotesting.T) {
	suite := tdgoSuite()
	suite.Meanings = ""
	suite.Test(t)
}
`)
}

func TestUpstreamTargetsGenerate(t *testing.T) {
	llvm := filepath.Join(testenv.LLVMSource(t), "llvm")
	for _, name := range []string{"BPF", "X86", "AArch64", "RISCV"} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "BPF" {
				t.Skip("takes a minute")
			}
			dir, folder := newModule(t), filepath.Join(llvm, "lib", "Target", name)
			report := generate(t, gen.Options{
				Target: filepath.Join(folder, name+".td"), IncludeDirs: []string{folder, filepath.Join(llvm, "include")},
				Output: dir, Package: "upstream", SkipUnsupported: true,
			})
			t.Log(report.Phases)
			runGo(t, dir, "test", "-vet=all", "-run=TestSelectorPatterns")
		})
	}
}
