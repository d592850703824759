package testenv

import (
	"runtime"
	"strings"
	"testing"
)

// forHost makes the go command build what this machine can start, even for a test that runs under an emulator.
const forHost = "GOARCH="

// Emulator returns the path of the QEMU that a copy of this test binary needs
// in order to start, or "" if the machine runs it by itself.
func Emulator(t testing.TB) string {
	t.Helper()
	name, isKnown := map[string]string{"arm64": "qemu-aarch64", "riscv64": "qemu-riscv64"}[runtime.GOARCH]
	if !isKnown || runtime.GOOS != "linux" || strings.TrimSpace(string(Run(t, "go", "env", "GOHOSTARCH"))) == runtime.GOARCH {
		return ""
	}
	return Tool(t, name)
}
