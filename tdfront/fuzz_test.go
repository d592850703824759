package tdfront_test

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/tdfront"
)

// FuzzLoad checks that any input gives records that can be printed, or located errors.
func FuzzLoad(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.td")
	for _, path := range paths {
		text := readFile(f, path)
		f.Add(text)
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			f.Add(paragraph)
		}
	}
	for line := range strings.Lines(operatorCases) {
		declaration, _, _ := strings.Cut(line, " => ")
		f.Add(operatorPrelude + "def A { " + declaration + "; }")
	}
	for seed := range uint64(5) {
		f.Add(randomProgram(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		records, err := tdfront.LoadSparingly(t.Context(), source(text))
		if err != nil {
			diagnostics := asDiagnostics(t, err)
			for _, d := range diagnostics {
				if !d.Pos.IsValid() {
					t.Errorf("no position: %v", d)
				}
			}
			err = diagnostics.Render(io.Discard, false)
		} else {
			err = errors.Join(records.WriteRecords(io.Discard), records.WriteDetailedRecords(io.Discard), records.WriteJSON(io.Discard))
			if err := records.WriteSets(io.Discard); err != nil {
				_ = asDiagnostics(t, err)
			}
		}
		if err != nil {
			t.Error(err)
		}
	})
}
