// Package targets embeds the prelude and the sources of the bundled targets.
//
// It does not import the targets' generated packages, so the generator builds
// even when they are broken or missing.
package targets

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed llvm */*.td */hooks/*.go
var files embed.FS

// FS returns the embedded files:
//
//	llvm/Target/Target.td  the prelude, beside the files that it includes
//	tdgo/Backend.td        tdgo's own classes
//	riscv/*.td             a bundled target's description
//	riscv/hooks/*.go       and its hooks
func FS() fs.FS { return files }

// Names returns the names of the bundled targets, sorted.
func Names() []string {
	dirs, _ := files.ReadDir(".") // An embed.FS always has its root.
	var names []string
	for _, dir := range dirs {
		if _, ok := Root(dir.Name()); ok {
			names = append(names, dir.Name())
		}
	}
	return names
}

// Root returns the path in [FS] of the file that includes the whole
// description of a bundled target, or false if there is no such target.
func Root(name string) (file string, ok bool) {
	file = name + "/" + strings.ToUpper(name) + ".td"
	if _, err := fs.Stat(files, file); err != nil {
		return "", false
	}
	return file, true
}
