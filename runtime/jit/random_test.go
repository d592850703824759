//go:build linux && (amd64 || riscv64)

package jit_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/randomfunc"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
)

var (
	randomFor      = flag.Duration("random.for", 0, "run TestRandomPrograms for this long, and not for a fixed number of seeds")
	randomSeed     = flag.Uint64("random.seed", 0, "the first seed of TestRandomPrograms")
	randomFeatures = flag.String("random.features", "", "the host's features, for an emulator that does not report them")
	randomShow     = flag.Bool("random.show", false, "print each seed and program before it runs, to find one that crashes")
)

// A machine is a choice of the host's features and of registers to keep from the allocator.
type machine struct {
	target  codegen.Target
	options codegen.Options
	hasFMA  bool
	name    string
}

func (m machine) load(imports jit.Imports, functions ...*codegen.Function) (*jit.Module, error) {
	compiler, err := jit.NewCompiler(m.target, m.options)
	if err != nil {
		return nil, err
	}
	codes := make([]*codegen.Code, len(functions))
	for i, f := range functions {
		if codes[i], err = compiler.Compile(f); err != nil {
			return nil, err
		}
	}
	return jit.Load(m.target, imports, codes...)
}

// randomMachine keeps each feature with a chance that is itself random.
func randomMachine(t *testing.T, seed uint64) machine {
	r := rand.New(rand.NewPCG(seed, 1))
	chance := r.IntN(4)
	m := hostMachine(t, func() bool { return r.IntN(3) < chance })
	spare := spareRegisters()
	r.Shuffle(len(spare), func(i, j int) { spare[i], spare[j] = spare[j], spare[i] })
	pinned := r.IntN(2) * r.IntN(3)
	m.options.Pinned, m.options.Reserved = spare[:pinned], spare[pinned:][:r.IntN(2)*r.IntN(len(spare)-pinned+1)]
	m.options.Memoize = r.IntN(2) == 0
	m.name += fmt.Sprintf(", pinned %v, reserved %v, memoize %v", m.options.Pinned, m.options.Reserved, m.options.Memoize)
	return m
}

// difference describes how a compiled program differs from the interpreted one, or returns "".
func (m machine) difference(ctx context.Context, p *randomfunc.Program, memory *jit.Memory) string {
	want, err := p.Interpret(ctx, 0)
	if err != nil {
		return "interpreting: " + err.Error()
	}
	var log []string
	imports := jit.Imports{Funcs: p.HostFuncs(&log), Addresses: map[string]uintptr{randomfunc.MemorySymbol: memory.Address()}}
	module, err := m.load(imports, p.Functions...)
	if err != nil {
		return "compiling: " + err.Error()
	}
	defer module.Close()
	main, err := module.Func(randomfunc.Main)
	if err != nil {
		return err.Error()
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second) // A miscompiled loop may not end.
	defer cancel()
	got, err := p.Observe(memory.Bytes(), &log, func(args []uint64) ([]uint64, error) { return main.Call(ctx, args...) })
	if err != nil {
		return "running: " + err.Error()
	}
	return p.Difference(got, want)
}

func newData(t *testing.T, size int) *jit.Memory {
	t.Helper()
	memory, err := jit.NewMemory(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { memory.Close() })
	if err := memory.Grow(size); err != nil {
		t.Fatal(err)
	}
	return memory
}

func TestRandomPrograms(t *testing.T) {
	memory, start := newData(t, randomfunc.MemorySize), time.Now()
	seed := *randomSeed
	for ; *randomFor == 0 && seed < *randomSeed+quickSeeds || time.Since(start) < *randomFor; seed++ {
		m := randomMachine(t, seed)
		p, err := randomfunc.New(seed, randomfunc.Options{Pinned: len(m.options.Pinned), FMA: m.hasFMA})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if *randomShow {
			fmt.Printf("seed %d on %s\n%s", seed, m.name, p)
		}
		if first := m.difference(t.Context(), p, memory); first != "" {
			t.Errorf("seed %d on %s: %s", seed, m.name, first)
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			p = p.Shrink(ctx, func(p *randomfunc.Program) bool { return m.difference(t.Context(), p, memory) != "" })
			cancel()
			t.Fatalf("shrunk: %s\n%s", m.difference(t.Context(), p, memory), p)
		}
	}
	t.Logf("%d programs agree with the interpreter", seed-*randomSeed)
}
