package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/suggest"
)

func TestHint(t *testing.T) {
	long := strings.Repeat("abc", 30)
	candidates := []string{"Pat", "PatFrag", "PatFrags", "Register", "GPR", "gpr", "R1", "R2", long}
	for name, want := range map[string]string{
		"Patt":                   "Pat",
		"Pta":                    "Pat",
		"patfrag":                "PatFrag",
		"Regsiter":               "Register",
		"GPr":                    "GPR",
		"gPr":                    "gpr",
		"R3":                     "R1",
		long + "d":               long,
		"Pat":                    "",
		"Instruction":            "",
		"x":                      "",
		strings.Repeat("a", 999): "",
	} {
		if want != "" {
			want = "; did you mean " + want + "?"
		}
		for range 2 {
			if got := suggest.Hint(name, slices.Values(candidates)); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
			slices.Reverse(candidates)
		}
	}
}
