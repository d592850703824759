// Tdgo turns a TableGen target description into a Go instruction selector.
//
// Put this line in a package and run go generate:
//
//	//go:generate go tool tdgo -target riscv
//
// That needs a tool line in go.mod. After go install, the command is just tdgo.
//
// Run tdgo -help for the other forms. It exits with 0 when done, 1 for bad
// input or a finding of -vet, and 2 for bad usage.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/tdgo/tdgo/gen"
	"github.com/tdgo/tdgo/gen/internal/install"
)

type exitStatus int

const (
	done exitStatus = iota
	badInput
	badUsage
)

func main() { os.Exit(int(run())) }

func run() exitStatus {
	cmd, err := parseArgs(os.Args[1:])
	if err == nil && cmd.Target == "" && len(cmd.Files) == 0 && !cmd.help && !cmd.version && isTerminal(os.Stdin) {
		err = gen.UsageError("name a target or a .td file")
	}
	switch {
	case err != nil:
		return status(err)
	case cmd.help:
		fmt.Print(usage)
		return done
	case cmd.version:
		fmt.Println("tdgo", install.Running())
		return done
	}

	// The first interrupt lets the run remove its temporary files; the second kills it.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)

	cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
	report, err := runWithProgress(ctx, cmd.Options)
	color := isTerminal(os.Stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	_ = report.Diagnostics.Render(os.Stderr, color) // There is nowhere left to complain.
	if cmd.forgetsTarget() {
		fmt.Fprintf(os.Stderr, "note: without -target, tdgo only prints records. For a back end write -target %s or, if that extends a bundled target, -target NAME %[1]s\n", cmd.Files[0])
	}
	if cmd.timePhases {
		printPhases(os.Stderr, report.Phases)
	}
	return status(err)
}

func runWithProgress(ctx context.Context, options gen.Options) (*gen.Report, error) {
	// Someone who is typing the input must not be written over.
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" && !slices.Contains(options.Files, "-") {
		p := startProgress(os.Stderr)
		defer p.stop()
		options.Progress, options.Stdout = p.setPhase, interrupter{p, options.Stdout}
	}
	return gen.Run(ctx, options)
}

// status prints err, unless the diagnostics have said it all.
func status(err error) exitStatus {
	if err == nil {
		return done
	}
	if !errors.Is(err, gen.ErrReported) {
		fmt.Fprintln(os.Stderr, "tdgo: error:", err)
	}
	if errors.As(err, new(gen.UsageError)) {
		fmt.Fprintln(os.Stderr, "Run tdgo -help for usage.")
		return badUsage
	}
	return badInput
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func printPhases(w io.Writer, phases []gen.Phase) {
	var total time.Duration
	for _, phase := range phases {
		fmt.Fprintf(w, "%8.3fs  %s\n", phase.Duration.Seconds(), phase.Name)
		total += phase.Duration
	}
	fmt.Fprintf(w, "%8.3fs  total\n", total.Seconds())
}
