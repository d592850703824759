package oracle

import (
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/patterns"
)

// usage is what some runs of a command took.
type usage struct {
	wall, cpu time.Duration
	peakKB    int64
}

func (u *usage) run(b *testing.B, program string, args []string) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program, args...)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v", cmd, err)
	}
	u.wall += time.Since(start)
	u.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if rusage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		u.peakKB = max(u.peakKB, int64(rusage.Maxrss)) //nolint:unconvert // it has 32 bits on some machines
	}
}

// BenchmarkPrintPatterns runs tdgo -print-patterns and llvm-tblgen-22
// -gen-dag-isel in turn, with the output of both discarded.
func BenchmarkPrintPatterns(b *testing.B) {
	source, llvm := testenv.LLVMSource(b), testenv.Tool(b, "llvm-tblgen-22")
	tdgo := filepath.Join(b.TempDir(), "tdgo")
	testenv.Run(b, "go", "build", "-o", tdgo, "github.com/tdgo/tdgo/gen/tdgo")
	for _, root := range largeRoots() {
		b.Run(root.Target, func(b *testing.B) {
			d := upstream(source, root.Path)
			var ours, theirs usage
			for b.Loop() {
				ours.run(b, tdgo, d.args("-print-patterns"))
				theirs.run(b, llvm, d.args("-gen-dag-isel"))
			}
			b.ReportMetric(float64(ours.wall)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirs.wall)/float64(ours.wall), "llvm/tdgo-time")
			b.ReportMetric(float64(theirs.cpu)/float64(ours.cpu), "llvm/tdgo-cpu")
			b.ReportMetric(float64(theirs.peakKB)/float64(ours.peakKB), "llvm/tdgo-memory")
			b.ReportMetric(float64(ours.peakKB)/1024, "peak-MB")
		})
	}
}

// BenchmarkLoad measures inference alone, for profiles.
func BenchmarkLoad(b *testing.B) {
	source := testenv.LLVMSource(b)
	for _, root := range largeRoots() {
		b.Run(root.Target, func(b *testing.B) {
			records := upstream(source, root.Path).records(b)
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := patterns.Load(b.Context(), records); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
