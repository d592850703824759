package gen

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/gen/internal/missing"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/patterns/model"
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
	diagnostics := slices.Concat(clashes, g.strayHooks(), g.missingHooks(hooks), g.skippedPatterns(hooks))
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
		"go mod edit -require=%s@v0.0.0 -replace=%[1]s=/path/to/tdgo", path.Dir(emitted.RuntimePath)).
		WithNote(tdfront.Pos{}, "%s", cause)
}
