package codegen_test

import (
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

// A toolchain builds and runs C programs for a target. See testdata/link.
type toolchain struct {
	*testing.T
	name    string
	target  codegen.Target
	context runtime.Reg // of a guard
	prefix  string      // of the names of its tools
}

func forEachToolchain(t *testing.T, test func(c toolchain)) {
	t.Helper()
	subtarget, err := riscv.ParseSubtarget("rv64gc")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []toolchain{
		{name: "x86", target: &x86.Selector{}, context: x86.R15},
		{name: "riscv", target: &riscv.Selector{Subtarget: subtarget}, context: riscv.X26, prefix: "riscv64-linux-gnu-"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.T = t
			test(c)
		})
	}
}

func (c toolchain) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c toolchain) compiler(guard *codegen.Guard) *codegen.Compiler {
	c.Helper()
	compiler, err := codegen.NewCompiler(c.target, codegen.Options{Check: true, Guard: guard})
	c.must(err)
	return compiler
}

func (c toolchain) finish(b *codegen.Builder) *codegen.Function {
	c.Helper()
	f, err := b.Finish()
	c.must(err)
	return f
}

func (c toolchain) compile(guard *codegen.Guard, functions ...*codegen.Function) (codes []*codegen.Code) {
	c.Helper()
	compiler := c.compiler(guard)
	for _, f := range functions {
		code, err := compiler.Compile(f)
		c.must(err)
		codes = append(codes, code)
	}
	return codes
}

func (c toolchain) file(name string, contents []byte) string {
	c.Helper()
	path := filepath.Join(c.TempDir(), name)
	c.must(os.WriteFile(path, contents, 0o600))
	return path
}

// assembly returns the path of a file with the functions.
func (c toolchain) assembly(guard *codegen.Guard, functions ...*codegen.Function) string {
	c.Helper()
	text, err := c.compiler(guard).AppendAsm(nil, functions...)
	c.must(err)
	return c.file("ours.s", text)
}

// gcc returns the path of what it links.
func (c toolchain) gcc(args ...string) string {
	c.Helper()
	if goruntime.GOOS != "linux" || goruntime.GOARCH != "amd64" {
		c.Skip("needs the gcc of linux/amd64")
	}
	program := filepath.Join(c.TempDir(), "program")
	testenv.Run(c, c.prefix+"gcc", append([]string{"-o", program, "-Wa,--fatal-warnings", "-Wl,--fatal-warnings"}, args...)...)
	return program
}

// run links C that defines test() into a position-independent executable, and compares its output.
func (c toolchain) run(source, want string, assembly ...string) {
	c.Helper()
	dir := filepath.Join("testdata", "link")
	program := c.gcc(append(assembly, "-O1", "-U_FORTIFY_SOURCE", "-fPIE", "-pie", "-z", "text", "-include", filepath.Join(dir, "harness.h"),
		c.file("test.c", []byte(source)), filepath.Join(dir, c.name+".s"))...)
	command := []string{program}
	if c.prefix != "" {
		libc := strings.TrimSpace(string(testenv.Run(c, c.prefix+"gcc", "-print-file-name=libc.so.6")))
		command = []string{"qemu-riscv64", "-L", filepath.Dir(filepath.Dir(libc)), program}
	}
	if got := string(testenv.Run(c, command[0], command[1:]...)); got != want {
		c.Errorf("the program prints\n%s\nand not\n%s", got, want)
	}
}

// wordFunc is the signature of a function from some i64 to one.
func wordFunc(params int) codegen.Signature {
	signature := codegen.Signature{Results: []runtime.MVT{runtime.I64}}
	for range params {
		signature.Params = append(signature.Params, runtime.I64)
	}
	return signature
}
