package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/examples/wasm/internal/wasmtest"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/host"
)

var programs = flag.Bool("programs", os.Getenv("CI") != "", "build gofmt for WASI and run it")

type outcome struct {
	status         int
	stdout, stderr string
}

func wasm(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	if _, err := host.Target(); errors.Is(err, jit.ErrUnsupported) {
		t.Skip(err)
	}
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestCommandLine(t *testing.T) {
	files := wasmtest.Script(t, "testdata/commands.wast")
	t.Chdir(t.TempDir())
	for name, source := range map[string][]byte{
		"echo": files["script.0.wasm"], "library": files["script.1.wasm"], "text": []byte("(module)"),
		"invalid": wasmtest.Function("\x00", "\x42\x00"),
	} {
		if err := os.WriteFile(name, source, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const phases = `(?s)functions +4\n.*machine code +[1-9]\d* bytes\n.*\nTranslate .*\nSelect +[\d.]+ ms\n.*elapsed.*`
	for _, test := range []struct {
		args           string
		status         int
		stdout, stderr string // regular expressions
	}{
		{"echo -x é", 3, "echo\x00-x\x00é\x00", "some input"},
		{"-invoke ready library", 0, "42\n", ""},
		{"-invoke divide library -7 2", 0, "-3\n", ""},
		{"-check -invoke same library 4294967295 -010 0.1 -inf null", 0, "-1\n-10\n0.1\n-Inf\nnull\nfuncref\n", ""},
		{"-invoke same library -0x10 0xffffffffffffffff nan 1e100 null", 0, `-16\n-1\nNaN\n1e\+100\nnull\nfuncref\n`, ""},
		{"-invoke divide library 1 0", 1, "", "wasm: library: function 2: offset 0x[0-9a-f]+: trap: integer divide by zero\n"},
		{"-invoke divide library 1", 2, "", `.*got 1 arguments for the parameters \[i32 i32\]\n`},
		{"-invoke divide library 1 4294967296", 2, "", `.*argument 2, of type i32: "4294967296" is not an integer of 32 bits\n`},
		{"-invoke same library 1 1 1 1 1", 2, "", ".*argument 5, of type externref.*\n"},
		{"-invoke nothing library", 1, "", `.*no function "nothing" is exported\n`},
		{"library", 1, "", ".*not a WASI command.*\n"},
		{"text", 1, "", "wasm: text: offset 0x0: .*not a binary WebAssembly module\n"},
		{"missing", 1, "", "wasm: open missing: .*\n"},
		{"-compile invalid", 1, "", "wasm: invalid: function 0: offset 0x27: type mismatch: expected i32, found i64\n"},
		{"-compile library", 0, `(?s)functions .*\nworkers +\d+\nelapsed +[\d.]+ ms\n`, ""},
		{"-compile -time library", 0, phases, ""},
		{"-compile -time -target riscv library", 0, phases, ""},
		{"-compile -time -target x86 library", 0, phases, ""},
		{"-compile -target vax library", 2, "", ".*vax.*\n"},
		{"-compile library extra", 2, "", ".*-compile takes one module.*\n"},
		{"-target riscv library", 2, "", ".*-target needs -compile\n"},
		{"-time library", 2, "", ".*-time needs -compile\n"},
		{"", 2, "", "(?s)usage: .*"},
		{"-h", 0, "", "(?s)usage: .*"},
		{"-what", 2, "", "(?s).*-what.*usage: .*"},
	} {
		got := wasm(t, "some input", strings.Fields(test.args)...)
		matches := func(pattern, text string) bool { return regexp.MustCompile("^(?:" + pattern + ")$").MatchString(text) }
		if got.status != test.status || !matches(test.stdout, got.stdout) || !matches(test.stderr, got.stderr) {
			t.Errorf("wasm %s: got %#v, want %#v", test.args, got, outcome{test.status, test.stdout, test.stderr})
		}
	}
}

// TestGofmt compares gofmt, built for WASI, with the native one.
func TestGofmt(t *testing.T) {
	if !*programs {
		t.Skip("needs -programs, as it builds much of the standard library for WASI")
	}
	module := wasmtest.BuildGo(t, "cmd/gofmt")
	root := strings.TrimSpace(string(testenv.Run(t, "go", "env", "GOROOT")))
	tidy, err := os.ReadFile(filepath.Join(root, "src/net/http/server.go"))
	if err != nil {
		t.Fatal(err)
	}
	untidy := regexp.MustCompile(`(?m)^\t+| {2,}`).ReplaceAllString(string(tidy), " ")
	native := exec.CommandContext(t.Context(), filepath.Join(root, "bin/gofmt"))
	native.Stdin = strings.NewReader(untidy)
	want, err := native.Output()
	if err != nil || string(want) == untidy {
		t.Fatalf("the native gofmt changes nothing: %v", err)
	}
	if got := wasm(t, untidy, "-check", module); got != (outcome{stdout: string(want)}) {
		t.Errorf("got status %d, %d bytes and the message %q; want the native one's %d bytes", got.status, len(got.stdout), got.stderr, len(want))
	}
}

// TestC runs a program that uses wasi-libc.
func TestC(t *testing.T) {
	library := testenv.Run(t, "clang-22", "--target=wasm32-wasi", "-print-file-name=crt1-command.o")
	if !filepath.IsAbs(string(library)) && os.Getenv("CI") == "" {
		t.Skip("needs wasi-libc")
	}
	for _, level := range []string{"-O0", "-O2"} {
		module := filepath.Join(t.TempDir(), "sort.wasm")
		testenv.Run(t, "clang-22", "--target=wasm32-wasi", level, "testdata/sort.c", "-o", module)
		want := outcome{5, fmt.Sprintf("%8.3f\n%8.3f\n%8.3f\n", -2.5, 0.125, 1e3), "3 numbers\n"}
		if got := wasm(t, "1e3 -2.5\n.125", "-check", module, "5"); got != want {
			t.Errorf("%s: got %#v, want %#v", level, got, want)
		}
	}
}
