// Tdsel compiles functions in text form for a bundled target.
//
// Usage:
//
//	tdsel [-target riscv|x86] [-features string] [-pin R,R] [-dot | -explain] [-o file] [file]
//
// It writes assembly for GNU as. With -dot it writes a Graphviz picture of each
// block's DAG before and after selection, in which chains are dashed and glue is
// bold. With -explain it lists each node that is selected, and the patterns tried
// on it up to the one that matches. -pin names the pinned registers, in order.
//
// docs/formats.md defines the input, which may also be UTF-16 with a byte order
// mark. With no file, or "-", tdsel reads standard input. A run that fails leaves
// the file of -o as it was. The exit status is 0 when done, 1 for bad input and
// 2 for bad usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tdgo/tdgo/internal/suggest"
	"github.com/tdgo/tdgo/runtime/codegen"
)

const (
	exitBadInput = 1
	exitBadUsage = 2

	maxInput      = 256 << 20
	maxQuotedLine = 200
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

type options struct {
	target, features, pinned string
	dot, explain             bool
	input, output            string
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o options
	flags := o.flags()
	err := o.parse(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stdout, "usage: tdsel [options] [file]")
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return 0
	}
	var b *backend
	if err == nil {
		b, err = newBackend(&o)
	}
	if err != nil {
		fmt.Fprintf(stderr, "tdsel: %v\nRun tdsel -help for the options.\n", err)
		return exitBadUsage
	}
	source, err := o.read(stdin)
	if err == nil {
		err = o.translate(b, source, stdout)
	}
	if err != nil {
		report(stderr, err, source)
		return exitBadInput
	}
	return 0
}

func (o *options) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("tdsel", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.target, "target", "riscv", "the `name` of the target: riscv or x86")
	flags.StringVar(&o.features, "features", "", "its features, as a `string` (default rv64gc or x86-64-v1)")
	flags.StringVar(&o.pinned, "pin", "", "the pinned `registers`, split by commas")
	flags.BoolVar(&o.dot, "dot", false, "write a Graphviz picture of each DAG before and after selection")
	flags.BoolVar(&o.explain, "explain", false, "write the patterns tried on each node")
	flags.StringVar(&o.output, "o", "-", "the `file` to write")
	return flags
}

// parse lets flags follow the file.
func (o *options) parse(flags *flag.FlagSet, args []string) error {
	o.input = "-"
	if err := flags.Parse(args); err != nil {
		return withHint(flags, err)
	}
	if flags.NArg() > 0 {
		o.input = flags.Arg(0)
		if err := flags.Parse(flags.Args()[1:]); err != nil {
			return withHint(flags, err)
		}
	}
	input, _ := os.Stat(o.input)
	output, _ := os.Stat(o.output)
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("there is more than one file: %s and %s", o.input, flags.Arg(0))
	case o.dot && o.explain:
		return errors.New("-dot and -explain exclude each other")
	case o.output != "-" && os.SameFile(input, output):
		return fmt.Errorf("-o would overwrite the input, %s", o.input)
	}
	return nil
}

// withHint adds the nearest flag to the error for an unknown one, which package flag gives only as text.
func withHint(flags *flag.FlagSet, err error) error {
	name, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !isUnknown {
		return err
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return errors.New("unknown flag " + name + suggest.Hint(name, slices.Values(names)))
}

func (o *options) read(stdin io.Reader) ([]byte, error) {
	if o.input != "-" {
		file, err := os.Open(o.input)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	// Parse refuses the byte that is past its limit.
	return io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), maxInput+1))
}

func (o *options) translate(b *backend, source []byte, stdout io.Writer) error {
	name := o.input
	if name == "-" {
		name = "<stdin>"
	}
	functions, err := codegen.ParseFor(b.selector.Description(), name, source)
	if err != nil {
		return err
	}
	if len(functions) == 0 {
		return fmt.Errorf("%s has no function", name)
	}
	write := b.assembly
	if o.dot {
		write = b.picture
	} else if o.explain {
		write = b.explanation
	}
	text, err := write(functions)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case o.output == "-":
		_, err = stdout.Write(text)
		return err
	}
	return os.WriteFile(o.output, text, 0o666)
}

// report prints an error, with its line and a caret if it has a place.
func report(stderr io.Writer, err error, source []byte) {
	var mistake *codegen.ParseError
	ok := errors.As(err, &mistake)
	if !ok {
		fmt.Fprintf(stderr, "tdsel: error: %v\n", err)
		return
	}
	fmt.Fprintf(stderr, "%s:%d:%d: error: %s\n", mistake.Filename, mistake.Line, mistake.Column, mistake.Message)
	number := 0
	for line := range strings.Lines(string(source)) {
		if number++; number != mistake.Line || len(line) > maxQuotedLine {
			continue
		}
		var quoted, indent []rune
		for i, r := range []rune(strings.TrimRight(line, "\r\n")) {
			space := ' '
			if r == '\t' {
				space = r
			} else if r < ' ' {
				r = '?'
			}
			if quoted = append(quoted, r); i+1 < mistake.Column {
				indent = append(indent, space)
			}
		}
		fmt.Fprintf(stderr, "%s\n%s^\n", string(quoted), string(indent))
	}
}
