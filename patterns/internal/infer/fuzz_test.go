package infer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	pt "github.com/tdgo/tdgo/internal/test/patterntest"
	"github.com/tdgo/tdgo/patterns"
)

const oddities = pt.Base + `include "intrinsics.td"
	def int_f : Intrinsic<[LLVMType<iAny>], [LLVMMatchType<0>, LLVMType<pAny>], [IntrNoMem, Commutative]>;
	def Neg : SDNodeXForm<imm, [{ return negate(N); }]>;
	def small : ImmLeaf<i32, [{ return true; }], Neg>;
	def addr : ComplexPattern<iPTR, 2, "f", [add]>;
	def none : ComplexPattern<i32, 0, "f">;
	def same : PatFrag<(ops node:$x), (i32 node:$x)>;
	def open : PatLeaf<(i32 node)>;
	def holds : PatFrag<(ops), (abs open:$a)>;
	def never : PatFrags<(ops node:$x), []>;
	def mixed : PatFrags<(ops node:$x), [(brind node:$x), (abs node:$x)], [{ f }], Neg>;
	let PredicateCodeUsesOperands = true in
	def both : PatFrag<(ops node:$x, node:$y), (add node:$x, node:$y), [{ f }]>;
	def any : SDNode<"T::ANY", SDTypeProfile<1, -1, [SDTCisSameAs<0, 0>]>, [SDNPCommutative, SDNPAssociative]>;
	def mem : Operand<iPTR> { let MIOperandInfo = (ops W, i32imm); }
	def MEM : I<(outs W:$d), (ins mem:$m)>;
	def VOID : I<(outs), (ins variable_ops)>;
	def out : OutPatFrag<(ops node:$x), (OP1 $x)>;
`

// A grammar makes random dags, most of them wrong.
type grammar struct{ *rand.Rand }

func (g grammar) pick(words string) string {
	list := strings.Fields(words)
	return list[g.IntN(len(list))]
}

func (g grammar) dag(operators string, depth int) string {
	name, arity, _ := strings.Cut(g.pick(operators), "/")
	count := int(arity[0] - '0')
	if g.IntN(12) == 0 {
		count = g.IntN(4)
	}
	args := make([]string, count)
	for i := range args {
		if depth > 0 && g.IntN(3) == 0 {
			args[i] = g.dag(operators, depth-1) + g.pick(":$a _ _ _ _ _ _ _")
		} else {
			args[i] = g.pick(`W:$a W:$a W:$a W:$a W:$b W:$b X:$a F:$b V:$a D:$b $a $b small:$b imm:$b addr:$a none:$b
				1 i8 i32:$a W0 W lo SETLT srcvalue zero_reg immAllOnesV mem:$a trap holds`)
		}
	}
	return "(" + name + " " + strings.ReplaceAll(strings.Join(args, ", "), ")_", ")") + ")"
}

func (g grammar) record(i int) string {
	const (
		sources = `add/2 sub/2 abs/1 i32/1 i32/1 XLen/1 load/1 store/2 bitconvert/1 sext_inreg/2 sdivrem/2 setcc/3
			extractelt/2 int_f/2 addr/2 same/1 never/1 mixed/1 both/2 any/2 not/1 out/1`
		results = "OP1/1 OP1/1 OP2/2 OP2/2 MEM/1 VOID/2 COPY/1 INSERT_SUBREG/3 REG_SEQUENCE/3 Neg/1 i32/1 out/1 same/1 mixed/1"
	)
	switch source := g.dag(sources, 2); g.IntN(8) {
	case 0:
		return fmt.Sprintf("def : I<(outs W:$d), (ins W:$a, W:$b), [(set %s, %s)]>;", g.pick("W:$d W:$d same:$d W0"), source)
	case 1:
		source = strings.NewReplacer("W:$", "node:$").Replace(source)
		return fmt.Sprintf("def g%d : PatFrag<(ops node:$a), %s>; def : Pat<(g%[1]d W:$a), (OP1 $a)>;", i, source)
	case 2:
		return fmt.Sprintf("def : OperandWithDefaultOps<i32, (ops %s)>;", g.dag(results, 1))
	default:
		return fmt.Sprintf("def : Pat<%s, %s>;", source, g.dag(results, 1))
	}
}

// FuzzPatterns checks that each random record is refused with a place, or else
// gives patterns that are whole.
func FuzzPatterns(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		g, lines := grammar{rand.New(rand.NewPCG(seed, 0))}, make([]string, 2000)
		for i := range lines {
			lines[i] = g.record(i)
		}
		first := strings.Count(oddities, "\n") + 1
		for report := range strings.Lines(pt.Diagnostics(t, oddities+strings.Join(lines, "\n"))) {
			var line int
			if _, err := fmt.Sscanf(report, "t.td:%d:", &line); err == nil && line >= first {
				lines[line-first] = ""
			} else if strings.HasPrefix(report, "error:") {
				t.Errorf("%s has no place", report)
			}
		}
		// Without those records the rest is right, but for flags that it decides anew.
		target, _, err := patterns.Load(t.Context(), pt.Records(t, oddities+strings.Join(lines, "\n")))
		if err != nil {
			if strings.Count(err.Error(), "error:") != strings.Count(err.Error(), "error: the pattern") {
				t.Fatal(err)
			}
			return
		}
		if len(opaque.Open(target).Patterns) == 0 {
			t.Error("no pattern is left")
		}
		for _, p := range opaque.Open(target).Patterns {
			checkWhole(t, p)
		}
	})
}

func checkWhole(t *testing.T, p *model.Pattern) {
	t.Helper()
	for n := range p.Result.All() {
		if n.Name != "" {
			bound := p.Source.Find(n.Name)
			if bound == nil || n.Width() > 1 && n.Width() != bound.Width() {
				t.Errorf("$%s has no like in the source of\n%s", n.Name, p.Append(nil))
			}
		}
		if n.Kind != model.InstructionOp {
			continue
		}
		fixed := 0
		for _, operand := range n.Instruction.Ins {
			fixed += max(1, len(operand.Sub))
		}
		if given := len(n.Inputs()); given < fixed || given > fixed && !n.Instruction.Variadic {
			t.Errorf("%s gets %d operands for %d in\n%s", n.Spelling, given, fixed, p.Append(nil))
		}
	}
}
