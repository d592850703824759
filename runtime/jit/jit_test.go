package jit_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/jit"
	"github.com/tdgo/tdgo/targets/host"
)

func thisHost(t testing.TB) codegen.Target {
	t.Helper()
	target, err := host.Target()
	if errors.Is(err, jit.ErrUnsupported) {
		t.Skip(err)
	}
	return must(target, err)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// words returns the signature with so many I64 parameters and results.
func words(params, results int) codegen.Signature {
	i64 := []runtime.MVT{runtime.I64}
	return codegen.Signature{Params: slices.Repeat(i64, params), Results: slices.Repeat(i64, results)}
}

func define(name string, signature codegen.Signature, body func(b *codegen.Builder)) *codegen.Function {
	b := codegen.NewBuilder(name, signature)
	body(b)
	return must(b.Finish())
}

// forward returns a function that passes its arguments to callee.
func forward(name, callee string, signature codegen.Signature) *codegen.Function {
	return define(name, signature, func(b *codegen.Builder) {
		var args []codegen.Value
		for i := range signature.Params {
			args = append(args, b.Param(i))
		}
		b.Return(b.Call(callee, signature, args...)...)
	})
}

func divide() *codegen.Function {
	return define("divide", words(2, 1), func(b *codegen.Builder) {
		b.SetTag(7)
		b.Return(b.Binary(runtime.SDiv, b.Param(0), b.Param(1)))
	})
}

func spin() *codegen.Function {
	return define("spin", words(0, 0), func(b *codegen.Builder) {
		loop := b.NewBlock()
		b.Jump(loop)
		b.SetBlock(loop)
		b.Jump(loop)
	})
}

// open compiles functions, and returns the first.
func open(t testing.TB, imports jit.Imports, functions ...*codegen.Function) (*jit.Module, *jit.Func) {
	t.Helper()
	m := must(jit.Compile(thisHost(t), imports, functions...))
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m, must(m.Func(functions[0].Name()))
}

func importing(name string, signature codegen.Signature, call func(ctx context.Context, args, results []uint64) error) jit.Imports {
	return jit.Imports{Funcs: map[string]codegen.HostFunc{name: {Signature: signature, Call: call}}}
}

func wantResults(t *testing.T, f *jit.Func, args []uint64, want ...uint64) {
	t.Helper()
	if got, err := f.Call(t.Context(), args...); err != nil || !slices.Equal(got, want) {
		t.Errorf("%#x gives %#x, %v; want %#x", args, got, err, want)
	}
}

func wantTrap(t *testing.T, err error, want codegen.TrapError) {
	t.Helper()
	if trap := new(codegen.TrapError); !errors.As(err, &trap) || *trap != want {
		t.Errorf("got %v, want %v", err, &want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestEveryTypeCrossesBothWays(t *testing.T) {
	types := slices.Repeat([]runtime.MVT{runtime.I1, runtime.I8, runtime.I16, runtime.I32, runtime.I64, runtime.F32, runtime.F64}, 6)
	signature := codegen.Signature{Params: types, Results: types}
	var args, want []uint64
	for i, typ := range types {
		args = append(args, 0xfedcba9876543210*uint64(2*i+1)+uint64(i))
		want = append(want, args[i]&(math.MaxUint64>>(64-typ.Bits())))
	}
	_, f := open(t, importing("echo", signature, func(_ context.Context, got, results []uint64) error {
		if !slices.Equal(got, want) {
			t.Errorf("the host got %#x, want %#x", got, want)
		}
		copy(results, args)
		return nil
	}), forward("f", "echo", signature))
	wantResults(t, f, args, want...)
}

func TestTraps(t *testing.T) {
	_, f := open(t, jit.Imports{}, divide())
	wantTrap(t, errorOf(f.Call(t.Context(), 1, 0)), codegen.TrapError{Code: codegen.DivideByZero, Tag: 7, Function: "divide"})
	wantTrap(t, errorOf(f.Call(t.Context(), 1<<63, math.MaxUint64)), codegen.TrapError{Code: codegen.IntegerOverflow, Tag: 7, Function: "divide"})
	wantResults(t, f, []uint64{42, 6}, 7)

	_, f = open(t, jit.Imports{}, define("stop", words(0, 0), func(b *codegen.Builder) {
		b.SetTag(9)
		b.Trap(codegen.FirstUserTrap + 3)
	}))
	wantTrap(t, errorOf(f.Call(t.Context())), codegen.TrapError{Code: codegen.FirstUserTrap + 3, Tag: 9, Function: "stop"})
}

func TestStackOverflow(t *testing.T) {
	for _, size := range []int{8, 900, 5000, 1 << 20, 9 << 20, 1 << 30} {
		_, f := open(t, jit.Imports{}, define("deep", words(1, 1), func(b *codegen.Builder) {
			b.SetTag(5)
			slot := b.FrameIndex(b.NewSlot(size, 8))
			b.Store(b.Param(0), slot, 0)
			b.Return(b.BinaryImm(runtime.Add, b.Call("deep", words(1, 1), slot)[0], 1))
		}))
		wantTrap(t, errorOf(f.Call(t.Context(), 0)), codegen.TrapError{Code: codegen.StackOverflow, Tag: 5, Function: "deep"})
	}
}

func TestHostCallsBackIn(t *testing.T) {
	var f *jit.Func
	_, f = open(t, importing("again", words(1, 1), func(ctx context.Context, args, results []uint64) error {
		if args[0] == 0 {
			goruntime.GC()
			return nil
		}
		inner, err := f.Call(ctx, args[0]-1)
		if err == nil {
			results[0] = inner[0] + args[0]
		}
		return err
	}), forward("sum", "again", words(1, 1)))
	wantResults(t, f, []uint64{100}, 5050)
	wantTrap(t, errorOf(f.Call(t.Context(), math.MaxInt64)), codegen.TrapError{Code: codegen.StackOverflow, Function: "sum"})
}

func TestHostFailsAndPanics(t *testing.T) {
	_, f := open(t, importing("host", words(1, 1), func(_ context.Context, args, results []uint64) error {
		results[0] = []uint64{0, 11}[args[0]]
		if results[0] == 0 {
			return os.ErrExist
		}
		return nil
	}), forward("f", "host", words(1, 1)))
	if _, err := f.Call(t.Context(), 0); !errors.Is(err, os.ErrExist) {
		t.Errorf("got %v, want the host's error", err)
	}
	func() {
		defer func() {
			if _, ok := recover().(goruntime.Error); !ok {
				t.Error("the host's panic was lost")
			}
		}()
		_, _ = f.Call(t.Context(), 2)
	}()
	wantResults(t, f, []uint64{1}, 11)
}

func TestCancelling(t *testing.T) {
	// This takes for ever with no loop, and in little stack.
	forks := define("forks", words(1, 0), func(b *codegen.Builder) {
		deeper, done := b.NewBlock(), b.NewBlock()
		b.Branch(b.SetCC(runtime.SetEQ, b.Param(0), b.Constant(runtime.I64, 0)), done, deeper)
		b.SetBlock(deeper)
		for range 2 {
			b.Call("forks", words(1, 0), b.BinaryImm(runtime.Sub, b.Param(0), 1))
		}
		b.Jump(done)
		b.SetBlock(done)
		b.Return()
	})
	for _, function := range []*codegen.Function{spin(), forks} {
		_, f := open(t, jit.Imports{}, function)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(10*time.Millisecond, func() { goruntime.GC(); cancel() })
		if _, err := f.Call(ctx, slices.Repeat([]uint64{100}, len(f.Signature().Params))...); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", function.Name(), err)
		}
	}
}

func TestModulesCallEachOther(t *testing.T) {
	inner, f := open(t, importing("host", words(2, 1), func(_ context.Context, args, results []uint64) error {
		results[0] = args[0] + args[1]
		return nil
	}), divide())
	outer, _ := open(t, jit.Imports{Addresses: map[string]uintptr{"divide": f.Address(), "add": must(inner.Func("host")).Address()}},
		forward("f", "divide", words(2, 1)), forward("g", "add", words(2, 1)))
	if err := inner.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Call(t.Context(), 1, 1); !errors.Is(err, jit.ErrClosed) {
		t.Errorf("after Close: got %v", err)
	}
	wantResults(t, must(outer.Func("f")), []uint64{42, 6}, 7)
	wantResults(t, must(outer.Func("g")), []uint64{42, 6}, 48)
	wantTrap(t, errorOf(must(outer.Func("f")).Call(t.Context(), 1, 0)), codegen.TrapError{Code: codegen.DivideByZero, Tag: 7, Function: "divide"})
}

// A JIT may make a module of each function. They then take neither a stack each,
// nor the calls that are allowed into a module that they import.
func TestManyModules(t *testing.T) {
	const modules, callsOfTheFirst = 10_001, 200
	mappings := func() int { return strings.Count(string(must(os.ReadFile("/proc/self/maps"))), "\n") }
	_, library := open(t, jit.Imports{}, divide())
	target, imports := thisHost(t), jit.Imports{Addresses: map[string]uintptr{"divide": library.Address()}}
	code := must(must(jit.NewCompiler(target, codegen.Options{})).Compile(forward("f", "divide", words(2, 1))))
	before := mappings()
	for range callsOfTheFirst {
		m := must(jit.Load(target, imports, code))
		defer m.Close()
		wantResults(t, must(m.Func("f")), []uint64{42, 6}, 7)
	}
	if added := mappings() - before; added > callsOfTheFirst*3/2 {
		t.Errorf("%d modules take %d mappings", callsOfTheFirst, added)
	}
	for range modules - callsOfTheFirst {
		defer must(jit.Load(target, imports)).Close()
	}
	wantResults(t, library, []uint64{42, 6}, 7)
}

// permissions returns those of the mapping that holds an address, or "".
func permissions(address uintptr) string {
	for line := range strings.Lines(string(must(os.ReadFile("/proc/self/maps")))) {
		var start, end uintptr
		var mode string
		if must(fmt.Sscanf(line, "%x-%x %s", &start, &end, &mode)); start <= address && address < end {
			return mode
		}
	}
	return ""
}

func TestCloseWaitsForTheCall(t *testing.T) {
	var m *jit.Module
	m, f := open(t, importing("close", words(0, 1), func(_ context.Context, _, results []uint64) error {
		results[0] = 3
		return m.Close()
	}), forward("f", "close", words(0, 1)))
	// QEMU shows a guest's code as merely readable.
	if mode := permissions(f.Address()); !strings.HasPrefix(mode, "r-") {
		t.Errorf("code has the permissions %q", mode)
	}
	wantResults(t, f, nil, 3)
	if mode := permissions(f.Address()); strings.HasPrefix(mode, "r-") {
		t.Errorf("after Close, code has the permissions %q", mode)
	}
}

func TestMemory(t *testing.T) {
	thisHost(t)
	memory := must(jit.NewMemory(1 << 32))
	_, f := open(t, jit.Imports{Addresses: map[string]uintptr{"memory": memory.Address()}}, define("poke", words(1, 0), func(b *codegen.Builder) {
		b.Store(b.Constant(runtime.I8, 9), b.Binary(runtime.Add, b.GlobalAddress("memory"), b.Param(0)), 0)
		b.Return()
	}))
	for _, size := range []int{1, 4097, 4098, 1 << 32} {
		if err := memory.Grow(size); err != nil {
			t.Fatal(err)
		}
		wantResults(t, f, []uint64{uint64(size - 1)})
		if b := memory.Bytes(); len(b) != size || b[0] != 9 || b[size-1] != 9 || uintptr(unsafe.Pointer(&b[0])) != memory.Address() {
			t.Errorf("with %d bytes, Go does not see what the code wrote", size)
		}
	}
	if memory.Grow(1) == nil || memory.Grow(1<<32+1) == nil || errorOf(jit.NewMemory(-1)) == nil || errorOf(jit.NewMemory(math.MaxInt)) == nil {
		t.Error("a size out of range was taken")
	}
	if err := errors.Join(memory.Close(), memory.Close()); err != nil || !errors.Is(memory.Grow(1), jit.ErrClosed) || len(memory.Bytes()) != 0 {
		t.Errorf("after Close: %v", err)
	}
}

func TestPinnedRegisters(t *testing.T) {
	target, pinnable := thisHost(t), 0
	for _, r := range target.Convention().CalleeSaved {
		compiler, err := jit.NewCompiler(target, codegen.Options{Pinned: []runtime.Reg{r}, Check: true})
		if err != nil {
			continue
		}
		pinnable++
		code := must(compiler.Compile(define("f", words(1, 2), func(b *codegen.Builder) {
			first := b.ReadPinned(0)
			b.WritePinned(0, b.Param(0))
			b.Call("host", words(0, 0))
			b.Return(first, b.ReadPinned(0))
		})))
		m := must(jit.Load(target, importing("host", words(0, 0), func(context.Context, []uint64, []uint64) error { return nil }), code))
		wantResults(t, must(m.Func("f")), []uint64{77}, 0, 77)
		_ = m.Close()
	}
	if pinnable < 5 {
		t.Errorf("only %d registers can be pinned", pinnable)
	}
}

func TestMistakes(t *testing.T) {
	target := thisHost(t)
	other := must(host.Named(map[string]string{"amd64": "riscv", "riscv64": "x86"}[goruntime.GOARCH]))
	unguarded := must(must(codegen.NewCompiler(target, codegen.Options{})).Compile(divide()))
	m, f := open(t, jit.Imports{}, divide())
	none := func(context.Context, []uint64, []uint64) error { return nil }
	for want, err := range map[string]error{
		"there is no target":       errorOf(jit.Compile(nil, jit.Imports{})),
		"this host runs":           errorOf(jit.Compile(other, jit.Imports{})),
		"brings its own":           errorOf(jit.NewCompiler(target, codegen.Options{Guard: &codegen.Guard{}})),
		"must be callee-saved":     errorOf(jit.NewCompiler(target, codegen.Options{Pinned: target.Convention().Arguments[0].Registers[:1]})),
		"not from a compiler":      errorOf(jit.Load(target, jit.Imports{}, unguarded)),
		"code 0 is nil":            errorOf(jit.Load(target, jit.Imports{}, nil)),
		"nowhere":                  errorOf(jit.Compile(target, jit.Imports{}, forward("f", "nowhere", words(0, 0)))),
		`"divide"`:                 errorOf(jit.Compile(target, importing("divide", words(0, 0), none), divide())),
		"both a function and":      errorOf(jit.Compile(target, jit.Imports{Addresses: map[string]uintptr{"divide": 8}}, divide())),
		"has no Call":              errorOf(jit.Compile(target, importing("host", words(0, 0), nil))),
		"(i64) -> (i64)":           errorOf(jit.Compile(target, jit.Imports{}, divide(), forward("f", "divide", words(1, 1)))),
		`no function "multiply"`:   errorOf(m.Func("multiply")),
		"takes 2 arguments, not 1": errorOf(f.Call(t.Context(), 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
