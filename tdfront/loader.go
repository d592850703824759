package tdfront

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// A loader adds the files that a finder finds to the sources of a description.
type loader struct {
	*finder
	*sources
	declarers map[string]string // for each class of the suggested includes, which one has it
}

func (l *loader) root(root Root) (*syntax.File, error) {
	if root.Text != nil {
		return l.add(place{FromText, root.Name}, root.Text, syntax.NoPos)
	}
	return l.open(root.Name, l.folders(nil), syntax.NoPos)
}

// Include opens the file that an include at pos names.
func (l *loader) Include(name string, pos syntax.Pos) (*syntax.File, error) {
	return l.open(name, l.folders(l.pos(pos).file), pos)
}

func (l *loader) open(name string, folders []place, includedAt syntax.Pos) (*syntax.File, error) {
	p, data, err := l.find(name, folders)
	if err != nil {
		return nil, err
	}
	return l.add(p, data, includedAt)
}

func (l *loader) add(p place, data []byte, includedAt syntax.Pos) (*syntax.File, error) {
	file, err := l.set.Add(p.path, data, includedAt)
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", p.path, err)
	}
	l.files = append(l.files, &File{source: file, origin: p.origin, includedAt: l.pos(includedAt)})
	return file, nil
}

// Declarer returns a suggested include that declares class and has not been read.
func (l *loader) Declarer(class string) (string, bool) {
	if l.declarers == nil {
		l.declarers = map[string]string{}
		for _, include := range slices.Backward(l.SuggestIncludes) {
			for _, name := range l.classesIn(include) {
				l.declarers[name] = include
			}
		}
	}
	include, ok := l.declarers[class]
	return include, ok && !slices.ContainsFunc(l.files, func(f *File) bool { return strings.HasSuffix(f.Name(), include) })
}

// classesIn returns the classes that a file and its includes declare.
func (l *loader) classesIn(include string) (classes []string) {
	aside := quietLoader{&loader{finder: l.finder, sources: &sources{}}}
	file, err := aside.open(include, l.folders(NewFile("", "")), syntax.NoPos)
	if err != nil {
		return nil
	}
	var collect func(syntax.Stmt)
	collect = func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.ClassStmt:
			classes = append(classes, s.Name.Name)
		case *syntax.LetStmt:
			for _, inner := range s.Body {
				collect(inner)
			}
		}
	}
	parser := syntax.NewParser(file, l.macros(), aside)
	for s := parser.Next(); s != nil; s = parser.Next() {
		collect(s)
	}
	return classes
}

// A quietLoader reads files that the user has not asked for, whose mistakes
// are therefore not reported.
type quietLoader struct{ *loader }

func (quietLoader) Report(syntax.Diagnostic) {}
