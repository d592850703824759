package docstest

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	commandSpan   = regexp.MustCompile(`^(\w+=\S+ )*(go (test|run|build|install)|tdgo) `)
	pathSpan      = regexp.MustCompile(`^[\w-]+(/[\w.-]+)+$`)
	qualifiedSpan = regexp.MustCompile(`^\*?([a-z]\w*)\.([A-Z]\w*)`)
	nameSpan      = regexp.MustCompile(`^\*?([a-z]\w*\.)?([A-Z]\w*\.)*[A-Z]\w*(\(.*\))?$`)
	mixedCase     = regexp.MustCompile(`\b[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*\b`)
)

// packages gives the folder of each name that the manual puts before a dot.
var packages = map[string]string{
	"runtime": "runtime", "isel": "runtime/isel", "interp": "runtime/interp", "iseltest": "runtime/iseltest",
	"codegen": "runtime/codegen", "jit": "runtime/jit", "riscv": "targets/riscv", "x86": "targets/x86", "host": "targets/host",
	"tdfront": "tdfront", "patterns": "patterns", "gen": "gen",
}

// foreignNames are LLVM's, or are generated from its descriptions.
var foreignNames = strings.Fields("MatcherTable LowerOperation ReplaceNodeResults TargetFrameLowering MCCodeEmitter ReadAdvance HasAlu32 V4i32")

// checkSpan checks code in backticks that looks like a command, a path or a name.
func (m *manual) checkSpan(p *page, span string) error {
	switch {
	case commandSpan.MatchString(span):
		return m.checkCommands(span)
	case pathSpan.MatchString(span):
		if m.has(path.Join(path.Dir(p.path), span)) {
			return nil
		}
		return m.checkPath(".", span)
	}
	if match := qualifiedSpan.FindStringSubmatch(span); match != nil && packages[match[1]] != "" {
		declaration := regexp.MustCompile(`(?m)^(func |type |var |const |\t)` + match[2] + `\b`)
		if !declaration.MatchString(m.goSource(packages[match[1]])) {
			return fmt.Errorf("package %s has no %s", match[1], match[2])
		}
	}
	if nameSpan.MatchString(span) {
		for _, name := range mixedCase.FindAllString(span, -1) {
			isOwn := slices.ContainsFunc(p.blocks, func(b block) bool { return strings.Contains(b.text, name) })
			if !isOwn && !m.words[name] && !m.words["Benchmark"+name] && !slices.Contains(foreignNames, name) {
				return fmt.Errorf("neither the source nor this page's code has the name %s", name)
			}
		}
	}
	return nil
}

// checkPath checks a path that starts with one of the repository's folders. Others are the user's.
func (m *manual) checkPath(dir, name string) error {
	first, _, _ := strings.Cut(name, "/")
	name = path.Join(dir, strings.TrimSuffix(name, "..."))
	if first != ".." && m.has(path.Join(dir, first)) && !m.has(name) && !strings.HasPrefix(name, savedFailures) {
		return fmt.Errorf("there is no %s", name)
	}
	return nil
}

// savedFailures is a folder of the user's package.
const savedFailures = "testdata/tdgo"
