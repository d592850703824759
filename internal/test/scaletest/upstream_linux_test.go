package scaletest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

// BenchmarkUpstreamRISCV generates all of LLVM's RISC-V beside llvm-tblgen,
// builds it, and selects scalar code with it beside the bundled target.
func BenchmarkUpstreamRISCV(b *testing.B) {
	source, llvm := filepath.Join(testenv.LLVMSource(b), "llvm"), testenv.Tool(b, "llvm-tblgen-22")
	m := newModule(b)
	if err := os.CopyFS(m.dir, os.DirFS("testdata")); err != nil {
		b.Fatal(err)
	}
	folder := filepath.Join(source, "lib", "Target", "RISCV")
	input := []string{"-I", filepath.Join(source, "include"), "-I", folder, filepath.Join(folder, "RISCV.td")}
	generate := slices.Concat(input[:4], []string{"-o", "upstream", "-target", input[4]})
	missing, _ := m.command(b, m.tdgo, generate...).CombinedOutput() // It fails, and lists the hooks.
	m.write(b, "upstream/standins.go", standIns(string(missing)))
	new(usage).run(b, m.command(b, "go", "build", "github.com/tdgo/tdgo/targets/riscv"))

	var ours, theirs, build usage
	for b.Loop() {
		ours.run(b, m.command(b, m.tdgo, generate...)) // It fails unless every pattern is emitted.
		theirs.run(b, m.command(b, llvm, append(input, "-gen-dag-isel", "-o", os.DevNull)...))
		m.write(b, "upstream/uncached.go", fmt.Sprintf("package upstream // %d\n", time.Now().UnixNano()))
		build.run(b, m.command(b, "go", "build", "./upstream"))
	}
	compare(b, ours, theirs)
	build.report(b, "build")

	var upstream, bundled float64
	if _, err := fmt.Sscan(new(usage).run(b, m.command(b, "go", "run", "./scalar")), &upstream, &bundled); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(upstream, "select-ns/node")
	b.ReportMetric(upstream/bundled, "upstream/bundled-select")
}

// standIns returns a file with each hook that some diagnostics ask for. The
// compiler cannot tell that they decline, so it keeps the code of every pattern.
func standIns(diagnostics string) string {
	var hooks []string
	for _, match := range regexp.MustCompile(`needs the hook (func \(s \*Selector\) \w+\(.*?\) (.*))`).FindAllStringSubmatch(diagnostics, -1) {
		results := strings.NewReplacer("(", "", ")", "", "bool", "s.State.Accepts", "runtime.SDValue", "s.State.Value").Replace(match[2])
		hooks = append(hooks, fmt.Sprintf("\n//go:noinline\n%s { return %s }\n", match[1], results))
	}
	slices.Sort(hooks)
	return "package upstream\n\nimport \"github.com/tdgo/tdgo/runtime\"\n" + strings.Join(slices.Compact(hooks), "")
}
