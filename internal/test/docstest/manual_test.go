package docstest

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// A manual is the pages of a repository, and what they are checked against.
type manual struct {
	*repository
	pages map[string]*page
}

func readManual(t *testing.T) *manual {
	t.Helper()
	m := &manual{repository: readRepository(t, "../../.."), pages: map[string]*page{}}
	for name, text := range m.files {
		if path.Ext(name) == ".md" {
			m.pages[name] = parsePage(name, []byte(text))
		}
	}
	bin := t.TempDir()
	testenv.Run(t, "go", "build", "-C", m.root, "-o", bin, "./gen/tdgo")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOWORK", "off")
	t.Setenv("TDGO", m.root)
	return m
}

func TestManual(t *testing.T) {
	m := readManual(t)
	for name, p := range m.pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, err := range m.check(t, p) {
				t.Error(err)
			}
		})
	}
	t.Run("index", func(t *testing.T) {
		for name := range m.pages {
			isListed := slices.ContainsFunc(m.pages["README.md"].links, func(link piece) bool { return link.text == name })
			if path.Dir(name) == "docs" && !isListed {
				t.Errorf("README.md does not list %s", name)
			}
		}
	})
	t.Run("mistakes", func(t *testing.T) { testMistakesAreFound(t, m) })
}

// check returns what is wrong with a page.
func (m *manual) check(t *testing.T, p *page) (mistakes []error) {
	t.Helper()
	note := func(at piece, err error) {
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", at.place, err))
		}
	}
	for _, link := range p.links {
		note(link, m.checkLink(p, link.text))
	}
	for _, span := range p.spans {
		note(span, m.checkSpan(p, span.text))
	}
	s := &session{t: t, dir: m.root}
	for _, b := range p.blocks {
		note(b.piece, m.checkBlock(s, b))
	}
	return mistakes
}

func (m *manual) checkBlock(s *session, b block) error {
	switch {
	case b.mark == "unchecked" && b.value != "":
		return nil
	case b.mark == "from":
		return m.checkExcerpt(b.text, b.value)
	case b.mark == "extends":
		return m.checkExtension(s.t, b.text, b.value)
	case b.mark == "create", b.mark == "append", b.mark == "edit":
		return s.change(b)
	case b.language == "console":
		return s.replay(b)
	case b.language == "sh" && b.mark == "":
		return m.checkCommands(b.text)
	}
	return errors.New("nothing checks this block; CONTRIBUTING.md lists the marks")
}

func (m *manual) checkLink(from *page, link string) error {
	if strings.Contains(link, "://") {
		return nil
	}
	name, fragment, _ := strings.Cut(link, "#")
	target := from.path
	if name != "" {
		target = path.Join(path.Dir(from.path), name)
	}
	if !m.has(target) {
		return fmt.Errorf("there is no %s", target)
	}
	if to := m.pages[target]; fragment != "" && (to == nil || !slices.Contains(to.anchors, fragment)) {
		return fmt.Errorf("%s has no heading #%s", target, fragment)
	}
	return nil
}
