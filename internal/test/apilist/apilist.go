// Package apilist lists what the public packages of a module promise, one
// promise to a line, and checks that they are documented.
package apilist

import (
	"context"
	"errors"
	"go/types"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Package is one that other modules can import or run.
type Package struct {
	Path   string   // within the module, whose root is "."
	Lines  []string // sorted; a command has none
	Faults []string // what is undocumented, or cannot be named by a user
}

// Load returns the public packages of the module in dir.
func Load(ctx context.Context, dir string) ([]Package, error) {
	config := &packages.Config{Context: ctx, Dir: dir, Mode: packages.NeedName | packages.NeedFiles}
	all, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range all {
		for _, file := range p.GoFiles {
			// go test repeats a cached result until a file changes that the test itself has looked at.
			if _, err := os.Stat(file); err != nil {
				return nil, err
			}
		}
		if !isInternal(p.PkgPath) && !isForCopying(p) && len(p.GoFiles) > 0 {
			paths = append(paths, p.PkgPath)
		}
	}
	// Without NeedSyntax, the types come from the build cache.
	config.Mode |= packages.NeedTypes | packages.NeedModule
	public, err := packages.Load(config, paths...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(public, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })

	names := map[typeKey]*types.TypeName{}
	for _, p := range public {
		if len(p.Errors) > 0 {
			return nil, errors.New(p.Errors[0].Error())
		}
		addPublicNames(names, p.Types)
	}
	var listed []Package
	for _, p := range public {
		l := &lister{pkg: p.Types, publicNames: names}
		if p.Name != "main" {
			l.listPackage()
		}
		undocumented, err := checkDocs(p, len(l.lines) > 0)
		if err != nil {
			return nil, err
		}
		path, isBelow := strings.CutPrefix(p.PkgPath, p.Module.Path+"/")
		if !isBelow {
			path = "."
		}
		listed = append(listed, Package{path, sortedSet(l.lines), sortedSet(append(l.faults, undocumented...))})
	}
	return listed, nil
}

// Compare returns the lines that only old has, each a broken promise, and those that only now has.
func Compare(old, now []string) (broken, added []string) { return without(old, now), without(now, old) }

func without(lines, others []string) []string {
	others = sortedSet(others)
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func sortedSet(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

// isForCopying reports whether p is source text that is copied and not imported:
// a target's hooks, or a part of an example.
func isForCopying(p *packages.Package) bool {
	return p.Name == "hooks" || p.Name != "main" && slices.Contains(strings.Split(p.PkgPath, "/"), "examples")
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }
