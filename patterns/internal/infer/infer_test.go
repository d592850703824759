package infer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgo/tdgo/internal/patterns/model"
	pt "github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/patterns/internal/infer"
	"github.com/tdgo/tdgo/patterns/internal/read"
)

// TestAccepted pins what package oracle compares with llvm-tblgen.
func TestAccepted(t *testing.T) {
	paths, err := filepath.Glob("testdata/accepted/*.td")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pt.Golden(t, strings.TrimSuffix(path, ".td")+".golden", pt.Print(t, pt.Target(t, string(text))))
		})
	}
}

func TestMistakes(t *testing.T) { pt.Mistakes(t, "testdata/mistakes.txtar") }

// bare spells a tree without its types.
func bare(n *model.Node) string {
	if len(n.Children) == 0 {
		if n.Name == "" {
			return fmt.Sprint(n.Int)
		}
		return n.Name
	}
	parts := []string{n.Spelling}
	for _, child := range n.Children {
		parts = append(parts, bare(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func sources(patterns []*model.Pattern) []string {
	var all []string
	for _, p := range patterns {
		all = append(all, bare(p.Source))
	}
	return all
}

func TestPropertiesDecideVariants(t *testing.T) {
	for properties, want := range map[string][]string{
		"":                {"(op (op a (abs b)) c)"},
		"SDNPCommutative": {"(op (op a (abs b)) c)", "(op (op (abs b) a) c)", "(op c (op a (abs b)))", "(op c (op (abs b) a))"},
		// Without commutativity, the terms keep their order.
		"SDNPAssociative": {"(op (op a (abs b)) c)", "(op a (op (abs b) c))"},
		"SDNPCommutative, SDNPAssociative": {
			"(op (op a (abs b)) c)", "(op (op (abs b) a) c)", "(op (op a c) (abs b))",
			"(op c (op a (abs b)))", "(op c (op (abs b) a))", "(op (abs b) (op a c))",
		},
	} {
		target := pt.Load(t, pt.Base+`def op : SDNode<"T::OP", SDTIntBinOp, [`+properties+`]>;
			def : Pat<(op (op W:$a, (abs W:$b)), W:$c), (OP3 $a, $b, $c)>;`)
		if diff := cmp.Diff(want, sources(target.Patterns)); diff != "" {
			t.Errorf("[%s] (-want +got):\n%s", properties, diff)
		}
		for i, p := range target.Patterns {
			if (p.VariantOf == target.Patterns[0]) != (i > 0) {
				t.Errorf("[%s] pattern %d is a variant of %v", properties, i, p.VariantOf)
			}
		}
	}
}

func TestConstantOnTheLeft(t *testing.T) {
	target := pt.Load(t, pt.Base+`def : Pat<(add imm:$i, W:$a), (OPI $a, imm:$i)>;`)
	if got := sources(target.Unmatchable); len(target.Patterns) > 0 || !slices.Equal(got, []string{"(add i a)"}) {
		t.Errorf("patterns are %v and unmatchable ones %v", sources(target.Patterns), got)
	}
}

func TestIntrinsics(t *testing.T) {
	target := pt.Load(t, pt.Base+`include "intrinsics.td"
		let TargetPrefix = "a" in
		def int_a_first : Intrinsic<[], [LLVMType<pAny>]>;
		def int_peek : Intrinsic<[LLVMType<fAny>], [LLVMType<iAny>], [IntrReadMem]>;
		def int_mix : Intrinsic<[LLVMType<iAny>], [LLVMMatchType<0>, LLVMMatchType<0>], [IntrNoMem, Commutative]>;
		def int_spread : Intrinsic<[LLVMType<vAny>], [LLVMType<Any>], [IntrNoMem]>;
		def VOID : I<(outs), (ins W:$p), [(int_a_first W:$p)]>;
		def PEEK : I<(outs F:$d), (ins W:$p), [(set F:$d, (int_peek W:$p))]>;
		def : Pat<(int_mix W:$a, (i32 (abs W:$b))), (OP2 $a, $b)>;
		def : Pat<(v4i32 (int_spread F:$a)), (COPY F:$a)>;`)
	want := []string{
		"(intrinsic_wo_chain 1 a (abs b))", "(intrinsic_wo_chain 1 (abs b) a)",
		"(intrinsic_void 4 p)", "(intrinsic_w_chain 2 p)", "(intrinsic_wo_chain 3 a)",
	}
	if diff := cmp.Diff(want, sources(target.Patterns)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPredicateOperands(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		let PredicateCodeUsesOperands = true in
		def both : PatFrag<(ops node:$x, node:$y), (mulhs node:$x, node:$y), [{ return f(Operands); }]>;
		def flipped : PatFrag<(ops node:$p, node:$q), (both node:$q, node:$p)>;
		def : Pat<(flipped (flipped W:$a, W:$b), (not W:$c)), (OP3 $a, $b, $c)>;`)
	if len(target.Patterns) != 2 {
		t.Fatalf("got %v, want a pattern and its variant", sources(target.Patterns))
	}
	for _, p := range target.Patterns {
		var got []string
		for n := range p.Source.All() {
			for _, call := range n.Predicates {
				got = append(got, bare(call.Operands[0])+" with "+bare(call.Operands[1]))
			}
		}
		if want := []string{"(xor c -1) with (mulhs b a)", "b with a"}; !slices.Equal(got, want) {
			t.Errorf("%s: operands are %q, want %q", bare(p.Source), got, want)
		}
	}
}

func TestFragmentThatIsItsOperand(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		def maybe : PatFrags<(ops node:$x), [(i32 node:$x), (freeze node:$x)], [{ return f(N); }]>;
		def : Pat<(ctpop (maybe W:$a)), (OP1 $a)>;`)
	var got []string
	for _, p := range target.Patterns {
		got = append(got, strings.ReplaceAll(p.Source.String(), ":{ *:[i32] }", ""))
	}
	if want := []string{"(ctpop (freeze W:$a)<<P:Predicate_maybe>>)", "(ctpop W<<P:Predicate_maybe>>:$a)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDestinations(t *testing.T) {
	target := pt.Load(t, pt.Base+`def implicit;
		def three : SDNode<"T::THREE", SDTypeProfile<3, 0, [SDTCisVT<0, i1>, SDTCisFP<1>, SDTCisInt<2>]>>;
		let Defs = [CARRY, W3] in
		def THREE : I<(outs W:$w, F:$f), (ins), [(set CARRY, F:$f, W:$w, (three)), (implicit W3)]>;`)
	p := target.Patterns[0]
	if got, want := fmt.Sprint(p.Source.Types, p.ResultOrder, p.ImplicitDefs), "[i1 f32 i32] [2 1 0] [CARRY W3]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoNodeTwiceInASource(t *testing.T) {
	target := pt.Load(t, pt.Base+`def square : PatFrag<(ops node:$a), (mul node:$a, node:$a)>;
		def : Pat<(square (square W:$a)), (OP1 $a)>;`)
	seen := map[*model.Node]bool{}
	for n := range target.Patterns[0].Source.All() {
		seen[n] = true
	}
	if len(seen) != 7 {
		t.Errorf("the source has %d different nodes, want 7", len(seen))
	}
}

// many has enough records for several batches, with scopes and shared variants.
const many = pt.Base + `
	let PredicateCodeUsesOperands = true in
	def both : PatFrag<(ops node:$x, node:$y), (sub node:$x, node:$y), [{ return f(Operands); }]>;
	foreach i = 0...199 in {
	  def : Pat<(add (shl W:$a, (i32 !srl(i, 1))), W:$b), (OP2 $a, $b)>;
	  def : Pat<(both W:$a, (i32 i)), (OPI $a, i)>;
	}`

func TestSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := pt.Print(t, pt.Target(t, many))
	if got := strings.Count(want, "Src:"); got != 500 || !strings.Contains(want, "<<P:200:") {
		t.Fatalf("got %d patterns, want 500 with 200 scopes", got)
	}
	for _, cores := range []int{2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		if pt.Print(t, pt.Target(t, many)) != want {
			t.Errorf("the output on %d cores differs from that on one", cores)
		}
	}
}

// nested defines g0 as base, and each further fragment by a body in which @ is
// the one before.
func nested(levels int, base, body string) string {
	text := pt.Base + "def g0 : PatFrags<(ops node:$x), [" + base + "]>;\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("def g%d : PatFrags<(ops node:$x), [%s]>;\n", i, strings.ReplaceAll(body, "@", fmt.Sprint("g", i-1)))
	}
	return text + fmt.Sprintf("def : Pat<(g%d W:$a), (OP1 $a)>;", levels)
}

func TestDefaultLimits(t *testing.T) {
	commuting := "W:$a"
	for i := range 40 {
		commuting = fmt.Sprintf("(mulhs %s, (shl W:$a, (i32 %d)))", commuting, i)
	}
	for name, c := range map[string]struct{ text, want string }{
		"alternatives": {nested(40, "(abs node:$x), (ctpop node:$x)", "(abs (@ node:$x)), (ctpop (@ node:$x))"), "limit of 250000 nodes"},
		"copies":       {nested(40, "(sub node:$x, node:$x)", "(sub (@ node:$x), (@ node:$x))"), "limit of 250000 nodes"},
		"depth":        {nested(40, "(abs node:$x)", "(@ (@ node:$x))"), "limit of 1000 levels"},
		"shared dags":  {pt.Base + "def : Pat<!foldl((abs W:$a), !range(18), d, i, (sub d, d)), (OP1 $a)>;", "limit of 250000 nodes"},
		"variants":     {pt.Base + "def : Pat<" + commuting + ", (OP1 $a)>;", "limit of 250000 nodes"},
	} {
		if got := pt.Diagnostics(t, c.text); !strings.Contains(got, c.want) || !strings.HasPrefix(got, "t.td:") || strings.Count(got, "error:") != 1 {
			t.Errorf("%s: got %q, want one located error with %q", name, got, c.want)
		}
	}
}

func inferWith(ctx context.Context, t *testing.T, limits infer.Limits) (string, error) {
	t.Helper()
	description, err := read.Read(t.Context(), pt.Records(t, many))
	if err != nil {
		t.Fatal(err)
	}
	diagnostics, err := infer.Patterns(ctx, description, limits)
	return diagnostics.Error(), err
}

func TestLimits(t *testing.T) {
	for want, lower := range map[string]func(*infer.Limits){
		"passes the limit of 300 final patterns": func(l *infer.Limits) { l.Patterns = 300 },
		"fragments pass the limit of 10 nodes":   func(l *infer.Limits) { l.TotalNodes = 100 },
		"patterns pass the limit of 100 nodes":   func(l *infer.Limits) { l.TotalNodes = 100 },
		"passes the limit of 20 steps":           func(l *infer.Limits) { l.Steps = 20 },
	} {
		limits := infer.DefaultLimits()
		lower(&limits)
		if got, err := inferWith(t.Context(), t, limits); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %.200q and %v, want %q", got, err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := inferWith(ctx, t, infer.DefaultLimits()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
