package tdfront_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tdgo/tdgo/tdfront"
)

// files is the contents of a file system, by path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	system := fstest.MapFS{}
	for name, text := range f {
		system[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return system
}

// options returns the options that load t.td.
func (f files) options() tdfront.Options {
	return tdfront.Options{Roots: []tdfront.Root{{Name: "t.td"}}, FS: f.fs()}
}

func source(text string) tdfront.Options { return files{"t.td": text}.options() }

func load(t testing.TB, options tdfront.Options) *tdfront.Records {
	t.Helper()
	records, err := tdfront.Load(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// mistakes returns the diagnostics of a load that must fail.
func mistakes(t testing.TB, options tdfront.Options) tdfront.Diagnostics {
	t.Helper()
	_, err := tdfront.Load(t.Context(), options)
	return asDiagnostics(t, err)
}

func asDiagnostics(t testing.TB, err error) tdfront.Diagnostics {
	t.Helper()
	var diagnostics tdfront.Diagnostics
	ok := errors.As(err, &diagnostics)
	if !ok {
		t.Fatalf("got %v, want diagnostics", err)
	}
	return diagnostics
}

func written(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wantOne checks that there is one diagnostic, and that its first line holds want.
func wantOne(t testing.TB, got tdfront.Diagnostics, want string) {
	t.Helper()
	if len(got) != 1 || !strings.Contains(got[0].Error(), want) {
		t.Errorf("got:\n%v\nwant only: %s", got, want)
	}
}
