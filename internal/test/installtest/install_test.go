// Package installtest installs tdgo outside the checkout, as docs/install.md
// says, from local files that stand in for a git server and a module proxy.
package installtest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var enabled = flag.Bool("install", false, "install tdgo in each way, which builds it several times")

const (
	modulePath = "github.com/tdgo/tdgo"
	// The two releases have the same files.
	earlier, latest = "v0.0.9", "v0.1.0"
)

func TestInstall(t *testing.T) {
	if !*enabled {
		t.Skip("needs -install")
	}
	checkout, err := filepath.Abs("../../..")
	must(t, err)
	testenv.Run(t, "go", "mod", "download", "-C", checkout)
	dependencies := fileURL(filepath.Join(goEnv(t, "GOMODCACHE"), "cache", "download"))
	repository := makeRepository(t, checkout)
	gitConfig := filepath.Join(t.TempDir(), "gitconfig")
	must(t, os.WriteFile(gitConfig, fmt.Appendf(nil, "[url %q]\n\tinsteadOf = https://%s\n", repository, modulePath), 0o666))

	for _, source := range []struct {
		name, script string
		vars         []string
	}{
		{"clone", "clone", []string{"GOPROXY=" + dependencies, "URL=" + repository}},
		{"git", "release", []string{"GOPROXY=" + dependencies, "GOPRIVATE=" + modulePath, "GIT_CONFIG_GLOBAL=" + gitConfig}},
		{"proxy", "release", []string{"GOPROXY=" + makeProxy(t, checkout) + "," + dependencies}},
	} {
		vars := append(source.vars, "GOCACHE="+goEnv(t, "GOCACHE"), //nolint:gocritic // Each is used once.
			"GOFLAGS=-trimpath -modcacherw", "GOTOOLCHAIN=local", "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file")
		t.Run(source.name, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: []string{filepath.Join("testdata", source.script+".txtar")},
				Setup: func(env *testscript.Env) error {
					goPath := filepath.Join(env.WorkDir, "gopath")
					env.Vars = append(env.Vars, vars...)
					env.Setenv("GOPATH", goPath)
					env.Setenv("PATH", filepath.Join(goPath, "bin")+string(filepath.ListSeparator)+env.Getenv("PATH"))
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"program": program},
			})
		})
	}
}

// program command...: writes a program here, with a package for each target that the command is to fill.
func program(ts *testscript.TestScript, _ bool, command []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/program")))
	for _, target := range []string{"riscv", "x86"} {
		text := fmt.Appendf(nil, "package %s\n\n//go:generate %s -target %[1]s\n", target, strings.Join(command, " "))
		ts.Check(os.Mkdir(ts.MkAbs(target), 0o777))
		ts.Check(os.WriteFile(ts.MkAbs(filepath.Join(target, "doc.go")), text, 0o666))
	}
}

// makeRepository returns the URL of a git repository with the files of the checkout as they are now.
func makeRepository(t *testing.T, checkout string) string {
	dir := t.TempDir()
	testenv.Run(t, "git", "init", "--bare", dir)
	git := func(args ...string) {
		options := []string{
			"-C", checkout, "--git-dir", dir, "--work-tree", checkout,
			"-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false", "-c", "tag.gpgsign=false",
		}
		testenv.Run(t, "git", append(options, args...)...)
	}
	git("add", "-A")
	for _, version := range []string{earlier, latest} {
		git("commit", "--allow-empty", "-m", "Release "+version)
		git("tag", version)
	}
	return fileURL(dir)
}

// makeProxy returns the URL of a module proxy that has them as zips.
func makeProxy(t *testing.T, checkout string) string {
	root := t.TempDir()
	dir := filepath.Join(root, modulePath, "@v")
	must(t, os.MkdirAll(dir, 0o777))
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)) }
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	must(t, err)
	write("list", earlier+"\n"+latest+"\n")
	for _, version := range []string{earlier, latest} {
		var archive strings.Builder
		must(t, zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, checkout))
		write(version+".zip", archive.String())
		write(version+".mod", string(goMod))
		write(version+".info", fmt.Sprintf(`{"Version": %q}`, version))
	}
	return fileURL(root)
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(string(testenv.Run(t, "go", "env", name)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
