package vet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/code"
)

// TestSamplesStandForAll checks the claim on which proofs about constants rest:
// whatever two blocks say together of any value, they say of some sample.
func TestSamplesStandForAll(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(list ...string) string { return list[r.IntN(len(list))] }
	test := func() string {
		c := r.IntN(300) - 150
		term := fmt.Sprintf(pick("X + %d", "%d - X", "-X - %d", "~X + %d", "U + %d", "(uint64_t)X - %d", "INT64_MAX - %d + X", "X * 3 + %d"), c)
		if r.IntN(3) == 0 {
			return fmt.Sprintf("((%s) & %d) == %d", term, r.IntN(16), r.IntN(4))
		}
		return fmt.Sprintf("%s %s %d", term, pick("<", "<=", ">", "==", "!="), r.IntN(300)-100)
	}
	exact := 0
	const rounds = 1000
	for range rounds {
		var blocks []*code.Block
		for range 2 {
			text := "int64_t X = N->getSExtValue(); auto U = N->getZExtValue();" + pick("", "", "", "X = X >> 1;") +
				"return " + test() + pick("&&", "||") + test() + ";"
			b, err := code.Read(text, code.CPP, code.NodePredicate)
			if err != nil || b.Body == nil {
				t.Fatalf("%s: %v", text, err)
			}
			blocks = append(blocks, b)
		}
		values, all := samples(blocks, code.I8)
		if !all {
			continue
		}
		exact++
		outcome := func(v int64) [2]bool {
			env := code.Env{Imm: v, Type: code.I8}
			return [2]bool{refuses(blocks[0], env), refuses(blocks[1], env)}
		}
		seen := map[[2]bool]bool{}
		for _, v := range values {
			seen[outcome(v)] = true
		}
		for v := int64(math.MinInt8); v <= math.MaxInt8; v++ {
			if !seen[outcome(v)] {
				t.Fatalf("no sample is like %d for\n%s\n%s", v, blocks[0].Text, blocks[1].Text)
			}
		}
	}
	if exact < rounds/5 || exact == rounds {
		t.Errorf("%d of %d pairs have exact samples", exact, rounds)
	}
}
