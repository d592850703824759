package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// node turns off fast calls of its own functions, with which Node 20's WASI aborts on Go's programs.
func node(flags ...string) []string {
	return slices.Concat([]string{"node", "--no-warnings", "--no-turbo-fast-api-calls", "--no-wasm-lazy-compilation"}, flags, []string{"programs/run.js"})
}

func liftoff() []string { return node("--liftoff", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering") }

func turbofan() []string { return node("--no-liftoff") }

// eachModule builds the two Go engines, and visits each program with its module.
func (b *bench) eachModule(visit func(p program, module, wasm, wazero string) error) error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	wazero, err := b.wazero()
	if err != nil {
		return err
	}
	for _, p := range b.programs {
		module, err := b.module(p)
		if err == nil {
			err = visit(p, module, wasm, wazero)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (b *bench) compileTime() (*table, error) {
	t := newTable("CPU time and peak resident memory of the processes `wasm -compile` and `wazero compile`. V8's times leave out Node's start.",
		"input", "tdgo, ms", "wazero, ms", "Liftoff, ms", "TurboFan, ms", "wazero / tdgo", "tdgo, MiB", "wazero, MiB")
	return t, b.eachModule(func(p program, module, wasm, wazero string) error {
		ours, theirs, v8 := cmd(wasm, "-compile", module), cmd(wazero, "compile", module), cmd("-compile", module)
		r, err := b.best(b.cpuTime(ours), b.cpuTime(theirs),
			b.printed(v8.under(liftoff()...), `^([\d.]+)$`), b.printed(v8.under(turbofan()...), `^([\d.]+)$`),
			once(b.peakMemory(ours)), once(b.peakMemory(theirs)))
		if err != nil {
			return err
		}
		t.add(p.label(), figure(r[0]), figure(r[1]), figure(r[2]), figure(r[3]), t.gain(p.name, r[1]/r[0]), figure(r[4]), figure(r[5]))
		if p.name == "gofmt" {
			var out outcome
			out, err = b.on(1, cmd(wasm, "-compile", "-time", module)).run()
			t.remark = "On `gofmt`, tdgo's time goes to: " + shares(out.stdout) + "."
		}
		return err
	})
}

// shares lists the phases that wasm -compile -time has printed, with their parts of the whole.
func shares(report string) string {
	phases, total := regexp.MustCompile(`(?m)^([A-Z]\w*) +([\d.]+) ms$`).FindAllStringSubmatch(report, -1), 0.0
	times := make([]float64, len(phases))
	for i, phase := range phases {
		times[i], _ = strconv.ParseFloat(phase[2], 64)
		total += times[i]
	}
	var parts []string
	for i, phase := range phases {
		if percent := 100 * times[i] / total; percent >= 1 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", strings.ToLower(phase[1]), percent))
		}
	}
	return strings.Join(parts, ", ")
}

func (b *bench) twoCores() (*table, error) {
	if len(b.cores) < 2 {
		return nil, errors.New("this process may use only one core")
	}
	t := newTable("Elapsed time of the process `wasm -compile`.", "input", "one core, ms", "two cores, ms", "one / two")
	return t, b.eachModule(func(p program, module, wasm, _ string) error {
		elapsed := func(cores int) probe {
			return func() (float64, error) {
				out, err := b.on(cores, cmd(wasm, "-compile", module)).run()
				return milliseconds(out.wall), err
			}
		}
		r, err := b.best(elapsed(1), elapsed(2))
		if err == nil {
			t.add(p.label(), figure(r[0]), figure(r[1]), t.gain(p.name, r[0]/r[1]))
		}
		return err
	})
}

func (b *bench) runTime() (*table, error) {
	t := newTable("CPU time of a process, less that of one that compiles the same module and has no work. Every output equals the native one, "+
		"which is from `clang -O2` or `go build`.",
		"program", "tdgo, ms", "wazero, ms", "Liftoff, ms", "TurboFan, ms", "native, ms", "wazero / tdgo")
	var others []float64
	err := b.eachModule(func(p program, module, wasm, wazero string) error {
		native, err := b.native(p)
		if err != nil {
			return err
		}
		times, err := b.runTimes(p, []string{wasm, module}, []string{wazero, "run", module},
			append(liftoff(), module), append(turbofan(), module), []string{native})
		if err != nil {
			return err
		}
		gain := times[1] / times[0]
		if p.name != coremark {
			others = append(others, gain)
		}
		t.add(p.label(), figure(times[0]), figure(times[1]), figure(times[2]), figure(times[3]), figure(times[4]), t.gain(p.name, gain))
		return nil
	})
	if len(others) > 0 {
		t.add("geometric mean, without coremark", "", "", "", "", "", ratio(geometricMean(others)))
	}
	return t, err
}

var errNoise = errors.New("its work is lost in the noise of compiling it; raise -repeat")

// runTimes returns the milliseconds that each engine works on p. The last one's output is the right one.
func (b *bench) runTimes(p program, engines ...[]string) ([]float64, error) {
	input, err := p.stdin()
	if err != nil {
		return nil, err
	}
	working := func(engine []string) command { return command{args: slices.Concat(engine, p.work), stdin: input} }
	reference, err := working(engines[len(engines)-1]).run()
	if err != nil {
		return nil, err
	}
	want := p.result(reference.stdout)
	if want == "" {
		return nil, errors.New("the native program prints no result")
	}
	var probes []probe
	for _, engine := range engines {
		idle := command{args: slices.Concat(engine, p.idle)}
		if p.idle != nil { // Without such arguments, the input is the work.
			idle.stdin = input
		}
		probes = append(probes, b.cpuTime(idle), func() (float64, error) {
			out, err := b.on(1, working(engine)).run()
			if got := p.result(out.stdout); err == nil && got != want {
				err = fmt.Errorf("%s prints %.200q, and the native program %.200q", engine, got, want)
			}
			return milliseconds(out.cpu), err
		})
	}
	pairs, err := b.best(probes...)
	var times []float64
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] <= pair[0] {
			return nil, fmt.Errorf("%s: %w", p.name, errNoise)
		}
		times = append(times, pair[1]-pair[0])
	}
	return times, err
}
