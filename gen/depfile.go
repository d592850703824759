package gen

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/tdfront"
)

// writeDependencies writes a Make rule. As llvm-tblgen does, it leaves out a
// lone root file, which the build rule names already.
func (r *run) writeDependencies(w io.Writer) error {
	var paths []string
	for _, f := range r.records.Files() {
		if f.Origin() == tdfront.FromFS && (f.IncludedAt().IsValid() || r.Target != "" || len(r.Files) > 1) {
			paths = append(paths, f.Name())
		}
	}
	slices.Sort(paths)
	words := append([]string{r.Output}, slices.Compact(paths)...)
	for i, path := range words {
		if strings.ContainsAny(path, "\n\r\t") || strings.HasSuffix(path, `\`) {
			return fmt.Errorf("a dependency file cannot hold the path %q", path)
		}
		words[i] = strings.ReplaceAll(makeSyntax.ReplaceAllString(path, `$1$1\$2`), "$", "$$")
	}
	words[0] += ":"
	_, err := fmt.Fprintln(w, strings.Join(words, " "))
	return err
}

// makeSyntax matches what Make and Ninja would take for syntax, with the
// backslashes before it, which must be doubled.
var makeSyntax = regexp.MustCompile(`(\\*)([ #:])`)
