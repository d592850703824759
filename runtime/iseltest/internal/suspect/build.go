package suspect

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"
)

// Build compiles the tests of the package in the current folder with probes in its hooks.
// It writes only in dir, and returns the program there.
func Build(ctx context.Context, dir string, alike Alike) (program string, sites []Site, err error) {
	s, err := load(ctx)
	if err != nil {
		return "", nil, err
	}
	p, overlay := &prober{source: s, alike: alike}, map[string]string{}
	replace := func(name, text string) {
		overlay[filepath.Join(s.dir, name)] = filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	for _, f := range s.files {
		replace(f.name, p.probe(f))
	}
	if len(p.sites) == 0 {
		return "", nil, err
	}
	replace("tdgo_probes.go", fmt.Sprintf(probeFile, s.pkg.Name()))
	text, _ := json.Marshal(map[string]any{"Replace": overlay}) // Strings always marshal.
	program, index := filepath.Join(dir, "probed.exe"), filepath.Join(dir, "overlay.json")
	if err = errors.Join(err, os.WriteFile(index, text, 0o666)); err == nil {
		// Most of the package is the matcher, which compiles in half the time if it is not optimized.
		_, err = goTool(ctx, "test", "-c", "-vet=off", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-overlay="+index, "-o", program, ".")
	}
	return program, p.sites, err
}

// A listed is what go list says of a package.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

// goTool runs a go command with the build tags of this program.
func goTool(ctx context.Context, verb string, args ...string) ([]byte, error) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				args = append([]string{"-tags=" + setting.Value}, args...)
			}
		}
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", append([]string{verb}, args...)...)
	cmd.Stderr, cmd.WaitDelay = &complaints, time.Second // A compiler that outlives it holds the pipes.
	out, err := cmd.Output()
	if err != nil {
		lines := strings.SplitN(complaints.String(), "\n", 3)
		return nil, fmt.Errorf("go %s: %w: %s", verb, err, strings.Join(lines[:min(len(lines), 2)], " "))
	}
	return out, nil
}

func list(ctx context.Context, args ...string) (packages []listed, err error) {
	out, err := goTool(ctx, "list", append([]string{"-json=ImportPath,Dir,Export,GoFiles,Imports"}, args...)...)
	for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
		packages = append(packages, listed{})
		err = d.Decode(&packages[len(packages)-1])
	}
	return packages, err
}
