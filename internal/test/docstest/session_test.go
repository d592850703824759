package docstest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// A session follows a page as a reader would: it writes the files and types the commands.
type session struct {
	t         *testing.T
	dir       string // the repository, until the page starts a folder of its own
	isScratch bool
}

func (s *session) startFolder() {
	if !s.isScratch {
		s.dir, s.isScratch = s.t.TempDir(), true
	}
}

// change creates a file, appends to it, or applies a diff to it.
func (s *session) change(b block) error {
	s.startFolder()
	name, text := filepath.Join(s.dir, b.value), b.text
	if b.mark != "create" {
		old, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		text = string(old) + "\n" + b.text
		if b.mark == "edit" {
			before, after := sideOfDiff(b.text, '-'), sideOfDiff(b.text, '+')
			if strings.Count(string(old), before) != 1 {
				return fmt.Errorf("%s must have this once:\n%s", b.value, before)
			}
			text = strings.Replace(string(old), before, after, 1)
		}
	}
	return os.WriteFile(name, []byte(text), 0o666)
}

func sideOfDiff(diff string, sign byte) string {
	var side string
	for line := range strings.Lines(diff) {
		switch line[0] {
		case sign, ' ':
			side += line[1:]
		case '\n':
			side += line
		}
	}
	return side
}

// replay runs each line that starts with "$ ", and compares what it prints with the lines below it.
func (s *session) replay(b block) error {
	switch b.mark {
	case "new-folder":
		s.startFolder()
	case "jit":
		if host := runtime.GOOS + "/" + runtime.GOARCH; host != "linux/amd64" && host != "linux/riscv64" {
			s.t.Logf("%s: not run, since %s has no JIT", b.place, host)
			return nil
		}
	}
	steps := strings.Split("\n"+b.text, "\n$ ")
	if steps[0] != "" {
		return errors.New("a console block starts with a command")
	}
	for i, step := range steps[1:] {
		line, want, _ := strings.Cut(step, "\n")
		words := splitCommand(line)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "$TDGO", os.Getenv("TDGO"))
		}
		cmd := exec.CommandContext(s.t.Context(), words[0], words[1:]...)
		cmd.Dir = s.dir
		out, err := cmd.CombinedOutput()
		mustFail := b.mark == "fails" && i == len(steps)-2
		if (err != nil) != mustFail || !isShownAs(string(out), want) {
			return errors.Join(fmt.Errorf("%s printed:\n%s", line, out), err)
		}
	}
	return nil
}

// isShownAs compares words, where "..." stands for any text.
func isShownAs(out, shown string) bool {
	pattern := regexp.QuoteMeta(withoutSpacing(shown))
	pattern = regexp.MustCompile(` ?(\\\.){3} ?`).ReplaceAllString(pattern, ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(withoutSpacing(filepath.ToSlash(out)))
}
