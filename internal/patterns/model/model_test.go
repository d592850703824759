package model_test

import (
	"fmt"
	"strings"
	"testing"

	pt "github.com/tdgo/tdgo/internal/test/patterntest"
)

func TestInputs(t *testing.T) {
	const operands = pt.Base + `
		def addr : ComplexPattern<i32, 2, "f">;
		def mem : Operand<i32> { let MIOperandInfo = (ops W:$base, i32imm:$offset); }
		def mode : OperandWithDefaultOps<i32, (ops (i32 7))>;
		def pred : PredicateOperand<OtherVT, (ops i32imm:$cc, W:$reg), (ops (i32 14), (i32 zero_reg))>;
		def op : SDNode<"T::OP", SDTypeProfile<0, -1, []>>;`
	for _, c := range []struct{ outs, ins, source, result, want string }{
		{"", "mem:$m", "addr:$a", "addr:$a", "m.base=a.0 m.offset=a.1"},
		{"", "mem:$m", "W:$a", "$a, 4", "m.base=a.0 m.offset=4.0"},
		{"", "W:$r, mode:$m", "W:$a", "$a", "r.r=a.0 m.m=default 7.0"},
		{"", "W:$r, mode:$m", "W:$a", "$a, 1", "r.r=a.0 m.m=1.0"},
		{"", "pred:$p, W:$r", "W:$a", "$a", "p.cc=default 14.0 p.reg=default zero_reg.0 r.r=a.0"},
		{"mode:$o", "W:$r", "W:$a", "$a", "o.o=default 7.0 r.r=a.0"},
		{"", "W:$r, variable_ops", "W:$a, addr:$b", "$a, addr:$b", "r.r=a.0 b.0 b.1"},
	} {
		target := pt.Load(t, operands+fmt.Sprintf("def NEW : I<(outs %s), (ins %s)>; def : Pat<(op %s), (NEW %s)>;", c.outs, c.ins, c.source, c.result))
		var got []string
		for _, input := range target.Patterns[0].Result.Inputs() {
			text := input.Value.Name
			if text == "" {
				text, _, _ = strings.Cut(input.Value.String(), ":")
			}
			if input.Default {
				text = "default " + text
			}
			if input.Operand != nil {
				text = input.Operand.Name + "." + input.Slot.Name + "=" + text
			}
			got = append(got, fmt.Sprintf("%s.%d", text, input.Part))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("(ins %s) given (%s): got %s, want %s", c.ins, c.result, got, c.want)
		}
	}
}

func TestPrintAndFind(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		def Neg : SDNodeXForm<imm, [{ return g(N); }]>;
		def small : ImmLeaf<i32, [{ return true; }], Neg>;
		let PredicateCodeUsesOperands = true in
		def odd : PatFrag<(ops node:$x), (abs node:$x), [{ return f(Operands); }]>;
		def ANY : I<(outs X:$d), (ins X:$a, RegisterOperand<RegisterClass<"T", [i32, f32], 32, (add F0)>>:$i)>;
		let Predicates = [HasA] in
		def : Pat<(shl (odd X:$a), small:$i), (ANY $a, small:$i)>;`)
	const want = "Src: (shl:{ *:[i32] } (abs:{ *:[i32] } X:{ *:[i32] }:$a:$pred:1:x)<<P:1:Predicate_odd>>, " +
		"(imm:{ *:[i32] })<<P:Predicate_small>><<X:Neg>>:$i) - Complexity = 11\n" +
		"Dst: (ANY:{ *:[i32] } ?:{ *:[i32] }:$a, (Neg:{ *:[i32 f32] } (imm:{ *:[i32] })<<P:Predicate_small>>:$i))\n" +
		"If:  HasA, not mode Wide\n"
	p := target.Patterns[1]
	if got := string(p.Append(nil)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if found := p.Source.Find("i"); found != p.Source.Children[1] || p.Source.Find("z") != nil {
		t.Errorf("$i is %v", found)
	}
}
