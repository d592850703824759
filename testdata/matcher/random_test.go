package matcher

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"example.com/matcher/dagtext"
	"example.com/matcher/random"
)

func expression(r *rand.Rand, depth int) string {
	switch choice := r.IntN(10); {
	case depth == 3 || depth > 0 && choice < 5:
		return fmt.Sprintf("(%s %s %s)", []string{"sub", "shl", "add"}[r.IntN(3)], expression(r, depth-1), expression(r, r.IntN(depth)))
	case choice < 7 && depth == 0:
		return fmt.Sprint(r.IntN(4))
	case choice == 7:
		return "(load a)"
	}
	return []string{"a", "b"}[r.IntN(2)]
}

// Explain tries the patterns one by one, and SelectCode goes by the factored tree.
func TestMatcherTakesTheFirstPatternThatHolds(t *testing.T) {
	r, dag := rand.New(rand.NewPCG(1, 2)), random.NewDAG()
	winners := map[string]bool{}
	for range 5000 {
		s := random.Selector{Subtarget: random.Subtarget{A: r.IntN(2) == 0, B: r.IntN(2) == 0}}
		text := expression(r, 3)
		dag.Reset()
		root := dagtext.Build(dag, text)[0].Node
		s.Reset(dag)
		var got, want string
		if winner := s.Explain(root).Winner(); winner != nil {
			want = regexp.MustCompile(`OUT \d+`).FindString(winner.Pattern)
		}
		if result := s.SelectCode(root); result != nil {
			got = fmt.Sprintf("OUT %d", result.Operand(0).Node.Imm)
		}
		if got != want || dag.Err() != nil {
			t.Fatalf("%s with %+v: got %q, want %q (%v)", text, s.Subtarget, got, want, dag.Err())
		}
		winners[got] = true
	}
	if len(winners) < 80 {
		t.Errorf("only %d patterns won", len(winners))
	}
}
