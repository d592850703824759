package gen

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/gen/internal/install"
	"github.com/tdgo/tdgo/gen/internal/missing"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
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
	hooks := missing.Rank(g.tree)
	diagnostics := slices.Concat(clashes, g.strayHooks(), g.unseenNames(), g.missingHooks(hooks), g.skippedPatterns(hooks))
	// After a clash, the type checker could only repeat it.
	if len(clashes) == 0 {
		setup, mistakes, err := g.typeCheck(ctx)
		if err != nil {
			return err
		}
		diagnostics = slices.Concat(setup, diagnostics, mistakes)
	}
	return g.add(diagnostics)
}

// typeCheck returns the mistakes in Go blocks and hooks, and apart from them the
// warnings about how tdgo is installed, which may be why there are some, or none.
func (g *generation) typeCheck(ctx context.Context) (setup, mistakes tdfront.Diagnostics, err error) {
	defer g.phase("type-check the Go code")()
	draft, err := g.aids.Draft()
	if err != nil {
		return nil, nil, err
	}
	mistakes, err = g.pkg.Check(ctx, draft, g.tree.Funcs, g.copied.Files)
	if mismatch := install.Running().Mismatch(ctx, g.pkg.Runtime); mismatch != "" {
		setup = append(setup, tdfront.Warningf(tdfront.Pos{}, "%s", mismatch))
	}
	if unchecked := (*userpkg.UncheckedError)(nil); errors.As(err, &unchecked) {
		cause, _, _ := strings.Cut(unchecked.Cause, "\n")
		warning := tdfront.Warningf(tdfront.Pos{}, "Go blocks and hooks were not type-checked; run: %s", unchecked.Remedy)
		return append(setup, warning.WithNote(tdfront.Pos{}, "%s", strings.TrimSuffix(cause, "; to add it:"))), nil, nil
	}
	return setup, mistakes, err
}
