package jit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdgo/tdgo/internal/nilcheck"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit/internal/guest"
)

// Compile compiles functions with a new compiler, and loads them.
func Compile(target codegen.Target, imports Imports, functions ...*codegen.Function) (*Module, error) {
	adapters, err := adapterCompiler(target)
	if err != nil {
		return nil, err
	}
	compiler, err := NewCompiler(target, codegen.Options{})
	if err != nil {
		return nil, err
	}
	codes := make([]*codegen.Code, len(functions))
	for i, f := range functions {
		if codes[i], err = compiler.Compile(f); err != nil {
			return nil, err
		}
	}
	return load(target, adapters, imports, codes)
}

// NewCompiler returns a compiler whose code [Load] takes, on a host that suits the
// target. The options must have no Guard, and may pin only callee-saved registers.
func NewCompiler(target codegen.Target, options codegen.Options) (*codegen.Compiler, error) {
	if nilcheck.IsNil(target) {
		return nil, errors.New("jit: there is no target")
	}
	desc := target.Description()
	i := slices.IndexFunc(guest.Machines[:], func(m guest.Machine) bool { return m.Target == desc.Name })
	if i < 0 || target.Convention() == nil {
		return nil, fmt.Errorf("jit: the target %s is neither x86-64 nor 64-bit RISC-V", desc.Name)
	}
	if options.Guard != nil {
		return nil, errors.New("jit: the options have a Guard, and the JIT brings its own")
	}
	options.Guard = guardOf(target, &guest.Machines[i])
	g := registerNamed(desc, guest.Machines[i].G)
	if g != runtime.NoReg {
		options.Reserved = append(slices.Clip(options.Reserved), g)
	}
	for _, r := range options.Pinned {
		if desc.Register(r) != nil && (r == g || r == options.Guard.Context || !slices.Contains(target.Convention().CalleeSaved, r)) {
			return nil, fmt.Errorf("jit: cannot pin %s: it must be callee-saved, and not one that Go or the JIT keeps", desc.Register(r).Name)
		}
	}
	return codegen.NewCompiler(target, options)
}

// adapterCompiler leaves the callee-saved registers alone: other code may have
// pinned any of them, and then does not restore it.
func adapterCompiler(target codegen.Target) (*codegen.Compiler, error) {
	switch host := guest.Host(); {
	case host == nil:
		return nil, ErrUnsupported
	case !nilcheck.IsNil(target) && target.Description().Name != host.Target:
		return nil, fmt.Errorf("jit: this host runs %s, and the target is %s", host.Target, target.Description().Name)
	}
	var options codegen.Options
	if !nilcheck.IsNil(target) && target.Convention() != nil {
		options.Reserved = target.Convention().CalleeSaved
	}
	return NewCompiler(target, options)
}

func guardOf(target codegen.Target, machine *guest.Machine) *codegen.Guard {
	return &codegen.Guard{
		Context:    registerNamed(target.Description(), machine.Context),
		StackLimit: guest.StackLimitOffset,
		Fuel:       guest.FuelOffset,
		Trap:       guest.TrapOffset,
		Yield:      guest.YieldOffset,
	}
}

func registerNamed(desc *runtime.Description, name string) runtime.Reg {
	return runtime.Reg(1 + slices.IndexFunc(desc.Registers, func(r runtime.RegInfo) bool { return r.Name == name }))
}
