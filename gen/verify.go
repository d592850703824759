package gen

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/emit"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/patterns/model"
	"github.com/tdgo/tdgo/patterns/tree"
	"github.com/tdgo/tdgo/tdfront"
)

// verify reports all that would keep the back end from compiling, or from
// holding every pattern.
func (g *generation) verify(ctx context.Context) error {
	hidden, err := g.hiddenBuiltins(ctx)
	if err != nil {
		return err
	}
	clashes := append(g.clashes(), hidden...)
	diagnostics := slices.Concat(clashes, g.strayHooks(), g.missingFuncs(), g.skippedPatterns())
	// After a clash, the type checker could only repeat it.
	if len(clashes) == 0 {
		mistakes, err := g.typeCheck(ctx)
		if errors.Is(err, userpkg.ErrNoRuntime) {
			mistakes = tdfront.Diagnostics{uncheckedWarning(g.tree.Target, err)}
		} else if err != nil {
			return err
		}
		diagnostics = append(diagnostics, mistakes...)
	}
	return g.add(diagnostics)
}

func uncheckedWarning(target *model.Target, why error) tdfront.Diagnostic {
	cause, _, _ := strings.Cut(why.Error(), "\n")
	return tdfront.Warningf(target.Pos, "Go blocks and hooks were not type-checked; in a module, run: "+
		"go mod edit -require=%s@v0.0.0 -replace=%[1]s=/path/to/tdgo", path.Dir(emit.RuntimePath)).
		WithNote(tdfront.Pos{}, "%s", cause)
}

// missingFuncs reports the wrong blocks and the missing hooks, most needed first.
func (g *generation) missingFuncs() (diagnostics tdfront.Diagnostics) {
	needs := map[*tree.Func]int{}
	for _, skipped := range g.tree.Skipped {
		for _, f := range skipped.Missing {
			needs[f]++
		}
	}
	funcs := slices.Clone(g.tree.Funcs)
	slices.SortStableFunc(funcs, func(a, b *tree.Func) int { return cmp.Compare(needs[b], needs[a]) })
	for _, f := range funcs {
		matters := f.Used || needs[f] > 0 && !g.SkipUnsupported
		switch {
		case !f.IsMissing():
		case f.IsWrong && (matters || f.Block.IsGo()):
			diagnostics = append(diagnostics, f.Why)
		case matters:
			d := tdfront.Errorf(f.Def.Pos, "%s needs the hook %s", f.Def.Name, emit.Signature(f))
			if f.Why.Message != "" {
				d = d.WithNote(f.Why.Pos, "its code cannot be translated: %s", f.Why.Message)
			}
			if !f.Used {
				d = d.WithNote(tdfront.Pos{}, "patterns that need it: %d; -skip-unsupported leaves them out", needs[f])
			}
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

// skippedPatterns reports the patterns that no hook would make usable, or counts all that were left out.
func (g *generation) skippedPatterns() (diagnostics tdfront.Diagnostics) {
	skipped, target := g.tree.Skipped, g.tree.Target
	if g.SkipUnsupported && len(skipped) > 0 {
		d := tdfront.Warningf(target.Pos, "left out %d of %d patterns as unsupported", len(skipped), len(target.Patterns))
		d.Severity = tdfront.Note
		return tdfront.Diagnostics{d}
	}
	seen := map[tdfront.Pos]bool{}
	for _, s := range skipped {
		if s.Reason.Message != "" && !seen[s.Reason.Pos] {
			seen[s.Reason.Pos] = true
			diagnostics = append(diagnostics, s.Reason.WithNote(s.Pattern.Pos, "-skip-unsupported leaves this pattern out"))
		}
	}
	return diagnostics
}
