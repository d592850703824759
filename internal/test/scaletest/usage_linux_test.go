package scaletest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// A module is a folder that uses this checkout, as a user's would.
type module struct{ dir, checkout, tdgo string }

func newModule(b *testing.B) module {
	b.Helper()
	m := module{dir: testenv.Module(b, "example.com/scale"), checkout: testenv.Checkout(b), tdgo: filepath.Join(b.TempDir(), "tdgo")}
	testenv.Run(b, "go", "build", "-o", m.tdgo, "github.com/tdgo/tdgo/gen/tdgo")
	return m
}

func (m module) write(b *testing.B, name, text string) {
	b.Helper()
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
}

func (m module) command(b *testing.B, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOWORK=off")
	return cmd
}

// usage is what some commands took, with their children.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
}

// run returns all that cmd prints.
func (u *usage) run(b *testing.B, cmd *exec.Cmd) string {
	b.Helper()
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %v\n%s", cmd, err, output[max(0, len(output)-4000):])
	}
	u.wall += time.Since(start)
	u.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if rusage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		u.peakMB = max(u.peakMB, float64(rusage.Maxrss)/1024)
	}
	return string(output)
}

func (u *usage) report(b *testing.B, name string) {
	b.ReportMetric(u.wall.Seconds()/float64(b.N), name+"-s")
	b.ReportMetric(u.cpu.Seconds()/float64(b.N), name+"-cpu-s")
	b.ReportMetric(u.peakMB, name+"-MB")
}

// compare reports both, and how many times faster ours is.
func compare(b *testing.B, ours, theirs usage) {
	ours.report(b, "tdgo")
	theirs.report(b, "llvm")
	b.ReportMetric(float64(ours.wall)/float64(b.N), "ns/op")
	b.ReportMetric(float64(theirs.wall)/float64(ours.wall), "llvm/tdgo-time")
	b.ReportMetric(float64(theirs.cpu)/float64(ours.cpu), "llvm/tdgo-cpu")
}
