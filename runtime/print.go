package runtime

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String returns the live nodes, one to a line, each after its operands:
//
//	t2: i64,ch = CopyFromReg entry, %0
//	t4: i64 = ADDI t2, 5 ; tag 7
//
// A result after the first is written t2:1. Leaves that need no selection are
// written where they are used.
func (d *DAG) String() string {
	var b strings.Builder
	for _, n := range d.Nodes() {
		if isInline(n) && n != d.Root().Node {
			continue
		}
		b.WriteString(d.nodeText(n, false))
		if n.Tag != 0 {
			fmt.Fprintf(&b, " ; tag %d", n.Tag)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func isInline(n *SDNode) bool {
	return n.Opcode.IsLeaf() && n.Opcode.IsSelected()
}

func (d *DAG) nodeText(n *SDNode, operandTypes bool) string {
	types := make([]MVT, n.NumResults())
	for i := range types {
		types[i] = n.Result(i).Type
	}
	var parts []string
	if payload := d.payloadText(n); payload != "" {
		parts = append(parts, payload)
	}
	for i := range n.Operands {
		v := n.Operand(i)
		text := d.valueText(v)
		if operandTypes && v.Type > Other {
			text = d.desc.typeName(v.Type) + " " + text
		}
		parts = append(parts, text)
	}
	head := fmt.Sprintf("t%d: %s = %s%s", n.ID, d.typeList(types, ","), d.desc.OpcodeName(n.Opcode), d.memoryText(n.Mem))
	return strings.TrimSpace(head + " " + strings.Join(parts, ", "))
}

func (d *DAG) valueText(v SDValue) string {
	switch {
	case v.Node == nil:
		return "none"
	case v.Node.Opcode == EntryToken:
		return "entry"
	case isInline(v.Node):
		return d.payloadText(v.Node)
	case v.ResNo == 0:
		return fmt.Sprintf("t%d", v.Node.ID)
	}
	return fmt.Sprintf("t%d:%d", v.Node.ID, v.ResNo)
}

// payloadText returns what a leaf holds, and "" for other nodes.
func (d *DAG) payloadText(n *SDNode) string {
	switch n.Opcode {
	case Constant, TargetConstant:
		return strconv.FormatInt(n.Imm, 10)
	case ConstantFP, TargetConstantFP:
		if f := n.Float(); !math.IsNaN(f) && n.Type.Bits() != 0 {
			return strconv.FormatFloat(f, 'g', -1, n.Type.Bits())
		}
		return fmt.Sprintf("bits(%#x)", uint64(n.Imm))
	case Register:
		return d.desc.registerName(n.Reg())
	case BasicBlock:
		return fmt.Sprintf("bb%d", n.Imm)
	case Condition:
		return n.CondCode().String()
	case ValueType:
		return d.desc.typeName(n.ValueType())
	case FrameIndex, TargetFrameIndex:
		return fmt.Sprintf("slot%d", n.Imm)
	case ConstantPool, TargetConstantPool:
		return fmt.Sprintf("pool(%#x)", uint64(n.Imm))
	case GlobalAddress, TargetGlobalAddress:
		symbol, _ := d.Symbol(n)
		return strings.TrimSuffix(fmt.Sprintf("@%q%+d", symbol.Name, symbol.Offset), "+0")
	}
	return ""
}

func (d *DAG) memoryText(m MemOperand) string {
	if m.Type == NoType {
		return ""
	}
	words := []string{
		word(m.Volatile, "volatile"),
		nth(int(m.Ordering), "", "monotonic", "acquire", "release", "acq_rel", "seq_cst"),
		nth(int(m.Ext), "", "anyext", "sext", "zext"),
		d.desc.typeName(m.Type),
		word(m.Align != 0, fmt.Sprint("align ", m.Align)),
		word(m.AddrSpace != 0, fmt.Sprint("addrspace ", m.AddrSpace)),
	}
	return "<" + strings.Join(strings.Fields(strings.Join(words, " ")), " ") + ">"
}

func word(present bool, text string) string {
	if !present {
		return ""
	}
	return text
}

func nth(i int, words ...string) string {
	if i >= len(words) {
		return strconv.Itoa(i)
	}
	return words[i]
}

func (d *DAG) typeList(types []MVT, separator string) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = d.desc.typeName(t)
	}
	return strings.Join(names, separator)
}

// typedCall describes a node that could not be made, as in "i64 = add(i64, f32)".
func (d *DAG) typedCall(op Opcode, types []MVT, operands []SDValue) string {
	operandTypes := make([]MVT, len(operands))
	for i, v := range operands {
		operandTypes[i] = v.Type
	}
	return fmt.Sprintf("%s = %s(%s)", d.typeList(types, ","), d.desc.OpcodeName(op), d.typeList(operandTypes, ", "))
}
