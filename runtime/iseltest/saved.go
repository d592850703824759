package iseltest

import (
	"crypto/sha256"
	"errors"
	"flag"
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

// save returns the report of a failure.
func (t *tester) save(s *sample.Sample, f *oracle.Failure) string {
	report := t.Report(s, f)
	// Go's fuzzer repeats a failure many times as it minimizes its bytes, so one culprit has one file.
	sum := sha256.Sum256([]byte(f.Problem + f.Blame))
	name := path.Join(savedDir, fmt.Sprintf("%s-%x.dag", f.Oracle, sum[:4]))
	if old, err := readText(name); err == nil {
		// What is there may have been edited, or may guard against an earlier fault.
		if earlier, err := sample.Parse(t.Backend, old); err == nil && t.Check(earlier, oracle.Dogged).Failure != nil {
			// Unless it is fuzzing, go test has replayed that one already.
			if fuzzed := flag.Lookup("test.fuzz"); fuzzed != nil && fuzzed.Value.String() == "" {
				return fmt.Sprintf("%s: %s, like %s", f.Oracle, f.Problem, name)
			}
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
		if p.replayText(filepath.ToSlash(name), text, oracle.Dogged); p.report != "" {
			return
		}
	}
}

// examples checks the DAGs that come with the description. Their costs are for the whole of it.
func (p *pass) examples() {
	for _, example := range p.Table.Examples {
		if p.report == "" && !p.Table.IsPartial && !p.isWaived(example.At) {
			p.replayText(example.At, example.Text, oracle.Light)
		}
	}
}

func (p *pass) replayText(name, text string, effort oracle.Effort) {
	s, err := sample.Parse(p.Backend, text)
	if errors.As(err, new(*sample.UnknownError)) {
		p.notes = append(p.notes, fmt.Sprintf("%s:%v", name, err))
		return
	}
	if err != nil {
		p.report = fmt.Sprintf("%s:%v", name, err)
		return
	}
	// It may pass only because a feature has a new name.
	if len(s.Gone) > 0 {
		s.Cost = 0
		p.notes = append(p.notes, fmt.Sprintf("%s: replayed without %s, which the target lacks", name, strings.Join(s.Gone, ", ")))
	}
	if f := p.note(s, effort).Failure; f != nil {
		p.report, p.inquiry = p.Report(s, f)+"\nreplayed from "+name, p.inquireAbout(s, f)
	}
}
