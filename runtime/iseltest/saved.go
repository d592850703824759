package iseltest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tdgo/tdgo/runtime/iseltest/internal/oracle"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// savedDir holds DAGs as text, relative to the package under test.
const savedDir = "testdata/tdgo"

// shrinkAndSave returns the report of a failure.
func (t *tester) shrinkAndSave(s *sample.Sample, f *oracle.Failure) string {
	s, f = t.Shrink(s, f)
	report := t.Report(s, f)
	// Go's fuzzer repeats a failure many times as it minimizes its bytes, so one culprit has one file.
	sum := sha256.Sum256([]byte(f.Problem + f.Blame))
	name := path.Join(savedDir, fmt.Sprintf("%s-%x.dag", f.Oracle, sum[:4]))
	if old, err := readText(name); err == nil {
		// What is there may have been edited, or may guard against an earlier fault.
		if earlier, err := sample.Parse(t.Backend, old); err == nil && t.Check(earlier, oracle.Dogged).Failure != nil {
			return report + "\nlike " + name
		}
		sum = sha256.Sum256([]byte(s.Text(t.Backend)))
		name = path.Join(savedDir, fmt.Sprintf("%s-%x.dag", f.Oracle, sum[:8]))
	}
	heading := strings.ReplaceAll(fmt.Sprintf("// %s: %s\n%s", f.Oracle, f.Problem, f.Blame), "\n", "\n// ")
	err := os.MkdirAll(savedDir, 0o777)
	if err == nil {
		err = os.WriteFile(name, []byte(heading+"\n"+s.Text(t.Backend)), 0o666)
	}
	if err != nil {
		return fmt.Sprintf("%s\nnot saved: %v", report, err)
	}
	return report + "\nsaved as " + name
}

func readText(name string) (string, error) {
	text, err := os.ReadFile(name)
	if err == nil && (!utf8.Valid(text) || strings.ContainsRune(string(text), 0)) {
		err = fmt.Errorf("%s is not UTF-8; if it is UTF-16, save it again as UTF-8", name)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(text), "\uFEFF")), err
}

// replay checks the saved DAGs.
func (p *pass) replay() {
	names, _ := filepath.Glob(filepath.Join(savedDir, "*.dag")) // The pattern is well-formed.
	for _, name := range names {
		text, err := readText(name)
		if err != nil {
			p.report = err.Error()
			return
		}
		s, err := sample.Parse(p.Backend, text)
		if errors.As(err, new(*sample.UnknownError)) {
			p.notes = append(p.notes, fmt.Sprintf("%s:%v", name, err))
			continue
		}
		if err != nil {
			p.report = fmt.Sprintf("%s:%v", name, err)
			return
		}
		v := p.note(s, oracle.Dogged)
		if v.Failure != nil {
			p.report = p.Report(s, v.Failure) + "\nreplayed from " + filepath.ToSlash(name)
			return
		}
		// It may pass only because a feature has a new name.
		if len(s.Gone) > 0 {
			p.notes = append(p.notes, fmt.Sprintf("%s: replayed without %s, which the target lacks", name, strings.Join(s.Gone, ", ")))
		}
	}
}
