package vet

import (
	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

// checkOperandForms finds a register where an instruction takes an immediate,
// and the reverse. Inference lets both through, since their types agree.
func (im *immediates) checkOperandForms(r *rule) {
	for n := range r.Result.All() {
		if n.Kind != model.InstructionOp {
			continue
		}
		for _, input := range n.Inputs() {
			if input.Slot == nil {
				continue
			}
			if fault := im.wrongForm(r, input); fault != "" && im.reaches(r.rank, r.region()) {
				im.add(notConstant, r.Def, func() tdfront.Diagnostic {
					return tdfront.Warningf(place(r.Pattern, input.Value), "%s for %s", fault, describeOperand(n.Instruction, input.Slot))
				})
			}
		}
	}
}

// wrongForm says why a value cannot go in its operand, or returns "".
func (im *immediates) wrongForm(r *rule, input model.Input) string {
	value, kind := input.Value, input.Slot.Kind
	switch {
	case kind.Form == model.RegisterOperand:
		// A RegisterOperand record may be one that takes immediates too.
		if im.isImmediate(value) && kind.Record.IsA("RegisterClass") {
			return spellResult(value) + " is an immediate, but must be a register"
		}
	case !takesOnlyImmediates(kind):
	case value.Name == "" && (value.Kind == model.InstructionOp || value.Kind == model.RegisterLeaf):
		return spellResult(value) + " is a register, but must be a constant"
	case value.Kind != model.TransformOp && im.originOf(r.Source, value.Name).mayBeVariable():
		return "$" + value.Name + " can be any value, but must be a constant"
	}
	return ""
}

// isImmediate reports whether a node of a result is surely a target constant.
// A constant that the source matched is not: it is selected if a register needs it.
func (im *immediates) isImmediate(n *model.Node) bool {
	if n.Kind == model.TransformOp {
		return n.Transform.Code != nil && im.blocks.read[n.Transform.Code].Body != nil
	}
	return n.Kind == model.IntLeaf && n.Name == ""
}

func takesOnlyImmediates(kind *model.OperandKind) bool {
	return kind.Form == model.ValueOperand && len(kind.Sub) == 0 &&
		(kind.OperandType == "OPERAND_IMMEDIATE" || kind.Predicate != nil && kind.Predicate.Immediate != nil)
}
