package x86_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/exectest"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/targets/x86"
)

type values = []runtime.SDValue

var (
	integers = []runtime.MVT{runtime.I8, runtime.I16, runtime.I32, runtime.I64}
	floats   = []runtime.MVT{runtime.F32, runtime.F64}
)

// expand returns each line with every one of words in the place of its @.
func expand(words string, lines ...string) (expanded []string) {
	for _, line := range lines {
		for word := range strings.FieldsSeq(words) {
			expanded = append(expanded, strings.ReplaceAll(line, "@", word))
		}
	}
	return expanded
}

// parseAll returns the function of each line at each type.
func parseAll(types []runtime.MVT, lines ...string) (functions []*exectest.Function) {
	for _, line := range lines {
		for _, t := range types {
			integer, float := t, runtime.F64
			if slices.Contains(floats, t) {
				integer, float = runtime.I64, t
			}
			f := exectest.Parse(line, integer, float)
			f.Inputs = 60
			functions = append(functions, f)
		}
	}
	return functions
}

// withUsers returns functions that use the boolean result of each test in every way.
func withUsers(tests []*exectest.Function) (functions []*exectest.Function) {
	for _, test := range tests {
		add := func(name string, exits int, use func(b *exectest.Builder, c runtime.SDValue) values) {
			f := *test
			f.Name, f.Exits = name+" "+test.Name, exits
			f.Build = func(b *exectest.Builder, args values) values { return use(b, test.Build(b, args)[0]) }
			functions = append(functions, &f)
		}
		add("value of", 0, func(b *exectest.Builder, c runtime.SDValue) values {
			return values{b.Node(runtime.ZeroExtend, runtime.I32, c)}
		})
		add("branch on", 2, func(b *exectest.Builder, c runtime.SDValue) values {
			b.Chain = b.Br(b.BrCond(b.Chain, c, b.FirstExit), b.FirstExit+1)
			return nil
		})
		for _, t := range []runtime.MVT{runtime.I32, runtime.I64} {
			add(fmt.Sprint("select ", t, " on"), 0, func(b *exectest.Builder, c runtime.SDValue) values {
				return values{b.Select(c, b.Constant(t, 1234567), b.Constant(t, -89))}
			})
		}
		for _, t := range floats {
			add(fmt.Sprint("select ", t, " on"), 0, func(b *exectest.Builder, c runtime.SDValue) values {
				return values{b.Select(c, b.ConstantFP(t, 1.5), b.ConstantFP(t, 0))}
			})
		}
	}
	return functions
}

func overflowTests() (tests []*exectest.Function) {
	for _, op := range []runtime.Opcode{runtime.SAddO, runtime.UAddO, runtime.SSubO, runtime.USubO, runtime.SMulO, runtime.UMulO} {
		for _, t := range integers {
			for _, form := range []string{"plain", "inverted", "constant"} {
				tests = append(tests, &exectest.Function{
					Name: fmt.Sprint(form, " ", op, " ", t), Args: []runtime.MVT{t, t}, Inputs: 60,
					Build: func(b *exectest.Builder, args values) values {
						if form == "constant" {
							args[1] = b.Constant(t, 100)
						}
						_, overflow := b.Checked(op, runtime.I1, args[0], args[1])
						if form == "inverted" {
							overflow = b.BinaryImm(runtime.Xor, overflow, 1)
						}
						return values{overflow}
					},
				})
			}
		}
	}
	return tests
}

func TestEveryTestWithEveryUser(t *testing.T) {
	tests := slices.Concat(
		parseAll(integers, expand("ne lt ugt",
			"(@ a b)", "(@ a 5)", "(@ a 0)", "(@ (load:T p) a)", "(@ a (load:T p))", "(@ (load:T p) -3)",
			"(@ (and a b) 0)", "(@ (and a -96) 0)", "(@ (and (load:T p) -96) 0)", "(@ (or a b) 0)", "(@ (add a b) 0)")...),
		parseAll(integers[2:], expand("eq ne",
			"(@ (and (srl a b) 1) 0)", "(@ (and (shl 1:T (and b 63)) a) 0)", "(@ (and (srl a (and b 31)) 1) 0)",
			"(@ (and i 4294967296) 0)", "(@ (and i 4026531840) 0)", "(@ (and a 255) 255)", "(@ (zext:T (load:i8 p)) 128)")...),
		parseAll(integers[2:], expand("and or", "(@ (lt a b) (ugt b c))")...),
		parseAll(floats, expand("oeq one olt ole ogt oge ueq une ult ule ugt uge o uo eq ne lt le gt ge",
			"(@ x y)")...),
		parseAll(floats, expand("oeq olt oge ult ugt", "(@ x 1)", "(@ x (load:F p))", "(@ (load:F p) x)")...),
		overflowTests())
	onHost(t, func(t *testing.T, s *x86.Selector) { systemV(s).Run(t, withUsers(tests)) })
}

func TestFoldedOperations(t *testing.T) {
	functions := slices.Concat(
		parseAll(integers, slices.Concat(
			expand("add sub and or xor mul shl srl sra rotl rotr",
				"(store (@ (load:T p) a) p)", "(store (@ (load:T p) 5) p)", "(store (@ (load:T p) 1) p)",
				"(store (@ a (load:T p)) p)", "(@ (load:T p) a)", "(@ (load:T p) 7)"),
			expand("shl srl sra rotl rotr", "(@ a (and b 7))", "(@ a (and b 31))", "(@ a (and b 63))",
				"(store (@ (load:T p) (and a 31)) p)"),
			expand("or xor", "(@ a (shl 1:T b))", "(@ a (shl 1:T (and b 31)))", "(@ (shl a 3) (and b 7))", "(@ (shl a 3) (and b 15))"),
			expand("2 3 4 5 8 9", "(add (mul (add a 100) @) b)", "(add (mul a @) -7)", "(mul (add a 127) @)"),
			[]string{
				"(store (xor (load:T p) -1) p)", "(store (sub 0 (load:T p)) p)", "(and (xor a -1) (load:T p))",
				"(and a (xor (shl 1:T b) -1))", "(and a (xor (shl -1:T b) -1))", "(and (load:T p) (add (shl 1:T a) -1))",
				"(add (add (shl a 1) (shl b 2)) (add c 1))", "(sub c (zext:T (ult a b)))", "(sext:T (ult a 9))",
				"(select (lt a b) (xor c 5) d)", "(select (ugt a 9) 3:T a)", "(select (ne a 0) (add a 1) b)", "(sdiv a 64)",
				"(add c (zext:T (ugt a b)))", "(sub c (zext:T (eq a 0)))", "(sext:T (eq a 0))", "(store (zext:i8 (lt a b)) p)",
				"(uint_to_fp:f32 (srl a 1))",
			})...),
		parseAll(integers[1:], "(bswap (load:T p))", "(store (bswap a) p)"),
		// Each of these leaves out the move that would clear the upper half.
		parseAll(integers[2:3], slices.Concat(
			expand("add sub mul sdiv udiv srem urem and or xor shl srl sra rotl rotr smin umax mulhs mulhu",
				"(zext:i64 (@ a b))", "(zext:i64 (@ a 7))", "(zext:i64 (@ (trunc:i32 i) -1))"),
			expand("abs bswap ctlz cttz ctpop", "(zext:i64 (@ a))"),
			expand("fp_to_sint fp_to_uint fp_to_sint_sat fp_to_uint_sat", "(zext:i64 (@:i32 x))"),
			[]string{"(zext:i64 (select (lt a b) c d))", "(zext:i64 (trunc:i32 i))", "(zext:i64 (sext:i32 k))"})...),
		parseAll(integers[3:], slices.Concat(
			expand("2147483647 2147483648 -2147483648 -2147483649 4294967040 -4294967297 9223372036854775807",
				"(add a @)", "(and a @)", "(or a @)", "(xor a @)", "(shl (add a @) 3)", "(load:i64 (add p @))"),
			expand("4 2147483648 4294967296", "(sdiv a @)", "(srem a @)"),
			expand("1099511627775 4294967295", "(and a @)"),
			expand("51 50", "(or (shl a 13) (srl b @))"))...),
		parseAll(integers[2:3], expand("27 26", "(or (shl a 5) (srl b @))")...),
		parseAll(floats, slices.Concat(
			expand("olt ogt ole oge ult ugt ule uge", "(select (@ x y) x y)", "(select (@ x y) y x)",
				"(select (@ x 0) x 0)", "(select (@ x 0) 0:F x)"),
			expand("fadd fsub fmul fdiv", "(@ x (load:F p))", "(@ (load:F p) x)", "(@ x 3)", "(@ 3 x)"),
			expand("fsqrt ffloor fp_to_sint:i32 fp_to_sint:i64", "(@ (load:F p))"),
			[]string{"(fneg (fabs x))", "(sint_to_fp:F (load:i32 p))", "(store -0.0:F p)", "(store 0:F p)"})...))

	// The operands of a fused multiply-add, with each sign, and in each place that they can be.
	var fused []string
	for _, factor := range []string{"x", "(fneg x)"} {
		for _, operands := range expand("z (load:F,p) 3", "y @", "y (fneg @)", "@ y", "@ (fneg y)") {
			operands = strings.NewReplacer(",", " ", "(fneg 3)", "-3").Replace(operands)
			fused = append(fused, fmt.Sprintf("(fma %s %s)", factor, operands))
		}
	}
	onHost(t, func(t *testing.T, s *x86.Selector) {
		systemV(s).Run(t, functions)
		if s.Subtarget.HasFMA {
			systemV(s).Run(t, parseAll(floats, fused...))
		}
	})
}

// An atomic operation whose result is unused has instructions of its own.
func TestAtomicsForTheirEffect(t *testing.T) {
	var functions []*exectest.Function
	for _, op := range []runtime.Opcode{
		runtime.AtomicLoadAdd, runtime.AtomicLoadSub, runtime.AtomicLoadAnd, runtime.AtomicLoadOr, runtime.AtomicLoadXor,
	} {
		for _, width := range integers {
			for _, isConstant := range []bool{false, true} {
				functions = append(functions, &exectest.Function{
					Name: fmt.Sprint(op, " ", width), Args: []runtime.MVT{runtime.I64, width}, Address: 1, Inputs: 100,
					Build: func(b *exectest.Builder, args values) values {
						if isConstant {
							args[1] = b.Constant(width, -77)
						}
						b.Chain = b.Atomic(op, b.Chain, args[0], args[1], runtime.Monotonic).Chain()
						return nil
					},
				})
			}
		}
	}
	for _, f := range functions {
		if text := listing(t, selector(t, v1), f); !strings.HasPrefix(text, "lock ") || strings.Contains(text, ";") {
			t.Errorf("%s is %s, want one locked instruction", f.Name, text)
		}
	}
	onHost(t, func(t *testing.T, s *x86.Selector) { systemV(s).Run(t, functions) })
}
