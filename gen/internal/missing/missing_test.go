package missing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

func TestRank(t *testing.T) {
	target := &tree.Tree{Funcs: []*tree.Func{{Name: "unused"}, {Name: "written", Used: true, IsHook: true}, {Name: "required", Used: true}}}
	skip := func(count int, reason string, names ...string) {
		for range count {
			s := tree.Skipped{Reason: tdfront.Diagnostic{Message: reason}}
			for _, name := range names {
				s.Missing = append(s.Missing, &tree.Func{Name: name})
			}
			target.Skipped = append(target.Skipped, s)
		}
	}
	skip(3, "", "small", "small")
	skip(100, "", "length", "splat")
	skip(1, "", "length", "small")
	skip(500, "an indexed load", "hopeless")

	var got strings.Builder
	for _, h := range Rank(target) {
		fmt.Fprintf(&got, "%s %d/%d; ", h.Name, h.Unlocks, h.Needs)
	}
	// Two hooks that unlock much together come before one that unlocks little alone.
	if want := "required 0/0; length 0/101; splat 100/100; small 4/4; "; got.String() != want {
		t.Errorf("got %q, want %q", &got, want)
	}
}
