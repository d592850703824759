package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// An entry is what can be seen of a pattern in LLVM's table. A pattern whose
// root is a ComplexPattern has an entry for each opcode that it lists.
type entry struct {
	opcode     string
	src, dst   string
	conditions string
}

// A test is a line of the table that applies until the table is indented less.
type test struct {
	indent            int
	opcode, condition string
}

// parseTable returns the entries of a table in the order in which LLVM tries them.
func parseTable(table string) []entry {
	var (
		entries []entry
		tests   []test
		src     string
	)
	for line := range strings.Lines(table) {
		line = strings.TrimRight(line, "\n")
		if _, text, ok := strings.Cut(line, "// Src: "); ok {
			src = text
		} else if _, dst, ok := strings.Cut(line, "// Dst: "); ok {
			e := entry{src: src, dst: dst}
			var conditions []string
			for _, t := range tests {
				e.opcode = cmp.Or(e.opcode, t.opcode)
				conditions = append(conditions, conjuncts(t.condition)...)
			}
			e.conditions = normalize(conditions)
			entries = append(entries, e)
		} else if _, code, ok := strings.Cut(line, "*/"); ok && strings.HasPrefix(line, "/*") {
			tests = readLine(tests, code)
		}
	}
	return entries
}

// readLine returns the tests that apply after a line of byte code.
func readLine(tests []test, code string) []test {
	text := strings.TrimLeft(code, " ")
	next := test{indent: len(code) - len(text)}
	tests = slices.DeleteFunc(tests, func(t test) bool { return t.indent > next.indent })
	switch name, _, _ := strings.Cut(text, " "); {
	case strings.HasPrefix(name, "OPC_CheckPatternPredicate"):
		_, next.condition, _ = strings.Cut(text, "// ")
	case name == "OPC_SwitchOpcode" || name == "/*SwitchOpcode*/":
		next.indent++ // it applies to this case only
		fallthrough
	case name == "OPC_CheckOpcode,":
		_, rest, _ := strings.Cut(text, "TARGET_VAL(")
		next.opcode, _, _ = strings.Cut(rest, ")")
	default:
		return tests
	}
	return append(tests, next)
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
	conditions = slices.DeleteFunc(conditions, func(c string) bool { return c == "" })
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

// entriesOf reads the output of -print-patterns, which lists the given patterns,
// and returns the entries with the pattern of each.
func entriesOf(printed string, patterns []*model.Pattern) (owners []*model.Pattern, entries []entry) {
	var src string
	for line := range strings.Lines(printed) {
		line = strings.TrimRight(line, "\n")
		if text, ok := strings.CutPrefix(line, "Src: "); ok {
			src = text
		} else if dst, ok := strings.CutPrefix(line, "Dst: "); ok {
			p := patterns[0]
			for _, opcode := range opcodes(p.Source) {
				owners, entries = append(owners, p), append(entries, entry{opcode, src, dst, conditionsOf(p)})
			}
			patterns = patterns[1:]
		}
	}
	return owners, entries
}

// opcodes returns those that LLVM tries the root of a source on.
func opcodes(n *model.Node) []string {
	switch n.Kind {
	case model.SDNodeOp:
		return []string{n.SDNode.Opcode}
	case model.IntLeaf:
		return []string{"ISD::Constant"}
	case model.AllOnesLeaf, model.AllZerosLeaf:
		if n.Types[0].Scalable {
			return []string{"ISD::SPLAT_VECTOR"}
		}
		return []string{"ISD::BUILD_VECTOR"}
	case model.ComplexLeaf, model.ComplexOp:
		var all []string
		for _, root := range n.Complex.RootNodes {
			all = append(all, root.Opcode)
		}
		return all
	}
	return []string{""}
}

func (e entry) String() string {
	return fmt.Sprintf("\n\tSrc: %s\n\tDst: %s\n\tIf:  %s, %s", e.src, e.dst, e.opcode, e.conditions)
}
