package features

import "github.com/tdgo/tdgo/runtime"

func (s *Selector) CountOfRoot(root *runtime.SDNode, v runtime.SDValue) (runtime.SDValue, bool) {
	return s.DAG.TargetConstant(v.Type, int64(len(root.Operands))), true
}

func (s *Selector) CountOfParent(parent *runtime.SDNode, v runtime.SDValue) (runtime.SDValue, bool) {
	return s.CountOfRoot(parent, v)
}

func (s *Selector) CountsOfBoth(root, parent *runtime.SDNode, v runtime.SDValue) (runtime.SDValue, bool) {
	return s.DAG.TargetConstant(v.Type, int64(10*len(root.Operands)+len(parent.Operands))), true
}

// AddressOfLoad wrongly yields any other node itself.
func (s *Selector) AddressOfLoad(v runtime.SDValue) (runtime.SDValue, bool) {
	if v.Node.Opcode != runtime.Load {
		return v, !isSound
	}
	return v.Node.Operand(1), true
}

func (s *Selector) predicate_seven(N *runtime.SDNode) bool { return N.Imm == 7 }

func (s *Selector) Equals_1(v runtime.SDValue) bool { return v.Node.Imm == 1 }

func (s *Selector) Equals_Minus1(v runtime.SDValue) bool { return v.Node.Imm == -1 }

func (s *Selector) SplitSum(v runtime.SDValue) (base, offset runtime.SDValue, ok bool) {
	if v.Node.Opcode != runtime.Add || !v.Node.Operand(1).Node.Opcode.IsLeaf() {
		return base, offset, false
	}
	return v.Node.Operand(0), s.DAG.Immediate(v.Node.Operand(1)), true
}

// isSound turns off the mistakes that hooks make on purpose.
var isSound bool

// FirstOperand wrongly yields a leaf itself.
func (s *Selector) FirstOperand(v runtime.SDValue) (runtime.SDValue, bool) {
	if v.Node.Opcode.IsLeaf() {
		return v, !isSound
	}
	return v.Node.Operand(0), true
}

func (s *Selector) Hooked(n *runtime.SDNode) *runtime.SDNode {
	dag, a := s.DAG, n.Operand(0)
	if isSound && n.Operand(1).Node.Imm > 4 {
		return nil
	}
	switch n.Operand(1).Node.Imm {
	case 1: // new instructions
		return dag.Node(ONE, n.Type, dag.Node(ONE, n.Type, a)).Node
	case 2: // in place
		return dag.Morph(n, TWO, a, a)
	case 3: // nodes that are still to be selected
		return dag.BinaryImm(runtime.Sub, a, 4).Node
	case 4: // an operand
		return a.Node
	case 5: // a cycle
		return dag.Node(ONE, n.Type, dag.Node(ONE, n.Type, n.Value())).Node
	case 6: // nothing at all
		return n
	}
	return nil
}
