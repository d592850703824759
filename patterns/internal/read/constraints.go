package read

import (
	"slices"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
)

// readConstraints reads a list such as "$rd = $rs1, @earlyclobber $tmp".
func (ir *instructionReader) readConstraints(operands []*model.Operand) {
	in := &ir.in
	for constraint := range strings.SplitSeq(in.Constraints, ",") {
		constraint = strings.TrimSpace(constraint)
		if name, ok := strings.CutPrefix(constraint, "@earlyclobber"); ok {
			if operand := ir.constrained(operands, name); operand != nil {
				operand.EarlyClobber = true
			}
		} else if left, right, ok := strings.Cut(constraint, "="); ok {
			ir.tie(ir.constrained(operands, left), ir.constrained(operands, right))
		} else if constraint != "" {
			ir.errorf(in.Record, "Constraints", "the constraint %q of %s is neither $a = $b nor @earlyclobber $a", constraint, in.Name)
		}
	}
}

func (ir *instructionReader) tie(out, input *model.Operand) {
	if out == nil || input == nil {
		return
	}
	if out.Index > input.Index {
		out, input = input, out
	}
	in := &ir.in
	switch {
	case len(in.Ins) == 0 || out.Index >= in.Ins[0].Index || input.Index < in.Ins[0].Index:
		ir.errorf(in.Record, "Constraints", "%s ties $%s to $%s, but a tie joins an output and an input", in.Name, out.Name, input.Name)
	case input.TiedTo != nil && input.TiedTo != out:
		ir.errorf(in.Record, "Constraints", "%s ties $%s to both $%s and $%s", in.Name, input.Name, input.TiedTo.Name, out.Name)
	default:
		input.TiedTo = out
	}
}

// constrained finds $name, $name.part or $part.
func (ir *instructionReader) constrained(operands []*model.Operand, text string) *model.Operand {
	text = strings.TrimSpace(text)
	find := func(among []*model.Operand, name string) *model.Operand {
		if i := slices.IndexFunc(among, func(o *model.Operand) bool { return o.Name == name }); i >= 0 {
			return among[i]
		}
		return nil
	}
	if path, ok := strings.CutPrefix(text, "$"); ok && path != "" {
		name, part, hasPart := strings.Cut(path, ".")
		found := find(operands, name)
		if found != nil && hasPart {
			// The part has the name that its kind gives it, whatever the instruction calls it.
			if declared := find(found.Kind.Sub, part); declared != nil {
				return found.Sub[declared.Index]
			}
			found = nil
		}
		for i := 0; found == nil && i < len(operands); i++ {
			found = find(operands[i].Sub, path)
		}
		if found != nil {
			return found
		}
	}
	ir.errorf(ir.in.Record, "Constraints", "the constraints of %s name %q, which is not one of its operands", ir.in.Name, text)
	return nil
}
