package rank_test

import (
	"fmt"
	"testing"

	pt "github.com/tdgo/tdgo/internal/test/patterntest"
)

func TestComplexity(t *testing.T) {
	const operands = pt.Base + `
		def small : ImmLeaf<i32, [{ return true; }]>;
		def cheap : PatLeaf<(i32 W:$v), [{ return true; }]>;
		def pair : ComplexPattern<i32, 2, "f">;
		def fixed : ComplexPattern<i32, 2, "f", [add], [], 20>;
		def op : SDNode<"T::OP", SDTypeProfile<1, -1, [SDTCisVT<0, i32>]>>;
		def ANY : I<(outs W:$d), (ins variable_ops)>;`
	for source, want := range map[string]int{
		"(op W:$a)":                           3,
		"(op W:$a, (i32 1))":                  8,
		"(op (i32 imm:$a))":                   6,
		"(op small:$a)":                       7,
		"(op cheap:$a)":                       4,
		"(op bb:$a)":                          3,
		"(op pair:$a)":                        12,
		"(i32 fixed:$a)":                      23,
		"(op W:$a, (v4i32 immAllOnesV))":      7,
		"(op (abs (abs W:$a)), (OtherVT i8))": 9,
	} {
		if got := pt.Load(t, operands+"def : Pat<"+source+", (ANY $a)>;").Patterns[0].Complexity; got != want {
			t.Errorf("%s has complexity %d, want %d", source, got, want)
		}
	}
}

func TestOrder(t *testing.T) {
	target := pt.Load(t, pt.Base+`
		let CodeSize = 2 in def LONG : I<(outs W:$d), (ins W:$a)>;
		let usesCustomInserter = true in def CUSTOM : I<(outs W:$d), (ins W:$a)>;
		let AddedComplexity = 99 in {
		  def Vector : Pat<(v4i32 (abs V:$a)), (COPY $a)>;
		  def Float : Pat<(fabs F:$a), (COPY $a)>;
		}
		def Inserter : Pat<(abs W:$a), (CUSTOM $a)>;
		def Two : Pat<(abs W:$a), (OP1 (OP1 $a))>;
		def Size : Pat<(abs W:$a), (LONG $a)>;
		def Zfirst : Pat<(abs W:$a), (OP1 $a)>;
		def OWN : I<(outs W:$d), (ins W:$a), [(set W:$d, (abs W:$a))]>;
		def Commuted : Pat<(mulhs W:$a, (abs W:$b)), (OP2 $a, $b)>;
		def Later : Pat<(abs (abs W:$a)), (OP1 $a)>;
		def Constant : Pat<(i32 1), (OP1 W0)>;`)
	var got []string
	for _, p := range target.Patterns {
		got = append(got, p.Name)
	}
	if want := "[Commuted Later Commuted Constant Zfirst OWN Size Two Inserter Float Vector]"; fmt.Sprint(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
