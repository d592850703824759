package vet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

const mistakes = "../../../testdata/mistakes"

func load(t testing.TB, name string, text []byte, includeDirs ...string) (*patterns.Target, tdfront.Diagnostics) {
	t.Helper()
	records, err := tdfront.Load(t.Context(), tdfront.Options{
		Roots:       []tdfront.Root{{Name: name, Text: text}},
		IncludeDirs: append(includeDirs, mistakes),
		Fallback:    targets.FS(),
	})
	if err != nil {
		t.Fatal(err)
	}
	target, warnings, err := patterns.Load(t.Context(), records)
	if err != nil {
		t.Fatal(err)
	}
	return target, warnings
}

// TestChecks runs each file of each archive after toy.td. A line "//! text"
// is the finding on the line above, and "//: text" one of its notes.
func TestChecks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(path), "txtar")+file.Name, func(t *testing.T) {
				text := "include \"toy.td\"\n" + string(file.Data)
				var want, got []string
				subject := 0
				for i, line := range strings.Split(text, "\n") {
					if message, ok := strings.CutPrefix(line, "//! "); ok {
						want = append(want, fmt.Sprintf("t.td:%d: %s", subject, message))
					} else if strings.HasPrefix(line, "//: ") {
						want = append(want, line)
					} else {
						subject = i + 1
					}
				}
				target, _ := load(t, "t.td", []byte(text))
				for _, d := range target.Vet().Findings {
					got = append(got, fmt.Sprintf("%s:%d: %s", d.Pos.File().Name(), d.Pos.Line(), d.Message))
					for _, note := range d.Notes {
						if strings.Contains(text, "//: ") {
							got = append(got, "//: "+note.Message)
						}
					}
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
	}
}

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob(mistakes + "/*.td")
	tested := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(text), "// expect: vet") {
			continue
		}
		tested++
		target, findings := load(t, path, nil)
		findings = append(findings, target.Vet().Findings...)
		if len(findings) != 1 || findings[0].Pos.File().Name() != path {
			t.Errorf("%s: want one finding in the file, got:\n%v", path, findings)
			continue
		}
		words := regexp.MustCompile(`[$\w]+`).FindAllString(findings[0].Message, -1)
		for word := range strings.FieldsSeq(regexp.MustCompile(`// mentions:(.*)`).FindStringSubmatch(string(text))[1]) {
			if !slices.Contains(words, word) {
				t.Errorf("%s: %q does not mention %s", path, findings[0].Message, word)
			}
		}
	}
	if tested == 0 {
		t.Error("found no cases")
	}
}

func TestGoodDescriptionsAreClean(t *testing.T) {
	for _, root := range []string{mistakes + "/toy.td", "riscv/RISCV.td"} {
		target, _ := load(t, root, nil)
		if findings := target.Vet().Findings; findings != nil {
			t.Errorf("%s:\n%v", root, findings)
		}
	}
}

func TestUncheckedAndHooks(t *testing.T) {
	target, _ := load(t, "t.td", []byte(`include "toy.td"
include "tdgo/Backend.td"
foreach i = 0...3 in def lucky#i : ImmLeaf<XLenVT, [{ return isLucky(Imm); }]>;
def : Pat<(or GPR:$a, lucky0:$i), (ADDI GPR:$a, imm:$i)>;
def : SelectHook<imm, "Constant">;`))
	report := target.Vet()
	want := "t.td:3:62: note: lucky0 is unchecked: cannot translate isLucky"
	if got := strings.TrimSpace(report.Unchecked.Error()); got != want || report.Findings != nil || report.Blocks < 9 {
		t.Errorf("unchecked: %s\nfindings: %v\nblocks: %d", got, report.Findings, report.Blocks)
	}
	hooks := fmt.Sprint(report.Hooks)
	for _, want := range []string{"t.td:5:1: hook Constant selects imm", "hook SelectAddrRegImm matches AddrRegImm"} {
		if !strings.Contains(hooks, want) {
			t.Errorf("%s lacks %q", hooks, want)
		}
	}
}
