package emit

import (
	"bytes"
	"context"
	"fmt"
	"runtime"

	"github.com/dave/jennifer/jen"
	"golang.org/x/sync/errgroup"

	"github.com/tdgo/tdgo/internal/emitted"
)

// A File is a formatted Go source file.
type File struct {
	Name string // with no folder
	Text []byte
}

// A source is a file that is yet to be rendered. Several can be rendered at the same time.
type source struct {
	name  string
	build func() *jen.File
}

func (b *Backend) file(name string, declare func(*jen.File)) source {
	return source{emitted.FilePrefix + name + ".go", func() *jen.File {
		f := jen.NewFile(b.pkg.Name)
		f.HeaderComment(emitted.Header)
		for _, importPath := range blockImports {
			f.ImportAlias(importPath, emitted.ImportAlias(importPath))
		}
		f.ImportAlias(emitted.ImplPath, emitted.ImportAlias(emitted.ImplPath))
		declare(f)
		return f
	}}
}

func (s source) unformatted() ([]byte, error) {
	file := s.build()
	file.NoFormat = true // jennifer's own error quotes the whole file
	var text bytes.Buffer
	err := file.Render(&text)
	return text.Bytes(), err
}

func (s source) render() ([]byte, error) {
	text, err := s.unformatted()
	if err != nil {
		return nil, err
	}
	if text, err = formatSource(text); err != nil {
		return nil, fmt.Errorf("%s is not valid Go: %w", s.name, err)
	}
	return text, nil
}

func renderAll(ctx context.Context, sources []source) ([]File, error) {
	files := make([]File, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sources {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				files[i].Name = s.name
				files[i].Text, err = s.render()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return files, nil
}
