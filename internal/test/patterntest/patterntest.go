// Package patterntest loads small descriptions for tests.
package patterntest

import (
	_ "embed"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

var (
	//go:embed base.td
	base []byte
	//go:embed intrinsics.td
	intrinsics []byte

	// Places in the prelude are masked, so that it can change.
	preludePlace = regexp.MustCompile(`^llvm/Target/\w+\.td:\d+:\d+`)

	update = flag.Bool("update", false, "rewrite the expected output in testdata")
)

// Base starts a description with the target of base.td.
const Base = "include \"base.td\"\n"

// Records loads text as t.td. It may include base.td, intrinsics.td and the prelude.
func Records(t testing.TB, text string) *tdfront.Records {
	t.Helper()
	records, err := tdfront.Load(t.Context(), tdfront.Options{
		Roots:    []tdfront.Root{{Name: "t.td", Text: []byte(text)}},
		FS:       fstest.MapFS{"base.td": {Data: base}, "intrinsics.td": {Data: intrinsics}},
		Fallback: targets.FS(),
	})
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// Load returns the model of a description that must have no diagnostic.
func Load(t testing.TB, text string) *model.Target {
	t.Helper()
	return opaque.Open(Target(t, text))
}

// Model returns the model of records that must have no error.
func Model(t testing.TB, records *tdfront.Records) *model.Target {
	t.Helper()
	target, _, err := patterns.Load(t.Context(), records)
	if err != nil {
		t.Fatal(err)
	}
	return opaque.Open(target)
}

// Target returns the target of a description that must have no diagnostic.
func Target(t testing.TB, text string) *patterns.Target {
	t.Helper()
	target, warnings, err := patterns.Load(t.Context(), Records(t, text))
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return target
}

// Diagnostics returns the errors and warnings of a description, a line for each.
func Diagnostics(t testing.TB, text string) string {
	t.Helper()
	_, warnings, err := patterns.Load(t.Context(), Records(t, text))
	if err != nil {
		return err.Error()
	}
	return warnings.Error()
}

// Print returns what -print-patterns does.
func Print(t testing.TB, target *patterns.Target) string {
	t.Helper()
	var printed strings.Builder
	if err := target.WritePatterns(&printed); err != nil {
		t.Fatal(err)
	}
	return printed.String()
}

// Named returns the value in a list whose record has the given name.
func Named[T interface{ String() string }](t testing.TB, list []T, name string) T {
	t.Helper()
	i := slices.IndexFunc(list, func(value T) bool { return value.String() == name })
	if i < 0 {
		t.Fatalf("nothing is named %s", name)
	}
	return list[i]
}

// Golden compares got with the contents of a file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

// Mistakes runs the cases of an archive. Each file is a description that follows
// Base, unless it has an include of its own, and ends with the diagnostics that
// it must get, as lines that start with "//> ".
func Mistakes(t *testing.T, path string) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			source, _, _ := strings.Cut(string(file.Data), "//> ")
			text := source
			if !strings.HasPrefix(text, "include") {
				text = Base + text
			}
			got := Diagnostics(t, text)
			if got == "" {
				t.Fatal("no diagnostic")
			}
			for line := range strings.Lines(strings.TrimSuffix(got, "\n") + "\n") {
				source += "//> " + preludePlace.ReplaceAllString(line, "prelude")
			}
			archive.Files[i].Data = []byte(source)
		})
	}
	Golden(t, path, string(txtar.Format(archive)))
}
