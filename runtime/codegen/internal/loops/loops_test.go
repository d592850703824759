package loops_test

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/runtime/codegen/internal/ir"
	"github.com/tdgo/tdgo/runtime/codegen/internal/irtext"
	"github.com/tdgo/tdgo/runtime/codegen/internal/loops"
)

var functions = flag.Int("functions", 500, "how many random functions to try")

const i64 = runtime.I64

func parse(t *testing.T, text string) *ir.Function {
	t.Helper()
	parsed, err := irtext.Parse("test", []byte(text), nil)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return parsed[0]
}

// loopOperations lists what the loops of f do, but for constants.
func loopOperations(f *ir.Function) string {
	var names []string
	for _, b := range f.Blocks {
		for _, in := range f.Instrs[b.Body:b.Terminator()] {
			if b.LoopDepth > 0 && in.Op != runtime.Constant {
				names = append(names, ir.OpName(in.Op))
			}
		}
	}
	return strings.Join(names, " ")
}

func TestWhatIsLeftInTheLoop(t *testing.T) {
	const element = "%o = mul i64 %i, %four; %a = add i64 %p, %o; "
	for _, test := range []struct {
		name, body string
		maxScale   int64
		want       string
	}{
		{"an index", element + "store i64 %i, %a", 0, "store add setcc add"},
		{"an index that the access scales", element + "store i64 %i, %a", 8, "mul add store add setcc"},
		{"an index of bytes", "%a = add i64 %p, %i; store i8 %i, %a", 0, "add store add setcc"},
		{"a stride", "%o = mul i64 %i, %n; %a = add i64 %p, %o; store i8 %i, %a", 0, "store add setcc add"},
		{"neighbours", element + "%j = sub i64 %i, %one; %q = mul i64 %j, %four; %b = add i64 %p, %q; %x = load i32 %b; store i32 %x, %a",
			0, "load store add setcc add"},
		{"an invariant", "%x = mul i64 %n, %n; %y = xor i64 %x, %p; store i64 %y, %p", 0, "store add setcc"},
		{"a division, which may trap", "%x = udiv i64 %p, %n; store i64 %x, %p", 0, "udiv store add setcc"},
		{"a call", element + "store i64 %i, %a; call @g()", 0, "mul add store call add setcc"},
		{"a rare access", "%rare = setcc i1 seteq %i, %four; branch %rare, then, join; then:; " + element + "store i64 %i, %a; jump join; join:",
			0, "setcc mul add store add setcc"},
	} {
		f := parse(t, strings.ReplaceAll(`func @f(%p i64, %n i64) {
			%one = const i64 1; %four = const i64 4; jump top(%one)
			top(%i i64):; `+test.body+`
			%next = add i64 %i, %one; %more = setcc i1 setlt %next, %n; branch %more, top(%next), done
			done:; return
		}`, ";", "\n"))
		improver := loops.Improver{Machine: loops.Machine{Registers: 32, MaxScale: test.maxScale}}
		if got := loopOperations(improver.Improve(f)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// A generator builds loops whose addresses are sums and products of counters and invariants.
type generator struct {
	*codegen.Builder
	*rand.Rand
	total  codegen.Variable
	values []codegen.Value // small ones, which dominate the current block
}

const memoryBase, memorySize = 1 << 32, 1 << 15

func (g *generator) small() codegen.Value { return g.Constant(i64, g.Int64N(9)-3) }

func (g *generator) expression(depth int) codegen.Value {
	if depth == 0 {
		if g.IntN(4) == 0 {
			return g.small()
		}
		return g.values[max(g.IntN(len(g.values)), g.IntN(len(g.values)))]
	}
	x, y := g.expression(depth-1), g.expression(g.IntN(depth))
	if g.IntN(3) == 0 {
		x, y = y, x
	}
	op := []runtime.Opcode{runtime.Add, runtime.Add, runtime.Sub, runtime.Mul, runtime.Mul, runtime.Shl, runtime.Xor}[g.IntN(7)]
	if op == runtime.Shl {
		return g.BinaryImm(op, x, g.Int64N(4))
	}
	return g.Binary(op, x, y)
}

func (g *generator) absorb(v codegen.Value) {
	g.Set(g.total, g.Binary(runtime.Add, g.BinaryImm(runtime.Mul, g.Get(g.total), 31), v))
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(3) {
		address, offset := g.Binary(runtime.Add, g.Param(0), g.expression(g.IntN(4))), g.Int64N(3)*g.Int64N(2000)
		switch kind := g.IntN(8); {
		case kind < 3 && depth > 0:
			g.loop(depth - 1)
		case kind == 3 && depth > 0:
			then, join := g.NewBlock(), g.NewBlock()
			g.Branch(g.SetCC(runtime.SetLT, g.expression(1), g.small()), then, join)
			g.SetBlock(then)
			g.statements(0)
			g.Jump(join)
			g.SetBlock(join)
		case kind == 4:
			g.Store(address, address, offset)
		case kind == 5:
			g.TruncStore(g.expression(2), address, offset, runtime.I16)
		default:
			g.absorb(g.ExtLoad(i64, address, offset, runtime.I32, runtime.SignExt))
		}
	}
}

func (g *generator) loop(depth int) {
	outer, step := len(g.values), g.expression(g.IntN(2))
	top, done := g.NewBlock(i64, i64), g.NewBlock()
	g.Jump(top, g.Constant(i64, 0), g.expression(0))
	g.SetBlock(top)
	i, j := g.BlockParam(top, 0), g.BlockParam(top, 1)
	nextI, nextJ := g.BinaryImm(runtime.Add, i, 1), g.Binary([]runtime.Opcode{runtime.Add, runtime.Sub, runtime.Xor}[g.IntN(3)], j, step)
	g.values = append(g.values, nextJ, j, i)
	more, testsFirst := g.SetCC(runtime.SetLT, i, g.Param(1)), g.IntN(2) == 0
	if testsFirst {
		body := g.NewBlock()
		g.Branch(more, body, done)
		g.SetBlock(body)
	}
	if g.statements(depth); testsFirst {
		g.Jump(top, nextI, nextJ)
	} else {
		g.BranchWith(more, codegen.Edge{Block: top, Args: []codegen.Value{nextI, nextJ}}, codegen.Edge{Block: done})
	}
	g.SetBlock(done)
	g.values = g.values[:outer+g.IntN(2)]
}

func randomFunction(t *testing.T, seed int) string {
	b := codegen.NewBuilder("f", codegen.Signature{Params: []runtime.MVT{i64, i64, i64}, Results: []runtime.MVT{i64}})
	g := generator{b, rand.New(rand.NewPCG(uint64(seed), 0)), b.NewVariable(i64), []codegen.Value{b.Param(1), b.Param(2)}}
	g.loop(g.IntN(3))
	g.statements(1)
	b.Return(b.Get(g.total))
	f, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return f.String()
}

// interpret returns a function's results and memory. An access beyond the memory ends it early, with no result.
func interpret(t *testing.T, text string) ([]uint64, []byte) {
	parsed, err := codegen.Parse("test", []byte(text))
	memory := make([]byte, memorySize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(memory)
	var in codegen.Interpreter
	if err := errors.Join(err, in.Define(parsed...), in.Map(memoryBase, memory)); err != nil {
		t.Fatal(err)
	}
	results, _ := in.Call(t.Context(), "f", memoryBase+memorySize/2, 3, 5)
	return results, memory
}

func TestRandomLoopsMeanTheSame(t *testing.T) {
	var improver loops.Improver
	compared := 0
	for seed := range *functions {
		improver.Machine = loops.Machine{Registers: 8 << (seed % 3), MaxScale: int64(seed % 2 * 8)}
		f := parse(t, randomFunction(t, seed))
		before := irtext.Print(f, nil)
		improved := improver.Improve(f)
		if err := ir.Verify(improved); err != nil || irtext.Print(f, nil) != before {
			t.Fatalf("seed %d: the result is malformed (%v), or the original has changed:\n%s", seed, err, before)
		}
		if improved == f {
			continue
		}
		after := irtext.Print(improved, nil)
		want, wantMemory := interpret(t, before)
		if got, gotMemory := interpret(t, after); !slices.Equal(got, want) || !bytes.Equal(gotMemory, wantMemory) {
			t.Fatalf("seed %d: got %v, want %v, or the memory differs:\n%s\n%s", seed, got, want, before, after)
		}
		compared += len(want)
	}
	if compared < *functions/2 {
		t.Errorf("only %d of %d functions changed and ran to their end", compared, *functions)
	}
}
