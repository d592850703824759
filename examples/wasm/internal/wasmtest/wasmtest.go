// Package wasmtest gives tests their modules.
package wasmtest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/test/testenv"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "convert the scripts in testdata again, with wast2json")

// Commands is the file of a converted script that lists its commands. Its modules are script.N.wasm.
const Commands = "script.json"

// Convert returns the files that wast2json makes of a script.
func Convert(t testing.TB, path string) map[string][]byte {
	t.Helper()
	dir := t.TempDir()
	testenv.Run(t, "wast2json", filepath.ToSlash(path), "-o", filepath.Join(dir, Commands))
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string][]byte{}
	for _, e := range entries {
		files[e.Name()], err = os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
	}
	return files
}

// Script is [Convert] without the tool: it reads the archive that -update has left beside the script.
func Script(t testing.TB, path string) map[string][]byte {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	stamp := fmt.Sprintf("Made by go test -update, from the script whose SHA-256 is %x.\n", sha256.Sum256(text))
	archivePath := strings.TrimSuffix(path, ".wast") + ".txtar"
	if *update {
		archive, files := txtar.Archive{Comment: []byte(stamp)}, Convert(t, path)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if name != Commands {
				files[name] = hex.AppendEncode(nil, files[name])
			}
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: files[name]})
		}
		must(t, os.WriteFile(archivePath, txtar.Format(&archive), 0o666))
	}
	archive, err := txtar.ParseFile(archivePath)
	must(t, err)
	if string(archive.Comment) != stamp {
		t.Fatalf("%s is stale: run go test -update", archivePath)
	}
	files := map[string][]byte{}
	for _, f := range archive.Files {
		if files[f.Name] = f.Data; f.Name != Commands {
			files[f.Name], err = hex.DecodeString(strings.TrimSpace(string(f.Data)))
			must(t, err)
		}
	}
	return files
}

// BuildGo compiles a Go command for WASI, and returns the module's path.
func BuildGo(t testing.TB, pkg string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "command.wasm")
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), "build", "-o", path, pkg)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go build %s: %v\n%s", pkg, err, out)
	}
	return path
}

// Module returns a binary module with the given sections.
func Module(sections ...string) []byte {
	return []byte("\x00asm\x01\x00\x00\x00" + strings.Join(sections, ""))
}

// Section returns a section of a binary module.
func Section(id byte, contents string) string { return string(id) + Sized(contents) }

// Sized returns text after its length.
func Sized(text string) string { return Number(len(text)) + text }

// Number returns n as unsigned LEB128.
func Number(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

// Repeat returns a vector of n equal elements.
func Repeat(n int, element string) string { return Number(n) + strings.Repeat(element, n) }

// Function returns a module with a page of memory and one function, which takes and
// returns an i32 and is exported as "f". The code lacks its last end.
func Function(locals, code string) []byte {
	return Module(
		Section(1, "\x01\x60\x01\x7f\x01\x7f"), Section(3, "\x01\x00"), Section(5, "\x01\x00\x01"),
		Section(7, "\x01\x01f\x00\x00"), Section(10, "\x01"+Sized(locals+code+"\x0b")))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
