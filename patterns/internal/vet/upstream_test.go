package vet_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/patterns"
)

var seed = flag.Uint64("seed", 1, "chooses the findings that TestUpstreamRISCV logs")

func loadRISCV(t testing.TB) *patterns.Target {
	t.Helper()
	llvm := filepath.Join(testenv.LLVMSource(t), "llvm")
	dir := filepath.Join(llvm, "lib/Target/RISCV")
	target, _ := load(t, filepath.Join(dir, "RISCV.td"), nil, filepath.Join(llvm, "include"), dir)
	return target
}

// TestUpstreamRISCV looks for findings that were checked against the source,
// and logs a random 20 for a reader to check.
func TestUpstreamRISCV(t *testing.T) {
	findings := loadRISCV(t).Vet().Findings
	all := findings.Error()
	for want, present := range map[string]bool{
		"FMIN_D needs HasStdExtD, but this pattern requires only HasStdExtZdinx": true,
		"$upperBound can be 2147483647, which becomes 32":                        true,
		"QC_E_BEQI and the pattern for QC_BEQI":                                  true,
		"PseudoVFRSUB":                                                           false, // folds the other operand of a subtraction
		"Select_FPR16_Using_CC_GPR":                                              false, // has a custom inserter
	} {
		if strings.Contains(all, want) != present {
			t.Errorf("a finding with %q: %v, want %v", want, !present, present)
		}
	}
	t.Logf("%d findings", len(findings))
	order := rand.New(rand.NewPCG(*seed, 0)).Perm(len(findings))
	for _, i := range slices.Sorted(slices.Values(order[:min(20, len(order))])) {
		t.Log(findings[i].Error())
	}
}

// BenchmarkUpstreamRISCV compares the checks with reading and inferring.
func BenchmarkUpstreamRISCV(b *testing.B) {
	start := time.Now()
	target := loadRISCV(b)
	loading := time.Since(start)
	for b.Loop() {
		target.Vet()
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/loading.Seconds(), "x-load")
}

// BenchmarkCrowded has patterns that the index can barely tell apart. The time
// for each should not grow with their number.
func BenchmarkCrowded(b *testing.B) {
	for name, def := range map[string]string{
		"literals": `def : Pat<(or GPR:$a, i), (ADDI $a, i)>;`,
		"copies":   `def : Pat<(or GPR:$a, GPR:$b), (ADDI (ADD $a, $b), !and(i, 7))>;`,
		"features": `def : Pat<(or GPR:$a, GPR:$b), (ADD $a, $b)>, Requires<[Predicate<"Subtarget->has"#i#"()">]>;`,
		"ranges":   `def r#i : ImmLeaf<XLenVT, "return Imm == "#i#";">; def : Pat<(or GPR:$a, !cast<ImmLeaf>("r"#i)), (!cast<Instruction>(!if(!and(i, 1), "ADD", "SUB")) $a, $a)>;`,
	} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				target, _ := load(b, "t.td", fmt.Appendf(nil, "include \"toy.td\"\nforeach i = 1...%d in { %s }", n, def))
				for b.Loop() {
					target.Vet()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(opaque.Open(target).Patterns)), "ns/pattern")
			})
		}
	}
}
