package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// shown is how many faults of one kind a test prints.
const shown = 3

// A tally reports the first few faults of a kind, and then their number.
type tally struct {
	t     *testing.T
	kind  string
	count int
}

func (c *tally) add(format string, args ...any) {
	c.t.Helper()
	if c.count++; c.count <= shown {
		c.t.Errorf("%s: %s", c.kind, fmt.Sprintf(format, args...))
	}
}

func (c *tally) close() {
	c.t.Helper()
	if c.count > shown {
		c.t.Errorf("%s: %d in all", c.kind, c.count)
	}
}

// pair returns LLVM's place for each of our patterns, or -1. It reports each
// of LLVM's patterns that we lack or have under other conditions.
func pair(t *testing.T, ours, theirs []entry) []int {
	t.Helper()
	unpaired := map[entry][]int{}
	for i, e := range ours {
		unpaired[e] = append(unpaired[e], i)
	}
	places := slices.Repeat([]int{-1}, len(ours))
	missing := tally{t: t, kind: "missing"}
	for place, e := range theirs {
		if equal := unpaired[e]; len(equal) > 0 {
			places[equal[0]], unpaired[e] = place, equal[1:]
		} else if missing.count < shown {
			missing.add("%v\nour nearest is%v", e, nearest(ours, e))
		} else {
			missing.count++
		}
	}
	missing.close()
	return places
}

func nearest(ours []entry, want entry) entry {
	common := func(a, b string) int {
		n := 0
		for n < len(a) && n < len(b) && a[n] == b[n] {
			n++
		}
		return n
	}
	score := func(e entry) int { return common(e.src, want.src) + common(e.dst, want.dst) }
	return slices.MaxFunc(ours, func(a, b entry) int { return score(a) - score(b) })
}

// checkExtras shows that each pattern that LLVM does not print does just what
// an earlier one does, and returns their number.
func checkExtras(t *testing.T, patterns []*model.Pattern, ours []entry, places []int) int {
	t.Helper()
	first, extras := map[string]int{}, 0
	unexplained := tally{t: t, kind: "extra"}
	for i, p := range patterns {
		key := ours[i].opcode + behaviour(p) + ours[i].conditions
		earlier, seen := first[key]
		switch {
		case places[i] >= 0 && !seen:
			first[key] = i
		case places[i] >= 0:
		case seen:
			extras++
			t.Logf("pattern %d (%v) duplicates pattern %d (%v)", i, p.Pos, earlier, patterns[earlier].Pos)
		default:
			unexplained.add("%v%v", p.Pos, ours[i])
		}
	}
	unexplained.close()
	return extras
}

// behaviour spells what a pattern checks and builds, without the names and the
// spellings that make no difference to a matcher.
func behaviour(p *model.Pattern) string {
	var b strings.Builder
	slots := map[string]int{}
	types := func(n *model.Node) {
		for _, t := range n.Types {
			b.WriteString(":" + t.Name)
		}
	}
	for n := range p.Source.All() {
		fmt.Fprintf(&b, "(%s/%d", check(n, p.Mode), len(n.Children))
		types(n)
		for _, call := range n.Predicates {
			b.WriteString("<" + call.Name)
		}
		if n.Name != "" {
			if slots[n.Name] == 0 {
				slots[n.Name] = len(slots) + 1
			}
			fmt.Fprintf(&b, "$%d", slots[n.Name])
		}
	}
	var build func(n *model.Node)
	build = func(n *model.Node) {
		switch {
		case n.Name != "":
			converted := n.SDNode != nil && (n.Spelling == "imm" || n.Spelling == "fpimm")
			fmt.Fprintf(&b, "[$%d %t]", slots[n.Name], converted)
			return
		case n.Kind == model.InstructionOp:
			b.WriteString("[" + n.Spelling)
			types(n)
			for _, input := range n.Inputs() {
				build(input.Value)
			}
		case n.Kind == model.TransformOp:
			b.WriteString("[" + n.Spelling)
			build(n.Children[0])
		default:
			fmt.Fprintf(&b, "[%s %d", n.Spelling, n.Int)
			types(n)
		}
		b.WriteString("]")
	}
	build(p.Result)
	return b.String()
}

// check spells what a source node demands of a node in a DAG, but for its types.
func check(n *model.Node, mode *model.Mode) string {
	switch {
	case n.Kind == model.SDNodeOp:
		return n.SDNode.Opcode
	case n.Kind == model.IntLeaf:
		return fmt.Sprint(n.Int)
	case n.Kind == model.TypeLeaf && n.Name == "":
		return n.Type.In(mode).Name
	case n.Kind == model.TypeLeaf || n.Kind == model.ClassLeaf || n.Kind == model.AnyLeaf:
		return "any"
	}
	return n.Spelling
}

// checkOrder shows that no node matches both of two patterns that LLVM tries in
// the other order, and returns how many such pairs it looked at.
func checkOrder(t *testing.T, patterns []*model.Pattern, ours []entry, places []int) int {
	t.Helper()
	// Patterns in different groups differ in the opcode at their root.
	groups := map[string][]int{}
	for i, e := range ours {
		if places[i] >= 0 {
			groups[e.opcode] = append(groups[e.opcode], i)
		}
	}
	swapped, wrong := 0, tally{t: t, kind: "order"}
	for _, group := range groups {
		for k, i := range group {
			for _, j := range group[k+1:] {
				if places[i] <= places[j] {
					continue
				}
				swapped++
				if a, b := patterns[i], patterns[j]; !modesExclude(a, b) && !exclude(a.Source, b.Source, a.Mode, b.Mode) {
					wrong.add("we have%v\nbefore%v", ours[i], ours[j])
				}
			}
		}
	}
	wrong.close()
	return swapped
}

func modesExclude(a, b *model.Pattern) bool {
	return slices.Contains(a.NotModes, b.Mode) || slices.Contains(b.NotModes, a.Mode)
}

// exclude reports whether two sources differ at one place in opcode, type,
// constant or condition code.
func exclude(a, b *model.Node, modeA, modeB *model.Mode) bool {
	for i := range min(len(a.Types), len(b.Types)) {
		if x, y := a.Types[i], b.Types[i]; x != y && !mayBe(x, y) && !mayBe(y, x) {
			return true
		}
	}
	isSplat := func(n *model.Node) bool { return n.Kind == model.AllOnesLeaf || n.Kind == model.AllZerosLeaf }
	switch {
	case a.Kind == model.SDNodeOp && b.Kind == model.SDNodeOp:
		if a.SDNode.Opcode != b.SDNode.Opcode {
			return true
		}
		for i := range min(len(a.Children), len(b.Children)) {
			if exclude(a.Children[i], b.Children[i], modeA, modeB) {
				return true
			}
		}
	case isSplat(a) && isSplat(b):
		return a.Kind != b.Kind
	case a.Kind != b.Kind:
	case a.Kind == model.IntLeaf:
		return a.Int != b.Int
	case a.Kind == model.CondCodeLeaf:
		return a.CondCode != b.CondCode
	case a.Kind == model.TypeLeaf && a.Name == "" && b.Name == "":
		return a.Type.In(modeA) != b.Type.In(modeB)
	}
	return false
}

func mayBe(pointer, t *model.ValueType) bool {
	return pointer.Kind == model.PointerType && t.Kind == model.IntType && !t.IsVector()
}
