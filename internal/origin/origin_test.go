package origin_test

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/tdgo/tdgo/internal/origin"
)

func TestLinesSurviveFormatting(t *testing.T) {
	const original = "// Doc.\npackage a\nfunc f() { g()\n\n\n\nh() }\n"
	const copied = "// Header.\n\npackage b\n\nimport _ \"fmt\"\n\nfunc x_f() {\n\tx_g()\n\n\tx_h()\n}\n"
	fset := token.NewFileSet()
	from, _ := parser.ParseFile(fset, "", original, 0)
	to, _ := parser.ParseFile(fset, "", copied, 0)
	lines, isCopy := origin.Read("copy.go", copied+origin.Note("a\nb.go", fset, from, to))
	for line, want := range map[int]string{7: "a\nb.go:3", 8: "a\nb.go:3", 10: "a\nb.go:7"} {
		if got := lines.Place(line); !isCopy || got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
	if lines, isCopy := origin.Read("own.go", original); isCopy || lines.Place(7) != "own.go:7" {
		t.Errorf("a file with no note gives %s", lines.Place(7))
	}
}
