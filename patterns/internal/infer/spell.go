package infer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/patterns/model"
	"github.com/tdgo/tdgo/tdfront"
)

func errorf(n *node, format string, args ...any) tdfront.Diagnostic {
	return tdfront.Errorf(n.pos, format, args...)
}

func (v value) String() string {
	n := v.node
	switch {
	case n.name != "" && v.result == 0:
		return "$" + n.name
	case len(n.types) > 1:
		return fmt.Sprintf("result %d of %s", v.result, operatorName(n))
	case n.op.Kind.IsLeaf() || len(n.children) == 0 && n.op.Kind == model.SDNodeOp:
		return operatorName(n)
	}
	return "the result of " + operatorName(n)
}

func operatorName(n *node) string {
	switch {
	case n.op.Intrinsic != nil:
		return n.op.Intrinsic.Name
	case n.op.Kind == model.IntLeaf:
		return strconv.FormatInt(n.value, 10)
	}
	return n.op.Spelling
}

// sketch spells a node roughly as it was written.
func sketch(n *node) string {
	text := operatorName(n)
	if n.fragment != nil && (n.name != "" || len(n.calls) > 0) {
		text = n.fragment.Name
	}
	switch {
	case len(n.children) > 0:
		text = "(" + text + " ...)"
	case n.op.Kind == model.InstructionOp:
		text = "(" + text + ")"
	}
	switch {
	case text == "?":
		return "$" + n.name
	case n.name != "":
		return text + ":$" + n.name
	}
	return text
}

func operandList(in *model.Instruction) string {
	var list []string
	for _, operand := range in.Ins {
		list = append(list, operand.Kind.Name+":$"+operand.Name)
	}
	return "(" + strings.TrimSpace("ins "+strings.Join(list, ", ")) + ")"
}
