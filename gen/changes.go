package gen

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A changeSet holds finished files under temporary names until the whole run
// has succeeded.
type changeSet struct {
	changes []change
	newDirs []string // made for the temporary files, outermost first
}

type change struct {
	path string
	temp string // what to put there; empty to remove it, or in a mere check
}

// writeFile stages a file that the options name.
func (r *run) writeFile(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && r.isInput(info):
		return fmt.Errorf("%s is part of the description, and will not be overwritten", path)
	case r.Check:
		return r.changes.compare(path, write)
	case err == nil && !info.Mode().IsRegular():
		// A device or a pipe must be written to, not replaced.
		return writeTo(path, os.O_WRONLY, 0, write)
	}
	return r.changes.stage(path, r.WriteIfChanged, write)
}

func writeTo(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// stage writes the next contents of path beside it.
func (c *changeSet) stage(path string, onlyIfChanged bool, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	// The go command ignores a name that starts with a dot.
	temp := filepath.Join(filepath.Dir(path), ".tdgo-"+rand.Text())
	c.changes = append(c.changes, change{path, temp})
	hash := sha256.New()
	err := writeTo(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, func(w io.Writer) error {
		if onlyIfChanged {
			w = io.MultiWriter(w, hash)
		}
		return write(w)
	})
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) && pathErr.Path == temp {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	if err == nil && onlyIfChanged && hasHash(path, hash.Sum(nil)) {
		c.changes = c.changes[:len(c.changes)-1]
		return os.Remove(temp)
	}
	return err
}

// compare notes a change, but writes nothing, if path does not hold what write gives.
func (c *changeSet) compare(path string, write func(io.Writer) error) error {
	hash := sha256.New()
	err := write(hash)
	if !hasHash(path, hash.Sum(nil)) {
		c.changes = append(c.changes, change{path: path})
	}
	return err
}

func hasHash(path string, sum []byte) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return err == nil && bytes.Equal(hash.Sum(nil), sum)
}

func (c *changeSet) remove(path string) { c.changes = append(c.changes, change{path: path}) }

// makeDir makes a folder and its parents, which go again unless the set is committed.
func (c *changeSet) makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := c.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	c.newDirs = append(c.newDirs, dir)
	return os.Mkdir(dir, 0o777)
}

func (c *changeSet) checkEmpty() error {
	if len(c.changes) == 0 {
		return nil
	}
	paths := make([]string, len(c.changes))
	for i, change := range c.changes {
		paths[i] = change.path
	}
	if i := slices.IndexFunc(paths, hasCRLF); i >= 0 {
		return fmt.Errorf("out of date: %s; %s has CRLF line ends: keep git from converting it, with -text in .gitattributes, and generate again",
			strings.Join(paths, ", "), paths[i])
	}
	return fmt.Errorf("out of date: %s; generate again", strings.Join(paths, ", "))
}

// hasCRLF reports whether a file's first line ends as git on Windows leaves it.
func hasCRLF(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	line, _ := bufio.NewReader(f).ReadSlice('\n')
	return bytes.HasSuffix(line, []byte("\r\n"))
}

func (c *changeSet) commit() error {
	for _, change := range c.changes {
		var err error
		if change.temp == "" {
			err = os.Remove(change.path)
		} else {
			err = os.Rename(change.temp, change.path)
		}
		if err != nil {
			return err
		}
	}
	*c = changeSet{}
	return nil
}

// discard removes what was staged and not committed, as far as it can.
func (c *changeSet) discard() {
	for _, change := range c.changes {
		if change.temp != "" {
			_ = os.Remove(change.temp)
		}
	}
	for _, dir := range slices.Backward(c.newDirs) {
		_ = os.Remove(dir)
	}
}
