package userpkg

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tdgo/tdgo/gen/internal/install"
	"github.com/tdgo/tdgo/internal/emitted"
)

const implPath = emitted.RuntimePath + "/impl"

// An UncheckedError says that nothing was type-checked, because the package cannot import tdgo's runtime.
type UncheckedError struct {
	Cause  string
	Remedy string // commands to run
}

func (e *UncheckedError) Error() string { return e.Cause }

// imports holds packages by their paths.
type imports map[string]*types.Package

func (i imports) Import(path string) (*types.Package, error) {
	if pkg := i[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("the module of this package does not provide %s", path)
}

// loadImports reads compiled packages from the build cache, which is many times
// faster than checking their source, and warms it for the user's own build.
func (p *Package) loadImports(ctx context.Context, generated []*ast.File) (imports, error) {
	dir, needed := nearestDir(p.Dir), append(importPaths(generated), emitted.RuntimePath, implPath)
	listed, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedExportFile | packages.NeedModule,
	}, slices.Concat(needed, importPaths(p.files))...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	noRuntime := func(cause string) error {
		return &UncheckedError{strings.TrimSpace(cause), install.Running().AddRuntime(ctx, dir)}
	}
	if err != nil {
		return nil, noRuntime(err.Error())
	}
	exports, faults := map[string]string{}, map[string]string{}
	for _, pkg := range listed {
		if len(pkg.Errors) > 0 {
			faults[pkg.PkgPath] = pkg.Errors[0].Msg
		} else if exports[pkg.PkgPath] = pkg.ExportFile; pkg.PkgPath == emitted.RuntimePath {
			p.Runtime = pkg.Module
		}
	}
	for _, path := range needed {
		if strings.HasPrefix(path, emitted.RuntimePath) && exports[path] == "" {
			return nil, noRuntime(path + " cannot be imported: " + faults[path])
		}
	}
	loaded, err := readExports(exports)
	if err != nil {
		return nil, &UncheckedError{
			fmt.Sprintf("tdgo was built with %s, and cannot read what this Go compiles: %v", install.Running().Go, err),
			install.Reinstall(p.Runtime),
		}
	}
	if loaded[implPath].Scope().Lookup(emitted.RuntimeMarker) == nil {
		return nil, &UncheckedError{"the module's runtime is of another version than this tdgo, and what it writes will not build", install.Reinstall(p.Runtime)}
	}
	return loaded, nil
}

// readExports uses Go's own reader, which fits the Go that built tdgo. That of
// x/tools knows only the formats that there were at its release.
func readExports(files map[string]string) (loaded imports, err error) {
	defer func() {
		if fault := recover(); fault != nil { // as it does at a later format
			err = fmt.Errorf("%v", fault)
		}
	}()
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	loaded = imports{"unsafe": types.Unsafe}
	for path, file := range files {
		if file != "" {
			pkg, fault := reader.Import(path)
			loaded[path], err = pkg, errors.Join(err, fault)
		}
	}
	return loaded, err
}

func importPaths(files []*ast.File) (paths []string) {
	for _, file := range files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); isPlainImport(path) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// isPlainImport refuses the paths that the go command would take for a pattern or a flag.
func isPlainImport(path string) bool {
	return !slices.Contains([]string{"", "C", "unsafe", "all", "std", "cmd", "tool", "work"}, path) &&
		!strings.Contains(path, "...") && !strings.HasPrefix(path, "-") && !strings.Contains(path, "=")
}

// nearestDir returns dir, or the closest folder above it that exists.
func nearestDir(dir string) string {
	for {
		if _, err := os.Stat(dir); err == nil || filepath.Dir(dir) == dir {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}
