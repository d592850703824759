package install

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// A setup is what a folder's module says of tdgo.
type setup struct {
	isModule, requires, replaces bool
	isAstray                     bool   // it is replaced by a folder that holds no module
	vendor                       string // the command that fills its vendor folder, if it has one
}

func readSetup(ctx context.Context, dir string) (s setup) {
	var env struct{ GOMOD, GOWORK string }
	if err := json.Unmarshal([]byte(output(ctx, dir, "go", "env", "-json", "GOMOD", "GOWORK")), &env); err != nil {
		return s
	}
	text, _ := os.ReadFile(env.GOMOD) // Outside a module that is empty, or the null device.
	file, err := modfile.Parse(env.GOMOD, text, nil)
	if s.isModule = len(text) > 0; err == nil {
		s.requires = slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == Module })
		if i := slices.IndexFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == Module }); i >= 0 {
			to := file.Replace[i].New
			if !filepath.IsAbs(to.Path) {
				to.Path = filepath.Join(filepath.Dir(env.GOMOD), to.Path)
			}
			s.replaces, s.isAstray = true, to.Version == "" && !exists(to.Path, "go.mod")
		}
	}
	root, vendor := env.GOMOD, "go mod vendor"
	if filepath.IsAbs(env.GOWORK) {
		root, vendor = env.GOWORK, "go work vendor"
	}
	if s.isModule && exists(filepath.Dir(root), "vendor") {
		s.vendor = vendor
	}
	return s
}

// AddRuntime returns the commands that let the package in dir import the runtime of o.
func (o Origin) AddRuntime(ctx context.Context, dir string) string {
	return o.addRuntime(readSetup(ctx, dir))
}

func (o Origin) addRuntime(s setup) string {
	const require = "go mod edit -require=" + Module + "@v0.0.0"
	var commands []string
	if !s.isModule {
		commands = append(commands, "go mod init example.com/m")
	}
	switch {
	case s.requires && !s.isAstray:
		commands = append(commands, "go mod tidy")
	case s.replaces && !s.isAstray:
		commands = append(commands, require)
	case o.IsDownloaded && !s.isAstray:
		commands = append(commands, "go get "+Module+"@"+o.Version)
	case filepath.IsAbs(o.Dir):
		commands = append(commands, require+" "+quote("-replace="+Module+"="+o.Dir))
	default:
		commands = append(commands, require+" -replace="+Module+"=/path/to/the/clone")
	}
	if s.vendor != "" {
		commands = append(commands, s.vendor)
	}
	return strings.Join(commands, " && ")
}

// Mismatch says how the runtime that a module has differs from o, and what to
// run. It returns "" if they are the same, or if one has no version to compare.
func (o Origin) Mismatch(ctx context.Context, runtime *packages.Module) string {
	if runtime == nil {
		return ""
	}
	version, dir := source(runtime)
	if version == "" {
		if o.Revision == "" || dir == "" || !exists(dir, ".git") {
			return ""
		}
		head := output(ctx, dir, "git", "rev-parse", "HEAD")
		if head == "" || head == o.Revision {
			return ""
		}
		return "this tdgo was built at commit " + short(o.Revision) + ", but the runtime is at " + short(head) + "; run: " + Reinstall(runtime)
	}
	if o.Version == "" || o.Version == version {
		return ""
	}
	text := "this tdgo is " + o.Version + ", but the module has the runtime of " + version + "; run: " + Reinstall(runtime)
	if o.IsDownloaded && runtime.Replace == nil {
		text += ", or else: go get " + Module + "@" + o.Version
	}
	return text
}

// Reinstall returns the command that installs the generator of a module's runtime.
func Reinstall(runtime *packages.Module) string {
	if runtime != nil {
		if version, dir := source(runtime); version == "" && dir != "" {
			return "go install -C " + quote(dir) + " ./gen/tdgo"
		} else if runtime.Replace == nil {
			return "go install " + command + "@" + version
		}
	}
	// In the user's module, which knows where tdgo is.
	return "go get " + command + " && go install " + command
}

// source returns the version of a module, or else the folder that stands in for it.
func source(m *packages.Module) (version, dir string) {
	if m.Replace != nil {
		m = m.Replace
	}
	return m.Version, m.Dir
}

func short(revision string) string { return revision[:min(len(revision), 12)] }

// quote makes one word of a path, for the shells of Unix and of Windows alike.
func quote(word string) string {
	if strings.ContainsAny(word, " '&();") {
		return `"` + word + `"`
	}
	return word
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// output returns what a command prints, or "" if it fails: advice is never worth an error.
func output(ctx context.Context, dir, name string, args ...string) string {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	text, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(text))
}
