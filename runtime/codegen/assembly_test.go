package codegen_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// A cValue is a constant of some type, as C spells both.
type cValue struct {
	t             runtime.MVT
	cType, cValue string
}

func newCValue(t runtime.MVT, random *rand.Rand) cValue {
	switch t {
	case runtime.F32:
		return cValue{t, "float", fmt.Sprintf("%xf", float32(random.NormFloat64()))}
	case runtime.F64:
		return cValue{t, "double", fmt.Sprintf("%x", random.NormFloat64())}
	}
	return cValue{t, fmt.Sprintf("int%d_t", t.Bits()), fmt.Sprint(int64(random.Uint64()) >> (64 - t.Bits()))}
}

func joinC(values []cValue, separator string, spell func(int, cValue) string) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = spell(i, v)
	}
	return strings.Join(words, separator)
}

func cSignature(params []cValue, result cValue) codegen.Signature {
	signature := codegen.Signature{Results: []runtime.MVT{result.t}}
	for _, v := range params {
		signature.Params = append(signature.Params, v.t)
	}
	return signature
}

// C calls each of our relays, which passes its arguments backwards to C, which
// checks them. It does so twice, so that they all live across a call.
func TestCallsWithC(t *testing.T) {
	const i8, i16, i32, i64, f32, f64 = runtime.I8, runtime.I16, runtime.I32, runtime.I64, runtime.F32, runtime.F64
	all := []runtime.MVT{i8, f64, i16, f32, i32, i64}
	lists := [][]runtime.MVT{
		{i64, f64, i32, f32, i8, f64, i16, f32, i64, f64, i32, f32},
		slices.Repeat([]runtime.MVT{i32, i64, i8}, 4),
		slices.Repeat([]runtime.MVT{f32, f64}, 10),
		slices.Repeat([]runtime.MVT{i64, f64}, 20),
		slices.Repeat(all, 50), // The stack arguments are beyond a 12-bit offset.
	}
	forEachToolchain(t, func(c toolchain) {
		random, lists := rand.New(rand.NewPCG(1, 2)), slices.Clone(lists)
		for count := range 24 {
			types := make([]runtime.MVT, count+1)
			for i := range types {
				types[i] = all[random.IntN(len(all))]
			}
			lists = append(lists, types)
		}
		var functions []*codegen.Function
		var source, test strings.Builder
		for n, types := range lists {
			var args []cValue
			for _, t := range types {
				args = append(args, newCValue(t, random))
			}
			result, backwards := newCValue(all[n%len(all)], random), slices.Clone(args)
			slices.Reverse(backwards)
			functions = append(functions, c.relay(n, cSignature(args, result), cSignature(backwards, result)))

			param := func(i int, v cValue) string { return fmt.Sprintf("%s a%d", v.cType, i) }
			fmt.Fprintf(&source, "%s check%d(%s) { calls++; CHECK_ALIGNED(); %s; return %s; }\n", result.cType, n, joinC(backwards, ", ", param),
				joinC(backwards, "; ", func(i int, v cValue) string { return fmt.Sprintf("CHECK(a%d == %s)", i, v.cValue) }), result.cValue)
			fmt.Fprintf(&source, "%s relay%d(%s);\n", result.cType, n, joinC(args, ", ", param))
			fmt.Fprintf(&test, "watched_callee = relay%d; CHECK(((typeof(&relay%[1]d))call)(%s) == %s);\n",
				n, joinC(args, ", ", func(_ int, v cValue) string { return v.cValue }), result.cValue)
		}
		c.run(fmt.Sprintf(`int calls; %s void test(void) { void *volatile call = watched; %s printf("%%d calls, %%ld damaged", calls, damage); }`,
			&source, &test), fmt.Sprintf("%d calls, 0 damaged", 2*len(lists)), c.assembly(nil, functions...))
	})
}

func (c toolchain) relay(n int, own, callee codegen.Signature) *codegen.Function {
	b := codegen.NewBuilder(fmt.Sprint("relay", n), own)
	var args []codegen.Value
	for i := range slices.Backward(own.Params) {
		args = append(args, b.Param(i))
	}
	name := fmt.Sprint("check", n)
	b.Call(name, callee, args...)
	b.Return(b.CallIndirect(b.GlobalAddress(name), callee, args...)...)
	return c.finish(b)
}

// C leaves whatever it likes above a narrow member of a struct that is returned in registers.
func TestStructResultsOfC(t *testing.T) {
	functions, err := codegen.Parse(t.Name(), []byte(`func @widen(%x i64) (i64) {
		%f, %a = call @mixed(%x) (f64, i32)
		%b, %n = call @pair(%x) (i32, i64)
		%wa = sext i64 %a
		%wb = sext i64 %b
		%sum = add i64 %wa, %wb
		return %sum
	}`))
	if err != nil {
		t.Fatal(err)
	}
	forEachToolchain(t, func(c toolchain) {
		c.run(`struct mixed { double f; int i; } mixed(long x) { return (struct mixed){1, x}; }
			struct pair { int i; long n; } pair(long x) { return (struct pair){x, 1}; }
			long widen(long); void test(void) { printf("%ld", widen(0x12345678fffffffd)); }`, "-6", c.assembly(nil, functions...))
	})
}

func TestSymbolsOfASharedLibrary(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		b := codegen.NewBuilder("greet", wordFunc(0))
		stream := b.Load(runtime.I64, b.GlobalAddress("stdout"), 0)
		b.Call("fputs", wordFunc(2), b.BinaryImm(runtime.Add, b.GlobalAddress("greeting"), 4), stream)
		b.Return(b.GlobalAddress("puts"))
		c.run(`char greeting[] = "oh, hello"; void *greet(void); void test(void) { CHECK(greet() == puts); }`, "hello", c.assembly(nil, c.finish(b)))
	})
}

func TestFramesOfAnySize(t *testing.T) {
	sizes := []int{16, 112, 128, 496, 512, 4096, 4112, 1 << 20, 1<<20 + 2040, 1<<30 - 64}
	for size := 1976; size <= 2072; size += 8 {
		sizes = append(sizes, size)
	}
	forEachToolchain(t, func(c toolchain) {
		var functions []*codegen.Function
		source := `long swap(long *low, long *high) { CHECK_ALIGNED(); CHECK((long)low % 16 == 0); long x = *low; *low = *high; *high = x; return 0; }
			void test(void) { long (*volatile call)() = (void *)watched;`
		for _, size := range sizes {
			// The last two arguments are on the stack, and the second slot is beyond the first.
			b := codegen.NewBuilder(fmt.Sprint("frame", size), wordFunc(10))
			low, high := b.FrameIndex(b.NewSlot(size, 16)), b.FrameIndex(b.NewSlot(24, 8))
			b.Store(b.Param(8), low, 0)
			b.Store(b.Param(0), low, int64(size-8))
			b.Store(b.Param(9), high, 16)
			b.Call("swap", wordFunc(2), low, b.BinaryImm(runtime.Add, high, 16))
			difference := b.Binary(runtime.Sub, b.Load(runtime.I64, low, 0), b.Load(runtime.I64, high, 16))
			b.Return(b.Binary(runtime.Add, b.Binary(runtime.Mul, difference, b.Param(1)), b.Load(runtime.I64, low, int64(size-8))))
			functions = append(functions, c.finish(b))
			source += fmt.Sprintf("long frame%d(); watched_callee = frame%[1]d; CHECK(call(7L, 10L, 0L, 0L, 0L, 0L, 0L, 0L, 100L, 123L) == 237);\n", size)
		}
		c.run(source+`printf("%ld damaged", damage); }`, "0 damaged", c.assembly(nil, functions...))
	})
}

// chain returns a function that adds 1 to what next gives, called both by name and by address.
func (c toolchain) chain(name, next string) *codegen.Function {
	b := codegen.NewBuilder(name, wordFunc(1))
	byName, byAddress := b.NewBlock(), b.NewBlock()
	b.Branch(b.SetCC(runtime.SetEQ, b.Param(0), b.Constant(runtime.I64, 0)), byName, byAddress)
	b.SetBlock(byName)
	b.Return(b.BinaryImm(runtime.Add, b.Call(next, wordFunc(1), b.Param(0))[0], 1))
	b.SetBlock(byAddress)
	b.Return(b.BinaryImm(runtime.Add, b.CallIndirect(b.GlobalAddress(next), wordFunc(1), b.Param(0))[0], 1))
	return c.finish(b)
}

func TestNamesStayText(t *testing.T) {
	names := []string{
		"first", "a b", " a", "a;nop", "a#b", "a,b", "a/*b", "a//b", "a:b", "a+1", "a-b", "(a)", "a(%rip)", "*a", "a=1", "a'b", "{a}", "[a]",
		"a%hi(a)", "$1", "a$", "1f", "0", "rax", "a0", "ra", "zero", "nop", "é世", "a.b", "a_1", "a%s%d", "labs",
	}
	forEachToolchain(t, func(c toolchain) {
		var functions []*codegen.Function
		for i, next := range names[1:] {
			functions = append(functions, c.chain(names[i], next))
		}
		c.run(`long first(long); void test(void) { printf("%ld %ld", first(0), first(-100)); }`,
			fmt.Sprint(len(functions), 100+len(functions)), c.assembly(nil, functions...))

		for _, name := range []string{"a\nnop", `a"b`, `a\`, "a@plt", "%rax", ".text", ".Lfirst_1", "."} {
			for _, f := range []*codegen.Function{c.chain(name, "f"), c.chain("f", name)} {
				if _, err := c.compiler(nil).AppendAsm(nil, f); err == nil || !strings.Contains(err.Error(), "cannot be written as assembly") {
					c.Errorf("the name %q gives the error %v", name, err)
				}
			}
		}
		if _, err := c.compiler(nil).AppendAsm(nil, functions[0], functions[0]); err == nil {
			c.Error("a function may be defined twice")
		}
	})
}

// mixer has a loop, a jump table, a trap, constants in the pool, and a call of itself.
func (c toolchain) mixer(name string, cases int) *codegen.Function {
	b := codegen.NewBuilder(name, wordFunc(1))
	count, sum := b.NewVariable(runtime.I64), b.NewVariable(runtime.F64)
	loop, done := b.NewBlock(), b.NewBlock()
	b.Set(count, b.Param(0))
	b.Jump(loop)
	var table []codegen.Block
	for i := range cases {
		table = append(table, b.NewBlock())
		b.SetBlock(table[i])
		b.Set(sum, b.Binary(runtime.FAdd, b.Get(sum), b.ConstantFP(runtime.F64, float64(i)+0.3)))
		b.Set(count, b.BinaryImm(runtime.Sub, b.Get(count), 1))
		b.Jump(loop)
	}
	b.SetBlock(loop)
	b.Switch(b.Get(count), table, done)
	b.SetBlock(done)
	b.Return(b.Call(name, wordFunc(1), b.Binary(runtime.SDiv, b.Convert(runtime.Bitcast, runtime.I64, b.Get(sum)), b.Param(0)))...)
	return c.finish(b)
}

func TestTextMeansTheSameAsBytes(t *testing.T) {
	forEachToolchain(t, func(c toolchain) {
		functions := []*codegen.Function{c.mixer("small", 5), c.mixer("medium", 40), c.mixer("large", 400)}
		for _, guard := range []*codegen.Guard{nil, c.guard()} {
			ours := c.link(0, nil, c.compile(guard, functions...)...)
			image := c.file("image", nil)
			testenv.Run(c, c.prefix+"objcopy", "-O", "binary", "-j", ".text", c.gcc("-nostdlib", "-e", "small", c.assembly(guard, functions...)), image)
			theirs, err := os.ReadFile(image)
			c.must(err)
			if !bytes.Equal(bytes.TrimRight(ours, "\x00"), bytes.TrimRight(theirs, "\x00")) {
				c.Errorf("with the guard %v, our %d bytes differ from the %d of as", guard, len(ours), len(theirs))
			}
		}
	})
}
