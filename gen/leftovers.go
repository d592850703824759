package gen

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/emitted"
)

// retired is the text of a file that is no longer needed, but cannot go yet.
const retired = emitted.Header + `

// go generate fails if a file vanishes while it runs. The next run of tdgo removes this one.

//go:build ignore

package ignore
`

// removeLeftovers stages the removal of the files of an earlier run that are not among sources.
func (g *generation) removeLeftovers(sources []userpkg.Source) error {
	for _, name := range g.pkg.Owned {
		if slices.ContainsFunc(sources, func(s userpkg.Source) bool { return s.Name == name }) {
			continue
		}
		path := filepath.Join(g.Output, name)
		text, err := os.ReadFile(path)
		isRetired := string(text) == retired
		switch {
		case err != nil:
		case isRetired && g.Check:
		case isRetired || !isUnderGoGenerate():
			g.changes.remove(path)
		default:
			err = g.writeFile(path, func(w io.Writer) error { _, err := io.WriteString(w, retired); return err })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isUnderGoGenerate() bool { return os.Getenv("GOFILE") != "" }
