package tdgo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// mayImport gives, for each part of the module, the other parts that its packages
// may import, tests aside. A package belongs to the longest of these that holds it.
var mayImport = map[string]string{
	".":        "",
	"gen":      "tdfront patterns internal/patterns emit internal/emitted targets",
	"gen/tdgo": "gen",
	"tdfront":  "",
	"patterns": "tdfront internal/patterns",
	"emit":     "tdfront patterns internal/patterns runtime runtime/impl internal/legalize internal/plain internal/emitted",

	"runtime":          "",
	"runtime/isel":     "runtime internal/legalize",
	"runtime/impl":     "runtime runtime/isel internal/legalize",
	"runtime/interp":   "runtime",
	"runtime/iseltest": "runtime runtime/isel runtime/impl runtime/interp internal/boundary internal/meaning internal/plain",
	"runtime/codegen":  "runtime runtime/isel runtime/impl runtime/interp",
	"runtime/jit":      "runtime runtime/codegen",

	"targets":       "",
	"targets/riscv": "runtime runtime/isel runtime/impl",
	"targets/x86":   "runtime runtime/isel runtime/impl",
	"targets/host":  "targets/riscv targets/x86 runtime/codegen runtime/jit",
	"targets/tdsel": "targets/riscv targets/x86 runtime runtime/isel runtime/impl runtime/codegen",
	"examples":      "targets/riscv targets/x86 targets/host runtime runtime/isel runtime/codegen runtime/jit internal/example",

	"internal/patterns": "tdfront runtime runtime/isel runtime/impl internal/legalize internal/meaning",
	"internal/legalize": "runtime",
	"internal/boundary": "runtime runtime/interp",
	"internal/emitted":  "tdfront internal/patterns",
	"internal/example":  "runtime runtime/isel",

	// The generator writes these two forms, and the generated tests read them.
	"internal/meaning": "runtime runtime/isel runtime/interp internal/boundary",
	"internal/plain":   "runtime tdfront internal/patterns",
}

// everyones are helpers that import nothing of the module.
var everyones = []string{"internal/english", "internal/flat", "internal/suggest", "internal/goname", "internal/fuzzflag", "internal/origin", "internal/nilcheck", "internal/opaque", "internal/preorder"}

func partOf(path string) string {
	for ; strings.Contains(path, "/"); path = path[:strings.LastIndex(path, "/")] {
		if _, ok := mayImport[path]; ok {
			break
		}
	}
	return path
}

func TestWhoImportsWhom(t *testing.T) {
	const prefix = "github.com/tdgo/tdgo/"
	listed := testenv.Run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], prefix)
		if from+"/" == prefix {
			from = "."
		}
		allowed, isKnown := mayImport[partOf(from)]
		if isTestHelper := strings.HasSuffix(from, "test") && strings.Contains(from, "internal/"); isTestHelper || partOf(from) == "internal" {
			continue
		} else if !isKnown {
			t.Errorf("%s is not in the table", from)
		}
		for _, path := range paths[1:] {
			to, isOurs := strings.CutPrefix(path, prefix)
			if isOurs && partOf(to) != partOf(from) && !slices.Contains(everyones, to) && !slices.Contains(strings.Fields(allowed), partOf(to)) {
				t.Errorf("%s may not import %s", from, to)
			}
		}
	}
}
