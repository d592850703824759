package codegen_test

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/isel"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

func assembly(t *testing.T, target codegen.Target, options codegen.Options, f *codegen.Function) string {
	t.Helper()
	text, err := newCompiler(t, target, options).AppendAsm(nil, f)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// What a compiler did before, in what order, and whether it checks must leave no trace.
func TestSameBytesEveryTime(t *testing.T) {
	for i, target := range bundledTargets(t) {
		var functions []*codegen.Function
		var first []*codegen.Code
		for _, s := range shapes() {
			functions = append(functions, s.build(t, 600))
			first = append(first, compile(t, newCompiler(t, bundledTargets(t)[i], codegen.Options{}), s.build(t, 600)))
		}
		reused := newCompiler(t, target, codegen.Options{Check: true, TimePasses: true})
		for _, order := range [][]int{{0, 1, 2, 3, 4, 5}, {5, 3, 1, 4, 2, 0}} {
			for _, j := range order {
				if !reflect.DeepEqual(compile(t, reused, functions[j]), first[j]) {
					t.Errorf("%s: %s differs when the compiler is reused", target.Description().Name, functions[j].Name())
				}
			}
		}
	}
}

func TestReservedRegistersAreNeverNamed(t *testing.T) {
	f := shapes()[0].build(t, 400)
	for i, c := range []struct {
		reserved []runtime.Reg
		names    string
	}{
		{[]runtime.Reg{riscv.X5, riscv.X18}, `\b(t0|s2)\b`},
		{[]runtime.Reg{x86.R11, x86.EBX}, `%(r11|[re]?bx|bl)`},
	} {
		target, named := bundledTargets(t)[i], regexp.MustCompile(c.names)
		if !named.MatchString(assembly(t, target, codegen.Options{}, f)) {
			t.Fatalf("the function does not use %s anyway", c.names)
		}
		if found := named.FindString(assembly(t, target, codegen.Options{Reserved: c.reserved, Check: true}, f)); found != "" {
			t.Errorf("%s is reserved, and used", found)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	rv, amd := riscvWith(t, "rv64gc"), new(x86.Selector)
	regs := func(list ...runtime.Reg) []runtime.Reg { return list }
	for _, c := range []struct {
		target  codegen.Target
		options codegen.Options
		want    string
	}{
		{nil, codegen.Options{}, "needs a target"},
		{riscvWith(t, "rv32gc"), codegen.Options{}, "64-bit addresses"},
		{rv, codegen.Options{Reserved: regs(9999)}, "no register 9999"},
		{rv, codegen.Options{Guard: new(codegen.Guard)}, "no register 0"},
		{amd, codegen.Options{Reserved: regs(x86.DIL)}, "DIL cannot be set aside: SystemV passes values in it"},
		{rv, codegen.Options{Reserved: regs(riscv.X31)}, "X31 cannot be reserved"},
		{rv, codegen.Options{Reserved: regs(riscv.X1)}, "X1 cannot be reserved: calls change it"},
		{amd, codegen.Options{Reserved: regs(x86.ESP)}, "ESP cannot be reserved: calls change it"},
		{amd, codegen.Options{Pinned: regs(x86.EBX)}, "does not hold an i64"},
		{rv, codegen.Options{Pinned: regs(riscv.X2)}, "X2 cannot be pinned"},
		{rv, codegen.Options{Pinned: regs(riscv.X9, riscv.X9)}, "pinned already"},
		{amd, codegen.Options{Pinned: regs(x86.R15), Guard: &codegen.Guard{Context: x86.R15}}, "R15 cannot be pinned"},
	} {
		if _, err := codegen.NewCompiler(c.target, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestACompilerMustBeMade(t *testing.T) {
	f := shapes()[0].build(t, 0)
	for _, c := range []*codegen.Compiler{nil, new(codegen.Compiler)} {
		_, compiling := c.Compile(f)
		_, printing := c.AppendAsm(nil, f)
		for _, err := range []error{compiling, printing} {
			if err == nil || !strings.Contains(err.Error(), "NewCompiler") {
				t.Errorf("got %v, want advice to call NewCompiler", err)
			}
		}
	}
}

func TestErrorsLeaveTheCompilerUsable(t *testing.T) {
	c, good := newCompiler(t, riscvWith(t, "rv64i"), codegen.Options{}), shapes()[3].build(t, 0)
	want := compile(t, c, good)
	inBranch := func(value func(b *codegen.Builder) codegen.Value) *codegen.Function {
		return build(t, "bad", binary64(), func(b *codegen.Builder) {
			x := variable(b, b.Param(0))
			b.SetTag(42)
			repeat(b, b.Param(1), func(i codegen.Value) { b.Set(x, b.Binary(runtime.Add, value(b), b.Binary(runtime.Xor, i, b.Get(x)))) })
			b.Return(b.Get(x))
		})
	}
	product := inBranch(func(b *codegen.Builder) codegen.Value { return b.Binary(runtime.Mul, b.Param(0), b.Param(1)) })
	for _, bad := range []struct {
		f    *codegen.Function
		want string
	}{
		{nil, "no function"},
		{new(codegen.Function), "no function"},
		{product, `function "bad": cannot legalize mul i64 (tag 42): it needs the feature m`},
		{inBranch(func(b *codegen.Builder) codegen.Value { return b.ReadPinned(3) }), "no pinned register 3: Options.Pinned has 0 (tag 42)"},
		{inBranch(func(b *codegen.Builder) codegen.Value {
			return b.Node(runtime.FirstTargetNode+9999, runtime.I64, b.Param(0))
		}), "(tag 42)"},
	} {
		if _, err := c.Compile(bad.f); err == nil || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("got %v, want %q", err, bad.want)
		}
		if !reflect.DeepEqual(compile(t, c, good), want) {
			t.Errorf("the code differs after %q", bad.want)
		}
	}
	if _, err := c.Compile(product); !errors.As(err, new(*isel.LegalizeError)) {
		t.Errorf("%v does not wrap a LegalizeError", err)
	}
}

func TestInspectAndTimes(t *testing.T) {
	var seen []string
	c := newCompiler(t, new(x86.Selector), codegen.Options{TimePasses: true, Inspect: func(stage codegen.Stage, block runtime.Block, dag *runtime.DAG) {
		seen = append(seen, fmt.Sprint(stage, block, dag.Root().Node.Opcode.IsInstruction()))
	}})
	compile(t, c, shapes()[2].build(t, 3))
	if want := []string{"0 0 false", "1 0 false", "2 0 true"}; !slices.Equal(seen, want) {
		t.Errorf("saw %q, want %q", seen, want)
	}
	var names []string
	for _, pass := range c.Times() {
		names = append(names, pass.Name)
	}
	if got, want := strings.Join(names, " "), "loops lower legalize select schedule allocate frame layout encode"; got != want {
		t.Errorf("the passes are %q, want %q", got, want)
	}
}
