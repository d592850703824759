package install

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

func TestEachWayOfInstalling(t *testing.T) {
	const require, anyClone = "go mod edit -require=" + Module + "@v0.0.0 ", "-replace=" + Module + "=/path/to/the/clone"
	clone := filepath.Join(t.TempDir(), "my clone")
	untrimmed, commit := filepath.Join(clone, "gen", "internal", "install", "origin.go"), []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}}
	released := debug.Module{Path: Module, Version: "v1.2.0"}
	replaced := func(path, version string) debug.Module {
		return debug.Module{Path: Module, Version: "v0.0.0", Replace: &debug.Module{Path: path, Version: version}}
	}
	for name, c := range map[string]struct {
		info               debug.BuildInfo
		file, version, add string
	}{
		"downloaded": {debug.BuildInfo{Main: released}, untrimmed, "v1.2.0", "go get " + Module + "@v1.2.0"},
		"as a library": {
			debug.BuildInfo{Main: debug.Module{Path: "example.com/m", Version: "v9.0.0"}, Deps: []*debug.Module{&released}, Settings: commit},
			"", "v1.2.0", "go get " + Module + "@v1.2.0",
		},
		"in a clone":     {debug.BuildInfo{Main: released, Settings: commit}, untrimmed, "v1.2.0 from " + clone, require + `"-replace=` + Module + "=" + clone + `"`},
		"with -trimpath": {debug.BuildInfo{Main: released, Settings: commit}, "", "v1.2.0", require + anyClone},
		"by go run":      {debug.BuildInfo{Main: debug.Module{Path: Module, Version: "(devel)"}}, "", "(devel)", require + anyClone},
		"replaced":       {debug.BuildInfo{Main: replaced("../tdgo", "(devel)")}, "", "(devel) from ../tdgo", require + anyClone},
		"forked":         {debug.BuildInfo{Main: replaced("example.com/fork", "v1.3.0")}, "", "v1.3.0", require + anyClone},
	} {
		c.info.GoVersion = "go1.24.0"
		o := originOf(&c.info, c.file)
		if got, want := o.String(), c.version+", built with go1.24.0"; got != want {
			t.Errorf("%s: the version is %s, want %s", name, got, want)
		}
		if got := o.addRuntime(setup{isModule: true}); got != c.add {
			t.Errorf("%s: got  %s\nwant %s", name, got, c.add)
		}
	}
}

func TestAddRuntime(t *testing.T) {
	const module, get = "module example.com/m\n", "go get " + Module + "@v1.2.0"
	t.Setenv("GOWORK", "")
	for want, files := range map[string]map[string]string{
		"go mod init example.com/m && " + get: {},
		get:                                   {"go.mod": module},
		"go mod edit -require=" + Module + "@v0.0.0": {"go.mod": module + "replace " + Module + " => ."},
		"go mod edit -require=" + Module + "@v0.0.0 -replace=" + Module + "=/path/to/the/clone": {
			"go.mod": module + "require " + Module + " v0.0.0\nreplace " + Module + " => ./misspelt",
		},
		"go mod tidy && go mod vendor": {"go.mod": module + "require " + Module + " v1.2.0", "vendor": ""},
		get + " && go work vendor":     {"go.mod": module, "go.work": "go 1.24.0\nuse .", "vendor": ""},
	} {
		dir := t.TempDir()
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got := (Origin{Version: "v1.2.0", IsDownloaded: true}).AddRuntime(t.Context(), dir); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMismatchOfVersions(t *testing.T) {
	released := Origin{Version: "v1.2.0", IsDownloaded: true}
	for _, c := range []struct {
		origin  Origin
		runtime *packages.Module
		want    string
	}{
		{released, nil, ""},
		{released, &packages.Module{Version: "v1.2.0"}, ""},
		{released, &packages.Module{Version: "v0.0.0", Replace: &packages.Module{Dir: t.TempDir()}}, ""},
		{Origin{}, &packages.Module{Version: "v1.1.0"}, ""},
		{released, &packages.Module{Version: "v1.1.0"}, "go install " + command + "@v1.1.0, or else: go get " + Module + "@v1.2.0"},
		{released, &packages.Module{Version: "v1.2.0", Replace: &packages.Module{Version: "v1.3.0"}}, "go get " + command + " && go install " + command},
	} {
		if _, got, _ := strings.Cut(c.origin.Mismatch(t.Context(), c.runtime), "; run: "); got != c.want {
			t.Errorf("%v with %+v: got %q, want %q", c.origin, c.runtime, got, c.want)
		}
	}
}

func TestMismatchOfCommits(t *testing.T) {
	clone := &packages.Module{Dir: t.TempDir()}
	git := func(args ...string) string {
		options := []string{"-C", clone.Dir, "-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"}
		return strings.TrimSpace(string(testenv.Run(t, "git", append(options, args...)...)))
	}
	git("init")
	git("commit", "--allow-empty", "-m", "First")
	installed := Origin{Revision: git("rev-parse", "HEAD")}
	if got := installed.Mismatch(t.Context(), clone); got != "" {
		t.Errorf("at the same commit: %s", got)
	}
	git("commit", "--allow-empty", "-m", "Second")
	if got := installed.Mismatch(t.Context(), clone); !strings.HasSuffix(got, "; run: go install -C "+quote(clone.Dir)+" ./gen/tdgo") {
		t.Errorf("after another commit: %q", got)
	}
}
