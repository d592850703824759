package codegen_test

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/tdgo/tdgo/internal/test/randomfunc"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/host"
)

// memoizer returns a compiler with one pinned register, which counts the DAGs that it builds.
func memoizer(t *testing.T, name string, dags *int) *codegen.Compiler {
	target, err := host.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	compiler, err := codegen.NewCompiler(target, codegen.Options{
		Memoize: true, Pinned: target.Convention().CalleeSaved[:1],
		Inspect: func(stage codegen.Stage, _ runtime.Block, _ *runtime.DAG) {
			if stage == codegen.Built {
				*dags++
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return compiler
}

func TestMemoizedCodeDoesNotDependOnWhatCameBefore(t *testing.T) {
	for _, name := range []string{"riscv", "x86"} {
		var warmDAGs, freshDAGs int
		warm := memoizer(t, name, &warmDAGs)
		for seed := range uint64(25) {
			p, err := randomfunc.New(seed, randomfunc.Options{Pinned: 1})
			if err != nil {
				t.Fatal(err)
			}
			fresh := memoizer(t, name, &freshDAGs)
			for _, f := range p.Functions {
				want, err := fresh.Compile(f)
				if err != nil {
					t.Fatal(err)
				}
				if got, err := warm.Compile(f); err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s, seed %d: %s differs; the error is %v", name, seed, f.Name(), err)
				}
			}
		}
		if warmDAGs >= freshDAGs {
			t.Errorf("%s: one compiler built %d DAGs, and a new one for each program %d", name, warmDAGs, freshDAGs)
		}
	}
}

func TestMemoizeKeepsNames(t *testing.T) {
	var dags int
	compiler := memoizer(t, "x86", &dags)
	for i, callee := range []string{"first", "second"} {
		b := codegen.NewBuilder("f", codegen.Signature{Params: []runtime.MVT{runtime.I64}})
		tag, code := runtime.Tag(100+i), codegen.FirstUserTrap+codegen.TrapCode(i)
		b.SetTag(tag)
		b.TrapIf(b.SetCC(runtime.SetEQ, b.Param(0), b.Constant(runtime.I64, 7)), code)
		b.Call(callee, codegen.Signature{})
		b.Return()
		f, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		dags = 0
		got, err := compiler.Compile(f)
		if err != nil {
			t.Fatal(err)
		}
		if got.Relocations[0].Symbol != callee || got.Traps[0].Tag != tag || got.Traps[0].Code != code {
			t.Errorf("the call of %s has the relocations %v and the traps %v", callee, got.Relocations, got.Traps)
		}
		if isRepeat := i > 0; isRepeat != (dags == 0) {
			t.Errorf("the call of %s took %d DAGs", callee, dags)
		}
	}
}

// The memo grows, gives entries up and starts afresh, and must then find nothing stale.
func TestMemoizeOutlastsAFullMemo(t *testing.T) {
	const functions, terms = 2600, 28 // Their steps are more than the memo keeps.
	var dags int
	compiler := memoizer(t, "x86", &dags)
	compile := func(n int64) []byte {
		b := codegen.NewBuilder("f", codegen.Signature{Params: []runtime.MVT{runtime.I64}, Results: []runtime.MVT{runtime.I64}})
		sum := b.Param(0)
		for range terms {
			sum = b.BinaryImm(runtime.Add, sum, 1000+n)
		}
		b.Return(sum)
		f, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		code, err := compiler.Compile(f)
		if err != nil {
			t.Fatal(err)
		}
		if total := binary.LittleEndian.AppendUint32(nil, uint32(terms*(1000+n))); !bytes.Contains(code.Bytes, total) {
			t.Fatalf("function %d is %x, which does not add %x", n, code.Bytes, total)
		}
		return code.Bytes
	}
	var first [functions][]byte
	for n := range first {
		first[n] = compile(int64(n))
	}
	for _, again := range []struct{ n, dags int }{{functions - 1, 0}, {0, 1}, {0, 0}} {
		dags = 0
		if got := compile(int64(again.n)); !bytes.Equal(got, first[again.n]) || dags != again.dags {
			t.Errorf("function %d took %d DAGs, not %d; it is %x, and was %x", again.n, dags, again.dags, got, first[again.n])
		}
	}
}
