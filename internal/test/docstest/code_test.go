package docstest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	omission   = regexp.MustCompile(`(?m)^\s*(// )?\.\.\.$`)
	lineNumber = regexp.MustCompile(`\.td:\d+`)
)

func withoutSpacing(text string) string { return strings.Join(strings.Fields(text), " ") }

// withoutLayout drops spacing, and the numbers of lines in descriptions, which any edit of those moves.
func withoutLayout(text string) string {
	return lineNumber.ReplaceAllString(withoutSpacing(text), ".td:")
}

// checkExcerpt checks that the parts of a text are in a file, in order.
func (m *manual) checkExcerpt(text, name string) error {
	rest := withoutLayout(m.files[name])
	for _, part := range omission.Split(text, -1) {
		var found bool
		if _, rest, found = strings.Cut(rest, withoutLayout(part)); !found {
			return fmt.Errorf("%s does not have:\n%s", name, part)
		}
	}
	return nil
}

var (
	shownFinding   = regexp.MustCompile(`(?m)^// (warning: .*)`)
	printedFinding = regexp.MustCompile(`(?m)^\S+ ((?:warning|error): .*)`)
)

// checkExtension vets TableGen after a description. The findings must be those that its comments show.
func (m *manual) checkExtension(t *testing.T, text, base string) error {
	t.Helper()
	if m.has(base) {
		base = filepath.Join(m.root, base)
	}
	cmd := exec.CommandContext(t.Context(), "tdgo", "-vet", "-target", base, "more.td")
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, "more.td"), []byte(text), 0o666); err != nil {
		return err
	}
	out, err := cmd.CombinedOutput()
	got, want := findings(printedFinding, string(out)), findings(shownFinding, text)
	if got != want || (err == nil) != (want == "") {
		return fmt.Errorf("tdgo -vet says:\n%s", out)
	}
	return nil
}

func findings(finding *regexp.Regexp, text string) string {
	var all string
	for _, match := range finding.FindAllStringSubmatch(text, -1) {
		all += withoutLayout(match[1]) + "\n"
	}
	return all
}
