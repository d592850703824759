package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tdgo/tdgo/gen/internal/missing"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront"
)

// addStubs adds a stub for each hook that is missing, and reports whether there was one.
func (g *generation) addStubs() bool {
	before := len(g.stubs)
	for _, hook := range missing.Rank(g.tree) {
		// A mistake in a block is to be corrected, not hidden.
		if _, isDeclared := g.pkg.Methods[hook.Name]; !isDeclared && !hook.IsWrong && g.stubbed[hook.Name] == nil {
			g.stubs, g.stubbed[hook.Name] = append(g.stubs, emitted.Stub{Func: hook.Func, Patterns: hook.Needs}), hook.Func
		}
	}
	return len(g.stubs) > before
}

// hasOwnHook reports whether the user's package has a hook that can be called,
// or is about to. An unfilled transform cannot be: it has no way to decline.
func (g *generation) hasOwnHook(method string) bool {
	if f := g.stubbed[method]; f != nil {
		return f.Kind != tree.TransformFunc
	}
	return g.pkg.Methods[method].IsVisible && !g.isUnfilled(method)
}

func (g *generation) isUnfilled(method string) bool { return g.pkg.Methods[method].GivesNoValue }

// addSkeleton makes the stubs a new file of the user's package.
func (g *generation) addSkeleton() error {
	if len(g.stubs) == 0 {
		return nil
	}
	name, err := freeName(g.Output)
	if err != nil {
		return err
	}
	text, err := g.aids.Skeleton(g.stubs)
	if err != nil {
		return err
	}
	g.skeleton = userpkg.Source{Name: name, Text: text}
	return g.add(g.pkg.Add(name, text))
}

// freeName returns the first of hooks.go, hooks2.go and so on that nothing in dir has.
func freeName(dir string) (string, error) {
	for name, i := "hooks.go", 2; ; name, i = fmt.Sprintf("hooks%d.go", i), i+1 {
		if _, err := os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			return name, nil
		} else if err != nil {
			return "", err
		}
	}
}

// missingHooks reports the wrong blocks, and the missing hooks with the most useful first.
func (g *generation) missingHooks(hooks []missing.Hook) (diagnostics tdfront.Diagnostics) {
	for _, f := range g.tree.Funcs {
		if f.IsWrong && f.Block.IsGo() {
			diagnostics = append(diagnostics, f.Why)
		}
	}
	optional := 0
	for _, hook := range hooks {
		switch {
		case hook.IsWrong && hook.Block.IsGo(), !hook.Used && (g.SkipUnsupported || g.isUnfilled(hook.Name)):
			continue
		case hook.IsWrong:
			diagnostics = append(diagnostics, hook.Why)
			continue
		}
		d := tdfront.Errorf(hook.Def.Pos, "%s needs the hook %s", hook.Def.Title(), emitted.Signature(hook.Func))
		if near, ok := suggest.Closest(hook.Name, g.spareMethods()); ok {
			d = d.WithNote(g.pkg.Methods[near].Pos, "no record names %s; is one of the two misspelt?", near)
		}
		if !hook.Used {
			optional++
			d = d.WithNote(tdfront.Pos{}, "%s", worth(hook))
		}
		if hook.Why.Message != "" {
			d = d.WithNote(hook.Why.Pos, "its code cannot be translated: %s", hook.Why.Message)
		}
		diagnostics = append(diagnostics, d)
	}
	if optional > 0 {
		diagnostics = append(diagnostics, tdfront.Notef(tdfront.Pos{}, "%s missing, most useful first; "+
			"-hooks writes a file of them to fill in, and -skip-unsupported leaves their patterns out", english.Count(optional, "hook")))
	}
	return diagnostics
}

// spareMethods yields the user's methods of Selector that are not hooks.
func (g *generation) spareMethods() iter.Seq[string] {
	spare := maps.Clone(g.pkg.Methods)
	for _, f := range g.tree.Funcs {
		delete(spare, f.Name)
	}
	return maps.Keys(spare)
}

func worth(hook missing.Hook) string {
	text := "it would unlock " + english.Count(hook.Unlocks, "pattern")
	if hook.Unlocks < hook.Needs {
		text += fmt.Sprintf(", and %d more with hooks further down", hook.Needs-hook.Unlocks)
	}
	return text
}

// skippedPatterns counts the patterns that were left out, or reports those that may not be.
func (g *generation) skippedPatterns(hooks []missing.Hook) (diagnostics tdfront.Diagnostics) {
	skipped, target := g.tree.Skipped, g.tree.Target
	maySkip, inexpressible := g.SkipUnsupported || g.Hooks, 0
	seen := map[tdfront.Pos]bool{}
	for _, s := range skipped {
		if s.Reason.Message == "" {
			continue
		}
		if inexpressible++; !maySkip && !seen[s.Reason.Pos] {
			seen[s.Reason.Pos] = true
			diagnostics = append(diagnostics, s.Reason.WithNote(s.Pattern.Pos, "-skip-unsupported leaves this pattern out"))
		}
	}
	areUnfilled := !slices.ContainsFunc(hooks, func(h missing.Hook) bool { return !g.isUnfilled(h.Name) })
	if len(skipped) == 0 || len(diagnostics) > 0 || !maySkip && !areUnfilled {
		return diagnostics
	}
	return tdfront.Diagnostics{tdfront.Notef(target.Pos, "left out %d of %d patterns: %d for want of %s, and %d that tdgo cannot express",
		len(skipped), len(target.Patterns), len(skipped)-inexpressible, english.Count(len(hooks), "hook"), inexpressible)}
}
