package codegen_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

func ExampleBuilder() {
	i64 := []runtime.MVT{runtime.I64}
	b := codegen.NewBuilder("factorial", codegen.Signature{Params: i64, Results: i64})
	n, product := b.NewVariable(runtime.I64), b.NewVariable(runtime.I64)
	test, body, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Set(n, b.Param(0))
	b.Set(product, b.Constant(runtime.I64, 1))
	b.Jump(test)

	b.SetBlock(test)
	b.Branch(b.SetCC(runtime.SetGT, b.Get(n), b.Constant(runtime.I64, 1)), body, done)

	b.SetBlock(body)
	b.Set(product, b.Binary(runtime.Mul, b.Get(product), b.Get(n)))
	b.Set(n, b.BinaryImm(runtime.Sub, b.Get(n), 1))
	b.Jump(test)

	b.SetBlock(done)
	b.Return(b.Get(product))

	f, err := b.Finish()
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(f)
	// Output:
	// func @factorial(%1 i64) (i64) !0 {
	// 	%2 = const i64 1
	// 	jump b1(%1, %2)
	// b1(%4 i64, %5 i64):
	// 	%6 = const i64 1
	// 	%7 = setcc i1 setgt %4, %6
	// 	branch %7, b2, b3
	// b2:
	// 	%9 = mul i64 %5, %4
	// 	%10 = const i64 1
	// 	%11 = sub i64 %4, %10
	// 	jump b1(%11, %9)
	// b3:
	// 	return %5
	// }
}

func TestABlockCanBeLeftAndTakenUpAgain(t *testing.T) {
	b := codegen.NewBuilder("f", wordFunc(1))
	body, exit := b.NewBlock(), b.NewBlock(runtime.I64)
	b.Jump(body)
	b.SetBlock(body)
	left := b.Block()
	b.SetBlock(exit)
	b.Return(b.BlockParam(exit, 0))
	if b.SetBlock(left); left != body || b.Ended() {
		t.Fatalf("the block that was left is %d, not the unended %d", left, body)
	}
	b.Jump(exit, b.Param(0))
	if _, err := b.Finish(); err != nil {
		t.Error(err)
	}
}

func TestBuilderMistakes(t *testing.T) {
	const i, p, x, c = 1, 2, 3, 4 // the parameters
	signature := codegen.Signature{Params: []runtime.MVT{runtime.I32, runtime.I64, runtime.F64, runtime.I1}}
	type B = *codegen.Builder
	for want, mistake := range map[string]func(B){
		"add (i32, i64) to i32: it takes two integers": func(b B) { b.Binary(runtime.Add, i, p) },
		"fadd (i32, i32) to i32":                       func(b B) { b.Binary(runtime.FAdd, i, i) },
		"operand 2 of add is not a value":              func(b B) { b.Binary(runtime.Add, i, 999) },
		"operand 1 of add is not a value":              func(b B) { b.Binary(runtime.Add, 0, i) },
		"load is not an operation on 1 values":         func(b B) { b.Unary(runtime.Load, p) },
		"takes an integer, not a value of type f64":    func(b B) { b.BinaryImm(runtime.Add, x, 1) },
		"must be an integer that fits":                 func(b B) { b.Constant(runtime.I8, 256) },
		"must be a float":                              func(b B) { b.ConstantFP(runtime.I32, 1) },
		"sext (i64) to i32":                            func(b B) { b.Convert(runtime.SignExtend, runtime.I32, p) },
		"a narrower type":                              func(b B) { b.SignExtendInReg(i, runtime.I32) },
		"add does not check":                           func(b B) { b.Checked(runtime.Add, i, i) },
		"a condition for that type":                    func(b B) { b.SetCC(runtime.SetOLT, i, i) },
		"select (i32, i32, i32)":                       func(b B) { b.Select(i, i, i) },
		"load (i32) to i32":                            func(b B) { b.Load(runtime.I32, i, 0) },
		"may truncate an integer":                      func(b B) { b.TruncStore(x, p, 0, runtime.F32) },
		"has an ordering":                              func(b B) { b.AtomicLoad(runtime.I32, p, runtime.NotAtomic) },
		"does not acquire":                             func(b B) { b.AtomicStore(i, p, runtime.Acquire) },
		"add does not read, modify":                    func(b B) { b.Atomic(runtime.Add, p, i, runtime.Acquire) },
		"needs a slot":                                 func(b B) { b.FrameIndex(0) },
		"limit of 1 GiB":                               func(b B) { b.NewSlot(1<<29, 1); b.NewSlot(1<<29+1, 1) },
		"has a zero byte":                              func(b B) { b.GlobalAddress("a\x00") },
		"a number below 32":                            func(b B) { b.ReadPinned(-1) },
		"the call of g passes (i32) for (i32, i64":     func(b B) { b.Call("g", signature, i) },
		"the address must be an i64":                   func(b B) { b.CallIndirect(i, codegen.Signature{}) },
		"limited to 4096 parameters":                   func(b B) { b.Call("g", codegen.Signature{Results: make([]runtime.MVT, 4097)}) },
		"cannot have the type ch":                      func(b B) { b.NewBlock(runtime.Chain) },
		"type i32 cannot be set to a value of type f6": func(b B) { b.Set(b.NewVariable(runtime.I32), x) },
		"no variable 0":                                func(b B) { b.Get(0) },
		"no block 5":                                   func(b B) { b.Jump(5) },
		"none with the index 4":                        func(b B) { b.Param(4) },
		"the entry block cannot be":                    func(b B) { b.Jump(codegen.Entry) },
		"branch (i32): it takes an i1":                 func(b B) { b.Branch(i, b.NewBlock(), b.NewBlock()) },
		"switch (f64)":                                 func(b B) { b.Switch(x, nil, b.NewBlock()) },
		"the function returns (), not (i32)":           func(b B) { b.Return(i) },
		"already ended with trap":                      func(b B) { b.Trap(codegen.FirstUserTrap); b.TrapIf(c, codegen.FirstUserTrap) },
		"block 1 can be reached, but does not end":     func(b B) { b.Jump(b.NewBlock()) },
		"() is passed to a block that takes (i8)":      func(b B) { next := b.NewBlock(runtime.I8); b.Jump(next); b.SetBlock(next); b.Return() },
		"without passing its definition": func(b B) {
			v := b.NewVariable(runtime.I8)
			b.Set(v, b.BlockParam(b.NewBlock(runtime.I8), 0))
			b.TrapIf(b.Convert(runtime.Truncate, runtime.I1, i), codegen.FirstUserTrap)
			b.Set(v, b.Constant(runtime.I8, 0))
			b.Return()
		},
	} {
		b := codegen.NewBuilder("f", signature)
		b.SetTag(42)
		mistake(b)
		b.SetTag(43)
		_, err := b.Finish()
		if got := (*runtime.BuildError)(nil); !errors.As(err, &got) || got.Tag != 42 || !strings.Contains(got.Message, want) {
			t.Errorf("got %v, want tag 42 and %q", err, want)
		}
	}
}

// misuse calls a Builder's methods at random, with arguments that are often wrong.
func misuse(b *codegen.Builder, r *rand.Rand) {
	n := func() int { return r.IntN(6) - r.IntN(2) }
	t := func() runtime.MVT { return runtime.I1 + runtime.MVT(r.IntN(8)) }
	v := func() codegen.Value { return codegen.Value(r.IntN(2+r.IntN(16)) - r.IntN(16)/15) }
	block := func() codegen.Block { return codegen.Block(n()) }
	op := func() runtime.Opcode { return runtime.Opcode(r.IntN(int(runtime.FirstTargetNode) + 2)) }
	order := func() runtime.Ordering { return runtime.Ordering(n()) }
	calls := []func(){
		func() { b.Node(op(), t(), []codegen.Value{v(), v(), v(), v()}[:r.IntN(5)]...) },
		func() { b.Binary(op(), v(), v()) },
		func() { b.Checked(op(), v(), v()) },
		func() { b.ConstantBits(t(), r.Uint64()) },
		func() { b.SetCC(runtime.CondCode(r.IntN(22)), v(), v()) },
		func() { b.ExtLoad(t(), v(), r.Int64()>>r.IntN(64), t(), runtime.Extension(n())) },
		func() { b.TruncStore(v(), v(), 0, t()) },
		func() { b.Atomic(op(), v(), v(), order()) },
		func() { b.AtomicCmpSwap(v(), v(), v(), order()) },
		func() { b.Fence(order()) },
		func() { b.FrameIndex(b.NewSlot(n(), n()) + runtime.Slot(n()/4)) },
		func() { b.WritePinned(n(), b.ReadPinned(n())) },
		func() {
			b.CallIndirect(v(), codegen.Signature{Params: []runtime.MVT{t()}, Results: []runtime.MVT{t()}}, v())
		},
		func() { b.NewBlock([]runtime.MVT{t()}[:r.IntN(2)]...) },
		func() { b.Set(b.NewVariable(t()), b.Get(codegen.Variable(n()))) },
		func() { b.BlockParam(block(), n()) },
		func() { b.Jump(block(), []codegen.Value{v()}[:r.IntN(2)]...); b.SetBlock(block()) },
		func() { b.Branch(v(), block(), block()); b.SetBlock(block()) },
		func() { b.Switch(v(), []codegen.Block{block(), block()}, block()); b.SetBlock(block()) },
		func() { _, _ = b.Finish() },
	}
	for range 1 + r.IntN(3) {
		calls[r.IntN(len(calls))]()
	}
	if !b.Ended() {
		b.Return()
	}
}

// misused returns the functions that come of misusing a Builder.
func misused(t *testing.T, attempts uint64) (functions []*codegen.Function) {
	for seed := range attempts {
		b := new(codegen.Builder)
		if seed%100 != 0 {
			b.Reset("f", codegen.Signature{Params: []runtime.MVT{runtime.I64, runtime.I64, runtime.I1, runtime.I32, runtime.F32}})
			for range 3 {
				block := b.NewBlock()
				b.SetBlock(block)
				b.Return()
			}
			b.SetBlock(codegen.Entry)
		}
		misuse(b, rand.New(rand.NewPCG(seed, 0)))
		if f, err := b.Finish(); err == nil {
			functions = append(functions, f)
		} else if !errors.As(err, new(*runtime.BuildError)) {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	return functions
}

func TestMisusedBuilder(t *testing.T) {
	functions := misused(t, 30000)
	if len(functions) < 100 {
		t.Errorf("only %d functions are well formed", len(functions))
	}
	for _, f := range functions {
		var in codegen.Interpreter
		if err := in.Define(mustParse(t, f.String())...); err != nil {
			t.Fatal(err)
		}
		if got := interpreted(t.Context(), &in, "f", 0, 1, 1, 1, 1); got != "[]" && !strings.Contains(got, "in f at tag") {
			t.Errorf("%s: %s", f, got)
		}
	}
}

// Variables must act as Go's do, on any graph and in any order of building.
func TestVariables(t *testing.T) {
	type assignment struct{ to, from, add int } // a negative from is 0
	type node struct {
		assignments []assignment
		test        int
		next        []int
	}
	const variables, steps = 5, 30
	var b codegen.Builder
	var f codegen.Function
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := make([]node, 1+r.IntN(12))
		for i := range nodes {
			for range r.IntN(4) {
				nodes[i].assignments = append(nodes[i].assignments, assignment{r.IntN(variables), r.IntN(variables+2) - 2, r.IntN(2) * r.IntN(9)})
			}
			for range 1 + r.IntN(3) {
				nodes[i].next = append(nodes[i].next, r.IntN(len(nodes)))
			}
			nodes[i].test = r.IntN(variables)
		}

		var state [variables]uint64
		want := uint64(0)
		for at, step := 0, steps; step > 0; step-- {
			for _, a := range nodes[at].assignments {
				state[a.to] = state[max(a.from, 0)]*uint64(min(max(a.from+1, 0), 1)) + uint64(a.add)
			}
			want = want*31 + state[nodes[at].test]
			at = nodes[at].next[(want+uint64(step))%uint64(len(nodes[at].next))]
		}

		b.Reset("f", codegen.Signature{Results: []runtime.MVT{runtime.I64}})
		var vars []codegen.Variable
		for range variables + 2 {
			vars = append(vars, b.NewVariable(runtime.I64))
		}
		hash, left := vars[variables], vars[variables+1]
		var blocks []codegen.Block
		for range nodes {
			blocks = append(blocks, b.NewBlock())
		}
		b.Set(left, b.Constant(runtime.I64, steps))
		b.Jump(blocks[0])
		done := b.NewBlock()
		b.SetBlock(done)
		b.Return(b.Get(hash))
		for _, i := range r.Perm(len(nodes)) {
			for _, a := range nodes[i].assignments {
				b.SetBlock(blocks[i])
				value := b.Constant(runtime.I64, int64(a.add))
				if a.from >= 0 && a.add == 0 {
					value = b.Get(vars[a.from])
				} else if a.from >= 0 {
					value = b.Binary(runtime.Add, b.Get(vars[a.from]), value)
				}
				if b.Set(vars[a.to], value); r.IntN(4) == 0 {
					b.SetBlock(done)
				}
			}
			b.SetBlock(blocks[i])
			b.Set(hash, b.Binary(runtime.Add, b.BinaryImm(runtime.Mul, b.Get(hash), 31), b.Get(vars[nodes[i].test])))
			index := b.BinaryImm(runtime.URem, b.Binary(runtime.Add, b.Get(hash), b.Get(left)), int64(len(nodes[i].next)))
			b.Set(left, b.BinaryImm(runtime.Sub, b.Get(left), 1))
			var table []codegen.Block
			for _, next := range nodes[i].next {
				table = append(table, blocks[next])
			}
			b.Switch(b.Select(b.SetCC(runtime.SetEQ, b.Get(left), b.Constant(runtime.I64, 0)), b.Constant(runtime.I64, -1), index), table, done)
		}
		var in codegen.Interpreter
		if err := errors.Join(b.FinishInto(&f), in.Define(&f)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got, err := in.Call(t.Context(), "f"); err != nil || !slices.Equal(got, []uint64{want}) {
			t.Fatalf("seed %d: got %v, %v, want %d\n%s", seed, got, err, want, &f)
		}
		// No parameter is trivial or dead, so a second pass changes nothing.
		if again := textOf(mustParse(t, f.String())); again != f.String() {
			t.Fatalf("seed %d:\n%s reads back as\n%s", seed, &f, again)
		}
	}
}

// BenchmarkBuilder builds shapes on which simpler ways to SSA form are quadratic.
func BenchmarkBuilder(b *testing.B) {
	for _, shape := range []string{"ladder", "nest", "dispatch", "locals"} {
		for _, n := range []int{5000, 50000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				var builder codegen.Builder
				var f codegen.Function
				for b.Loop() {
					buildShape(&builder, shape, n)
					if err := builder.FinishInto(&f); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/block")
			})
		}
	}
}

func buildShape(b *codegen.Builder, shape string, n int) {
	i64 := []runtime.MVT{runtime.I64}
	b.Reset(shape, codegen.Signature{Params: i64, Results: i64})
	blocks, vars := make([]codegen.Block, n+1), make([]codegen.Variable, 8)
	if shape == "locals" {
		vars = make([]codegen.Variable, n/2)
	}
	for i := range blocks {
		blocks[i] = b.NewBlock()
	}
	for i := range vars {
		vars[i] = b.NewVariable(runtime.I64)
		b.Set(vars[i], b.Param(0))
	}
	b.Jump(blocks[0])
	for i := range n {
		b.SetBlock(blocks[i])
		x := b.Binary(runtime.Add, b.Get(vars[i%len(vars)]), b.Get(vars[(i+1)%len(vars)]))
		b.Set(vars[(i+2)%len(vars)], x)
		condition, next := b.SetCC(runtime.SetLT, x, b.Param(0)), blocks[i+1]
		switch {
		case shape == "ladder" && i < n/2:
			b.Branch(condition, next, blocks[n/2+i])
		case shape == "nest" && i >= n/2:
			b.Branch(condition, blocks[n-1-i], next)
		case shape == "dispatch" && i == 0:
			b.Switch(x, blocks[1:], next)
		case shape == "dispatch", i == n-1:
			b.Branch(condition, blocks[0], next)
		default:
			b.Jump(next)
		}
	}
	b.SetBlock(blocks[n])
	b.Return(b.Get(vars[0]))
}

func TestForgottenJumpFromTheEntry(t *testing.T) {
	b := codegen.NewBuilder("f", codegen.Signature{})
	b.SetBlock(b.NewBlock())
	b.Return()
	if _, err := b.Finish(); err == nil || !strings.Contains(err.Error(), "the entry block does not end") {
		t.Errorf("got %v", err)
	}
}
