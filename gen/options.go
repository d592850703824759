package gen

import (
	"fmt"
	"io"
	"slices"
)

// An Action says what Run produces. Its value is the command's flag for it.
type Action string

// The actions. The zero Action is Backend if Options.Target is set, and else PrintRecords.
const (
	Backend              Action = "back-end"
	PrintRecords         Action = "print-records"
	PrintDetailedRecords Action = "print-detailed-records"
	DumpJSON             Action = "dump-json"
	PrintEnums           Action = "print-enums"
	PrintSets            Action = "print-sets"
	NullBackend          Action = "null-backend"
	PrintPatterns        Action = "print-patterns"
	Vet                  Action = "vet"
	GenDAGISel           Action = "gen-dag-isel"
	GenInstrInfo         Action = "gen-instr-info"
	GenRegisterInfo      Action = "gen-register-info"
	GenSubtarget         Action = "gen-subtarget"
	GenAsmWriter         Action = "gen-asm-writer"
	GenEmitter           Action = "gen-emitter"
)

// Actions returns every action but Backend, which has no flag of its own.
func Actions() []Action {
	return []Action{
		PrintRecords, PrintDetailedRecords, DumpJSON, PrintEnums, PrintSets, NullBackend, PrintPatterns, Vet,
		GenDAGISel, GenInstrInfo, GenRegisterInfo, GenSubtarget, GenAsmWriter, GenEmitter,
	}
}

// Options say what Run reads and writes. Paths are relative to the current folder.
type Options struct {
	Action Action

	// Target is the name of a bundled target, or the path of a description.
	Target string
	// Files are read after Target, as part of the same description. "-" is
	// Stdin, which is also read if there is neither a Target nor a file.
	Files       []string
	IncludeDirs []string
	Defines     []string // preprocessor names

	// Output is the folder of a back end, by default the current one, or the
	// file of any other action, by default Stdout.
	Output string
	// DepFile, if set, gets a Make rule that lists the files that were included.
	DepFile string
	// WriteIfChanged leaves an Output file alone if it is up to date. The files
	// of a back end always are.
	WriteIfChanged bool
	// Check writes nothing, and fails if the output on disk is out of date.
	Check bool

	Class           string // whose defs PrintEnums lists
	Package         string // the name of the generated package, if its folder does not settle it
	Features        string // if set, keep only the patterns that this feature string allows
	SkipUnsupported bool   // leave out the patterns that need a missing hook, rather than fail
	Hooks           bool   // write the missing hooks as a new file to fill in, and leave out what none would help
	NoTests         bool   // write a back end without its tests and fuzz targets

	// Progress, if set, is told the name of each phase as it starts.
	Progress func(phase string)

	Stdin  io.Reader
	Stdout io.Writer
}

// A UsageError reports Options that make no sense, whatever the files hold.
type UsageError string

// Error returns the message.
func (e UsageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// normalize fills in the defaults and rejects contradictions.
func (o *Options) normalize() error {
	switch {
	case o.Action != "":
	case o.Target != "":
		o.Action = Backend
	default:
		o.Action = PrintRecords
	}
	if o.Target == "" && len(o.Files) == 0 {
		o.Files = []string{stdinPath}
	}
	if o.Stdout == nil {
		o.Stdout = io.Discard
	}
	if o.Action == Backend {
		if o.Output == "-" {
			return usagef("a back end is several files, so -o must be a folder; -gen-dag-isel and its kin print one")
		}
		if o.Output == "" {
			o.Output = "."
		}
	}
	if o.Output == "-" {
		o.Output = ""
	}
	switch {
	case o.Action != Backend && !slices.Contains(Actions(), o.Action):
		return usagef("there is no action %q", o.Action)
	case o.Action == PrintEnums && o.Class == "":
		return usagef("-print-enums needs -class")
	case o.Features != "" && o.Action == Vet:
		return usagef("-vet judges the whole description, so it takes no -features")
	case o.Hooks && o.Action != Backend:
		return usagef("-hooks adds a file to a whole back end, so it needs -target and no action")
	case o.DepFile != "" && o.Output == "":
		return usagef("-d needs -o")
	case o.Check && o.Output == "":
		return usagef("-check needs -o")
	}
	return nil
}
