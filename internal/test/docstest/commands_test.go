package docstest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var shellWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\$\([^)]*\)|\S)+`)

// splitCommand gives the words of a line of shell, without its quotes and its comment.
func splitCommand(line string) []string {
	var words []string
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.HasPrefix(word, "#") {
			break
		}
		words = append(words, strings.Trim(word, `'"`))
	}
	return words
}

var (
	outsideTools = strings.Fields("export git mkdir gcc riscv64-linux-gnu-gcc llvm-tblgen-22 dot ./wasm")
	goFlags      = strings.Fields("C o v run bench benchtime fuzz fuzztime timeout exec race cover coverpkg coverprofile count parallel short tags")
)

// generatedPackage stands in for the user's, where go test names no package.
const generatedPackage = "targets/riscv"

// checkCommands checks, without running them, that commands name packages, tests and flags that exist.
func (m *manual) checkCommands(text string) error {
	var errs []error
	dir := "."
	for line := range strings.Lines(text) {
		for words := splitCommand(line); len(words) > 0; {
			end := slices.IndexFunc(words, func(w string) bool { return w == "&&" || w == "|" })
			if end < 0 {
				end = len(words)
			}
			command := words[:end]
			words = words[min(end+1, len(words)):]
			for len(command) > 1 && strings.Contains(command[0], "=") {
				command = command[1:]
			}
			if len(command) == 2 && command[0] == "cd" {
				errs = append(errs, m.checkPath(dir, command[1]))
				dir = path.Join(dir, command[1])
			} else if len(command) > 0 {
				errs = append(errs, m.checkCommand(dir, command[0], command[1:]))
			}
		}
	}
	return cmp.Or(errs...)
}

func (m *manual) checkCommand(dir, program string, args []string) error {
	if len(args) > 2 && args[1] == "-C" {
		dir = path.Join(dir, args[2])
	}
	var source string
	for _, arg := range args {
		if strings.Contains(arg, "/") && !strings.ContainsAny(arg[:1], "-/$") {
			if err := m.checkPath(dir, arg); err != nil {
				return err
			}
		}
		if arg == "." || strings.HasPrefix(arg, "./") {
			source += m.goSource(path.Join(dir, arg))
		}
	}
	switch {
	case program == "tdgo":
		return checkFlags(args, m.goSource("gen/tdgo")+m.goSource("gen"), nil)
	case program == "go" && len(args) > 0 && args[0] == "run":
		return checkFlags(args, source, goFlags)
	case program == "go" && len(args) > 0 && args[0] == "test":
		if source == "" {
			source = m.goSource(generatedPackage)
		}
		return errors.Join(checkTests(args, source), checkFlags(args, source+m.goSource("internal/test/..."), goFlags))
	case program == "go", slices.Contains(outsideTools, program), strings.Contains(program, "/") && m.has(path.Join(dir, program)):
		return nil
	}
	return fmt.Errorf("%s is no command that the tests know", program)
}

func checkFlags(args []string, source string, known []string) error {
	for _, arg := range args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !strings.HasPrefix(arg, "-") || name == "" || slices.Contains(known, name) {
			continue
		}
		declaration := regexp.MustCompile(`((Var|Func|Bool|Int|Uint64|String|Duration)\((&[\w.]+, )?|Action += )$`)
		isDeclared := false
		for rest, found := source, true; found && !isDeclared; {
			var before string
			before, rest, found = strings.Cut(rest, `"`+name+`"`)
			isDeclared = found && declaration.MatchString(before[strings.LastIndex(before, "\n")+1:])
		}
		if !isDeclared {
			return fmt.Errorf("there is no flag %s", arg)
		}
	}
	return nil
}

var testKinds = map[string]string{"-run": "Test|Example|Fuzz", "-bench": "Benchmark", "-fuzz": "Fuzz"}

// checkTests checks that each alternative after -run, -bench or -fuzz matches a function.
func checkTests(args []string, source string) error {
	for i, arg := range args[:len(args)-1] {
		if testKinds[arg] == "" || args[i+1] == "^$" || args[i+1] == "NAME" {
			continue
		}
		functions := regexp.MustCompile(`\nfunc ((?:`+testKinds[arg]+`)\w*)\(`).FindAllStringSubmatch(source, -1)
		topLevel, _, _ := strings.Cut(args[i+1], "/")
		for alternative := range strings.SplitSeq(topLevel, "|") {
			wanted, err := regexp.Compile(alternative)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(functions, func(f []string) bool { return wanted.MatchString(f[1]) }) {
				return fmt.Errorf("%s %s matches nothing", arg, alternative)
			}
		}
	}
	return nil
}
