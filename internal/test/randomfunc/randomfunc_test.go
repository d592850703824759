package randomfunc

import (
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func generate(t *testing.T, seed uint64) (*Program, []Outcome) {
	t.Helper()
	p, err := New(seed, Options{Pinned: int(seed % 3), FMA: true})
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	outcomes, err := p.Interpret(t.Context(), 0)
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, p)
	}
	return p, outcomes
}

// A program's text, read back and run with other addresses and undefined bits, does the same.
func TestProgramsAreDefined(t *testing.T) {
	const programs = 250
	words := map[string]bool{}
	runs, traps := 0, 0
	for seed := range uint64(programs) {
		p, want := generate(t, seed)
		text := p.String()
		if again, _ := generate(t, seed); again.String() != text {
			t.Fatalf("seed %d gives two programs", seed)
		}
		var err error
		if p.Functions, err = codegen.Parse("random", []byte(text)); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		got, err := p.Interpret(t.Context(), 1+seed)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if d := p.Difference(got, want); d != "" {
			t.Fatalf("seed %d: %s\n%s", seed, d, text)
		}
		for word := range strings.FieldsSeq(text) {
			words[word] = true
		}
		for _, o := range got {
			if runs++; o.Trap != nil {
				traps++
			}
		}
	}
	for op := runtime.Add; op <= runtime.AtomicFence; op++ {
		if !words[op.String()] {
			t.Errorf("no program has %s", op)
		}
	}
	if traps == 0 || traps > runs/3 {
		t.Errorf("%d of %d runs trap", traps, runs)
	}
}

func TestDifference(t *testing.T) {
	p, want := generate(t, 1)
	for part, change := range map[string]func(*Outcome){
		"it calls":     func(o *Outcome) { o.HostCalls = []string{"other"} },
		"the trap":     func(o *Outcome) { o.Trap = &codegen.TrapError{} },
		"it returns":   func(o *Outcome) { o.Results = []uint64{1, 2, 3} },
		"memory at 16": func(o *Outcome) { o.Memory = slices.Clone(o.Memory); o.Memory[19]++ },
	} {
		got := slices.Clone(want)
		change(&got[1])
		if d := p.Difference(got, want); !strings.Contains(d, part) {
			t.Errorf("the difference is %q, want %q in it", d, part)
		}
	}
}

func TestShrink(t *testing.T) {
	fails := func(p *Program) bool { return strings.Contains(p.String(), "mulhu") }
	for seed := uint64(0); ; seed++ {
		p, _ := generate(t, seed)
		before := strings.Count(p.String(), "\n")
		if !fails(p) || before < 100 || before > 200 || len(p.Functions) > 1 {
			continue
		}
		small := p.Shrink(t.Context(), fails)
		if after := strings.Count(small.String(), "\n"); !fails(small) || after > before/4 {
			t.Errorf("%d lines shrink to:\n%s", before, small)
		}
		return
	}
}
