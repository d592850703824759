// Package testenv finds the outside tools and sources that some tests need.
package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Tool returns the path of a program. Without it the test is skipped, or
// fails in CI, which must install every tool.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("needs %s", name)
	return ""
}

// Run runs a tool and returns its standard output. The test fails if the
// tool does.
func Run(t testing.TB, tool string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Tool(t, tool), args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), forHost), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", tool, strings.Join(args, " "), err, &stderr)
	}
	return out
}

// LLVMIncludeDir returns the folder of LLVM 22's installed headers, which
// holds llvm/Target/Target.td.
func LLVMIncludeDir(t testing.TB) string {
	t.Helper()
	return strings.TrimSpace(string(Run(t, "llvm-config-22", "--includedir")))
}

// LLVMSource returns the folder that holds llvm/ of LLVM 22.1.0, or skips.
func LLVMSource(t testing.TB) string {
	t.Helper()
	return folder(t, "TDGO_LLVM_SRC")
}

// LLVM16Source returns the folder that holds llvm/ of LLVM 16.0.6, or skips.
func LLVM16Source(t testing.TB) string {
	t.Helper()
	return folder(t, "TDGO_LLVM16_SRC")
}

func folder(t testing.TB, variable string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if dir == "" {
		t.Skipf("needs %s", variable)
	}
	return dir
}

// WasmSpec returns the folder of the WebAssembly 2.0 test suite's .wast files, or skips.
func WasmSpec(t testing.TB) string {
	t.Helper()
	return folder(t, "TDGO_WASM_SPEC")
}
