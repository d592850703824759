package randomfunc

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tdgo/tdgo/runtime/codegen"
)

// An Outcome is all that can be seen of a run.
type Outcome struct {
	Results   []uint64
	Trap      *codegen.TrapError
	HostCalls []string
	Memory    []byte
}

// A Runner calls Main once.
type Runner func(args []uint64) ([]uint64, error)

// HostFuncs returns the program's host functions, which note their calls in log.
func (p *Program) HostFuncs(log *[]string) map[string]codegen.HostFunc {
	funcs := map[string]codegen.HostFunc{}
	for name, signature := range p.Hosts {
		funcs[name] = codegen.HostFunc{Signature: signature, Call: func(_ context.Context, args, results []uint64) error {
			*log = append(*log, fmt.Sprintf("%s%x", name, args))
			source := rand.NewPCG(uint64(len(*log)), 0)
			for i := range results {
				results[i] = source.Uint64() // The bits beyond its type must be ignored.
			}
			return nil
		}}
	}
	return funcs
}

// Observe runs each input on fresh contents of memory. The host functions must write to log.
func (p *Program) Observe(memory []byte, log *[]string, run Runner) ([]Outcome, error) {
	var outcomes []Outcome
	for _, args := range p.Inputs {
		copy(memory, p.Memory)
		*log = nil
		results, err := run(args)
		var trap *codegen.TrapError
		isTrap := errors.As(err, &trap)
		if err != nil && !isTrap {
			return nil, err
		}
		outcomes = append(outcomes, Outcome{slices.Clone(results), trap, *log, slices.Clone(memory[:MemorySize])})
	}
	return outcomes, nil
}

// Interpret runs each input on the interpreter. The seed chooses undefined bits and the address of memory.
func (p *Program) Interpret(ctx context.Context, seed uint64) ([]Outcome, error) {
	var log []string
	source, memory := rand.NewPCG(seed, 0), make([]byte, MemorySize)
	address := source.Uint64() >> 20 << 3
	in := codegen.Interpreter{Funcs: p.HostFuncs(&log), Addresses: map[string]uint64{MemorySymbol: address}, Fill: source.Uint64}
	if err := errors.Join(in.Define(p.Functions...), in.Map(address, memory)); err != nil {
		return nil, err
	}
	return p.Observe(memory, &log, func(args []uint64) ([]uint64, error) { return in.Call(ctx, Main, args...) })
}

// Difference describes the first way in which two lists of outcomes of p differ, or returns "".
func (p *Program) Difference(got, want []Outcome) string {
	for i, args := range p.Inputs {
		if d := got[i].difference(want[i]); d != "" {
			return fmt.Sprintf("%s%x: %s", Main, args, d)
		}
	}
	return ""
}

func (got Outcome) difference(want Outcome) string {
	switch {
	case !slices.Equal(got.HostCalls, want.HostCalls):
		return fmt.Sprintf("it calls %v, want %v", got.HostCalls, want.HostCalls)
	case (got.Trap == nil) != (want.Trap == nil) || got.Trap != nil && *got.Trap != *want.Trap:
		return fmt.Sprintf("the trap is %v, want %v", got.Trap, want.Trap)
	case !slices.Equal(got.Results, want.Results):
		return fmt.Sprintf("it returns %x, want %x", got.Results, want.Results)
	case slices.Equal(got.Memory, want.Memory):
		return ""
	}
	i := 0
	for got.Memory[i] == want.Memory[i] {
		i++
	}
	i &^= 7
	return fmt.Sprintf("memory at %d is % x, want % x", i, got.Memory[i:i+8], want.Memory[i:i+8])
}
