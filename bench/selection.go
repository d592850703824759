package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A target is one of tdgo's, with the flags that give clang the same features.
type target struct {
	name  string
	clang []string
}

func riscv() target { return target{"riscv", []string{"--target=riscv64-linux-gnu", "-march=rv64gc"}} }

func targets() []target { return []target{riscv(), {"x86", []string{"--target=x86_64-linux-gnu"}}} }

func compileLibrary(path string, flags ...string) command {
	return cmd(slices.Concat([]string{"clang-22", "-O2", "-fno-vectorize", "-fno-slp-vectorize", "programs/stb_image.c", "-o", path}, flags)...)
}

// library returns stb_image as a module that imports the C library, as llc does not compile that either.
func (b *bench) library() (string, error) {
	return b.build("stb_image.wasm", func(path string) command {
		return compileLibrary(path, "--target=wasm32-wasi", "-nostdlib", "-Wl,--no-entry,--export-all,--allow-undefined")
	})
}

func (b *bench) selectAgainstLLC() (*table, error) {
	wasm, err := b.wasm()
	if err != nil {
		return nil, err
	}
	module, err := b.library()
	if err != nil {
		return nil, err
	}
	t := newTable("`Select` for `stb_image` in `wasm -compile -time`, and the row \"Instruction Selection\" of `llc -O2 -time-passes` on the same C. "+
		"Both are elapsed time, and include their timers. The example memoizes, so a DAG that repeats is selected only once; with `-no-memo` each one is.",
		"target", "tdgo, ms", "with `-no-memo`, ms", "llc, ms", "llc / tdgo", "with `-no-memo`")
	for _, target := range targets() {
		ir, err := b.build("stb_image-"+target.name+".bc", func(path string) command {
			return compileLibrary(path, append(target.clang, "-c", "-emit-llvm")...)
		})
		if err != nil {
			return nil, err
		}
		selecting := func(flags ...string) probe {
			return b.printed(cmd(slices.Concat([]string{wasm, "-compile", "-time", "-target", target.name}, flags, []string{module})...), `^Select +([\d.]+) ms$`)
		}
		times, err := b.best(selecting(), selecting("-no-memo"),
			// The last column is elapsed seconds.
			b.printed(cmd("llc-22", "-O2", "-time-passes", ir, "-o", filepath.Join(b.work, "llc.s")), `([\d.]+) \( *[\d.]+%\) +Instruction Selection$`))
		if err != nil {
			return nil, err
		}
		ours, unmemoized, theirs := times[0], times[1], times[2]*1000
		t.add(target.name, figure(ours), figure(unmemoized), figure(theirs), t.gain(target.name, theirs/ours), ratio(theirs/unmemoized))
	}
	return t, nil
}

func (b *bench) selectAgainstWalk() (*table, error) {
	module, err := b.library()
	if err != nil {
		return nil, err
	}
	test, err := b.build("engine.test", func(path string) command {
		return command{args: []string{"go", "test", "-c", "-vet=off", "-o", path, "./examples/wasm/internal/engine"}, dir: b.root}
	})
	if err != nil {
		return nil, err
	}
	t := newTable("The DAGs of `stb_image`, and a walk that reaches each live node once and only counts it. Less is better.",
		"target", "`Select`, ns a node", "walk, ns a node", "`Select` / walk")
	for _, target := range targets() {
		out, err := b.on(1, cmd(test, "-test.run=^$", "-test.bench=SelectAgainstWalk/"+target.name,
			fmt.Sprintf("-test.benchtime=%dx", 5*b.repeat), "-module", module)).run()
		if err != nil {
			return nil, err
		}
		selecting, err := number(out.stdout, `([\d.]+) select-ns/node`)
		if err != nil {
			return nil, err
		}
		walking, err := number(out.stdout, `([\d.]+) walk-ns/node`)
		if err != nil {
			return nil, err
		}
		t.add(target.name, figure(selecting), figure(walking), ratio(selecting/walking))
	}
	return t, nil
}
