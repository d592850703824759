package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A command is a process to run.
type command struct {
	args  []string
	env   []string // added to ours
	dir   string
	stdin []byte
}

func cmd(args ...string) command { return command{args: args} }

// An outcome is what a process printed and used.
type outcome struct {
	stdout, stderr string
	cpu, wall      time.Duration
}

// run gives the process files for its streams. Go's WASI programs make a pipe
// non-blocking, and then fail on it under Node.
func (c command) run() (outcome, error) {
	var streams [3]*os.File
	for i := range streams {
		file, err := os.CreateTemp("", "tdgo-bench")
		if err != nil {
			return outcome{}, err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		streams[i] = file
	}
	if _, err := streams[0].WriteAt(c.stdin, 0); err != nil {
		return outcome{}, err
	}
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = c.dir, streams[0], streams[1], streams[2]
	process.Env = append(process.Environ(), c.env...)

	start := time.Now()
	failure := process.Run()
	wall := time.Since(start)
	stdout, outErr := os.ReadFile(streams[1].Name())
	stderr, errErr := os.ReadFile(streams[2].Name())
	if err := cmp.Or(failure, outErr, errErr); err != nil {
		return outcome{}, fmt.Errorf("%s: %w\n%.2000s%.2000s", strings.Join(c.args, " "), err, stderr, stdout)
	}
	return outcome{string(stdout), string(stderr), process.ProcessState.UserTime() + process.ProcessState.SystemTime(), wall}, nil
}

func runAll(commands ...command) error {
	for _, c := range commands {
		if _, err := c.run(); err != nil {
			return err
		}
	}
	return nil
}

// under returns c as run by another program.
func (c command) under(runner ...string) command {
	c.args = slices.Concat(runner, c.args)
	return c
}

// on confines c, with all its threads and children, to so many cores.
func (b *bench) on(cores int, c command) command {
	var list []string
	for _, core := range b.cores[len(b.cores)-cores:] {
		list = append(list, strconv.Itoa(core))
	}
	return c.under("taskset", "-c", strings.Join(list, ","))
}

func allowedCores() (cores []int, err error) {
	out, err := cmd("taskset", "-p", strconv.Itoa(os.Getpid())).run()
	if err != nil {
		return nil, err
	}
	mask := strings.TrimSpace(out.stdout[strings.LastIndex(out.stdout, ":")+1:])
	mask = strings.ReplaceAll(mask, ",", "")
	for core := range 4 * len(mask) {
		at := len(mask) - 1 - core/4
		digit, err := strconv.ParseUint(mask[at:at+1], 16, 4)
		if err != nil {
			return nil, fmt.Errorf("taskset's mask: %w", err)
		}
		if digit>>(core%4)&1 != 0 {
			cores = append(cores, core)
		}
	}
	return cores, nil
}

// A probe takes one measurement, in which less is better.
type probe func() (float64, error)

// best runs the probes in turn, again and again, and returns the least result of each.
func (b *bench) best(probes ...probe) ([]float64, error) {
	least := make([]float64, len(probes))
	for round := range b.repeat {
		for i, p := range probes {
			result, err := p()
			if err != nil {
				return nil, err
			}
			if round == 0 || result < least[i] {
				least[i] = result
			}
		}
	}
	return least, nil
}

// once runs a probe only the first time, for what hardly varies.
func once(p probe) probe { return sync.OnceValues(p) }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// cpuTime gives the milliseconds that commands spend, as user and in the system, on one core.
func (b *bench) cpuTime(commands ...command) probe {
	return func() (total float64, err error) {
		for _, c := range commands {
			out, err := b.on(1, c).run()
			if err != nil {
				return 0, err
			}
			total += milliseconds(out.cpu)
		}
		return total, nil
	}
}

// printed gives the number that a command prints, on one core, in the group of a regular expression.
func (b *bench) printed(c command, pattern string) probe {
	return func() (float64, error) {
		out, err := b.on(1, c).run()
		if err != nil {
			return 0, err
		}
		return number(out.stdout+out.stderr, pattern)
	}
}

func number(text, pattern string) (float64, error) {
	match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("nothing matches %s in:\n%.2000s", pattern, text)
	}
	return strconv.ParseFloat(match[1], 64)
}

// peakMemory gives a command's largest resident size in MiB. It takes GNU time,
// as Linux counts a parent's peak into that of a child which Go starts.
func (b *bench) peakMemory(c command) probe {
	kibibytes := b.printed(c.under("time", "-f", "peak %M"), `^peak (\d+)$`)
	return func() (float64, error) {
		peak, err := kibibytes()
		return peak / 1024, err
	}
}

// build returns the path of a file in the work folder, which it makes on the first call.
func (b *bench) build(name string, recipe func(path string) command) (string, error) {
	path := filepath.Join(b.work, name)
	if !b.built[name] {
		if _, err := recipe(path).run(); err != nil {
			return "", err
		}
		b.built[name] = true
	}
	return path, nil
}

// goTool builds a command of tdgo's module.
func (b *bench) goTool(folder string) (string, error) {
	return b.build(filepath.Base(folder), func(path string) command {
		return command{args: []string{"go", "build", "-o", path, folder}, dir: b.root}
	})
}

func (b *bench) wasm() (string, error) { return b.goTool("./examples/wasm") }

func (b *bench) wazero() (string, error) {
	return b.build("wazero", func(path string) command {
		return cmd("go", "build", "-o", path, "github.com/tetratelabs/wazero/cmd/wazero")
	})
}

func (b *bench) describeMachine() (string, error) {
	parts := []string{fmt.Sprintf("%d cores", len(b.cores)), runtime.Version()}
	for _, source := range []struct {
		command
		pattern string
	}{
		{cmd("cat", "/proc/cpuinfo"), `model name\s*: (.*)`},
		{cmd("llc-22", "--version"), `(LLVM version \S+)`},
		{cmd("node", "-p", `"Node " + process.versions.node`), `(.*)`},
		{cmd("go", "list", "-m", "github.com/tetratelabs/wazero"), `(wazero \S+)`},
		{cmd("qemu-riscv64", "--version"), `(qemu\S+ version \S+)`},
	} {
		out, err := source.run()
		if err != nil {
			return "", err
		}
		if match := regexp.MustCompile(source.pattern).FindStringSubmatch(out.stdout); match != nil {
			parts = append(parts, match[1])
		}
	}
	return fmt.Sprintf("Each time is the best of %d runs, with: %s.", b.repeat, strings.Join(parts, ", ")), nil
}
