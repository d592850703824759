// Package missing ranks the hooks that a back end lacks by what each would unlock.
package missing

import (
	"cmp"
	"slices"

	"github.com/tdgo/tdgo/internal/patterns/tree"
)

// A Hook is a method that the selector lacks. Several records may name one method.
type Hook struct {
	*tree.Func
	Needs   int // how many patterns need it
	Unlocks int // how many of those need no hook that is ranked after it
}

// share is one pattern's worth, which the hooks that it still lacks divide
// among them. Whole numbers keep the order the same on every machine.
const share = 720720

type candidate struct {
	Hook
	worth    int64
	patterns []*pattern
}

type pattern struct{ lacks []*candidate }

func (p *pattern) credit(sign int64) {
	for _, c := range p.lacks {
		c.worth += sign * share / int64(len(p.lacks))
	}
}

// Rank returns the missing hooks: those that the back end cannot do without,
// and then at each step the one that brings most patterns nearest to use. It
// ignores the patterns that no hook would make usable.
func Rank(t *tree.Tree) []Hook {
	var left []*candidate
	byName := map[string]*candidate{}
	find := func(f *tree.Func) *candidate {
		if byName[f.Name] == nil {
			byName[f.Name] = &candidate{Hook: Hook{Func: f}}
			left = append(left, byName[f.Name])
		}
		return byName[f.Name]
	}
	for _, f := range t.Funcs {
		if f.Used && f.IsMissing() {
			find(f)
		}
	}
	required := len(left)
	for _, skipped := range t.Skipped {
		if skipped.Reason.Message != "" {
			continue
		}
		p := new(pattern)
		for _, f := range skipped.Missing {
			if c := find(f); !slices.Contains(p.lacks, c) {
				p.lacks, c.patterns = append(p.lacks, c), append(c.patterns, p)
			}
		}
		p.credit(+1)
	}

	var ranked []Hook
	for len(left) > 0 {
		best := left[0]
		if len(ranked) >= required {
			best = slices.MaxFunc(left, func(a, b *candidate) int { return cmp.Compare(a.worth, b.worth) })
		}
		isBest := func(c *candidate) bool { return c == best }
		for _, p := range best.patterns {
			p.credit(-1)
			if p.lacks = slices.DeleteFunc(p.lacks, isBest); len(p.lacks) == 0 {
				best.Unlocks++
			}
			p.credit(+1)
		}
		best.Needs = len(best.patterns)
		ranked, left = append(ranked, best.Hook), slices.DeleteFunc(left, isBest)
	}
	return ranked
}
