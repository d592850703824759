// Package tdfront reads the TableGen language into records.
//
// [Load] gives the same records as llvm-tblgen 22, and knows nothing of what
// they mean. Find them with [Records.Def] and [Records.DerivedFrom], and read
// their fields with a [Reader] or, as a [Value], with [Record.Value]. Records,
// fields, strings and the parts of dags know their [Pos], from which a back end
// can make a [Diagnostic] of its own.
//
// Positions survive template arguments, and never affect which instances are equal.
// Two loads share no state.
package tdfront

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tdgo/tdgo/tdfront/internal/eval"
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
	"github.com/tdgo/tdgo/tdfront/internal/value"
)

// Options say what to load.
type Options struct {
	// Roots are read in sequence, as one description.
	Roots []Root
	// FS holds the roots and includes. Nil means the operating system's
	// files, where absolute and ../ paths work too.
	FS fs.FS
	// IncludeDirs are searched in order, as by -I.
	IncludeDirs []string
	// Defines are the preprocessor names that are set, as by -D.
	Defines []string
	// Fallback, if not nil, is the last place searched for roots and includes.
	Fallback fs.FS
	// SuggestIncludes lists files, spelt as an include would spell them,
	// that an error may recommend when one of them declares an unknown class.
	SuggestIncludes []string
}

// A Root is a top file of a description.
type Root struct {
	Name string
	Text []byte // the contents; if nil, the file called Name is read
}

// Load reads a description. If the input is wrong, the error is a
// [Diagnostics]; if ctx ends first, it is the context's error.
func Load(ctx context.Context, options Options) (*Records, error) {
	return loadWithin(ctx, options, value.FullAllowance())
}

func loadWithin(ctx context.Context, options Options, allowance value.Allowance) (*Records, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, name := range options.Defines {
		if !syntax.IsMacroName(name) {
			pos := NewFile("<command line>", "-D"+name).Pos(len("-D"))
			return nil, Diagnostics{Errorf(pos, "%q is not a valid macro name", name)}
		}
	}
	finder := newFinder(options)
	records, err := load(ctx, finder, eval.Config{Allowance: allowance})
	if errors.Is(err, eval.ErrNeedsCaution) {
		return load(ctx, finder, eval.Config{Allowance: allowance, Cautious: true})
	}
	return records, err
}

func load(ctx context.Context, finder *finder, config eval.Config) (*Records, error) {
	l := &loader{finder: finder, sources: &sources{}}
	config.Host, config.Files, config.Macros = l, &l.set, finder.macros()
	e := eval.New(ctx, config)
	for _, root := range finder.Roots {
		file, err := l.root(root)
		if err != nil {
			e.Diagnostics = append(e.Diagnostics, syntax.Errorf(syntax.NoPos, "%v", err))
			break
		}
		if err := e.Run(file); errors.Is(err, eval.ErrStopped) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	diagnostics := l.diagnostics(e.Diagnostics)
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	return newRecords(e.Description, l.sources, diagnostics), nil
}
