package emit

import (
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// origin returns where p is written, after the defm that it comes from, if any.
func origin(p *model.Pattern) string {
	if site := p.Site(); site != p.Pos {
		return model.Where(site) + ", " + model.Where(p.Pos)
	}
	return model.Where(p.Pos)
}

func spellPattern(p *model.Pattern) string { return spell(p.Source) + " => " + spell(p.Result) }

// spell writes a tree about as its author did: without types, and with the
// outermost fragment that has a predicate in angle brackets.
func spell(n *model.Node) string {
	text := n.Spelling
	if text == "" {
		text = strconv.FormatInt(n.Int, 10)
	}
	if last := len(n.Predicates) - 1; last >= 0 {
		text += "<" + n.Predicates[last].Name + ">"
	}
	if len(n.Children) > 0 || n.Kind == model.InstructionOp {
		children := make([]string, len(n.Children))
		for i, child := range n.Children {
			children[i] = " " + spell(child)
		}
		text = "(" + text + strings.Join(children, ",") + ")"
	}
	if n.Name != "" {
		text = strings.TrimPrefix(text+":$"+n.Name, "?:")
	}
	return text
}
