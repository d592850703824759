package sample

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/backend"
)

// The words of an access, by their numbers.
const (
	extensionWords = "- anyext sext zext"
	orderingWords  = "- monotonic acquire release acq_rel seq_cst"
)

// Text returns s in the form that Parse reads. It holds names only, so it outlives their numbers.
func (s *Sample) Text(b *backend.Backend) string {
	lines := []string{strings.Join(append([]string{"features"}, b.FeatureNames(s.Features)...), " ")}
	if s.Legalizes {
		lines = append(lines, "legalize")
	}
	if s.Cost > 0 {
		lines = append(lines, fmt.Sprint("cost ", s.Cost))
	}
	lines = append(lines, fmt.Sprint("seed ", s.Seed))
	return strings.Join(append(lines, s.Lines(b.Desc)...), "\n") + "\n"
}

// Lines returns a line for each node but the leaves, which are written where they are used.
// A node is named by its ID once it is built.
func (s *Sample) Lines(desc *runtime.Description) (lines []string) {
	names := s.names(desc)
	for i, n := range s.Nodes {
		if n.Op.IsLeaf() || slices.Contains(names[:i], names[i]) {
			continue
		}
		var types, operands []string
		for _, t := range n.Types {
			types = append(types, desc.Type(t).Name)
		}
		for _, r := range n.Operands {
			name := names[r.Node]
			if r.Result > 0 {
				name += fmt.Sprint(":", r.Result)
			}
			operands = append(operands, name)
		}
		line := fmt.Sprintf("%s: %s = %s%s %s", names[i], strings.Join(types, ","), opcodeText(desc, n.Op), memoryText(desc, n.Mem), strings.Join(operands, ", "))
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func (s *Sample) names(desc *runtime.Description) []string {
	built, _ := s.build(runtime.NewDAG(desc))
	names := []string{"entry"}
	for i, n := range s.Nodes[1:] {
		switch node := built[i+1]; {
		case n.Op.IsLeaf():
			names = append(names, n.LeafText(desc))
		case node == nil || node.Opcode == runtime.NoOpcode:
			names = append(names, fmt.Sprint("n", i+1))
		default:
			names = append(names, fmt.Sprint("t", node.ID))
		}
	}
	return names
}

func genericOpcode(name string) runtime.Opcode {
	for op := runtime.EntryToken; op < runtime.FirstTargetNode; op++ {
		if op.String() == name {
			return op
		}
	}
	return runtime.NoOpcode
}

// targetPrefix tells a target's node from a generic one of the same name.
const targetPrefix = "target."

func opcodeText(desc *runtime.Description, op runtime.Opcode) string {
	name := desc.OpcodeName(op)
	if op >= runtime.FirstTargetNode && genericOpcode(name) != runtime.NoOpcode {
		return targetPrefix + name
	}
	return name
}

func memoryText(desc *runtime.Description, m runtime.MemOperand) string {
	if m.Type == runtime.NoType {
		return ""
	}
	words := []string{strings.Fields(orderingWords)[m.Ordering], strings.Fields(extensionWords)[m.Ext], desc.Type(m.Type).Name}
	if m.Volatile {
		words = append(words, "volatile")
	}
	if m.Align != 0 {
		words = append(words, fmt.Sprint("align=", m.Align))
	}
	if m.AddrSpace != 0 {
		words = append(words, fmt.Sprint("addrspace=", m.AddrSpace))
	}
	return "<" + strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "-" }), " ") + ">"
}

// LeafText spells a leaf as one word, such as i64:5, i64:%0 or cond:setlt.
func (n Node) LeafText(desc *runtime.Description) string {
	t := desc.Type(n.Types[0]).Name + ":"
	switch n.Op {
	case runtime.EntryToken:
		return "entry"
	case runtime.Constant:
		return t + strconv.FormatInt(n.Imm, 10)
	case runtime.Register:
		if info := desc.Register(runtime.Reg(n.Imm)); info != nil {
			return t + "$" + info.Name
		} else if r := runtime.Reg(n.Imm); r.IsVirtual() {
			return t + "%" + strconv.Itoa(int(r.Number()))
		}
		return t + "$"
	case runtime.BasicBlock:
		return "bb:" + strconv.FormatInt(n.Imm, 10)
	case runtime.Condition:
		return "cond:" + runtime.CondCode(n.Imm).String()
	case runtime.ValueType:
		return "vt:" + desc.Type(runtime.MVT(n.Imm)).Name
	case runtime.ConstantFP, runtime.TargetConstantFP:
		return n.Op.String() + ":" + t + "0x" + strconv.FormatUint(uint64(n.Imm), 16)
	case runtime.GlobalAddress, runtime.TargetGlobalAddress:
		t += n.Symbol + ":"
	}
	return n.Op.String() + ":" + t + strconv.FormatInt(n.Imm, 10)
}
