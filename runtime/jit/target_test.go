package jit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/riscv"
)

func TestANilTargetIsAnErrorAtEveryDepth(t *testing.T) {
	second := func(_ any, err error) error { return err }
	for _, target := range []codegen.Target{nil, (*riscv.Selector)(nil)} {
		errs := map[string]error{
			"Schedule":            new(isel.Scheduler).Schedule(new(isel.List), target, riscv.NewDAG(), new(isel.VirtualRegs)),
			"Assemble":            second(isel.Assemble(target, new(isel.List), nil)),
			"AppendAsm":           second(isel.AppendAsm(nil, target, new(isel.List))),
			"codegen.NewCompiler": second(codegen.NewCompiler(target, codegen.Options{})),
			"NewLinker":           second(codegen.NewLinker(target)),
			"jit.NewCompiler":     second(jit.NewCompiler(target, codegen.Options{})),
			"Compile":             second(jit.Compile(target, jit.Imports{})),
			"Load":                second(jit.Load(target, jit.Imports{})),
		}
		for name, err := range errs {
			if !errors.Is(err, jit.ErrUnsupported) && (err == nil || !strings.Contains(err.Error(), "target")) {
				t.Errorf("%s of %#v gives %v", name, target, err)
			}
		}
	}
}
