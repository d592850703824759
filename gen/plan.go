package gen

import (
	"cmp"
	"context"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/emit"
	"github.com/tdgo/tdgo/gen/internal/hookcopy"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/emitted"
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/opaque"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/plan"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// A generation is a back end that is planned, but not yet checked or written.
type generation struct {
	*run
	pkg     *userpkg.Package
	target  *patterns.Target
	planned *plan.Plan
	tree    *tree.Tree // that of planned
	backend *emit.Backend
	aids    *emitted.Aids
	copied  hookcopy.Copy

	// These are what Options.Hooks adds to the package.
	stubs    []emitted.Stub
	stubbed  map[string]*tree.Func
	skeleton userpkg.Source
}

func (r *run) plan(ctx context.Context, target *patterns.Target, dir string) (*generation, error) {
	end := r.phase("read the Go package")
	pkg, err := userpkg.Load(ctx, dir)
	end()
	if err != nil {
		return nil, err
	}
	name, err := r.packageName(pkg)
	if err != nil {
		return nil, err
	}
	hooks, err := targetHooks(opaque.Open(target), dir)
	if err != nil {
		return nil, err
	}

	defer r.phase("build the decision tree")()
	isUsers := func(method string) bool { return pkg.Methods[method].IsVisible }
	methods := hooks.Methods()
	g := &generation{run: r, pkg: pkg, stubbed: map[string]*tree.Func{}}
	hasHook := func(method string) bool { return g.hasOwnHook(method) || slices.Contains(methods, method) }
	if g.target, err = r.narrow(target, hasHook); err != nil {
		return nil, err
	}
	planned, err := g.planWithStubs(hasHook)
	if err != nil {
		return nil, err
	}
	g.backend = emit.New(planned, emit.Package{Name: name, Declares: pkg.Declares, TestsDeclare: pkg.Mentions})
	g.aids = opaque.Open(g.backend)
	if err := g.addSkeleton(); err != nil {
		return nil, err
	}
	copied, err := hooks.Copy(hookcopy.Destination{Package: name, IsReplaced: isUsers, IsHook: func(method string) bool {
		return slices.ContainsFunc(g.tree.Funcs, func(f *tree.Func) bool { return f.Name == method })
	}})
	if err != nil {
		return nil, err
	}
	g.copied = *copied
	return g, nil
}

// planWithStubs plans the back end, and again as long as the patterns that one
// round of stubs lets in ask for more.
func (g *generation) planWithStubs(hooks patterns.HookSet) (*patterns.Plan, error) {
	for {
		planned, warnings, err := g.target.Plan(hooks)
		if err != nil {
			return nil, err
		}
		g.planned = opaque.Open(planned)
		g.tree = g.planned.Tree
		if !g.Hooks || !g.addStubs() {
			return planned, g.add(warnings)
		}
	}
}

func (r *run) packageName(pkg *userpkg.Package) (string, error) {
	switch {
	case r.Package != "" && (!token.IsIdentifier(r.Package) || r.Package == "_"):
		return "", usagef("-pkg %s is not the name of a Go package", r.Package)
	case r.Package != "" && pkg.Name != "" && r.Package != pkg.Name && r.Output != "":
		return "", usagef("-pkg is %s, but the files in %s are in package %s", r.Package, pkg.Dir, pkg.Name)
	}
	// go generate knows the name even if build constraints leave out every file.
	// A script that it runs inherits its variables, wherever that goes.
	var running string
	if _, err := os.Stat(os.Getenv("GOFILE")); err == nil && filepath.Clean(pkg.Dir) == "." {
		running = strings.TrimSuffix(os.Getenv("GOPACKAGE"), "_test")
	}
	dir, err := filepath.Abs(pkg.Dir)
	folder := strings.ToLower(goname.Ident(filepath.Base(dir)))
	if token.IsKeyword(folder) {
		folder += "_"
	}
	return cmp.Or(r.Package, pkg.Name, running, pkg.ExcludedName, folder), err
}

// targetHooks returns the hooks that are beside the file that defines the target.
func targetHooks(target *model.Target, outputDir string) (*hookcopy.Set, error) {
	file := target.Pos.File()
	if file.Origin() == tdfront.FromFallback {
		dir := path.Join(path.Dir(file.Name()), hookcopy.Dir)
		hooks, err := fs.Sub(targets.FS(), dir)
		if err != nil {
			return nil, err
		}
		return hookcopy.Read(hooks, dir)
	}
	dir := filepath.Join(filepath.Dir(file.Name()), hookcopy.Dir)
	info, err := os.Stat(dir)
	output, _ := os.Stat(outputDir)
	if err != nil || !info.IsDir() || output != nil && os.SameFile(info, output) {
		return new(hookcopy.Set), nil //nolint:nilerr // Most targets have no such folder.
	}
	return hookcopy.Read(os.DirFS(dir), dir)
}
