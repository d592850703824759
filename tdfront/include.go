package tdfront

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/tdfront/internal/syntax"
)

// A place is a file or a folder in one of the file systems.
type place struct {
	origin Origin
	path   string
}

// A finder looks for files and reads them.
type finder struct {
	Options
	piped map[place][]byte // what cannot be read a second time
}

func newFinder(options Options) *finder { return &finder{options, map[place][]byte{}} }

func (f *finder) macros() syntax.Macros {
	macros := syntax.Macros{}
	for _, name := range f.Defines {
		macros[name] = true
	}
	return macros
}

// osFS is the operating system's files, by any path that it accepts.
type osFS struct{}

func (osFS) Open(name string) (fs.File, error) { return os.Open(name) }

func (f *finder) system(origin Origin) fs.FS {
	switch {
	case origin == FromFallback:
		return f.Fallback
	case f.FS != nil:
		return f.FS
	}
	return osFS{}
}

// join returns the place that name means in the folder dir.
func (f *finder) join(dir place, name string) place {
	switch {
	case dir.origin == FromFallback || f.FS != nil:
		name = path.Join(dir.path, name)
	case dir.path != "" && dir.path != "." && !filepath.IsAbs(name):
		// Cleaning the path would be wrong where a link is followed by "..".
		name = strings.TrimSuffix(dir.path, "/") + "/" + name
	}
	return place{dir.origin, name}
}

// folders returns where to look for a file that includer names, in order.
// With no includer, it is a root.
func (f *finder) folders(includer *File) []place {
	folders := []place{{FromFS, ""}}
	if includer != nil {
		for _, dir := range f.IncludeDirs {
			folders = append(folders, place{FromFS, dir})
		}
		switch dir, _ := filepath.Split(includer.Name()); {
		case dir == "":
		case includer.origin == FromFallback: // a user's file of the same name must not replace its sibling
			folders = slices.Insert(folders, 0, place{FromFallback, dir})
		default:
			folders = append(folders, place{FromFS, dir})
		}
	}
	if f.Fallback != nil {
		folders = append(folders, place{FromFallback, ""})
	}
	return folders
}

var errFolder = errors.New("it is a folder")

// find returns the first file called name in the folders.
func (f *finder) find(name string, folders []place) (place, []byte, error) {
	reason := fs.ErrNotExist
	for _, folder := range folders {
		p := f.join(folder, name)
		data, err := f.read(p)
		switch {
		case err == nil:
			return p, data, nil
		case errors.Is(err, errFolder):
			reason = err
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) && !errors.Is(err, syscall.ENOTDIR):
			if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
				err = pathError.Err
			}
			return p, nil, fmt.Errorf("cannot read %q: %w", p.path, err)
		}
	}
	if errors.Is(reason, errFolder) {
		return place{}, nil, fmt.Errorf("cannot read %q: %w", name, reason)
	}
	return place{}, nil, fmt.Errorf("cannot find %q%s", name, f.hint(name, folders))
}

func (f *finder) read(p place) ([]byte, error) {
	if data, ok := f.piped[p]; ok {
		return data, nil
	}
	file, err := f.system(p.origin).Open(p.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	case info.Size() > syntax.MaxFileSize:
		return nil, syntax.ErrFileSize
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(0, info.Size())+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(file, syntax.MaxFileSize+1)); err != nil { // a pipe tells no size
		return nil, err
	}
	if !info.Mode().IsRegular() {
		f.piped[p] = buffer.Bytes()
	}
	return buffer.Bytes(), nil
}

// hint suggests a file that exists and whose name is close to name,
// or else one of the same name in another folder of the fallback.
func (f *finder) hint(name string, folders []place) string {
	var candidates []string
	for _, folder := range folders {
		if candidate, ok := f.respell(name, folder); ok {
			candidates = append(candidates, candidate)
		}
	}
	if best, ok := suggest.Closest(name, slices.Values(candidates)); ok {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	hint := ""
	if f.Fallback != nil { // what cannot be walked suggests nothing
		_ = fs.WalkDir(f.Fallback, ".", func(candidate string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(entry.Name(), path.Base(name)) {
				hint = fmt.Sprintf("; did you mean %q?", candidate)
				return fs.SkipAll
			}
			return err
		})
	}
	return hint
}

// respell replaces each part of a path by the closest that exists.
func (f *finder) respell(name string, folder place) (string, bool) {
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	for i, part := range parts {
		if part == "" || part == "." || part == ".." {
			continue
		}
		dir := f.join(folder, strings.Join(append(parts[:i:i], "."), "/"))
		entries, _ := fs.ReadDir(f.system(dir.origin), dir.path) // what cannot be listed suggests nothing
		var names []string
		for _, entry := range entries {
			if i < len(parts)-1 || !entry.IsDir() {
				names = append(names, entry.Name())
			}
		}
		if !slices.Contains(names, part) {
			var ok bool
			if parts[i], ok = suggest.Closest(part, slices.Values(names)); !ok {
				return "", false
			}
		}
	}
	return strings.Join(parts, "/"), true
}
