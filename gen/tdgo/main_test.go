package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tdgo": main}) }

// TestScripts runs each script as a user would, in a module outside the
// checkout that requires tdgo and holds a copy of testdata/tiny.td.
func TestScripts(t *testing.T) {
	root, goMod := testenv.Checkout(t), testenv.GoMod(t, "example.com/user")
	caches, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCache, modCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	emulateTdgo(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "ROOT="+root, "GOCACHE="+goCache, "GOMODCACHE="+modCache, "GOPROXY=off", "GOFLAGS=-buildvcs=false")
			tiny, err := os.ReadFile("testdata/tiny.td")
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), goMod, 0o666); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "tiny.td"), tiny, 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "fingerprint": fingerprint, "age": age, "aged": aged, "generated": generated,
		},
	})
}

// emulateTdgo lets scripts and go generate start tdgo, which is a copy of this test binary, where that needs an emulator.
func emulateTdgo(t *testing.T) {
	t.Helper()
	emulator := testenv.Emulator(t)
	if emulator == "" {
		return
	}
	bin := t.TempDir()
	script := fmt.Appendf(nil, "#!/bin/sh\nexec '%s' '%s' \"$@\"\n", emulator, testenv.Tool(t, "tdgo"))
	if err := testenv.WriteExecutable(filepath.Join(bin, "tdgo"), script); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// status N command...: runs a command, which must exit with status N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

// fingerprint dir: prints the name and hash of everything in a folder.
func fingerprint(ts *testscript.TestScript, _ bool, args []string) {
	dir := os.DirFS(ts.MkAbs(args[0]))
	ts.Check(fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		var text []byte
		if err == nil && !entry.IsDir() {
			text, err = fs.ReadFile(dir, path)
		}
		fmt.Fprintf(ts.Stdout(), "%s %x\n", path, sha256.Sum256(text))
		return err
	}))
}

// generated dir: checks that tools would take each file of tdgo's there for a generated one.
func generated(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(filepath.Join(ts.MkAbs(args[0]), "tdgo_*.go"))
	if err != nil || len(paths) == 0 {
		ts.Fatalf("no files in %s: %v", args[0], err)
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if ts.Check(err); !ast.IsGenerated(file) {
			ts.Fatalf("%s is not marked as generated", path)
		}
	}
}

var longAgo = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// age file: makes a file old.
func age(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), longAgo, longAgo))
}

// [!] aged file: checks that a file has not been written since age.
func aged(ts *testscript.TestScript, negated bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if info.ModTime().Equal(longAgo) == negated {
		ts.Fatalf("%s was last written at %v", args[0], info.ModTime())
	}
}
