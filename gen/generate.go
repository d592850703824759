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

	"github.com/tdgo/tdgo/emit"
	"github.com/tdgo/tdgo/gen/internal/userpkg"
	"github.com/tdgo/tdgo/internal/english"
	"github.com/tdgo/tdgo/patterns"
	"github.com/tdgo/tdgo/tdfront"
)

// generate writes a back end, or one file of it.
func (r *run) generate(ctx context.Context, target *patterns.Target) error {
	dir := r.Output
	if r.Action != Backend {
		dir = filepath.Dir(r.Output)
	}
	g, err := r.plan(ctx, target, dir)
	if err != nil {
		return err
	}
	tables := []Action{r.Action}
	if r.Action == Backend {
		tables = Actions()
	}
	r.report.Diagnostics = append(r.report.Diagnostics, g.tableNotes(tables...)...)
	switch r.Action {
	case GenInstrInfo:
		return g.writeOne(g.aids.Instructions)
	case GenRegisterInfo:
		return g.writeOne(g.aids.Registers)
	case GenSubtarget:
		return g.writeOne(g.aids.Subtarget)
	case GenAsmWriter:
		return g.writeOne(g.aids.AsmWriter)
	case GenEmitter:
		return g.writeOne(g.aids.Emitter)
	default:
	}

	if err := g.verify(ctx); err != nil {
		return err
	}
	r.report.Diagnostics = slices.Concat(r.report.Diagnostics, g.findings(), g.prove())
	if r.Action == GenDAGISel {
		return g.writeOne(g.aids.Selector)
	}
	return g.writeAll(ctx)
}

func (g *generation) writeOne(render func() ([]byte, error)) error {
	if filepath.Ext(g.Output) == ".go" {
		if err := refuseOverwrite(g.Output); err != nil {
			return err
		}
	}
	return g.writeOutput(func(w io.Writer) error {
		text, err := render()
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	})
}

func refuseOverwrite(path string) error {
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && !userpkg.IsReplaceable(text):
		return fmt.Errorf("%s was not written by tdgo, and will not be overwritten; rename or remove it", path)
	}
	return err
}

func (g *generation) writeAll(ctx context.Context) error {
	defer g.phase("write the Go files")()
	sources, err := g.render(ctx, !g.NoTests)
	if err != nil {
		return err
	}
	sources = append(sources, g.copied.Files...)
	if len(g.stubs) > 0 {
		sources = append(sources, g.skeleton)
	}
	if !g.Check {
		if err := g.changes.makeDir(filepath.Clean(g.Output)); err != nil {
			return err
		}
	}
	g.WriteIfChanged = true
	for _, source := range sources {
		path := filepath.Join(g.Output, source.Name)
		if err := refuseOverwrite(path); err != nil {
			return err
		}
		if err := g.writeFile(path, func(w io.Writer) error { _, err := w.Write(source.Text); return err }); err != nil {
			return err
		}
	}
	if err := g.removeLeftovers(sources); err != nil {
		return err
	}
	if len(g.stubs) > 0 && !g.Check {
		return g.add(tdfront.Diagnostics{tdfront.Notef(tdfront.Pos{}, "%s has %s to fill in", filepath.Join(g.Output, g.skeleton.Name), english.Count(len(g.stubs), "hook"))})
	}
	return nil
}

func (g *generation) render(ctx context.Context, withTests bool) (sources []userpkg.Source, err error) {
	files, err := g.backend.Files(ctx)
	if err == nil && withTests {
		var tests []emit.File
		tests, err = g.backend.TestFiles(ctx)
		files = append(files, tests...)
	}
	for _, file := range files {
		sources = append(sources, userpkg.Source{Name: file.Name, Text: file.Text})
	}
	return sources, err
}
