//go:build linux

package tdfront_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// A cost is what one run of a program took.
type cost struct {
	seconds, cpuSeconds, megabytes float64
}

func buildCommand(b *testing.B) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "tdgo")
	testenv.Run(b, "go", "build", "-o", path, "github.com/tdgo/tdgo/gen/tdgo")
	return path
}

// measure runs a program that must end with the given status, and returns its
// cost and its standard error.
func measure(b *testing.B, status int, program string, args ...string) (cost, string) {
	b.Helper()
	var stderr tail
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%s: %v\n%s", program, err, stderr)
	}
	state := cmd.ProcessState
	cpu, peak := state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss
	return cost{time.Since(start).Seconds(), cpu.Seconds(), float64(peak) / 1024}, string(stderr)
}

// A tail keeps the end of what is written to it. Keeping more would show in
// the peak memory of the next child, which starts from that of its parent.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = bytes.Clone((*t)[max(0, len(*t)-32<<10):])
	return len(p), nil
}

// median runs two command lines in turn, and returns the median cost of each.
func median(b *testing.B, first, second []string) (cost, cost) {
	b.Helper()
	var costs [2][3][]float64
	for b.Loop() {
		for i, line := range [][]string{first, second} {
			c, _ := measure(b, 0, line[0], line[1:]...)
			for j, figure := range []float64{c.seconds, c.cpuSeconds, c.megabytes} {
				costs[i][j] = append(costs[i][j], figure)
			}
		}
	}
	middle := func(figures []float64) float64 {
		slices.Sort(figures)
		return figures[len(figures)/2]
	}
	of := func(c [3][]float64) cost { return cost{middle(c[0]), middle(c[1]), middle(c[2])} }
	return of(costs[0]), of(costs[1])
}

// report gives a cost, and its ratios to that of a peer.
func report(b *testing.B, c, peer cost, peerName string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.seconds, "s")
	b.ReportMetric(c.megabytes, "MB")
	b.ReportMetric(c.seconds/peer.seconds, "time/"+peerName)
	b.ReportMetric(c.cpuSeconds/peer.cpuSeconds, "cpu/"+peerName)
	b.ReportMetric(c.megabytes/peer.megabytes, "memory/"+peerName)
}

func BenchmarkAgainstLLVM(b *testing.B) {
	tdgo, llvm := buildCommand(b), testenv.Tool(b, tblgen)
	for _, target := range []string{"RISCV", "X86", "AMDGPU"} {
		b.Run(target, func(b *testing.B) {
			args := append(flagsOf(upstream(b, target)), "-null-backend")
			ours, theirs := median(b, append([]string{tdgo}, args...), append([]string{llvm}, args...))
			report(b, ours, theirs, "llvm")
		})
	}
}

// BenchmarkStreaming compares -dump-json with loading alone.
func BenchmarkStreaming(b *testing.B) {
	line := append([]string{buildCommand(b)}, flagsOf(upstream(b, "RISCV"))...)
	json, loading := median(b, append(slices.Clone(line), "-dump-json"), append(line, "-null-backend"))
	report(b, json, loading, "load")
}

// BenchmarkScaling compares 2,000,000 records with 200,000.
func BenchmarkScaling(b *testing.B) {
	tdgo := buildCommand(b)
	line := func(thousands int) []string {
		return []string{tdgo, "-null-backend", writeFile(b, fmt.Sprintf(`
			def ins;
			class Operand<int n> { int Width = n; }
			class Inst<string name, int n> {
			  string Asm = name # " $a";
			  bits<5> a;
			  bits<16> Encoding = { a, 0b00000000000 };
			  let Encoding{7-0} = !and(n, 255);
			  dag In = (ins Operand<!and(n, 7)>:$a);
			}
			multiclass Pair<int n> {
			  def _r : Inst<NAME, n>;
			  def : Inst<NAME # "i", !add(n, 1)>;
			}
			foreach i = !range(%d) in foreach j = !range(500) in defm I#i#_#j : Pair<!add(i, j)>;`, thousands))}
	}
	large, small := median(b, line(2000), line(200))
	report(b, large, small, "tenth")
}

// BenchmarkRunaways gives what it costs to reach each limit.
func BenchmarkRunaways(b *testing.B) {
	tdgo := buildCommand(b)
	for _, r := range runaways() {
		b.Run(r.name, func(b *testing.B) {
			path := writeFile(b, r.text)
			for b.Loop() {
				c, stderr := measure(b, 1, tdgo, path)
				if !strings.Contains(stderr, "the limit of") {
					b.Fatalf("no limit is named in %.500s", stderr)
				}
				b.ReportMetric(c.cpuSeconds, "cpu-s")
				b.ReportMetric(c.megabytes, "MB")
			}
		})
	}
}
