package model

// An Input is one machine operand that a result gives to an instruction.
type Input struct {
	Operand *Operand // the entry of Ins, or of Outs if it has a default; nil for a variadic operand
	Slot    *Operand // the part of Operand that is filled, or Operand if it has none
	Value   *Node    // a child of the instruction's node, or a tree of the default
	Part    int      // which of Value's Width operands
	Default bool
}

// Inputs returns all the machine operands of an InstructionOp but its results,
// in order, with defaults filled in.
func (n *Node) Inputs() []Input {
	var inputs []Input
	children, part := n.Children, 0
	take := func(operand, slot *Operand) {
		inputs = append(inputs, Input{Operand: operand, Slot: slot, Value: children[0], Part: part})
		if part++; part >= children[0].Width() {
			children, part = children[1:], 0
		}
	}
	fill := func(operand *Operand) {
		for j, value := range operand.Kind.Default {
			inputs = append(inputs, Input{Operand: operand, Slot: operand.slot(j), Value: value, Default: true})
		}
	}
	for _, operand := range n.Instruction.Outs {
		fill(operand)
	}
	for i, operand := range n.Instruction.Ins {
		if n.Instruction.TakesDefault(i, len(children) > 0) {
			fill(operand)
			continue
		}
		for j := 0; j < max(1, len(operand.Sub)) && len(children) > 0; j++ {
			take(operand, operand.slot(j))
		}
	}
	for len(children) > 0 {
		take(nil, nil)
	}
	return inputs
}

func (o *Operand) slot(i int) *Operand {
	if i < len(o.Sub) {
		return o.Sub[i]
	}
	return o
}

// TakesDefault reports whether Ins[i] gets its default in a result that has,
// or has not, a child left for it. Only defaults at the end can be overridden.
func (in *Instruction) TakesDefault(i int, childLeft bool) bool {
	if !in.Ins[i].Kind.HasDefault {
		return false
	}
	for _, later := range in.Ins[i+1:] {
		if !later.Kind.HasDefault {
			return true
		}
	}
	return !childLeft
}
