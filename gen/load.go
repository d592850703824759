package gen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/targets"
	"github.com/tdgo/tdgo/tdfront"
)

const (
	stdinPath = "-"
	stdinName = "<stdin>"

	// stdinLimit is past the front end's limit on a file, which then gives the error.
	stdinLimit = 64<<20 + 1
)

func (r *run) load(ctx context.Context) error {
	defer r.phase("read the description")()
	roots, err := r.roots()
	if err != nil {
		return err
	}
	r.records, err = tdfront.Load(ctx, tdfront.Options{
		Roots:           roots,
		IncludeDirs:     r.IncludeDirs,
		Defines:         r.Defines,
		Fallback:        targets.FS(),
		SuggestIncludes: []string{"llvm/Target/Target.td", "tdgo/Backend.td"},
	})
	var diagnostics tdfront.Diagnostics
	if errors.As(err, &diagnostics) && len(r.IncludeDirs) == 0 {
		return append(diagnostics, llvmIncludeNote(roots[0].Name)...)
	} else if err != nil {
		return err
	}
	return r.add(r.records.Diagnostics())
}

// llvmIncludeNote explains the errors of a target in LLVM's tree that was read
// without -I, and so with the prelude in place of LLVM's own classes.
func llvmIncludeNote(root string) tdfront.Diagnostics {
	include := filepath.Join(filepath.Dir(root), "../../../include") // From lib/Target/NAME.
	if _, err := os.Stat(filepath.Join(include, "llvm/Target/Target.td")); err == nil {
		return tdfront.Diagnostics{tdfront.Notef(tdfront.Pos{}, "LLVM's targets need its own classes; add -I %s", include)}
	}
	return nil
}

func (r *run) roots() ([]tdfront.Root, error) {
	var roots []tdfront.Root
	if r.Target != "" {
		root, err := r.targetRoot()
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	for _, file := range r.Files {
		if _, isTarget := targets.Root(file); isTarget {
			if info, err := os.Stat(file); err != nil || info.IsDir() {
				return nil, usagef("%s is a bundled target, not a file; write -target %[1]s", file)
			}
		}
		if file != stdinPath {
			roots = append(roots, tdfront.Root{Name: file})
			continue
		}
		if r.Stdin == nil {
			return nil, usagef("there is no input: name a file or a target")
		}
		text, err := io.ReadAll(io.LimitReader(r.Stdin, stdinLimit))
		if err != nil {
			return nil, fmt.Errorf("reading standard input: %w", err)
		}
		roots = append(roots, tdfront.Root{Name: stdinName, Text: text})
	}
	return roots, nil
}

func (r *run) targetRoot() (tdfront.Root, error) {
	if path, ok := targets.Root(r.Target); ok {
		return tdfront.Root{Name: path}, nil
	}
	info, err := os.Stat(r.Target)
	if (err != nil || info.IsDir()) && filepath.Ext(r.Target) == "" {
		return tdfront.Root{}, usagef("unknown target %s%s\n-target takes the path of a .td file, or one of: %s",
			r.Target, targetHint(r.Target), strings.Join(targets.Names(), ", "))
	}
	return tdfront.Root{Name: r.Target}, nil
}

// targetHint suggests what an unknown target was meant to be: a file without its
// extension, a bundled target by another of its names, or a misspelt one.
func targetHint(name string) string {
	if info, err := os.Stat(name + ".td"); err == nil && !info.IsDir() {
		return "; did you mean " + name + ".td?"
	}
	return suggest.Target(name)
}

// isInput reports whether a file on disk is part of the description.
func (r *run) isInput(info fs.FileInfo) bool {
	return slices.ContainsFunc(r.records.Files(), func(f *tdfront.File) bool {
		input, err := os.Stat(f.Name())
		return f.Origin() == tdfront.FromFS && err == nil && os.SameFile(info, input)
	})
}
