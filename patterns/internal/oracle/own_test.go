package oracle

import (
	"path/filepath"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// TestOwnCases compares the project's small descriptions, on LLVM's own includes.
func TestOwnCases(t *testing.T) {
	dirs := []string{testenv.LLVMIncludeDir(t), filepath.Join("..", "..", "..", "internal", "test", "patterntest")}
	paths, err := filepath.Glob(filepath.Join("..", "infer", "testdata", "accepted", "*.td"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, path := range append(paths, filepath.Join("..", "..", "..", "testdata", "mistakes", "toy.td")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if (description{path, dirs}).compare(t) == 0 {
				t.Error("read no pattern from LLVM's table")
			}
		})
	}
}
