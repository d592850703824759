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
	"github.com/tdgo/tdgo/internal/goname"
	"github.com/tdgo/tdgo/internal/patterns/legal"
	"github.com/tdgo/tdgo/internal/patterns/machine"
	"github.com/tdgo/tdgo/internal/patterns/meanings"
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/internal/patterns/roles"
	"github.com/tdgo/tdgo/internal/patterns/tree"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

// A generation is a back end that is planned, but not yet checked or written.
type generation struct {
	*run
	pkg     *userpkg.Package
	tree    *tree.Tree
	backend *emit.Backend
	copied  hookcopy.Copy
	legal   *legal.Table
	machine *machine.Machine
	forLLVM bool

	// These are what Options.Hooks adds to the package.
	stubs    []emit.Stub
	stubbed  map[string]*tree.Func
	skeleton userpkg.Source
}

func (r *run) plan(ctx context.Context, target *model.Target, dir string) (*generation, error) {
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
	hooks, err := targetHooks(target, dir)
	if err != nil {
		return nil, err
	}

	defer r.phase("build the decision tree")()
	isUsers := func(method string) bool { return pkg.Methods[method].IsVisible }
	methods := hooks.Methods()
	g := &generation{run: r, pkg: pkg, forLLVM: r.isForLLVM(target), stubbed: map[string]*tree.Func{}}
	hasHook := func(method string) bool { return g.hasOwnHook(method) || slices.Contains(methods, method) }
	if target, err = r.narrow(target, hasHook); err != nil {
		return nil, err
	}
	destination := emit.Package{Name: name, Declares: pkg.Declares, Mentions: pkg.Mentions}
	all, diagnostics := g.derive(target, hasHook)
	// The patterns that one round of stubs lets in may ask for more.
	for r.Hooks && diagnostics.Err() == nil && g.addStubs() {
		all, diagnostics = g.derive(target, hasHook)
	}
	if err := r.add(diagnostics); err != nil {
		return nil, err
	}
	if err := g.addSkeleton(destination); err != nil {
		return nil, err
	}
	g.backend = emit.New(all, destination)
	copied, err := hooks.Copy(hookcopy.Destination{Package: name, IsReplaced: isUsers, IsHook: func(method string) bool {
		return slices.ContainsFunc(g.tree.Funcs, func(f *tree.Func) bool { return f.Name == method })
	}})
	if err != nil {
		return nil, err
	}
	g.copied = *copied
	return g, nil
}

// derive builds the decision tree and the tables.
func (g *generation) derive(target *model.Target, hasHook func(method string) bool) (emit.Target, tdfront.Diagnostics) {
	g.tree = tree.Build(target, hasHook)
	tables, diagnostics := machine.Load(g.records, g.tree)
	table, more := legal.Derive(g.records, g.tree)
	jobs, last := roles.Load(g.records, g.tree)
	stated, faults := meanings.Load(g.records, g.tree)
	if g.legal, g.machine = table, tables; table != nil && g.Features != "" {
		table.Promises = nil // They speak of subtargets whose patterns are gone.
	}
	return emit.Target{
		Tree: g.tree, Machine: tables, Legal: table, Roles: jobs, IsForLLVM: g.forLLVM,
		Records: g.records, Meanings: stated, StatesMeanings: len(g.records.DerivedFrom("Meaning")) > 0,
	}, slices.Concat(diagnostics, more, last, faults)
}

func (r *run) packageName(pkg *userpkg.Package) (string, error) {
	switch {
	case r.Package != "" && (!token.IsIdentifier(r.Package) || r.Package == "_"):
		return "", usagef("-pkg %s is not the name of a Go package", r.Package)
	case r.Package != "" && pkg.Name != "" && r.Package != pkg.Name && r.Output != "":
		return "", usagef("-pkg is %s, but the files in %s are in package %s", r.Package, pkg.Dir, pkg.Name)
	}
	// go generate knows the name even if build constraints leave out every file.
	var running string
	if filepath.Clean(pkg.Dir) == "." {
		running = strings.TrimSuffix(os.Getenv("GOPACKAGE"), "_test")
	}
	dir, err := filepath.Abs(pkg.Dir)
	folder := strings.ToLower(goname.Ident(filepath.Base(dir)))
	if token.IsKeyword(folder) {
		folder += "_"
	}
	return cmp.Or(r.Package, pkg.Name, running, folder), err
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

func (g *generation) typeCheck(ctx context.Context) (tdfront.Diagnostics, error) {
	defer g.phase("type-check the Go code")()
	draft, err := g.backend.Draft()
	if err != nil {
		return nil, err
	}
	return g.pkg.Check(ctx, draft, g.tree.Funcs, g.copied.Files)
}
