package toy

import "github.com/tdgo/tdgo/runtime"

// SelectAddrRegImm leaves the offset's range to the patterns.
func (s *Selector) SelectAddrRegImm(v runtime.SDValue) (base, offset runtime.SDValue, ok bool) {
	if v.Node.Opcode == runtime.Add && v.Node.Operand(1).Node.IsConstant() {
		return v.Node.Operand(0), s.DAG.Immediate(v.Node.Operand(1)), true
	}
	return v, s.DAG.TargetConstant(v.Type, 0), true
}
