package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tdgo/tdgo/internal/test/testenv"
)

var (
	csmithCount = flag.Int("csmith.count", 0, "check this many csmith programs")
	csmithSeed  = flag.Int("csmith.seed", 1, "the first program's seed")
	csmithLog   = flag.String("csmith.log", "", "note each outcome in this `file`, and do not repeat those that it has")
)

// A verdict is what came of one seed.
type verdict string

const (
	agreed  verdict = "agreed"
	slow    verdict = "slow"    // Node did not finish it, so there is nothing to compare
	trapped verdict = "trapped" // under Node too: clang may turn an endless loop into a trap
	differs verdict = "differs"
)

// TestCsmith compares the checksums of random C programs on both targets with Node's.
func TestCsmith(t *testing.T) {
	if *csmithCount == 0 || runtime.GOOS != "linux" {
		t.Skip("needs -csmith.count, and Linux")
	}
	known, log := openVerdicts(t, *csmithLog)
	bed := newCsmithBed(t)
	counts, seed := map[verdict]int{}, *csmithSeed
	for ; counts[agreed]+counts[differs] < *csmithCount; seed++ {
		v := known[seed]
		if v != agreed && v != slow && v != trapped {
			v = bed.check(t, seed)
			if _, err := fmt.Fprintln(log, seed, v); err != nil {
				t.Fatal(err)
			}
		}
		if counts[v]++; counts[slow]+counts[trapped] > 20+counts[agreed]+counts[differs] {
			t.Fatalf("most programs give no checksum under Node: %v", counts)
		}
	}
	t.Logf("seeds %d to %d: %d agree on both targets, %d differ; skipped: %d too slow and %d trapping under Node",
		*csmithSeed, seed-1, counts[agreed], counts[differs], counts[slow], counts[trapped])
}

// openVerdicts returns what a log says of each seed, and a writer that adds to it.
func openVerdicts(t *testing.T, path string) (map[int]verdict, io.Writer) {
	if path == "" {
		return nil, io.Discard
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	known := map[int]verdict{}
	for {
		var seed int
		var v verdict
		if _, err := fmt.Fscanln(file, &seed, &v); errors.Is(err, io.EOF) {
			return known, file
		} else if err != nil {
			t.Fatalf("%s is not a log of this test: %v", path, err)
		}
		known[seed] = v
	}
}

// A csmithBed has what all programs share.
type csmithBed struct {
	dir      string
	commands [][]string // this command, for each target
	toNode   io.Writer
	fromNode *bufio.Scanner
}

func newCsmithBed(t *testing.T) *csmithBed {
	bed := &csmithBed{dir: t.TempDir()}
	for _, machine := range [][2]string{{"amd64", "qemu-x86_64"}, {"riscv64", "qemu-riscv64"}} {
		arch, emulator := machine[0], machine[1]
		command := []string{filepath.Join(bed.dir, "wasm-"+arch)}
		testenv.Run(t, "env", "GOARCH="+arch, "go", "build", "-o", command[0], ".")
		if arch != runtime.GOARCH {
			command = []string{testenv.Tool(t, emulator), command[0]}
		}
		bed.commands = append(bed.commands, command)
	}
	testenv.Run(t, "clang-22", "--target=wasm32-wasi", "-O2", "-c", "testdata/checksum.c", "-o", filepath.Join(bed.dir, "checksum.o"))

	node := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), "testdata/checksum.js")
	node.Stderr = os.Stderr
	var err error
	if bed.toNode, err = node.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	answers, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // The context has killed it.
	bed.fromNode = bufio.NewScanner(answers)
	return bed
}

func (bed *csmithBed) check(t *testing.T, seed int) verdict {
	source, module, level := filepath.Join(bed.dir, "random.c"), filepath.Join(bed.dir, "random.wasm"), "-O"+strconv.Itoa(seed%3)
	// csmith leaves a file where it runs. With its usual ten functions, clang takes half a minute on some programs.
	testenv.Run(t, "env", "-C", bed.dir, testenv.Tool(t, "csmith"), "--no-argc", "--max-funcs", "5", "--seed", strconv.Itoa(seed), "-o", source)
	testenv.Run(t, "clang-22", "--target=wasm32-wasi", level, "-w", "-I/usr/include/csmith", "-Dmain=csmith_main", "-nostartfiles",
		"-Wl,--no-entry,--threads=1,-z,stack-size=1048576", source, filepath.Join(bed.dir, "checksum.o"), "-o", module)

	if _, err := fmt.Fprintln(bed.toNode, module); err != nil || !bed.fromNode.Scan() {
		t.Fatalf("seed %d: Node has stopped", seed)
	}
	want := bed.fromNode.Text()
	if v := verdict(want); v == slow || v == trapped {
		return v
	}
	result := agreed
	for _, command := range bed.commands {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		cmd := exec.CommandContext(ctx, command[0], append(command[1:], "-invoke", "checksum", module)...)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=off")
		out, err := cmd.CombinedOutput()
		cancel()
		if got := strings.TrimSpace(string(out)); err != nil || got != want {
			t.Errorf("seed %d at %s: %s prints %q (%v), and Node %q", seed, level, filepath.Base(command[len(command)-1]), got, err, want)
			result = differs
		}
	}
	return result
}
