package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/patterns/model"
)

// An entry is what can be seen of a pattern in LLVM's table.
type entry struct {
	src, dst   string
	conditions string
}

// parseTable returns the patterns of a table in the order in which LLVM tries
// them. A check applies until the table is indented less than it was.
func parseTable(table string) []entry {
	type check struct {
		indent int
		text   string
	}
	var (
		entries []entry
		checks  []check
		src     string
	)
	for line := range strings.Lines(table) {
		line = strings.TrimRight(line, "\n")
		if _, text, ok := strings.Cut(line, "// Src: "); ok {
			src = text
		} else if _, dst, ok := strings.Cut(line, "// Dst: "); ok {
			var conditions []string
			for _, c := range checks {
				conditions = append(conditions, conjuncts(c.text)...)
			}
			entries = append(entries, entry{src, dst, normalize(conditions)})
		} else if _, code, ok := strings.Cut(line, "*/"); ok && strings.HasPrefix(line, "/*") {
			indent := len(code) - len(strings.TrimLeft(code, " "))
			checks = slices.DeleteFunc(checks, func(c check) bool { return c.indent > indent })
			if strings.HasPrefix(code[indent:], "OPC_CheckPatternPredicate") {
				_, text, _ := strings.Cut(code, "// ")
				checks = append(checks, check{indent, text})
			}
		}
	}
	return entries
}

// conjuncts splits a condition at each && that is outside all parentheses.
func conjuncts(text string) []string {
	var parts []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], " && "):
			parts, start = append(parts, text[start:i]), i+len(" && ")
		}
	}
	return append(parts, text[start:])
}

func normalize(conditions []string) string {
	slices.Sort(conditions)
	return strings.Join(slices.Compact(conditions), " && ")
}

// conditionsOf spells the features and the mode of a pattern as LLVM checks them.
func conditionsOf(p *model.Pattern) string {
	code := func(predicates []*model.Predicate) []string {
		var texts []string
		for _, predicate := range predicates {
			if predicate.Cond != nil {
				texts = append(texts, "("+predicate.Cond.Text+")")
			}
		}
		return texts
	}
	conditions := code(p.Predicates)
	if p.Mode != nil {
		conditions = append(conditions, code(p.Mode.Predicates)...)
	}
	for _, mode := range p.NotModes {
		conditions = append(conditions, "!("+strings.Join(code(mode.Predicates), " && ")+")")
	}
	return normalize(conditions)
}

// entriesOf reads the output of -print-patterns, which lists the given patterns.
func entriesOf(printed string, patterns []*model.Pattern) []entry {
	var entries []entry
	for line := range strings.Lines(printed) {
		line = strings.TrimRight(line, "\n")
		if src, ok := strings.CutPrefix(line, "Src: "); ok {
			entries = append(entries, entry{src: src, conditions: conditionsOf(patterns[len(entries)])})
		} else if dst, ok := strings.CutPrefix(line, "Dst: "); ok {
			entries[len(entries)-1].dst = dst
		}
	}
	return entries
}

func (e entry) String() string {
	return fmt.Sprintf("\n\tSrc: %s\n\tDst: %s\n\tIf:  %s", e.src, e.dst, e.conditions)
}
