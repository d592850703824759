package dagtext

import (
	"fmt"
	"strings"

	"github.com/tdgo/tdgo/runtime"
)

// Spell writes values, or what has replaced them, as Build reads them. But it
// leaves types out; a chain operand is only ^ and the opcodes that it comes
// from; glue starts with ~; and a node with a MemOperand ends in <>.
func Spell(dag *runtime.DAG, values ...runtime.SDValue) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = spell(dag, v.Resolve())
	}
	return strings.Join(words, " ")
}

func spell(dag *runtime.DAG, v runtime.SDValue) string {
	n := v.Node
	switch {
	case n.Opcode == runtime.CopyFromReg && n.Operand(1).Node.Reg().IsVirtual():
		return string(rune(n.Operand(1).Node.Reg().Number()))
	case n.Opcode == runtime.EntryToken:
		return "entry"
	case n.Opcode.IsLeaf():
		_, payload, _ := strings.Cut(strings.SplitN(dag.NodeString(n), " = ", 2)[1], " ")
		if n.Opcode == runtime.Register {
			return "%" + payload
		} else if n.Opcode.IsSelected() && n.Type != runtime.Other {
			return "#" + payload
		}
		return payload
	}
	text := "(" + dag.Description().OpcodeName(n.Opcode)
	if n.Mem.Type != runtime.NoType {
		text += "<>"
	}
	for i := range n.Operands {
		switch operand := n.Operand(i); {
		case operand.Node.Opcode == runtime.EntryToken:
		case operand.Type == runtime.Chain:
			text += " ^" + sources(dag, operand.Node)
		case operand.Type == runtime.Glue:
			text += " ~" + spell(dag, operand)
		default:
			text += " " + spell(dag, operand)
		}
	}
	if v.ResNo > 0 && v.Type > runtime.Glue {
		return fmt.Sprintf("%s).%d", text, v.ResNo)
	}
	return text + ")"
}

func sources(dag *runtime.DAG, n *runtime.SDNode) string {
	if n.Opcode != runtime.TokenFactor {
		return dag.Description().OpcodeName(n.Opcode)
	}
	names := make([]string, len(n.Operands))
	for i := range names {
		names[i] = sources(dag, n.Operand(i).Node)
	}
	return "[" + strings.Join(names, " ") + "]"
}
