package reference

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgo/tdgo/internal/plain"
	"github.com/tdgo/tdgo/runtime"
	"github.com/tdgo/tdgo/runtime/iseltest/internal/sample"
)

// write builds the result of p, and returns its text.
func (a *attempt) write(w *Writer, p *plain.Pattern) string {
	if p.Result.Kind != plain.Build {
		w.whole(a.build(p.Result))
		return w.text.String()
	}
	operands := a.operands(p.Result)
	if p.Source.IsVariadic {
		operands = append(operands, values(nil, a.root)[len(p.Source.Children):]...)
	}
	w.call(p.Result.Op.Number, operands)
	for i, index := range p.Results {
		w.result(i, index)
	}
	for _, m := range slices.Backward(a.met) {
		if m.Kind == plain.Register {
			w.copy(runtime.Reg(m.Int), m.value)
		}
	}
	return w.text.String()
}

func (a *attempt) operands(p *plain.Node) (list []runtime.SDValue) {
	for _, child := range p.Children {
		list = append(list, a.build(child))
	}
	return list
}

func (a *attempt) build(p *plain.Node) runtime.SDValue {
	var types []runtime.MVT
	for _, t := range p.Types {
		types = append(types, a.Type(t))
	}
	t := runtime.Untyped
	if len(types) > 0 {
		t = types[0]
	}
	switch p.Kind {
	case plain.Bound:
		m := a.first(p.Name)
		v := m.value
		if len(m.parts) > 0 {
			v = m.parts[p.Int]
		}
		if p.AsImmediate {
			return a.dag.Immediate(v)
		}
		return v
	case plain.Build:
		operands := a.operands(p)
		if p.IsOrdered {
			types, operands = append(types, runtime.Chain), append(operands, a.dag.Entry())
		}
		return a.dag.MultiNode(p.Op.Number, types, operands...).Value()
	case plain.Transform:
		input := a.build(p.Children[0])
		if a.dag.Err() != nil {
			return input
		}
		v := a.Transform(p.Method, input.Node)
		a.gaveUp = a.dag.Err() != nil && !p.Method.IsHook
		return v
	case plain.Integer:
		if info := a.Desc.Type(t); info.Kind != runtime.Integer || info.Lanes > 0 {
			t = runtime.I64
		}
		return a.dag.TargetConstant(t, p.Int)
	case plain.Register:
		return a.dag.Register(t, runtime.Reg(p.Int))
	case plain.Condition:
		return a.dag.Condition(runtime.CondCode(p.Int))
	case plain.ValueType:
		return a.dag.ValueType(a.Type(p.Named))
	default:
		return a.dag.Undef(t)
	}
}

// A Writer spells the nodes that are made from now on, down to those that were there before.
type Writer struct {
	dag  *runtime.DAG
	made runtime.NodeID
	text strings.Builder
}

// Watch returns a Writer for the next selection in dag.
func Watch(dag *runtime.DAG) *Writer { return &Writer{dag: dag, made: runtime.NodeID(dag.Len())} }

// Selected spells what SelectCode made of n, in the manner of Choice.Result.
func (w *Writer) Selected(n, selected *runtime.SDNode) string {
	count := countValues(n)
	switch {
	case selected == nil:
	case selected != n && selected.ID < w.made || !selected.Opcode.IsInstruction():
		w.value(n.Value().Resolve())
	default:
		w.call(selected.Opcode, values(nil, selected))
		for i := range count {
			if v := n.Result(i).Resolve(); v.Node == selected {
				w.result(i, int(v.ResNo))
			} else {
				w.result(i, -1)
			}
		}
		for user := selected; len(user.Operands) > 0; {
			glue := user.Operand(len(user.Operands) - 1)
			if user = glue.Node; glue.Type != runtime.Glue || user.ID < w.made || user.Opcode != runtime.CopyToReg {
				break
			}
			w.copy(user.Operand(1).Node.Reg(), user.Operand(2))
		}
	}
	return w.text.String()
}

// whole spells a value that takes the place of the first result.
func (w *Writer) whole(v runtime.SDValue) {
	if v.Node == nil || v.Node.ID < w.made || !v.Node.Opcode.IsInstruction() {
		w.value(v)
		return
	}
	w.call(v.Node.Opcode, values(nil, v.Node))
	w.result(0, int(v.ResNo))
}

func (w *Writer) hooked(selected *runtime.SDNode) string {
	w.whole(selected.Value())
	return w.text.String()
}

func (w *Writer) result(i, index int) {
	if index != i && index >= 0 {
		w.text.WriteString(" with result " + strconv.Itoa(index) + " for " + strconv.Itoa(i))
	}
}

func (w *Writer) copy(r runtime.Reg, v runtime.SDValue) {
	w.text.WriteString(" with " + w.dag.Description().Register(r).Name + " = ")
	w.value(v)
}

func (w *Writer) call(op runtime.Opcode, operands []runtime.SDValue) {
	w.text.WriteString("(" + w.dag.Description().OpcodeName(op))
	for i, v := range operands {
		if i > 0 {
			w.text.WriteByte(',')
		}
		w.text.WriteByte(' ')
		w.value(v)
	}
	w.text.WriteByte(')')
}

func (w *Writer) value(v runtime.SDValue) {
	n := v.Node
	switch {
	case !v.IsValid():
		w.text.WriteString("nothing")
		return
	case n.Opcode.IsLeaf():
		w.text.WriteString(sample.LeafOf(w.dag, n).LeafText(w.dag.Description()))
		return
	case n.ID < w.made:
		w.text.WriteString("t" + strconv.Itoa(int(n.ID)))
	default:
		w.text.WriteString(w.dag.Description().Type(v.Type).Name + ":")
		w.call(n.Opcode, values(nil, n))
	}
	if v.ResNo > 0 {
		w.text.WriteString(":" + strconv.Itoa(int(v.ResNo)))
	}
}
