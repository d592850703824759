package random

import "github.com/tdgo/tdgo/runtime"

// SelectOdd accepts an odd constant, or a shift by one.
func (s *Selector) SelectOdd(v runtime.SDValue) (runtime.SDValue, bool) {
	if v.Node.Opcode == runtime.Shl {
		v = v.Node.Operand(1)
	}
	return s.DAG.Immediate(v), v.Node.IsConstant() && v.Node.Imm%2 == 1
}
