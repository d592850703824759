// Wasm compiles and runs WebAssembly 2.0 modules that do not use SIMD.
//
// Usage:
//
//	wasm module.wasm [args]               run a WASI command
//	wasm -invoke NAME module.wasm [args]  call an export and print its results
//	wasm -compile [-time] module.wasm     compile, and print the sizes and the time
//
// The exit status is the program's own, or 1 for a bad module or a trap, or 2 for bad usage.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/tdgo/tdgo/examples/wasm/internal/engine"
	"github.com/tdgo/tdgo/examples/wasm/internal/wasi"
	"github.com/tdgo/tdgo/runtime/codegen"
	"github.com/tdgo/tdgo/targets/host"
)

const usage = `usage: wasm module.wasm [args]               run a WASI command
       wasm -invoke NAME module.wasm [args]  call an export and print its results
       wasm -compile [-time] module.wasm     compile, and print the sizes and the time
`

// A usageError is a mistake in the command line.
type usageError struct{ error }

func main() {
	postponeCollection()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// postponeCollection lets the heap reach 128 MB before the first collection, which would find
// little to free: the compiler reuses its memory.
func postponeCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(3200) // of 4 MB
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

type command struct {
	export  *string // the function to invoke; the empty name is valid
	compile bool
	options engine.Options
	system  wasi.System
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := command{options: engine.Options{NewTarget: host.Target}}
	flags := flag.NewFlagSet("wasm", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.Func("invoke", "call the export with this `name`", func(name string) error {
		c.export = &name
		return nil
	})
	flags.BoolVar(&c.compile, "compile", false, "compile every function and run nothing")
	flags.BoolVar(&c.options.Time, "time", false, "with -compile, time each phase, which slows it")
	flags.BoolVar(&c.options.NoMemo, "no-memo", false, "select every DAG, though it repeats an earlier one")
	flags.BoolVar(&c.options.Check, "check", false, "verify each pass of the compiler")
	target := flags.String("target", "", "with -compile, the `name` of a target other than this machine")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	c.system = wasi.System{Args: flags.Args(), Stdin: stdin, Stdout: stdout, Stderr: stderr}

	var err error
	switch {
	case flags.NArg() == 0:
		flags.Usage()
		return 2
	case c.compile && (c.export != nil || flags.NArg() > 1):
		err = usageError{errors.New("-compile takes one module, with the flags before it, and no -invoke")}
	case c.options.Time && !c.compile:
		err = usageError{errors.New("-time needs -compile")}
	case *target != "" && !c.compile:
		err = usageError{errors.New("-target needs -compile")}
	case *target != "":
		c.options.NewTarget = func() (codegen.Target, error) { return host.Named(*target) }
		if _, err = c.options.NewTarget(); err != nil {
			err = usageError{err}
		}
	}
	if err == nil {
		err = c.run(ctx, flags.Arg(0))
	}
	return report(err, stderr)
}

// report prints an error, and returns the exit status for it.
func report(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if exit := wasi.Exit(0); errors.As(err, &exit) {
		return int(exit)
	}
	fmt.Fprintln(stderr, "wasm:", err)
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func (c *command) run(ctx context.Context, path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if c.compile {
		err = printCompilation(c.system.Stdout, source, c.options)
	} else {
		err = c.execute(ctx, source)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
