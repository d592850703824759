package main

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

const scaled = `func @scaled(%p i64, %i i64) (i64) {
	%three = const i64 3
	%offset = shl i64 %i, %three
	%address = add i64 %p, %offset
	%x = load i64 %address
	return %x
}
`

func tdsel(input string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(args, strings.NewReader(input), &out, &errs)
	return status, out.String(), errs.String()
}

func TestCommand(t *testing.T) {
	const pinned = "func @f() (i64) {\n%x = read_pinned i64 0\nreturn %x\n}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(scaled, "\n", "\r\n"))
	for _, c := range []struct {
		args, input string
		status      int
		want        string // in standard output, or after a failure in standard error
	}{
		{"", scaled, 0, `(?s)scaled.*slli.*ld`},
		{"", utf16, 0, `(?s)scaled.*slli.*ld`},
		{"- -features rv64gc_zba", scaled, 0, `sh3add`},
		{"-target x86", scaled, 0, `\(%rdi,%rsi,8\)`},
		{"-pin s1", pinned, 0, `a0, s1`},
		{"-pin x9", pinned, 0, `a0, s1`},
		{"-target x86 -pin rbx", pinned, 0, `%rbx, %rax`},
		{"-explain", scaled, 0, `(?s)== "scaled", block 0.*-- choices.*= add .*RVZba.td:\d+: .*would match.*: matches.*-- selected.*SLLI`},
		{"-dot -target x86", scaled, 0, `(?s)^digraph.*before selection.*load.*dashed.*after selection.*MOV64rm`},
		{"-help", "", 0, `-features`},
		{"", "func @f() {\n\t%x = ad i64\n", 1, "^<stdin>:2:7: error: .*did you mean add\\?\n\t%x = ad i64\n\t     \\^\n$"},
		{"", "// nothing", 1, `has no function`},
		{"", pinned, 1, `pinned.*tag 2`},
		{"-target x86", "func @f(%x f32) (f32) {\n%y = fma f32 %x, %x, %x\nreturn %y\n}", 1, `(?s)tag 2.*(?i:fma)`},
		{"missing.fn", "", 1, `missing.fn`},
		{"-target arm", "", 2, `no target "arm"`},
		{"-target amd64", "", 2, `did you mean x86\?`},
		{"- -tagret x86", "", 2, `unknown flag -tagret; did you mean -target\?`},
		{"-features rv64q9", "", 2, `q9?`},
		{"-features rv32g", "", 2, `features`},
		{"-pin r99", "", 2, `no register "r99"`},
		{"-dot -explain", "", 2, `exclude`},
		{"a b", "", 2, `more than one file`},
		{"-fast", "", 2, `-fast`},
	} {
		status, got, stderr := tdsel(c.input, strings.Fields(c.args)...)
		if status != 0 && got == "" {
			got = stderr
		}
		if status != c.status || !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("tdsel %s: want status %d and %s, got %d and\n%s", c.args, c.status, c.want, status, got)
		}
	}
}

func TestOutputFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.s")
	_, want, _ := tdsel(scaled)
	for status, args := range [][]string{{scaled, "-o", path}, {"bad", "-o", path}, {"", path, "-o", path}} {
		if got, _, stderr := tdsel(args[0], args[1:]...); got != status {
			t.Errorf("%q: status %d, want %d: %s", args[1:], got, status, stderr)
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q leaves %q, %v", args[1:], got, err)
		}
	}
}

func TestGraphvizKeepsNames(t *testing.T) {
	const name = `"a\"] \\N &lt; <b>"`
	path := filepath.Join(t.TempDir(), "out.dot")
	if status, _, stderr := tdsel("func @"+name+"() {\ncall @"+name+"()\nreturn\n}", "-dot", "-o", path); status != 0 {
		t.Fatal(stderr)
	}
	svg := html.UnescapeString(string(testenv.Run(t, "dot", "-Tsvg", path)))
	if !strings.Contains(svg, name+", block 0") || !strings.Contains(svg, "@"+name) {
		t.Errorf("%s is not in\n%s", name, svg)
	}
}
