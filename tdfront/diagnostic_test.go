package tdfront_test

import (
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/tdfront"
)

// TestMarkedErrors checks that each comment /* ERROR text */ is followed at
// once by a diagnostic that holds the text, and that there are no others.
func TestMarkedErrors(t *testing.T) {
	mark := regexp.MustCompile(`/\* (ERROR|WARNING|NOTE) (.*?) \*/`)
	paths, _ := filepath.Glob("testdata/errors/*.td")
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		text := readFile(t, path)
		marks := map[int][]string{}
		for _, at := range mark.FindAllStringIndex(text, -1) {
			marks[at[1]] = mark.FindStringSubmatch(text[at[0]:])
		}
		for _, d := range mistakes(t, onDisk(path)) {
			m := marks[d.Pos.Offset()]
			if m == nil || !strings.EqualFold(m[1], d.Severity.String()) || !strings.Contains(d.Message, m[2]) {
				t.Errorf("unexpected: %v", d)
				continue
			}
			delete(marks, d.Pos.Offset())
		}
		for offset, m := range marks {
			t.Errorf("%v: missing: %s", tdfront.NewFile(path, text).Pos(offset), m[2])
		}
	}
}

// TestFatalErrors holds the mistakes after which nothing more is read.
func TestFatalErrors(t *testing.T) {
	for text, want := range map[string]string{
		"def a; /* open /* */":           "1:8: error: this comment has no closing */",
		"def a { code c = [{ open":       "1:18: error: this code block has no closing }]",
		"def a { int x;":                 "2:1: error: expected '}', found the keyword def",
		"include other":                  "1:9: error: expected a file name in double quotes",
		`include "none.td"`:              `1:9: error: cannot find "none.td"`,
		"#ifdef A":                       "1:1: error: this directive has no #endif",
		"#ifndef A\n#else":               "2:1: error: this directive has no #endif",
		"#endif":                         "1:1: error: #endif has no #ifdef or #ifndef in this file",
		"#ifdef A\n#else\n#else\n#endif": "3:1: error: second #else",
		"\x1b[1mdef\x1b[0m a;":           "1:1: error: unexpected escape character; the file seems to hold a terminal's colour codes",
		"#ifdef 1":                       "1:8: error: expected a macro name after #ifdef",
		"#define A 1":                    "1:11: error: only a comment may follow #define",
		"d\x00e\x00f\x00":                "1:2: error: unexpected NUL byte; the file is not text, or is UTF-16 without",
		"let a = 1 in { let b = 2 in {":  "2:10: error: expected '}', found the end of the file",
	} {
		wantOne(t, mistakes(t, source(text+"\ndef Last;")), want)
	}
}

func rendered(t *testing.T, diagnostics tdfront.Diagnostics, color bool) string {
	t.Helper()
	return written(t, func(w io.Writer) error { return diagnostics.Render(w, color) })
}

func TestChainOfCauses(t *testing.T) {
	got := mistakes(t, files{
		"t.td":      "include \"middle.td\"\ndefm Top : Outer<0>;\n",
		"middle.td": "include \"inner.td\"\nmulticlass Outer<int n> {\n\tdefm _m : Inner<n>;\n}\n",
		"inner.td": `class Ratio<int n> { int V = !div(1, n); }
class Holder<int n> { int V = Ratio<n>.V; }
multiclass Inner<int n> {
  def _d : Holder<n>;
}`,
	}.options())
	const want = `inner.td:1:30: error: division by zero
class Ratio<int n> { int V = !div(1, n); }
                             ^
inner.td:2:31: note: in this instance of class Ratio
class Holder<int n> { int V = Ratio<n>.V; }
                              ^
inner.td:4:7: note: in def Top_m_d
  def _d : Holder<n>;
      ^
middle.td:3:12: note: instantiated by this defm
	defm _m : Inner<n>;
	          ^
t.td:2:12: note: instantiated by this defm
defm Top : Outer<0>;
           ^
middle.td:1:9: note: included from here
t.td:1:9: note: included from here
`
	if diff := cmp.Diff(want, rendered(t, got, false)); diff != "" {
		t.Error(diff)
	}
}

func TestEachFailingDefIsReported(t *testing.T) {
	got := mistakes(t, source("class C<int n> { assert n, \"zero\"; }\ndef A : C<0>;\ndef B : C<0>;\nforeach i = 1...5 in def : C<0>;"))
	const want = `t.td:1:25: error: assertion failed: zero
t.td:2:5: note: in def A
t.td:1:25: error: assertion failed: zero
t.td:3:5: note: in def B
t.td:1:25: error: assertion failed: zero
t.td:4:22: note: in this anonymous def`
	if diff := cmp.Diff(want, got.Error()); diff != "" {
		t.Error(diff)
	}
}

func TestRender(t *testing.T) {
	at := func(text string) tdfront.Pos { return tdfront.NewFile("f.go", text).Pos(strings.Index(text, "X")) }
	long := strings.Repeat("a", 500)
	for _, test := range []struct {
		name string
		d    tdfront.Diagnostic
		want string
	}{
		{"no place", tdfront.Warningf(tdfront.Pos{}, "w"), "warning: w\n"},
		{"wide letters", tdfront.Errorf(at("\n世é X\r\n"), "e"), "f.go:2:7: error: e\n世é X\n    ^\n"},
		{"control codes", tdfront.Errorf(at("\x1b[2J X"), "\x07"), "f.go:1:6: error: \uFFFD\n\uFFFD[2J X\n     ^\n"},
		{"long line", tdfront.Errorf(at(long+"X"+long), "e"),
			"f.go:1:501: error: e\n..." + long[:160] + "X" + long[:159] + "...\n" + strings.Repeat(" ", 163) + "^\n"},
	} {
		if got := rendered(t, tdfront.Diagnostics{test.d}, false); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
	ds := tdfront.Diagnostics{tdfront.Errorf(at("X"), "e").WithNote(at(" X"), "n")}
	colored := rendered(t, ds, true)
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""); plain == colored || plain != rendered(t, ds, false) {
		t.Errorf("in colour: %q", colored)
	}
}

func TestWarningsAreNoError(t *testing.T) {
	diagnostics := load(t, source(`class C<int n>; dump "hello";`)).Diagnostics()
	if want := "t.td:1:13: warning: unused template argument n\nt.td:1:17: note: hello"; diagnostics.Error() != want || diagnostics.Err() != nil {
		t.Errorf("got %v", diagnostics)
	}
}

func TestMistakesComeInTheOrderOfTheSource(t *testing.T) {
	var columns []int
	for _, d := range mistakes(t, source("def A { int x = !add(1); int y = !foo(1); int z = none; int w = ; } @")) {
		columns = append(columns, d.Pos.Column())
	}
	wantText(t, columns, "[17 34 51 65 69]")
}
