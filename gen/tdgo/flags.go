package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/gen"
	"github.com/tdgo/tdgo/internal/suggest"
)

// usage fits 24 lines of 80 columns, with the shell's next prompt.
const usage = `tdgo turns a TableGen target description into a Go instruction selector.

  //go:generate go tool tdgo -target riscv   a back end in this package (or x86)
  tdgo -target riscv My.td                   the same, extended by My.td
  tdgo -target toy/Toy.td -o toy             a target of your own, in ./toy
  tdgo -vet -I include Toy.td                an action, on a file or a -target

Actions:
  -print-records (the default)  -print-detailed-records  -print-sets  -dump-json
  -print-enums -class=C  -null-backend  -print-patterns  -vet  -gen-dag-isel
  -gen-instr-info  -gen-register-info  -gen-subtarget  -gen-asm-writer
  -gen-emitter
Options:
  -I dir, -D name    add an include folder; set a preprocessor name
  -o path, -d file   the output file or folder; a Make dependency file
  -pkg name          name the generated package
  -features string   keep only the patterns that, say, rv64gc allows
  -hooks             write the missing hooks as a new file to fill in
  -skip-unsupported  leave out the patterns that need a missing hook
  -no-tests          write a back end without its tests and fuzz targets
  -check             write nothing; fail if the files on disk are stale
  -write-if-changed  leave an up-to-date output file alone
  -time-phases, -version, -help
`

// A command is a parsed command line.
type command struct {
	gen.Options
	help, version, timePhases bool
}

func (c *command) flags() *flag.FlagSet {
	fs := flag.NewFlagSet("tdgo", flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	for _, action := range gen.Actions() {
		fs.BoolFunc(string(action), "", func(value string) error { return c.setAction(action, value) })
	}
	fs.Func("I", "", func(dir string) error { c.IncludeDirs = append(c.IncludeDirs, dir); return nil })
	fs.Func("D", "", func(name string) error { c.Defines = append(c.Defines, name); return nil })
	fs.StringVar(&c.Target, "target", "", "")
	fs.StringVar(&c.Output, "o", "", "")
	fs.StringVar(&c.DepFile, "d", "", "")
	fs.StringVar(&c.Class, "class", "", "")
	fs.StringVar(&c.Package, "pkg", "", "")
	fs.StringVar(&c.Features, "features", "", "")
	fs.BoolVar(&c.WriteIfChanged, "write-if-changed", false, "")
	fs.BoolVar(&c.Check, "check", false, "")
	fs.BoolVar(&c.SkipUnsupported, "skip-unsupported", false, "")
	fs.BoolVar(&c.Hooks, "hooks", false, "")
	fs.BoolVar(&c.NoTests, "no-tests", false, "")
	fs.BoolVar(&c.timePhases, "time-phases", false, "")
	fs.BoolVar(&c.version, "version", false, "")
	fs.BoolVar(&c.help, "help", false, "")
	fs.BoolVar(&c.help, "h", false, "")
	return fs
}

// forgetsTarget reports whether go generate runs c with only a file, which writes nothing.
func (c *command) forgetsTarget() bool {
	return os.Getenv("GOFILE") != "" && c.Action == "" && c.Target == "" && c.Output == "" && len(c.Files) > 0
}

func (c *command) setAction(action gen.Action, value string) error {
	if on, err := strconv.ParseBool(value); err != nil || !on {
		return errors.New("an action takes no value")
	}
	if c.Action != "" && c.Action != action {
		return fmt.Errorf("a run has one action, and -%s came first", c.Action)
	}
	c.Action = action
	return nil
}

// parseArgs goes beyond package flag as llvm-tblgen does: flags may follow
// files, and -I and -D may be joined to their values.
func parseArgs(args []string) (*command, error) {
	c := new(command)
	fs := c.flags()
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			c.Files = append(c.Files, args...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			c.Files = append(c.Files, arg)
			continue
		}
		text := strings.TrimPrefix(arg[1:], "-")
		name, value, hasValue := strings.Cut(text, "=")
		if len(name) > 1 && (name[0] == 'I' || name[0] == 'D') {
			name, value, hasValue = text[:1], text[1:], true
		}
		f := fs.Lookup(name)
		switch {
		case f == nil:
			return nil, unknownFlag(fs, name)
		case hasValue:
		case isBool(f):
			value = "true"
		case len(args) == 0:
			return nil, gen.UsageError("-" + name + " needs a value")
		default:
			value, args = args[0], args[1:]
		}
		if err := f.Value.Set(value); err != nil {
			return nil, gen.UsageError(fmt.Sprintf("%s: %v", arg, err))
		}
	}
	return c, refuseSubcommand(fs, c.Files)
}

// refuseSubcommand catches "tdgo help", "tdgo vet x.td" and their like, unless there is such a file.
func refuseSubcommand(fs *flag.FlagSet, files []string) error {
	if len(files) == 0 || fs.Lookup(files[0]) == nil {
		return nil
	}
	if info, err := os.Stat(files[0]); err == nil && !info.IsDir() {
		return nil
	}
	return gen.UsageError(fmt.Sprintf("there is no file %s; did you mean -%[1]s?", files[0]))
}

func isBool(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

func unknownFlag(fs *flag.FlagSet, name string) error {
	if ours, ok := map[string]string{"march": "target", "mtriple": "target", "mattr": "features", "mcpu": "features"}[name]; ok {
		return gen.UsageError("unknown flag -" + name + "; did you mean -" + ours + "?") // Those are llc's.
	}
	var names []string
	fs.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return gen.UsageError("unknown flag -" + name + suggest.Hint("-"+name, slices.Values(names)))
}
