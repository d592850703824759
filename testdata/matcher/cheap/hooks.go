package cheap

import "github.com/tdgo/tdgo/runtime"

func (s *Selector) pickShifted(v runtime.SDValue) (shifted, count runtime.SDValue, ok bool) {
	if v.Node.Opcode != runtime.Shl {
		return shifted, count, false
	}
	return v.Node.Operand(0), s.DAG.Immediate(v.Node.Operand(1)), true
}

// predicate_cheap accepts only the input c.
func (s *Selector) predicate_cheap(N *runtime.SDNode) bool {
	return N.Opcode == runtime.CopyFromReg && N.Operand(1).Node.Reg() == runtime.Virtual('c')
}
