package emit_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tdgo/tdgo/gen"
	"github.com/tdgo/tdgo/internal/test/randomtd"
	"github.com/tdgo/tdgo/internal/test/testenv"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, options gen.Options) {
	t.Helper()
	report, err := gen.Run(t.Context(), options)
	if err != nil {
		t.Fatalf("%v\n%v", err, report.Diagnostics.Err())
	}
}

// TestGeneratedMatchers does what testdata/matcher/README.md says.
func TestGeneratedMatchers(t *testing.T) {
	dir := testenv.Module(t, "example.com/matcher")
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
		testenv.RunIn(t, dir, "go", "test", "-vet=all", "-skip=TestSelectorPatterns", "./...")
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
