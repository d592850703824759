package codegen_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/codegen"
)

// Each relay takes the results of a C function and gives them to C, backwards.
// Six arguments leave System V no register for the last when the results are in memory.
func TestResultsAreAStructOfC(t *testing.T) {
	all := []runtime.MVT{runtime.I1, runtime.I8, runtime.I16, runtime.I32, runtime.I64, runtime.F32, runtime.F64}
	lists := [][]runtime.MVT{all, all[:3], {runtime.F32, runtime.F32, runtime.F32}, {runtime.F64, runtime.F64, runtime.I64}}
	for _, first := range all {
		for _, second := range all {
			lists = append(lists, []runtime.MVT{first, second})
		}
	}
	forEachToolchain(t, func(c toolchain) {
		random := rand.New(rand.NewPCG(3, 4))
		var functions []*codegen.Function
		var source, test strings.Builder
		for n, types := range lists {
			theirs, ours := wordFunc(6), wordFunc(6)
			theirs.Results, ours.Results = types, nil
			var given, returned []cValue
			for _, t := range types {
				v := newCValue(t, random)
				if t == runtime.I1 {
					v.cType, v.cValue = "_Bool", fmt.Sprint(random.IntN(2))
				}
				given, returned, ours.Results = append(given, v), append([]cValue{v}, returned...), append([]runtime.MVT{t}, ours.Results...)
			}
			b := codegen.NewBuilder(fmt.Sprint("relay", n), ours)
			var args, results []codegen.Value
			for i := range ours.Params {
				args = append(args, b.Param(i))
			}
			for _, v := range b.Call(fmt.Sprint("give", n), theirs, args...) {
				results = append([]codegen.Value{v}, results...)
			}
			b.Return(results...)
			functions = append(functions, c.finish(b))

			member := func(i int, v cValue) string { return fmt.Sprintf("_Alignas(8) %s m%d;", v.cType, i) }
			fmt.Fprintf(&source, "struct s%d { %s } give%[1]d(SIX) { CHECK(a == 1 && f == 6); return (struct s%[1]d){%[3]s}; }\n",
				n, joinC(given, " ", member), joinC(given, ", ", func(_ int, v cValue) string { return v.cValue }))
			fmt.Fprintf(&source, "struct r%d { %s } relay%[1]d(SIX);\n", n, joinC(returned, " ", member))
			fmt.Fprintf(&test, "{ struct r%d r = relay%[1]d(1, 2, 3, 4, 5, 6); %s }\n", n,
				joinC(returned, " ", func(i int, v cValue) string { return fmt.Sprintf("CHECK(r.m%d == %s);", i, v.cValue) }))
		}
		if c.name == "x86" {
			// The hidden argument comes back.
			test.WriteString("struct r0 r; void *(*volatile hidden)(void *, SIX) = (void *)relay0; CHECK(hidden(&r, 1, 2, 3, 4, 5, 6) == &r);")
		}
		c.run(fmt.Sprintf("#define SIX long a, long b, long c, long d, long e, long f\n%s void test(void) { %s printf(\"done\"); }", &source, &test),
			"done", c.assembly(nil, functions...))
	})
}

// C declares wider types than the functions have, and so sees the bits above each value.
func TestTheBitsAboveANarrowValue(t *testing.T) {
	functions := mustParse(t, `func @narrow(%x i64) (i32) {
		%b = trunc i1 %x
		%c = trunc i8 %x
		%s = trunc i16 %x
		%i = trunc i32 %x
		%f = bitconvert f32 %i
		%zero = const f32 0
		call @show(%b, %c, %s, %i, %f, %zero, %x, %x, %x, %x, %b, %c, %s, %i)
		return %i
	}
	func @widen(%b i1, %c i8, %s i16) (i64) {
		%wb = zext i64 %b
		%wc = sext i64 %c
		%ws = zext i64 %s
		%part = add i64 %wb, %wc
		%sum = add i64 %part, %ws
		return %sum
	}`)
	forEachToolchain(t, func(c toolchain) {
		// RISC-V extends to 64 bits, and NaN-boxes a float. Above 32 bits System V leaves anything, and above 8 for a _Bool.
		source, want := "typedef long seen; enum { ABOVE = 0 };", "1 -127 -32127 -2021162367 ffffffff87878281 ffffffff00000000 1 -127 -32127 -2021162367, -2021162367 129"
		if c.name == "x86" {
			source, want = "typedef int seen; enum { ABOVE = 0x5a5a0000 };", "1 -127 -32127 -2021162367 87878281 0 1 -127 -32127 -2021162367, -2021162367 129"
		}
		c.run(source+`
			long bits(double x) { long n; memcpy(&n, &x, 8); return sizeof(seen) == 8 ? n : (unsigned)n; }
			void show(seen b, seen c, seen s, seen i, double f, double zero, long, long, long, long, seen b2, seen c2, seen s2, seen i2) {
				printf("%ld %ld %ld %ld %lx %lx ", (long)b, (long)c, (long)s, (long)i, bits(f), bits(zero));
				printf("%ld %ld %ld %ld, ", (long)b2, (long)c2, (long)s2, (long)i2);
			}
			seen narrow(long); long widen(long, long, long);
			void test(void) { long r = narrow(0x1234567887878281); printf("%ld %ld", r, widen(ABOVE + 1, ABOVE + 1, ABOVE + 127)); }`,
			want, c.assembly(nil, functions...))
	})
}

// The sequences are those of the RISC-V Atomics ABI, and of Sewell's mappings of C11 to x86.
// Running on one thread cannot show that one is too weak, or that an access has crossed it.
func TestAtomicsFollowTheMappingsOfC11(t *testing.T) {
	const strongestLoop = "lr.#.aqrl; sc.#.rl"
	type mapping struct{ statement, riscv, x86 string } // # is the width
	mappings := []mapping{
		{"%r = atomic_load T monotonic %p", "l#", "mov"},
		{"%r = atomic_load T acquire %p", "l#; fence r, rw", "mov"},
		{"%r = atomic_load T seq_cst %p", "fence rw, rw; l#; fence r, rw", "mov"},
		{"atomic_store monotonic %x, %p", "s#", "mov"},
		{"atomic_store release %x, %p", "fence rw, w; s#", "mov"},
		{"atomic_store seq_cst %x, %p", "fence rw, w; s#; fence rw, rw", "xchg"},
		{"atomic_fence acquire", "fence r, rw", ""},
		{"atomic_fence release", "fence rw, w", ""},
		{"atomic_fence acq_rel", "fence.tso", ""},
		{"atomic_fence seq_cst", "fence rw, rw", "mfence"},
	}
	for order, bits := range map[string]string{"monotonic": "", "acquire": ".aq", "release": ".rl", "acq_rel": ".aqrl", "seq_cst": ".aqrl"} {
		const casLoop = "mov; lock cmpxchg"
		update := func(op, riscv, x86 string) {
			mappings = append(mappings, mapping{"%r = atomic_" + op + " T " + order + " %p, %x", riscv, x86})
		}
		update("swap", "amoswap.#"+bits, "xchg")
		update("load_add", "amoadd.#"+bits, "lock xadd")
		update("load_sub", "amoadd.#"+bits, "lock xadd")
		for op, amo := range map[string]string{"and": "and", "or": "or", "xor": "xor", "min": "min", "max": "max", "umin": "minu", "umax": "maxu"} {
			update("load_"+op, "amo"+amo+".#"+bits, casLoop)
		}
		update("load_nand", strongestLoop, casLoop)
		mappings = append(mappings, mapping{"%r = atomic_cmp_swap T " + order + " %p, %x, %x", strongestLoop, "lock cmpxchg"})
	}
	forEachToolchain(t, func(c toolchain) {
		compiler := c.compiler(nil)
		for _, m := range mappings {
			for typ, width := range map[string]string{"i8": "b", "i16": "h", "i32": "w", "i64": "d"} {
				want := m.riscv
				if strings.Contains(want, ".#") && (typ == "i8" || typ == "i16") {
					want, width = strongestLoop, "w"
				}
				if want = strings.ReplaceAll(want, "#", width); c.name == "x86" {
					want = m.x86
				}
				want = strings.Join(strings.FieldsFunc("800;808;"+strings.ReplaceAll(want, "; ", ";")+";816;824", func(r rune) bool { return r == ';' }), "; ")
				text, err := compiler.AppendAsm(nil, mustParse(c, amongAccesses(strings.Replace(m.statement, "T", typ, 1), typ))...)
				c.must(err)
				if got := accessesOf(string(text), c.name == "x86"); got != want {
					c.Errorf("%s of %s:\ngot  %s\nwant %s\n%s", m.statement, typ, got, want, text)
				}
			}
		}
	})
}

// amongAccesses puts a statement between plain accesses, which are known by their offsets.
func amongAccesses(statement, typ string) string {
	if !strings.HasPrefix(statement, "%r") {
		statement += "\n%r = const " + typ + " 0"
	}
	return strings.ReplaceAll(`func @f(%q i64, %p i64, %x T) (T, i64) {
		store i64 %p, %q, 800
		%before = load i64 %q, 808
		`, "T", typ) + statement + `
		%after = load i64 %q, 816
		store i64 %p, %q, 824
		%sum = add i64 %before, %after
		return %r, %sum
	}`
}

// accessesOf lists the fences and accesses of assembly text, but for those to the stack.
func accessesOf(text string, dropsWidth bool) string {
	var found []string
	for _, m := range regexp.MustCompile(`(?m)^\t(?:(m?fence.*)|((?:lock\s+)?[a-z.]+)\s.*?(8\d\d)?\((%?\w+)\).*)$`).FindAllStringSubmatch(text, -1) {
		fence, mnemonic, offset, base := m[1], m[2], m[3], m[4]
		switch {
		case base == "sp" || base == "%rsp" || strings.HasPrefix(mnemonic, "lea"):
		case offset != "":
			found = append(found, offset)
		case dropsWidth && fence == "":
			found = append(found, regexp.MustCompile(`([sz][bw])?[bwlq]$`).ReplaceAllString(mnemonic, ""))
		default:
			found = append(found, fence+mnemonic)
		}
	}
	return strings.Join(strings.Fields(strings.Join(found, "; ")), " ")
}
