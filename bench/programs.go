package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const coremark = "coremark"

// A program is built both for WASI and for this machine. It reads only its standard input.
type program struct {
	name   string
	source string // a C file, a Go package, or nothing for CoreMark
	isHeld bool   // it is held out: nothing in tdgo was tuned on it

	work, idle []string // the arguments that make it work, and those that make it only start
	input      func(goroot string) ([]byte, error)
}

func choosePrograms(list string) ([]program, error) {
	all := []program{
		{name: coremark, work: []string{"0", "0", "0x66", "15000"}, idle: []string{"0", "0", "0x66", "1"}},
		{name: "gofmt", source: "cmd/gofmt", input: goSource},
		{name: "image", source: "programs/image.c", work: []string{"200"}, idle: []string{"0"}, input: images},
		{name: "font", source: "programs/font.c", work: []string{"40"}, idle: []string{"0"}, input: font},
		{name: "texture", source: "programs/texture.c", work: []string{"40"}, idle: []string{"0"}, isHeld: true},
		{name: "json", source: "./programs/json", work: []string{"40"}, idle: []string{"0"}, isHeld: true},
	}
	if list == "" {
		return all, nil
	}
	var chosen []program
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(all, func(p program) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no program %q: they are coremark, gofmt, image, font, texture and json", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (p program) label() string {
	if p.isHeld {
		return p.name + " (held out)"
	}
	return p.name
}

// goSource returns a large file with its functions three times over, so that formatting it takes longer than compiling gofmt.
func goSource(goroot string) ([]byte, error) {
	file, err := os.ReadFile(filepath.Join(goroot, "src/cmd/compile/internal/ssa/rewriteAMD64.go"))
	functions := file[max(bytes.Index(file, []byte("\nfunc ")), 0):]
	return slices.Concat(file, functions, functions), err
}

// images returns some of Go's test pictures, each after its length.
func images(goroot string) (all []byte, err error) {
	for _, kind := range []string{"png", "jpeg", "progressive.jpeg", "q50.420.jpeg", "gif"} {
		picture, err := os.ReadFile(filepath.Join(goroot, "src/image/testdata/video-001."+kind))
		if err != nil {
			return nil, err
		}
		all = append(binary.LittleEndian.AppendUint32(all, uint32(len(picture))), picture...)
	}
	return all, nil
}

func font(string) ([]byte, error) {
	return os.ReadFile("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
}

func (p program) stdin() ([]byte, error) {
	if p.input == nil {
		return nil, nil
	}
	goroot, err := cmd("go", "env", "GOROOT").run()
	if err != nil {
		return nil, err
	}
	return p.input(strings.TrimSpace(goroot.stdout))
}

// result returns the part of p's output that every engine must agree on.
func (p program) result(stdout string) string {
	if p.name == coremark { // The other lines give times.
		return strings.Join(regexp.MustCompile(`.*crc.*`).FindAllString(stdout, -1), "\n")
	}
	return stdout
}

func (b *bench) module(p program) (string, error) {
	return b.build(p.name+".wasm", func(path string) command {
		return b.compileProgram(p, path, []string{"--target=wasm32-wasi"}, []string{"GOOS=wasip1", "GOARCH=wasm"})
	})
}

func (b *bench) native(p program) (string, error) {
	return b.build(p.name+".native", func(path string) command { return b.compileProgram(p, path, nil, nil) })
}

func (b *bench) compileProgram(p program, path string, clangFlags, goEnv []string) command {
	sources := []string{p.source}
	switch {
	case p.name == coremark:
		sources = []string{"-I" + b.coremark, "-I" + filepath.Join(b.coremark, "posix"), `-DFLAGS_STR="-O2"`}
		for _, name := range []string{"core_list_join", "core_main", "core_matrix", "core_state", "core_util", "posix/core_portme"} {
			sources = append(sources, filepath.Join(b.coremark, name+".c"))
		}
	case filepath.Ext(p.source) != ".c":
		return command{args: []string{"go", "build", "-o", path, p.source}, env: goEnv}
	}
	return cmd(slices.Concat([]string{"clang-22", "-O2", "-w", "-o", path}, clangFlags, sources, []string{"-lm"})...)
}
