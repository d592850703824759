package codegen_test

import (
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/randomfunc"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/riscv"
	"github.com/tdgo/tdgo/targets/x86"
)

// withCompilers runs a test with a checking compiler for each of some subtargets.
func withCompilers(t *testing.T, test func(*testing.T, *codegen.Compiler)) {
	g := riscv.Subtarget{IsRV64: true, HasStdExtM: true, HasStdExtA: true, HasStdExtF: true, HasStdExtD: true}
	most := g
	most.HasStdExtC, most.HasStdExtZba, most.HasStdExtZbb, most.HasStdExtZbs, most.HasStdExtZicond = true, true, true, true, true
	for name, target := range map[string]codegen.Target{"x86": new(x86.Selector), "rv64g": &riscv.Selector{Subtarget: g}, "rv64gcb": &riscv.Selector{Subtarget: most}} {
		t.Run(name, func(t *testing.T) {
			compiler, err := codegen.NewCompiler(target, codegen.Options{Check: true})
			if err != nil {
				t.Fatal(err)
			}
			test(t, compiler)
		})
	}
}

// What a Builder cannot know to be wrong is refused by the compiler, which can then go on.
func TestMalformedForTarget(t *testing.T) {
	good := mustParse(t, readSample(t, "sum.fn"))[0]
	larger := &runtime.Description{Nodes: append(make([]runtime.NodeInfo, 60000), runtime.NodeInfo{Name: "last"})}
	foreign, err := codegen.ParseFor(larger, "", []byte("func @f(%x i64) (i64) {\n%y = node i64 @last %x !42\nreturn %y !43\n}"))
	if err != nil {
		t.Fatal(err)
	}
	withCompilers(t, func(t *testing.T, compiler *codegen.Compiler) {
		want, err := compiler.Compile(good)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			f    *codegen.Function
			want string
		}{
			{nil, ""},
			{new(codegen.Function), ""},
			{mustParse(t, "func @f(%x i64) {\nwrite_pinned 0 %x !42\nreturn\n}")[0], "tag 42"},
			{foreign[0], "tag 42"},
			{mustParse(t, "func @f(%x i8) (f32) {\n%y = node f32 @minus %x, %x, %x !42\nreturn %y !43\n}")[0], "tag 42"},
		} {
			if _, err := compiler.Compile(c.f); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%v: got %v, want an error with %q", c.f, err, c.want)
			}
			if got, err := compiler.Compile(good); err != nil || string(got.Bytes) != string(want.Bytes) {
				t.Errorf("after %v, a good function gives %v or other bytes", c.f, err)
			}
		}
	})
}

// Whatever survives the misuse of a Builder compiles, unless it needs what the target lacks.
func TestMisusedBuilderCompiles(t *testing.T) {
	functions := misused(t, 30000)
	withCompilers(t, func(t *testing.T, compiler *codegen.Compiler) {
		for _, f := range functions {
			if _, err := compiler.Compile(f); err != nil && !strings.Contains(f.String(), "pinned") {
				t.Fatalf("%v in\n%s", err, f)
			}
		}
	})
}

// On any host, random programs pass the checker, and a used compiler gives the same bytes again.
func TestRandomProgramsCompile(t *testing.T) {
	var functions []*codegen.Function
	for seed := range uint64(30) {
		p, err := randomfunc.New(seed, randomfunc.Options{})
		if err != nil {
			t.Fatal(err)
		}
		functions = append(functions, p.Functions...)
	}
	withCompilers(t, func(t *testing.T, compiler *codegen.Compiler) {
		first := make([]string, len(functions))
		for i := range 2 * len(functions) {
			k := min(i, 2*len(functions)-1-i)
			code, err := compiler.Compile(functions[k])
			switch {
			case err != nil:
				t.Fatalf("%v in\n%s", err, functions[k])
			case k == i:
				first[k] = string(code.Bytes)
			case first[k] != string(code.Bytes):
				t.Fatalf("the bytes change for\n%s", functions[k])
			}
		}
	})
}
