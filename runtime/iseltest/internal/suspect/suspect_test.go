package suspect_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime/iseltest/internal/suspect"
)

const hooks = `package user

import "time"

type Selector struct{}

func minus(a, b int64) int64 { return a - b }

func (s *Selector) Hook(x, y int64) int64 {
	const one = 1
	var table = [2]time.Month{one: time.May}
	if int64(int32(x)) < 0 && y != 0 {
		return -x << 2
	}
	return minus(x, y) + int64(table[one])
}

func notAHook() int { return 77 }
`

// The probed tests try one edit, and print what the hook gives with it.
const probedTests = `package user

import ("fmt"; "os"; "testing")

func Test(*testing.T) {
	var site int
	var code int64
	fmt.Sscan(os.Getenv("EDIT"), &site, &code)
	s := new(Selector)
	s.TdgoProbeWith(func(at, _ int) int64 { return map[int]int64{site: code}[at] })
	fmt.Println(s.Hook(10, 3), s.Hook(-1, 3))
}
`

func TestEachKindOfEditTakesEffect(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	t.Setenv("GOARCH", "") // The probed program runs on the host, even if this test is emulated.
	for name, text := range map[string]string{"go.mod": "module user\ngo 1.24\n", "hooks.go": hooks, "hooks_test.go": probedTests} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program, sites, err := suspect.Build(t.Context(), t.TempDir(), func(string, int64) []int64 { return nil })
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(sites, func(s suspect.Site) bool { return s.Text == "77" }) {
		t.Error("a function that no hook calls has a probe")
	}
	for _, c := range [][4]string{
		{"hooks.go:7", "a - b", "a + b", "18 4"},
		{"hooks.go:11", "time.May", "time.June", "13 4"},
		{"hooks.go:12", "int64(int32(x))", "int64(uint32(x))", "12 1"},
		{"hooks.go:12", "y != 0", "false", "12 1"},
		{"hooks.go:13", "-x", "x", "12 -4"},
		{"hooks.go:13", "2", "3", "12 8"},
		{"hooks.go:15", "x, y", "y, x", "-2 4"},
	} {
		edit := ""
		for i, site := range sites {
			if j := slices.IndexFunc(site.Edits, func(e suspect.Edit) bool { return e.Text == c[2] }); j >= 0 && site.At == c[0] && site.Text == c[1] {
				edit = fmt.Sprint(i, site.Edits[j].Code)
			}
		}
		t.Setenv("EDIT", edit)
		if out, err := exec.CommandContext(t.Context(), program).Output(); err != nil || !strings.HasPrefix(string(out), c[3]+"\n") {
			t.Errorf("%q: got %s%v", c, out, err)
		}
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		name      string
		excess    int64
		isCertain bool
		want      []string
	}{
		{"a repair comes before what only turns a way off", 1, true, []string{
			"a.go:2: it passes with `0` in place of `1`", "a.go:1: it passes with `false` in place of `x > 5`"}},
		{"with no repair, what only the failures do", 2, true, []string{
			"a.go:1: `x > 5` holds in 4 of 4 cases that fail, and 0 of 6 that pass", "a.go:2: `1` is run in 4 of 4 cases that fail, and 0 of 6 that pass"}},
		{"but not if a pattern may be at fault", 2, false, nil},
	} {
		tracer := suspect.NewTracer([]suspect.Site{
			{At: "a.go:1", Text: "x > 5", IsTest: true, Edits: []suspect.Edit{{Code: 2, Text: "false"}}},
			{At: "a.go:2", Text: "1", Edits: []suspect.Edit{{Code: -1, Text: "0"}}},
		})
		var cases []suspect.Case
		for x := range 10 {
			cases = append(cases, func() suspect.Outcome {
				if isOff := tracer.Probe(0, 0) != 0; x <= 5 || isOff && c.excess == 1 {
					tracer.Probe(0, 2)
				} else if tracer.Probe(0, 1); c.excess+tracer.Probe(1, 0) != 0 {
					return suspect.Fails
				}
				return suspect.Passes
			})
		}
		if got := tracer.Find(cases[9], cases[:9], c.isCertain); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
