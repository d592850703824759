package vet

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// place returns where n was written if that is within p's own text. A node
// from a class is shared with patterns that are right, so then it returns p's place.
func place(p *model.Pattern, n *model.Node) tdfront.Pos {
	if n.Pos.IsValid() && n.Pos.File() == p.Pos.File() && n.Pos.Offset() >= p.Pos.Offset() {
		return n.Pos
	}
	return p.Pos
}

// title names a pattern by its instruction. The article comes before a pattern
// that is not the instruction's own.
func title(article string, p *model.Pattern) string {
	for n := range p.Result.All() {
		if n.Kind != model.InstructionOp {
			continue
		}
		if n.Instruction.Record == p.Record {
			return p.Name
		}
		return article + " pattern for " + n.Instruction.Name
	}
	return article + " pattern"
}

// cite names a pattern with its place, as in "XOR (toy.td:51)".
func cite(p *model.Pattern) string { return title("the", p) + " (" + model.Where(p.Site()) + ")" }

// spell writes a source much as its author would, without names.
func spell(n *model.Node) string {
	name := n.Spelling
	switch {
	case n.Kind == model.IntLeaf:
		return strconv.FormatInt(n.Int, 10)
	case len(n.Predicates) > 0:
		name = n.Predicates[len(n.Predicates)-1].Name
	case n.Intrinsic != nil:
		name = n.Intrinsic.Name
	}
	var operands []string
	for i, child := range n.Children {
		if i > 0 || n.Intrinsic == nil {
			operands = append(operands, spell(child))
		}
	}
	if operands == nil {
		return name
	}
	return "(" + name + " " + strings.Join(operands, ", ") + ")"
}

func spellResult(n *model.Node) string {
	switch n.Kind {
	case model.InstructionOp:
		return "the result of " + n.Instruction.Name
	case model.TransformOp:
		return "the result of " + n.Transform.Name
	default:
		return spell(n)
	}
}

func describeOperand(in *model.Instruction, slot *model.Operand) string {
	if slot.Name == "" {
		return fmt.Sprintf("%s, an operand of %s", slot.Kind.Name, in.Name)
	}
	return fmt.Sprintf("%s, operand $%s of %s", slot.Kind.Name, slot.Name, in.Name)
}
