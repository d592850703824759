package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const tdgoModule = "github.com/tdgo/tdgo"

// Checkout returns the folder of tdgo's module.
func Checkout(t testing.TB) string {
	t.Helper()
	return ofModule(t, "Dir")
}

func ofModule(t testing.TB, field string) string {
	t.Helper()
	return strings.TrimSpace(string(Run(t, "go", "list", "-m", "-f", "{{."+field+"}}", tdgoModule)))
}

// GoMod returns the go.mod of a module that uses this checkout, as a user's would.
func GoMod(t testing.TB, path string) []byte {
	t.Helper()
	return fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[3]s => %[4]q\n", path, ofModule(t, "GoVersion"), tdgoModule, Checkout(t))
}

// Module returns a new folder that holds only a [GoMod].
func Module(t testing.TB, path string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), GoMod(t, path), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

// RunIn runs a program in dir, outside any workspace, and returns all that it
// prints. The test fails if the program does.
func RunIn(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", forHost)
	out, err := cmd.CombinedOutput()
	if err != nil {
		const shown = 16 << 10
		t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, out[max(0, len(out)-shown):])
	}
	return string(out)
}
