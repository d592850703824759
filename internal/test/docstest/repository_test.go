package docstest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// A repository is the text of a checkout. Names have slashes, and start at its root.
type repository struct {
	root  string
	files map[string]string
	words map[string]bool // of all but the Markdown and these tests
}

var textFiles = []string{".md", ".go", ".td", ".txtar", ".fn", ".dag"}

func readRepository(t *testing.T, dir string) *repository {
	t.Helper()
	root, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := &repository{root: root, files: map[string]string{}, words: map[string]bool{}}
	tree := os.DirFS(root)
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name == ".git":
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(textFiles, path.Ext(name)):
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		r.files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range r.files {
		if path.Ext(name) != ".md" && path.Base(path.Dir(name)) != "docstest" {
			for word := range strings.FieldsFuncSeq(text, endsWord) {
				r.words[word] = true
			}
		}
	}
	return r
}

func endsWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (r *repository) has(name string) bool {
	_, err := os.Stat(filepath.Join(r.root, name))
	return err == nil
}

// goSource joins the Go files of the packages that a pattern such as ./a/... names.
func (r *repository) goSource(pattern string) string {
	dir, isTree := strings.CutSuffix(path.Clean(pattern), "...")
	var source strings.Builder
	for name, text := range r.files {
		if path.Ext(name) == ".go" && (path.Dir(name) == dir || isTree && strings.HasPrefix(name, dir)) {
			source.WriteString(text)
		}
	}
	return source.String()
}
