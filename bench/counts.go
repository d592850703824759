package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/bench/internal/kernels"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/host"
)

func (b *bench) kernelCounts() (*table, error) {
	functions, err := kernels.All()
	if err != nil {
		return nil, err
	}
	ours, theirs := filepath.Join(b.work, "kernels-tdgo.s"), filepath.Join(b.work, "kernels-llc.s")
	if err := errors.Join(assembleWithTdgo(functions, ours), assembleWithLLC(functions, theirs)); err != nil {
		return nil, err
	}
	ourCounts, got, err := countInstructions(ours)
	if err != nil {
		return nil, err
	}
	theirCounts, want, err := countInstructions(theirs)
	if err != nil {
		return nil, err
	}
	if got != want || want == "" {
		return nil, fmt.Errorf("tdgo's kernels give the hashes %x, and llc's %x", got, want)
	}
	t := newTable("Loops with indices and the test at the top, for RV64GC. `llc -O2` gets the same operations, one for one, and both give the same results. "+
		"The counts are from `qemu-riscv64 -singlestep -d exec,nochain`. Less is better.", "kernel", "tdgo", "llc", "tdgo / llc")
	var ratios []float64
	for _, f := range functions {
		name := f.Name()
		if ourCounts[name] == 0 || theirCounts[name] == 0 {
			return nil, fmt.Errorf("the trace shows nothing of %s", name)
		}
		r := float64(ourCounts[name]) / float64(theirCounts[name])
		ratios = append(ratios, r)
		t.gain(name, 1/r)
		t.add(name, strconv.Itoa(ourCounts[name]), strconv.Itoa(theirCounts[name]), ratio(r))
	}
	t.add("geometric mean", "", "", ratio(geometricMean(ratios)))
	return t, nil
}

func assembleWithTdgo(functions []*codegen.Function, path string) error {
	target, err := host.Named("rv64gc")
	if err != nil {
		return err
	}
	compiler, err := codegen.NewCompiler(target, codegen.Options{Check: true})
	if err != nil {
		return err
	}
	text, err := compiler.AppendAsm(nil, functions...)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

func assembleWithLLC(functions []*codegen.Function, path string) error {
	llc := cmd("llc-22", "-O2", "-mtriple=riscv64-linux-gnu", "-mattr=+m,+a,+f,+d,+c", "-target-abi=lp64d", "-o", path)
	for _, f := range functions {
		text, err := kernels.LLVM(f)
		if err != nil {
			return err
		}
		llc.stdin = append(llc.stdin, text...)
	}
	return runAll(llc)
}

// countInstructions runs the kernels of an assembly file. It returns the counts by symbol, and the driver's output.
func countInstructions(assembly string) (counts map[string]int, output string, err error) {
	executable := strings.TrimSuffix(assembly, ".s")
	link := cmd("-O2", "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-mno-relax", "programs/kernels.c", assembly, "-o", executable)
	if err := runAll(link.under(riscv().clang...).under("clang-22")); err != nil {
		return nil, "", err
	}
	qemu := cmd("qemu-riscv64", "-singlestep", "-d", "exec,nochain", executable)
	if help, _ := cmd("qemu-riscv64", "-h").run(); strings.Contains(help.stdout, "-one-insn-per-tb") { // Its later name.
		qemu.args[1] = "-one-insn-per-tb"
	}
	out, err := qemu.run()
	counts = map[string]int{}
	for line := range strings.Lines(out.stderr) {
		if _, symbol, ok := strings.Cut(line, "] "); ok {
			counts[strings.TrimSpace(symbol)]++
		}
	}
	return counts, out.stdout, err
}
