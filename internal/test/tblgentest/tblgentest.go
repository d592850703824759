// Package tblgentest checks the description of a bundled target, from a test in its folder.
package tblgentest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var (
	patternPair    = regexp.MustCompile(`(Src: .*)\n[ /]*(Dst: .*)`)
	anonymousName  = regexp.MustCompile(`anonymous_\d+`)
	sourcePosition = regexp.MustCompile(`(?m)^At: .*$`)
)

func tdgo(t *testing.T, args ...string) string {
	t.Helper()
	return string(testenv.Run(t, "go", append([]string{"run", "github.com/tdgo/tdgo/gen/tdgo"}, args...)...))
}

// Vet checks that -vet has no finding for a target, which proves its promises too.
func Vet(t *testing.T, target string) {
	t.Helper()
	tdgo(t, "-vet", "-target", target)
}

// pairs returns the source and result of each pattern in a listing, sorted.
func pairs(listing string) []string {
	var found []string
	for _, match := range patternPair.FindAllStringSubmatch(listing, -1) {
		found = append(found, match[1]+"\n"+match[2])
	}
	slices.Sort(found)
	// LLVM lists a source that is just a ComplexPattern once for each node that it can match.
	return slices.CompactFunc(found, func(a, b string) bool { return a == b && !strings.HasPrefix(a, "Src: (") })
}

// ComparePatterns checks that tdgo and llvm-tblgen infer the same patterns for a
// target, and that the prelude gives the same as LLVM's includes.
func ComparePatterns(t *testing.T, target string) {
	t.Helper()
	root := strings.ToUpper(target) + ".td"
	includes := testenv.LLVMIncludeDir(t)
	onLLVM := tdgo(t, "-print-patterns", "-I", includes, root)

	t.Run("the same pairs as llvm-tblgen", func(t *testing.T) {
		want := pairs(string(testenv.Run(t, "llvm-tblgen-22", "-gen-dag-isel", "-I", includes, root)))
		if len(want) == 0 {
			t.Fatal("found no pattern in the output of llvm-tblgen")
		}
		if diff := cmp.Diff(want, pairs(onLLVM)); diff != "" {
			t.Errorf("(-llvm-tblgen +tdgo):\n%s", diff)
		}
	})

	t.Run("the same list on the prelude", func(t *testing.T) {
		lines := func(listing string) []string {
			listing = anonymousName.ReplaceAllString(listing, "anonymous")
			return strings.Split(sourcePosition.ReplaceAllString(listing, ""), "\n")
		}
		if diff := cmp.Diff(lines(onLLVM), lines(tdgo(t, "-print-patterns", "-target", target))); diff != "" {
			t.Errorf("(-LLVM's includes +prelude):\n%s", diff)
		}
	})
}
