package mutation

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tdgo/tdgo/targets"
)

// An Outcome is what came of a fault.
type Outcome string

// The outcomes. The first two are not faults of a back end, and so do not count.
const (
	Refused   Outcome = "does not generate or compile"
	SameCode  Outcome = "generates the same code"
	ByTest    Outcome = "found by go test"
	ByVet     Outcome = "found by -vet"
	ByFuzzing Outcome = "found by fuzzing"
	Unfuzzed  Outcome = "not found, not yet fuzzed"
	Survived  Outcome = "not found"
)

// A Result is a fault that has been tried.
type Result struct {
	Fault
	Outcome Outcome
	Report  string `json:",omitempty"`
	CPU     time.Duration
}

// A Bench is a user's module, with tdgo built and a copy of the bundled descriptions. It is for one goroutine.
type Bench struct {
	dir, checkout string
	cpu           time.Duration

	// These are shared with its copies.
	program string
	sound   map[string]*soundness // by target
}

// A soundness is what came of a target with no fault.
type soundness struct {
	once sync.Once
	code digest
	err  error
}

type digest [sha256.Size]byte

// NewBench sets a Bench up in the empty folder dir, from a checkout of tdgo.
func NewBench(ctx context.Context, checkout, dir string) (*Bench, error) {
	b := &Bench{checkout: checkout, program: filepath.Join(dir, "tdgo.exe"), sound: map[string]*soundness{}}
	for _, target := range targets.Names() {
		b.sound[target] = new(soundness)
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.program, "./gen/tdgo")
	build.Dir = checkout
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building tdgo: %w\n%s", err, out)
	}
	return b.Copy(dir)
}

// Copy returns another Bench, in the folder dir.
func (b *Bench) Copy(dir string) (*Bench, error) {
	const goMod = "module example.com/user\ngo 1.24.0\nrequire github.com/tdgo/tdgo v0.0.0\nreplace github.com/tdgo/tdgo => %q\n"
	other := &Bench{dir: dir, checkout: b.checkout, program: b.program, sound: b.sound}
	return other, errors.Join(
		os.CopyFS(other.path("targets"), targets.FS()), os.WriteFile(other.path("go.mod"), fmt.Appendf(nil, goMod, b.checkout), 0o666),
	)
}

func (b *Bench) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// run runs a program in the user's package. Only a failure to start or finish it is an error.
func (b *Bench) run(ctx context.Context, program string, args ...string) (output string, passed bool, err error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = b.path("user"), append(os.Environ(), "GOWORK=off", "GOGC=400")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return "", false, errors.Join(err, ctx.Err())
	}
	b.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	const longest = 8 << 10
	return string(out[:min(len(out), longest)]), err == nil, nil
}

// A stage is a program to run, and the outcome if it fails.
type stage struct {
	outcome Outcome
	command []string
}

func (b *Bench) tdgo(outcome Outcome, target string, flags ...string) stage {
	root, _ := targets.Root(target)
	return stage{outcome, append([]string{b.program, "-target", b.path("targets/" + root)}, flags...)}
}

// compile leaves the generated package unoptimized, which halves the cost of a mutant.
func (b *Bench) compile(flags ...string) stage {
	return stage{Refused, append([]string{"go", "test", "-c", "-vet=off", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", b.path("test.exe")}, flags...)}
}

func (b *Bench) checks(target string) []stage {
	// Between them these two run every test, and the likeliest to fail first.
	test := func(which string) stage {
		return stage{ByTest, []string{b.path("test.exe"), "-test.timeout=5m", which + "=TestSelectorPatterns"}}
	}
	return []stage{b.compile(), test("-test.run"), test("-test.skip"), b.tdgo(ByVet, target, "-vet")}
}

// Try generates a back end with f, and runs its tests and then -vet.
func (b *Bench) Try(ctx context.Context, f Fault) (Result, error) {
	// Unless the tests pass as they are, their failure says nothing.
	sound := b.sound[f.Target]
	sound.once.Do(func() {
		root, _ := targets.Root(f.Target)
		r, err := b.try(ctx, Fault{Target: f.Target, File: root}, Survived, b.checks(f.Target))
		if sound.err = err; err == nil && r.Outcome != Survived {
			sound.err = fmt.Errorf("%s with no fault: %s:\n%s", f.Target, r.Outcome, r.Report)
		} else if err == nil {
			sound.code, sound.err = b.digest()
		}
	})
	if sound.err != nil {
		return Result{}, sound.err
	}
	return b.try(ctx, f, Unfuzzed, b.checks(f.Target))
}

// Fuzz runs FuzzSelect on a back end with f, with one worker and no corpus. The limit is as for -fuzztime.
func (b *Bench) Fuzz(ctx context.Context, f Fault, limit string) (Result, error) {
	return b.try(ctx, f, Survived, []stage{b.compile("-fuzz=FuzzSelect"), {ByFuzzing, []string{
		b.path("test.exe"), "-test.run=^$", "-test.fuzz=FuzzSelect", "-test.parallel=1", "-test.fuzztime=" + limit, "-test.fuzzcachedir=corpus",
	}}})
}

func (b *Bench) try(ctx context.Context, f Fault, otherwise Outcome, stages []stage) (r Result, err error) {
	file := b.path("targets/" + f.File)
	text, err := os.ReadFile(file)
	if err != nil {
		return r, err
	}
	b.cpu = 0
	defer func() { r.CPU, err = b.cpu, errors.Join(err, os.WriteFile(file, text, 0o666)) }()
	if err := errors.Join(
		os.RemoveAll(b.path("user")), os.Mkdir(b.path("user"), 0o777), os.WriteFile(file, []byte(f.Apply(string(text))), 0o666),
	); err != nil {
		return r, err
	}
	for i, s := range append([]stage{b.tdgo(Refused, f.Target)}, stages...) {
		report, passed, err := b.run(ctx, s.command[0], s.command[1:]...)
		if err != nil || !passed {
			return Result{Fault: f, Outcome: s.outcome, Report: strings.ReplaceAll(report, b.dir, "")}, err
		}
		if i == 0 {
			if code, err := b.digest(); err != nil || code == b.sound[f.Target].code {
				return Result{Fault: f, Outcome: SameCode}, err
			}
		}
	}
	return Result{Fault: f, Outcome: otherwise}, nil
}

// digest sums up the back end, without its comments, its tests and the text of its explanations.
func (b *Bench) digest() (digest, error) {
	entries, err := os.ReadDir(b.path("user"))
	var code bytes.Buffer
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "tdgo_explain") {
			continue
		}
		text, err := os.ReadFile(b.path("user/" + entry.Name()))
		if err != nil {
			return digest{}, err
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			code.WriteByte(byte(kind))
			code.WriteString(literal)
		}
	}
	return sha256.Sum256(code.Bytes()), err
}
