package patterns_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	pt "github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// TestLoadCases runs each shared case that has a target and that the front end accepts.
func TestLoadCases(t *testing.T) {
	ran := 0
	for _, folder := range []string{"mistakes", "edge"} {
		paths, err := filepath.Glob(filepath.Join("..", "testdata", folder, "*.td"))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			records, err := tdfront.Load(t.Context(), tdfront.Options{Roots: []tdfront.Root{{Name: path}}, Fallback: targets.FS()})
			if err == nil && len(records.DerivedFrom("Target")) > 0 {
				ran++
				t.Run(filepath.Base(path), func(t *testing.T) { checkLoadCase(t, path, records) })
			}
		}
	}
	if ran < 26 {
		t.Errorf("ran %d cases, want at least 26", ran)
	}
}

func checkLoadCase(t *testing.T, path string, records *tdfront.Records) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	header := func(key string) string {
		_, rest, _ := strings.Cut(string(text), "// "+key+": ")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	target, warnings, err := patterns.Load(t.Context(), records)
	if header("expect") != "error" {
		if err != nil || len(warnings) > 0 {
			t.Fatal(err, warnings)
		}
		if !strings.Contains(pt.Print(t, target), header("prints")) {
			t.Errorf("the output lacks %q", header("prints"))
		}
		return
	}

	var diagnostics tdfront.Diagnostics
	_ = errors.As(err, &diagnostics)
	mistakes := 1
	if strings.HasPrefix(string(text), "// two ") {
		mistakes = 2
	}
	if len(diagnostics) != mistakes {
		t.Fatalf("got %v, want %d errors", err, mistakes)
	}
	t.Log(err)
	for _, d := range diagnostics {
		if d.Pos.File().Name() != path {
			t.Errorf("%v is in another file", d)
		}
	}
	for word := range strings.FieldsSeq(header("mentions")) {
		if !regexp.MustCompile(`(error|note): (.*\W)?` + regexp.QuoteMeta(word) + `\b`).MatchString(err.Error()) {
			t.Errorf("%q does not mention %s", err, word)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestPrintReportsWriteErrors(t *testing.T) {
	target := pt.Target(t, pt.Base+"def : Pat<(abs W:$a), (OP1 $a)>;")
	if err := target.WritePatterns(brokenWriter{}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v, want the writer's error", err)
	}
}
