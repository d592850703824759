package codegen_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/host"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

func riscvWith(tb testing.TB, features string) *riscv.Selector {
	tb.Helper()
	subtarget, err := riscv.ParseSubtarget(features)
	if err != nil {
		tb.Fatal(err)
	}
	return &riscv.Selector{Subtarget: subtarget}
}

func bundledTargets(tb testing.TB) []codegen.Target {
	return []codegen.Target{riscvWith(tb, "rv64gc"), new(x86.Selector)}
}

func binary64() codegen.Signature {
	return codegen.Signature{Params: []runtime.MVT{runtime.I64, runtime.I64}, Results: []runtime.MVT{runtime.I64}}
}

func build(tb testing.TB, name string, signature codegen.Signature, body func(b *codegen.Builder)) *codegen.Function {
	tb.Helper()
	b := codegen.NewBuilder(name, signature)
	body(b)
	f, err := b.Finish()
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func variable(b *codegen.Builder, first codegen.Value) codegen.Variable {
	v := b.NewVariable(b.Type(first))
	b.Set(v, first)
	return v
}

// repeat adds a loop that runs at least once, and until it has counted to n.
func repeat(b *codegen.Builder, n codegen.Value, body func(i codegen.Value)) {
	loop, done := b.NewBlock(b.Type(n)), b.NewBlock()
	b.Jump(loop, b.Constant(b.Type(n), 0))
	b.SetBlock(loop)
	body(b.BlockParam(loop, 0))
	next := b.BinaryImm(runtime.Add, b.BlockParam(loop, 0), 1)
	b.BranchWith(b.SetCC(runtime.SetLT, next, n), codegen.Edge{Block: loop, Args: []codegen.Value{next}}, codegen.Edge{Block: done})
	b.SetBlock(done)
}

func newCompiler(tb testing.TB, target codegen.Target, options codegen.Options) *codegen.Compiler {
	tb.Helper()
	c, err := codegen.NewCompiler(target, options)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func compile(tb testing.TB, c *codegen.Compiler, f *codegen.Function) *codegen.Code {
	tb.Helper()
	code, err := c.Compile(f)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

// A program is some functions that have been compiled and checked for both
// targets, and can be interpreted and, where there is a JIT, run.
type program struct {
	t           *testing.T
	interpreter codegen.Interpreter
	module      *jit.Module
}

func pinnable(target codegen.Target) []runtime.Reg {
	if _, ok := target.(*x86.Selector); ok {
		return []runtime.Reg{x86.RBX, x86.R12}
	}
	return []runtime.Reg{riscv.X9, riscv.X18}
}

func newProgram(t *testing.T, functions ...*codegen.Function) *program {
	t.Helper()
	p := &program{t: t}
	if err := p.interpreter.Define(functions...); err != nil {
		t.Fatal(err)
	}
	for _, target := range bundledTargets(t) {
		c := newCompiler(t, target, codegen.Options{Check: true, Pinned: pinnable(target)})
		for _, f := range functions {
			compile(t, c, f)
		}
	}
	target, err := host.Target()
	if errors.Is(err, jit.ErrUnsupported) {
		return p
	} else if err != nil {
		t.Fatal(err)
	}
	c, err := jit.NewCompiler(target, codegen.Options{Check: true, Pinned: pinnable(target)})
	if err != nil {
		t.Fatal(err)
	}
	var codes []*codegen.Code
	for _, f := range functions {
		codes = append(codes, compile(t, c, f))
	}
	if p.module, err = jit.Load(target, jit.Imports{}, codes...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.module.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

// agree compares the machine's results or trap with the interpreter's.
func (p *program) agree(name string, args ...uint64) {
	p.t.Helper()
	if p.module == nil {
		return
	}
	f, err := p.module.Func(name)
	if err != nil {
		p.t.Fatal(err)
	}
	want, wantErr := p.interpreter.Call(p.t.Context(), name, args...)
	got, err := f.Call(p.t.Context(), args...)
	if !reflect.DeepEqual(err, wantErr) || err == nil && !reflect.DeepEqual(got, want) {
		p.t.Errorf("%s%#x = %#x, %v; want %#x, %v", name, args, got, err, want, wantErr)
	}
}
